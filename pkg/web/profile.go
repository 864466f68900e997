package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// profile is what a version's charts show.
type profile struct {
	// Types counts mentions by type, and Lengths by their number of words.
	Types   map[string]int
	Lengths [longestCharted]int
	// Entities is the number of linked entities, and Top the most mentioned of them.
	Entities int
	Top      []topEntity
	// Sample is the number of documents that were read, if not all were.
	Sample int
}

type topEntity struct {
	entityName
	Mentions int
}

const (
	longestCharted = 6
	barsPerChart   = 8
)

// profileOf reads a version. Of a large one a server reads documents at even steps, so that its page comes at once.
func (b *browser) profileOf(v *version) (profile, error) {
	const readInFull, sampled = 5000, 1000
	return remembered(b, "profile "+v.key, func() (profile, error) {
		all := v.corpus.Entries
		if len(all) <= readInFull || b.site != nil {
			return b.readProfile(v.corpus)
		}
		sample := &corpus.Corpus{}
		for i := range sampled {
			sample.Entries = append(sample.Entries, all[i*len(all)/sampled])
		}
		p, err := b.readProfile(sample)
		p.Sample = sampled
		return p, err
	})
}

func (b *browser) readProfile(c *corpus.Corpus) (profile, error) {
	p, entities := profile{Types: map[string]int{}}, map[string]*topEntity{}
	err := c.Each(b.ctx, func(d *corpus.Document) error {
		for _, m := range d.Mentions {
			view := d.View(m)
			if view.NonEntity {
				continue
			}
			if words := len(strings.Fields(view.Text)); words > 0 {
				p.Lengths[min(words, longestCharted)-1]++
			}
			for _, t := range view.Types {
				p.Types[t]++
			}
			for _, name := range entitiesOf(view, true) {
				if entities[name.Key] == nil {
					name = entityName{Key: strings.Clone(name.Key), Ref: strings.Clone(name.Ref)}
					entities[name.Key] = &topEntity{entityName: name}
				}
				entities[name.Key].Mentions++
			}
		}
		return nil
	})
	p.Entities = len(entities)
	ranked := slices.SortedFunc(maps.Values(entities), func(a, b *topEntity) int {
		return cmp.Or(b.Mentions-a.Mentions, strings.Compare(a.Key, b.Key))
	})
	for _, e := range ranked[:min(len(ranked), barsPerChart)] {
		p.Top = append(p.Top, *e)
	}
	return p, err
}

// chart is a list of bars, each with its number.
type chart struct {
	Title string
	Bars  []bar
}

type bar struct {
	Label        link
	Count        int
	Class, Width string
}

func (q *request) chartsOf(v *version, counts corpus.Counts, p profile) []chart {
	kinds := chart{Title: "Mentions by kind"}
	for kind, n := range []int{counts.Linked, counts.NIL, counts.Unlinked, counts.NonEntity} {
		kinds.Bars = append(kinds.Bars, bar{Label: link{Text: corpus.Kind(kind).String()}, Count: n})
	}
	types := chart{Title: "Mentions by type"}
	names := slices.SortedFunc(maps.Keys(p.Types), func(a, b string) int {
		return cmp.Or(p.Types[b]-p.Types[a], strings.Compare(a, b))
	})
	for i, name := range names {
		switch {
		case i < barsPerChart:
			types.Bars = append(types.Bars,
				bar{Label: link{Text: typeLabel(name)}, Count: p.Types[name], Class: hueOf(name)})
		case i == barsPerChart:
			types.Bars = append(types.Bars,
				bar{Label: link{Text: text.Count(len(names)-i, "other type")}, Count: p.Types[name]})
		default:
			types.Bars[barsPerChart].Count += p.Types[name]
		}
	}
	lengths := chart{Title: "Mentions by length"}
	for i, n := range p.Lengths {
		lengths.Bars = append(lengths.Bars, bar{Label: link{Text: text.Count(i+1, "word")}, Count: n})
	}
	lengths.Bars[longestCharted-1].Label.Text = fmt.Sprint(longestCharted, " or more")
	top := chart{Title: "Most mentioned"}
	for _, e := range p.Top {
		top.Bars = append(top.Bars, bar{Label: q.link(e.label(), entityRoute(v.name, e.Key)), Count: e.Mentions})
	}
	if p.Sample > 0 {
		note := ", in a sample of " + text.Count(p.Sample, "document")
		types.Title, lengths.Title, top.Title = types.Title+note, lengths.Title+note, top.Title+note
	}
	return slices.DeleteFunc([]chart{kinds, types, lengths, top}, func(c chart) bool { return !c.scale() })
}

// scale gives the bars their widths, and reports whether there is anything to draw.
func (c chart) scale() bool {
	longest := 0
	for _, b := range c.Bars {
		longest = max(longest, b.Count)
	}
	for i, b := range c.Bars {
		c.Bars[i].Width = fmt.Sprintf("%.1f%%", 100*float64(b.Count)/float64(max(longest, 1)))
	}
	return longest > 0
}
