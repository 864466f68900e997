package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Steps returns the commits and lenses that lead from one gold standard to another.
// Where the first is no ancestor of the second, the way goes back to where they parted.
// Sources with no history in common are one step apart, and then r may be nil.
func Steps(ctx context.Context, r *repo.Repo, from, to *source.Source, split string) ([]score.Step, error) {
	first, err := Gold(ctx, from)
	if err != nil {
		return nil, err
	}
	w := &way{ctx: ctx, repo: r, split: split, at: first}
	if err := w.follow(from, to); err != nil {
		return nil, err
	}
	last, err := Gold(ctx, to)
	if len(w.steps) == 0 {
		w.steps = []score.Step{{Message: "from " + from.Name + " to " + to.Name, Before: first}}
	}
	w.steps[len(w.steps)-1].After = last
	return w.steps, err
}

// way collects steps, each of which starts where the last one ended.
type way struct {
	ctx   context.Context
	repo  *repo.Repo
	split string
	at    score.Gold
	// shared are the lenses of both ends, through which every version on the way is seen.
	shared []string
	steps  []score.Step
}

// computed returns the sources from s's base up to s, and the lenses between them.
func computed(s *source.Source) (sources []*source.Source, lenses []string) {
	if s.Lens == nil {
		return []*source.Source{s}, nil
	}
	sources, lenses = computed(s.Parent)
	return append(sources, s), append(lenses, s.Lens.Name)
}

func (w *way) follow(from, to *source.Source) error {
	fromSources, fromLenses := computed(from)
	toSources, toLenses := computed(to)
	start, end := fromSources[0].Commit, toSources[0].Commit
	if w.repo == nil || start.IsZero() || toSources[0].Tree.IsZero() {
		return nil
	}
	if end.IsZero() {
		head, err := w.repo.History.Head()
		end = head.Commit
		if err != nil || end.IsZero() {
			return err
		}
	}
	start, fromLenses = w.underived(from, start, fromLenses)
	end, toLenses = w.underived(to, end, toLenses)
	bases, err := w.repo.History.MergeBases(start, end)
	if err != nil || len(bases) == 0 {
		return err
	}
	n := 0
	for n < min(len(fromLenses), len(toLenses)) && fromLenses[n] == toLenses[n] {
		n++
	}
	w.shared = fromLenses[:n]
	for i := len(fromLenses) - 1; i >= n; i-- {
		if err := w.step(score.Step{Message: "without the lens " + fromLenses[i]}, start.String(),
			fromLenses[:i]); err != nil {
			return err
		}
	}
	if err := w.commits(start, bases[0], end); err != nil {
		return err
	}
	version := end.String()
	if toSources[0].Commit.IsZero() {
		if err := w.step(score.Step{Message: "uncommitted changes"}, "", w.shared); err != nil {
			return err
		}
		version = ""
	}
	for i := n; i < len(toLenses) && err == nil; i++ {
		err = w.step(score.Step{Message: "the lens " + toLenses[i]}, version, toLenses[:i+1])
	}
	return err
}

// underived takes v1.0+no-nil for v1.0 and a lens, whether that is recorded or not.
func (w *way) underived(s *source.Source, commit store.ID, lenses []string) (store.ID, []string) {
	parts := strings.Split(s.Base().Name, "+")
	if base, err := w.repo.Lookup(w.ctx, parts[0]); len(parts) > 1 && err == nil &&
		!strings.ContainsAny(s.Base().Name, "~^") {
		return base, append(parts[1:], lenses...)
	}
	return commit, lenses
}

// commits goes back from start to base, and from there to end.
func (w *way) commits(start, base, end store.ID) error {
	back, err := w.line(start, base)
	if err != nil {
		return err
	}
	for i, c := range back[:len(back)-1] {
		step := stepOf(c)
		step.Message = "without: " + step.Message
		if err := w.step(step, back[i+1].ID.String(), w.shared); err != nil {
			return err
		}
	}
	forth, err := w.line(end, base)
	for i := len(forth) - 2; i >= 0 && err == nil; i-- {
		step := stepOf(forth[i])
		if step.Merged, err = w.merged(forth[i], forth[i+1].ID); err == nil {
			err = w.step(step, forth[i].ID.String(), w.shared)
		}
	}
	return err
}

// line returns the commits from tip down to an ancestor, by the first parent that leads there.
func (w *way) line(tip, ancestor store.ID) ([]*store.Commit, error) {
	var line []*store.Commit
	for {
		c, err := w.repo.History.Commit(tip)
		line = append(line, c)
		if err != nil || tip == ancestor || len(c.Parents) == 0 {
			return line, err
		}
		for i, leads := 0, false; i < len(c.Parents) && !leads; i++ {
			tip = c.Parents[i]
			if i < len(c.Parents)-1 {
				if leads, err = w.repo.History.IsAncestor(ancestor, tip); err != nil {
					return nil, err
				}
			}
		}
	}
}

// merged returns the commits that c brings in beside its parent on the way, oldest first.
func (w *way) merged(c *store.Commit, parent store.ID) ([]score.Step, error) {
	if len(c.Parents) < 2 {
		return nil, nil
	}
	known, err := w.repo.History.Ancestors(parent)
	if err != nil {
		return nil, err
	}
	log, err := w.repo.History.Log(c.Parents...)
	if err != nil {
		return nil, err
	}
	var steps []score.Step
	for _, side := range slices.Backward(log) {
		if known[side.ID] != nil || len(side.Parents) != 1 {
			continue
		}
		step := stepOf(side)
		if step.Before, err = w.gold(side.Parents[0].String(), w.shared); err != nil {
			return nil, err
		}
		if step.After, err = w.gold(side.ID.String(), w.shared); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func stepOf(c *store.Commit) score.Step {
	return score.Step{Commit: c.ID.String(), Author: c.Author.Name, Message: c.Subject()}
}

func (w *way) step(step score.Step, version string, lenses []string) (err error) {
	step.Before = w.at
	step.After, err = w.gold(version, lenses)
	w.at, w.steps = step.After, append(w.steps, step)
	return err
}

// gold opens a version on the way, which may not have the split yet.
func (w *way) gold(version string, lenses []string) (score.Gold, error) {
	opts := w.repo.Options()
	opts.Warnings = nil
	s, err := source.Open(w.ctx, strings.Join(append([]string{version}, lenses...), "+"), opts)
	if err != nil {
		return score.Gold{}, err
	}
	gold, err := unnamedGold(w.ctx, s)
	if err == nil && w.split != "" && !slices.Equal(gold.Corpus.Splits(), []string{corpus.DefaultSplit}) {
		gold.Corpus = gold.Corpus.Only(w.split)
		if gold.WithNIL != nil {
			gold.WithNIL.Corpus = gold.WithNIL.Corpus.Only(w.split)
		}
	}
	return gold, err
}
