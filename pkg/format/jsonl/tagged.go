package jsonl

import (
	"cmp"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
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

func (p *plainFile) seeTags(o object) {
	p.tagged = true
	for _, value := range append(listOf(o.get(tagsKeys...)), "O") {
		n, numbered := lines.Number(value)
		name := unquote(value)
		if numbered {
			name = delimited.At(p.labels, n)
		}
		tag, ok := tokens.ParseTag(name)
		_, isNumber := lines.Number(name)
		p.bare = p.bare || !ok && !isNumber && name != ""
		p.survey.See(tag)
	}
}

// scheme is Plain only if no tag has a prefix, so that a slip among others is refused.
func (p *plainFile) scheme() tokens.Scheme {
	if p.bare && p.survey.Mentions() == 0 {
		return tokens.Plain
	}
	return p.survey.Scheme()
}

// parseTagged reads an object that has "tokens", with a tag for each.
func (p *plainFile) parseTagged(c lines.Chunk, o object) (*corpus.Document, error) {
	var b tokens.Builder
	line, scheme := c.Lines[0].N, p.scheme()
	for _, word := range listOf(o.get("tokens")) {
		b.Add(b.Space(), unquote(word), line, nil)
	}
	var tags []tokens.Tag
	for _, value := range listOf(o.get(tagsKeys...)) {
		tag, ok := tokens.ParseTag(unquote(value))
		_, numbered := number(value)
		if !ok && !numbered && scheme == tokens.Plain && unquote(value) != "" {
			tag, ok = tokens.Tag{Prefix: 'I', Type: unquote(value)}, true
		}
		if !ok {
			return nil, problem.At(c.Place(line), "%s is not a tag such as O or B-PER", value).
				Hint("if tags are numbered, name them with --labels FILE or --labels O,B-PER,I-PER")
		}
		tags = append(tags, tag)
	}
	if o.key(tagsKeys...) == "" && unreadAnnotation(o) != "" {
		return nil, unreadSpans(c.Place(line), unreadAnnotation(o))
	} else if o.key(tagsKeys...) == "" {
		c.Warnings.Add("document without spans", c.Place(line), `document %s has "tokens", but no "ner_tags"`, c.Name)
	} else if len(tags) != len(b.Rows) {
		return nil, problem.At(c.Place(line), "there are %d tokens and %d tags", len(b.Rows), len(tags)).
			Hint("each token needs one tag")
	}
	d := b.Document(c.Name)
	var marks []lines.Mark
	runs := b.Runs(tags, scheme, c)
	for _, run := range runs {
		marks = append(marks, b.Mark(run))
	}
	if err := takeTokenLinks(o, len(b.Rows), runs, marks, c.Place(line)); err != nil {
		return nil, err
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
	holds, links := lines.Types, slices.IndexFunc(o, isMarked)
	if links >= 0 {
		holds |= lines.Links
	}
	ranges := sheet.FlatRanges(losses.Items(holds), losses)
	var runs []tokens.Run
	for _, r := range ranges {
		runs = append(runs, tokens.RunOf(r, true))
	}
	if links >= 0 {
		o[links] = spellTokenLinks(o[links], len(sheet.Rows), ranges)
	}
	var words, tags []string
	scheme := tokens.Scheme(cmp.Or(unquote(o.get(tagsKeys...)), string(tokens.IOB2)))
	for i, tag := range sheet.Tags(runs, scheme) {
		name := tag.String()
		if scheme == tokens.Plain && tag.Type != "" {
			name = tag.Type
		}
		if scheme == tokens.Plain && tag.Prefix == 'B' {
			losses.Add("two mentions of one type that touch",
				"they become one; conll with --scheme iob2 keeps them apart",
				sheet.Rows[i].Span)
		}
		words, tags = append(words, quote(losses.Document.Words(sheet.Rows[i].Span))), append(tags, quote(name))
	}
	o.set(list(words), "tokens")
	if len(runs) > 0 || o.key(tagsKeys...) != "" {
		o.set(list(tags), tagsKeys...)
	}
	return o
}
