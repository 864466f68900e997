package score

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/internal/align"
)

// replayed is an edit with what it does to the counts of each measure.
type replayed struct {
	Edit
	deltas []Counts
}

// transition is one document before and after a step, each time with the system's. Any may be nil.
type transition struct {
	align.Pair
	systemBefore, systemAfter *corpus.Entry
}

// walker takes one system along the steps. It keeps the pairing of documents for as long as only mentions change.
type walker struct {
	system System
	// outputs holds the system's document for each of the gold at.
	outputs map[corpus.Name]*corpus.Entry
	at      *corpus.Corpus
}

// transitions reads only the changed documents, unless a step changes which document is which.
func (w *walker) transitions(ctx context.Context, step Step) ([]transition, error) {
	if step.Before.Adapt != nil || step.After.Adapt != nil {
		return transitionsOf(ctx, step, w.system)
	}
	changed, ok, err := mentionChanges(step.Before.Corpus, step.After.Corpus)
	if err != nil {
		return nil, err
	}
	if !ok {
		return transitionsOf(ctx, step, w.system)
	}
	if w.at != step.Before.Corpus {
		paired, err := pairUp(ctx, step.Before.Corpus, w.system.Corpus)
		if err != nil {
			return nil, err
		}
		w.outputs = map[corpus.Name]*corpus.Entry{}
		for i, output := range paired.of {
			w.outputs[step.Before.Corpus.Entries[i].Name] = output
		}
	}
	w.at = step.After.Corpus
	transitions := make([]transition, len(changed))
	for i, pair := range changed {
		transitions[i] = transition{pair, w.outputs[pair.Old.Name], w.outputs[pair.Old.Name]}
	}
	return transitions, nil
}

// mentionChanges returns the documents that differ, if both corpora have the same names and texts in one order.
func mentionChanges(before, after *corpus.Corpus) (changed []align.Pair, ok bool, err error) {
	if !slices.EqualFunc(before.Entries, after.Entries, func(a, b corpus.Entry) bool { return a.Name == b.Name }) {
		return nil, false, nil
	}
	for i := range before.Entries {
		pair := align.Pair{Old: &before.Entries[i], New: &after.Entries[i], By: align.SameText}
		if pair.Unchanged() {
			continue
		}
		old, updated, err := pair.Load()
		if err != nil || old.NoText != updated.NoText || old.Text.String() != updated.Text.String() {
			return nil, false, err
		}
		changed = append(changed, pair)
	}
	return changed, true, nil
}

// replay makes a step's edits one by one, and counts anew after each.
func (w *walker) replay(ctx context.Context, step Step, measures []Measure) ([]replayed, error) {
	transitions, err := w.transitions(ctx, step)
	if err != nil {
		return nil, err
	}
	var all []replayed
	err = corpus.Map(ctx, transitions, func(t transition) ([]replayed, error) { return t.replay(measures) },
		func(edits []replayed) error {
			all = append(all, edits...)
			return nil
		})
	return all, err
}

func transitionsOf(ctx context.Context, step Step, system System) ([]transition, error) {
	outputs := map[*corpus.Entry]*corpus.Entry{}
	var extra [2]*corpus.Corpus
	golds := [2]*corpus.Corpus{}
	for side, gold := range []Gold{step.Before, step.After} {
		golds[side], extra[side] = &corpus.Corpus{Entries: slices.Clone(gold.Corpus.Entries)}, corpus.Of()
		paired, err := pairUp(ctx, gold.Corpus, gold.adapted(system))
		if err != nil {
			return nil, err
		}
		for i, output := range paired.of {
			outputs[&golds[side].Entries[i]] = output
		}
		if paired.extraCount {
			extra[side].Entries = paired.extra
		}
	}
	pairs, err := align.Documents(ctx, golds[0], golds[1], align.Options{})
	if err != nil {
		return nil, err
	}
	unadapted := step.Before.Adapt == nil && step.After.Adapt == nil
	var transitions []transition
	for _, pair := range pairs {
		t := transition{pair, outputs[pair.Old], outputs[pair.New]}
		if pair.Unchanged() && unadapted && nameOf(t.systemBefore) == nameOf(t.systemAfter) {
			continue
		}
		transitions = append(transitions, t)
	}
	pairs, err = align.Documents(ctx, extra[0], extra[1], align.Options{})
	for _, pair := range pairs {
		transitions = append(transitions, transition{systemBefore: pair.Old, systemAfter: pair.New})
	}
	return transitions, err
}

func nameOf(e *corpus.Entry) corpus.Name {
	if e == nil {
		return corpus.Name{}
	}
	return e.Name
}

// replayer keeps the counts of one document while its edits are made.
type replayer struct {
	name     corpus.Name
	measures []Measure
	counts   []Counts
	edits    []replayed
	// few is the number of changes up to which the whole document is counted after each.
	few int
}

const fewChanges = 8

// count scores the document as it now stands, and returns how the counts moved.
func (r *replayer) count(gold, system *corpus.Document) []Counts {
	p, deltas := newPage(gold, system), make([]Counts, len(r.measures))
	if _, err := p.align(); err != nil { // a version on the way may have another text; the two ends were scored as a whole
		p = newPage(gold, nil)
	}
	for i, m := range r.measures {
		now := countOf(m.judge(p, nil))
		deltas[i], r.counts[i] = now.minus(r.counts[i]), now
	}
	return deltas
}

