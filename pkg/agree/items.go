package agree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// category is what an annotator says of an item. The zero category is unmarked.
type category struct {
	// key is equal for all spellings, and label is for people.
	key, label string
}

func categoryOf(d *corpus.Document, m corpus.Mention, on On) category {
	switch v := d.View(m); {
	case v.NonEntity:
		return category{}
	case on == Links:
		return category{v.Entities(), v.Target()}
	case on == Types:
		label := cmp.Or(corpus.DisplayList(v.Types), "untyped")
		return category{label, label}
	}
	return category{"marked", "marked"}
}

// ratings is the table of one document: a row for each item, with a category from each rater.
type ratings struct {
	raters        []int
	rows          [][]category
	disagreements []Disagreement
}

// markedSpans returns each span that anyone marked, in order.
func markedSpans(documents []*corpus.Document) []corpus.Span {
	var spans []corpus.Span
	for _, d := range documents {
		for _, m := range d.Mentions {
			if d.KindOf(m) != corpus.NonEntity {
				spans = append(spans, m.Span)
			}
		}
	}
	slices.SortFunc(spans, corpus.Span.Compare)
	return slices.Compact(spans)
}

func spanRow(documents []*corpus.Document, s corpus.Span, on On) []category {
	row := make([]category, len(documents))
	for j, d := range documents {
		if i, ok := d.Find(s); ok {
			row[j] = categoryOf(d, d.Mentions[i], on)
		}
	}
	return row
}

// tokenRows gives each token the category of the mentions that overlap it, all of them together.
func tokenRows(documents []*corpus.Document, tokens []corpus.Span, on On) [][]category {
	rows, cells := make([][]category, len(tokens)), make([]category, len(tokens)*len(documents))
	for i := range rows {
		rows[i] = cells[i*len(documents):][:len(documents)]
	}
	for j, d := range documents {
		covering := map[int][]category{}
		for _, m := range d.Mentions {
			c := categoryOf(d, m, on)
			first, end := m.Among(tokens)
			for i := first; i < end; i++ {
				if c.key != "" && !slices.ContainsFunc(covering[i], func(o category) bool { return o.key == c.key }) {
					covering[i] = append(covering[i], c)
				}
			}
		}
		for i, all := range covering {
			slices.SortFunc(all, func(a, b category) int { return strings.Compare(a.key, b.key) })
			rows[i][j] = all[0]
			for _, c := range all[1:] {
				rows[i][j] = category{rows[i][j].key + "\x00" + c.key, rows[i][j].label + " + " + c.label}
			}
		}
	}
	return rows
}

// rate returns nil for a document that has no tokens to compare.
func rate(g group, names []string, opts Options) (*ratings, error) {
	documents, model, err := g.load(names, opts.Warnings)
	if err != nil {
		return nil, err
	}
	r := &ratings{}
	for _, c := range g {
		r.raters = append(r.raters, c.annotator)
	}
	var items []corpus.Span
	switch {
	case opts.Unit == Span:
		items = markedSpans(documents)
		for _, s := range items {
			r.rows = append(r.rows, spanRow(documents, s, opts.On))
		}
	case model.NoText:
		opts.Warnings.Add("no text", problem.Place{}, "document %s is left out: without a text it has no tokens",
			model.Name)
		return nil, nil
	default:
		if i := slices.IndexFunc(documents, func(d *corpus.Document) bool {
			_, has := d.Layout()
			return has && !d.NoText
		}); i >= 0 {
			model = documents[i]
		}
		items = model.Tokens(opts.Tokenization)
		r.rows = tokenRows(documents, items, opts.On)
	}
	for i, row := range r.rows {
		if slices.ContainsFunc(row, func(c category) bool { return c.key != row[0].key }) {
			r.disagreements = append(r.disagreements, r.disagreement(g[0].Name, model, items[i], row, names))
		}
	}
	return r, nil
}

// camps returns the positions in a row by category: the largest camp first, and equal ones in the order of their first members.
func camps(row []category) (all [][]int) {
	for j, c := range row {
		i := slices.IndexFunc(all, func(camp []int) bool { return row[camp[0]].key == c.key })
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], j)
	}
	slices.SortStableFunc(all, func(a, b []int) int { return len(b) - len(a) })
	return all
}

const excerptWidth = 50

func (r *ratings) disagreement(name corpus.Name, model *corpus.Document, s corpus.Span, row []category,
	names []string) Disagreement {
	e := model.Text.Excerpt(s, excerptWidth)
	d := Disagreement{Document: name.ID, Split: name.Split, Span: s,
		Sentence: text.Excerpt{Before: strings.Clone(e.Before), Words: strings.Clone(e.Words),
			After: strings.Clone(e.After)}}
	for _, camp := range camps(row) {
		vote := Vote{Category: strings.Clone(cmp.Or(row[camp[0]].label, "unmarked"))}
		for _, j := range camp {
			vote.Annotators = append(vote.Annotators, names[r.raters[j]])
		}
		d.Votes = append(d.Votes, vote)
	}
	return d
}
