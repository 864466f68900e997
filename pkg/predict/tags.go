package predict

import (
	"context"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/score"
)

// tags returns the tags of each record, and their scheme.
func (r *records) tags(keys, labels []string) ([][]tokens.Tag, tokens.Scheme, error) {
	var survey tokens.Survey
	all := make([][]tokens.Tag, len(r.list))
	for i, o := range r.list {
		for _, name := range wordsOf(o.get(keys...)) {
			if n, err := strconv.Atoi(name); err == nil && 0 <= n && n < len(labels) {
				name = labels[n]
			}
			tag, ok := tokens.ParseTag(name)
			if !ok {
				return nil, "", r.refuse(i, "%q is not a tag such as O or B-PER", name).
					Hint("name numbered tags in their order, as in --labels O,B-PER,I-PER")
			}
			survey.See(tag)
			all[i] = append(all[i], tag)
		}
		survey.See(tokens.Outside)
	}
	return all, survey.Scheme(), r.fault
}

func (r *records) mark(d *corpus.Document, spans []corpus.Span, tags []tokens.Tag, scheme tokens.Scheme) {
	sheet := tokens.Sheet{Rows: make([]tokens.Row, len(spans))}
	for i, s := range spans {
		sheet.Rows[i] = tokens.Row{Span: s, Opens: i == 0}
	}
	for _, run := range sheet.Runs(tags, scheme, lines.Chunk{Name: d.Name, File: r.file}) {
		m := sheet.Mark(run)
		d.Add(m.Span, m.Annotation)
	}
	d.Settle()
}

// tagged makes a document of each record's own tokens.
func (r *records) tagged(keys []string, opts Options) (*corpus.Corpus, error) {
	tags, scheme, err := r.tags(keys, opts.Labels)
	if err != nil {
		return nil, err
	}
	c := corpus.Of()
	for i, o := range r.list {
		var b tokens.Builder
		for _, word := range listOf(o["tokens"]) {
			b.Add(b.Space(), wordOf(word), 0, nil)
		}
		if len(b.Rows) != len(tags[i]) {
			return nil, r.refuse(i, "there are %d tokens and %d tags", len(b.Rows), len(tags[i])).
				Hint("each token needs one tag")
		}
		d := b.Document(corpus.Name{Split: corpus.DefaultSplit, ID: strconv.Itoa(i + 1)})
		layout, _ := d.Layout()
		r.mark(d, slices.Concat(layout...), tags[i], scheme)
		c.Entries = append(c.Entries, corpus.Of(d).Entries...)
		c.Entries[i].Positional = true
	}
	return c, nil
}

// onTokensOf lays the tags on the gold's tokens, in order. A record has those of a sentence or of a document.
func (r *records) onTokensOf(ctx context.Context, gold score.Gold, keys []string,
	opts Options) (*corpus.Corpus, error) {
	tags, scheme, err := r.tags(keys, opts.Labels)
	if err != nil {
		return nil, err
	}
	const hint = "write one list for each sentence or document of the gold, in its order, with one tag for each token"
	var documents []*corpus.Document
	next := 0
	err = gold.Corpus.Each(ctx, func(g *corpus.Document) error {
		sentences, ok := g.Layout()
		if !ok {
			return r.refuse(next, "document %s of %s has no tokens to lay tags on", g.Name, gold.Name).
				Hint(`give each record its "tokens", or write spans`)
		}
		if whole := slices.Concat(sentences...); next < len(tags) && len(tags[next]) == len(whole) {
			sentences = corpus.Layout{whole}
		}
		d := corpus.New(g.Name, g.Text.String())
		for _, sentence := range sentences {
			if next == len(tags) || len(tags[next]) != len(sentence) {
				return r.refuse(next, "it needs %d tags, for document %s", len(sentence), g.Name).Hint(hint)
			}
			r.mark(d, sentence, tags[next], scheme)
			next++
		}
		documents = append(documents, d)
		return nil
	})
	if err == nil && next < len(tags) {
		return nil, r.refuse(next, "%s has no tokens left for it", gold.Name).Hint(hint)
	}
	return corpus.Of(documents...), err
}
