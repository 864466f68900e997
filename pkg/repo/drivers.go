package repo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// SetUpDrivers has git merge and compare this repository's corpus through gild.
// Init and Clone do it by themselves. It writes only inside .git, which no clone takes over.
// Patterns name further files, as in .gitattributes, that hold a corpus in a format of their own.
func (r *Repo) SetUpDrivers(ctx context.Context, patterns ...string) error {
	var lines []string
	for _, pattern := range patterns {
		if pattern == "" || strings.ContainsAny(pattern, "\r\n") || pattern[0] == '!' {
			return problem.New("%q is no pattern of files", pattern).Hint("write it as in .gitattributes: 'data/*.tsv'")
		}
		pattern = filepath.ToSlash(strings.TrimPrefix(pattern, "./"))
		if strings.ContainsAny(pattern, " \t\"#") {
			pattern = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `"`
		}
		lines = append(lines, pattern+" merge=gild diff=gild")
	}
	return r.store.Update(ctx, "git-driver install", func(tx *store.Tx) error {
		return errors.Join(setUpDrivers(ctx, tx), tx.AddAttributes(ctx, lines...))
	})
}

func setUpDrivers(ctx context.Context, tx *store.Tx) error {
	driver := program() + " git-driver "
	return errors.Join(
		tx.Configure(ctx, "merge", "gild",
			store.Setting{Key: "merge.gild.name", Value: "merge by mention"},
			store.Setting{Key: "merge.gild.driver", Value: driver + "merge -- %O %A %B %P"}),
		tx.Configure(ctx, "diff", "gild", store.Setting{Key: "diff.gild.textconv", Value: driver + "text --"}),
		tx.AddAttributes(ctx,
			"/"+tree.Folder+"/**/*.ttl merge=gild diff=gild",
			"/"+tree.Folder+"/**/_order merge=gild",
			"/"+metadata.Name+" merge=gild"))
}

// program returns how git's shell finds gild: by its name, unless it is running from a place that is not on PATH.
func program() string {
	self, err := os.Executable()
	if _, notOnPath := exec.LookPath("gild"); notOnPath == nil || err != nil ||
		!strings.HasPrefix(filepath.Base(self), "gild") {
		return "gild"
	}
	return "'" + strings.ReplaceAll(filepath.ToSlash(self), "'", `'\''`) + "'"
}

// DriverOptions returns the options for a merge that git runs file by file. They follow the version that is checked out.
func (r *Repo) DriverOptions() (merge.Options, error) {
	head, err := r.store.Head()
	if err != nil {
		return merge.Options{}, err
	}
	meta, err := r.MetaAt(head.Commit)
	return merge.Options{Styles: meta.Styles(), Warnings: r.Warnings}, err
}
