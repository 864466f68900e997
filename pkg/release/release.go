// Package release packs a version for publishing.
package release

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Release is a version, ready to be written with archive.Write.
type Release struct {
	Version string
	Meta    *metadata.File
	Summary corpus.Summary
	Files   []format.File
}

// Build packs a version of a repository. The same version gives the same files.
func Build(ctx context.Context, r *repo.Repo, version *source.Source) (*Release, error) {
	meta, err := version.FullMeta(ctx)
	if err != nil {
		return nil, err
	}
	if err := check(version.Name, meta); err != nil {
		return nil, err
	}
	if err := updateLineage(r, version, meta); err != nil {
		return nil, err
	}
	release := &Release{Version: version.Name, Meta: meta}
	if release.Summary, err = version.Summary(ctx); err != nil {
		return nil, err
	}
	files, err := version.Files(ctx)
	if err != nil {
		return nil, err
	}
	readme, err := version.File(tree.Readme)
	if readme == nil || string(readme) == repo.StubReadme {
		readme = release.readme()
	}
	release.Files = append(slices.DeleteFunc(files, func(f format.File) bool { return !strings.HasPrefix(f.Path, tree.Folder+"/") }),
		format.InMemory(metadata.Name, meta.Bytes()), format.InMemory(tree.Readme, readme))
	return release, err
}

// check gives all the reasons against a release at once.
func check(name string, meta *metadata.File) error {
	var reasons []string
	for _, key := range []string{metadata.CorpusName, metadata.Creator} {
		if meta.Text(key) == "" {
			reasons = append(reasons, metadata.Name+" has no "+key)
		}
	}
	for _, fault := range meta.Faults() {
		reasons = append(reasons, fault.Error())
	}
	if !meta.MayPassOnText() {
		reasons = append(reasons, "its text may not be passed on (text_redistributable)")
	}
	if len(reasons) == 0 {
		return nil
	}
	return problem.New("%s cannot be released:\n  %s", name, strings.Join(reasons, "\n  ")).Hint("set each with `gild meta KEY VALUE`, commit, and release the new version")
}

// updateLineage takes in the publications that have been recorded since the version was.
func updateLineage(r *repo.Repo, version *source.Source, meta *metadata.File) error {
	parent := version.Parent
	if version.Lens == nil {
		c, err := r.Store.Commit(version.Commit)
		if err != nil || len(c.Parents) == 0 {
			return err
		}
		if meta.Get(metadata.Derivation) == nil || !strings.HasPrefix(meta.Text(metadata.ParentCorpusURL), lens.FingerprintURN) {
			return r.UpdateLineage(meta, c)
		}
		if parent, err = r.Version(c.Parents[0]); err != nil {
			return err
		}
	}
	publications, err := r.Publications()
	if i := slices.IndexFunc(publications, func(p repo.Publication) bool { return p.Commit == parent.Commit }); i >= 0 {
		meta.Set(metadata.ParentCorpusURL, publications[i].URL)
	}
	return err
}
