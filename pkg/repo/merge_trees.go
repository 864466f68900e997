package repo

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// mergeFile is one state of a document or of another file. The zero one is no file.
type mergeFile struct {
	// Split and ID are set for a document.
	Split string   `json:"split,omitempty"`
	ID    string   `json:"id,omitempty"`
	Blob  store.ID `json:"blob,omitzero"`
}

func (f mergeFile) name() corpus.Name { return corpus.Name{Split: f.Split, ID: f.ID} }

func fileOfEntry(e *corpus.Entry) mergeFile {
	if e == nil {
		return mergeFile{}
	}
	return mergeFile{e.Split, e.ID, store.ID([]byte(e.Key))}
}

// mergeItem is a document or another file in a merge. Its result is a function of the rest.
type mergeItem struct {
	// Path is "" for a document.
	Path    string                `json:"path,omitempty"`
	Base    mergeFile             `json:"base"`
	Ours    mergeFile             `json:"ours"`
	Theirs  mergeFile             `json:"theirs"`
	Result  mergeFile             `json:"result"`
	Choices map[string]merge.Side `json:"choices,omitempty"`
	Open    []Conflict            `json:"open,omitempty"`
}

// itemMerger merges items, and stores their results.
type itemMerger struct {
	*Repo
	tx   *store.Tx
	opts merge.Options
	nils []string
}

func (m itemMerger) content(f mergeFile) ([]byte, error) {
	if f.Blob.IsZero() {
		return nil, nil
	}
	data, err := m.store.Blob(f.Blob)
	if data == nil {
		data = []byte{}
	}
	return data, err
}

// run works out an item's result and its open conflicts.
func (m itemMerger) run(item *mergeItem) error {
	var contents [3][]byte
	var documents [3]*corpus.Document
	for i, f := range []mergeFile{item.Base, item.Ours, item.Theirs} {
		var err error
		if contents[i], err = m.content(f); err == nil && contents[i] != nil && item.Path == "" {
			label := []string{"the base's", "our", "their"}[i] + " document " + f.name().String()
			if documents[i], err = nif.Decode(f.name(), label, contents[i], nil); err == nil {
				documents[i].NILs = m.nils
			}
		}
		if err != nil {
			return err
		}
	}
	var data []byte
	var conflicts []merge.Conflict
	var err error
	m.opts.Choices, item.Result, item.Open = item.Choices, mergeFile{}, nil
	if item.Path != "" {
		data, conflicts, err = merge.File(item.Path, contents[0], contents[1], contents[2], m.opts)
	} else if d, found := merge.Documents(documents[0], documents[1], documents[2], m.opts); d != nil {
		data, conflicts, item.Result = nif.Encode(d), found, mergeFile{Split: d.Split, ID: d.ID}
	} else {
		conflicts = found
	}
	if data != nil && err == nil {
		item.Result.Blob, err = m.tx.PutBlob(data)
	}
	named := cmp.Or(item.Ours, item.Theirs)
	for _, c := range conflicts {
		item.Open = append(item.Open, Conflict{Document: cmp.Or(named.ID, item.Path), Split: named.Split, Conflict: c})
	}
	return err
}

// treeMerge is a merge of three versions.
type treeMerge struct {
	itemMerger
	base, ours, theirs *source.Source
	draft              *Draft
	// files are the changes to what is no document.
	files []store.Entry
	// conflicted are the items with open conflicts.
	conflicted []*mergeItem
}

// mergeTrees returns the merged tree, which has ours in the place of each conflict.
func (r *Repo) mergeTrees(ctx context.Context, tx *store.Tx, base, ours, theirs *source.Source,
	opts merge.Options) (store.ID, *treeMerge, error) {
	m := &treeMerge{itemMerger: itemMerger{Repo: r, tx: tx, opts: opts}, base: base, ours: ours, theirs: theirs,
		draft: r.NewDraft(tx, ours)}
	for _, step := range []func(context.Context) error{m.mergeFiles, m.mergeDocuments} {
		if err := step(ctx); err != nil {
			return store.ID{}, nil, err
		}
	}
	root, err := m.draft.Tree()
	if err == nil {
		root, err = r.store.Edit(root, m.files)
	}
	if err == nil {
		err = m.checkNoneLost(root)
	}
	return root, m, err
}

