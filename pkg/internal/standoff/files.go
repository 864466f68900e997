package standoff

import (
	"cmp"
	"context"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Declaration starts a file that gild writes anew.
const Declaration = `<?xml version="1.0" encoding="UTF-8"?>`

// ReadText returns all of a file's text.
func ReadText(f format.File, warnings *problem.Warnings) (content string, err error) {
	err = f.ReadText(warnings, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, markup.MaxSize+1))
		content = string(data)
		return err
	})
	if err != nil || len(content) > markup.MaxSize || !utf8.ValidString(content) {
		return "", problem.At(problem.Place{File: f.Name},
			"cannot read it: it is damaged, mixes encodings or is over %d MiB",
			markup.MaxSize>>20).Hint("save it as UTF-8, in several files if it is large")
	}
	return content, nil
}

// Shelf gathers the documents of some files.
type Shelf struct {
	corpus.Corpus
	Options format.ReadOptions
	// Style is that of the last file.
	Style format.Style
	names map[corpus.Name]bool
}

// Root parses a file.
func (s *Shelf) Root(f format.File) (*markup.Node, error) {
	content, err := ReadText(f, s.Options.Warnings)
	if err != nil {
		return nil, err
	}
	s.Style.CRLF = strings.Contains(content, "\r\n")
	top, err := markup.Parse(f.Name, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content))
	if err != nil {
		return nil, err
	}
	roots := top.Elements("")
	if len(roots) > 1 {
		return nil, problem.At(problem.Place{File: f.Name, Line: roots[1].Line}, "a second XML document starts here").
			Hint("give each a file of its own")
	}
	return roots[0], nil
}

// Frame records what stands around the elements of a file's documents.
func (s *Shelf) Frame(documents ...*markup.Node) {
	if len(documents) == 0 {
		return
	}
	head, foot := markup.Around(documents[0], documents[len(documents)-1])
	if declaration, rest, ok := strings.Cut(head, "?>"); ok && strings.Contains(declaration, "encoding") &&
		!strings.Contains(strings.ToUpper(declaration), "UTF-8") { // an export is UTF-8
		head = Declaration + rest
	}
	s.Style.Head, s.Style.Trailing, s.Style.Foot = []string{head}, documents[0].Lead(), foot
}

// Add lists a document. content gives its text, and is nil if that is in its element.
func (s *Shelf) Add(x Dialect, f format.File, id string, root *markup.Node, content *format.File) error {
	name := corpus.Name{Split: cmp.Or(s.Options.Split, corpus.DefaultSplit), ID: id}
	if id == "" || s.names[name] {
		return problem.At(problem.Place{File: f.Name, Line: root.Line}, "this document has no id of its own: %q", id).
			Hint("give each document one, or read the files one at a time")
	}
	if s.names == nil {
		s.names = map[corpus.Name]bool{}
	}
	var loaded atomic.Bool
	s.names[name], s.Entries = true, append(s.Entries, corpus.Entry{Name: name, Load: func() (*corpus.Document, error) {
		c := lines.Chunk{Name: name, File: f.Name, Offsets: s.Options.Offsets, Told: s.Options.Told}
		if !loaded.Swap(true) {
			c.Warnings = s.Options.Warnings
		}
		if content == nil {
			return x.Document(c, root, "")
		}
		words, err := ReadText(*content, c.Warnings)
		if err != nil {
			return nil, err
		}
		return x.Document(c, root, words)
	}})
	return nil
}

// Done returns the documents.
func (s *Shelf) Done() *corpus.Corpus {
	if s.Options.Saved != nil {
		s.Options.Saved(s.Style)
	}
	return &s.Corpus
}

// StyleOr returns the frame that a corpus came in, or one with this head and foot.
func StyleOr(opts format.WriteOptions, head, foot string) format.Style {
	if opts.Style != nil && len(opts.Style.Head) == 1 {
		return *opts.Style
	}
	return format.Style{Head: []string{head}, Trailing: "\n", Foot: foot}
}

// Framed returns a file with some documents' elements.
func Framed(style format.Style, elements ...string) []byte {
	content := style.Head[0] + strings.Join(append([]string{""}, elements...), style.Trailing) + style.Foot
	if style.CRLF {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return []byte(content)
}

// Each calls use with each document and its element, in order.
func (x Dialect) Each(ctx context.Context, c *corpus.Corpus, opts format.WriteOptions,
	use func(*corpus.Document, *markup.Node) error) error {
	return c.Each(ctx, func(d *corpus.Document) error {
		root, err := x.Render(d, opts.Warnings)
		if err != nil {
			return err
		}
		root.Set(x.Private, "")
		return use(d, root)
	})
}

// WriteFiles writes each document as a file of its own.
func (x Dialect) WriteFiles(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
	opts format.WriteOptions, head, extension string) error {
	style, several := StyleOr(opts, head, "\n"), len(c.Splits()) > 1
	return x.Each(ctx, c, opts, func(d *corpus.Document, root *markup.Node) error {
		return put(lines.FileStem(d.Name, several)+extension, Framed(style, root.String()))
	})
}

// WriteOne is WriteFiles for a corpus of one document.
func (x Dialect) WriteOne(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions,
	head string) error {
	if len(c.Entries) != 1 {
		return problem.New("a file of %s holds one document, and there are %d", x.Note, len(c.Entries)).
			Hint("give -o the name of a folder, with no ending")
	}
	return x.WriteFiles(ctx, func(_ string, data []byte) error {
		_, err := w.Write(data)
		return err
	}, c, opts, head, "")
}

// Extra returns a format.Format.Extra that names what a document of this dialect holds, if its element has a mark.
func (x Dialect) Extra(what string, marks ...string) func(*corpus.Document) string {
	return func(d *corpus.Document) string {
		for _, mark := range marks {
			if strings.Contains(d.Note(x.Note), mark) {
				return what
			}
		}
		return ""
	}
}
