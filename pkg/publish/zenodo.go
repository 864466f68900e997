package publish

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

func (p *run) planZenodo(ctx context.Context) (err error) {
	if p.opts.Project != "" {
		return problem.New("--repo names a project on GitHub or GitLab").Hint("leave it out for Zenodo")
	}
	if p.NewVersionOf, err = p.chooseRecord(); err != nil {
		return err
	}
	return p.describe(ctx)
}

// describe makes the record's metadata.
func (p *run) describe(ctx context.Context) error {
	citation, err := p.plan.Citation(ctx, p.Publication)
	if err != nil {
		return err
	}
	publisher := "Zenodo"
	if u, err := url.Parse(p.base); err == nil && !strings.HasSuffix(u.Hostname(), "zenodo.org") {
		publisher = u.Hostname()
	}
	citation.Date = p.Date
	p.Request = recordBody(citation, publisher)
	return nil
}

func (p *run) sendZenodo(ctx context.Context) error {
	draft, err := p.resume(ctx)
	if err == nil && draft == nil {
		draft, err = p.begin(ctx)
	}
	if err != nil {
		return err
	}
	if draft.Published {
		return p.finished(draft)
	}
	if draft.doi() == "" {
		if err := p.call(ctx, http.MethodPost, draft.path()+"/draft/pids/doi", nil, draft); err != nil {
			return err
		}
		if draft.doi() == "" {
			return httpclient.Passing("the draft %s got no DOI. %s", draft.ID, p.Redact(complaints(draft.Errors)))
		}
	}
	p.locate(draft, p.File.Name)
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
		return p.finished(&published)
	} else if err == nil || isGone(err) {
		return httpclient.Passing("the record %s is not public yet: %v", draft.ID, cmp.Or(err, readErr))
	}
	return err
}

func (p *run) locate(r *record, key string) {
	p.DOI, p.Page, p.URL = r.doi(), r.Links.Page, p.base+r.path()+"/files/"+url.PathEscape(key)+"/content"
}

// finished takes a published record that holds this version's archive.
func (p *run) finished(r *record) error {
	for key, file := range r.Files.Entries {
		if file.Checksum == "md5:"+p.journal.MD5 {
			p.locate(r, key)
			p.State = Published
			if p.File.MD5 != p.journal.MD5 { // an earlier run sent it
				p.File = File{Name: key, Size: file.Size, MD5: p.journal.MD5}
			}
			return nil
		}
	}
	return problem.New("the record %s is published, but does not hold the archive that gild sent", r.doi()).
		Hint("look at %s; `gild release %s --url URL` records where the right archive is", r.Links.Page, p.Tag)
}

// isOurs reports whether a record describes this version.
func (p *run) isOurs(r *record) bool {
	sent, _ := p.Request.(object)["metadata"].(object)
	return strings.Contains(r.Metadata.Description, p.Fingerprint) && r.Metadata.Version == sent["version"]
}

// resume returns the draft of an earlier run, or the record that has become of it. It returns nil if there is neither.
func (p *run) resume(ctx context.Context) (*record, error) {
	if p.journal.Draft == "" {
		return nil, nil
	}
	found := &record{ID: p.journal.Draft}
	err := p.call(ctx, http.MethodGet, found.path(), nil, found)
	if err == nil && found.Published {
		if p.isOurs(found) || p.finished(found) == nil {
			return found, nil
		}
		// A record has one open draft, and another version has taken that over.
		if err := p.forgetDraft(ctx); err != nil {
			return nil, err
		}
		return nil, p.planZenodo(ctx)
	}
	if err == nil || isGone(err) {
		err = p.call(ctx, http.MethodGet, found.path()+"/draft", nil, found)
	}
	switch {
	case isGone(err): // discarded, unless it was published between the two requests
		if err := p.call(ctx, http.MethodGet, found.path(), nil, nil); !isGone(err) {
			return nil, cmp.Or(err, httpclient.Passing("the record %s has just been published", found.ID))
		}
		return nil, p.forgetDraft(ctx)
	case err != nil:
		return nil, err
	case p.journal.Continues != p.NewVersionOf && !p.continues(found):
		return nil, problem.New("%s has a draft already, which belongs to another record than you ask for", p.Tag).
			Hint("go on with it by leaving out --record and --new-record, or discard it at %s", found.Links.Page)
	}
	return found, nil
}

// continues reports whether a draft belongs to the record that the user has named by its concept DOI.
func (p *run) continues(draft *record) bool {
	return p.NewVersionOf != "" && strings.EqualFold(draft.Parent.PIDs.DOI.Identifier, p.NewVersionOf)
}

