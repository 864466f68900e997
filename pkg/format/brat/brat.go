// Package brat reads and writes brat's standoff: a .txt and an .ann for each document.
//
// A text-bound annotation is a mention, and its normalisations are its links.
// A discontinuous one is the span from its first word to its last, and keeps its fragments.
package brat

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is brat's standoff.
var Format = format.Format{
	Name: "brat", Summary: "brat's standoff: a folder with a .txt and an .ann for each document",
	Offsets: true,
	Read:    read, WriteFolder: write, Tool: true, Codec: codec,
	Detect: func(name, _ string) int {
		if IsAnnotations(name) {
			return 100
		}
		return 0
	},
	Extra: func(d *corpus.Document) string {
		for line := range strings.Lines(d.Note(note)) {
			if strings.ContainsAny(line[:1], "REAM#*") {
				return "brat's relations, events, attributes and notes"
			}
		}
		for _, m := range d.Mentions {
			if slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool { return a.Note(fragmentsNote) != "" }) {
				return "the gaps in discontinuous spans"
			}
		}
		return ""
	},
}

const (
	// On a document, note keeps the .ann: an empty line, so that an empty file leaves a note too, and then
	// each of its lines. Of a span's line only the id is kept, which its annotation has as its own note.
	note = "brat"
	// fragmentsNote has the offsets of a span's fragments, from its begin.
	fragmentsNote = "fragments"
	untyped       = "Mention"
)

// IsAnnotations reports whether a file is an .ann, by its name.
func IsAnnotations(name string) bool { return strings.EqualFold(path.Ext(name), ".ann") }

// IsText reports whether a file may be the text of an .ann, by its name.
func IsText(name string) bool { return strings.EqualFold(path.Ext(name), ".txt") }

// Pairing returns what the path of a text and that of its annotations have in common.
func Pairing(f format.File) string { return strings.TrimSuffix(f.PlainPath(), path.Ext(f.PlainPath())) }

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	texts, annotated := map[string]format.File{}, map[string]bool{}
	for _, f := range files {
		if IsText(f.PlainPath()) {
			texts[Pairing(f)] = f
		} else {
			annotated[Pairing(f)] = true
		}
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f format.File) bool {
		return IsText(f.PlainPath()) && annotated[Pairing(f)]
	})
	for i, f := range files {
		if IsText(f.PlainPath()) { // nobody has annotated it yet
			files[i].Open = format.InMemory(f.Path, nil).Open
		} else {
			files[i].Open = format.Lazy(f.Path, func() ([]byte, error) { return withoutInnerCRs(f) }).Open
		}
	}
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		content, ok := texts[Pairing(f)]
		if !ok {
			return problem.At(problem.Place{File: f.Name}, "there is no %s.txt beside it", f.Stem()).
				Hint("brat keeps a document's text in a .txt of the same name")
		}
		err := r.Scan(ctx, func(c lines.Chunk) (*corpus.Document, error) { return parse(c, content) },
			func(line lines.Line) error {
				if !r.Started() {
					r.Start(lines.IDOfFile(f))
				}
				r.Keep(line)
				return nil
			})
		if !r.Started() {
			r.Start(lines.IDOfFile(f))
			r.Style.Ending = 1
		}
		return err
	})
}

// withoutInnerCRs reads an .ann. brat cuts a span at an LF, and leaves the CR before it in the span's words.
func withoutInnerCRs(f format.File) ([]byte, error) {
	data, err := f.Bytes()
	if !utf8.Valid(data) || !bytes.Contains(data, []byte("\n")) {
		return data, err
	}
	return bytes.ReplaceAll(data, []byte("\r "), []byte("  ")), err
}

// bound is a T line.
type bound struct {
	lines.Mark
	fragments []corpus.Span
}

func (b bound) words(t text.Text, convert func(corpus.Span) corpus.Span) string {
	words := make([]string, len(b.fragments))
	for i, s := range b.fragments {
		words[i] = t.Slice(convert(s))
	}
	return delimited.OneLine(strings.Join(words, " "))
}

func parseBound(line lines.Line) (b bound, ok bool) {
	cells := strings.SplitN(line.Text, "\t", 3)
	label, offsets, _ := strings.Cut(strings.TrimSpace(delimited.At(cells, 1)), " ")
	b.Line, b.Anchor = line.N, delimited.At(cells, 2)
	for fragment := range strings.SplitSeq(offsets, ";") {
		edges := strings.Fields(fragment)
		begin, beginOK := lines.Number(delimited.At(edges, 0))
		end, endOK := lines.Number(delimited.At(edges, 1))
		if !beginOK || !endOK || len(edges) != 2 {
			return b, false
		}
		b.fragments = append(b.fragments, corpus.Span{Begin: begin, End: end})
	}
	if label != untyped {
		b.Classes = []string{label}
	}
	b.SetNote(note, cells[0])
	return b, true
}

