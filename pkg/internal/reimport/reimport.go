// Package reimport reads a file as an edited export of a version. Each of its documents is merged
// into the one that it was made from, with what the format makes of that one as the base. So the
// file's edits come in, and all that the format cannot hold stays.
package reimport

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Options describe the file.
type Options struct {
	Format format.Format
	// Meta is the version's.
	Meta *metadata.File
	// Style is that which an export of the version takes in Format, or nil.
	Style *format.Style
	// Exported is set if the file is known to come from the version.
	Exported bool
}

// Edits returns the file's documents, each that the version has too as that one with the file's edits.
// These keep their stored names, and a new one gets a name that is free.
func Edits(ctx context.Context, version, file *corpus.Corpus, opts Options) (*corpus.Corpus, error) {
	pairs, err := Pair(ctx, version, file, opts.Exported)
	if err != nil {
		return nil, err
	}
	if err := checkRecut(pairs, file, opts.Format); err != nil {
		return nil, err
	}
	m := merger{opts, sync.OnceValue(func() *spellings { return spellingsOf(ctx, version) })}
	names := namerOf(version, pairs)
	result := &corpus.Corpus{Entries: make([]corpus.Entry, len(pairs)), LoadOther: file.LoadOther}
	for i, p := range pairs {
		if p.Old != nil {
			result.Entries[i] = corpus.Entry{Name: p.Old.Name,
				Load: func() (*corpus.Document, error) { return m.merge(ctx, p) }}
		} else if result.Entries[i], err = names.admit(*p.New); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(result.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	return result, nil
}

// Pair returns a pair for each of the file's documents. If it is known to be an export, or most of its
// texts are in the version, they are found in any split. Otherwise a text alone proves nothing, since a
// new file may well repeat an old sentence: the id must be the same too, or come from the same file's name.
func Pair(ctx context.Context, version, file *corpus.Corpus, exported bool) ([]align.Pair, error) {
	splits, candidates := file.Splits(), &corpus.Corpus{}
	for _, e := range version.Entries {
		if slices.Contains(splits, e.Split) || slices.Equal(splits, []string{corpus.DefaultSplit}) {
			candidates.Entries = append(candidates.Entries, e)
		}
	}
	pairs, err := align.Documents(ctx, candidates, file, align.Options{Recut: true})
	if err != nil {
		return nil, err
	}
	pairs = slices.DeleteFunc(pairs, func(p align.Pair) bool { return p.New == nil })
	if exported || mostlyFound(pairs) || len(candidates.Entries) == 0 {
		return pairs, nil
	}
	byName := make(map[corpus.Name]*corpus.Entry, len(candidates.Entries))
	for i, e := range candidates.Entries {
		byName[e.Name] = &candidates.Entries[i]
	}
	for i, p := range pairs {
		switch {
		case !p.New.Positional:
			pairs[i].Old = byName[p.New.Name]
		case p.Old != nil && (p.Old.Split != p.New.Split || stemOf(p.Old.ID) != stemOf(p.New.ID)):
			pairs[i].Old = nil
		}
	}
	return pairs, nil
}

// Knows reports whether most of a file's texts are in the version, in any split.
func Knows(ctx context.Context, version, file *corpus.Corpus) (bool, error) {
	pairs, err := align.Documents(ctx, version, file, align.Options{Recut: true})
	return mostlyFound(slices.DeleteFunc(pairs, func(p align.Pair) bool { return p.New == nil })), err
}

func mostlyFound(pairs []align.Pair) bool {
	found := 0
	for _, p := range pairs {
		if p.Old != nil && (p.By != align.NameAlone || lacksText(p.New)) {
			found++
		}
	}
	return 2*found > len(pairs)
}

func lacksText(e *corpus.Entry) bool {
	d, err := e.Load()
	return err == nil && d.NoText
}

// stemOf returns the file's name in an id that gild made: news in news-17.
func stemOf(id string) string { return id[:max(strings.LastIndexByte(id, '-'), 0)] }

// checkRecut refuses a file that cuts the text otherwise and has more than mentions, which are all that could be taken from it.
func checkRecut(pairs []align.Pair, file *corpus.Corpus, f format.Format) error {
	i := slices.IndexFunc(pairs, func(p align.Pair) bool { return p.By == align.SameStream })
	if i < 0 || f.Extra == nil {
		return nil
	}
	d, err := file.Entries[0].Load()
	if err != nil || f.Extra(d) == "" {
		return err
	}
	return problem.New("the file cuts the text of document %s into other documents, so %s cannot be matched",
		pairs[i].Old.Name, f.Extra(d)).
		Hint("put the file's document marks back, or take it as it is with --replace")
}

// namer names the documents that are new.
type namer struct {
	taken map[corpus.Name]bool
	// updates is set if the file has documents of the version, and split is then the split of the first of them.
	updates bool
	split   string
}

func namerOf(version *corpus.Corpus, pairs []align.Pair) *namer {
	n := &namer{taken: make(map[corpus.Name]bool, len(version.Entries))}
	for _, e := range version.Entries {
		n.taken[e.Name] = true
	}
	if i := slices.IndexFunc(pairs, func(p align.Pair) bool { return p.Old != nil }); i >= 0 {
		n.updates, n.split = true, pairs[i].Old.Split
	}
	return n
}

// admit gives a new document a fresh id if its own is taken, or is a position in a file that has changed.
// That id comes from its text, so that two branches which each add a sentence do not give them one name.
func (n *namer) admit(e corpus.Entry) (corpus.Entry, error) {
	name := e.Name
	if n.updates && name.Split == corpus.DefaultSplit {
		name.Split = n.split
	}
	if n.taken[name] || e.Positional && n.updates {
		d, err := e.Load()
		if err != nil {
			return e, err
		}
		stem := name.ID
		if e.Positional {
			stem = stemOf(name.ID)
		}
		const digits = 8
		for seed := text.WithoutSpace(d.Text.String()); name.ID == e.ID || n.taken[name]; seed += "." {
			name.ID = stem + "-" + corpus.ShortHash(seed)[:digits]
		}
	}
	if len(n.taken) > 0 {
		n.taken[name] = true
	}
	if name == e.Name {
		return e, nil
	}
	return corpus.Entry{Name: name, Load: func() (*corpus.Document, error) {
		d, err := e.Load()
		if err != nil {
			return nil, err
		}
		return named(d, name), nil
	}}, nil
}
