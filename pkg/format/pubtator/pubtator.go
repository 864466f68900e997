// Package pubtator reads and writes PubTator: a title, an abstract, and a line
// for each mention and relation. The text is the title, a line end and the abstract.
package pubtator

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is PubTator.
var Format = format.Format{
	Name: "pubtator", Summary: "PubTator: titles and abstracts, with mention and relation lines",
	Offsets:    true,
	Extensions: []string{".pubtator", ".txt"}, Detect: detect, Read: read, Write: write, Codec: codec,
	Extra: func(d *corpus.Document) string {
		if strings.Contains(d.Note(note), "\n") {
			return "PubTator's relation lines"
		}
		return ""
	},
}

// On a document, note has the letters of its passages and then its relation lines, without
// their id. On an annotation it has the cells from the identifier on, if they are not the usual.
const note = "pubtator"

// passage takes apart a line such as "123|t|A title".
func passage(line string) (id, letter, content string, ok bool) {
	id, rest, _ := strings.Cut(line, "|")
	if id == "" || strings.Contains(id, "\t") || len(rest) < 2 || rest[1] != '|' || !strings.Contains("taTA", rest[:1]) {
		return "", "", "", false
	}
	return id, strings.ToLower(rest[:1]), rest[2:], true
}

func detect(_, head string) int {
	sample := lines.Sample(head)
	if slices.ContainsFunc(sample[:min(len(sample), 4)], func(line string) bool {
		_, letter, _, _ := passage(line)
		return letter == "t" && !strings.ContainsAny(line[:1], "{#")
	}) {
		return 91
	}
	return 0
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		return r.Scan(ctx, parse, func(line lines.Line) error {
			if id, letter, _, _ := passage(line.Text); letter == "t" {
				r.Start(id)
			} else if !r.Started() && !r.InTitle(line) && !lines.IsBlank(line.Text) {
				return problem.At(problem.Place{File: f.Name, Line: line.N}, "no title has come before this line").
					Hint("a document starts with a line such as 123|t|A title")
			}
			r.Keep(line)
			return nil
		})
	})
}

func parse(c lines.Chunk) (*corpus.Document, error) {
	var passages, relations []string
	var marks []lines.Mark
	id, _, _, _ := passage(c.Lines[0].Text)
	letters := ""
	for _, line := range c.Lines {
		cells := strings.Split(line.Text, "\t")
		begin, beginOK := lines.Number(strings.TrimSpace(delimited.At(cells, 1)))
		end, endOK := lines.Number(strings.TrimSpace(delimited.At(cells, 2)))
		switch of, letter, content, isPassage := passage(line.Text); {
		case lines.IsBlank(line.Text):
		case isPassage && of == id:
			letters += letter
			if content != "" || letter == "t" {
				passages = append(passages, content)
			}
		case strings.TrimSpace(cells[0]) != id || len(cells) < 2 || beginOK && (!endOK || len(cells) < 4):
			return nil, problem.At(c.Place(line.N), "%.80q is no mention or relation of document %s", line.Text, id).
				Hint("a mention is the document's id, start, end, words, type and identifier, with tabs between")
		case beginOK:
			marks = append(marks, markOf(corpus.Span{Begin: begin, End: end}, cells, line.N))
		default:
			relations = append(relations, strings.Join(cells[1:], "\t"))
		}
	}
	d := corpus.New(c.Name, textOf(passages, marks))
	d.SetNote(note, strings.Join(append([]string{letters}, relations...), "\n"))
	c.Attach(d, marks)
	return d, nil
}

// textOf joins the passages. Spaces at the end of the title are left out if the anchors show that they were not counted.
func textOf(passages []string, marks []lines.Mark) string {
	whole, trimmed := text.New(strings.Join(passages, "\n")),
		text.New(strings.Join(append([]string{strings.TrimRight(passages[0], " \t")}, passages[1:]...), "\n"))
	misses := func(t text.Text) bool {
		return slices.ContainsFunc(marks, func(m lines.Mark) bool { return t.Slice(m.Span) != m.Anchor })
	}
	if trimmed.Len() < whole.Len() && misses(whole) && !misses(trimmed) {
		return trimmed.String()
	}
	return whole.String()
}

func markOf(s corpus.Span, cells []string, line int) lines.Mark {
	m := lines.Mark{Span: s, Line: line, Anchor: cells[3]}
	if label := delimited.At(cells, 4); label != "" {
		m.Classes = []string{label}
	}
	m.Refs = lines.Identifiers(delimited.At(cells, 5))
	if rest := cells[min(5, len(cells)):]; !slices.Equal(rest,
		identifierCells(lines.Item{Refs: slices.Sorted(slices.Values(m.Refs))})) {
		m.SetNote(note, strings.Join(rest, "\t")+"\t")
	}
	return m
}

func identifierCells(item lines.Item) []string {
	stored := strings.Split(strings.TrimSuffix(item.Annotation.Note(note), "\t"), "\t")
	if item.Annotation.Note(note) != "" && lines.SameSet(lines.Identifiers(stored[0]), item.Refs) {
		return stored
	}
	stored[0] = lines.IdentifierCell(item.Refs)
	if len(stored) == 1 && len(item.Refs) == 0 {
		return nil
	}
	return stored
}

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	lines.WarnOfSplits(c, opts.Warnings)
	return lines.Write(ctx, w, c, lines.StyleOr(opts, format.Style{Gap: 1, Ending: 2}),
		func(d *corpus.Document) ([]string, error) {
			losses, id := lines.Losses{Document: d, Warnings: opts.Warnings},
				strings.ReplaceAll(delimited.OneLine(lines.ID(d)), "|", "_")
			kept := strings.Split(d.Note(note), "\n")
			letters := cmp.Or(kept[0], "ta")
			passages := strings.SplitN(d.Text.String(), "\n", len(letters))
			var out []string
			ruler := lines.Ruler(d)
			for i := range len(letters) {
				content := delimited.At(passages, i)
				if strings.ContainsAny(content, "\r\n") {
					losses.Whole("line ends in a text", "they become spaces, and offsets stay")
					content = delimited.OneLine(content)
				}
				out = append(out, id+"|"+letters[i:i+1]+"|"+content)
			}
			for _, item := range lines.Ordered(losses.Items(lines.Links | lines.SeveralLinks | lines.Types)) {
				s := ruler.Count(item.Span)
				cells := []string{id, strconv.Itoa(s.Begin), strconv.Itoa(s.End), item.Anchor(d), item.Type()}
				out = append(out, delimited.Tab.Join(append(cells, identifierCells(item)...)...))
			}
			for _, relation := range kept[1:] {
				out = append(out, id+"\t"+relation)
			}
			return out, lines.NeedText(d)
		})
}