// normalisation takes apart an N line: the id of what it is about, and its link.
func normalisation(line string) (target, ref string) {
	fields := strings.Fields(delimited.At(strings.Split(line, "\t"), 1))
	if !strings.HasPrefix(line, "N") || len(fields) < 3 {
		return "", ""
	}
	switch base, id, _ := strings.Cut(fields[2], ":"); {
	case id == "NULL" || id == "NIL":
		return fields[1], corpus.NILRef("")
	case base == "NIL":
		return fields[1], corpus.NILRef(text.PercentDecode(id))
	case strings.EqualFold(base, "Wikidata") && lines.Long(id) != id:
		return fields[1], lines.Long(id)
	case base == "ID":
		return fields[1], text.PercentDecode(id)
	}
	return fields[1], fields[2]
}

func parse(c lines.Chunk, textFile format.File) (*corpus.Document, error) {
	var bounds []bound
	kept, refs := []string{""}, map[string][]string{}
	for _, line := range c.Lines {
		id, _, tabbed := strings.Cut(line.Text, "\t")
		b, isBound := parseBound(line)
		switch {
		case lines.IsBlank(line.Text):
		case !tabbed && len(kept) == 1 && !strings.ContainsAny(line.Text[:min(2, len(line.Text))], "0123456789"):
			c.Warnings.Add("line passed over", c.Place(line.N), "%.60q is taken for a title", line.Text)
		case !tabbed || strings.HasPrefix(id, "T") && !isBound:
			return nil, problem.At(c.Place(line.N), "%.80q is not an annotation of brat's", line.Text).
				Hint("a span is written T1, a tab, its type, start and end with spaces between, a tab and its words")
		case strings.HasPrefix(id, "T"):
			bounds, kept = append(bounds, b), append(kept, id)
		default:
			target, ref := normalisation(line.Text)
			refs[target], kept = append(refs[target], ref), append(kept, line.Text)
		}
	}
	content, err := readText(textFile, bounds, c)
	if err != nil {
		return nil, err
	}
	d, marks := corpus.New(c.Name, content), make([]lines.Mark, len(bounds))
	convert := c.ProvenUnit(d, func(convert func(corpus.Span) corpus.Span) bool {
		return !slices.ContainsFunc(bounds, func(b bound) bool { return b.words(d.Text, convert) != b.Anchor })
	}).Ruler(d.Text).Convert
	for i, b := range bounds {
		b.Refs = refs[b.Note(note)]
		marks[i] = b.mark(d.Text, convert)
	}
	d.SetNote(note, cmp.Or(strings.Join(kept, "\n"), "\n"))
	c.Offsets = text.CodePoints
	c.Add(d, marks)
	return d, nil
}

func same(s corpus.Span) corpus.Span { return s }

// mark gives the span that holds all the fragments.
func (b bound) mark(t text.Text, convert func(corpus.Span) corpus.Span) lines.Mark {
	if b.words(t, same) == b.Anchor {
		convert = same
	}
	m := b.Mark
	if strings.TrimSpace(b.words(t, convert)) == strings.TrimSpace(b.Anchor) {
		m.Anchor = ""
	}
	m.Span = convert(b.fragments[0])
	for _, s := range b.fragments {
		m.Begin, m.End = min(m.Begin, convert(s).Begin), max(m.End, convert(s).End)
	}
	var offsets []string
	fragments := make([]corpus.Span, len(b.fragments))
	for i, s := range b.fragments {
		fragments[i] = convert(s)
		offsets = append(offsets, fmt.Sprint(fragments[i].Begin-m.Begin, fragments[i].End-m.Begin))
	}
	if !slices.Equal(fragments, byLine(t, m.Span)) && len(fragments) > 1 {
		m.SetNote(fragmentsNote, strings.Join(offsets, ";"))
	}
	return m
}

// readText reads a .txt. Where the anchors show that it was saved with other line ends after it was
// annotated, or that its byte order mark was counted, it returns the text that the offsets count in.
func readText(f format.File, bounds []bound, c lines.Chunk) (content string, err error) {
	err = f.ReadText(c.Warnings, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, lines.MaxLine+1))
		content = string(data)
		return err
	})
	if err != nil || len(content) > lines.MaxLine || !utf8.ValidString(content) {
		return "", problem.At(problem.Place{File: f.Name},
			"cannot read the text: it is damaged, mixes encodings or is over %d MiB", lines.MaxLine>>20).
			Hint("save it as UTF-8")
	}
	matches := func(candidate string) (n int) {
		t := text.New(candidate)
		convert := c.Offsets.Ruler(t).Convert
		for _, b := range bounds {
			if b.words(t, convert) == b.Anchor {
				n++
			}
		}
		return n
	}
	most := matches(content)
	if most == len(bounds) {
		return content, nil
	}
	unix := strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	for _, other := range [][2]string{{unix, "with LF at each line's end"}, {strings.ReplaceAll(unix, "\n", "\r\n"),
		"with CRLF at each line's end"}, {"\uFEFF" + content, "with a byte order mark"}} {
		if n := matches(other[0]); n > most && n >= len(bounds)*9/10 && (other[0] != "\uFEFF"+content || hasMark(f)) {
			c.Warnings.Add("text saved otherwise than it was annotated", problem.Place{File: f.Name},
				"the offsets fit it %s, so it is read that way", other[1])
			return other[0], nil
		}
	}
	return content, nil
}

func hasMark(f format.File) bool {
	data, _ := f.Bytes() // it has just been read
	return strings.HasPrefix(string(data[:min(3, len(data))]), "\uFEFF")
}
