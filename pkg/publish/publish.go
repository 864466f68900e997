// Package publish sends releases to Zenodo, GitHub and GitLab, and gets them back by DOI or URL.
package publish

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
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
	// Discard drops the draft that an earlier run made.
	Discard bool
	// Community is one on Zenodo that is asked to take the record in, once that is published.
	Community string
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
	Discarded State = "discarded"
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
	// ConceptDOI stands for all versions of the record. It exists once the first is published.
	ConceptDOI string `json:"concept_doi,omitempty"`
	Community  string `json:"community,omitempty"`
	// Replaces names the version whose draft this run has corrected.
	Replaces string `json:"replaces,omitempty"`
	// Versions lists the versions of an archive that has several. The other fields describe the first.
	Versions []repo.Publication `json:"versions,omitempty"`
	// Packing gives the flags that shape the archive, which --confirm must repeat.
	Packing []string `json:"packing,omitempty"`
	// Creators shows how the names were read.
	Creators    []cite.Person `json:"creators,omitempty"`
	Fingerprint string        `json:"fingerprint"`
	File        File          `json:"file,omitzero"`
	// Request is the description that was sent, or would be.
	Request any `json:"request,omitempty"`
}

// HuggingFace is the host that takes a release as a dataset.
const HuggingFace = "huggingface"

// host is one kind of service. The rules that hold on all are in draft.go.
type host struct {
	name, api string
	// variables may hold the token; the first that is set counts.
	variables []string
	connect   func(c *client, variable string)
	// plan settles all that needs no network, and describe then makes the Request from the packed versions.
	plan     func(*run) error
	describe func(*run)
	// send and discard are safe to start again from any point.
	send, discard func(*run, context.Context) error
}

func hosts() []host {
	zenodo := host{"zenodo", zenodoAPI, []string{"ZENODO_TOKEN"}, connectZenodo,
		(*run).planZenodo, (*run).describeZenodo, (*run).sendZenodo, (*run).discardZenodo}
	sandbox := zenodo
	sandbox.name, sandbox.api, sandbox.variables = repo.SandboxHost, sandboxAPI, []string{"ZENODO_SANDBOX_TOKEN"}
	return []host{
		zenodo, sandbox,
		{"github", githubAPI, []string{"GITHUB_TOKEN", "GH_TOKEN"}, connectGitHub,
			(*run).planGitHub, (*run).describeGitHub, (*run).sendGitHub, (*run).discardGitHub},
		{"gitlab", "https://gitlab.com/api/v4", []string{"GITLAB_TOKEN", "CI_JOB_TOKEN"}, connectGitLab,
			(*run).planGitLab, (*run).describeGitLab, (*run).sendGitLab, (*run).noDraft},
		{HuggingFace, "https://huggingface.co", []string{"HF_TOKEN"}, connectHub,
			(*run).planHub, (*run).describeHub, (*run).sendHub, (*run).discardHub},
	}
}

// run is one call of Publish.
type run struct {
	*client
	Result
	opts  Options
	repo  *repo.Repo
	plans []*release.Plan
	// each has the publication of each plan, less its place.
	each []repo.Publication
	// fresh is the journal of a first run, and journal the one that this run goes by.
	fresh, journal journal
	folder         string
	built          []*release.Release
	last           *packed
}

// Publish sends a version to a host, and records the publication. A run that
// broke anywhere can be repeated: it goes on with the same draft.
func Publish(ctx context.Context, r *repo.Repo, plan *release.Plan, opts Options) (Result, error) {
	return Together(ctx, r, []*release.Plan{plan}, opts)
}

// Together is Publish for one or more versions. Several go into one archive, and so get one DOI.
func Together(ctx context.Context, r *repo.Repo, plans []*release.Plan, opts Options) (result Result, err error) {
	i := slices.IndexFunc(hosts(), func(h host) bool { return h.name == opts.To })
	switch {
	case i < 0:
		return result, problem.New("gild cannot publish to %q", opts.To).
			Hint("--to takes zenodo, zenodo-sandbox, github, gitlab or huggingface; " +
				"for any other place, `gild release --url URL` records an upload by hand")
	case len(plans) == 0:
		return result, problem.New("there is no version to publish").Hint("`gild tag` lists the versions")
	case opts.Discard && (opts.Confirm || opts.DryRun):
		return result, problem.New("--discard goes with neither --confirm nor --dry-run").Hint("give one of them")
	}
	h, p := hosts()[i], &run{client: opts.client(), opts: opts, repo: r, plans: plans}
	if err := p.start(ctx, h); err != nil || p.State == Existing {
		return p.Result, err
	}
	if p.folder, err = os.MkdirTemp("", "gild-publish-"); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(p.folder)) }()
	if err := h.plan(p); err != nil {
		return result, err
	}
	step := h.discard
	if !opts.Discard {
		// Whatever is wrong with the archive shows before a host is called.
		if _, err := p.pack(ctx); err != nil {
			return result, err
		}
		h.describe(p)
		step = h.send
	}
	if opts.DryRun {
		return p.Result, nil
	}
	if err := p.authorize(h); err != nil {
		return result, err
	}
	if err := p.network.retrying(ctx, func() error { return step(p, ctx) }); err != nil {
		return result, withNextStep(err, h)
	}
	if p.State == Published {
		err = r.Update(ctx, p.operation(), p.record)
	} else if p.several() {
		p.Versions = p.placed()
	}
	return p.Result, err
}

