package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// rejectedFolder holds a file for each rejection, named after the item and the reason.
// So two people's rejections never conflict, whether gild or git merges them.
const rejectedFolder = "review/rejected/"

// QueueOptions say where the items of a review come from. With no From and no Annotators, they are suspects.
type QueueOptions struct {
	review.Options
	// From is another version, and Base the one that it parted from, if any.
	From, Base *source.Source
	Annotators []review.Other
	// Split narrows the list.
	Split string
}

// Queue returns the items that wait for a decision on a source. r is its repository if it
// is the working tree, and else nil. While a merge has conflicts, these are the whole queue.
func Queue(ctx context.Context, r *repo.Repo, s *source.Source, opts QueueOptions) ([]review.Item, error) {
	c, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	if opts.Split != "" && !slices.Contains(c.Splits(), opts.Split) {
		return nil, problem.New("there is no split %q", opts.Split).
			Hint("%s has %s", s.Name, cmp.Or(strings.Join(c.Splits(), ", "), "no documents"))
	}
	items, err := ConflictItems(r)
	if err == nil && len(items) == 0 {
		items, err = gather(ctx, s, c, opts)
	}
	if err != nil {
		return nil, err
	}
	rejected, err := Rejected(s)
	return slices.DeleteFunc(items, func(i review.Item) bool {
		return rejected[i.ID] != "" || opts.Split != "" && i.Split != opts.Split
	}), err
}

// ConflictItems returns the open conflicts of a repository, which may be nil.
func ConflictItems(r *repo.Repo) ([]review.Item, error) {
	if r == nil {
		return nil, nil
	}
	conflicts, err := r.Conflicts()
	var items []review.Item
	for _, c := range conflicts {
		items = append(items, review.OfConflict(corpus.Name{Split: c.Split, ID: c.Document}, c.Number, c.Conflict))
	}
	return items, err
}

func gather(ctx context.Context, s *source.Source, c *corpus.Corpus, opts QueueOptions) ([]review.Item, error) {
	if len(opts.Annotators) > 0 {
		return review.Disagreements(ctx, c, opts.Annotators, opts.Warnings)
	}
	if opts.From != nil {
		return changesFrom(ctx, c, opts.From, cmp.Or(opts.Base, s), opts.Warnings)
	}
	declared, err := lint.OptionsOf(s.Meta, s.File)
	if err != nil {
		return nil, err
	}
	opts.Lint.Meta, opts.Lint.Config = declared.Meta, declared.Config
	opts.Tokenization = text.Tokenization(s.Meta.Text(metadata.Tokenization))
	return review.Suspects(ctx, c, opts.Options)
}

func changesFrom(ctx context.Context, c *corpus.Corpus, from, base *source.Source,
	warnings *problem.Warnings) ([]review.Item, error) {
	_, err := source.Compare(ctx, base, from, func(d *diff.Document) error {
		if d.Old == nil || d.New == nil || len(d.Text)+len(d.Fields) > 0 {
			warnings.Add("changes to more than mentions, which only `gild merge` takes", problem.Place{},
				"document %s", d.Name())
		}
		return nil
	})
	theirs, theirErr := from.Corpus()
	before, baseErr := base.Corpus()
	if err := cmp.Or(err, theirErr, baseErr); err != nil {
		return nil, err
	}
	return review.Changes(ctx, c, before, review.Other{Name: from.Name, Corpus: theirs}, warnings)
}

// Rejected returns, for each item that a source has rejected, the file that says so.
func Rejected(s *source.Source) (map[string]string, error) {
	files, err := s.Base().UserFiles()
	rejected := map[string]string{}
	for _, f := range files {
		if name, ok := strings.CutPrefix(f.Path, rejectedFolder); ok {
			id, _, _ := strings.Cut(name, "-")
			rejected[id] = f.Path
		}
	}
	return rejected, err
}
