package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Step is a change to one mention, by what it means before and after. Old is nil for
// a mention that is added, and New for one that is removed. Words that are "" are not checked.
type Step struct {
	Old *corpus.View `json:"old"`
	New *corpus.View `json:"new"`
}

// SameMeaning reports whether two mentions have the same entities, types and coreference mark.
func SameMeaning(a, b corpus.View) bool {
	return a.Entities() == b.Entities() && sameSet(a.Types, b.Types) && a.Coref == b.Coref
}

// Meant returns the mention that a person means by a span, a link and types as they type them.
func Meant(span corpus.Span, link, types string) (*corpus.View, error) {
	t, err := ParseTarget(cmp.Or(strings.TrimSpace(link), corpus.Unlinked.String()))
	if err != nil {
		return nil, err
	}
	v := &corpus.View{Span: span, Links: t.Links, NILs: t.NILs, NIL: len(t.NILs) > 0, NonEntity: t.NonEntity}
	v.Types, err = ParseTypes(types)
	return v, err
}

// Typed returns a mention's link and types as Meant reads them.
func Typed(v corpus.View) (link, types string) {
	return targetOf(v).spelt(corpus.Display), spellTypes(v.Types, corpus.Display)
}

// stands reports whether d has a mention just as v describes it.
func stands(d *corpus.Document, v *corpus.View) bool {
	i, ok := d.Find(v.Span)
	return ok && SameMeaning(d.View(d.Mentions[i]), *v) && (v.Text == "" || v.Text == d.Surface(d.Mentions[i]))
}

func fills(steps []Step, s corpus.Span) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return step.New != nil && step.New.Span == s })
}

func leaves(steps []Step, s corpus.Span) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return step.Old != nil && step.Old.Span == s })
}

// Taken reports whether d is as some steps would leave it.
func Taken(d *corpus.Document, steps []Step) bool {
	return !slices.ContainsFunc(steps, func(s Step) bool {
		if s.Old != nil && !fills(steps, s.Old.Span) {
			if _, still := d.Find(s.Old.Span); still {
				return true
			}
		}
		return s.New != nil && !stands(d, s.New)
	})
}

// CheckSteps refuses steps that were made for another state of d.
func CheckSteps(d *corpus.Document, steps []Step) error {
	for _, s := range steps {
		if s.Old != nil && !stands(d, s.Old) {
			return problem.New("the mention at %s of document %s has changed since", s.Old.Span, d.Name)
		}
		if s.New == nil {
			continue
		}
		if err := checkSpan(d.Text, s.New.Span, d.NoText); err != nil {
			return err
		}
		if !d.NoText && s.New.Text != "" && s.New.Text != d.Words(s.New.Span) {
			return problem.New("the text at %s of document %s has changed since", s.New.Span, d.Name)
		}
		if _, taken := d.Find(s.New.Span); taken && !leaves(steps, s.New.Span) {
			return problem.New("document %s has a mention at %s already", d.Name, s.New.Span)
		}
	}
	return nil
}

// TakeSteps returns d after some steps, which it checks and takes all at once.
func TakeSteps(d *corpus.Document, steps []Step) (*corpus.Document, error) {
	if err := CheckSteps(d, steps); err != nil {
		return nil, err
	}
	l := newLabeller(d)
	var changes []diff.Change
	for _, s := range steps {
		var change diff.Change
		var annotations []corpus.Annotation
		if s.Old != nil {
			i, _ := l.doc.Find(s.Old.Span)
			change.Old, annotations = &l.doc.Mentions[i], restated(l.doc.Mentions[i].Annotations)
		}
		if s.New != nil {
			labelled, err := l.mention(annotations, d.Words(s.New.Span), s.label())
			if err != nil {
				return nil, err
			}
			change.New = &corpus.Mention{Span: s.New.Span, Annotations: labelled}
		}
		if change.Old != nil || change.New != nil {
			changes = append(changes, change)
		}
	}
	return diff.Apply(l.doc, nil, changes)
}

// label holds only what differs, so that a mention which just moves keeps all its annotations.
func (s Step) label() (label Label) {
	old := cmp.Or(s.Old, &corpus.View{})
	if old.Entities() != s.New.Entities() || !sameSet(old.Links, s.New.Links) ||
		len(s.New.NILs) > 0 && !sameSet(old.NILs, s.New.NILs) {
		label.Target = new(targetOf(*s.New))
	}
	if s.Old == nil || !sameSet(old.Types, s.New.Types) {
		label.Types = append([]string{}, s.New.Types...)
	}
	if old.Coref != s.New.Coref {
		label.Coref = &s.New.Coref
	}
	return label
}
