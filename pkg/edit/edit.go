// Package edit changes mentions and texts in the ways that people ask for: by
// choosing mentions (Run), by marking up a text (Markup), and by a table of fixes (Fixes).
package edit

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Put takes a document before and after an edit. before is nil for a new
// document, and after for one that is removed.
type Put func(before, after *corpus.Document) error

// Operation is what to do with the places that a Choice means.
type Operation struct {
	// inText is set where words of the text are chosen, and not mentions.
	inText bool
	apply  func(s *session, spans []corpus.Span) error
}

// session collects the changes to one document.
type session struct {
	*labeller
	choice   Choice
	warnings *problem.Warnings
	edits    []corpus.TextEdit
	changes  []diff.Change
	// reach holds the furthest end up to each mention, once nearby has been called.
	reach []int
}

// Run does an operation at the places that a choice means, and calls put with each
// document that has such a place, in order. It holds only a window of documents.
func Run(ctx context.Context, c *corpus.Corpus, choice Choice, op Operation, warnings *problem.Warnings, put Put) error {
	list, err := choice.find(ctx, c, op.inText)
	if err != nil {
		return err
	}
	return corpus.Map(ctx, list, func(f found) (pair [2]*corpus.Document, err error) {
		if pair[0], err = f.entry.Load(); err != nil {
			return pair, err
		}
		s := &session{labeller: newLabeller(pair[0]), choice: choice, warnings: warnings}
		if err = op.apply(s, f.whole); err == nil {
			pair[1], err = diff.ApplyWithText(s.doc, nil, s.edits, s.changes)
		}
		return pair, err
	}, func(pair [2]*corpus.Document) error { return put(pair[0], pair[1]) })
}

func (s *session) refuse(err *problem.Error) *problem.Error {
	return problem.New("document %s: %w", s.doc.Name, err)
}

// Add makes the chosen words a mention. Under Choice.All it passes over words that are in a mention already.
func Add(label Label) Operation {
	return Operation{true, func(s *session, spans []corpus.Span) error {
		for _, span := range spans {
			if err := checkSpan(s.doc.Text, span, s.doc.NoText); err != nil {
				return s.refuse(err)
			}
			around := slices.IndexFunc(s.nearby(span), func(m corpus.Mention) bool { return m.Contains(span) })
			if i, exists := s.doc.Find(span); s.choice.All && around >= 0 {
				s.warnings.Add("passed over, since it is in a mention already", problem.Place{}, "document %s, %s",
					s.doc.Name, span)
				continue
			} else if exists {
				return s.refuse(problem.New("%q at %s is a mention already: %s", s.doc.Words(span), span,
					s.doc.View(s.doc.Mentions[i]).Target())).
					Hint("`gild edit relink` gives it another link")
			}
			annotations, err := s.mention(nil, s.doc.Words(span), label)
			if err != nil {
				return err
			}
			s.warnOfOverlap(span, span)
			s.changes = append(s.changes, diff.Change{New: &corpus.Mention{Span: span, Annotations: annotations}})
		}
		return nil
	}}
}

// warnOfOverlap names the mentions that a span overlaps, and that the one at was did not.
func (s *session) warnOfOverlap(span, was corpus.Span) {
	for _, m := range s.nearby(span) {
		if m.Overlaps(span) && (was == span || !m.Overlaps(was)) && !s.changed(m.Span) {
			s.warnings.Add("overlaps another mention", problem.Place{}, "document %s: %q at %s overlaps %q at %s",
				s.doc.Name, s.doc.Words(span), span, s.doc.Surface(m), m.Span)
		}
	}
}

func (s *session) changed(old corpus.Span) bool {
	return slices.ContainsFunc(s.changes, func(c diff.Change) bool { return c.Old != nil && c.Old.Span == old })
}

// eachMention makes an operation that gives each chosen mention new annotations; with none it is removed.
func eachMention(change func(s *session, m corpus.Mention) ([]corpus.Annotation, error)) Operation {
	return Operation{false, func(s *session, spans []corpus.Span) error {
		for _, span := range spans {
			i, _ := s.doc.Find(span)
			m := s.doc.Mentions[i]
			m.Annotations = slices.Clone(m.Annotations)
			annotations, err := change(s, m)
			if err != nil {
				return err
			}
			s.changes = append(s.changes, diff.Change{Old: &m, New: &corpus.Mention{Span: span, Annotations: annotations}})
		}
		return nil
	}}
}

// Remove takes the chosen mentions out. Of one with several annotations, it takes those that the choice's Link and Type fit.
func Remove() Operation {
	return eachMention(func(s *session, m corpus.Mention) ([]corpus.Annotation, error) {
		return slices.DeleteFunc(m.Annotations, s.choice.annotationTest(s.doc)), nil
	})
}

// Relink gives the chosen mentions a target. Where a mention has several links
// and the choice has a Link, only those that it fits are replaced.
func Relink(to Target) Operation {
	return eachMention(func(s *session, m corpus.Mention) ([]corpus.Annotation, error) {
		from := s.choice.Link
		if from == nil {
			return s.mention(m.Annotations, s.doc.Surface(m), Label{Target: &to})
		}
		for i, a := range m.Annotations {
			if !s.choice.annotationTest(s.doc)(a) {
				continue
			}
			t := to
			if v := viewOf(s.doc, a); from.Matches(v) && !to.NonEntity {
				t.Links = append(slices.DeleteFunc(v.Links, from.matchesRef), to.Links...)
				t.NILs = append(slices.DeleteFunc(v.NILs, from.matchesNIL), to.NILs...)
			}
			if err := s.annotation(&m.Annotations[i], s.doc.Surface(m), Label{Target: &t}); err != nil {
				return nil, err
			}
		}
		return m.Annotations, nil
	})
}

