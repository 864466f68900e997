// Package neleval reads and writes the tab format of the neleval scorer: one
// mention on a line, with an inclusive end, and no text.
package neleval

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is neleval's tab format.
var Format = format.Format{
	Name: "neleval", Summary: "neleval's tab format: offsets with inclusive ends, no text",
	Offsets:    true,
	Extensions: []string{".tab", ".tsv"}, Detect: detect, Read: read, Write: write, Codec: codec,
}

// note holds the cells after the offsets, where the writer would not spell them so.
const note = "neleval"

const usualScore = "1.0"

func fits(cells []string) bool {
	_, beginOK := lines.Number(delimited.At(cells, 1))
	_, endOK := lines.Number(delimited.At(cells, 2))
	return beginOK && (endOK || delimited.At(cells, 2) == "-1")
}

// isTag reports whether a cell is a token's tag, which shows that the offsets before it are a token's.
func isTag(cell string) bool {
	tag, ok := tokens.ParseTag(cell)
	return ok && (cell == "O" || tag.Type != "" && cell[0] == tag.Prefix && cell[1] == '-')
}

// headsTexts reports whether a row is the heading of a table that has words where neleval has a document's id.
func headsTexts(cells []string) bool {
	words := []string{"text", "sentence", "context", "mention", "surface"}
	return len(cells) > 2 && !fits(cells) && slices.Contains(words, strings.ToLower(cells[0]))
}

func detect(_, head string) int {
	sample := lines.Sample(head)
	sample = sample[:min(len(sample), 40)]
	_, n := lines.Sniff(sample, func(cells []string) bool {
		_, scored := best(cells[min(3, len(cells)):])
		return fits(cells) && scored && !isTag(cells[len(cells)-1])
	})
	if 2*n < len(sample) || n == 0 {
		return 0
	}
	return 70
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	if opts.Offsets != text.CodePoints {
		opts.Warnings.Add("offsets not converted", problem.Place{}, "a neleval file has no text to count %s in",
			opts.Offsets)
	}
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		head, err := f.Head()
		if err != nil {
			return err
		}
		separator, _ := lines.Sniff(lines.Sample(head), fits)
		r.Use(separator)
		defer func() { r.Style.Gap = 0 }()
		return r.Scan(ctx, func(c lines.Chunk) (*corpus.Document, error) {
			return parse(c, separator, opts.MentionsOnly)
		}, func(line lines.Line) error {
			place := problem.Place{File: f.Name, Line: line.N}
			id, _, cut := strings.Cut(line.Text, "\t")
			if !cut || separator != delimited.Tab || !r.Started() {
				cells := separator.Cut(line.Text)
				if headsTexts(cells) {
					return problem.At(place, "the first column has texts, not documents").
						Hint(`write each text as a line of jsonl: {"text": "…", "spans": [{"start": 0, "end": 3}]}`)
				}
				if len(cells) == 0 || r.InTitle(line) && !fits(cells) {
					r.Keep(lines.Line{N: line.N, Text: separator.Join(cells...)})
					return nil
				}
				id = cells[0]
			}
			id = strings.Trim(id, " ")
			if lines.IsTotal(id) && delimited.At(separator.Cut(line.Text), 3) == "" {
				lines.WarnOfTotal(opts.Warnings, place)
				return nil
			}
			if !lines.IsBlank(line.Text) {
				if id == "" {
					return problem.At(place, "the line names no document").
						Hint("its first cell is the document's id")
				}
				r.Resume(id)
			}
			r.Keep(line)
			return nil
		})
	})
}

var spareMarks = sync.Pool{New: func() any { return new([]lines.Mark) }}

