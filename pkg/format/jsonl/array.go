package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

var arrayStart = regexp.MustCompile(`\A\s*\[(?:\s*\n([ \t]*))?\s*\{`)

// asLines returns a file that is one array of objects as JSON Lines, with each object on the line where it starts
// if it has one to itself. Any other file stays as it is. The style is that of the array.
func asLines(f format.File) (format.File, format.Style, error) {
	head, err := f.Head()
	start := arrayStart.FindStringSubmatch(head)
	if err != nil || start == nil {
		return f, format.Style{}, err
	}
	var data []byte
	err = f.ReadText(nil, func(r io.Reader) (err error) {
		data, err = f.ReadWhole(r)
		return err
	})
	if err != nil {
		return f, format.Style{}, err
	}
	var elements []json.RawMessage
	if err := json.Unmarshal(data, &elements); err != nil {
		place := problem.Place{File: f.Name}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			place.Line = 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return f, format.Style{}, problem.At(place, "this is no JSON array: %w", err).
			Hint("mend that line, or export the file again if it is cut off")
	}
	style := format.Style{Array: true, Indent: start[1], CRLF: bytes.Contains(data, []byte("\r\n"))}
	if bytes.HasSuffix(data, []byte("\n")) {
		style.Ending = 1
	}
	var out []byte
	for _, element := range elements {
		at := bytes.Index(data, element)
		ends := bytes.Count(data[:at], []byte("\n"))
		if len(out) > 0 {
			out = append(out, bytes.Repeat([]byte("\n"), max(1, ends))...)
		} else {
			out = bytes.Repeat([]byte("\n"), ends)
		}
		out, data = append(out, strings.NewReplacer("\n", "", "\r", "").Replace(string(element))...), data[at+1:]
	}
	f.Open = format.InMemory(f.Path, out).Open
	return f, style, nil
}

// writeArray is the inverse of asLines.
func writeArray(ctx context.Context, w io.Writer, c *corpus.Corpus, style format.Style, render lines.Render) error {
	var out bytes.Buffer
	err := c.Each(ctx, func(d *corpus.Document) error {
		rendered, err := render(d)
		if out.Len() > 0 {
			out.WriteString(cmp.Or(style.Separator, ","))
		}
		out.WriteString(strings.Join(rendered, ""))
		return err
	})
	if err != nil {
		return err
	}
	array := "[" + out.String() + "]"
	if style.Indent != "" && lines.IsBlank(style.Indent) {
		out.Reset()
		if err := json.Indent(&out, []byte(array), "", style.Indent); err != nil {
			return err
		}
		array = out.String()
	}
	_, err = w.Write(lines.Joined(strings.Split(array, "\n"), style))
	return err
}
