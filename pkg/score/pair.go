package score

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// pairing says which of a system's documents belongs to each of the gold's.
type pairing struct {
	// of is in the gold's order, with nil where the system has no such document.
	of []*corpus.Entry
	// extra are the system's documents that the gold lacks.
	extra []corpus.Entry
	// extraCount is set for a gold without text. Such a list of mentions omits the
	// documents that have none, so what a system finds in others is wrong.
	extraCount bool
}

func pairUp(ctx context.Context, gold, system *corpus.Corpus) (*pairing, error) {
	pairs, err := align.Documents(ctx, gold, system, align.Options{Recut: true})
	if err != nil {
		return nil, err
	}
	p := &pairing{of: make([]*corpus.Entry, len(gold.Entries)), extraCount: true}
	outputs := make(map[*corpus.Entry]*corpus.Entry, len(pairs))
	for _, pair := range pairs {
		if pair.Old == nil {
			p.extra = append(p.extra, *pair.New)
		} else {
			outputs[pair.Old] = pair.New
		}
	}
	for i := range gold.Entries {
		p.of[i] = outputs[&gold.Entries[i]]
	}
	if len(gold.Entries) > 0 {
		first, err := gold.Entries[0].Load()
		if err != nil {
			return nil, err
		}
		p.extraCount = first.NoText
	}
	return p, nil
}

func load(e *corpus.Entry) (*corpus.Document, error) {
	if e == nil {
		return nil, nil
	}
	return e.Load()
}

// How a system's text stands to the gold's.
type likeness int

const (
	sameText likeness = iota
	otherSpacing
	edited
)

// align carries the system's spans over to the gold's text. One whose words the gold lacks becomes empty, and so is wrong.
func (p *page) align() (likeness, error) {
	defer p.setCandidatesAside()
	if p.goldDoc == nil || p.systemDoc == nil {
		return sameText, nil
	}
	p.convertOffsets()
	shift, err := align.Onto(p.systemDoc, p.goldDoc)
	if shift == nil {
		return sameText, err
	}
	for i := range p.system {
		s, survives := shift.Words(p.system[i].Span)
		if !survives {
			s.Begin = shift.Range(p.system[i].Span).Begin
			s.End = s.Begin
		}
		p.system[i].Span = s
	}
	slices.SortStableFunc(p.system, func(a, b label) int { return a.Compare(b.Span) })
	if text.WithoutSpace(shift.Old.String()) == text.WithoutSpace(shift.New.String()) {
		return otherSpacing, nil
	}
	return edited, nil
}
