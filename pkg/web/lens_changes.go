package web

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/problem"
)

// lensChanges is what a version's last lens did to one document.
type lensChanges struct {
	Parent, Summary string
	Rows            []changeRow
}

// markLensChanges tags the mentions that the last lens changed, and returns them with those that it removed.
// The changes are nil for a version that has no lens.
func (q *request) markLensChanges(v *version, d *corpus.Document,
	mentions []*mention) ([]*mention, *lensChanges, error) {
	cut := strings.LastIndexByte(v.name, '+')
	if cut < 0 {
		return mentions, nil, nil
	}
	parent, err := q.open(v.name[:cut])
	if errors.Is(err, errNoPage) || err == nil && parent.entry(d.Name) == nil { // its tag may be gone
		return mentions, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	before, err := parent.entry(d.Name).Load()
	if err != nil {
		return nil, nil, err
	}
	changed, summary := diff.Documents(before, d.Clone()), diff.Summary{}
	summary.Count(changed)
	for _, c := range changed.Mentions {
		if c.New == nil {
			mentions = append(mentions, &mention{Span: c.Old.Span, ID: "changes", Class: "plain gone", Tag: "removed"})
		} else if i, ok := d.Find(c.New.Span); ok && len(c.Kinds) > 0 {
			mentions[i].Class += " lensed"
			mentions[i].Tag += " · " + badgeOf(c.Kinds[0]).Text
		}
	}
	w := changeWriter{language: v.language, noText: q.NoText,
		href: func(bool, corpus.Name, *corpus.Span) string { return "" }}
	return mentions, &lensChanges{parent.name, summary.String(), w.document(changed).Rows}, nil
}

// withoutLastLens opens the version before a lens that the switch offers and that cannot
// apply, and notes why. For any other cause it returns that cause.
func (q *request) withoutLastLens(cause error) (*version, error) {
	cut := strings.LastIndexByte(q.at.version, '+')
	if cut < 0 || q.at.view != documentView || q.site != nil {
		return nil, cause
	}
	v, err := q.open(q.at.version[:cut])
	if err != nil {
		return nil, cause
	}
	step := q.at.version[cut+1:]
	if offered, err := q.lensesOf(v); err != nil || !slices.Contains(offered, step) {
		return nil, cause
	}
	q.notice = fmt.Sprintf("The lens %s cannot apply, so this is %s: %s; %s", step, v.name,
		strings.TrimPrefix(cause.Error(), errNoPage.Error()+": "), problem.HintOf(cause))
	return v, nil
}
