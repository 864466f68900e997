package repo

import (
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// variant is one lens's result while it is being made.
type variant struct {
	lens   *lens.Lens
	report lens.Report
	// changed holds the files that differ from the parent's, by their position among those.
	changed []changedFile
}

type changedFile struct {
	position int
	blob     store.ID
	digest   corpus.Digest
}

// deriveFrom stores one child of a commit for each step. Each document is read
// once, and its variants are stored as deltas against it.
func (r *Repo) deriveFrom(ctx context.Context, tx *store.Tx, name string, commit store.ID, steps []string,
	countOnly bool, shelves ...lens.Shelf) ([]Derived, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	parent, err := source.OfCommit(r.store, name, commit, r.Options())
	if err != nil {
		return nil, err
	}
	prepared, err := parent.LensParent()
	if err != nil {
		return nil, err
	}
	var variants []*variant
	err = corpus.Map(ctx, steps, func(step string) (*lens.Lens, error) {
		return lens.Prepare(ctx, step, prepared, shelves...)
	}, func(l *lens.Lens) error {
		variants = append(variants, &variant{lens: l, report: l.NewReport()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	files, err := parent.Digests(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.runLenses(ctx, tx.PutVariant, parent, files, variants, countOnly); err != nil {
		return nil, err
	}
	var results []Derived
	fingerprint := source.Summarize(files).Fingerprint
	err = corpus.Map(ctx, variants, func(v *variant) (Derived, error) {
		return r.storeVariant(tx, parent, fingerprint, files, v)
	}, func(d Derived) error {
		results = append(results, d)
		return nil
	})
	return results, err
}

// putVariant stores a changed document, or only works out its id.
type putVariant func(base *store.Base, data []byte) (store.ID, error)

func (r *Repo) runLenses(ctx context.Context, put putVariant, parent *source.Source, files []source.FileDigest,
	variants []*variant, countOnly bool) error {
	var positions []int
	names := make([]corpus.Name, len(files))
	for i, f := range files {
		var role tree.Role
		role, names[i] = tree.Classify(f.Path)
		if role == tree.DocumentFile && slices.ContainsFunc(variants, func(v *variant) bool {
			return v.lens.Skips == nil || !v.lens.Skips(f.Split)
		}) {
			positions = append(positions, i)
		}
	}
	slices.SortFunc(positions, func(a, b int) int { return names[a].Compare(names[b]) })
	done := 0
	return corpus.Map(ctx, positions, func(position int) ([]variant, error) {
		return r.varyDocument(put, parent, files[position].Entry, position, variants, countOnly)
	}, func(parts []variant) error {
		for i, part := range parts {
			variants[i].report.Add(part.report)
			variants[i].changed = append(variants[i].changed, part.changed...)
		}
		done++
		r.progress("deriving", done, len(positions))
		return nil
	})
}

// varyDocument returns one document's part of each variant.
func (r *Repo) varyDocument(put putVariant, parent *source.Source, file store.Entry, position int, variants []*variant,
	countOnly bool) ([]variant, error) {
	stored, err := r.store.Blob(file.ID)
	if err != nil {
		return nil, err
	}
	entry, err := tree.Entry(parent.StoredFile(file), nil)
	if err != nil {
		return nil, err
	}
	d, err := entry.Load()
	if err != nil {
		return nil, err
	}
	d.NILs = parent.Meta.List(metadata.NILIRIs)
	base, parts := store.NewBase(stored), make([]variant, len(variants))
	var data []byte
	for i, v := range variants {
		parts[i].report.CountOnly = countOnly || v.lens.Skips != nil // a grid of noise would list millions of picks
		if result := v.lens.Run(d, &parts[i].report); result != d {
			data = nif.AppendDocument(data[:0], result)
			blob, err := put(base, data)
			if err != nil {
				return nil, err
			}
			parts[i].changed = []changedFile{{position, blob, corpus.DigestOf(data, result.Counts())}}
		}
	}
	return parts, nil
}

// files returns a variant's files beside the corpus: its metadata, and the inputs that a replay needs.
func (v *variant) files(parent *source.Source, fingerprint string) map[string][]byte {
	files := map[string][]byte{metadata.Name: v.lens.Derivation(parent.Meta, fingerprint, v.report).Bytes()}
	maps.Copy(files, v.lens.Inputs)
	return files
}

// commit returns a variant's commit. All but the tree comes from the parent, so every clone gets one id.
func (v *variant) commit(parent *store.Commit, root store.ID) store.Commit {
	return store.Commit{Tree: root, Parents: []store.ID{parent.ID}, Author: parent.Author, Committer: parent.Author,
		Message: v.lens.Name}
}

func (r *Repo) storeVariant(tx *store.Tx, parent *source.Source, fingerprint string, files []source.FileDigest,
	v *variant) (Derived, error) {
	result := Derived{Name: parent.Name + "+" + v.lens.Name, Origin: v.lens.Origin, Report: v.report}
	files = slices.Clone(files)
	edits := make([]store.Entry, 0, len(v.changed)+1)
	for _, c := range v.changed {
		f := &files[c.position]
		f.ID, f.Digest = c.blob, c.digest
		edits = append(edits, f.Entry)
	}
	result.Summary, v.changed = source.Summarize(files), nil
	for path, data := range v.files(parent, fingerprint) {
		blob, err := tx.PutBlob(data)
		if err != nil {
			return result, err
		}
		edits = append(edits, store.Entry{Path: path, ID: blob})
	}
	root, err := r.store.Edit(parent.Tree, edits)
	if err != nil {
		return result, err
	}
	origin, err := r.store.Commit(parent.Commit)
	if err != nil {
		return result, err
	}
	if result.Commit, err = tx.PutCommit(v.commit(origin, root)); err != nil {
		return result, err
	}
	stored, err := source.OfTree(r.store, result.Name, root, r.Options())
	if err != nil {
		return result, err
	}
	return result, stored.RememberSummary(result.Summary)
}