// checkNoneLost refuses a merge in which a file of one side has the name of a folder of the other.
func (m *treeMerge) checkNoneLost(root store.ID) error {
	changes, err := m.store.Diff(m.ours.Tree, root)
	meant := map[string]bool{}
	for _, e := range m.files {
		meant[e.Path] = true
	}
	for _, c := range changes {
		if role, _ := tree.Classify(c.Old.Path); role == tree.UserFile && c.New.ID.IsZero() && !meant[c.Old.Path] {
			return problem.New("%s is in the way: one side has a file where the other has a folder", c.Old.Path).
				Hint("rename it, commit, and merge again")
		}
	}
	return err
}

// mergeFiles merges all but documents and their order, and takes the style and the NILs from the merged metadata.
func (m *treeMerge) mergeFiles(context.Context) error {
	changes, err := m.store.Diff(m.base.Tree, m.theirs.Tree)
	if err != nil {
		return err
	}
	meta := m.ours.Meta
	for _, c := range changes {
		if role, _ := tree.Classify(c.New.Path); role == tree.DocumentFile || role == tree.OrderFile {
			continue
		}
		merged, err := m.mergeEntry(c)
		if err != nil {
			return err
		}
		m.files = append(m.files, merged)
		if merged.Path == metadata.Name && merged.Mode.IsFile() {
			data, err := m.content(mergeFile{Blob: merged.ID})
			if err == nil {
				meta, err = metadata.Parse(metadata.Name, data)
			}
			if err != nil {
				return err
			}
		}
	}
	m.files = slices.DeleteFunc(m.files, func(e store.Entry) bool { return e.Path == "" })
	m.opts.Styles, m.nils = meta.Styles(), meta.List(metadata.NILIRIs)
	return nil
}

// mergeEntry merges a file that theirs changed. It returns the zero entry if there is nothing to do.
func (m *treeMerge) mergeEntry(c store.Change) (store.Entry, error) {
	our, err := m.store.Find(m.ours.Tree, c.New.Path)
	if our.Mode == store.Folder {
		our = store.Entry{Path: our.Path}
	}
	switch {
	case err != nil || our == c.New:
		return store.Entry{}, err
	case our == c.Old && our.Path != metadata.Name:
		return c.New, nil
	case slices.ContainsFunc([]store.Entry{c.Old, our, c.New}, func(e store.Entry) bool {
		return !e.ID.IsZero() && !e.Mode.IsFile()
	}):
		return store.Entry{}, problem.New("both sides changed %s, which is a link or a submodule", our.Path).
			Hint("make it the same on both sides, commit, and merge again")
	}
	item := &mergeItem{Path: our.Path, Base: mergeFile{Blob: c.Old.ID}, Ours: mergeFile{Blob: our.ID},
		Theirs: mergeFile{Blob: c.New.ID}}
	err = m.run(item)
	if len(item.Open) > 0 {
		m.conflicted = append(m.conflicted, item)
	}
	our.ID = item.Result.Blob
	if our.Mode == c.Old.Mode || our.Mode == 0 {
		our.Mode = cmp.Or(c.New.Mode, our.Mode)
	}
	return our, err
}

// documentMove is what one side made of a document.
type documentMove struct{ from, to mergeFile }

func (m *treeMerge) movesOf(ctx context.Context, side *source.Source) ([]documentMove, error) {
	before, after, err := source.Differing(m.base, side)
	if err != nil {
		return nil, err
	}
	pairs, err := align.Documents(ctx, before, after, align.Options{})
	var moves []documentMove
	for _, p := range pairs {
		if move := (documentMove{fileOfEntry(p.Old), fileOfEntry(p.New)}); move.from != move.to {
			moves = append(moves, move)
		}
	}
	return moves, err
}

