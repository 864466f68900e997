package judge

import (
	"context"

	"github.com/gild-corpus/gild/pkg/agree"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Adjudication is what RecordAgreement wrote.
type Adjudication struct {
	Documents int `json:"documents"`
	// Conflicts are the ties.
	Conflicts []repo.Conflict `json:"conflicts"`
}

// RecordAgreement sets keys in the working tree's METADATA.yaml and, if annotators are
// given, replaces its documents with their majority. Ties are left as conflicts.
func RecordAgreement(ctx context.Context, r *repo.Repo, keys metadata.Map,
	annotators []agree.Annotator) (*Adjudication, error) {
	result, description := &Adjudication{Conflicts: []repo.Conflict{}}, "agree --write"
	if len(annotators) > 0 {
		description = "agree --adjudicate"
	}
	return result, r.Edit(ctx, description, func(work *source.Source, draft *repo.Draft) error {
		if len(keys) > 0 {
			meta := work.Meta.Clone()
			for _, f := range keys {
				meta.Set(f.Key, f.Value)
			}
			draft.SetMeta(meta)
		}
		if len(annotators) == 0 {
			return nil
		}
		draft.Overwrite()
		here, err := work.Corpus()
		if err != nil {
			return err
		}
		var ties []repo.Dispute
		place := placer(here)
		err = agree.Majority(ctx, annotators, nil, func(v agree.Verdict) error {
			result.Documents++
			if v.Theirs == nil {
				return draft.Put(place(v.Ours))
			}
			ties = append(ties, repo.Dispute{Ours: place(v.Ours), Theirs: place(v.Theirs)})
			return nil
		})
		if err == nil {
			result.Conflicts, err = draft.Dispute(ctx, description, ties)
		}
		return err
	})
}

// placer returns what moves a document from a file without splits to the one split of c that has its id.
func placer(c *corpus.Corpus) func(*corpus.Document) *corpus.Document {
	splits := map[string][]string{}
	for _, e := range c.Entries {
		splits[e.ID] = append(splits[e.ID], e.Split)
	}
	return func(d *corpus.Document) *corpus.Document {
		if d.Split != corpus.DefaultSplit || len(splits[d.ID]) != 1 {
			return d
		}
		placed := *d
		placed.Split = splits[d.ID][0]
		return &placed
	}
}
