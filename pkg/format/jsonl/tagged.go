package jsonl

import (
	"cmp"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

var tagsKeys = []string{"ner_tags", "tags", "ner", "labels"}

// isTagged reports whether an object has tokens in place of a text and spans.
func isTagged(o object) bool {
	return o.key("tokens") != "" && (o.key("text") == "" || o.key("ner_tags") != "" && spansKey(o) == "")
}

// taggedFile reads lines that have "tokens", with a tag for each.
type taggedFile struct{ survey tokens.Survey }

func (t *taggedFile) see(o object) {
	if isTagged(o) {
		for _, value := range append(listOf(o.get(tagsKeys...)), "O") {
			tag, _ := tokens.ParseTag(unquote(value))
			t.survey.See(tag)
		}
	}
}

func (t *taggedFile) parse(c lines.Chunk, o object) (*corpus.Document, error) {
	var b tokens.Builder
	line, scheme := c.Lines[0].N, t.survey.Scheme()
	for _, word := range listOf(o.get("tokens")) {
		b.Add(b.Space(), unquote(word), line, nil)
	}
	var tags []tokens.Tag
	for _, value := range listOf(o.get(tagsKeys...)) {
		tag, ok := tokens.ParseTag(unquote(value))
		if !ok {
			return nil, problem.At(c.Place(line), "%s is not a tag such as O or B-PER", value).
				Hint("if tags are numbered, write their names; the file does not say what the numbers mean")
		}
		tags = append(tags, tag)
	}
	if o.key(tagsKeys...) == "" {
		c.Warnings.Add("document without spans", c.Place(line), `document %s has "tokens", but no "ner_tags"`, c.Name)
	} else if len(tags) != len(b.Rows) {
		return nil, problem.At(c.Place(line), "there are %d tokens and %d tags", len(b.Rows), len(tags)).
			Hint("each token needs one tag")
	}
	d := b.Document(c.Name)
	var marks []lines.Mark
	for _, run := range b.Runs(tags, scheme, c) {
		marks = append(marks, b.Mark(run))
	}
	o.set(hole, "tokens")
	o.replace(quote(string(scheme)), tagsKeys...)
	d.SetNote(plainNote, o.String())
	c.Offsets = text.CodePoints
	c.Add(d, marks)
	return d, nil
}

func renderTagged(o object, losses lines.Losses) object {
	sheet := tokens.Of(losses.Document, "", nil)
	var runs []tokens.Run
	for _, r := range sheet.FlatRanges(losses.Items(lines.Types), losses) {
		runs = append(runs, tokens.RunOf(r, true))
	}
	var words, tags []string
	for i, tag := range sheet.Tags(runs, tokens.Scheme(cmp.Or(unquote(o.get(tagsKeys...)), string(tokens.IOB2)))) {
		words, tags = append(words, quote(losses.Document.Words(sheet.Rows[i].Span))), append(tags, quote(tag.String()))
	}
	o.set(list(words), "tokens")
	if len(runs) > 0 || o.key(tagsKeys...) != "" {
		o.set(list(tags), tagsKeys...)
	}
	return o
}
