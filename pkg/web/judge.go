package web

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/store"
)

// finding is what lint says about a mention or a document.
type finding struct {
	Severity      lint.Severity
	Rule, Message string
}

// lintedWhole is the most documents that are compared with each other for a
// page's findings. In a larger version each document is checked by itself.
const lintedWhole = 1000

func (b *browser) findingsOf(v *version, d *corpus.Document) ([]lint.Finding, error) {
	opts, err := remembered(b, "lint options "+v.key, func() (lint.Options, error) {
		return lint.OptionsOf(v.source.Meta, v.source.File)
	})
	if err != nil {
		return nil, err
	}
	if len(v.corpus.Entries) > lintedWhole {
		return lint.Document(d, opts), nil
	}
	byDocument, err := b.findings.get(v.key, func() (map[corpus.Name][]lint.Finding, error) {
		report, err := lint.Run(b.ctx, v.corpus, opts)
		if err != nil {
			return nil, err
		}
		found := map[corpus.Name][]lint.Finding{}
		for _, f := range report.Findings {
			found[f.Name()] = append(found[f.Name()], f)
		}
		return found, nil
	})
	return byDocument[d.Name], err
}

// addFindings puts lint's findings on a document's cards, and returns those that are about no mention.
func (q *request) addFindings(v *version, d *corpus.Document, cards []card) (rest []finding) {
	findings, err := q.findingsOf(v, d)
	if err != nil { // a wrong lint.yaml must not hide the document
		return []finding{{lint.Warning, "lint did not run", q.unlessNoText(err.Error())}}
	}
	for _, f := range findings {
		shown := finding{f.Severity, f.Rule, q.unlessNoText(f.Message)}
		if i, ok := d.Find(f.Span); ok {
			cards[i].Findings, cards[i].Flagged = append(cards[i].Findings, shown), true
			continue
		}
		if f.Len() > 0 {
			shown.Message = strings.TrimSpace(f.Span.String() + " " + shown.Message)
		}
		rest = append(rest, shown)
	}
	return rest
}

// unlessNoText drops the text, or a message that may quote it.
func (b *browser) unlessNoText(message string) string {
	if b.NoText {
		return ""
	}
	return message
}

// blame is one change in a mention's history.
type blame struct {
	What, Byline, Subject string
	Version               link
}

// addBlame says on each card how its mention came to be.
func (q *request) addBlame(v *version, d *corpus.Document, cards []card) error {
	h, err := q.history()
	if err != nil {
		return err
	}
	stored, err := q.blames.get(v.commit.String()+" "+d.Split+"/"+d.ID, func() (*repo.Blame, error) {
		return q.blameIn(v.commit, d.Name)
	})
	if err != nil { // the tree says which version cannot be read; it must not hide the document
		return q.ctx.Err()
	}
	for i, m := range d.Mentions {
		j, found := slices.BinarySearchFunc(stored.Mentions, m.Span,
			func(b repo.BlamedMention, s corpus.Span) int { return b.Compare(s) })
		if view := d.View(m); !found || !slices.Equal(stored.Mentions[j].Links, view.Links) ||
			!slices.Equal(stored.Mentions[j].Types, view.Types) {
			cards[i].Blame = []blame{{What: "Made by a lens", Version: q.link(v.name, changesRoute(v.parent, v.name))}}
		}
		if !found {
			continue
		}
		for _, c := range append([]repo.MentionChange{stored.Mentions[j].MentionChange}, stored.Mentions[j].Earlier...) {
			cards[i].Blame = append(cards[i].Blame, q.blameOf(h.byCommit[c.Commit], c))
		}
	}
	return nil
}

func (b *browser) blameIn(commit store.ID, name corpus.Name) (*repo.Blame, error) {
	v, err := b.openSteps(commit, nil)
	if err != nil {
		return nil, err
	}
	entry := v.entry(name)
	if entry == nil {
		return new(repo.Blame), nil
	}
	d, err := entry.Load()
	if err != nil {
		return nil, err
	}
	return v.tracer.Blame(b.ctx, d)
}

func (q *request) blameOf(e *repo.LogEntry, c repo.MentionChange) blame {
	kinds := make([]string, len(c.Kinds))
	for i, kind := range c.Kinds {
		kinds[i] = badgeOf(kind).Text
		switch kind {
		case diff.Relinked:
			kinds[i] += " from " + c.Old.Target()
		case diff.Moved:
			kinds[i] += " from " + c.Old.String()
		}
	}
	what := strings.Join(kinds, ", ")
	b := blame{What: strings.ToUpper(what[:1]) + what[1:], Byline: byline(e),
		Version: q.link(nameOf(e), versionRoute(nameOf(e)))}
	if !isDerived(e) {
		b.Subject = subjectOf(e)
	}
	return b
}
