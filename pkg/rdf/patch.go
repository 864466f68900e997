package rdf

import (
	"cmp"
	"slices"
	"strings"
)

// Patch is a change to the graph of a file.
type Patch struct {
	// Before is the file's graph, and After what it is to be. The labels of blank nodes need not be the file's.
	Before, After []Node
	// Renamed gives the new name of each subject that keeps its place under another.
	Renamed map[Term]Term
	// Beside gives, for a new subject, one of Before that it is to follow and to look like.
	Beside map[Term]Term
}

// Apply changes a Turtle or N-Triples file. It keeps the order, comments, prefixes and layout of all that stays.
// A caller reads the result back, since one of several blank nodes under a predicate cannot be told from the others.
func (p Patch) Apply(input string) (string, error) {
	statements, err := layoutOf(input)
	if err != nil {
		return "", err
	}
	f := &patching{Patch: p, input: input, about: map[Term][]*statement{}, originals: map[Term][]*statement{},
		following: map[*statement]string{}}
	for _, s := range statements {
		f.originals[s.subject.Term] = append(f.originals[s.subject.Term], s.clone())
		f.rename(s)
		f.about[s.subject.Term] = append(f.about[s.subject.Term], s)
	}
	before, after := f.byNewName(), map[Term][]Prop{}
	for _, n := range p.After {
		after[n.Subject] = n.Props
	}
	for subject, props := range before {
		if _, stays := after[subject]; !stays {
			f.change(subject, props, nil)
		}
	}
	for _, n := range p.After {
		if len(f.about[n.Subject]) > 0 {
			f.change(n.Subject, before[n.Subject], n.Props)
		} else if len(before[n.Subject]) == 0 && len(statements) > 0 {
			f.add(n, statements[len(statements)-1])
		}
	}
	return f.joined(statements), nil
}

// patching is one Apply.
type patching struct {
	Patch
	input string
	// about holds the statements by their new subjects, and originals copies of them as they were.
	about, originals map[Term][]*statement
	// following holds the new text that goes after a statement's line.
	following map[*statement]string
}

func (f *patching) rename(s *statement) {
	if to, ok := f.Renamed[s.subject.Term]; ok {
		s.subject = s.respelt(to, s.subject)
	}
	for _, g := range s.groups {
		for i, o := range g.objects {
			if to, ok := f.Renamed[o.Term]; ok {
				g.objects[i] = s.respelt(to, o)
			}
		}
	}
}

func (f *patching) byNewName() map[Term][]Prop {
	graph := map[Term][]Prop{}
	for _, n := range f.Before {
		subject := cmp.Or(f.Renamed[n.Subject], n.Subject)
		for _, p := range n.Props {
			graph[subject] = append(graph[subject], Prop{p.Predicate, cmp.Or(f.Renamed[p.Object], p.Object)})
		}
	}
	return graph
}

func without(props, others []Prop) []Prop {
	held := make(map[Prop]bool, len(others))
	for _, p := range others {
		held[p] = true
	}
	return slices.DeleteFunc(slices.Clone(props), func(p Prop) bool { return held[p] })
}

// change puts each new object in the place of one that goes, or else after its predicate's others.
func (f *patching) change(subject Term, before, after []Prop) {
	statements := f.about[subject]
	if len(statements) == 0 || slices.Equal(before, after) {
		return
	}
	gone, added, model := without(before, after), without(after, before), statements[len(statements)-1].clone()
	for _, s := range statements {
		for i := len(s.groups) - 1; i >= 0; i-- {
			g := &s.groups[i]
			for j := len(g.objects) - 1; j >= 0; j-- {
				old := g.objects[j]
				isGone := func(p Prop) bool {
					return p.Predicate == g.predicate.Value && (p.Object == old.Term || p.Object.IsBlank() && old.IsBlank())
				}
				k := slices.IndexFunc(added, func(p Prop) bool { return p.Predicate == g.predicate.Value })
				switch {
				case !slices.ContainsFunc(gone, isGone):
				case k >= 0:
					g.objects[j] = s.respelt(added[k].Object, old)
					added = slices.Delete(added, k, k+1)
				default:
					g.removeObject(j)
				}
			}
			if len(g.objects) == 0 {
				s.removeGroup(i)
			}
		}
	}
	last := statements[len(statements)-1]
	if len(added) > 0 && (len(last.groups) == 0 || model.isOneTriple() && len(statements) > 1) {
		f.following[last] += f.laidOut(Node{Subject: subject, Props: added}, []*statement{model}, model.isOneTriple())
		return
	}
	for _, p := range added {
		last.addProp(p, []*statement{model})
	}
}

func (s *statement) isOneTriple() bool { return len(s.groups) == 1 && len(s.groups[0].objects) == 1 }

func (g *group) removeObject(i int) {
	if i+1 < len(g.objects) {
		g.objects[i+1].gap = g.objects[i].gap
	}
	g.objects = slices.Delete(g.objects, i, i+1)
}

