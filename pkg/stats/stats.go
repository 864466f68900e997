// Package stats describes a corpus beyond its size: its types and overlaps, the
// mentions that it probably lacks, how ambiguous its names are, and how many
// entities its splits share.
package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
)

// Untyped is the type of a mention that has none.
const Untyped = "(none)"

// Row counts the mentions of one split and type. An empty Split or Type stands for all.
// A mention counts under each of its types.
type Row struct {
	Split    string `json:"split"`
	Type     string `json:"type"`
	Mentions int    `json:"mentions"`
	// Annotations is more than Mentions where a span has several.
	Annotations int `json:"annotations"`
	NIL         int `json:"nil"`
	// NILAfterLens is nil without a lens.
	NILAfterLens *int `json:"nil_after_lens,omitempty"`
	// Overlaps counts pairs of mentions, under the types of the one that begins first or is longer.
	Overlaps int `json:"overlaps"`
	// LikelyMissing counts the unmarked repeats of names that are marked elsewhere.
	LikelyMissing int `json:"likely_missing"`
}

// Profile describes a corpus.
type Profile struct {
	// Rows has the whole corpus first, and then each split; the types of each follow it, commonest first.
	Rows []Row `json:"rows"`
	// Names is for the whole corpus first, and then for each split.
	Names   []Names   `json:"names"`
	Overlap []Overlap `json:"entity_overlap"`
}

type rowKey struct{ split, kind string }

type rows map[rowKey]*Row

// each calls count with the rows that something with these types in a split belongs to.
func (r rows) each(split string, types []string, count func(*Row)) {
	if len(types) == 0 {
		types = []string{Untyped}
	}
	for _, split := range [...]string{"", split} {
		for _, kind := range append([]string{""}, types...) {
			row := r[rowKey{split, kind}]
			if row == nil {
				row = &Row{Split: split, Type: strings.Clone(kind)}
				r[rowKey{split, row.Type}] = row
			}
			count(row)
		}
	}
}

// viewed is what the counts need of a document.
type viewed struct {
	split       string
	views       []corpus.View
	annotations []int
}

func eachViewed(ctx context.Context, c *corpus.Corpus, use func(viewed)) error {
	return corpus.Map(ctx, c.Entries, func(e corpus.Entry) (viewed, error) {
		d, err := e.Load()
		v := viewed{split: e.Split}
		for i := 0; err == nil && i < len(d.Mentions); i++ {
			if view := d.View(d.Mentions[i]); !view.NonEntity {
				v.views, v.annotations = append(v.views, view), append(v.annotations, len(d.Mentions[i].Annotations))
			}
		}
		return v, err
	}, func(v viewed) error {
		use(v)
		return nil
	})
}

// Describe reads a corpus and describes it. afterLens is the corpus seen through a lens, or nil;
// judged tells which unmarked names were judged to be right as they are.
func Describe(ctx context.Context, c, afterLens *corpus.Corpus, judged lint.Options) (*Profile, error) {
	table, uses := rows{{}: {}}, usage{}
	err := eachViewed(ctx, c, func(d viewed) {
		for i, v := range d.views {
			table.each(d.split, v.Types, func(r *Row) {
				r.Mentions, r.Annotations = r.Mentions+1, r.Annotations+d.annotations[i]
				if v.NIL {
					r.NIL++
				}
			})
			uses.add(d.split, v)
		}
		table.countOverlaps(d)
	})
	if err == nil {
		err = table.countMissing(ctx, c, judged)
	}
	if err == nil && afterLens != nil {
		err = table.countAfterLens(ctx, afterLens)
	}
	if err != nil {
		return nil, err
	}
	return &Profile{Rows: table.sorted(), Names: uses.names(c.Splits()), Overlap: uses.overlap(c.Splits())}, nil
}

func (r rows) countOverlaps(d viewed) {
	views := slices.DeleteFunc(slices.Clone(d.views), func(v corpus.View) bool { return v.Len() <= 0 })
	slices.SortFunc(views, func(a, b corpus.View) int { return cmp.Or(a.Begin-b.Begin, b.End-a.End) })
	for i, v := range views {
		later := views[i+1:]
		if n := sort.Search(len(later), func(j int) bool { return later[j].Begin >= v.End }); n > 0 {
			r.each(d.split, v.Types, func(row *Row) { row.Overlaps += n })
		}
	}
}

func (r rows) countMissing(ctx context.Context, c *corpus.Corpus, opts lint.Options) (err error) {
	if opts.Config, err = opts.Config.Only("unmarked-repeat", "unmarked-name"); err != nil {
		return err
	}
	report, err := lint.Run(ctx, c, opts)
	if err != nil {
		return err
	}
	for _, f := range report.Findings {
		r.each(f.Split, f.Fix.Changes[0].New.Annotations[0].Classes, func(row *Row) { row.LikelyMissing++ })
	}
	return nil
}

func (r rows) countAfterLens(ctx context.Context, c *corpus.Corpus) error {
	counts := map[*Row]int{}
	err := eachViewed(ctx, c, func(d viewed) {
		for _, v := range d.views {
			if v.NIL {
				r.each(d.split, v.Types, func(row *Row) { counts[row]++ })
			}
		}
	})
	for _, row := range r {
		row.NILAfterLens = new(counts[row])
	}
	return err
}

func (r rows) sorted() []Row {
	all := make([]Row, 0, len(r))
	for _, row := range slices.SortedFunc(maps.Values(r), func(a, b *Row) int {
		return cmp.Or(min(len(a.Split), 1)-min(len(b.Split), 1), corpus.CompareSplits(a.Split, b.Split),
			b.Mentions-a.Mentions, strings.Compare(a.Type, b.Type))
	}) {
		all = append(all, *row)
	}
	return all
}
