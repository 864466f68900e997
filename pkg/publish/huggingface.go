package publish

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

// On Hugging Face a release is the files of a dataset repository under a tag, and its draft is a pull request.

const (
	hubMain = "main"
	// hubOthers is the branch of the versions that are not the latest, so that main keeps that one.
	hubOthers = "other-versions"
)

func connectHub(c *client, _ string) { c.TokenHeader, c.TokenPrefix = "Authorization", "Bearer " }

func (p *run) planHub() error {
	if p.opts.Record != "" || p.opts.NewRecord || p.opts.Community != "" {
		return problem.New("--record, --new-record and --community are about records on Zenodo").
			Hint("leave them out for %s", p.opts.To)
	}
	if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(p.opts.Project) {
		return problem.New("a dataset repository is called OWNER/NAME").Hint("name it with --repo")
	}
	p.Page = p.base + "/datasets/" + p.opts.Project
	p.URL = p.Page + "/tree/" + url.PathEscape(p.hubTag())
	return nil
}

func (p *run) hubTag() string {
	if p.several() {
		return cite.Slug(p.label(p.Tag))
	}
	return p.Tag
}

func (p *run) describeHub() {
	name, body := p.notes()
	p.Request = object{"summary": name, "description": body}
}

func (p *run) hubAPI() string { return "/api/datasets/" + p.opts.Project }

// hubRefs holds the commits of a repository's branches and tags, by their names.
type hubRefs struct{ branches, tags map[string]string }

// hubRefs lists the repository, which it first makes if there is none.
func (p *run) hubRefs(ctx context.Context) (hubRefs, error) {
	var listed struct {
		Branches, Tags []struct{ Name, TargetCommit string }
	}
	err := p.call(ctx, http.MethodGet, p.hubAPI()+"/refs", nil, &listed)
	if isGone(err) {
		owner, name, _ := strings.Cut(p.opts.Project, "/")
		err = p.call(ctx, http.MethodPost, "/api/repos/create",
			object{"type": "dataset", "organization": owner, "name": name}, nil)
		if err == nil || httpclient.StatusOf(err) == http.StatusConflict {
			err = p.call(ctx, http.MethodGet, p.hubAPI()+"/refs", nil, &listed)
		}
	}
	refs := hubRefs{map[string]string{}, map[string]string{}}
	for _, branch := range listed.Branches {
		refs.branches[branch.Name] = branch.TargetCommit
	}
	for _, tag := range listed.Tags {
		refs.tags[tag.Name] = tag.TargetCommit
	}
	return refs, err
}

func (p *run) sendHub(ctx context.Context) error {
	file, err := p.pack(ctx)
	if err != nil {
		return err
	}
	refs, err := p.hubRefs(ctx)
	if err != nil {
		return err
	}
	if commit, exists := refs.tags[p.hubTag()]; exists {
		return p.takeHubTag(ctx, commit)
	}
	branch, err := p.hubBranch(ctx, refs)
	if err != nil {
		return err
	}
	head := refs.branches[branch]
	there, err := p.hubHolds(ctx, head)
	if err != nil {
		return err
	}
	if !there {
		if head, err = p.bringToHub(ctx, branch, head, file); err != nil {
			return err
		}
	}
	if !p.opts.Confirm {
		p.State = Draft
		return nil
	}
	if err := p.call(ctx, http.MethodPost, p.hubAPI()+"/tag/"+head, object{"tag": p.hubTag(), "message": p.title()},
		nil); err != nil {
		if httpclient.StatusOf(err) == http.StatusConflict {
			return httpclient.Passing("the tag %s has just been made", p.hubTag())
		}
		return err
	}
	p.State = Published
	return nil
}