// removeGroup keeps the gap before a group, whose comment belongs to the line above.
func (s *statement) removeGroup(i int) {
	gap := s.groups[i].predicate.gap
	if i+1 < len(s.groups) {
		s.groups[i+1].predicate.gap = gap
	} else if strings.Contains(gap, "#") && i > 0 {
		s.tail = gap + "."
	}
	s.groups = slices.Delete(s.groups, i, i+1)
}

// addProp adds an object to its predicate's group, or a group at the end, as the models write that predicate.
func (s *statement) addProp(p Prop, models []*statement) {
	last := models[0].groups[len(models[0].groups)-1]
	model, between, comma := last, " ; ", " , "
	for _, m := range models {
		for i, g := range m.groups {
			if g.predicate.Value == p.Predicate {
				model = g
			}
			if i > 0 {
				between = withoutComments(g.predicate.gap)
			}
			if len(g.objects) > 1 {
				comma = withoutComments(g.objects[1].gap)
			}
		}
	}
	object := s.respelt(p.Object, model.objects[0])
	if i := slices.IndexFunc(s.groups, func(g group) bool { return g.predicate.Value == p.Predicate }); i >= 0 {
		object.gap = comma
		s.groups[i].objects = append(s.groups[i].objects, object)
		return
	}
	predicate := s.respelt(IRI(p.Predicate), model.predicate)
	predicate.gap, object.gap = between, cmp.Or(withoutComments(object.gap), " ")
	if len(s.groups) == 0 {
		predicate.gap = cmp.Or(withoutComments(models[0].groups[0].predicate.gap), " ")
	}
	s.groups = append(s.groups, group{predicate, []spelling{object}})
}

func (f *patching) add(n Node, fallback *statement) {
	beside := f.Beside[n.Subject]
	models, anchor := f.originals[beside], fallback
	if len(models) == 0 {
		for _, originals := range f.originals {
			if originals[len(originals)-1].start == fallback.start {
				models = originals
			}
		}
	}
	for _, s := range f.about[cmp.Or(f.Renamed[beside], beside)] {
		anchor = s
	}
	perTriple := !slices.ContainsFunc(models, func(s *statement) bool { return !s.isOneTriple() })
	f.following[anchor] += f.laidOut(n, models, perTriple)
}

// laidOut writes a node as its models are written, with its predicates in their order.
func (f *patching) laidOut(n Node, models []*statement, perTriple bool) (text string) {
	var order []string
	for _, m := range models {
		for _, g := range m.groups {
			order = append(order, g.predicate.Value)
		}
	}
	rank := func(p Prop) int { return slices.Index(append(order, p.Predicate), p.Predicate) }
	props := slices.SortedStableFunc(slices.Values(n.Props), func(a, b Prop) int { return rank(a) - rank(b) })
	size, first := len(props), models[0]
	if perTriple {
		size = 1
	}
	for part := range slices.Chunk(props, max(size, 1)) {
		s := &statement{prefixes: first.prefixes, tail: withoutComments(first.tail)}
		s.subject = s.respelt(n.Subject, first.subject)
		for _, p := range part {
			s.addProp(p, models)
		}
		text += f.breakBefore(first) + s.String()
	}
	return text
}

// breakBefore returns the line break, the blank line if there is one, and the indentation in front of a statement.
func (f *patching) breakBefore(s *statement) string {
	before := f.input[:s.start]
	space, lineEnd := before[len(strings.TrimRight(before, " \t\r\n")):], "\n"
	if strings.Contains(f.input[:min(len(f.input), s.end+2)], "\r\n") {
		lineEnd = "\r\n"
	}
	indentation := space[strings.LastIndexByte(space, '\n')+1:]
	return strings.Repeat(lineEnd, min(2, max(1, strings.Count(space, "\n")))) + indentation
}

// joined writes the file. A statement that is left empty goes with the white space before it.
func (f *patching) joined(statements []*statement) string {
	var out strings.Builder
	at := 0
	for _, s := range statements {
		gap := f.input[at:s.start]
		at = s.end
		if len(s.groups) > 0 {
			out.WriteString(gap + s.String())
		} else if kept := strings.TrimRight(gap, " \t\r\n"); kept != "" || out.Len() > 0 {
			out.WriteString(kept)
			if rest := strings.TrimLeft(f.input[at:], " \t"); rest != "" && rest[0] != '\r' && rest[0] != '\n' {
				out.WriteString(gap[len(kept):]) // more follows on its line
			}
		} else {
			at += len(f.input[at:]) - len(strings.TrimLeft(f.input[at:], " \t\r\n"))
		}
		if more := f.following[s]; more != "" {
			if rest := strings.TrimLeft(f.input[at:], " \t"); strings.HasPrefix(rest, "#") {
				end := len(f.input) - len(rest) + strings.IndexAny(rest+"\n", "\r\n")
				out.WriteString(f.input[at:end])
				at = end
			}
			out.WriteString(more)
		}
	}
	return out.String() + f.input[at:]
}
