package lint

import (
	"context"
	"io"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
)

// IsSafe reports whether Repair mends the finding.
func (f Finding) IsSafe() bool { return f.Fix != nil && f.Fix.Safe }

// maxRounds bounds Repair, in which one repair may uncover another, such as a space at a mention's new edge.
const maxRounds = 4

// Repair returns a copy of d with the safe fixes made, and the findings that they mend. With none it returns d.
func Repair(d *corpus.Document, opts Options) (*corpus.Document, []Finding, error) {
	var mended []Finding
	for range maxRounds {
		safe := oneEach(slices.DeleteFunc(Document(d, opts), func(f Finding) bool { return !f.IsSafe() }))
		if len(safe) == 0 {
			break
		}
		var changes []diff.Change
		var repairs []*repair
		for _, f := range safe {
			changes = append(changes, f.Fix.Changes...)
			if f.Fix.repair != nil && !slices.Contains(repairs, f.Fix.repair) {
				repairs = append(repairs, f.Fix.repair)
			}
		}
		var err error
		if d, err = diff.Apply(d, nil, changes); err != nil {
			return nil, nil, err
		}
		for _, r := range repairs {
			r.do(d)
		}
		d.Settle()
		mended = append(mended, safe...)
	}
	return d, mended, nil
}

// oneEach keeps the findings whose fixes change no mention, and fill no span, that an earlier one does.
func oneEach(findings []Finding) []Finding {
	claims := claims{}
	return slices.DeleteFunc(findings, func(f Finding) bool { return !claims.take(f.Fix.Changes) })
}

type claim struct {
	corpus.Span
	old bool
}

type claims map[claim]bool

func (c claims) take(changes []diff.Change) bool {
	var wanted []claim
	for _, change := range changes {
		if change.Old != nil {
			wanted = append(wanted, claim{change.Old.Span, true})
		}
		if change.New != nil {
			wanted = append(wanted, claim{change.New.Span, false})
		}
	}
	if slices.ContainsFunc(wanted, func(w claim) bool { return c[w] }) {
		return false
	}
	for _, w := range wanted {
		c[w] = true
	}
	return true
}

// Affected returns the entries of c that the findings are in.
func Affected(c *corpus.Corpus, findings []Finding) *corpus.Corpus {
	names := map[corpus.Name]bool{}
	for _, f := range findings {
		names[f.Name()] = true
	}
	return &corpus.Corpus{Entries: slices.DeleteFunc(slices.Clone(c.Entries),
		func(e corpus.Entry) bool { return !names[e.Name] })}
}

// WriteTable writes the findings that need judgement as a table of fixes. One with
// no fix, or whose mention an earlier row changes, gets a row that changes nothing.
// With noText, the findings have dropped their words, and the table quotes none of the documents'.
func WriteTable(ctx context.Context, w io.Writer, c *corpus.Corpus, findings []Finding, noText bool) error {
	doubtful := slices.DeleteFunc(slices.Clone(findings), Finding.IsSafe)
	byName := map[corpus.Name][]Finding{}
	for _, f := range doubtful {
		byName[f.Name()] = append(byName[f.Name()], f)
	}
	table := edit.NewFixWriter(w)
	err := Affected(c, doubtful).Each(ctx, func(d *corpus.Document) error {
		claims, shown := claims{}, d
		if noText {
			shown = d.WithoutText()
		}
		for _, f := range byName[d.Name] {
			note, span := f.Rule+": "+f.Message, (*corpus.Span)(nil)
			if f.Sentence != nil {
				span = &f.Span
			}
			if f.Sentence != nil && !noText {
				note += ": " + f.Sentence.Before + "[" + f.Sentence.Words + "]" + f.Sentence.After
			}
			if f.Fix == nil || !claims.take(f.Fix.Changes) {
				table.Note(shown, span, note)
				continue
			}
			for _, change := range f.Fix.Changes {
				if noText {
					change.Old, change.New = meaningOf(d, change.Old), meaningOf(d, change.New)
				}
				table.Change(shown, change, note)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return table.Flush()
}

// meaningOf returns a mention of d, which may be nil, as a document without its text has it.
func meaningOf(d *corpus.Document, m *corpus.Mention) *corpus.Mention {
	if m == nil {
		return nil
	}
	plain := &corpus.Mention{Span: m.Span}
	for _, a := range m.Annotations {
		plain.Annotations = append(plain.Annotations, d.Meaning(a))
	}
	return plain
}
