package repo

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/store"
)

// fewDocuments is the most that a commit may change for their names to be remembered.
const fewDocuments = 256

// skip hands the suspects on to a commit's only parent if it changed none of their files, and reports that.
func (b *blamer) skip(e *LogEntry) bool {
	if b.repo.file != nil || len(e.Parents) != 1 || b.waiting[e.Parents[0]] != nil {
		return false
	}
	touched := b.repo.touchedBy(e.Commit, e.Parents[0])
	for name := range b.waiting[e.Commit] {
		if touched == nil || touched[name] {
			return false
		}
	}
	b.waiting[e.Parents[0]] = b.waiting[e.Commit]
	delete(b.waiting, e.Commit)
	return true
}

// touchedBy returns the documents whose files a commit changed, or nil if it may bear on any.
// A site blames every document, so the answer is kept.
func (r *Repo) touchedBy(commit, parent store.ID) map[corpus.Name]bool {
	if known, ok := r.touched.Load(commit); ok {
		names, _ := known.(map[corpus.Name]bool)
		return names
	}
	root, err := r.store.TreeOf(commit)
	if err != nil {
		return nil
	}
	changes, err := r.changedSince(parent, root)
	if err != nil { // the full comparison reports it
		return nil
	}
	names := map[corpus.Name]bool{}
	for _, c := range changes {
		role, name := tree.Classify(c.New.Path)
		if role == tree.OtherFile || c.New.Path == metadata.Name || len(names) == fewDocuments ||
			role == tree.DocumentFile && strings.Contains(c.New.Path, "~") { // a shortened path does not give the id
			names = nil
			break
		}
		names[name] = true
	}
	r.touched.Store(commit, names)
	return names
}
