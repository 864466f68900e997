package rdf

import (
	"maps"
	"slices"
	"strings"
)

// spelling is a term as a file writes it, with all that stands between it and the term before.
type spelling struct {
	Term
	gap, raw string
}

// group is a predicate with its objects.
type group struct {
	predicate spelling
	objects   []spelling
}

// statement is a subject with its groups, in pieces that join to the file's own bytes.
type statement struct {
	// start and end are its place in the file.
	start, end int
	subject    spelling
	groups     []group
	// tail is from the last object to the full stop.
	tail     string
	prefixes map[string]string
}

func (s *statement) String() string {
	var b strings.Builder
	b.WriteString(s.subject.raw)
	for _, g := range s.groups {
		b.WriteString(g.predicate.gap + g.predicate.raw)
		for _, o := range g.objects {
			b.WriteString(o.gap + o.raw)
		}
	}
	return b.String() + s.tail
}

func (s *statement) clone() *statement {
	copied := *s
	copied.groups = slices.Clone(s.groups)
	for i := range copied.groups {
		copied.groups[i].objects = slices.Clone(s.groups[i].objects)
	}
	return &copied
}

// layoutOf cuts a file into its statements. Those about a bracket or a list are left out.
func layoutOf(input string) (all []*statement, err error) {
	p := newParser(Options{})
	if err := p.setInput(input); err != nil {
		return nil, err
	}
	defer func() {
		switch e := recover().(type) {
		case nil:
		case syntaxError:
			err = p.errorAt(e)
		default:
			panic(e)
		}
	}()
	var prefixes map[string]string
	for p.skip(); p.pos < len(p.s); p.skip() {
		p.triples, p.pending = p.triples[:0], p.pending[:0]
		switch {
		case p.directive():
			prefixes = maps.Clone(p.prefixes)
		case p.peek() == '[' || p.peek() == '(':
			p.statement()
		default:
			s := p.spelledStatement()
			s.prefixes = prefixes
			all = append(all, s)
		}
	}
	return all, nil
}

func (p *parser) spelledStatement() *statement {
	s, last := &statement{start: p.pos}, p.pos
	next := func(read func() Term) spelling {
		p.skip()
		start := p.pos
		term := read()
		end := p.pos
		if term.Type == plainType { // the parser has looked past it, for a language or a datatype
			p.pos = start
			p.quoted()
			if closed := p.pos; p.peek() != '^' {
				end = closed
			}
			p.pos = end
		}
		found := spelling{term, p.s[last:start], p.s[start:end]}
		last = end
		return found
	}
	predicate := func() Term {
		if p.keyword("a", false) {
			return IRI(Type)
		}
		return IRI(p.iri("a predicate"))
	}
	s.subject = next(p.object)
	for p.peek() != '.' {
		g := group{predicate: next(predicate), objects: []spelling{next(p.object)}}
		for p.peek() == ',' {
			p.pos++
			g.objects = append(g.objects, next(p.object))
		}
		for p.peek() == ';' {
			p.pos++
		}
		s.groups = append(s.groups, g)
	}
	p.pos++
	s.end, s.tail = p.pos, p.s[last:p.pos]
	return s
}

// respelt returns a term in the manner of a model: with a prefix if that has one, and with its way to write a datatype.
func (s *statement) respelt(t Term, model spelling) spelling {
	spelt := spelling{Term: t, gap: model.gap}
	quotes := strings.LastIndexAny(model.raw, `"'`)
	switch {
	case t == model.Term:
		spelt.raw = model.raw
	case t.IsBlank():
		spelt.raw = "_:" + t.Value
	case t.IsIRI():
		spelt.raw = s.iri(t.Value, !strings.HasPrefix(model.raw, "<"))
	case t.Type == model.Type && quotes < 0:
		spelt.raw = t.Value
	case t.Type == model.Type:
		spelt.raw = string(appendString(nil, t.Value)) + model.raw[quotes+1:]
	case t.Type == plainType:
		spelt.raw = string(appendString(nil, t.Value))
	case t.Type[0] == '@':
		spelt.raw = string(appendString(nil, t.Value)) + t.Type
	default:
		spelt.raw = string(appendString(nil, t.Value)) + "^^" + s.iri(t.Type, true)
	}
	return spelt
}

func (s *statement) iri(iri string, short bool) string {
	for _, prefix := range slices.Sorted(maps.Keys(s.prefixes)) {
		if name, ok := strings.CutPrefix(iri, s.prefixes[prefix]); ok && short && isSimpleName(name) {
			return prefix + ":" + name
		}
	}
	return string(appendFullIRI(nil, iri))
}

// withoutComments keeps the punctuation and the last line break of a gap, for use at another place.
func withoutComments(gap string) string {
	before, _, found := strings.Cut(gap, "#")
	if !found {
		return gap
	}
	lastBreak := strings.LastIndexByte(gap, '\n')
	if strings.HasSuffix(gap[:lastBreak+1], "\r\n") {
		lastBreak--
	}
	return strings.TrimRight(before, " \t\r\n") + gap[max(lastBreak, 0):]
}
