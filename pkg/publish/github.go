package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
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
	ID         int64
	Tag        string `json:"tag_name"`
	Draft      bool
	Name, Body string
	Target     string `json:"target_commitish"`
	UploadURL  string `json:"upload_url"`
	Page       string `json:"html_url"`
	Assets     []githubAsset
}

type githubAsset struct {
	ID, Size            int64
	Name, State, Digest string
}

func (p *run) planGitHub() error {
	err := p.planForge()
	if err == nil && strings.Count(p.opts.Project, "/") != 1 {
		err = problem.New("%q is no repository on GitHub", p.opts.Project).Hint("write it as --repo OWNER/NAME")
	}
	return err
}

func (p *run) describeGitHub() {
	name, body := p.notes()
	// Without a target, GitHub would put a missing tag on its default branch.
	p.Request = object{"tag_name": p.Tag, "target_commitish": p.Commit.String(), "name": name, "body": body,
		"draft": true}
}

func (p *run) githubReleases() string { return "/repos/" + p.opts.Project + "/releases" }

func (p *run) githubPath(r *githubRelease) string {
	return fmt.Sprintf("%s/%d", p.githubReleases(), r.ID)
}

func (p *run) sendGitHub(ctx context.Context) error {
	if err := p.checkGitHubTag(ctx); err != nil {
		return err
	}
	r, public, err := p.githubRelease(ctx)
	if err == nil && p.journal.isOpen() && (r == nil || p.journal.Draft != fmt.Sprint(r.ID)) {
		err = p.forgetDraft(ctx)
	}
	if err == nil && r != nil {
		err = p.checkDraft()
	} else if err == nil {
		r = new(githubRelease)
		err = p.notPushed(p.call(ctx, http.MethodPost, p.githubReleases(), p.Request, r))
	}
	if err != nil {
		return err
	}
	project := r.Page[:max(strings.LastIndex(r.Page, "/releases/"), 0)]
	if project == "" {
		return httpclient.Passing("the release %s has no page", p.Tag)
	}
	p.Page, p.URL = r.Page, project+"/releases/download/"+strings.ReplaceAll(url.PathEscape(p.Tag), "+", "%2B")+"/"+
		p.File.Name
	if err := p.fillGitHub(ctx, r); err != nil {
		return err
	}
	if r.Draft && p.opts.Confirm {
		change := object{"draft": false, "target_commitish": p.Commit.String(),
			"make_latest": fmt.Sprint(p.isLatest(public))}
		if err := p.call(ctx, http.MethodPatch, p.githubPath(r), change, r); err != nil {
			return p.notPushed(err)
		}
	}
	p.State, p.Page = Published, r.Page
	if r.Draft {
		p.State = Draft
	}
	return nil
}

// checkGitHubTag lets a missing tag pass, since GitHub makes it on the release's target, which is our commit.
func (p *run) checkGitHubTag(ctx context.Context) error {
	var ref struct{ Object struct{ Type, SHA string } }
	git := "/repos/" + p.opts.Project + "/git/"
	err := p.call(ctx, http.MethodGet, git+"ref/tags/"+(&url.URL{Path: p.Tag}).EscapedPath(), nil, &ref)
	if isGone(err) {
		return nil
	}
	if err == nil && ref.Object.Type == "tag" {
		err = p.call(ctx, http.MethodGet, git+"tags/"+url.PathEscape(ref.Object.SHA), nil, &ref)
	}
	if err != nil {
		return err
	}
	return p.checkTag(ref.Object.SHA)
}

// githubRelease returns the tag's release or nil, and the tags of all that are public. Only the list shows drafts.
func (p *run) githubRelease(ctx context.Context) (found *githubRelease, public []string, err error) {
	const perPage, lastPage = 100, 100
	for page, more := 1, true; more && page <= lastPage; page++ {
		var listed []githubRelease
		link := fmt.Sprintf("%s?per_page=%d&page=%d", p.githubReleases(), perPage, page)
		if err := p.call(ctx, http.MethodGet, link, nil, &listed); err != nil {
			return nil, nil, err
		}
		for _, r := range listed {
			if r.Tag == p.Tag && (found == nil || fmt.Sprint(r.ID) == p.journal.Draft) {
				found = &r
			}
			if !r.Draft {
				public = append(public, r.Tag)
			}
		}
		more = len(listed) == perPage
	}
	return found, public, nil
}