func (p *run) forgetDraft(ctx context.Context) error {
	return p.remember(ctx, func(j *journal) { j.Begun, j.Draft, j.Concept, j.MD5 = false, "", "", "" })
}

// begin gets a draft. Asking for a new version twice gives one draft, but asking for a new record twice gives two.
func (p *run) begin(ctx context.Context) (*record, error) {
	draft, err := p.lostDraft(ctx)
	if err == nil {
		err = p.remember(ctx, func(j *journal) { j.Begun, j.Continues = true, p.NewVersionOf })
	}
	switch {
	case err != nil || draft.ID != "":
	case p.NewVersionOf == "":
		err = p.call(ctx, http.MethodPost, "/records", p.Request, draft)
	default:
		var earlier *record
		if earlier, err = p.recordOf(ctx, p.NewVersionOf); err == nil {
			err = p.call(ctx, http.MethodPost, earlier.path()+"/versions", nil, draft)
		}
	}
	if err == nil && draft.ID == "" {
		err = httpclient.Passing("the host made no draft. %s", p.Redact(complaints(draft.Errors)))
	}
	if err != nil {
		return nil, err
	}
	return draft, p.remember(ctx, func(j *journal) { j.Draft, j.Concept = draft.ID, cmp.Or(draft.Parent.ID, draft.ID) })
}

// lostDraft looks among the user's drafts for one whose making was not answered. It returns an empty record if there is none.
func (p *run) lostDraft(ctx context.Context) (*record, error) {
	if !p.journal.Begun || p.NewVersionOf != "" {
		return &record{}, nil
	}
	var own searchResult
	err := p.call(ctx, http.MethodGet, "/user/records?sort=newest&size=100", nil, &own)
	for i := range own.Hits.Hits {
		if r := &own.Hits.Hits[i]; !r.Published && r.Versions.Index <= 1 && p.isOurs(r) {
			return r, nil
		}
	}
	if status := httpclient.StatusOf(err); status/100 == 4 && status != http.StatusTooManyRequests {
		err = nil // at worst that leaves an empty draft, which has no DOI
	}
	return &record{}, err
}

// fill gives a draft this version's metadata and archive, and no other file.
// A complete draft is left alone, so that what the user has added on its web page stays.
func (p *run) fill(ctx context.Context, draft *record) error {
	file, err := p.pack(ctx)
	if err == nil {
		err = p.describe(ctx)
	}
	if err != nil {
		return err
	}
	var listed struct{ Entries []entry }
	files := draft.path() + "/draft/files"
	if err := p.call(ctx, http.MethodGet, files, nil, &listed); err != nil {
		return err
	}
	uploaded := false
	for _, e := range listed.Entries {
		if e.Key == file.Name && e.Status == "completed" && e.Checksum == "md5:"+file.MD5 {
			uploaded = true
		} else if err := p.call(ctx, http.MethodDelete, files+"/"+url.PathEscape(e.Key), nil, nil); err != nil &&
			!isGone(err) {
			return err
		}
	}
	if uploaded && p.journal.MD5 == file.MD5 && p.isOurs(draft) {
		return nil
	}
	var answer record
	if err := p.call(ctx, http.MethodPut, draft.path()+"/draft", p.Request, &answer); err != nil {
		return err
	}
	if dropped := complaints(answer.Errors); dropped != "" {
		return problem.New("the host dropped part of the description: %s", p.Redact(dropped)).
			Hint("run the command again; if this stays, correct METADATA.yaml and publish the new version")
	}
	if !uploaded {
		if err := p.upload(ctx, files, file); err != nil {
			return err
		}
	}
	return p.remember(ctx, func(j *journal) { j.MD5 = file.MD5 })
}

func (p *run) upload(ctx context.Context, files string, file *packed) error {
	key := files + "/" + url.PathEscape(file.Name)
	var stored entry
	for _, step := range []struct {
		method, path string
		body         any
	}{{http.MethodPost, files, []object{{"key": file.Name}}}, {http.MethodPut, key + "/content", file},
		{http.MethodPost, key + "/commit", nil}} {
		if err := p.call(ctx, step.method, step.path, step.body, &stored); err != nil {
			return err
		}
		if broken := complaints(stored.Errors); broken != "" {
			return httpclient.Passing("the upload of %s broke: %s", file.Name, p.Redact(broken))
		}
	}
	if stored.Checksum != "md5:"+file.MD5 || stored.Size != file.Size {
		return httpclient.Passing("the host holds %d bytes with %s, but gild sent %d with md5:%s", stored.Size,
			p.Redact(stored.Checksum), file.Size, file.MD5)
	}
	return nil
}
