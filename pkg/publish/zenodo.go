package publish

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

func (p *run) planZenodo() (err error) {
	if p.opts.Project != "" {
		return problem.New("--repo names a project on GitHub or GitLab").Hint("leave it out for Zenodo")
	}
	p.NewVersionOf, err = p.chooseRecord()
	p.Community = cmp.Or(p.opts.Community, p.journal.Community)
	return err
}

func (p *run) sendZenodo(ctx context.Context) error {
	draft, err := p.resume(ctx)
	if err != nil {
		return err
	}
	if draft != nil && draft.Published {
		return p.finished(ctx, draft)
	}
	if !p.confirming() || p.Community != p.journal.Community {
		if err := p.checkTerms(ctx); err != nil {
			return err
		}
	}
	if draft == nil {
		if draft, err = p.begin(ctx); err != nil {
			return err
		}
	}
	if err := p.checkDraft(); err != nil {
		return err
	}
	if err := p.fill(ctx, draft); err != nil {
		return err
	}
	p.State = Draft
	if !p.opts.Confirm {
		return nil
	}
	err = p.call(ctx, http.MethodPost, draft.path()+"/draft/actions/publish", nil, nil)
	// A time-out may have published it, and a draft that is gone may have become the record.
	var published record
	if readErr := p.call(ctx, http.MethodGet, draft.path(), nil, &published); readErr == nil && published.Published {
		return p.finished(ctx, &published)
	} else if err == nil || isGone(err) {
		return httpclient.Passing("the record %s is not public yet: %v", draft.ID, cmp.Or(err, readErr))
	}
	return err
}

func (p *run) locate(r *record, key string) {
	p.DOI, p.Page, p.URL = r.doi(), r.Links.Page, p.base+r.path()+"/files/"+url.PathEscape(key)+"/content"
	p.ConceptDOI = r.Parent.PIDs.DOI.Identifier
}

// finished takes a published record that holds this version's archive.
func (p *run) finished(ctx context.Context, r *record) error {
	if p.journal.ref() != p.fresh.ref() {
		return problem.New("the draft of %s has been published on its page, as %s", p.journal.name(), r.doi()).
			Hint("record that with `gild publish %s --to %s`, and then publish this version under a tag of its own",
				p.journal.Commit.Short(), p.opts.To)
	}
	for key, file := range r.Files.Entries {
		if file.Checksum == "md5:"+p.journal.MD5 {
			p.locate(r, key)
			p.State = Published
			if p.File.MD5 != p.journal.MD5 { // an earlier run sent it
				p.File = File{key, file.Size, p.journal.MD5, p.journal.SHA256}
			}
			p.askCommunity(ctx, r)
			return nil
		}
	}
	return problem.New("the record %s is published, but does not hold the archive that gild sent", r.doi()).
		Hint("look at %s; `gild release %s --url URL` records where the right archive is", r.Links.Page, p.Tag)
}

// askCommunity asks for the record to be taken in. It is public whatever the answer, so a refusal is only a warning.
func (p *run) askCommunity(ctx context.Context, r *record) {
	if p.Community == "" {
		return
	}
	var answer struct{ Errors []struct{ Message string } }
	err := p.call(ctx, http.MethodPost, r.path()+"/communities", object{"communities": []object{{"id": p.Community}}},
		&answer)
	if err == nil && len(answer.Errors) > 0 {
		err = errors.New(p.Redact(answer.Errors[0].Message))
	}
	if err != nil && !strings.Contains(err.Error(), "already") {
		p.repo.Warnings.Add("community not asked", problem.Place{}, "%v; ask %s at %s", err, p.Community, p.Page)
		p.Community = ""
	}
}

// isOurs reports whether a record describes this version.
func (p *run) isOurs(r *record) bool {
	return strings.Contains(r.text("description"), p.Fingerprint) && r.text("version") == p.described()["version"]
}

// current returns the draft of an earlier run, or the record that has become of it. It returns nil if there is neither.
func (p *run) current(ctx context.Context) (*record, error) {
	found := &record{ID: p.journal.Draft}
	err := p.call(ctx, http.MethodGet, found.path(), nil, found)
	if err == nil && found.Published || err != nil && !isGone(err) {
		return found, err
	}
	if err := p.call(ctx, http.MethodGet, found.path()+"/draft", nil, found); !isGone(err) {
		return found, err
	}
	// It was discarded, unless it was published between the two requests.
	if err := p.call(ctx, http.MethodGet, found.path(), nil, nil); !isGone(err) {
		return nil, cmp.Or(err, httpclient.Passing("the record %s has just been published", found.ID))
	}
	return nil, nil
}

// resume is current for a run that sends. It forgets a draft that is gone, and chooses the record anew.
func (p *run) resume(ctx context.Context) (*record, error) {
	if p.journal.Draft == "" {
		return nil, nil
	}
	found, err := p.current(ctx)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		if err := errors.Join(p.forgetDraft(ctx), p.planZenodo()); err != nil {
			return nil, err
		}
		p.describeZenodo()
		return p.resume(ctx)
	case !found.Published && p.journal.Continues != p.NewVersionOf && !p.continues(found):
		return nil, problem.New("%s has a draft already, which belongs to another record than you ask for", p.Tag).
			Hint("go on with it by leaving out --record and --new-record, or drop it with --discard")
	}
	return found, nil
}

// continues reports whether a draft belongs to the record that the user has named by its concept DOI.
func (p *run) continues(draft *record) bool {
	return p.NewVersionOf != "" && strings.EqualFold(draft.Parent.PIDs.DOI.Identifier, p.NewVersionOf)
}

func (p *run) discardZenodo(ctx context.Context) error {
	if !p.journal.isOpen() {
		return p.noDraft(ctx)
	}
	draft, err := p.current(ctx)
	switch {
	case err != nil:
		return err
	case draft == nil:
		return p.discarded(ctx)
	case draft.Published:
		return p.isPublic()
	}
	files, err := p.filesOf(ctx, draft)
	if err != nil {
		return err
	}
	earlier := new(record)
	if p.journal.Continues != "" {
		if earlier, err = p.latestOf(ctx, p.journal.Continues); err != nil {
			return err
		}
	}
	var added []string
	for _, e := range files {
		inherited := e.Checksum != "" && e.Checksum == earlier.Files.Entries[e.Key].Checksum
		if !p.wrote(e) && !inherited {
			added = append(added, e.Key)
		}
	}
	p.Page = draft.Links.Page
	return p.discardAt(ctx, draft.path()+"/draft", added)
}
