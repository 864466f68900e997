package webanno

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	if len(c.Entries) != 1 {
		return problem.New("a WebAnno file holds one document, and there are %d", len(c.Entries)).
			Hint("give -o the name of a folder, with no .tsv at its end")
	}
	return writeFolder(ctx, func(_ string, data []byte) error {
		_, err := w.Write(data)
		return err
	}, c, opts)
}

func writeFolder(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus, opts format.WriteOptions) error {
	type file struct {
		path string
		data []byte
	}
	style, several := lines.StyleOr(opts, format.Style{Ending: 1}), len(c.Splits()) > 1
	return corpus.Map(ctx, c.Entries, func(e corpus.Entry) (file, error) {
		d, err := e.Load()
		if err != nil {
			return file{}, err
		}
		return file{lines.FileStem(d.Name, several) + ".tsv",
			lines.Joined(lines.Respell(d, spellingNote, render(d, opts)), style)}, lines.NeedText(d)
	}, func(f file) error { return put(f.path, f.data) })
}

// page is a file that is being written.
type page struct {
	lines.Losses
	schema
	sheet tokens.Sheet
	// units has for each token its own unit, and then those of its parts.
	units    [][]*unit
	entities []*entity
}

// entity is a mention with the units that it covers.
type entity struct {
	key, id  string
	features []string
	units    []*unit
}

func render(d *corpus.Document, opts format.WriteOptions) []string {
	p := &page{Losses: lines.Losses{Document: d, Warnings: opts.Warnings}, sheet: tokens.Of(d, note, opts.Meta)}
	header := &p.sheet.After
	if len(p.sheet.Rows) > 0 {
		header = &p.sheet.Rows[0].Before
	}
	own := d.Note(note) != ""
	if !own {
		*header = []string{"#FORMAT=WebAnno TSV 3.3", "#T_SP=" + namedEntity + "|identifier|value", "", ""}
	}
	p.schema = schemaOf(*header)
	holds := lines.NILNames
	if p.label >= 0 {
		holds |= lines.Types
	}
	if p.link >= 0 {
		holds |= lines.Links
	}
	items := p.Items(holds)
	if p.schema.entities.name == "" && len(items) > 0 {
		items = nil
		p.Whole("mentions in a file that has no layer for them",
			"they are left out; add a layer of named entities in the tool")
	}
	if _, tokenized := d.Layout(); !tokenized {
		p.sheet.CutQuietly(items, p.Losses)
	}
	ranges := p.sheet.Ranges(items, p.Losses)
	if !own {
		p.sheet.JoinSentences(ranges)
	}
	p.makeUnits()
	p.addEntities(ranges, own)
	p.number()
	p.fillEntities()
	p.fillRelations()
	return p.lines()
}

func (p *page) cellsFrom(kept []string) []string {
	cells := make([]string, p.width)
	copy(cells, kept)
	for _, l := range p.others {
		if p.sheet.Changed && p.Document.Note(note) != "" &&
			slices.ContainsFunc(cells[l.first:][:l.width()], func(cell string) bool { return orEmpty(cell) != "_" }) {
			clear(cells[l.first:][:l.width()])
			p.Whole("relations between tokens that have changed", "they are left out")
		}
	}
	return cells
}

func (p *page) makeUnits() {
	p.units = make([][]*unit, len(p.sheet.Rows))
	for i, row := range p.sheet.Rows {
		p.units[i] = []*unit{{Span: row.Span, cells: p.cellsFrom(row.Cells)}}
		for rest := row.Cells[min(p.width, len(row.Cells)):]; len(rest) >= 2+p.width; rest = rest[2+p.width:] {
			begin, _ := lines.Number(rest[0])
			end, _ := lines.Number(rest[1])
			p.units[i] = append(p.units[i],
				&unit{Span: corpus.Span{Begin: row.Begin + begin, End: min(row.End, row.Begin+end)},
					cells: p.cellsFrom(rest[2:])})
		}
	}
}

// unitFor returns the unit for the part of a span that is in a token.
func (p *page) unitFor(token int, s corpus.Span) *unit {
	row := p.sheet.Rows[token]
	s = corpus.Span{Begin: max(s.Begin, row.Begin), End: min(s.End, row.End)}
	i := slices.IndexFunc(p.units[token], func(u *unit) bool { return u.Span == s })
	if i < 0 {
		i, p.units[token] = len(p.units[token]), append(p.units[token], &unit{Span: s, cells: make([]string, p.width)})
	}
	return p.units[token][i]
}

func (p *page) addEntities(ranges []tokens.Range, own bool) {
	unset, taken := "*", map[string]bool{}
	for _, r := range ranges {
		if own && slices.Contains(strings.Split(r.Annotation.Note(note), "\t")[1:], "") {
			unset = "" // GUM leaves out a feature that has no value
		}
	}
	for _, r := range ranges {
		e, stored := &entity{}, strings.Split(r.Annotation.Note(note), "\t")
		if own && len(stored) == 1+p.schema.entities.width() {
			e.features = stored[1:]
			if !taken[stored[0]] {
				e.key, taken[stored[0]] = stored[0], true
			}
		} else {
			e.features = slices.Repeat([]string{unset}, p.schema.entities.width())
		}
		p.state(e.features, r.Item, unset)
		for i := r.First; i <= r.Last; i++ {
			e.units = append(e.units, p.unitFor(i, r.Span))
		}
		p.entities = append(p.entities, e)
	}
}

// state spells anew the features that no longer say what an item means.
func (s schema) state(features []string, item lines.Item, unset string) {
	refs, types := s.meaning(features)
	if s.label >= 0 && !lines.SameSet(types, item.Types) {
		features[s.label] = cmp.Or(escape(item.Type(), reserved), unset)
	}
	if s.link >= 0 && !lines.SameSet(refs, item.Refs) {
		link, special := item.Ref(), reserved
		if title, ok := lines.TitleOf(link); ok && s.titles() {
			link, special = lines.Escape(title, "%-()|,"), "[];*"
		} else if corpus.IsNILRef(link) && lines.NILName(link) == "" {
			link = "NIL"
		} else if e := corpus.ParseEntity(link); e.KB == "wikidata" {
			link = rdf.WD + e.ID
		}
		features[s.link] = cmp.Or(escape(link, special), unset)
	}
	if cmp.Or(features...) == "" {
		features[0] = "*"
	}
}
