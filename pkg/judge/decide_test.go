package judge

import (
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/source"
)

func TestRejectionsMergeAndConflictsAreItems(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_AUTHOR_NAME", "Tester")
	t.Setenv("GIT_AUTHOR_EMAIL", "tester@example.org")
	r, err := repo.Init(ctx, t.TempDir(), "notes")
	check(err)
	defer func() { check(r.Close()) }()
	author, err := r.Author("")
	check(err)
	link := func(last string) {
		d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: "a"}, "Ilva, Ilva, Ilva, Maro")
		for i, ref := range []string{"Q1", "Q1", "Q9", last} {
			d.Add(corpus.Span{Begin: 6 * i, End: 6*i + 4}, corpus.Annotation{Refs: []string{ref}})
		}
		d.Settle()
		check(r.Edit(ctx, "edit", func(_ *source.Source, draft *repo.Draft) error { return draft.Put(d) }))
		_, err := r.Commit(ctx, repo.CommitOptions{Message: last, Author: author})
		check(err)
	}
	queue := func() []review.Item {
		work, err := r.Work()
		check(err)
		items, err := Queue(ctx, r, work, QueueOptions{})
		check(err)
		return items
	}
	decide := func(accept bool, why string) {
		t.Helper()
		items := queue()
		if len(items) != 1 {
			t.Fatalf("want one item: %#v", items)
		}
		check(Decide(ctx, r, []edit.Verdict{{Item: items[0].ID, Document: items[0].Name(),
			Steps: items[0].Proposal.Steps, Accept: accept, Why: why}}))
	}

	link("Q5")
	_, err = r.NewBranch(ctx, "other", "HEAD", true)
	check(err)
	decide(false, "a namesake")
	link("Q6")
	_, err = r.Checkout(ctx, "main")
	check(err)
	decide(false, "another person")
	link("Q7")
	other, err := source.Open(ctx, "other", r.Options())
	check(err)
	_, err = r.Merge(ctx, other, repo.MergeOptions{})
	check(err)
	decide(true, "")

	if left := queue(); len(left) > 0 {
		t.Errorf("items are left: %#v", left)
	}
	work, err := r.Work()
	check(err)
	entry, err := work.Find("a")
	check(err)
	d, err := entry.Load()
	check(err)
	if got := d.View(d.Mentions[3]).Target(); got != "Q6" {
		t.Errorf("accepting the conflict gave %s", got)
	}
}
