// Package jsonl reads and writes JSON Lines, one document on a line: the
// benchmarks and system outputs of ELEVANT, and a plain form with text and spans.
//
// A document and each of its annotations keep the object that they were read
// from, less what the model holds, so that all other members come back in place.
package jsonl

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

var idKeys = []string{"id", "doc_id", "document_id"}

// looksLikeLines reports whether a file starts with a JSON object that has one of these keys.
func looksLikeLines(head string, keys ...string) bool {
	sample := lines.Sample(head)
	first := slices.IndexFunc(sample[:min(len(sample), 3)], func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "{")
	})
	if first < 0 && !arrayStart.MatchString(head) {
		return false
	}
	head = strings.ToLower(head)
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(head, `"`+key+`"`) })
}

func hasExtension(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(path.Ext(name)))
}

// scan cuts a file into its lines, and shows each to see before any goes through parse.
func scan(ctx context.Context, r *lines.Reader, f format.File, see func(object),
	parse func(lines.Chunk, object) (*corpus.Document, error)) error {
	f, array, err := asLines(f)
	if err != nil {
		return err
	}
	r.Replace(f)
	r.Style.Separator, r.Style.ASCII = ",", true
	escapes := false
	var splits []string
	err = r.Scan(ctx, func(c lines.Chunk) (*corpus.Document, error) {
		o, err := parseLine(c.Lines[0].Text)
		if err != nil {
			return nil, err
		}
		return parse(c, o)
	}, func(line lines.Line) error {
		if lines.IsBlank(line.Text) || r.InTitle(line) && !strings.ContainsAny(line.Text, "{[") {
			r.Keep(line)
			return nil
		}
		o, err := parseLine(line.Text)
		if err != nil {
			return problem.At(problem.Place{File: f.Name, Line: line.N}, "this line is no JSON object: %w", err).
				Hint("JSON Lines has one whole object on each line; `jq -c .` makes that of indented objects")
		}
		if i := strings.IndexByte(line.Text, '"'); !r.Started() && i >= 0 &&
			strings.HasPrefix(line.Text[endOfString(line.Text, i):], ": ") {
			r.Style.Separator = ", "
		}
		r.Style.ASCII, escapes = r.Style.ASCII && utf8.RuneCountInString(line.Text) == len(line.Text), escapes ||
			strings.Contains(line.Text, `\u`)
		see(o)
		r.Start(unquote(o.get(idKeys...)))
		r.Keep(line)
		splits = append(splits, strings.Clone(unquote(o.get("split"))))
		return nil
	})
	r.Style.ASCII, r.Style.Gap = r.Style.ASCII && escapes, 0
	if array.Array {
		r.Style.Array, r.Style.Indent, r.Style.Head = true, array.Indent, nil
		r.Style.CRLF, r.Style.Ending = array.CRLF, array.Ending
	}
	for i, name := range r.Names() {
		if splits[i] != "" && tree.CheckSplit(splits[i]) == nil {
			name.Split = splits[i]
		}
	}
	return err
}

// writeLines writes the object that render makes of each document.
func writeLines(ctx context.Context, w io.Writer, c *corpus.Corpus, style format.Style,
	render func(*corpus.Document) (object, error)) error {
	line := func(d *corpus.Document) ([]string, error) {
		o, err := render(d)
		return []string{restyle(o.String(), style)}, cmp.Or(lines.NeedText(d), err)
	}
	if style.Array {
		return writeArray(ctx, w, c, style, line)
	}
	return lines.Write(ctx, w, c, style, line)
}

func textOf(c lines.Chunk, o object) (string, error) {
	value := o.get("text")
	if !strings.HasPrefix(value, `"`) {
		return "", problem.At(c.Place(c.Lines[0].N), `the object has no "text"`).
			Hint(`each line needs a string under "text"`)
	}
	return unquote(value), nil
}

func spanOf(c lines.Chunk, begin, end, whole string) (corpus.Span, error) {
	b, beginOK := number(begin)
	e, endOK := number(end)
	if !beginOK || !endOK {
		return corpus.Span{}, problem.At(c.Place(c.Lines[0].N), "%.80s has no start and end", whole).
			Hint("offsets are whole numbers from 0, and the end is exclusive")
	}
	return corpus.Span{Begin: b, End: e}, nil
}

// values reads a list of strings, or one string with bars between its values.
func values(value string) []string {
	if !strings.HasPrefix(value, "[") {
		return lines.List(unquote(value))
	}
	found := listOf(value)
	for i := range found {
		found[i] = unquote(found[i])
	}
	return slices.DeleteFunc(found, func(s string) bool { return s == "" })
}

// setValues is the inverse of values, in the form that the member has.
func (o *object) setValues(all []string, names ...string) {
	if !strings.HasPrefix(o.get(names...), "[") {
		o.set(quote(strings.Join(all, "|")), names...)
		return
	}
	quoted := make([]string, len(all))
	for i, value := range all {
		quoted[i] = quote(value)
	}
	o.set(list(quoted), names...)
}