func parse(c lines.Chunk, separator delimited.Separator, mentionsOnly bool) (*corpus.Document, error) {
	spare, _ := spareMarks.Get().(*[]lines.Mark)
	marks := (*spare)[:0]
	defer func() {
		*spare = marks
		spareMarks.Put(spare)
	}()
	cells, values := make([]string, 0, 6), make([]string, 0, 5*len(c.Lines)/2)
	for _, line := range c.Lines {
		cells = separator.CutInto(cells, line.Text)
		if len(cells) == 0 {
			continue
		}
		if !fits(cells) {
			return nil, problem.At(c.Place(line.N), "%.80q does not have a document and two offsets", line.Text).
				Hint("a line is: document, start, inclusive end, entity, score and type, with tabs between")
		}
		begin, _ := lines.Number(cells[1])
		last, ok := lines.Number(cells[2])
		if !ok { // an empty span at the start
			last = -1
		}
		m, rest := lines.Mark{Span: corpus.Span{Begin: begin, End: last + 1}, Line: line.N}, cells[3:]
		top, ok := best(rest)
		if !ok {
			return nil, problem.At(c.Place(line.N), "a score in %.80q is not a number", line.Text).
				Hint("after the offsets come entity, score and type, once for each candidate")
		}
		m.Refs, m.Classes = meaning(rest[top:], &values)
		if !mentionsOnly && len(rest) > 0 &&
			(len(rest) != 3 || rest[1] != usualScore || len(m.Classes) != 1 || len(m.Refs) == 0) {
			m.SetNote(note, strings.Join(rest, "\t"))
		}
		marks = append(marks, m)
	}
	d := corpus.NewWithoutText(c.Name)
	if mentionsOnly {
		c.AddUnsettled(d, marks)
	} else {
		c.Attach(d, marks)
	}
	return d, nil
}

// best returns where the candidate with the top score starts. The first wins a tie.
func best(cells []string) (top int, ok bool) {
	if len(cells) <= 3 && delimited.At(cells, 1) == usualScore {
		return 0, true
	}
	most := 0.0
	for i := 0; i+1 < len(cells); i += 3 {
		score, err := strconv.ParseFloat(strings.Replace(cmp.Or(cells[i+1], "0"), ",", ".", 1), 64)
		if err != nil {
			return 0, false
		}
		if i == 0 || score > most {
			top, most = i, score
		}
	}
	return top, true
}

// meaning returns a candidate's refs and types, as parts of values, to which it adds them.
func meaning(candidate []string, values *[]string) (refs, types []string) {
	all, entity, label := *values, delimited.At(candidate, 0), delimited.At(candidate, 2)
	if name, isNIL := strings.CutPrefix(entity, "NIL"); isNIL {
		entity = corpus.NILRef(name)
	}
	if entity != "" {
		all = append(all, entity)
		refs = slices.Clip(all[len(all)-1:])
	}
	start := len(all)
	if strings.HasPrefix(label, "{") { // a JSON object of attributes
		all = append(all, label)
	} else {
		all = lines.AppendList(all, label)
	}
	*values = all
	return refs, slices.Clip(all[start:])
}

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	lines.WarnOfSplits(c, opts.Warnings)
	separator := lines.SeparatorOf(opts.Style)
	return lines.Write(ctx, w, c, lines.StyleOr(opts, format.Style{Ending: 1}), func(d *corpus.Document) ([]string, error) {
		losses := lines.Losses{Document: d, Warnings: opts.Warnings}
		if !d.NoText || len(d.Mentions) == 0 {
			losses.Whole("a text, or a document with no mentions", "only mentions are written")
		}
		var out []string
		for _, item := range lines.Ordered(losses.Items(lines.Links | lines.NILNames | lines.Types | lines.SeveralTypes)) {
			cells := []string{lines.ID(d), strconv.Itoa(item.Begin), strconv.Itoa(item.End - 1)}
			out = append(out, separator.Join(append(cells, candidates(item, losses)...)...))
		}
		return out, nil
	})
}

// candidates gives the cells after the offsets. Of those that were read, only what has changed is spelt anew.
func candidates(item lines.Item, losses lines.Losses) []string {
	cells := []string{"", usualScore, ""}
	if stored := item.Annotation.Note(note); stored != "" {
		cells = strings.Split(stored, "\t")
	} else if len(item.Refs)+len(item.Types) == 0 {
		return nil
	}
	top, _ := best(cells)
	refs, types := meaning(cells[top:], new([]string))
	if !lines.SameSet(types, item.Types) {
		for len(cells) < top+3 {
			cells = append(cells, usualScore)
		}
		cells[top+2] = strings.Join(item.Types, "|")
	}
	switch ref := item.Ref(); {
	case lines.SameSet(refs, item.Refs) && item.Annotation.Note(note) != "":
	case ref == "":
		losses.Add("a type on an unlinked mention", "these are written as NIL", item.Span)
		cells[top] = "NIL"
	case corpus.IsNILRef(ref):
		cells[top] = "NIL" + lines.NILName(ref)
	default:
		cells[top] = ref
	}
	if len(cells) == 3 && cells[2] == "" {
		return cells[:2]
	}
	return cells
}
