// Package webanno reads and writes WebAnno TSV 3, which INCEpTION imports and exports.
//
// The mentions are the spans of one layer: the named entities, or else the first
// layer that is not one of grammar. Relations between them follow them through
// edits, and the cells of all other layers are kept as they are.
package webanno

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is WebAnno TSV 3.
var Format = format.Format{
	Name: "webanno", Summary: "WebAnno TSV 3, for INCEpTION: one file for each document",
	Extensions: []string{".tsv"}, Read: read, Write: write, WriteFolder: writeFolder, Tool: true,
	Codec: codec,
	Detect: func(_, head string) int {
		sample := lines.Sample(head)
		if slices.ContainsFunc(sample[:min(len(sample), 4)], isFormatLine) {
			return 100
		}
		return 0
	},
	Extra: func(d *corpus.Document) string {
		if d.Note(note) == "" {
			return ""
		}
		sheet := tokens.Of(d, note, nil)
		filled := func(cell string) bool { return cell != "" && cell != "_" }
		if d.Note(relationsNote) != "" || slices.ContainsFunc(sheet.Rows, func(r tokens.Row) bool {
			return slices.ContainsFunc(r.Cells, filled)
		}) {
			return "WebAnno's relations and further layers"
		}
		return ""
	},
}

const (
	// On an annotation, note has its key and its features as they were spelt, with tabs between.
	note = "webanno"
	// relationsNote has a line for each relation: its layer's first column, the keys of its two ends and its features.
	relationsNote = "webannoRelations"
	spellingNote  = "webannoSpelling"
	textPrefix    = "#Text="
	namedEntity   = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
)

func isFormatLine(line string) bool { return lines.HasPrefixFold(line, "#FORMAT=WebAnno TSV 3") }

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	opts.Offsets = text.CodePoints
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		return r.Scan(ctx, parse, func(line lines.Line) error {
			if isFormatLine(line.Text) {
				r.Start(lines.IDOfFile(f))
			} else if !r.Started() && !r.InTitle(line) {
				return problem.At(problem.Place{File: f.Name, Line: 1}, "the file does not start with #FORMAT=WebAnno TSV 3").
					Hint("export it again, as WebAnno TSV 3")
			}
			r.Keep(line)
			return nil
		})
	})
}

// layer is a run of columns, counted from the one after the token.
type layer struct {
	kind, name string
	features   []string
	first      int
}

func (l layer) width() int { return max(1, len(l.features)) }

func (l layer) feature(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(l.features, func(f string) bool { return strings.EqualFold(f, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// schema is what a file's header declares.
type schema struct {
	width  int
	layers []layer
	// entities has no name if there is no such layer. label and link are among its features, or -1.
	entities    layer
	label, link int
	// relations are the layers between entities, and others those that name other things by their tokens' numbers.
	relations, others []layer
}

func schemaOf(header []string) schema {
	var s schema
	var layers []layer
	for _, line := range header {
		if kind, rest, _ := strings.Cut(line, "="); kind == "#T_SP" || kind == "#T_CH" || kind == "#T_RL" {
			names := lines.List(strings.TrimSpace(rest))
			layers = append(layers, layer{kind, delimited.At(names, 0), names[min(1, len(names)):], s.width})
			s.width += layers[len(layers)-1].width()
		}
	}
	best := 0
	s.layers = layers
	for _, l := range layers {
		if rank := l.rank(); rank > best {
			best, s.entities = rank, l
		}
	}
	s.link = s.entities.feature(lines.LinkFeatures...)
	s.label = s.entities.feature(lines.TypeFeatures...)
	if s.label < 0 && s.link != 0 && len(s.entities.features) > 0 {
		s.label = 0
	}
	for _, l := range layers {
		if l.kind == "#T_RL" && delimited.At(l.features, len(l.features)-1) == "BT_"+s.entities.name {
			s.relations = append(s.relations, l)
		} else if l.kind == "#T_RL" {
			s.others = append(s.others, l)
		}
	}
	return s
}

// rank says how likely a layer is to be that of the entities.
func (l layer) rank() int {
	switch {
	case l.kind != "#T_SP":
		return 0
	case l.feature(lines.LinkFeatures...) >= 0:
		return 3
	case l.name == namedEntity:
		return 2
	case strings.Contains(l.name, ".dkpro.core.api."):
		return 0
	}
	return 1
}

// titles reports whether links are titles in the English Wikipedia, as GUM's are.
func (s schema) titles() bool { return delimited.At(s.entities.features, s.link) == "identity" }

func (s schema) meaning(features []string) (refs, types []string) {
	value := func(i int) string {
		if spelt := delimited.At(features, i); spelt != "*" {
			return unescape(spelt)
		}
		return ""
	}
	if label := value(s.label); label != "" {
		types = []string{label}
	}
	switch link := value(s.link); {
	case link == "NIL":
		refs = []string{corpus.NILRef("")}
	case link != "" && s.titles() && !strings.Contains(link, "://"):
		refs = []string{lines.PageOf(text.PercentDecode(link))}
	case link != "":
		refs = []string{link}
	}
	return refs, types
}

// value is one of the values that a cell stacks, with the id in its brackets, if it has any.
type value struct{ spelt, id string }

func valuesOf(cell string) []value {
	var found []value
	for start, open, i := 0, -1, 0; i <= len(cell) && cell != "_" && cell != ""; i++ {
		switch {
		case i == len(cell) || cell[i] == '|':
			v := value{spelt: cell[start:i]}
			if open >= 0 && cell[i-1] == ']' && open+2 < i && strings.Trim(cell[open+1:i-1], "0123456789_") == "" {
				v = value{cell[start:open], cell[open+1 : i-1]}
			}
			found, start, open = append(found, v), i+1, -1
		case cell[i] == '\\' && i+1 < len(cell):
			i++
		case cell[i] == '[':
			open = i
		}
	}
	return found
}

// escape puts a backslash before each of some characters, and spells tabs and line ends with one.
func escape(s, special string) string {
	var b strings.Builder
	for i := range len(s) {
		c := s[i]
		if j := strings.IndexByte("\t\n\r", c); j >= 0 {
			c = "tnr"[j]
		}
		if c != s[i] || c == '\\' || strings.IndexByte(special, c) >= 0 || special != "" && strings.HasPrefix(s[i:], "->") {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

const reserved = "[]|_;*"

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			if j := strings.IndexByte(`tnrf\-`+reserved, s[i+1]); j >= 0 {
				c, i = ("\t\n\r\f\\-" + reserved)[j], i+1
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

func orEmpty(cell string) string { return cmp.Or(cell, "_") }
