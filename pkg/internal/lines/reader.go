package lines

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Chunk is the lines of one document.
type Chunk struct {
	Name  corpus.Name
	File  string
	Lines []Line
	// Padded says that all rows had the same number of cells, and have lost the empty ones at their ends.
	Padded bool
	// Offsets is the unit that the user named.
	Offsets text.Unit
	// Told, if it is not nil, is told of another unit that the document's anchors prove.
	Told func(how string)
	// Warnings is nil after the first time that the document is loaded.
	Warnings *problem.Warnings
}

// Place returns the place of a line.
func (c Chunk) Place(line int) problem.Place { return problem.Place{File: c.File, Line: line} }

// Parse makes a document of its lines. It runs when the document is loaded, on any goroutine.
type Parse func(Chunk) (*corpus.Document, error)

// Reader cuts files into documents, and holds their lines until they are loaded.
type Reader struct {
	// Style is that of the file being read. A format adds what it finds out.
	Style format.Style

	opts      format.ReadOptions
	held      spool.Spool
	documents []*pending

	// These are about the file being read.
	file    format.File
	parse   Parse
	padding *paddingSurvey
	byID    map[string]*pending
	count   int
	current *pending
	buffer  []byte
	first   int
	blanks  int
	err     error
}

type pending struct {
	name         corpus.Name
	stated, file string
	parts        []part
	lines, size  int
	positional   bool
	parse        Parse
	padding      *paddingSurvey
	loaded       atomic.Bool
}

// part is a run of a document's lines.
type part struct {
	ref   spool.Ref
	first int
}

// Read makes a corpus of files. For each it calls read, which calls Reader.Scan.
func Read(files []format.File, opts format.ReadOptions, read func(*Reader, format.File) error) (*corpus.Corpus, error) {
	r := &Reader{opts: opts}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b format.File) int {
		return corpus.CompareIDs(a.Path, b.Path)
	})
	for _, f := range files {
		r.Style, r.file, r.byID, r.count, r.current, r.blanks = format.Style{Gap: -1}, f, map[string]*pending{}, 0, nil, 0
		if err := read(r, f); err != nil {
			return nil, err
		}
		if r.count == 0 {
			opts.Warnings.Add("file passed over", problem.Place{File: f.Name}, "there are no documents in it")
		}
	}
	if opts.Saved != nil {
		opts.Saved(r.Style)
	}
	return r.corpus(), nil
}

// Scan calls use with each line of the file, which calls Start and Keep. Each document will go through parse.
func (r *Reader) Scan(ctx context.Context, parse Parse, use func(Line) error) error {
	r.parse = parse
	style, err := Scan(ctx, r.file, r.opts.Warnings, func(line Line) error {
		r.padding.see(line.Text)
		if err := use(line); err != nil {
			return err
		}
		if p := r.current; p != nil && (p.lines > format.MaxDocumentParts || p.size > MaxLine) ||
			len(r.Style.Head) > format.MaxDocumentParts {
			return TooLarge(r.file, line)
		}
		return r.err
	})
	r.flush()
	r.Style.CRLF, r.Style.Ending = style.CRLF, style.Ending
	if r.Style.Padding = r.padding.result(); r.Style.Padding.Blank && r.blanks > 0 {
		r.Style.Ending = 2
	}
	return cmp.Or(err, r.err)
}

// TooLarge refuses the document that a line takes past the limits.
func TooLarge(f format.File, line Line) error {
	return problem.At(problem.Place{File: f.Name, Line: line.N},
		"one document has more than %d million lines or %d MiB", format.MaxDocumentParts/1_000_000, MaxLine>>20).
		Hint("mark where each document starts, or cut it into several")
}

// Replace has Scan read other content than the file's own.
func (r *Reader) Replace(f format.File) { r.file = f }

// Started reports whether the file has had a document.
func (r *Reader) Started() bool { return r.current != nil }

// Start begins a document. With no id it is called <file stem>-<n>.
func (r *Reader) Start(id string) {
	r.flush()
	r.count++
	if r.count == 2 {
		r.Style.Gap = r.blanks
	}
	positional := id == ""
	if positional {
		id = r.file.Stem() + "-" + strconv.Itoa(r.count)
	}
	id = strings.Clone(id)
	r.current = &pending{name: corpus.Name{Split: cmp.Or(r.opts.Split, corpus.DefaultSplit), ID: id}, stated: id,
		file: r.file.Name, parse: r.parse, padding: r.padding}
	r.current.positional = positional
	r.documents, r.blanks = append(r.documents, r.current), 0
}

