package main

import (
	"bytes"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

func init() { register(publishCommand) }

func publishCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "publish", Category: publishCategory, ArgsUsage: "VERSION...",
		Usage: "send a release to Zenodo, GitHub, GitLab or Hugging Face",
		Description: examples("Stops at a draft; --confirm publishes it as it was shown, which cannot be undone.\n"+
			"A run that broke can be repeated. Several versions, or a pattern, go into one archive with one DOI.\n"+
			"The token comes from ZENODO_TOKEN, ZENODO_SANDBOX_TOKEN, GITHUB_TOKEN, GITLAB_TOKEN or HF_TOKEN.",
			"gild publish v1.1 --to zenodo-sandbox", "gild publish v1.1 --to zenodo --confirm",
			"gild publish v1.1-fixed --to zenodo --new-record", "gild publish 'v1.1+noise-*' --to zenodo",
			"gild publish v1.1 --to github --repo OWNER/NAME --dry-run"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "the `HOST`: zenodo, zenodo-sandbox, github, gitlab or huggingface"},
			&cli.StringFlag{Name: "api", Usage: "the base `URL` of another InvenioRDM or of a self-hosted forge"},
			&cli.BoolFlag{Name: "confirm", Usage: "publish for good"},
			&cli.BoolFlag{Name: "discard", Usage: "drop the draft that an earlier run made"},
			&cli.StringFlag{Name: "community", Usage: "ask the Zenodo community `NAME` to take the published record in"},
			&cli.BoolFlag{Name: "dry-run", Usage: "show what would be sent, and send nothing"},
			&cli.StringFlag{Name: "record", Usage: "make a new version of the Zenodo record with this `DOI`"},
			&cli.BoolFlag{Name: "new-record", Usage: "start a Zenodo record of its own, as for a fork"},
			&cli.StringFlag{Name: "repo",
				Usage: "the project on a forge, as `OWNER/NAME` (default: that of the remote origin)"},
		}, packingFlags()...),
		Action: e.inRepo(1, many, e.publish),
	}
}

// network follows --api, and says why it waits.
func (e *env) network(c *cli.Context) publish.Network {
	return publish.Network{API: c.String("api"), Version: buildVersion(), Waiting: func(why error, d time.Duration) {
		e.Notef("%s; trying again in %s", why, d.Round(time.Second))
	}}
}

func (e *env) publish(c *cli.Context, r *repo.Repo) error {
	if c.String("to") == "" {
		return wrongUsage(c, "say where to publish, as in --to zenodo")
	}
	plans, err := e.plans(c, r, release.Options{Publishing: true, Rehearsal: c.String("to") == repo.SandboxHost,
		Dataset: c.String("to") == publish.HuggingFace})
	if err != nil {
		return err
	}
	result, err := publish.Together(c.Context, r, plans, publish.Options{
		Network: e.network(c), To: c.String("to"), Getenv: os.Getenv, Confirm: c.Bool("confirm"), DryRun: c.Bool("dry-run"),
		Record: c.String("record"), NewRecord: c.Bool("new-record"), Project: c.String("repo"), Ready: e.refusal,
		Discard: c.Bool("discard"), Community: c.String("community"),
	})
	if err != nil {
		return err
	}
	return e.report(result, func() { e.printPublished(result) })
}

func (e *env) printPublished(p publish.Result) {
	name := p.Tag
	if len(p.Versions) > 1 {
		name += " with " + text.Count(len(p.Versions)-1, "more version")
	}
	if p.State == publish.Discarded {
		e.Printf("The draft of %s is gone from %s.", render.Bold(name), p.API)
		return
	}
	e.Printf(map[publish.State]string{
		publish.Planned: "Nothing was sent. %s would go to %s:", publish.Draft: "%s is a draft on %s:",
		publish.Published: "Published %s on %s:", publish.Existing: "%s is published on %s already:",
	}[p.State], render.Bold(name), p.API)
	file := ""
	if p.File.Size > 0 {
		file = p.File.Name + ", " + text.Count(int(p.File.Size), "byte")
	}
	for _, fact := range [][2]string{{"DOI", p.DOI}, {"all versions", p.ConceptDOI}, {"new version of", p.NewVersionOf},
		{"replaces draft", p.Replaces}, {"community", p.Community}, {"page", p.Page},
		{"archive", p.URL}, {"file", file}, {"packed with", strings.Join(p.Packing, " ")},
		{"fingerprint", p.Fingerprint}} {
		if fact[1] != "" {
			e.Printf("  %-15s %s", fact[0], fact[1])
		}
	}
	if p.State == publish.Planned || p.State == publish.Draft {
		for _, creator := range p.Creators {
			e.Printf("  %-15s %s", "creator", creator.Reading())
		}
	}
	switch p.State {
	case publish.Planned:
		e.Printf("%s", bytes.TrimSpace(text.JSON(p.Request)))
	case publish.Draft:
		e.Printf("Look it over, then repeat this command with --confirm. That cannot be undone.")
	case publish.Published:
		e.Printf("`gild cite %s` prints its citation, and `gild push` shares the record of it.", p.Tag)
	case publish.Existing, publish.Discarded:
	}
}