// Retype gives the chosen mentions these types. If the choice has a Type, only that one is replaced.
func Retype(types []string) Operation {
	return eachMention(func(s *session, m corpus.Mention) ([]corpus.Annotation, error) {
		for i, a := range m.Annotations {
			if !s.choice.annotationTest(s.doc)(a) {
				continue
			}
			label := Label{Types: append([]string{}, types...)}
			if s.choice.Type != "" {
				label.Types = append(label.Types, slices.DeleteFunc(slices.Clone(s.doc.Types(a)), s.choice.isType)...)
			}
			if err := s.annotation(&m.Annotations[i], s.doc.Surface(m), label); err != nil {
				return nil, err
			}
		}
		return m.Annotations, nil
	})
}

// Move gives each chosen mention a new span: at if it is not nil, else that of the
// words that overlap it, else that of their one place in the text. With absorb,
// the mentions that newly lie within it are removed.
func Move(words string, at *At, absorb bool) Operation {
	return Operation{false, func(s *session, spans []corpus.Span) error {
		for _, old := range spans {
			to, err := s.destination(old, words, at)
			if err != nil {
				return err
			}
			for _, m := range s.doc.Mentions {
				if absorb && to.Contains(m.Span) && !old.Contains(m.Span) && !slices.Contains(spans, m.Span) {
					s.changes = append(s.changes, diff.Change{Old: &m})
				}
			}
			_, taken := s.doc.Find(to)
			if taken && to != old && !s.changed(to) || slices.ContainsFunc(s.changes, func(c diff.Change) bool {
				return c.New != nil && c.New.Span == to
			}) {
				return s.refuse(problem.New("%q at %s is another mention's span", s.doc.Words(to), to)).
					Hint("remove one of the two, or add --absorb")
			}
			i, _ := s.doc.Find(old)
			s.changes = append(s.changes, diff.Change{Old: &s.doc.Mentions[i],
				New: &corpus.Mention{Span: to, Annotations: restated(s.doc.Mentions[i].Annotations)}})
			if to != old {
				s.warnOfOverlap(to, old)
			}
		}
		return nil
	}}
}

func restated(annotations []corpus.Annotation) []corpus.Annotation {
	annotations = slices.Clone(annotations)
	for i := range annotations {
		annotations[i].Restate()
	}
	return annotations
}

func (s *session) destination(old corpus.Span, words string, at *At) (corpus.Span, error) {
	if at == nil {
		to, err := Locate(s.doc.Text, words, old)
		if err != nil {
			return to, s.refuse(err).Hint("give the words as the text has them, or their place with --to-at BEGIN-END")
		}
		return to, nil
	}
	to := corpus.Span(*at)
	if at.End < 0 && words == "" {
		to.End = to.Begin + old.Len()
	} else if at.End < 0 {
		to.End = to.Begin + len([]rune(words))
	}
	if err := checkSpan(s.doc.Text, to, s.doc.NoText); err != nil {
		return to, s.refuse(err)
	}
	if words != "" && !s.doc.NoText && !SameWords(s.doc.Words(to), words) {
		return to, s.refuse(problem.New("the text at %s is %q, not %q", to, s.doc.Words(to), words))
	}
	return to, nil
}

// Replace puts other words in the place of the chosen ones, and carries the mentions along.
func Replace(with string) Operation {
	return Operation{true, func(s *session, spans []corpus.Span) error {
		end := 0
		for _, span := range spans {
			if s.doc.NoText || span.Len() < 0 || span.End > s.doc.Text.Len() {
				return s.refuse(problem.New("%s is not within the text, which has %d characters", span, s.doc.Text.Len()))
			}
			if span.Begin >= end { // of two places that overlap, the first is replaced
				s.edits, end = append(s.edits, s.replacement(span, with)...), span.End
			}
		}
		return nil
	}}
}

// replacement returns the smallest edits that replace a span, so that mentions
// within it keep their words. A mention of just that span gets all the new words.
func (s *session) replacement(span corpus.Span, with string) []corpus.TextEdit {
	shift := align.Shift(text.New(s.doc.Words(span)), text.New(with))
	_, isMention := s.doc.Find(span)
	if whole, _ := shift.Words(corpus.Span{End: span.Len()}); isMention && whole.Len() != shift.New.Len() {
		return []corpus.TextEdit{{Span: span, With: with}}
	}
	edits := shift.Edits
	for i, e := range edits {
		edits[i].Begin, edits[i].End = e.Begin+span.Begin, e.End+span.Begin
		for j := range e.Moves {
			e.Moves[j].From.Begin += span.Begin
			e.Moves[j].From.End += span.Begin
		}
		if e.Len() == span.Len() { // the user says that these words stand for those
			edits[i].Kind = text.Correction
		}
	}
	return edits
}

// Retext returns a document with a whole new text. Its mentions follow their words.
func Retext(d *corpus.Document, content string) (*corpus.Document, error) {
	if d.NoText {
		edited := d.Clone()
		edited.SetText(content)
		return edited, nil
	}
	return diff.ApplyWithText(d, nil, align.Texts(d.Text.String(), content), nil)
}