// documentItems lines up the documents that theirs changed with ours.
func (m *treeMerge) documentItems(ctx context.Context) ([]*mergeItem, error) {
	our, err := m.movesOf(ctx, m.ours)
	if err != nil {
		return nil, err
	}
	their, err := m.movesOf(ctx, m.theirs)
	if err != nil {
		return nil, err
	}
	changed, added := map[corpus.Name]mergeFile{}, map[corpus.Name]mergeFile{}
	for _, move := range our {
		if move.from.Blob.IsZero() {
			added[move.to.name()] = move.to
		} else {
			changed[move.from.name()] = move.to
		}
	}
	var items []*mergeItem
	for _, move := range their {
		file, isChanged := changed[move.from.name()]
		switch {
		case move.from.Blob.IsZero():
			file = added[move.to.name()]
		case !isChanged:
			file = move.from
		}
		if file != move.to {
			items = append(items, &mergeItem{Base: move.from, Ours: file, Theirs: move.to})
		}
	}
	return withContests(items, our), nil
}

// withContests makes a conflict of each name that the two sides have given to two documents, where one was renamed to it.
func withContests(items []*mergeItem, our []documentMove) []*mergeItem {
	holders := map[corpus.Name]mergeFile{}
	for _, move := range our {
		holders[move.to.name()] = move.to
	}
	for _, item := range items {
		if item.Ours.name() != item.Base.name() || item.Theirs.name() != item.Base.name() { // it may leave our name
			delete(holders, item.Ours.name())
		}
	}
	delete(holders, corpus.Name{})
	for _, item := range items {
		holder, taken := holders[item.Theirs.name()]
		if !taken || item.Theirs.name() == item.Base.name() || holder == item.Ours {
			continue
		}
		contest := &mergeItem{Ours: holder, Theirs: item.Theirs}
		item.Theirs = (mergeFile{})
		if item.Ours.Blob.IsZero() {
			*item = *contest
		} else {
			items = append(items, contest)
		}
	}
	return items
}

func (m *treeMerge) mergeDocuments(ctx context.Context) error {
	items, err := m.documentItems(ctx)
	if err != nil {
		return err
	}
	for _, item := range items {
		if !item.Ours.Blob.IsZero() {
			m.draft.Remove(item.Ours.name())
		}
	}
	done, placed := 0, map[corpus.Name]bool{}
	err = corpus.Map(ctx, items, func(item *mergeItem) (*mergeItem, error) {
		item.Result = item.Theirs
		if item.Ours == item.Base {
			return item, nil
		}
		return item, m.run(item)
	}, func(item *mergeItem) error {
		if name := item.Result.name(); !item.Result.Blob.IsZero() {
			if placed[name] {
				return problem.New("the two sides give the name %s to two documents", name).
					Hint("rename one of them with `gild apply`, commit, and merge again")
			}
			placed[name] = true
			m.draft.putStored(name, item.Result.Blob)
		}
		if len(item.Open) > 0 {
			m.conflicted = append(m.conflicted, item)
		}
		done++
		m.progress("merging", done, len(items))
		return nil
	})
	if err != nil {
		return err
	}
	return m.mergeOrders()
}

// mergeOrders orders the splits that have an order of their own on some side.
func (m *treeMerge) mergeOrders() error {
	sides, ordered := []*source.Source{m.base, m.ours, m.theirs}, map[string]bool{}
	for _, side := range sides[1:] {
		changes, err := m.store.Diff(m.base.Tree, side.Tree)
		if err != nil {
			return err
		}
		for _, c := range changes {
			if role, name := tree.Classify(c.New.Path); role == tree.OrderFile && side == m.theirs {
				ordered[name.Split] = true
			} else if role == tree.OrderFile && m.draft.documents[name.Split] != nil {
				ordered[name.Split] = true
			}
		}
	}
	for _, split := range slices.Sorted(maps.Keys(ordered)) {
		var ids [3][]string
		for i, side := range sides {
			c, err := side.Corpus()
			if err != nil {
				return err
			}
			ids[i] = idsOf(c, split)
		}
		m.draft.setOrder(split, merge.Order(ids[0], ids[1], ids[2]))
	}
	return nil
}
