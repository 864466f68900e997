package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// planForge finds the project.
func (p *run) planForge() error {
	if p.opts.Record != "" || p.opts.NewRecord || p.opts.Community != "" {
		return problem.New("--record, --new-record and --community are about records on Zenodo").
			Hint("leave them out for %s", p.opts.To)
	}
	if p.opts.Project == "" {
		p.opts.Project = projectIn(p.repo.History.Config("remote.origin.url"), p.base)
	}
	p.opts.Project = strings.Trim(p.opts.Project, "/")
	if p.opts.Project == "" {
		return problem.New("the remote origin is no project on %s", httpclient.Origin(p.base)).
			Hint("name one with --repo OWNER/NAME")
	}
	return nil
}

// notes returns the name and the text of a release on a forge.
func (p *run) notes() (name, body string) {
	name, body = p.title(), p.built[0].Citation.Description
	if !p.standsAlone() {
		name += " " + p.built[0].Citation.Version
	}
	for _, r := range p.built {
		body += "\n\n" + text.Markdown(strings.TrimSpace(facts(r))) + " `" + r.Summary.Fingerprint + "`"
	}
	return name, body
}

// checkTag refuses a tag that the forge has on another commit, since a release belongs to the forge's own.
func (p *run) checkTag(there string) error {
	if there == p.Commit.String() {
		return nil
	}
	return problem.New("the tag %s of %s is on the commit %.7s, and ours is on %s", p.Tag, p.opts.Project, there,
		p.Commit.Short()).Hint("give your version a tag of its own, push that, and publish it")
}

// isLatest reports whether the version may be the project's latest, given the tags of its public releases.
func (p *run) isLatest(released []string) bool {
	return !p.standsAlone() && !slices.ContainsFunc(released, func(tag string) bool {
		commit := p.tagged(tag)
		if commit.IsZero() || strings.Contains(tag, "+") {
			return false
		}
		earlier, err := p.repo.History.IsAncestor(commit, p.Commit)
		return err != nil || !earlier
	})
}

// projectIn returns the path in a git URL, if that is on the host of an API.
func projectIn(remote, api string) string {
	if !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	u, err := url.Parse(remote)
	base, baseErr := url.Parse(api)
	if errors.Join(err, baseErr) != nil || !strings.EqualFold(u.Hostname(), strings.TrimPrefix(base.Hostname(), "api.")) {
		return ""
	}
	return strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")
}

// holds reports whether a download has the bytes of an archive.
func (p *run) holds(ctx context.Context, link string, file *packed) (bool, error) {
	raw := *p.client
	raw.Headers = map[string]string{"Accept": "application/octet-stream"}
	response, err := raw.send(ctx, http.MethodGet, link, nil)
	if err != nil {
		return false, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, io.LimitReader(response.Body, file.Size+1))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return false, httpclient.Passing("reading the upload back: %v", err)
	}
	return hex.EncodeToString(sum.Sum(nil)) == file.SHA256, nil
}

func (p *run) notPushed(err error) error {
	if httpclient.StatusOf(err) != http.StatusUnprocessableEntity {
		return err
	}
	return p.pushFirst(err)
}

func (p *run) pushFirst(err error) error {
	return problem.New("%w", err).
		Hint("%s must have the tag %s first: run `gild push`, and then this command again", p.opts.Project, p.Tag)
}

func (p *run) otherBytes() error {
	return problem.New("the release %s of %s has another file called %s", p.Tag, p.opts.Project, p.File.Name).
		Hint("gild replaces nothing that is public; remove the file there, or publish under a new tag")
}
