package lines

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Render gives the lines of one document. It runs on any goroutine.
type Render func(*corpus.Document) ([]string, error)

// StyleOr returns the style to write in, given the format's usual one.
func StyleOr(opts format.WriteOptions, usual format.Style) format.Style {
	if opts.Style == nil {
		return usual
	}
	style := *opts.Style
	if style.Gap < 0 || style.Gap > MaxTitle { // the file had one document
		style.Gap = usual.Gap
	}
	return style
}

// Write writes a corpus as one file.
func Write(ctx context.Context, w io.Writer, c *corpus.Corpus, style format.Style, render Render) error {
	out, end := bufio.NewWriterSize(w, 1<<16), lineEnd(style) // out keeps an error until Flush
	for _, line := range style.Head {
		_, _ = out.WriteString(line + end)
	}
	gap, blank := "", pad("", &style)+end
	err := corpus.Map(ctx, c.Entries, func(e corpus.Entry) (string, error) {
		d, err := e.Load()
		if err != nil {
			return "", err
		}
		rendered, err := render(d)
		for i, line := range rendered {
			rendered[i] = pad(line, &style)
		}
		return strings.Join(rendered, end), err
	}, func(part string) error {
		if part == "" {
			return nil
		}
		_, _ = out.WriteString(gap)
		gap = end + strings.Repeat(blank, max(0, style.Gap))
		_, err := out.WriteString(part)
		return err
	})
	if err != nil {
		return err
	}
	if gap != "" && style.Ending > 0 {
		_, _ = out.WriteString(end + strings.Repeat(blank, min(style.Ending-1, 1)))
	}
	return out.Flush()
}

// Joined returns the content of a file with these lines.
func Joined(rendered []string, style format.Style) []byte {
	if len(rendered) == 0 {
		return nil
	}
	return []byte(strings.Join(rendered, lineEnd(style)) + strings.Repeat(lineEnd(style), max(0, min(style.Ending, 2))))
}

func lineEnd(style format.Style) string {
	if style.CRLF {
		return "\r\n"
	}
	return "\n"
}

// WarnOfSplits reports that a corpus's splits go into one file that cannot tell them apart.
func WarnOfSplits(c *corpus.Corpus, warnings *problem.Warnings) {
	if splits := c.Splits(); len(splits) > 1 {
		warnings.Add(format.Loss+"splits", problem.Place{}, "%s go into one file; --split writes one of them",
			strings.Join(splits, ", "))
	}
}

// NeedText refuses a document that has offsets only.
func NeedText(d *corpus.Document) error {
	if d.NoText {
		return problem.New("document %s has no text, which this format needs", d.Name).
			Hint("export it as neleval, csv or nif")
	}
	return nil
}

// FileStem returns a name for a document's files that is safe on every system, in its split's folder if there are several.
func FileStem(name corpus.Name, severalSplits bool) string {
	stem := Escape(name.ID, `%/\:*?"<>|`)
	first, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	device := len(first) == 3 && strings.Contains("CON PRN AUX NUL", first) ||
		len(first) == 4 && strings.Contains("COM LPT", first[:3])
	if first == "" || device {
		stem = Escape(stem[:1], stem[:1]) + stem[1:]
	}
	if severalSplits {
		return name.Split + "/" + stem
	}
	return stem
}

// IDOfFile is the inverse of FileStem.
func IDOfFile(f format.File) string {
	if id := text.PercentDecode(f.Stem()); id != "" && FileStem(corpus.Name{ID: id}, false) == f.Stem() {
		return id
	}
	return f.Stem()
}
