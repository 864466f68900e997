package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(cloneCommand) }

func cloneCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "clone", Category: fixCategory, ArgsUsage: "URL|DOI|ARCHIVE [DIR]",
		Usage: "make a repository from another, or from a release",
		Description: examples("A URL is a path, a git bundle, or an https or ssh address. All branches and tags come along.\n"+
			"A DOI, an archive or the URL of one gives a repository at exactly that version, verified.",
			"gild clone https://example.org/corpora/reuters.git", "gild clone ../reuters my-fixes",
			"gild clone 10.5281/zenodo.1234567 --ancestors", "gild clone standoff.zip --text Reuters-128.ttl"),
		Flags:  append(cloneReleaseFlags(), jsonFlag()),
		Action: arguments(1, 2, e.clone),
	}
}

// clone chooses how to clone by what its first argument is.
func (e *env) clone(c *cli.Context) error {
	if clonesRelease(c) {
		return e.cloneRelease(c)
	}
	return e.cloneRepository(c)
}

func (e *env) cloneRepository(c *cli.Context) error {
	address := c.Args().First()
	dir := cmp.Or(c.Args().Get(1), repo.NameOf(address))
	r, fetched, err := repo.Clone(c.Context, address, dir, e.warnings)
	if err != nil {
		return err
	}
	head, err := e.adopt(r).History.Head()
	if err != nil {
		return err
	}
	meta, err := r.MetaAt(head.Commit)
	if err != nil {
		return err
	}
	result := struct {
		Path   string   `json:"path"`
		Branch string   `json:"branch"`
		Commit store.ID `json:"commit,omitzero"`
		repo.Fetched
	}{r.Root(), strings.TrimPrefix(head.Branch, store.BranchPrefix), head.Commit, fetched}
	return e.report(result, func() {
		if head.Commit.IsZero() {
			e.Printf("Cloned an empty repository into %s. Name its corpus with `gild init` there.", dir)
			return
		}
		e.Printf("Cloned %s into %s, with %s. On branch %s, at %s.",
			cmp.Or(meta.Text(metadata.CorpusName), fetched.Remote.URL), dir, text.Count(len(fetched.Tags), "tag"),
			render.Bold(result.Branch), render.Yellow(head.Commit.Short()))
	})
}
