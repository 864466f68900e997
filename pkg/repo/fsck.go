package repo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/store"
)

// Health is the result of reading a whole repository.
type Health struct {
	Sound   bool `json:"sound"`
	Objects int  `json:"objects"`
	// Files says what is wrong with each damaged file in .git.
	Files    map[string]string `json:"files"`
	Versions []DamagedVersion  `json:"versions"`
}

// DamagedVersion is a version that cannot be read whole. With no documents and no files, none of it can.
type DamagedVersion struct {
	// Name is its tags and branches, or else the start of its commit id.
	Name      string   `json:"name"`
	Commit    store.ID `json:"commit"`
	Documents []string `json:"documents"`
	// Files are the other files, and whole folders, that are lost.
	Files []string `json:"files"`
}

// Fsck checks every stored byte, and names the versions and documents that damage touches.
func (r *Repo) Fsck(ctx context.Context) (Health, error) {
	damage, err := r.store.Check(ctx, func(done, total int) { r.progress("checking", done, total) })
	health := Health{len(damage.Files)+len(damage.Commits) == 0, damage.Objects, damage.Files, []DamagedVersion{}}
	if err != nil || health.Sound {
		return health, err
	}
	names := map[store.ID][]string{}
	for _, prefix := range []string{store.TagPrefix, store.BranchPrefix} {
		refs, _ := r.store.Refs(prefix) // a ref that cannot be read is among the files
		for _, ref := range refs {
			commit, _, _ := r.store.Peel(ref.ID)
			commit = cmp.Or(commit, ref.ID)
			names[commit] = append(names[commit], strings.TrimPrefix(ref.Name, prefix))
		}
	}
	for commit, paths := range damage.Commits {
		v := DamagedVersion{cmp.Or(strings.Join(names[commit], ", "), commit.Short()), commit, []string{}, []string{}}
		for _, path := range paths {
			if role, name := tree.Classify(path); role == tree.DocumentFile {
				v.Documents = append(v.Documents, name.String())
			} else if path != "" {
				v.Files = append(v.Files, path)
			}
		}
		health.Versions = append(health.Versions, v)
	}
	slices.SortFunc(health.Versions, func(a, b DamagedVersion) int { return corpus.CompareIDs(a.Name, b.Name) })
	return health, nil
}
