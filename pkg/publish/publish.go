// Package publish sends releases to Zenodo, GitHub and GitLab, and gets them back by DOI or URL.
package publish

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// Options say where and how to publish.
type Options struct {
	Network
	// To is zenodo, zenodo-sandbox, github or gitlab.
	To string
	// Getenv gives the variable that holds the host's token.
	Getenv func(string) string
	// Confirm makes the publication, which is irreversible. Without it the run stops at a draft.
	Confirm bool
	// DryRun says what would be sent, and calls no host.
	DryRun bool
	// Record is the DOI of the Zenodo record that gets a new version. NewRecord starts one of its own.
	Record    string
	NewRecord bool
	// Project is owner/name on a forge. By default it comes from the remote origin.
	Project string
	// Ready is called when the archive has been built, and may refuse it. It may be nil.
	Ready func() error
}

// State says how far a publication has come.
type State string

// The states in which a run ends.
const (
	Planned   State = "dry_run"
	Draft     State = "draft"
	Published State = "published"
	// Existing was published before this run.
	Existing State = "already_published"
)

// File is an archive as a host gets it.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	MD5    string `json:"md5"`
	SHA256 string `json:"sha256"`
}

// Result is what a run did.
type Result struct {
	State State `json:"state"`
	repo.Publication
	API string `json:"api"`
	// Page is the web page of the draft or the publication.
	Page string `json:"page,omitempty"`
	// NewVersionOf names the Zenodo record that is continued, if one is.
	NewVersionOf string `json:"new_version_of,omitempty"`
	Fingerprint  string `json:"fingerprint"`
	File         File   `json:"file,omitzero"`
	// Request is the description that was sent, or would be.
	Request any `json:"request,omitempty"`
}

// host is one kind of service.
type host struct {
	name, api string
	// variables may hold the token; the first that is set counts.
	variables []string
	connect   func(c *client, variable string)
	// plan settles all that needs no network; send is safe to start again from any point.
	plan, send func(*run, context.Context) error
}

func hosts() []host {
	return []host{
		{"zenodo", zenodoAPI, []string{"ZENODO_TOKEN"}, connectZenodo, (*run).planZenodo, (*run).sendZenodo},
		{repo.SandboxHost, sandboxAPI, []string{"ZENODO_SANDBOX_TOKEN"}, connectZenodo, (*run).planZenodo,
			(*run).sendZenodo},
		{"github", githubAPI, []string{"GITHUB_TOKEN", "GH_TOKEN"}, connectGitHub, (*run).planGitHub, (*run).sendGitHub},
		{"gitlab", "https://gitlab.com/api/v4", []string{"GITLAB_TOKEN", "CI_JOB_TOKEN"}, connectGitLab,
			(*run).planGitLab, (*run).sendGitLab},
	}
}

// run is one call of Publish.
type run struct {
	*client
	Result
	opts    Options
	repo    *repo.Repo
	plan    *release.Plan
	journal journal
	folder  string
	last    *packed
}

// Publish sends a version to a host, and records the publication. A run that
// broke anywhere can be repeated: it goes on with the same draft.
func Publish(ctx context.Context, r *repo.Repo, plan *release.Plan, opts Options) (result Result, err error) {
	i := slices.IndexFunc(hosts(), func(h host) bool { return h.name == opts.To })
	if i < 0 {
		return result, problem.New("gild cannot publish to %q", opts.To).
			Hint("--to takes zenodo, zenodo-sandbox, github or gitlab; for any other place, `gild release --url URL` records an upload by hand")
	}
	h, p := hosts()[i], &run{client: opts.client(), opts: opts, repo: r, plan: plan}
	if err := p.start(ctx, h); err != nil || p.State == Existing {
		return p.Result, err
	}
	if p.folder, err = os.MkdirTemp("", "gild-publish-"); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(p.folder)) }()
	if err := h.plan(p, ctx); err != nil {
		return result, err
	}
	// Whatever is wrong with the archive shows before a host is called.
	if _, err := p.pack(ctx); err != nil || opts.DryRun {
		return p.Result, err
	}
	if err := p.authorize(h); err != nil {
		return result, err
	}
	if err := p.network.retrying(ctx, func() error { return h.send(p, ctx) }); err != nil {
		return result, withNextStep(err, h)
	}
	if p.State == Published {
		err = r.Update(ctx, "publish "+p.Tag+" --to "+opts.To, func(tx *store.Tx) (err error) {
			p.Publication, err = plan.Record(tx, p.Publication)
			p.journal.Published = true
			return errors.Join(err, p.journal.put(tx))
		})
	}
	return p.Result, err
}

