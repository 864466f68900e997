package publish

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

const githubAPI = "https://api.github.com"

func connectGitHub(c *client, _ string) {
	c.TokenHeader, c.TokenPrefix = "Authorization", "Bearer "
	c.Headers = map[string]string{"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
	if c.base == githubAPI {
		c.Trusted["https://uploads.github.com"] = true
	}
}

type githubRelease struct {
	ID        int64
	Tag       string `json:"tag_name"`
	Draft     bool
	UploadURL string `json:"upload_url"`
	Page      string `json:"html_url"`
	Assets    []githubAsset
}

type githubAsset struct {
	ID, Size            int64
	Name, State, Digest string
}

func (p *run) planGitHub(ctx context.Context) error {
	title, notes, err := p.planForge(ctx)
	if err == nil && strings.Count(p.opts.Project, "/") != 1 {
		err = problem.New("%q is no repository on GitHub", p.opts.Project).Hint("write it as --repo OWNER/NAME")
	}
	// Without a target, GitHub would put a missing tag on its default branch.
	p.Request = object{"tag_name": p.Tag, "target_commitish": p.Commit.String(), "name": title, "body": notes,
		"draft": true}
	return err
}

func (p *run) sendGitHub(ctx context.Context) error {
	releases := "/repos/" + p.opts.Project + "/releases"
	r, err := p.githubRelease(ctx, releases)
	if err != nil {
		return err
	}
	project := r.Page[:max(strings.LastIndex(r.Page, "/releases/"), 0)]
	if project == "" {
		return httpclient.Passing("the release %s has no page", p.Tag)
	}
	p.Page, p.URL = r.Page, project+"/releases/download/"+strings.ReplaceAll(url.PathEscape(p.Tag), "+", "%2B")+"/"+
		p.File.Name
	file, err := p.pack(ctx)
	if err == nil {
		err = p.remember(ctx, func(*journal) {})
	}
	if err == nil {
		err = p.attach(ctx, releases, r, file)
	}
	if err != nil {
		return err
	}
	if r.Draft && p.opts.Confirm {
		if err := p.call(ctx, http.MethodPatch, fmt.Sprintf("%s/%d", releases, r.ID), object{"draft": false},
			r); err != nil {
			return p.notPushed(err)
		}
	}
	p.State, p.Page = Published, r.Page
	if r.Draft {
		p.State = Draft
	}
	return nil
}

// githubRelease finds the tag's release, or makes it as a draft. Only the list shows drafts.
func (p *run) githubRelease(ctx context.Context, releases string) (*githubRelease, error) {
	const perPage, lastPage = 100, 100
	for page, more := 1, true; more && page <= lastPage; page++ {
		var listed []*githubRelease
		if err := p.call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", releases, perPage, page), nil,
			&listed); err != nil {
			return nil, err
		}
		for _, r := range listed {
			if r != nil && r.Tag == p.Tag {
				return r, nil
			}
		}
		more = len(listed) == perPage
	}
	r := new(githubRelease)
	return r, p.notPushed(p.call(ctx, http.MethodPost, releases, p.Request, r))
}

// attach makes the archive an asset of a release, unless it is one.
func (p *run) attach(ctx context.Context, releases string, r *githubRelease, file *packed) error {
	matches := func(a githubAsset) (bool, error) {
		if a.State != "uploaded" || a.Size != file.Size || a.Name != file.Name || a.Digest != "" {
			return a.State == "uploaded" && a.Name == file.Name && a.Digest == "sha256:"+file.SHA256, nil
		}
		return p.holds(ctx, fmt.Sprintf("%s/assets/%d", releases, a.ID), file) // an older server states no digest
	}
	for _, a := range r.Assets {
		if a.Name != file.Name {
			continue
		}
		if same, err := matches(a); same || err != nil {
			return err
		}
		if !r.Draft && a.State == "uploaded" {
			return p.otherBytes()
		}
		if err := p.call(ctx, http.MethodDelete, fmt.Sprintf("%s/assets/%d", releases, a.ID), nil, nil); err != nil &&
			!isGone(err) {
			return err
		}
	}
	link, _, _ := strings.Cut(r.UploadURL, "{")
	switch {
	case !r.Draft && !p.opts.Confirm:
		return problem.New("the release %s is public already, so the archive would be too", p.Tag).Hint("add --confirm")
	case !p.Trusted[httpclient.Origin(link)]:
		return problem.New("the host wants the upload at %s, and the token goes to %s alone", httpclient.Origin(link),
			httpclient.Origin(p.base)).Hint("upload the archive of `gild release --url URL` by hand")
	}
	var a githubAsset
	if err := p.call(ctx, http.MethodPost, link+"?name="+url.QueryEscape(file.Name), file, &a); err != nil {
		return err
	}
	if same, err := matches(a); same || err != nil {
		return err
	}
	return httpclient.Passing("the host holds other bytes for %s than gild sent", file.Name)
}