// takeHubTag accepts a tag that is there already if it has this version, since gild moves none.
func (p *run) takeHubTag(ctx context.Context, commit string) error {
	readme, err := p.hubFile(ctx, commit, tree.Readme)
	if err != nil {
		return err
	}
	citation, err := p.hubFile(ctx, commit, cite.CFFName)
	if err != nil {
		return err
	}
	if p.several() {
		citation = readme
	}
	if !bytes.Contains(citation, []byte(p.Fingerprint)) {
		return problem.New("%s has a tag %s already, with another corpus", p.opts.Project, p.hubTag()).
			Hint("give your version a tag of its own, and publish that")
	}
	p.State = Published
	return nil
}

func (p *run) hubBranch(ctx context.Context, refs hubRefs) (string, error) {
	if len(refs.tags) == 0 || p.isLatest(slices.Collect(maps.Keys(refs.tags))) {
		return hubMain, nil
	}
	if refs.branches[hubOthers] != "" {
		return hubOthers, nil
	}
	refs.branches[hubOthers] = refs.branches[hubMain]
	return hubOthers, p.call(ctx, http.MethodPost, p.hubAPI()+"/branch/"+hubOthers,
		object{"startingPoint": refs.branches[hubMain]}, nil)
}

// bringToHub opens or corrects the pull request. With Confirm it merges that, or commits straight
// to the branch if there is none, and returns the commit that has the files.
func (p *run) bringToHub(ctx context.Context, branch, head string, file *packed) (string, error) {
	open, err := p.hubRequestIsOpen(ctx)
	if err != nil {
		return "", err
	}
	request := "refs/pr/" + p.journal.Draft
	held := false
	if open {
		if held, err = p.hubHolds(ctx, request); err == nil {
			err = cmp.Or(p.checkDraft(), p.checkArchive(file, held))
		}
	}
	if err != nil {
		return "", err
	}
	var made hubCommit
	switch {
	case open && held:
	case open:
		_, err = p.commitToHub(ctx, request, request, "")
	case p.opts.Confirm:
		made, err = p.commitToHub(ctx, branch, head, "")
		return made.CommitOid, err
	default:
		if made, err = p.commitToHub(ctx, branch, head, "?create_pr=1"); err == nil {
			err = p.remember(ctx, func(j *journal) { j.Draft = path.Base(made.PullRequestURL) })
		}
	}
	if err != nil {
		return "", err
	}
	if !p.opts.Confirm {
		p.Page = p.base + "/datasets/" + p.opts.Project + "/discussions/" + p.journal.Draft
		return head, p.complete(ctx, file)
	}
	return p.mergeOnHub(ctx, branch)
}

func (p *run) hubRequest() string {
	return p.hubAPI() + "/discussions/" + url.PathEscape(p.journal.Draft)
}

// hubRequestIsOpen forgets a pull request that is closed or gone.
func (p *run) hubRequestIsOpen(ctx context.Context) (bool, error) {
	if !p.journal.isOpen() {
		return false, nil
	}
	var request struct{ Status string }
	if err := p.call(ctx, http.MethodGet, p.hubRequest(), nil, &request); err != nil && !isGone(err) {
		return false, err
	}
	if request.Status == "open" || request.Status == "draft" {
		return true, nil
	}
	date := p.Date // the files have been packed with it
	err := p.forgetDraft(ctx)
	p.Date = date
	return false, err
}

func (p *run) mergeOnHub(ctx context.Context, branch string) (string, error) {
	if err := p.call(ctx, http.MethodPost, p.hubRequest()+"/merge", object{}, nil); err != nil {
		return "", err
	}
	refs, err := p.hubRefs(ctx)
	if err != nil {
		return "", err
	}
	held, err := p.hubHolds(ctx, refs.branches[branch])
	if err == nil && !held {
		err = httpclient.Passing("the branch %s does not have the merged files", branch)
	}
	return refs.branches[branch], err
}

func (p *run) discardHub(ctx context.Context) error {
	if !p.journal.isOpen() {
		return p.noDraft(ctx)
	}
	if err := p.call(ctx, http.MethodPost, p.hubRequest()+"/status", object{"status": "closed"}, nil); err != nil &&
		!isGone(err) {
		return err
	}
	return p.discarded(ctx)
}
