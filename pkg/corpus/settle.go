package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// Settle makes a changed document whole again. It calls SortMentions, and each annotation
// that is new or has moved gets its anchor, offsets and IRI; the others stay as they were read.
func (d *Document) Settle() {
	d.SortMentions()
	if d.isFresh() {
		d.settleFresh()
	} else {
		d.settleEdited()
	}
	d.SortMentions()
}

// isFresh reports whether d is as a reader of another format than NIF makes it:
// no annotation has an IRI yet, and nothing else could have the one that it gets.
func (d *Document) isFresh() bool {
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if m.Annotations[i].Node.Subject != (rdf.Term{}) {
				return false
			}
		}
	}
	return len(d.Nodes) == 0 && strings.HasPrefix(d.IRI(), mintedDocuments) && !strings.Contains(d.IRI(), "#")
}

// newTypes are the types of an annotation that states none.
var newTypes = []rdf.Prop{{Predicate: rdf.Type, Object: rdf.IRI(rdf.NIF + "OffsetBasedString")},
	{Predicate: rdf.Type, Object: rdf.IRI(rdf.NIF + "Phrase")}}

// settleFresh does what settleEdited would, with one allocation for all IRIs and one for all props.
func (d *Document) settleFresh() {
	size := len(newTypes) + 4
	if d.NoText {
		size--
	}
	room := 0
	for _, m := range d.Mentions {
		room += len(m.Annotations) * (size + min(len(m.Annotations[0].Node.Props), 1))
	}
	props := make([]rdf.Prop, 0, room)
	var iris strings.Builder
	iris.Grow((len(d.IRI()) + len("#char=1234,1234")) * len(d.Mentions))
	for _, m := range d.Mentions {
		begin, end := index(m.Begin), index(m.End)
		for i := range m.Annotations {
			start := iris.Len()
			for _, part := range [...]string{d.IRI(), "#char=", begin.Value, ",", end.Value} {
				iris.WriteString(part)
			}
			if i > 0 {
				iris.WriteString(";" + strconv.Itoa(i+1))
			}
			a, subject := &m.Annotations[i], rdf.IRI(iris.String()[start:])
			if own := a.Node.Props; len(own) > 1 || len(own) == 1 && !isNote(own[0]) {
				d.restate(a, m.Span, subject)
				continue
			}
			start = len(props)
			props = append(props, newTypes...)
			if !d.NoText {
				props = append(props, rdf.Prop{Predicate: anchorOf, Object: rdf.String(d.Words(m.Span))})
			}
			props = append(props, rdf.Prop{Predicate: beginIndex, Object: begin},
				rdf.Prop{Predicate: endIndex, Object: end},
				rdf.Prop{Predicate: referenceContext, Object: d.Context.Subject})
			props = append(props, a.Node.Props...)
			a.Node.Subject, a.Node.Props, a.stated, a.stale = subject, slices.Clip(props[start:]), m.Span, false
		}
	}
}

func (d *Document) settleEdited() {
	taken := make(map[rdf.Term]bool, len(d.Mentions)+1)
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			a := &m.Annotations[i]
			a.stale = !a.current(m.Span) || taken[a.Node.Subject] || a.lostItsMark()
			if !a.stale {
				taken[a.Node.Subject] = true
			}
		}
	}
	var kept []rdf.Term
	taken[d.Context.Subject] = true
	home, renamed, tried := ParseFragment(d.IRI()), map[rdf.Term]rdf.Term{}, map[rdf.Term]int{}
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			if a := &m.Annotations[i]; a.stale {
				old := a.Node.Subject
				d.restate(a, m.Span, d.subjectFor(old, m.Span, home, taken, tried))
				taken[a.Node.Subject] = true
				if old != (rdf.Term{}) && old != a.Node.Subject {
					renamed[old] = a.Node.Subject
				}
			} else {
				kept = append(kept, a.Node.Subject)
			}
		}
	}
	for _, subject := range append(kept, d.Context.Subject) {
		delete(renamed, subject)
	}
	d.repoint(renamed)
}

func (a *Annotation) current(s Span) bool {
	return !a.stale && a.stated == s && a.Node.Subject != rdf.Term{}
}

// lostItsMark reports whether a would be read back as a word or a sentence.
func (a *Annotation) lostItsMark() bool {
	return len(a.Refs)+len(a.Classes) == 0 && !a.Coref && !a.NonEntity && !IsMention(a.Node)
}

func (d *Document) settled() bool {
	for i, m := range d.Mentions {
		if len(m.Annotations) == 0 || i > 0 && d.Mentions[i-1].Compare(m.Span) >= 0 {
			return false
		}
		for j := range m.Annotations {
			a := &m.Annotations[j]
			if !a.current(m.Span) || a.lostItsMark() || j > 0 && compareSubjects(m.Annotations[j-1], *a) >= 0 {
				return false
			}
		}
	}
	return true
}

