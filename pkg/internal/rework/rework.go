// Package rework takes the edits in a file back into the documents that it was
// exported from. It is a merge of three: the document, what the file's format
// makes of it, and what the file says now. So all that the format cannot hold stays.
package rework

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Over returns incoming, which was read from files in a format, with each
// document that is in existing replaced by that one with the file's edits.
func Over(ctx context.Context, existing, incoming *corpus.Corpus, f format.Format, meta *metadata.File) (*corpus.Corpus, error) {
	pairs, err := pair(ctx, existing, incoming)
	if err != nil {
		return nil, err
	}
	m := merger{f, meta, sync.OnceValue(func() *spellings { return spellingsOf(ctx, existing) })}
	result := &corpus.Corpus{Entries: slices.Clone(incoming.Entries), LoadOther: incoming.LoadOther}
	for i, old := range pairs {
		if old == nil {
			continue
		}
		result.Entries[i] = corpus.Entry{Name: old.Name, Load: func() (*corpus.Document, error) {
			ours, theirs, err := diff.Pair{Old: old, New: &incoming.Entries[i]}.Load()
			if err != nil {
				return nil, err
			}
			return m.merge(ctx, ours, theirs), nil
		}}
	}
	slices.SortStableFunc(result.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	return result, nil
}

type merger struct {
	format    format.Format
	meta      *metadata.File
	spellings func() *spellings
}

// through returns what a document is after an export and an import, or nil if the format has no place for it.
func (m merger) through(ctx context.Context, d *corpus.Document) *corpus.Document {
	var files []format.File
	var err error
	if opts := (format.WriteOptions{Meta: m.meta}); m.format.WriteFolder != nil {
		err = m.format.WriteFolder(ctx, func(path string, data []byte) error {
			if !strings.HasSuffix(path, ".conf") {
				files = append(files, format.InMemory(path, data))
			}
			return nil
		}, corpus.Of(d), opts)
	} else {
		var out bytes.Buffer
		err = m.format.Write(ctx, &out, corpus.Of(d), opts)
		files = append(files, format.InMemory("export", out.Bytes()))
	}
	if err != nil {
		return nil
	}
	c, err := m.format.Read(ctx, files, format.ReadOptions{Split: d.Split})
	if err != nil || len(c.Entries) != 1 {
		return nil
	}
	base, _ := c.Entries[0].Load() // nil says that it failed
	return base
}

func alike(a, b *corpus.Document) bool {
	return bytes.Equal(bytes.ReplaceAll(nif.Encode(a), []byte(a.IRI()), []byte(b.IRI())), nif.Encode(b))
}

func (m merger) merge(ctx context.Context, ours, theirs *corpus.Document) *corpus.Document {
	if alike(theirs, ours) {
		return ours
	}
	base := m.through(ctx, ours)
	if base == nil && theirs.NoText {
		base = corpus.NewWithoutText(ours.Name)
	}
	if base == nil || theirs.IRI() == ours.IRI() && alike(base, ours) {
		return renamed(theirs, ours.Name)
	}
	result, base, native := ours.Clone(), base.Clone(), ours.Note(m.format.Name) != ""
	if !theirs.NoText && !carryText(result, base, theirs, native) {
		return renamed(theirs, ours.Name)
	}
	adopt := native || m.format.Extra != nil && m.format.Extra(theirs) != ""
	e := edits{result: result, base: base, theirs: theirs, adopt: adopt, spellings: m.spellings}
	e.apply()
	if adopt {
		e.adoptDocument()
	}
	result.Settle()
	return result
}

func renamed(d *corpus.Document, name corpus.Name) *corpus.Document {
	d = d.Clone()
	d.Name = name
	return d
}

// carryText makes the edits of the text in result and base. It reports false if the text is another one altogether.
// White space counts only in the document's own format, since others lay a text out anew.
func carryText(result, base, theirs *corpus.Document, native bool) bool {
	if base.Text.String() == theirs.Text.String() || !native && squeezed(base) == squeezed(theirs) {
		return true
	}
	changes, replaced := diff.Texts(base.Text.String(), theirs.Text.String()), 0
	from, to := rulerOf(base), rulerOf(result)
	carried := slices.Clone(changes)
	for i, change := range changes {
		if replaced += change.Len(); base.Text.String() != result.Text.String() {
			carried[i].Span = to.place(from.measure(change.Span))
		}
	}
	if 2*replaced > base.Text.Len() {
		return false
	}
	base.ReplaceText(changes...)
	result.ReplaceText(carried...)
	return true
}

// notes returns the keys of a node's notes.
func notes(n rdf.Node) []string {
	var keys []string
	for _, p := range n.Props {
		if key, ok := strings.CutPrefix(p.Predicate, rdf.Gild); ok && p.Object.IsLiteral() {
			keys = append(keys, key)
		}
	}
	return keys
}
