package publish

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// isRecord reports whether a publication is a record under the API of this run.
func (p *run) isRecord(known repo.Publication) bool {
	return known.DOI != "" && strings.HasPrefix(known.URL, p.base+"/records/") && !strings.Contains(known.URL, "#")
}

// chooseRecord returns the DOI of the record that the version continues, or "" for a record of its own.
func (p *run) chooseRecord() (string, error) {
	switch {
	case p.opts.Discard: // only the draft of the version that is named
		return "", nil
	case p.opts.Record != "" && p.opts.NewRecord:
		return "", problem.New("--record and --new-record contradict each other").Hint("give one of them")
	case p.opts.Record != "" && cite.BareDOI(p.opts.Record) == "":
		return "", problem.New("--record takes a DOI, and %q is none", p.opts.Record).Hint("write it as 10.5281/zenodo.123")
	case p.opts.Record != "":
		return cite.BareDOI(p.opts.Record), nil
	case (p.journal.Begun || p.journal.isOpen()) && !p.opts.NewRecord:
		return p.journal.Continues, nil
	case p.opts.NewRecord || p.standsAlone():
		return "", nil
	}
	publications, err := p.repo.Publications()
	publications = slices.DeleteFunc(publications, func(known repo.Publication) bool { return !p.isRecord(known) })
	if err != nil {
		return "", err
	}
	if len(publications) == 0 {
		return "", p.takeUp(p.isEarlierDraft)
	}
	for id := p.Commit; ; {
		if i := slices.IndexFunc(publications, func(known repo.Publication) bool { return known.Commit == id }); i >= 0 {
			return publications[i].DOI, p.checkOwnLine(publications[i], publications)
		}
		// The draft of a fork, which has no publication of its own yet.
		err := p.takeUp(func(j journal) bool { return j.Commit == id && p.isEarlierDraft(j) })
		if err != nil || p.journal.isOpen() {
			return "", err
		}
		c, err := p.repo.History.Commit(id)
		if err != nil {
			return "", err
		}
		if len(c.Parents) == 0 {
			return "", p.unclear(publications[0], "does not descend from "+publications[0].Tag)
		}
		id = c.Parents[0]
	}
}

// isEarlierDraft finds the first draft that this version corrects, so that a corpus does not get two records.
func (p *run) isEarlierDraft(j journal) bool {
	earlier, _ := p.repo.History.IsAncestor(j.Commit, p.Commit) // a commit that is gone is no ancestor
	replaced := len(j.Tags) == 1 && p.tagged(j.Tags[0]) != j.Commit
	return j.Continues == "" && !j.Alone && (earlier || replaced)
}

// tagged returns the commit that has a tag here, or the zero commit.
func (p *run) tagged(tag string) store.ID {
	names, _ := p.repo.Names() // the run has read them before
	for commit, refs := range names {
		if slices.Contains(refs, store.TagPrefix+tag) {
			return commit
		}
	}
	return store.ID{}
}

// checkOwnLine refuses to continue a record that is another's, or that has gone on along another branch.
func (p *run) checkOwnLine(nearest repo.Publication, publications []repo.Publication) error {
	own, err := journals(p.repo, p.base)
	if err != nil {
		return err
	}
	concepts := map[store.ID]string{}
	for _, j := range own {
		if j.Published && len(j.Others) == 0 {
			concepts[j.Commit] = j.Concept
		}
	}
	if concepts[nearest.Commit] == "" {
		return p.unclear(nearest, "follows "+nearest.Tag+", which was not published from this repository")
	}
	ancestors, err := p.repo.History.Ancestors(p.Commit)
	for _, known := range publications {
		if err == nil && concepts[known.Commit] == concepts[nearest.Commit] && ancestors[known.Commit] == nil {
			return p.unclear(known, "does not descend from "+known.Tag+", a later version of its parent's record")
		}
	}
	return err
}

func (p *run) unclear(other repo.Publication, why string) error {
	return problem.New("it is not clear which record %s belongs to: it %s", p.Tag, why).
		Hint("for a fork give --new-record; for the next version of a record that is yours, --record %s", other.DOI)
}
