package judge

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/text"
)

// Decisions carries verdicts on items into a corpus.
type Decisions struct {
	Verdicts []edit.Verdict
	// Repeats lets a verdict pass that has been carried out before, as in a sheet that is applied again.
	Repeats bool
	// Files gets the records of the rejections, for the Rewrite that runs Change.
	Files map[string][]byte

	conflicts map[merge.Side][]int
}

// Change is for a Rewrite of r's working tree, or with a nil r of a file. It returns the verdicts that do not fit.
func (s *Decisions) Change(r *repo.Repo, c *corpus.Corpus, put edit.Put) (bad edit.BadRows, err error) {
	if len(s.Verdicts) == 0 {
		return nil, nil
	}
	var rejected map[string]string
	if r != nil {
		work, err := r.Work()
		if err != nil {
			return nil, err
		}
		if rejected, err = Rejected(work); err != nil {
			return nil, err
		}
	}
	open, err := ConflictItems(r)
	if err != nil {
		return nil, err
	}
	s.conflicts = map[merge.Side][]int{}
	refuse := func(v edit.Verdict, reason string) { bad = append(bad, edit.BadRow{Place: v.Place, Reason: reason}) }
	byName, answers := map[corpus.Name][]edit.Verdict{}, map[string]bool{}
	for _, v := range s.Verdicts {
		conflict := slices.IndexFunc(open, func(i review.Item) bool { return i.ID == v.Item })
		answer, repeated := answers[v.Item]
		answers[v.Item] = v.Accept
		switch {
		case repeated && answer != v.Accept:
			refuse(v, "another row says the opposite about item "+v.Item)
		case repeated:
		case conflict >= 0:
			side := map[bool]merge.Side{true: merge.Theirs, false: merge.Ours}[v.Accept]
			s.conflicts[side] = append(s.conflicts[side], open[conflict].Conflict)
		case len(v.Steps) == 0:
			refuse(v, "this conflict is not open any more")
		case rejected[v.Item] != "" && (v.Accept || !s.Repeats):
			refuse(v, "this item has been rejected; to take that back, delete "+rejected[v.Item])
		case rejected[v.Item] != "":
		case !v.Accept && r == nil:
			refuse(v, "only a repository can record a rejection")
		default:
			byName[v.Document] = append(byName[v.Document], v)
		}
	}
	for _, e := range c.Entries {
		if verdicts := byName[e.Name]; verdicts != nil {
			delete(byName, e.Name)
			if err := s.changeDocument(e, verdicts, put, refuse); err != nil {
				return nil, err
			}
		}
	}
	for name, verdicts := range byName {
		for _, v := range verdicts {
			refuse(v, "there is no document "+name.String())
		}
	}
	slices.SortStableFunc(bad, func(a, b edit.BadRow) int { return a.Line - b.Line })
	return bad, nil
}

func (s *Decisions) changeDocument(e corpus.Entry, verdicts []edit.Verdict, put edit.Put,
	refuse func(edit.Verdict, string)) error {
	before, err := e.Load()
	if err != nil {
		return err
	}
	after := before
	for _, v := range verdicts {
		misfit := review.Check(after, v.Item, v.Steps)
		switch {
		case !v.Accept && (misfit == nil || s.Repeats && !edit.Taken(before, v.Steps)):
			record := fmt.Sprintf("document: %s\nreason: %s\n", v.Document, text.OneLine(v.Why))
			s.Files[rejectedFolder+url.PathEscape(v.Item)+"-"+corpus.ShortHash(record)[:6]+".txt"] = []byte(record)
		case misfit == nil:
			if after, err = edit.TakeSteps(after, v.Steps); err != nil {
				return err
			}
		case !v.Accept || !s.Repeats || !edit.Taken(after, v.Steps):
			refuse(v, misfit.Error())
		}
	}
	return put(before, after)
}

// Resolve settles the conflicts that Change found among the verdicts, and returns their number.
func (s *Decisions) Resolve(ctx context.Context, r *repo.Repo) (settled int, err error) {
	for _, side := range []merge.Side{merge.Ours, merge.Theirs} {
		if numbers := s.conflicts[side]; err == nil && len(numbers) > 0 {
			_, err = r.Resolve(ctx, side, numbers...)
			settled += len(numbers)
		}
	}
	return settled, err
}

// Decide carries out verdicts in the working tree: all of them, or if one has gone stale, none.
func Decide(ctx context.Context, r *repo.Repo, verdicts []edit.Verdict) error {
	s := &Decisions{Verdicts: verdicts, Files: map[string][]byte{}}
	err := r.Rewrite(ctx, repo.Rewrite{Description: "review", Files: s.Files, Changed: func(*diff.Document) {},
		Change: func(c *corpus.Corpus, put edit.Put) error {
			bad, err := s.Change(r, c, put)
			if len(bad) > 0 {
				return problem.New("%s", bad[0].Reason).Hint("nothing was changed")
			}
			return err
		}})
	if err == nil {
		_, err = s.Resolve(ctx, r)
	}
	return err
}
