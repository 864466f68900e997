package repo

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/store"
)

// Status is how the working tree differs from the version that is checked out.
type Status struct {
	// Branch is "" where a version is checked out by itself.
	Branch    string       `json:"branch"`
	Commit    store.ID     `json:"commit,omitzero"`
	Clean     bool         `json:"clean"`
	Documents []FileStatus `json:"documents"`
	Files     []FileStatus `json:"files"`
	// Unfinished describes a merge that waits for a commit, and Conflicts are what is open in it.
	Unfinished string     `json:"unfinished,omitempty"`
	Conflicts  []Conflict `json:"conflicts"`
	// Plain is set in a git repository that gild has not set up.
	Plain bool `json:"plain,omitempty"`
	// Upstream is nil for a branch that follows none.
	Upstream *Upstream `json:"upstream,omitempty"`

	snapshot store.ID
}

// FileStatus is a document or another file that differs.
type FileStatus struct {
	Path string `json:"path"`
	// State is "added", "modified" or "removed".
	State    string `json:"state"`
	Document string `json:"document,omitempty"`
	// Changes is given for the first few modified documents, or Error if one cannot be read.
	Changes *diff.Summary `json:"changes,omitempty"`
	Error   string        `json:"error,omitempty"`
}

// maxCompared bounds the documents that Status reads, so that it stays quick after a big change.
const maxCompared = 100

// Status compares the working tree with HEAD. It works whatever the files hold.
func (r *Repo) Status() (*Status, error) {
	head, err := r.store.Head()
	if err != nil {
		return nil, err
	}
	snapshot, err := r.store.Snapshot()
	if err != nil {
		return nil, err
	}
	changes, err := r.changedSince(head.Commit, snapshot)
	if err != nil {
		return nil, err
	}
	u, err := r.unfinished()
	if err != nil {
		return nil, err
	}
	status := &Status{
		Branch: strings.TrimPrefix(head.Branch, store.BranchPrefix), Commit: head.Commit, Clean: len(changes) == 0,
		Documents: []FileStatus{}, Files: []FileStatus{}, Conflicts: u.conflicts(), snapshot: snapshot,
	}
	if status.Upstream, err = r.upstream(head); err != nil {
		return nil, err
	}
	if u != nil {
		status.Unfinished = u.Description
	}
	for _, c := range changes {
		if role, _ := tree.Classify(c.New.Path); role != tree.DocumentFile {
			status.Files = append(status.Files, FileStatus{Path: c.New.Path, State: stateOf(c)})
		}
	}
	for i, d := range documentChanges(changes) {
		s := FileStatus{Path: d.New.Path, State: stateOf(d.Change), Document: d.name.String()}
		if s.State == "modified" && i < maxCompared {
			if s.Changes, err = r.compareFiles(d.Change); err != nil {
				s.Error = err.Error()
			}
		}
		status.Documents = append(status.Documents, s)
	}
	return status, nil
}

func (r *Repo) changedSince(commit, work store.ID) ([]store.Change, error) {
	committed, err := r.store.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	return r.store.Diff(committed, work)
}

func stateOf(c store.Change) string {
	switch {
	case c.Old.ID.IsZero():
		return "added"
	case c.New.ID.IsZero():
		return "removed"
	}
	return "modified"
}

type documentChange struct {
	name corpus.Name
	store.Change
}

// documentChanges returns the changes to documents, in order. A file that only moves to another folder is none.
func documentChanges(changes []store.Change) []documentChange {
	var documents []documentChange
	for _, c := range changes {
		if role, name := tree.Classify(c.New.Path); role == tree.DocumentFile {
			documents = append(documents, documentChange{name, c})
		}
	}
	slices.SortFunc(documents, func(a, b documentChange) int { return a.name.Compare(b.name) })
	joined := documents[:0]
	for _, d := range documents {
		last := len(joined) - 1
		switch {
		case last < 0 || joined[last].name != d.name:
			joined = append(joined, d)
			continue
		case d.New.ID.IsZero():
			joined[last].Old = d.Old
		default:
			joined[last].New = d.New
		}
		if joined[last].Old.ID == joined[last].New.ID {
			joined = joined[:last]
		}
	}
	return joined
}

func (r *Repo) compareFiles(c store.Change) (*diff.Summary, error) {
	var sides [2]*corpus.Document
	for i, e := range []store.Entry{c.Old, c.New} {
		entry, err := tree.Entry(format.Lazy(e.Path, func() ([]byte, error) { return r.store.Blob(e.ID) }), nil)
		if err == nil {
			sides[i], err = entry.Load()
		}
		if err != nil {
			return nil, err
		}
	}
	summary := new(diff.Summary)
	summary.Count(diff.Documents(sides[0], sides[1]))
	return summary, nil
}
