package brat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/text"
)

func write(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus, opts format.WriteOptions) error {
	type pair struct {
		stem, text string
		lines      []string
	}
	style, several, types := lines.StyleOr(opts, format.Style{Ending: 1}), len(c.Splits()) > 1,
		map[string]bool{untyped: true}
	err := corpus.Map(ctx, c.Entries, func(e corpus.Entry) (pair, error) {
		d, err := e.Load()
		if err != nil {
			return pair{}, err
		}
		return pair{lines.FileStem(d.Name, several), d.Text.String(), render(d, opts)}, lines.NeedText(d)
	}, func(p pair) error {
		for _, line := range p.lines {
			if b, ok := parseBound(lines.Line{Text: line}); ok && line[0] == 'T' && len(b.Classes) > 0 {
				types[b.Classes[0]] = true
			}
		}
		return cmp.Or(put(p.stem+".txt", []byte(p.text)), put(p.stem+".ann", lines.Joined(p.lines, style)))
	})
	if err != nil || opts.Style != nil { // a collection that came from brat has its own configuration
		return err
	}
	entities := strings.Join(slices.Sorted(maps.Keys(types)), "\n")
	return put("annotation.conf", []byte("[entities]\n"+entities+
		"\n\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n[events]\n\n[attributes]\n"))
}

// page is an .ann that is being written.
type page struct {
	ruler text.Ruler
	lines.Losses
	// items are by id, and unstated holds those of their links that have no N line yet.
	items    map[string]lines.Item
	unstated map[string][]string
	counter
}

func render(d *corpus.Document, opts format.WriteOptions) []string {
	p := &page{lines.Ruler(d), lines.Losses{Document: d, Warnings: opts.Warnings}, map[string]lines.Item{},
		map[string][]string{},
		counter{}}
	kept, known := strings.FieldsFunc(d.Note(note), func(r rune) bool { return r == '\n' }), map[string]bool{}
	for _, line := range kept {
		id, _, _ := strings.Cut(line, "\t")
		known[id] = true
		p.see(id)
	}
	var ids []string
	for _, item := range p.Items(lines.Links | lines.SeveralLinks | lines.NILNames | lines.Types) {
		id := item.Annotation.Note(note)
		if _, taken := p.items[id]; taken || !known[id] || !strings.HasPrefix(id, "T") {
			id = p.next('T')
			kept = append(kept, id)
		}
		ids, p.items[id], p.unstated[id] = append(ids, id), item, slices.Clone(item.Refs)
	}
	kept = p.withoutDangling(kept)
	stated := make([]bool, len(kept))
	for i, line := range kept {
		target, ref := normalisation(line)
		if j := slices.Index(p.unstated[target], ref); j >= 0 {
			stated[i], p.unstated[target] = true, slices.Delete(p.unstated[target], j, j+1)
		}
	}
	var out []string
	for i, line := range kept {
		target, ref := normalisation(line)
		switch item, isItem := p.items[target]; {
		case line[0] == 'T':
			out = append(out, p.bound(line))
		case !isItem || stated[i] || slices.Contains(item.Refs, ref):
			out = append(out, line)
		case len(p.unstated[target]) > 0:
			out = append(out, p.normalise(strings.Fields(line)[0], target))
		}
	}
	for _, id := range ids {
		for len(p.unstated[id]) > 0 {
			out = append(out, p.normalise(p.next('N'), id))
		}
	}
	return out
}

// withoutDangling drops the spans that are gone, and all that refers to them.
func (p *page) withoutDangling(kept []string) []string {
	gone := map[string]bool{}
	for before := -1; before != len(kept); {
		before = len(kept)
		kept = slices.DeleteFunc(kept, func(line string) bool {
			cells := strings.Split(line, "\t")
			_, exists := p.items[line]
			dangles := line[0] == 'T' && !exists
			for i, field := range strings.Fields(delimited.At(cells, 1)) {
				dangles = dangles || gone[field[strings.LastIndexByte(field, ':')+1:]] && (line[0] != 'N' || i == 1)
			}
			gone[cells[0]] = dangles
			if dangles && strings.ContainsAny(line[:1], "RE*") {
				p.Warnings.Add("relation left out, since its mention is gone", p.Document.Context.Place,
					"document %s: %s", p.Document.Name, delimited.OneLine(line))
			}
			return dangles
		})
	}
	return kept
}

func (p *page) bound(id string) string {
	item, d := p.items[id], p.Document
	b := bound{fragments: fragmentsOf(item, d.Text)}
	offsets := make([]string, len(b.fragments))
	for i, s := range b.fragments {
		s = p.ruler.Count(s)
		offsets[i] = fmt.Sprint(s.Begin, s.End)
	}
	words := b.words(d.Text, same)
	if anchor := item.Anchor(d); anchor != d.Words(item.Span) && item.Annotation.Note(note) != "" {
		words = delimited.OneLine(anchor)
	}
	return id + "\t" + cmp.Or(lines.Label(item.Type()), untyped) + " " + strings.Join(offsets, ";") + "\t" + words
}

// fragmentsOf returns the fragments that an item came with, or else one for each of its lines.
func fragmentsOf(item lines.Item, t text.Text) []corpus.Span {
	if fragments, stated := statedFragments(item.Span, item.Annotation.Note(fragmentsNote)); stated {
		return fragments
	}
	return byLine(t, item.Span)
}

// statedFragments reads a fragmentsNote. It reports false if a lens has given the span another length.
func statedFragments(span corpus.Span, stored string) ([]corpus.Span, bool) {
	if stored == "" {
		return nil, false
	}
	b, ok := parseBound(lines.Line{Text: "T\tT " + stored})
	if !ok || slices.MaxFunc(b.fragments, func(x, y corpus.Span) int { return x.End - y.End }).End != span.Len() {
		return nil, false
	}
	for i, s := range b.fragments {
		b.fragments[i] = corpus.Span{Begin: span.Begin + s.Begin, End: span.Begin + s.End}
	}
	return b.fragments, true
}

// byLine cuts a span at the line ends inside it, which a fragment may not hold.
func byLine(t text.Text, s corpus.Span) []corpus.Span {
	var fragments []corpus.Span
	begin := s.Begin
	for i := s.Begin + 1; i < min(s.End, t.Len())-1; i++ {
		if r := t.At(i); r == '\n' || r == '\r' {
			if i > begin {
				fragments = append(fragments, corpus.Span{Begin: begin, End: i})
			}
			begin = i + 1
		}
	}
	return append(fragments, corpus.Span{Begin: begin, End: s.End})
}

// normalise writes the N line of a span's next link.
func (p *page) normalise(id, target string) string {
	ref := p.unstated[target][0]
	p.unstated[target] = p.unstated[target][1:]
	spelt, name := lines.Escape(ref, " "), corpus.Display(ref)
	switch entity := corpus.ParseEntity(ref); {
	case corpus.IsNILRef(ref) && lines.NILName(ref) == "":
		spelt, name = "Wikidata:NULL", ""
	case corpus.IsNILRef(ref):
		spelt, name = "NIL:"+lines.Escape(lines.NILName(ref), " %"), ""
	case entity.KB == "wikidata":
		spelt, name = "Wikidata:"+entity.ID, entity.ID
	case !strings.Contains(ref, ":"):
		spelt = "ID:" + lines.Escape(ref, " %")
	}
	return id + "\tReference " + target + " " + spelt + "\t" + delimited.OneLine(name)
}