// start finds what is known of this version on this host.
func (p *run) start(ctx context.Context, h host) (err error) {
	if p.base, err = checkAPI(cmp.Or(p.opts.API, h.api), true); err != nil {
		return err
	}
	if p.Publication, err = p.plan.Publication(""); err != nil {
		return err
	}
	citation, err := p.plan.Citation(ctx, repo.Publication{})
	if err != nil {
		return err
	}
	p.State, p.Host, p.API, p.Fingerprint = Planned, h.name, p.base, citation.Fingerprint
	p.File.Name = cite.Slug(citation.Title+" "+citation.Version) + ".zip"
	if p.journal, err = journalOf(p.repo, p.base, p.opts.Project, p.Commit); err != nil {
		return err
	}
	p.Date = cmp.Or(p.journal.Date, p.Date)
	publications, err := p.repo.Publications()
	for _, known := range publications {
		if known.Commit == p.Commit && (p.journal.Published && known.URL == p.journal.URL || p.isRecord(known) ||
			p.opts.API == "" && p.opts.Project == "" && known.Host == h.name) {
			p.State, p.Publication, p.File = Existing, known, File{}
		}
	}
	return err
}

func (p *run) authorize(h host) error {
	for _, variable := range h.variables {
		p.Token = strings.TrimSpace(p.opts.Getenv(variable))
		if p.Token != "" {
			p.Trusted = map[string]bool{httpclient.Origin(p.base): true}
			h.connect(p.client, variable)
			return nil
		}
	}
	return problem.New("there is no token for %s", h.name).
		Hint("make one in your account there, and put it into the environment variable %s", h.variables[0])
}

func withNextStep(err error, h host) error {
	switch status := httpclient.StatusOf(err); {
	case problem.HintOf(err) != "":
		return err
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return problem.New("%w", err).
			Hint("check the address, and that %s is valid and may write there; then run the same command again",
				h.variables[0])
	}
	return problem.New("%w", err).
		Hint("run the same command again: it goes on where this run stopped, and publishes nothing twice")
}

// packed is an archive on the disk.
type packed struct {
	File
	path string
	at   repo.Publication
}

// pack builds the archive for the publication as it is known so far.
func (p *run) pack(ctx context.Context) (*packed, error) {
	if p.last != nil && p.last.at == p.Publication {
		return p.last, nil
	}
	built, err := p.plan.Build(ctx, p.Publication)
	if err == nil && p.opts.Ready != nil {
		err = p.opts.Ready()
	}
	if err != nil {
		return nil, err
	}
	path := filepath.Join(p.folder, p.File.Name)
	if err := archive.Write(ctx, path, built.Files); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	weak, strong := md5.New(), sha256.New()
	p.File.Size, err = io.Copy(io.MultiWriter(weak, strong), file)
	p.File.MD5, p.File.SHA256 = hex.EncodeToString(weak.Sum(nil)), hex.EncodeToString(strong.Sum(nil))
	p.last = &packed{p.File, path, p.Publication}
	return p.last, errors.Join(err, file.Close())
}

// remember writes down, before a step that others can see, what a later run must know.
func (p *run) remember(ctx context.Context, change func(*journal)) error {
	before := p.journal
	p.journal.Date, p.journal.URL = p.Date, p.URL
	change(&p.journal)
	if p.journal == before {
		return nil
	}
	return p.repo.Update(context.WithoutCancel(ctx), "publish "+p.Tag+" --to "+p.opts.To, p.journal.put)
}
