package lint

import (
	"fmt"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// clip keeps a sentence's worth of words within one line of a message.
func clip(words string) string {
	const most = 60
	if t := text.New(words); t.Len() > most {
		return t.Slice(corpus.Span{End: most}) + "…"
	}
	return words
}

func (p *pass) describeMismatch(s *mismatch) string {
	cause := "the text has the anchor nowhere near"
	if s.found {
		cause = s.cause
	}
	return fmt.Sprintf("the anchor is %q, but the text there is %q; %s", clip(s.anchor), clip(p.Words(s.stated)), cause)
}

func anchorMismatch(p *pass) {
	if !slices.ContainsFunc(p.mentions, func(m mention) bool { return m.misplaced }) {
		return
	}
	mismatches, claims := p.diagnosis().mentions, map[corpus.Span]int{}
	for _, s := range mismatches {
		claims[s.to]++
	}
	for i := range p.mentions {
		m, s := &p.mentions[i], mismatches[i]
		if s == nil {
			continue
		}
		var fix *Fix
		if s.found {
			// A place that another mention holds, or wants, may mean that this one is a duplicate.
			holder, held := p.Find(s.to)
			free := claims[s.to] == 1 && (!held || holder == i ||
				mismatches[holder] != nil && mismatches[holder].safe && claims[mismatches[holder].to] == 1)
			alike := !slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool {
				return !slices.Equal(a.Anchors(), []string{s.anchor})
			})
			if free || !held {
				fix = p.restate(m, s.to, s.safe && free && alike)
			}
		} else if !ragged(p.Text, m.Span) {
			fix = p.restate(m, m.Span, false)
		}
		p.report(m, fix, "%s", p.describeMismatch(s))
	}
}

// structureSpan returns the span of a node that marks a word, a sentence or the like in this text.
func (p *pass) structureSpan(n rdf.Node) (corpus.Span, bool) {
	if context, _ := n.First(referenceContext); context != p.Context.Subject {
		return corpus.Span{}, false
	}
	return corpus.StatedSpan(n, p.Text)
}

func structureMismatch(p *pass) {
	if len(p.Nodes) == 0 {
		return
	}
	o, moves := p.diagnosis(), map[corpus.Span]corpus.Span{}
	repair := &repair{do: func(d *corpus.Document) { moveNodes(d, moves) }}
	for i, n := range p.Nodes {
		stated, ok := p.structureSpan(n)
		if !ok {
			continue
		}
		_, anchored := n.First(anchorOf)
		s, message := o.nodes[i], ""
		if f := corpus.ParseFragment(n.Subject.Value); s != nil {
			message = p.describeMismatch(s)
		} else if to, converts := o.inUnit(stated); !anchored && converts && to != stated &&
			(ragged(p.Text, stated) || !ragged(p.Text, to)) {
			s, message = &mismatch{to: to, found: true, safe: true}, "it has no anchor, but "+causeOf(o.unit)
		} else if stated.Begin < 0 || stated.Len() < 0 || stated.End > p.Text.Len() {
			s, message = &mismatch{}, fmt.Sprintf("it is not within the text, which has %d characters", p.Text.Len())
		} else if f.HasOffsets && f.Span.End >= 0 && f.Span != stated {
			s, message = &mismatch{}, fmt.Sprintf("its IRI says %s, but its offsets say %s", f.Span, stated)
		} else {
			continue
		}
		var fix *Fix
		if s.found && s.safe {
			fix = &Fix{Description: "move it to " + s.to.String(), Safe: true, repair: repair}
		}
		before := len(p.findings)
		p.reportSpan(stated, n.Place, fix, "%s: %s", structureName(n), message)
		if fix != nil && len(p.findings) > before {
			moves[stated] = s.to
		}
	}
}

// inUnit converts a span by the wrong way to count that the whole document shows.
func (o *offsets) inUnit(s corpus.Span) (corpus.Span, bool) {
	if o.unit == nil {
		return s, false
	}
	return o.unit.Exactly(s)
}

func structureName(n rdf.Node) string {
	for _, name := range [][2]string{{"Sentence", "a sentence"}, {"Word", "a word"}, {"Paragraph", "a paragraph"}} {
		if slices.Contains(n.Props, rdf.Prop{Predicate: rdf.Type, Object: rdf.IRI(rdf.NIF + name[0])}) {
			return name[1]
		}
	}
	return "a part of the text"
}

// moveNodes moves some words and sentences. The others keep their anchors, right or wrong.
func moveNodes(d *corpus.Document, moves map[corpus.Span]corpus.Span) {
	anchors := map[rdf.Term][]rdf.Term{}
	for _, n := range d.Nodes {
		if s, ok := corpus.StatedSpan(n, d.Text); ok {
			if _, moved := moves[s]; !moved {
				anchors[n.Subject] = n.All(anchorOf)
			}
		}
	}
	d.MoveNodes(func(s corpus.Span) corpus.Span {
		if to, ok := moves[s]; ok {
			return to
		}
		return s
	})
	for i, n := range d.Nodes {
		if kept := anchors[n.Subject]; len(kept) > 0 {
			d.Nodes[i] = n.With(anchorOf, kept...)
		}
	}
}

func contextLength(p *pass) {
	length := p.Text.Len()
	stated, ok := corpus.StatedSpan(p.Context, p.Text)
	where := "its offsets say"
	if f := corpus.ParseFragment(p.IRI()); !ok || stated.Len() == length {
		if !f.HasOffsets || f.Span.End < 0 || f.Span.Len() == length {
			return
		}
		stated, where = f.Span, "its IRI says"
	}
	o, cause := p.diagnosis(), ""
	if o.unit != nil && o.unit.Len() == stated.Len() {
		cause = "; " + causeOf(o.unit)
	} else if i := slices.IndexFunc(o.wrongUnits(), func(u text.Ruler) bool { return u.Len() == stated.Len() }); i >= 0 {
		cause = "; perhaps " + causeOf(&o.units[i])
	}
	// A mention beyond the end that cannot be placed suggests that the text was cut short.
	whole := true
	for i := range p.mentions {
		whole = whole && (p.mentions[i].End <= length || o.mentions[i] != nil && o.mentions[i].safe)
	}
	var fix *Fix
	if whole {
		fix = &Fix{Description: fmt.Sprintf("state the length %d", length), Safe: true,
			repair: &repair{do: func(d *corpus.Document) { d.SetText(d.Text.String()) }}}
	}
	p.reportAt("", p.Context.Place, fix, "the text has %d characters, but %s %s%s", length, where, stated, cause)
}