func compareSubjects(a, b Annotation) int { return a.Node.Subject.Compare(b.Node.Subject) }

// SortMentions orders the mentions, joins those of one span and drops those with no annotation.
func (d *Document) SortMentions() {
	plain := true
	for i := 0; i < len(d.Mentions) && plain; i++ {
		plain = len(d.Mentions[i].Annotations) == 1 && (i == 0 || d.Mentions[i-1].Compare(d.Mentions[i].Span) < 0)
	}
	if plain {
		return
	}
	slices.SortStableFunc(d.Mentions, func(a, b Mention) int { return a.Compare(b.Span) })
	joined := d.Mentions[:0]
	for _, m := range d.Mentions {
		if last := len(joined) - 1; last >= 0 && joined[last].Span == m.Span {
			joined[last].Annotations = append(joined[last].Annotations, m.Annotations...)
		} else if len(m.Annotations) > 0 {
			joined = append(joined, Mention{m.Span, slices.Clip(m.Annotations)})
		}
	}
	d.Mentions = joined
	for i, m := range joined {
		if len(m.Annotations) > 1 {
			joined[i].Annotations = slices.Clip(m.Annotations)
			slices.SortStableFunc(m.Annotations, compareSubjects)
		}
	}
}

// subjectFor chooses a free IRI for an annotation at a span. An IRI that states
// no offsets stays, and one that does keeps its scheme. tried counts the suffixes that are gone.
func (d *Document) subjectFor(old rdf.Term, s Span, home Fragment, taken map[rdf.Term]bool,
	tried map[rdf.Term]int) rdf.Term {
	free := func(t rdf.Term) bool {
		_, described := d.Node(t)
		return !described && !taken[t]
	}
	f := ParseFragment(old.Value)
	if old != (rdf.Term{}) && f.Stem == old.Value && free(old) {
		return old
	}
	if f.Stem != home.Stem {
		f = Fragment{Stem: home.Stem}
		if d.Context.Subject.IsBlank() {
			f.Stem = mintedDocuments + home.Stem
		}
	}
	subject := rdf.IRI(f.At(s))
	for plain := subject; !free(subject); {
		tried[plain]++
		subject = rdf.IRI(plain.Value + ";" + strconv.Itoa(tried[plain]+1))
	}
	return subject
}

// restate writes a's place into its node, in the datatypes that it had.
func (d *Document) restate(a *Annotation, s Span, subject rdf.Term) {
	isNew := a.Node.Subject == rdf.Term{}
	anchor, begin, end := rdf.String(d.Words(s)), index(s.Begin), index(s.End)
	anchored := false
	size := len(a.Node.Props)
	if isNew {
		size += 6
	}
	props := make([]rdf.Prop, 0, size)
	if _, typed := a.Node.First(rdf.Type); !typed && (isNew || a.Node.Subject == d.Context.Subject) {
		props = append(props, newTypes...)
	}
	if !isNew && a.lostItsMark() {
		props = append(props, rdf.Prop{Predicate: rdf.Type, Object: rdf.IRI(entityOccurrence)})
	}
	rest := make([]rdf.Prop, 0, 4)
	for _, p := range a.Node.Props {
		switch {
		case p.Predicate == rdf.Type:
			props = append(props, p)
		case p.Predicate == anchorOf && (isNew || d.NoText && a.stated.Len() == s.Len()):
			anchor, anchored = p.Object, true
		case p.Predicate == anchorOf:
			anchor = inTypeOf(p.Object, anchor)
		case p.Predicate == beginIndex:
			begin = inTypeOf(p.Object, begin)
		case p.Predicate == endIndex:
			end = inTypeOf(p.Object, end)
		case p.Predicate != referenceContext:
			rest = append(rest, p)
		}
	}
	if anchored || !d.NoText {
		props = append(props, rdf.Prop{Predicate: anchorOf, Object: anchor})
	}
	props = append(props, rdf.Prop{Predicate: beginIndex, Object: begin}, rdf.Prop{Predicate: endIndex, Object: end},
		rdf.Prop{Predicate: referenceContext, Object: d.Context.Subject})
	a.Node.Subject, a.Node.Props, a.stated, a.stale = subject, slices.Clip(rdf.SortProps(append(props, rest...))), s, false
}

// inTypeOf returns the literal value with the datatype or language of model.
func inTypeOf(model, value rdf.Term) rdf.Term {
	if model.IsLiteral() {
		value.Type = model.Type
	}
	return value
}

// repoint makes all that refers to a renamed subject follow it.
func (d *Document) repoint(renamed map[rdf.Term]rdf.Term) {
	if len(renamed) == 0 {
		return
	}
	d.Context = d.Context.Repoint(renamed)
	for i := range d.Nodes {
		d.Nodes[i] = d.Nodes[i].Repoint(renamed)
	}
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			m.Annotations[i].Node = m.Annotations[i].Node.Repoint(renamed)
		}
	}
}