func (r *replayer) add(e Edit, deltas []Counts) {
	e.Document, e.Split = r.name.ID, r.name.Split
	r.edits = append(r.edits, replayed{e, deltas})
}

// addIfFelt records a change to the whole document, if it moved a count.
func (r *replayer) addIfFelt(kind diff.Kind, deltas []Counts) {
	if slices.ContainsFunc(deltas, func(c Counts) bool { return c != Counts{} }) {
		r.add(Edit{Kinds: []diff.Kind{kind}}, deltas)
	}
}

func (t transition) replay(measures []Measure) ([]replayed, error) {
	var documents [4]*corpus.Document
	for i, e := range []*corpus.Entry{t.Old, t.New, t.systemBefore, t.systemAfter} {
		var err error
		if documents[i], err = load(e); err != nil {
			return nil, err
		}
	}
	before, after, output := documents[0], documents[1], documents[3]
	r := &replayer{name: cmp.Or(t.New, t.Old, t.systemAfter, t.systemBefore).Name, measures: measures,
		counts: make([]Counts, len(measures)), few: fewChanges}
	r.count(before, documents[2])
	switch {
	case before == nil && after == nil:
		r.addIfFelt(OutputChanged, r.count(nil, output))
	case before == nil:
		r.add(Edit{Kinds: []diff.Kind{diff.DocumentAdded}}, r.count(after, output))
	case after == nil:
		r.add(Edit{Kinds: []diff.Kind{diff.DocumentRemoved}}, r.count(nil, nil))
	default:
		r.addIfFelt(OutputChanged, r.count(before, output))
		r.replayMentions(diff.Documents(before, after), output)
		r.addIfFelt(OtherChange, r.count(after, output))
	}
	return r.edits, nil
}

// replayMentions starts from the new document with its changed mentions put back
// as they were, which is the old one with the new text, and redoes each change.
func (r *replayer) replayMentions(d *diff.Document, output *corpus.Document) {
	old := make([]*corpus.Mention, len(d.Mentions))
	changed := map[corpus.Span]bool{}
	var restored []corpus.Mention
	for i, change := range d.Mentions {
		if change.New != nil {
			changed[change.New.Span] = true
		}
		if change.Old != nil {
			old[i] = &corpus.Mention{Span: d.Shift().Range(change.Old.Span),
				Annotations: plainAnnotations(d.Old, *change.Old)}
			restored = append(restored, *old[i])
		}
	}
	slices.Reverse(restored) // as swap orders those that share a span
	work := *d.New
	work.Mentions = append(restored,
		slices.DeleteFunc(slices.Clone(work.Mentions), func(m corpus.Mention) bool { return changed[m.Span] })...)
	slices.SortStableFunc(work.Mentions, func(a, b corpus.Mention) int { return a.Compare(b.Span) })
	if len(d.Text) > 0 {
		r.add(Edit{Kinds: []diff.Kind{diff.TextChanged}}, r.count(&work, output))
	}
	redo := r.redoer(&work, d, output)
	for i, change := range d.Mentions {
		e := Edit{Kinds: change.Kinds, Sentence: d.New.Text.Excerpt(cmp.Or(change.New, old[i]).Span, sentenceWidth)}
		e.Old, e.New = d.Views(change)
		r.add(e, redo(old[i], change.New))
	}
}

// redoer returns what makes one of d's changes to work, and says how the counts moved.
func (r *replayer) redoer(work *corpus.Document, d *diff.Document,
	output *corpus.Document) func(out, in *corpus.Mention) []Counts {
	var local *stretches
	if len(d.Mentions) > r.few && !sharesSpan(work.Mentions) {
		local = newStretches(work, d.New, output, r.measures)
	}
	if local == nil {
		return func(out, in *corpus.Mention) []Counts {
			swap(work, out, in)
			return r.count(work, output)
		}
	}
	// What restoring the mentions did beside the changes goes to the first of them, as it does above.
	carried := r.count(work, output)
	return func(out, in *corpus.Mention) []Counts {
		deltas := local.swap(out, in)
		for i := range deltas {
			r.counts[i] = r.counts[i].plus(deltas[i])
			deltas[i], carried[i] = deltas[i].plus(carried[i]), Counts{}
		}
		return deltas
	}
}

func sharesSpan(mentions []corpus.Mention) bool {
	for i := 1; i < len(mentions); i++ {
		if mentions[i].Span == mentions[i-1].Span {
			return true
		}
	}
	return false
}

// plainAnnotations spells out what a mention of d means, so that it means the same without d's local nodes.
func plainAnnotations(d *corpus.Document, m corpus.Mention) []corpus.Annotation {
	annotations := slices.Clone(m.Annotations)
	for i, a := range m.Annotations {
		annotations[i].Refs, annotations[i].Classes = d.Links(a), d.Types(a)
		if d.Kind(a) == corpus.NIL {
			annotations[i].Refs = []string{corpus.NILRef("")}
		}
	}
	return annotations
}

// swap takes one mention out of d and puts another in. Either may be nil. On the way, two may share a span.
func swap(d *corpus.Document, out, in *corpus.Mention) {
	if out != nil {
		d.Mentions = slices.DeleteFunc(d.Mentions, func(m corpus.Mention) bool {
			return &m.Annotations[0] == &out.Annotations[0]
		})
	}
	if in != nil {
		i, _ := d.Find(in.Span)
		d.Mentions = slices.Insert(d.Mentions, i, *in)
	}
}
