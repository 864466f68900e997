package publish

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
)

// fill gives a draft this version's description, a DOI and the archive. What the owner has put there stays.
func (p *run) fill(ctx context.Context, draft *record) error {
	if !p.confirming() {
		// The description goes first, so that the host's objections come before a DOI is reserved.
		if err := p.putDescription(ctx, draft); err != nil {
			return err
		}
		if err := p.reserve(ctx, draft); err != nil {
			return err
		}
	}
	p.locate(draft, p.File.Name)
	file, err := p.pack(ctx)
	if err != nil {
		return err
	}
	files, err := p.filesOf(ctx, draft)
	if err != nil {
		return err
	}
	isArchive := func(e entry) bool {
		return e.Key == file.Name && e.Status == "completed" && e.Checksum == "md5:"+file.MD5
	}
	held := slices.ContainsFunc(files, isArchive)
	if err := p.checkArchive(file, held); err != nil {
		return err
	}
	if files, err = p.inherit(ctx, draft, files); err != nil {
		return err
	}
	for _, e := range slices.DeleteFunc(files, isArchive) {
		if err := p.clear(ctx, draft, e); err != nil {
			return err
		}
	}
	if !held {
		if err := p.beginUpload(ctx, file); err != nil {
			return err
		}
		if err := p.upload(ctx, draft.path()+"/draft/files", file); err != nil {
			return err
		}
	}
	return p.complete(ctx, file)
}

func (p *run) putDescription(ctx context.Context, draft *record) error {
	wrote, err := json.Marshal(p.described())
	if err != nil {
		return err
	}
	body, err := draft.revised(p.journal.Wrote, wrote)
	if err != nil {
		return err
	}
	// From here on the draft is not the one that was shown, although its archive may be the same.
	if err := p.remember(ctx, (*journal).reopen); err != nil {
		return err
	}
	var answer record
	if err := p.call(ctx, http.MethodPut, draft.path()+"/draft", body, &answer); err != nil {
		return err
	}
	if dropped := complaints(answer.Errors); dropped != "" {
		return problem.New("the host dropped part of the description: %s", p.Redact(dropped)).
			Hint("run the command again; if this stays, correct METADATA.yaml and publish the new version")
	}
	return p.remember(ctx, func(j *journal) { j.Wrote = wrote })
}

// reopen marks a complete draft as one that is being changed, and its archive as one that may go.
func (j *journal) reopen() {
	if j.MD5 != "" {
		j.Stale, j.File, j.MD5, j.SHA256 = "md5:"+j.MD5, "", "", ""
	}
}

func (p *run) reserve(ctx context.Context, draft *record) error {
	if draft.doi() != "" {
		return nil
	}
	if err := p.call(ctx, http.MethodPost, draft.path()+"/draft/pids/doi", nil, draft); err != nil {
		return err
	}
	if draft.doi() == "" {
		return httpclient.Passing("the draft %s got no DOI. %s", draft.ID, p.Redact(complaints(draft.Errors)))
	}
	return nil
}

func (p *run) filesOf(ctx context.Context, draft *record) ([]entry, error) {
	var listed struct{ Entries []entry }
	err := p.call(ctx, http.MethodGet, draft.path()+"/draft/files", nil, &listed)
	return listed.Entries, err
}

// inherit brings the files of the last version into a new one, and returns all that the draft then has.
func (p *run) inherit(ctx context.Context, draft *record, files []entry) ([]entry, error) {
	if !p.journal.Inherits {
		return files, nil
	}
	if len(files) == 0 {
		err := p.call(ctx, http.MethodPost, draft.path()+"/draft/actions/files-import", nil, nil)
		if err == nil {
			files, err = p.filesOf(ctx, draft)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, p.remember(ctx, func(j *journal) { j.Inherits = false })
}

// wrote reports whether a file is an archive of gild's, or what an upload of one has left.
func (p *run) wrote(e entry) bool {
	j := p.journal
	return e.Checksum != "" && (e.Checksum == "md5:"+j.MD5 || e.Checksum == j.Stale) || e.Key == j.File && j.MD5 == ""
}

// clear deletes a file if it is gild's, and refuses one of the owner's that is in the archive's way.
func (p *run) clear(ctx context.Context, draft *record, e entry) error {
	switch {
	case p.wrote(e) && !p.confirming():
		err := p.call(ctx, http.MethodDelete, draft.path()+"/draft/files/"+url.PathEscape(e.Key), nil, nil)
		if !isGone(err) {
			return err
		}
	case e.Key == p.File.Name:
		return p.notOurFile()
	}
	return nil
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