// Rename gives the document an id that a later line states.
func (r *Reader) Rename(id string) {
	r.current.name.ID, r.current.positional = strings.Clone(id), false
}

// Resume is Start for a format in which the lines of a document need not stand together.
func (r *Reader) Resume(id string) {
	if r.current != nil && r.current.stated == id {
		return
	}
	if known := r.byID[id]; known != nil {
		r.flush()
		r.current = known
		return
	}
	r.Start(id)
	r.byID[r.current.stated] = r.current
}

// Names returns the names of this file's documents so far, which may be changed.
func (r *Reader) Names() []*corpus.Name {
	names := make([]*corpus.Name, r.count)
	for i, p := range r.documents[len(r.documents)-r.count:] {
		names[i] = &p.name
	}
	return names
}

// Keep adds a line to the document. Blank lines at its end are left out. What
// stands before the first document belongs to the file's style.
func (r *Reader) Keep(line Line) {
	switch {
	case r.current == nil:
		if !IsBlank(line.Text) {
			r.opts.Warnings.Add("line passed over", problem.Place{File: r.file.Name, Line: line.N},
				"%.60q is taken for a title or heading", line.Text)
		}
		r.Style.Head = append(r.Style.Head, line.Text)
	case IsBlank(line.Text):
		r.blanks++
	default:
		if len(r.buffer) == 0 {
			r.first, r.current.lines = line.N, r.current.lines+1
		} else {
			for range min(r.blanks, format.MaxDocumentParts) + 1 {
				r.buffer, r.current.lines = append(r.buffer, '\n'), r.current.lines+1
			}
		}
		r.current.size += len(line.Text)
		r.buffer, r.blanks = append(r.buffer, line.Text...), 0
	}
}

// MaxTitle is how many lines at a file's start may be taken for a title.
const MaxTitle = 8

// InTitle reports whether a line that does not fit the format may be a title.
func (r *Reader) InTitle(line Line) bool { return r.current == nil && line.N <= MaxTitle }

func (r *Reader) flush() {
	if len(r.buffer) > 0 {
		ref, err := r.held.Put(r.buffer)
		r.current.parts, r.buffer, r.err = append(r.current.parts, part{ref, r.first}), r.buffer[:0], cmp.Or(r.err, err)
	}
}

const statedIDNote = "statedId"

// ID returns the id to write for a document: the one that its file gave it, though another document there had it too.
func ID(d *corpus.Document) string { return cmp.Or(d.Note(statedIDNote), d.ID) }

func (r *Reader) corpus() *corpus.Corpus {
	c := &corpus.Corpus{Entries: make([]corpus.Entry, len(r.documents))}
	uses := make(map[corpus.Name]int, len(r.documents))
	for i, p := range r.documents {
		for p.stated = p.name.ID; uses[p.name] > 0; {
			stated := corpus.Name{Split: p.name.Split, ID: p.stated}
			uses[stated]++
			p.name.ID = p.stated + "-" + strconv.Itoa(uses[stated])
		}
		uses[p.name]++
		if p.name.ID != p.stated && len(p.parts) > 0 {
			r.opts.Warnings.Add("two documents with one id", problem.Place{File: p.file, Line: p.parts[0].first},
				"this %s is called %s", p.stated, p.name.ID)
		}
		c.Entries[i] = corpus.Entry{Name: p.name, Positional: p.positional,
			Load: func() (*corpus.Document, error) { return r.load(p) }}
	}
	slices.SortStableFunc(c.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	return c
}

func (r *Reader) load(p *pending) (*corpus.Document, error) {
	chunk := Chunk{Name: p.name, File: p.file, Offsets: r.opts.Offsets, Told: r.opts.Told}
	chunk.Padded = p.padding.result().Cells > 0
	if !p.loaded.Swap(true) {
		chunk.Warnings = r.opts.Warnings
	}
	for _, part := range p.parts {
		content, err := r.held.Get(part.ref)
		if err != nil {
			return nil, err
		}
		n := part.first
		chunk.Lines = slices.Grow(chunk.Lines, strings.Count(content, "\n")+1)
		for line := range strings.SplitSeq(content, "\n") {
			chunk.Lines, n = append(chunk.Lines, Line{n, p.padding.strip(line)}), n+1
		}
	}
	d, err := p.parse(chunk)
	if err != nil {
		return nil, err
	}
	if err := format.CheckMentionText(d, 0, problem.Place{File: p.file}); err != nil {
		return nil, err
	}
	if p.stated != p.name.ID {
		d.SetNote(statedIDNote, p.stated)
	}
	if len(chunk.Lines) > 0 {
		d.Context.Place = chunk.Place(chunk.Lines[0].N)
	}
	return d, nil
}
