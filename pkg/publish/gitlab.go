package publish

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

func connectGitLab(c *client, variable string) {
	c.TokenHeader = "PRIVATE-TOKEN"
	if variable == "CI_JOB_TOKEN" {
		c.TokenHeader = "JOB-TOKEN"
	}
}

type gitlabLink struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	Type string `json:"link_type"`
}

type gitlabRelease struct {
	Assets struct{ Links []gitlabLink }
	Links  struct{ Self string } `json:"_links"`
}

func (p *run) gitlabProject() string { return p.base + "/projects/" + url.PathEscape(p.opts.Project) }

func (p *run) gitlabLink() gitlabLink { return gitlabLink{p.File.Name, p.URL, "package"} }

func (p *run) planGitLab(ctx context.Context) error {
	title, notes, err := p.planForge(ctx)
	if err == nil && !p.opts.Confirm && !p.opts.DryRun {
		err = problem.New("GitLab has no drafts, so what is sent is public at once").
			Hint("see what would be sent with --dry-run, and send it with --confirm")
	}
	p.URL = p.gitlabProject() + "/packages/generic/corpus/" + cite.Slug(p.Tag) + "/" + p.File.Name
	p.Request = object{"tag_name": p.Tag, "name": title, "description": notes,
		"assets": object{"links": []gitlabLink{p.gitlabLink()}}}
	return err
}

func (p *run) sendGitLab(ctx context.Context) error {
	file, err := p.pack(ctx)
	if err == nil {
		err = p.remember(ctx, func(*journal) {})
	}
	if err != nil {
		return err
	}
	var r gitlabRelease
	existing := p.gitlabProject() + "/releases/" + url.PathEscape(p.Tag)
	err = p.call(ctx, http.MethodGet, existing, nil, &r)
	if err != nil && !isGone(err) {
		return err
	}
	exists, linked := err == nil, slices.ContainsFunc(r.Assets.Links, func(l gitlabLink) bool { return l.URL == p.URL })
	if err := p.putPackage(ctx, file, linked); err != nil {
		return err
	}
	switch {
	case !exists:
		if err = p.call(ctx, http.MethodPost, p.gitlabProject()+"/releases", p.Request,
			&r); httpclient.StatusOf(err) == http.StatusConflict {
			err = httpclient.Passing("%v", err)
		}
	case !linked:
		err = p.call(ctx, http.MethodPost, existing+"/assets/links", p.gitlabLink(), nil)
	}
	if err == nil {
		p.State, p.Page = Published, r.Links.Self
	}
	return p.notPushed(err)
}

// putPackage uploads the archive unless it is there, since a repeat would add a duplicate.
func (p *run) putPackage(ctx context.Context, file *packed, public bool) error {
	switch same, err := p.holds(ctx, p.URL, file); {
	case same || err != nil && !isGone(err):
		return err
	case err == nil && public:
		return p.otherBytes()
	}
	if err := p.call(ctx, http.MethodPut, p.URL, file, nil); err != nil {
		return err
	}
	if same, err := p.holds(ctx, p.URL, file); same || err != nil && !isGone(err) {
		return err
	}
	return httpclient.Passing("the host holds other bytes for %s than gild sent", file.Name)
}
