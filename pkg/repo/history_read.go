package repo

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// unreadable marks an error as the fault of a revision, and not of this repository.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// read returns the tree of a version with the corpus that a commit's paths hold. It reads the
// files that differ from those of the commit that the version was made from.
func (h *historyImport) read(commit store.ID, on *source.Source, warnings *problem.Warnings) (store.ID, error) {
	draft, earlier := h.NewDraft(h.tx, on), h.madeFrom[on.Commit]
	owners := map[string]string{}
	var inputs []*source.Source
	for i, entry := range h.entriesAt(commit) {
		if entry.ID.IsZero() || !earlier.IsZero() && h.trails[i][earlier].ID == entry.ID {
			continue
		}
		done, err := h.readChanged(draft, earlier, commit, i, warnings)
		if err != nil {
			return store.ID{}, err
		}
		if done {
			continue
		}
		s, incoming, err := h.open(commit, i, nil, warnings)
		if err != nil {
			return store.ID{}, err
		}
		for _, split := range incoming.Splits() {
			if other := cmp.Or(owners[split], h.owners[split], h.paths[i].Path); other != h.paths[i].Path {
				return store.ID{}, problem.New("%s and %s would both be the split %s", other, h.paths[i].Path, split).
					Hint("name the split of each, as in train=%s", other)
			}
			owners[split], h.owners[split] = h.paths[i].Path, h.paths[i].Path
		}
		if _, err := h.Silent().Fill(h.ctx, draft, incoming, true); err != nil { // with no progress of its own
			return store.ID{}, err
		}
		inputs = append(inputs, s)
	}
	if err := recordOrigins(draft, inputs, slices.Sorted(maps.Keys(owners)), nil, true); err != nil {
		return store.ID{}, err
	}
	if err := warnings.Refusal(); err != nil && h.opts.Strict {
		return store.ID{}, err
	}
	return draft.Tree()
}

func (h *historyImport) filesAt(commit store.ID, i int) ([]format.File, error) {
	root, err := h.from.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	return source.FilesIn(h.from, root, h.trails[i][commit].Path, "")
}

// open reads a commit's ith path, or only those of its files for which keep is true.
func (h *historyImport) open(commit store.ID, i int, keep func(format.File) bool,
	warnings *problem.Warnings) (*source.Source, *corpus.Corpus, error) {
	opts := h.opts
	opts.Warnings, opts.Split = warnings, h.paths[i].Split
	files, err := h.filesAt(commit, i)
	if err != nil {
		return nil, nil, unreadable{err}
	}
	files = slices.DeleteFunc(files, func(f format.File) bool { return keep != nil && !keep(f) })
	s, err := source.OfFiles(h.ctx, cmp.Or(h.trails[i][commit].Path, "."), files, opts)
	if err != nil {
		return nil, nil, unreadable{err}
	}
	all, _ := s.Corpus() // a file's list of documents has been read
	incoming := *all
	if opts.Split != "" {
		incoming = *all.Only(opts.Split)
	}
	incoming.Entries = slices.Clone(incoming.Entries)
	for i, e := range incoming.Entries {
		incoming.Entries[i].Load = func() (*corpus.Document, error) {
			d, err := e.Load()
			if err != nil {
				return nil, unreadable{err}
			}
			return d, nil
		}
	}
	return s, &incoming, nil
}

// readChanged reads only the changed files of a folder. It does nothing unless they held the same
// documents before, whole, since a document may be spread over several files.
func (h *historyImport) readChanged(draft *Draft, earlier, commit store.ID, i int,
	warnings *problem.Warnings) (bool, error) {
	if earlier.IsZero() || h.trails[i][earlier].Mode != store.Folder || h.trails[i][commit].Mode != store.Folder {
		return false, nil
	}
	changes, err := h.from.Diff(h.trails[i][earlier].ID, h.trails[i][commit].ID)
	if err != nil {
		return false, err
	}
	stems := map[string]bool{} // a document in brat is two files
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	for _, c := range changes {
		stems[stem(c.New.Path)] = true
	}
	isChanged := func(f format.File) bool { return stems[stem(f.Path)] }
	_, olds, oldErr := h.open(earlier, i, isChanged, nil)
	_, news, newErr := h.open(commit, i, isChanged, warnings)
	if oldErr != nil || newErr != nil || !standAlone(draft.base, olds, news) {
		return false, nil //nolint:nilerr // reading the whole folder tells a fault from a file that is no corpus
	}
	return true, news.Each(h.ctx, draft.Put)
}

// standAlone reports whether some files held whole documents of a version, and still hold those and nothing else that is new.
func standAlone(version *source.Source, olds, news *corpus.Corpus) bool {
	oldOther, oldErr := olds.Other()
	newOther, newErr := news.Other()
	sameNames := slices.EqualFunc(olds.Entries, news.Entries, func(a, b corpus.Entry) bool { return a.Name == b.Name })
	if !sameNames || oldErr != nil || newErr != nil || len(oldOther)+len(newOther) > 0 {
		return false
	}
	for i, e := range olds.Entries {
		stored, _ := version.Lookup(e.Name) // what cannot be found is read anew
		old, oldErr := e.Load()
		changed, newErr := news.Entries[i].Load()
		if stored == nil || oldErr != nil || newErr != nil || changed.NoText != old.NoText {
			return false
		}
		if id := store.BlobID(nif.Encode(old)); stored.Key != string(id[:]) {
			return false
		}
	}
	return true
}