// fillGitHub gives a release the archive, and a draft this version's notes.
func (p *run) fillGitHub(ctx context.Context, r *githubRelease) error {
	file, err := p.pack(ctx)
	if err != nil {
		return err
	}
	held := false
	if i := slices.IndexFunc(r.Assets, func(a githubAsset) bool { return a.Name == file.Name }); i >= 0 {
		if held, err = p.isArchive(ctx, r.Assets[i], file); err != nil {
			return err
		}
	}
	if err := p.checkArchive(file, held); err != nil || p.confirming() {
		return err
	}
	for _, a := range r.Assets {
		switch {
		case a.Name == file.Name && held:
		case p.wroteAsset(a) && (r.Draft || a.State != "uploaded"):
			err = p.call(ctx, http.MethodDelete, fmt.Sprintf("%s/assets/%d", p.githubReleases(), a.ID), nil, nil)
		case a.Name == file.Name && r.Draft:
			err = p.notOurFile()
		case a.Name == file.Name:
			err = p.otherBytes()
		}
		if err != nil && !isGone(err) {
			return err
		}
	}
	if err := p.renewNotes(ctx, r); err != nil {
		return err
	}
	if !held {
		if err := p.attach(ctx, r, file); err != nil {
			return err
		}
	}
	return p.complete(ctx, file)
}

// renewNotes replaces what gild wrote in a draft's name and text, and leaves what the owner wrote.
func (p *run) renewNotes(ctx context.Context, r *githubRelease) error {
	var was githubRelease
	_ = json.Unmarshal(p.journal.Wrote, &was) // a first run has written nothing
	name, body := p.notes()
	if r.Name != was.Name {
		name = r.Name
	}
	if held := strings.ReplaceAll(r.Body, "\r\n", "\n"); was.Body != "" && strings.Contains(held, was.Body) {
		body = strings.Replace(held, was.Body, body, 1)
	} else if held != body {
		stale := regexp.MustCompile("(?m)\n*^(Version .*)?" + fingerprintLabel + "`[0-9a-f]{64}`")
		body = stale.ReplaceAllString(held, "") + strings.TrimPrefix(body, p.built[0].Citation.Description)
	}
	if r.Draft && (name != r.Name || body != r.Body || r.Target != p.Commit.String()) {
		change := object{"tag_name": p.Tag, "name": name, "body": body, "target_commitish": p.Commit.String()}
		if err := p.call(ctx, http.MethodPatch, p.githubPath(r), change, nil); err != nil {
			return p.notPushed(err)
		}
	}
	wrote, err := json.Marshal(p.Request)
	if err != nil {
		return err
	}
	return p.remember(ctx, func(j *journal) { j.Draft, j.Wrote, j.MD5 = fmt.Sprint(r.ID), wrote, "" })
}

func (p *run) wroteAsset(a githubAsset) bool {
	j := p.journal
	return a.Name == j.File && (j.SHA256 == "" || a.Digest == "" || a.Digest == "sha256:"+j.SHA256)
}

func (p *run) isArchive(ctx context.Context, a githubAsset, file *packed) (bool, error) {
	if a.State != "uploaded" || a.Size != file.Size || a.Name != file.Name || a.Digest != "" {
		return a.State == "uploaded" && a.Name == file.Name && a.Digest == "sha256:"+file.SHA256, nil
	}
	return p.holds(ctx, fmt.Sprintf("%s/assets/%d", p.githubReleases(), a.ID), file) // an older server states no digest
}

func (p *run) discardGitHub(ctx context.Context) error {
	if !p.journal.isOpen() {
		return p.noDraft(ctx)
	}
	r, _, err := p.githubRelease(ctx)
	switch {
	case err != nil:
		return err
	case r == nil || fmt.Sprint(r.ID) != p.journal.Draft:
		return p.discarded(ctx)
	case !r.Draft:
		return p.isPublic()
	}
	var added []string
	for _, a := range slices.DeleteFunc(r.Assets, p.wroteAsset) {
		added = append(added, a.Name)
	}
	p.Page = r.Page
	return p.discardAt(ctx, p.githubPath(r), added)
}

// attach makes the archive an asset of a release.
func (p *run) attach(ctx context.Context, r *githubRelease, file *packed) error {
	link, _, _ := strings.Cut(r.UploadURL, "{")
	switch {
	case !r.Draft && !p.opts.Confirm:
		return problem.New("the release %s is public already, so the archive would be too", p.Tag).Hint("add --confirm")
	case !p.Trusted[httpclient.Origin(link)]:
		return problem.New("the host wants the upload at %s, and the token goes to %s alone", httpclient.Origin(link),
			httpclient.Origin(p.base)).Hint("upload the archive of `gild release --url URL` by hand")
	}
	if err := p.beginUpload(ctx, file); err != nil {
		return err
	}
	var a githubAsset
	if err := p.call(ctx, http.MethodPost, link+"?name="+url.QueryEscape(file.Name), file, &a); err != nil {
		return err
	}
	if same, err := p.isArchive(ctx, a, file); same || err != nil {
		return err
	}
	return httpclient.Passing("the host holds other bytes for %s than gild sent", file.Name)
}
