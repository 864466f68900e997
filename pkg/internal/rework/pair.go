package rework

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// pair returns for each incoming document the one that it was made from, or nil.
//
// If most of a file's texts are in the corpus, the file is an export, and its
// documents are found by text and id, whatever the format made of their names.
// Otherwise only a name says so: a new file may well repeat an old sentence.
func pair(ctx context.Context, existing, incoming *corpus.Corpus) ([]*corpus.Entry, error) {
	splits := incoming.Splits()
	anySplit := slices.Equal(splits, []string{corpus.DefaultSplit})
	p := pairing{incoming: incoming.Entries, old: make([]*corpus.Entry, len(incoming.Entries))}
	for i, e := range existing.Entries {
		if anySplit || slices.Contains(splits, e.Split) {
			p.candidates = append(p.candidates, &existing.Entries[i])
		}
	}
	if len(p.candidates) == 0 || len(p.incoming) == 0 {
		return p.old, nil
	}
	p.reset()
	texts, err := textsOf(ctx, p.candidates, incoming)
	if err != nil {
		return nil, err
	}
	within := func(e *corpus.Entry) string {
		if anySplit {
			return ""
		}
		return e.Split
	}
	p.by(func(e *corpus.Entry) string { return byName(e) + "/" + texts[e] })
	p.by(func(e *corpus.Entry) string { return within(e) + "/" + e.ID + "/" + texts[e] })
	p.by(func(e *corpus.Entry) string {
		if texts[e] == "" {
			return ""
		}
		return within(e) + "/" + texts[e]
	})
	hasText := texts[&p.incoming[0]] != ""
	if 2*len(p.taken) <= len(p.old) && hasText {
		p.reset()
		p.by(byName)
		return p.old, nil
	}
	p.by(byName)
	p.by(func(e *corpus.Entry) string { return within(e) + "/" + e.ID })
	if hasText {
		p.betweenNeighbours()
	}
	p.checkNames()
	return p.old, nil
}

func byName(e *corpus.Entry) string { return e.Split + "/" + e.ID }

type pairing struct {
	candidates []*corpus.Entry
	incoming   []corpus.Entry
	old        []*corpus.Entry
	taken      map[*corpus.Entry]bool
}

func (p *pairing) reset() {
	clear(p.old)
	p.taken = map[*corpus.Entry]bool{}
}

// by pairs, in order, the documents that are left and have one key. "" pairs with nothing.
func (p *pairing) by(key func(*corpus.Entry) string) {
	waiting := map[string][]*corpus.Entry{}
	for _, e := range p.candidates {
		if k := key(e); !p.taken[e] && k != "" {
			waiting[k] = append(waiting[k], e)
		}
	}
	for i := range p.incoming {
		if k := key(&p.incoming[i]); p.old[i] == nil && len(waiting[k]) > 0 {
			p.old[i], p.taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
		}
	}
}

// betweenNeighbours pairs a document that has lost its id and whose text was edited, if those before and after it leave no doubt.
func (p *pairing) betweenNeighbours() {
	if len(p.candidates) != len(p.old) {
		return
	}
	for i, e := range p.candidates {
		if p.old[i] == nil && !p.taken[e] && (i == 0 || p.old[i-1] == p.candidates[i-1]) && (i+1 == len(p.old) || p.old[i+1] == p.candidates[i+1]) {
			p.old[i], p.taken[e] = e, true
		}
	}
}

// checkNames falls back on names alone if a new document would take the name of one that is paired.
func (p *pairing) checkNames() {
	names := map[corpus.Name]bool{}
	for e := range p.taken {
		names[e.Name] = true
	}
	for i, e := range p.incoming {
		if p.old[i] == nil && names[e.Name] {
			p.reset()
			p.by(byName)
			return
		}
	}
}

// textsOf hashes each document's text without its white space. One with no text gets "".
func textsOf(ctx context.Context, candidates []*corpus.Entry, incoming *corpus.Corpus) (map[*corpus.Entry]string, error) {
	all := slices.Clone(candidates)
	for i := range incoming.Entries {
		all = append(all, &incoming.Entries[i])
	}
	texts := make(map[*corpus.Entry]string, len(all))
	err := corpus.Map(ctx, all, func(e *corpus.Entry) (string, error) {
		d, err := e.Load()
		if err != nil || d.NoText {
			return "", err
		}
		return corpus.ShortHash(squeezed(d)), nil
	}, func(hash string) error {
		texts[all[len(texts)]] = hash
		return nil
	})
	return texts, err
}
