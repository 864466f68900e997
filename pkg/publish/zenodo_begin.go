package publish

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

// begin gets a draft. Asking for a new version twice gives one draft, but asking for a new record twice gives two.
func (p *run) begin(ctx context.Context) (*record, error) {
	if p.NewVersionOf != "" {
		return p.beginVersion(ctx)
	}
	draft, err := p.lostDraft(ctx)
	if err == nil {
		err = p.remember(ctx, func(j *journal) { j.Begun, j.Continues = true, "" })
	}
	if err == nil && draft.ID == "" {
		err = p.call(ctx, http.MethodPost, "/records", p.Request, draft)
	}
	if err != nil {
		return nil, err
	}
	return draft, p.begun(ctx, draft, func(*journal) {})
}

func (p *run) begun(ctx context.Context, draft *record, more func(*journal)) error {
	if draft.ID == "" {
		return httpclient.Passing("the host made no draft. %s", p.Redact(complaints(draft.Errors)))
	}
	return p.remember(ctx, func(j *journal) {
		j.Draft, j.Concept = draft.ID, cmp.Or(draft.Parent.ID, draft.ID)
		more(j)
	})
}

// latestOf returns the newest published version of the record that has a DOI.
func (p *run) latestOf(ctx context.Context, doi string) (*record, error) {
	found, err := p.recordOf(ctx, doi)
	if err != nil {
		return nil, err
	}
	latest := new(record)
	return latest, p.call(ctx, http.MethodGet, found.path()+"/versions/latest", nil, latest)
}

// beginVersion gets the next draft of a record. A record has at most one, and the host hands out the one that is open.
func (p *run) beginVersion(ctx context.Context) (*record, error) {
	latest, err := p.latestOf(ctx, p.NewVersionOf)
	if err != nil {
		return nil, err
	}
	wasOpen := latest.Versions.LatestDraft != nil && !*latest.Versions.LatestDraft
	if !wasOpen {
		if err := p.remember(ctx, func(j *journal) { j.Begun, j.Continues = true, p.NewVersionOf }); err != nil {
			return nil, err
		}
	}
	draft := new(record)
	if err := p.call(ctx, http.MethodPost, latest.path()+"/versions", nil, draft); err != nil {
		return nil, err
	}
	if err := p.takeUp(func(j journal) bool { return j.Draft == draft.ID }); err != nil || p.journal.isOpen() {
		return draft, err
	}
	if wasOpen && !p.journal.Begun || len(draft.Files.Entries) > 0 || draft.doi() != "" {
		return nil, problem.New("the record has a draft of its next version that was not made from this repository").
			Hint("publish or discard it at %s, and run this command again", draft.Links.Page)
	}
	earlier, err := p.journalOfRecord(latest)
	if err != nil {
		return nil, err
	}
	return draft, p.begun(ctx, draft, func(j *journal) {
		j.Wrote, j.Stale = earlier.Wrote, "md5:"+earlier.MD5
		j.Inherits = earlier.MD5 != "" && len(latest.Files.Entries) > 1
	})
}

// journalOfRecord returns what gild is known to have put into a published record.
// Of one that was published from elsewhere, that is at most its archive.
func (p *run) journalOfRecord(r *record) (journal, error) {
	all, err := journals(p.repo, p.base)
	if i := slices.IndexFunc(all, func(j journal) bool { return j.Draft == r.ID }); i >= 0 {
		return all[i], err
	}
	var found journal
	if keys := r.archives(); len(keys) == 1 {
		found.MD5 = strings.TrimPrefix(r.Files.Entries[keys[0]].Checksum, "md5:")
	}
	return found, err
}

// lostDraft looks among the user's drafts for one whose making was not answered.
// It returns an empty record if there is none.
func (p *run) lostDraft(ctx context.Context) (*record, error) {
	if !p.journal.Begun {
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
