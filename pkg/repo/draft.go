package repo

import (
	"maps"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Draft builds a tree from another, in terms of documents. It looks after
// paths, subfolders and the order, and is safe for concurrent use.
type Draft struct {
	repo    *Repo
	tx      *store.Tx
	base    *source.Source
	digests func() *source.Digests
	// manner is that of the Repo.Edit which the draft is for.
	manner manner

	mu sync.Mutex
	// documents holds the new blob of each document by split and id; a zero one removes it.
	documents map[string]map[string]store.ID
	orders    map[string][]string
	files     map[string][]byte
}

// NewDraft starts from a source that is a tree of this repository.
func (r *Repo) NewDraft(tx *store.Tx, base *source.Source) *Draft {
	return &Draft{
		repo: r, tx: tx, base: base,
		digests:   sync.OnceValue(func() *source.Digests { return source.OpenDigests(r.store, base.Meta) }),
		documents: map[string]map[string]store.ID{}, orders: map[string][]string{}, files: map[string][]byte{},
	}
}

// Put adds or replaces a document.
func (d *Draft) Put(doc *corpus.Document) error {
	if err := tree.CheckSplit(doc.Split); err != nil {
		return err
	}
	data := nif.Encode(doc)
	id, err := d.tx.PutBlob(data)
	if err != nil {
		return err
	}
	counted := *doc
	counted.NILs = d.base.Meta.List(metadata.NILIRIs)
	d.digests().Put(id, corpus.DigestOf(data, counted.Counts()), true)
	d.putStored(doc.Name, id)
	return nil
}

// putStored adds or replaces a document whose file is in the repository already.
func (d *Draft) putStored(name corpus.Name, blob store.ID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.split(name.Split)[name.ID] = blob
}

func (d *Draft) split(name string) map[string]store.ID {
	if d.documents[name] == nil {
		d.documents[name] = map[string]store.ID{}
	}
	return d.documents[name]
}

// Remove takes a document out.
func (d *Draft) Remove(name corpus.Name) { d.putStored(name, store.ID{}) }

// setOrder orders a split. Documents that ids lacks come last, and ids that the split lacks are ignored.
func (d *Draft) setOrder(split string, ids []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.split(split)
	d.orders[split] = ids
}

// setOther replaces the triples of a split that belong to no document.
func (d *Draft) setOther(split string, nodes []rdf.Node) {
	var data []byte
	if len(nodes) > 0 {
		data = nif.EncodeOther(nodes)
	}
	d.SetFile(tree.OtherPath(split), data)
}

// SetMeta replaces METADATA.yaml.
func (d *Draft) SetMeta(meta *metadata.File) { d.SetFile(metadata.Name, meta.Bytes()) }

// SetFile adds or replaces any other file; nil removes it.
func (d *Draft) SetFile(path string, data []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files[path] = data
}

// Tree returns the tree with all the changes so far.
func (d *Draft) Tree() (store.ID, error) {
	edits, err := d.documentEdits()
	if err != nil {
		return store.ID{}, err
	}
	for path, data := range d.files {
		e := store.Entry{Path: path}
		if data != nil {
			if e.ID, err = d.tx.PutBlob(data); err != nil {
				return store.ID{}, err
			}
		}
		edits = append(edits, e)
	}
	return d.repo.store.Edit(d.base.Tree, edits)
}

// documentEdits lays out each split that has changed.
func (d *Draft) documentEdits() ([]store.Entry, error) {
	if len(d.documents) == 0 {
		return nil, nil
	}
	stored, err := d.repo.store.List(d.base.Tree)
	if err != nil {
		return nil, err
	}
	var edits []store.Entry
	for split := range d.documents {
		splitEdits, err := d.layOut(split, stored)
		if err != nil {
			return nil, err
		}
		edits = append(edits, splitEdits...)
	}
	d.digests().Save()
	return edits, nil
}

// layOut returns the edits that give a split its documents, each at its path. stored is the base's files.
func (d *Draft) layOut(split string, stored []store.Entry) ([]store.Entry, error) {
	old := map[string]store.Entry{}
	for _, e := range stored {
		if role, name := tree.Classify(e.Path); role == tree.DocumentFile && name.Split == split {
			entry, err := tree.Entry(d.base.StoredFile(e), nil)
			if err != nil {
				return nil, err
			}
			old[entry.ID] = e
		}
	}
	blobs := maps.Clone(d.documents[split])
	for id, e := range old {
		if _, changed := blobs[id]; !changed {
			blobs[id] = e.ID
		}
	}
	maps.DeleteFunc(blobs, func(_ string, blob store.ID) bool { return blob.IsZero() })
	ids, err := d.ordered(split, blobs)
	if err != nil {
		return nil, err
	}
	d.files[tree.OrderPath(split)] = tree.EncodeOrder(ids)
	var edits []store.Entry
	for i, path := range tree.Paths(split, ids) {
		if e := old[ids[i]]; e.Path == path {
			delete(old, ids[i])
			if e.ID == blobs[ids[i]] {
				continue
			}
		}
		edits = append(edits, store.Entry{Path: path, ID: blobs[ids[i]]})
	}
	var removals []store.Entry // they go first, since another document may take their paths
	for _, e := range old {
		removals = append(removals, store.Entry{Path: e.Path})
	}
	return append(removals, edits...), nil
}

// ordered returns a split's ids in the order that was set, or else in the one that it had.
func (d *Draft) ordered(split string, blobs map[string]store.ID) ([]string, error) {
	order, set := d.orders[split]
	if !set {
		data, err := d.base.File(tree.OrderPath(split))
		if err != nil {
			return nil, err
		}
		order = tree.DecodeOrder(data)
	}
	ids, unlisted := make([]string, 0, len(blobs)), maps.Clone(blobs)
	for _, id := range order {
		if _, ok := unlisted[id]; ok {
			ids = append(ids, id)
			delete(unlisted, id)
		}
	}
	return append(ids, slices.SortedFunc(maps.Keys(unlisted), corpus.CompareIDs)...), nil
}

// Overwrite says that the draft's files are not made from those in the working tree,
// so that the operation is refused where it would replace uncommitted work.
func (d *Draft) Overwrite() { d.manner = overwriting }
