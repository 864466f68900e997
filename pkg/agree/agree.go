// Package agree measures how far annotators agree, and merges their work by majority.
package agree

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Annotator is one person's work. A document that it has counts as annotated, even with no mentions.
type Annotator struct {
	Name   string
	Corpus *corpus.Corpus
}

// On says what annotators are to agree on.
type On string

// What can be compared.
const (
	// Links has a category for each entity, and NIL, unlinked and unmarked.
	Links On = "links"
	// Types has a category for each set of types, and untyped and unmarked.
	Types On = "types"
	// Spans has the categories marked and unmarked.
	Spans On = "spans"
)

// Unit says what an item is.
type Unit string

// The kinds of item.
const (
	// Span makes an item of each span that anyone marked.
	Span Unit = "span"
	// Token makes an item of each token.
	Token Unit = "token"
)

// Options say what to measure. The zero value compares the links of spans.
type Options struct {
	On   On
	Unit Unit
	// Tokenization cuts the documents that came without tokens.
	Tokenization text.Tokenization
	// Resamples is the size of the bootstrap; with 0 there is no interval.
	Resamples int
	Seed      uint64
	Warnings  *problem.Warnings
}

// Result is the agreement of some annotators. A coefficient that is not defined is nil, and Undefined says why.
type Result struct {
	Fleiss     *float64  `json:"fleiss_kappa"`
	Interval   *Interval `json:"interval"`
	Alpha      *float64  `json:"krippendorff_alpha"`
	Undefined  string    `json:"undefined,omitempty"`
	Observed   *float64  `json:"observed_agreement"`
	Items      int       `json:"items"`
	Categories int       `json:"categories"`
	Annotators int       `json:"annotators"`
	Names      []string  `json:"names"`
	On         On        `json:"on"`
	Unit       Unit      `json:"unit"`
	Documents  Coverage  `json:"documents"`
	// Pairs holds each two annotators who share a document.
	Pairs         []Pair         `json:"pairs"`
	Disagreements []Disagreement `json:"disagreements"`
}

// Coverage counts documents by who annotated them.
type Coverage struct {
	// Compared is those with two annotators or more, and Partial those among them that someone lacks.
	Compared int `json:"compared"`
	Partial  int `json:"partial"`
	// Single and Incomparable are left out: one annotator has them, or their texts differ or are needed and absent.
	Single       int `json:"single"`
	Incomparable int `json:"incomparable"`
	// PerDocument is the commonest number of annotators of a compared document.
	PerDocument int `json:"annotators_per_document"`
}

// Disagreement is an item that did not get one category from all.
type Disagreement struct {
	Document string `json:"document"`
	Split    string `json:"split"`
	corpus.Span
	Sentence text.Excerpt `json:"sentence"`
	// Votes has the largest first.
	Votes []Vote `json:"votes"`
}

// Vote is a category with those who chose it.
type Vote struct {
	Category   string   `json:"category"`
	Annotators []string `json:"annotators"`
}

func (o Options) check(annotators int) error {
	switch {
	case annotators < 2:
		return problem.New("agreement takes two annotators or more").Hint("give one source for each")
	case !slices.Contains([]On{Links, Types, Spans}, o.On):
		return problem.New("agreement cannot be measured on %q", o.On).Hint("choose links, types or spans")
	case o.Unit != Span && o.Unit != Token:
		return problem.New("%q is no unit", o.Unit).Hint("choose span or token")
	case o.Tokenization != text.Unicode && o.Tokenization != text.Whitespace:
		return problem.New("%q is no tokenization", o.Tokenization).Hint("choose unicode or whitespace")
	case o.Resamples < 0 || o.Resamples > maxResamples:
		return problem.New("there cannot be %d resamples", o.Resamples).Hint("choose from 0 to %d", maxResamples)
	}
	return nil
}

// Measure compares the annotators on every document that two or more of them have.
func Measure(ctx context.Context, annotators []Annotator, opts Options) (*Result, error) {
	opts.On, opts.Unit, opts.Tokenization = cmp.Or(opts.On, Links), cmp.Or(opts.Unit, Span),
		cmp.Or(opts.Tokenization, text.Unicode)
	if err := opts.check(len(annotators)); err != nil {
		return nil, err
	}
	groups, err := match(ctx, annotators)
	if err != nil {
		return nil, err
	}
	r := &Result{Annotators: len(annotators), On: opts.On, Unit: opts.Unit, Pairs: []Pair{},
		Disagreements: []Disagreement{}}
	for _, a := range annotators {
		r.Names = append(r.Names, a.Name)
	}
	all := len(groups)
	groups = slices.DeleteFunc(groups, func(g group) bool { return len(g) < 2 })
	r.Documents.Single = all - len(groups)
	t, sizes := newTally(len(groups) < fewDocuments), map[int]int{}
	err = corpus.Map(ctx, groups, func(g group) (*ratings, error) { return rate(g, r.Names, opts) },
		func(rated *ratings) error {
			if rated == nil {
				r.Documents.Incomparable++
				return nil
			}
			r.Documents.Compared++
			sizes[len(rated.raters)]++
			if len(rated.raters) < len(annotators) {
				r.Documents.Partial++
			}
			r.Disagreements = append(r.Disagreements, rated.disagreements...)
			t.add(rated)
			return nil
		})
	if err != nil {
		return nil, err
	}
	for _, size := range slices.Sorted(maps.Keys(sizes)) {
		if sizes[size] > sizes[r.Documents.PerDocument] {
			r.Documents.PerDocument = size
		}
	}
	t.fill(r)
	if r.Fleiss != nil {
		r.Interval, err = t.bootstrap(ctx, opts)
	}
	return r, err
}
