package reimport

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/internal/facts"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/text"
)

type merger struct {
	Options
	spellings func() *spellings
}

// merge returns the stored document of a pair with the edits that were made in the file.
func (m merger) merge(ctx context.Context, p align.Pair) (*corpus.Document, error) {
	stored, returned, err := p.Load()
	if err != nil {
		return nil, err
	}
	returned = named(returned, stored.Name)
	if alike(returned, stored) {
		return stored, nil
	}
	if stored.NoText && !returned.NoText {
		return returned, nil
	}
	exported := m.through(ctx, stored, returned)
	switch {
	case alike(returned, exported):
		return stored, nil
	case alike(exported, stored) && !m.Format.Table && p.By != align.SameStream: // the format holds all of it
		return returned, nil
	}
	if m.Format.Table {
		if returned, err = readTable(stored, exported, returned); err != nil {
			return nil, err
		}
	}
	if returned.NoText && !stored.NoText {
		exported, returned = withText(exported, stored.Text), withText(returned, stored.Text)
	}
	if p.By == align.SameStream || stored.Note(m.Format.Name) == "" {
		if exported, returned, err = m.asForeign(stored, exported, returned, p.By == align.SameStream); err != nil {
			return nil, err
		}
	}
	exported, returned = m.spellings().respelt(exported), m.spellings().respelt(returned)
	// Where the stored document differs from the base, it only has what the format lost. That gives way to any edit.
	merged, _ := merge.Documents(exported, withOwnTypes(stored, exported, returned), returned,
		merge.Options{Otherwise: merge.Theirs})
	return merged, nil
}

// named returns a document that a reader has made as it would be under another name.
func named(d *corpus.Document, name corpus.Name) *corpus.Document {
	if d.Name == name {
		return d
	}
	return diff.Rename(d, name, corpus.NewWithoutText(name).IRI())
}

func alike(a, b *corpus.Document) bool { return bytes.Equal(nif.Encode(a), nif.Encode(b)) }

// through returns what a document is after an export and an import. One that the format cannot
// read back by itself, as when it has no mentions, is taken to lose its links if the returned one has none.
func (m merger) through(ctx context.Context, d, returned *corpus.Document) *corpus.Document {
	if read := m.roundTrip(ctx, d); read != nil {
		return named(read, d.Name)
	}
	if returned.NoText {
		return corpus.NewWithoutText(d.Name)
	}
	plain := align.Plain(d)
	if !slices.ContainsFunc(returned.Mentions, func(m corpus.Mention) bool {
		return returned.KindOf(m) < corpus.Unlinked
	}) {
		for _, a := range plain.Anchored() {
			a.SetRefs()
		}
	}
	return plain
}

func (m merger) roundTrip(ctx context.Context, d *corpus.Document) *corpus.Document {
	var files []format.File
	put := func(path string, data []byte) error {
		if !strings.HasSuffix(path, ".conf") {
			files = append(files, format.InMemory(path, data))
		}
		return nil
	}
	var err error
	styled := lines.InStyle(corpus.Of(d), m.Style)
	opts := format.WriteOptions{Meta: m.Meta}
	if m.Style != nil && m.Style.Span != "" { // the rest of the style leaves no trace in a document
		opts.Style = &format.Style{Span: m.Style.Span}
	}
	if m.Format.WriteFolder != nil {
		err = m.Format.WriteFolder(ctx, put, styled, opts)
	} else {
		var out bytes.Buffer
		err = m.Format.Write(ctx, &out, styled, opts)
		files = []format.File{format.InMemory("export", out.Bytes())}
	}
	if err != nil {
		return nil
	}
	c, err := m.Format.Read(ctx, files, format.ReadOptions{Split: d.Split, Like: d})
	if err != nil || len(c.Entries) != 1 {
		return nil
	}
	read, _ := c.Entries[0].Load() // nil says that it failed
	return read
}

// withText puts a document that has offsets only onto the text that they count in.
func withText(d *corpus.Document, t text.Text) *corpus.Document {
	whole := corpus.New(d.Name, t.String())
	for at, a := range d.Anchored() {
		moved := *a
		moved.Restate()
		whole.Add(at.Span, moved)
	}
	whole.Settle()
	return whole
}

// asForeign prepares the two sides of a document that came in another format. What this one made up for it,
// such as ids, tokens and the spaces between them, is no edit. Its facts count if a tool has added some.
func (m merger) asForeign(stored, exported, returned *corpus.Document, recut bool) (_, _ *corpus.Document, err error) {
	if text.WithoutSpace(exported.Text.String()) == text.WithoutSpace(returned.Text.String()) {
		edits := align.Texts(returned.Text.String(), exported.Text.String())
		if returned, err = diff.ApplyWithText(returned, nil, edits, nil); err != nil {
			return nil, nil, err
		}
	}
	adopts := !recut && m.addsFacts(exported, returned)
	_, hasLayout := stored.Layout()
	bare := func(d *corpus.Document) *corpus.Document {
		d = facts.Without(d)
		if !adopts || !hasLayout {
			d.SetLayout(nil)
		}
		return d
	}
	if adopts && facts.Uses(stored, m.Format.Codec) { // its mentions have facts of this format, though it has none itself
		return exported, returned, nil
	}
	if adopts {
		return bare(exported), returned, nil
	}
	return bare(exported), bare(returned), nil
}

func (m merger) addsFacts(exported, returned *corpus.Document) bool {
	if m.Format.Extra != nil {
		return m.Format.Extra(returned) != ""
	}
	return len(diff.Documents(exported, returned).Fields) > 0
}

// withOwnTypes gives each mention that was relinked in the file the types of the local node that it leaves.
func withOwnTypes(stored, exported, returned *corpus.Document) *corpus.Document {
	if len(stored.Nodes) == 0 {
		return stored
	}
	typed, shift := stored.Clone(), align.Shift(exported.Text, stored.Text)
	for _, c := range diff.PairMentions(exported, returned, align.Shift(exported.Text, returned.Text)) {
		if !slices.Contains(c.Kinds, diff.Relinked) {
			continue
		}
		if i, found := typed.Find(shift.Range(c.Old.Span)); found {
			for n, a := range typed.Mentions[i].Annotations {
				typed.Mentions[i].Annotations[n].Classes = stored.Types(a)
			}
		}
	}
	return typed
}
