package publish

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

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

func (p *run) planGitLab() error {
	err := p.planForge()
	if err == nil && !p.opts.Confirm && !p.opts.DryRun {
		err = problem.New("GitLab has no drafts, so what is sent is public at once").
			Hint("see what would be sent with --dry-run, and send it with --confirm")
	}
	p.URL = p.gitlabProject() + "/packages/generic/corpus/" + cite.Slug(p.Tag) + "/" + p.File.Name
	return err
}

func (p *run) describeGitLab() {
	name, body := p.notes()
	p.Request = object{"tag_name": p.Tag, "name": name, "description": body,
		"assets": object{"links": []gitlabLink{p.gitlabLink()}}}
}

func (p *run) checkGitLabTag(ctx context.Context) error {
	var tag struct{ Commit struct{ ID string } }
	err := p.call(ctx, http.MethodGet, p.gitlabProject()+"/repository/tags/"+url.PathEscape(p.Tag), nil, &tag)
	switch {
	case isGone(err):
		return p.pushFirst(err)
	case err != nil:
		return err
	}
	return p.checkTag(tag.Commit.ID)
}

// yieldLatest dates a derived or older version just before the newest release, since GitLab's latest goes by date.
func (p *run) yieldLatest(ctx context.Context) error {
	var newest []struct {
		Tag      string    `json:"tag_name"`
		Released time.Time `json:"released_at"`
	}
	err := p.call(ctx, http.MethodGet, p.gitlabProject()+"/releases?per_page=1", nil, &newest)
	if err != nil && !isGone(err) {
		return err
	}
	if len(newest) > 0 && !p.isLatest([]string{newest[0].Tag}) {
		p.Request.(object)["released_at"] = newest[0].Released.Add(-time.Second).Format(time.RFC3339)
	}
	return nil
}

func (p *run) sendGitLab(ctx context.Context) error {
	if err := p.checkGitLabTag(ctx); err != nil {
		return err
	}
	if err := p.yieldLatest(ctx); err != nil {
		return err
	}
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
