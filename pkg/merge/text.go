package merge

import (
	"slices"
	"sort"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// textMerger merges the texts of a document.
type textMerger struct {
	*documentMerger
	texts   trio[text.Text]
	regions []region
	// taken holds the side whose words each region gets. A region in dispute has the index of the one whose conflict decides it.
	taken     []int
	decidedBy map[int]int
}

// mergeText returns, for each side, what makes its text the merged one.
func (m *documentMerger) mergeText() trio[*text.Shift] {
	t := textMerger{documentMerger: m, decidedBy: map[int]int{}}
	t.texts = each(m.read, func(d *corpus.Document) text.Text { return d.Text })
	t.regions = regionsOf(each(m.shifts, func(s *text.Shift) []text.Edit { return s.Edits }), t.areBound)
	t.taken = make([]int, len(t.regions))
	for i, r := range t.regions {
		var agreed bool
		t.taken[i], agreed = changed(r.words(t.texts))
		if !agreed {
			t.decidedBy[i] = i
		}
	}
	for _, side := range []int{ours, theirs} {
		t.protectWork(side)
	}
	t.tieMoves()
	t.settleRegions()
	return trio[*text.Shift]{t.shiftOf(base, true), t.shiftOf(ours, true), t.shiftOf(theirs, true)}
}

// areBound reports whether two edits that touch cannot be made apart. A word can be respelt whatever happens to the space beside it.
func (t textMerger) areBound(a, b text.Edit) bool {
	respells := func(e text.Edit) bool {
		return text.WithoutSpace(t.texts[base].Slice(e.Span)) != "" && text.WithoutSpace(e.With) != ""
	}
	respaces := func(e text.Edit) bool { return text.WithoutSpace(t.texts[base].Slice(e.Span)+e.With) == "" }
	apart := respells(a) && respaces(b) || respaces(a) && respells(b)
	return !apart
}

// shiftOf gives a side's text the words that are taken, in the regions that are in dispute too if all is set.
func (t textMerger) shiftOf(side int, all bool) *text.Shift {
	var edits []text.Edit
	for i, r := range t.regions {
		if _, disputed := t.decidedBy[i]; all || !disputed {
			edits = append(edits, t.editsTo(r, side, t.taken[i])...)
		}
	}
	return t.texts[side].Edited(edits)
}

// editsTo returns the edits that give one side's text another's words in a region.
func (t textMerger) editsTo(r region, from, to int) []text.Edit {
	words := r.words(t.texts)
	switch words[from] {
	case words[to]:
		return nil
	case words[base]:
		return offsetEdits(r.edits[to], r.at[from].Begin-r.at[base].Begin, t.shifts[from].Words)
	}
	by := r.at[from].Begin
	return offsetEdits(align.Texts(words[from], words[to]), by,
		func(s corpus.Span) (corpus.Span, bool) { return offset(s, by), true })
}

// offsetEdits moves edits along a text. source says where the words that they move stand in it.
func offsetEdits(edits []text.Edit, by int, source func(corpus.Span) (corpus.Span, bool)) []text.Edit {
	moved := slices.Clone(edits)
	for i, e := range edits {
		moved[i].Span, moved[i].Moves = offset(e.Span, by), nil
		for _, move := range e.Moves {
			if from, there := source(move.From); there && from.Len() == move.From.Len() {
				moved[i].Moves = append(moved[i].Moves, text.Move{From: from, At: move.At})
			}
		}
	}
	return moved
}

// overlapping returns the indexes of the regions that reach into a span of one side's text.
func (t textMerger) overlapping(side int, s corpus.Span) (indexes []int) {
	i := sort.Search(len(t.regions), func(i int) bool { return t.regions[i].at[side].End > s.Begin })
	for ; i < len(t.regions) && t.regions[i].at[side].Begin < s.End; i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// protectWork disputes the other side's edits that would undo what a side has done to a mention or a fact.
func (t textMerger) protectWork(side int) {
	shift := t.shiftOf(side, false)
	if len(shift.Edits) == 0 {
		return
	}
	dispute := func(s corpus.Span) {
		for _, i := range t.overlapping(side, s) {
			if words := t.regions[i].words(t.texts); words[ours] != words[theirs] && t.taken[i] != side {
				t.decidedBy[i] = i
			}
		}
	}
	for _, c := range t.changes[side] {
		if undoes(shift, c) {
			dispute(c.New.Span)
		}
	}
	for a := range t.facts.worked[side] {
		_, survives := shift.Words(a.Span)
		if a.Kind == corpus.OnSentence || a.Kind == corpus.OnRange {
			survives = shift.Range(a.Span).Len() > 0
		}
		if !survives {
			dispute(a.Span)
		}
	}
}

// undoes reports whether edits take away the words of a mention that was changed, or replace those of one that was placed.
func undoes(shift *text.Shift, c diff.Change) bool {
	if c.New == nil || len(c.Kinds) == 0 {
		return false
	}
	if _, survives := shift.Words(c.New.Span); !survives {
		return true
	}
	i, replaced := slices.BinarySearchFunc(shift.Edits, c.New.Span,
		func(e text.Edit, s corpus.Span) int { return e.Compare(s) })
	placed := c.Old == nil || slices.Contains(c.Kinds, diff.Moved)
	return placed && replaced && shift.Edits[i].Kind != text.Masking
}

// tieMoves makes one conflict of the place that a sentence was moved to and the place that it left, if the
// other side has been at work there too. Else the sentence would stand twice, or come back after it was deleted.
func (t textMerger) tieMoves() {
	for i, r := range t.regions {
		if words := r.words(t.texts); words[ours] == words[theirs] {
			continue
		}
		for _, side := range []int{ours, theirs} {
			for _, left := range t.sourcesOf(r.edits[side]) {
				_, leftDisputed := t.decidedBy[left]
				_, disputed := t.decidedBy[i]
				if left != i && (leftDisputed || disputed || len(t.regions[left].edits[other(side)]) > 0) {
					if !leftDisputed {
						t.decidedBy[left] = left
					}
					t.decidedBy[i] = t.decidedBy[left]
				}
			}
		}
	}
}

// sourcesOf returns the regions from which some edits move words.
func (t textMerger) sourcesOf(edits []text.Edit) (indexes []int) {
	for _, e := range edits {
		for _, move := range e.Moves {
			indexes = append(indexes, t.overlapping(base, move.From)...)
		}
	}
	return slices.Compact(indexes)
}

func (t textMerger) settleRegions() {
	choices := map[int]Side{}
	for i, r := range t.regions {
		decider, disputed := t.decidedBy[i]
		words := r.words(t.texts)
		if !disputed || words[ours] == words[theirs] {
			continue
		}
		if choices[decider] == "" {
			var states trio[*State]
			for side, d := range t.read {
				states[side] = stateAt(d,
					corpus.View{Span: r.at[side], Text: words[side], Links: []string{}, Types: []string{}})
			}
			choices[decider] = t.settle(Conflict{Key: "text " + t.regions[decider].at[base].String(),
				Kind: TextConflict}, states)
		}
	}
	for i, decider := range t.decidedBy {
		if choice := choices[decider]; choice != "" {
			t.taken[i] = choice.place()
		}
	}
}