func (p *run) operation() string { return "publish " + p.Tag + " --to " + p.opts.To }

func (p *run) several() bool { return len(p.plans) > 1 }

// standsAlone reports whether the archive is no step in the corpus's own line of versions.
func (p *run) standsAlone() bool { return p.several() || p.plans[0].Derived }

// placed returns the publication of each version, as far as it is known.
func (p *run) placed() []repo.Publication {
	all := slices.Clone(p.each)
	for i := range all {
		all[i].Host, all[i].URL, all[i].DOI, all[i].Date = p.Host, p.URL, p.DOI, p.Date
		if p.several() && p.URL != "" {
			all[i].URL += "#" + release.Folder(p.plans[i].Name)
		}
	}
	return all
}

func (p *run) record(tx *store.Tx) (err error) {
	all := p.placed()
	for i, plan := range p.plans {
		if all[i], err = plan.Record(tx, all[i]); err != nil {
			return err
		}
	}
	if p.several() {
		p.Versions = all
	} else {
		p.Publication = all[0]
	}
	p.journal.Published, p.journal.URL, p.journal.ConceptDOI = true, p.URL, p.ConceptDOI
	return p.journal.put(tx)
}

// start finds what is known of these versions on this host.
func (p *run) start(ctx context.Context, h host) (err error) {
	if p.base, err = checkAPI(cmp.Or(p.opts.API, h.api), true); err != nil {
		return err
	}
	p.fresh = journal{API: p.base, Project: p.opts.Project, Alone: p.standsAlone()}
	for _, plan := range p.plans {
		at, err := plan.Publication("")
		if err != nil {
			return err
		}
		p.each, p.fresh.Tags = append(p.each, at), append(p.fresh.Tags, at.Tag)
		p.fresh.Others, p.Packing = append(p.fresh.Others, at.Commit), append(p.Packing, plan.Packing()...)
	}
	p.Packing = slices.Compact(slices.Sorted(slices.Values(p.Packing)))
	p.Publication, p.fresh.Commit, p.fresh.Others = p.each[0], p.each[0].Commit, p.fresh.Others[1:]
	citation, err := p.plans[0].Citation(ctx, repo.Publication{})
	if err != nil {
		return err
	}
	p.State, p.Host, p.API, p.Fingerprint = Planned, h.name, p.base, citation.Fingerprint
	p.Creators, p.File.Name = citation.Creators, cite.Slug(citation.Title+" "+p.label(citation.Version))+".zip"
	if p.several() {
		p.Versions = p.placed()
	}
	if p.journal, err = journalOf(p.repo, p.fresh); err != nil {
		return err
	}
	p.Date = cmp.Or(p.journal.Date, p.Date)
	publications, err := p.repo.Publications()
	if err != nil {
		return err
	}
	for _, known := range publications {
		link, _, inPack := strings.Cut(known.URL, "#")
		onHost := p.isRecord(known) || p.opts.API == "" && p.opts.Project == "" && known.Host == h.name
		sent := p.journal.Published && link == p.journal.URL
		if known.Commit == p.Commit && (sent || onHost && !inPack && !p.several()) {
			p.State, p.Publication, p.File, p.Packing = Existing, known, File{}, nil
			p.ConceptDOI = p.journal.ConceptDOI
		}
	}
	switch {
	case p.State != Existing:
		return p.findDraft()
	case p.opts.Discard:
		return p.isPublic()
	case p.several():
		p.URL = p.journal.URL
		p.Versions = p.placed()
	}
	return nil
}

// label returns what the archive's content is called, given the name of its first version.
func (p *run) label(first string) string {
	if p.several() {
		return fmt.Sprintf("%s and %d more", first, len(p.plans)-1)
	}
	return first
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
	built, err := release.BuildAt(ctx, p.plans, p.placed())
	if err == nil && p.opts.Ready != nil {
		err = p.opts.Ready()
	}
	if err != nil {
		return nil, err
	}
	p.built = built
	path, files := filepath.Join(p.folder, p.File.Name), built[0].Files
	if p.several() {
		files = release.Together(built)
	}
	if err := archive.Write(ctx, path, files); err != nil {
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
