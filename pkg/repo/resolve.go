package repo

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Resolve settles the conflicts with these numbers in favour of a side, and
// returns those that are still open. The working tree holds ours to begin with,
// so merge.Ours leaves it as it is. Edits made since the merge stay, unless the chosen side replaces them.
func (r *Repo) Resolve(ctx context.Context, side merge.Side, numbers ...int) (open []Conflict, err error) {
	if !slices.Contains([]merge.Side{merge.Base, merge.Ours, merge.Theirs, merge.Both}, side) {
		return nil, problem.New("%q is no side of a merge", side).Hint("choose ours, theirs, base or both")
	}
	err = r.store.Update(ctx, "resolve --"+string(side), func(tx *store.Tx) error {
		u, err := r.unfinished()
		if err != nil {
			return err
		}
		chosen, err := choose(u, side, numbers)
		if err != nil || len(chosen) == 0 {
			open = u.conflicts()
			return err
		}
		work, err := r.Work()
		if err != nil {
			return err
		}
		s := &settling{itemMerger: u.merger(r, tx), work: work, draft: r.NewDraft(tx, work)}
		for _, item := range chosen {
			if err := errors.Join(ctx.Err(), s.settle(item)); err != nil {
				return err
			}
		}
		root, err := s.draft.Tree()
		if err == nil {
			root, err = r.store.Edit(root, s.files)
		}
		if err == nil {
			err = errors.Join(r.saveUnfinished(tx, u), tx.UpdateWork(work.Tree, root))
		}
		open = u.conflicts()
		return err
	})
	return open, err
}

// choose records a choice for some conflicts, and returns their items.
func choose(u *unfinished, side merge.Side, numbers []int) ([]*mergeItem, error) {
	if u == nil {
		return nil, problem.New("there are no conflicts").Hint("`gild status` shows the state of the working tree")
	}
	wanted := map[int]bool{}
	for _, n := range numbers {
		wanted[n] = true
	}
	var chosen []*mergeItem
	for _, item := range u.Items {
		for _, c := range item.Open {
			if !wanted[c.Number] {
				continue
			}
			if side == merge.Both && !c.Kind.AllowsBoth() {
				return nil, problem.New("conflict %d, in %s, cannot keep both sides", c.Number, c.Place()).
					Hint("choose --ours or --theirs for it, and edit the result")
			}
			if item.Choices == nil {
				item.Choices = map[string]merge.Side{}
			}
			item.Choices[c.Key], chosen = side, append(chosen, item)
			delete(wanted, c.Number)
		}
	}
	if i := slices.IndexFunc(numbers, func(n int) bool { return wanted[n] }); i >= 0 {
		return nil, problem.New("there is no open conflict %d", numbers[i]).Hint("`gild resolve` lists them")
	}
	return slices.Compact(chosen), nil
}

// settling carries choices into the working tree.
type settling struct {
	itemMerger
	work      *source.Source
	draft     *Draft
	files     []store.Entry
	documents map[corpus.Name]mergeFile
}

// settle merges an item again, and gives the working tree the difference that the new choices make.
func (s *settling) settle(item *mergeItem) error {
	before, numbers := item.Result, map[string]int{}
	for _, c := range item.Open {
		numbers[c.Key] = c.Number
	}
	if err := s.run(item); err != nil {
		return err
	}
	for i, c := range item.Open {
		item.Open[i].Number = numbers[c.Key]
	}
	if item.Result == before {
		return nil
	}
	now, mode, err := s.workFile(item.Path, cmp.Or(before, item.Result).name())
	update := &mergeItem{Path: item.Path, Base: before, Ours: now, Theirs: item.Result, Result: item.Result}
	if err == nil && now != before {
		overruling := s.itemMerger
		overruling.opts = merge.Options{Otherwise: merge.Theirs}
		err = overruling.run(update)
	}
	if item.Path != "" {
		s.files = append(s.files, store.Entry{Path: item.Path, Mode: mode, ID: update.Result.Blob})
		return err
	}
	if !now.Blob.IsZero() {
		s.draft.Remove(now.name())
	}
	if !update.Result.Blob.IsZero() {
		s.draft.putStored(update.Result.name(), update.Result.Blob)
	}
	return err
}

// workFile returns what the working tree has at a path, or with none, for a document.
func (s *settling) workFile(path string, name corpus.Name) (mergeFile, store.Mode, error) {
	if path != "" {
		e, err := s.store.Find(s.work.Tree, path)
		return mergeFile{Blob: e.ID}, e.Mode, err
	}
	if s.documents == nil {
		c, err := s.work.Corpus()
		if err != nil {
			return mergeFile{}, 0, err
		}
		s.documents = make(map[corpus.Name]mergeFile, len(c.Entries))
		for i, e := range c.Entries {
			s.documents[e.Name] = fileOfEntry(&c.Entries[i])
		}
	}
	return s.documents[name], store.Regular, nil
}
