package repo

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// LogEntry is a version in the history.
type LogEntry struct {
	Commit   store.ID   `json:"commit"`
	Parents  []store.ID `json:"parents"`
	Tags     []string   `json:"tags"`
	Branches []string   `json:"branches"`
	// Head marks the version that is checked out.
	Head         bool          `json:"head"`
	Author       string        `json:"author"`
	Date         time.Time     `json:"date"`
	Message      string        `json:"message"`
	Publications []Publication `json:"publications,omitempty"`
	// Matching holds the changes for which Filter kept the version.
	Matching []diff.Group `json:"matching,omitempty"`

	// The rest is filled in by Describe.
	Fingerprint string        `json:"fingerprint"`
	Counts      corpus.Counts `json:"counts"`
	// Lens and LensCounts are set for a derived version, and Changes, against the first parent, for any other.
	Lens       string         `json:"lens,omitempty"`
	LensCounts map[string]int `json:"lens_counts,omitempty"`
	Changes    *diff.Summary  `json:"changes,omitempty"`
	// Error says why a commit that was made with plain git cannot be read as a corpus.
	Error string `json:"error,omitempty"`
}

// Log returns the versions that lead to tips, newest first; with no tips, all versions. It reads no corpus.
func (r *Repo) Log(tips ...store.ID) ([]*LogEntry, error) {
	names, all, err := source.Names(r.store)
	if err != nil {
		return nil, err
	}
	if len(tips) == 0 {
		tips = all
	}
	commits, err := r.store.Log(tips...)
	if err != nil {
		return nil, err
	}
	publications, err := r.Publications()
	entries := make([]*LogEntry, len(commits))
	for i, c := range commits {
		e := &LogEntry{
			Commit: c.ID, Parents: append([]store.ID{}, c.Parents...), Tags: []string{}, Branches: []string{},
			Head:   c.ID == all[0],
			Author: metadata.Person{Name: c.Author.Name, Email: c.Author.Email}.String(), Date: c.Author.When,
			Message: strings.TrimSpace(c.Message),
		}
		for _, ref := range names[c.ID] {
			if tag, ok := strings.CutPrefix(ref, store.TagPrefix); !ok {
				e.Branches = append(e.Branches,
					strings.TrimPrefix(strings.TrimPrefix(ref, store.BranchPrefix), store.RemotePrefix))
			} else if !strings.HasPrefix(tag, source.PublishedPrefix) {
				e.Tags = append(e.Tags, tag)
			}
		}
		for _, p := range publications {
			if p.Commit == c.ID {
				e.Publications = append(e.Publications, p)
			}
		}
		entries[i] = e
	}
	return entries, err
}

// Describe fills in an entry's fingerprint, counts and changes.
func (r *Repo) Describe(ctx context.Context, e *LogEntry) error {
	err := r.describe(ctx, e)
	if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrDamaged) {
		e.Error, err = err.Error(), nil
	}
	return err
}

func (r *Repo) describe(ctx context.Context, e *LogEntry) error {
	version, err := r.Version(e.Commit)
	if err != nil {
		return err
	}
	summary, err := version.Summary(ctx)
	if err != nil {
		return err
	}
	e.Fingerprint, e.Counts = summary.Fingerprint, summary.Counts
	block, _ := version.Meta.Get(metadata.Derivation).(metadata.Map)
	switch {
	case len(e.Parents) == 0:
		e.Changes = &diff.Summary{DocumentsAdded: summary.Documents, Added: summary.Mentions + summary.NonEntity}
	case block.Get("name") == e.Message:
		e.Lens, e.LensCounts = e.Message, lens.RecordedCounts(version.Meta)
	default:
		compare := func() (*diff.Summary, error) {
			summaries, err := eachParent(ctx, r, e.Parents[:1], func(id store.ID) (*diff.Summary, error) {
				parent, err := r.Version(id)
				if err != nil {
					return nil, err
				}
				result, err := source.Compare(ctx, parent, version, nil)
				return &result.Summary, err
			})
			return cmp.Or(summaries...), err
		}
		if r.file != nil {
			e.Changes, err = compare()
		} else {
			e.Changes, err = source.Cached(r.store, "changes-"+e.Commit.String(), compare)
		}
	}
	return err
}
