package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

// planForge finds the project, and makes the release's title and notes.
func (p *run) planForge(ctx context.Context) (title, notes string, err error) {
	if p.opts.Record != "" || p.opts.NewRecord {
		return "", "", problem.New("--record and --new-record choose a record on Zenodo").
			Hint("leave them out for %s", p.opts.To)
	}
	if p.opts.Project == "" {
		p.opts.Project = projectIn(p.repo.History.Config("remote.origin.url"), p.base)
	}
	p.opts.Project = strings.Trim(p.opts.Project, "/")
	if p.opts.Project == "" {
		return "", "", problem.New("the remote origin is no project on %s", httpclient.Origin(p.base)).
			Hint("name one with --repo OWNER/NAME")
	}
	citation, err := p.plan.Citation(ctx, p.Publication)
	if err != nil {
		return "", "", err
	}
	return citation.Title + " " + citation.Version, citation.Description + "\n\nFingerprint: `" + p.Fingerprint + "`", nil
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
	return problem.New("%w", err).
		Hint("%s must have the tag %s first: run `gild push`, and then this command again", p.opts.Project, p.Tag)
}

func (p *run) otherBytes() error {
	return problem.New("the release %s of %s has another file called %s", p.Tag, p.opts.Project, p.File.Name).
		Hint("gild replaces nothing that is public; remove the file there, or publish under a new tag")
}
