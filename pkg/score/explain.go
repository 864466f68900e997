package score

import (
	"cmp"
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/text"
)

// Step is a commit or a lens on the way from one gold standard to another.
type Step struct {
	// Commit and Author are "" for a step that is not a commit.
	Commit  string `json:"commit,omitempty"`
	Author  string `json:"author,omitempty"`
	Message string `json:"message"`
	// Before and After are the gold on either side. Each step starts where the last one ended.
	Before, After Gold `json:"-"`
	// Merged are the commits that a merge brings in, oldest first. An edit that one of them made is put down to it.
	Merged []Step `json:"-"`
}

// Explanation attributes the change of one score to the edits of the gold.
type Explanation struct {
	System  string `json:"system"`
	Measure string `json:"measure"`
	Before  Result `json:"before"`
	After   Result `json:"after"`
	// Change is the sum of the Causes.
	Change Effect  `json:"change"`
	Causes []Cause `json:"causes"`
}

// Effect is a change of the counts, with its part in the change of each micro average.
type Effect struct {
	Counts
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Cause is a step with the sum of its Edits.
type Cause struct {
	Step
	Effect
	// Edits are those that changed a count, and Harmless is the number of the others.
	Edits    []Edit `json:"edits"`
	Harmless int    `json:"harmless_edits"`
}

// Edit is a change to one mention, or to a whole document if Old and New are nil.
type Edit struct {
	Document string       `json:"document"`
	Split    string       `json:"split"`
	Kinds    []diff.Kind  `json:"kinds"`
	Old      *corpus.View `json:"old"`
	New      *corpus.View `json:"new"`
	Sentence text.Excerpt `json:"sentence"`
	Effect
}

// The kinds of Edit that a diff does not have.
const (
	// OutputChanged is a lens at work on the system's output.
	OutputChanged diff.Kind = "system_output_changed"
	// OtherChange is what is left of a document's change after its mentions, such as a label that became optional.
	OtherChange diff.Kind = "other_change"
)

// Explain says, for each system and measure, which steps and edits moved the score. There is at least one step.
func Explain(ctx context.Context, systems []System, steps []Step, opts Options) ([]Explanation, error) {
	opts = Options{Measures: opts.Measures, Warnings: opts.Warnings, Progress: opts.Progress}.withDefaults()
	var explanations []Explanation
	for n, system := range systems {
		system, err := system.on(ctx, steps[0].Before)
		if err != nil {
			return nil, err
		}
		before, err := fill(ctx, steps[0].Before, system, opts)
		if err != nil {
			return nil, err
		}
		after, err := fill(ctx, steps[len(steps)-1].After, system, opts)
		if err != nil {
			return nil, err
		}
		before.warn(opts.Measures)
		after.warn(opts.Measures)
		for i, m := range opts.Measures {
			explanations = append(explanations, Explanation{System: system.Name, Measure: m.Name,
				Before: before.results[i], After: after.results[i], Causes: []Cause{}})
		}
		own := explanations[len(explanations)-len(opts.Measures):]
		asIs, withNIL := &walker{system: system}, &walker{system: system}
		for i, step := range steps {
			edits, err := asIs.replay(ctx, step, opts.Measures)
			if err != nil {
				return nil, err
			}
			editsWithNIL := edits
			if step.Before.WithNIL != nil || step.After.WithNIL != nil {
				whole := Step{Before: step.Before.withNIL(), After: step.After.withNIL()}
				editsWithNIL, err = withNIL.replay(ctx, whole, opts.Measures)
			}
			if err != nil {
				return nil, err
			}
			origins, err := originsOf(ctx, step)
			if err != nil {
				return nil, err
			}
			for m := range own {
				if opts.Measures[m].ignoresNIL() {
					own[m].record(step, editsWithNIL, origins, m)
				} else {
					own[m].record(step, edits, origins, m)
				}
			}
			if opts.Progress != nil {
				opts.Progress(n*len(steps)+i+1, len(systems)*len(steps))
			}
		}
	}
	return explanations, nil
}

// record adds a step's causes: one for each merged commit, and its own.
func (x *Explanation) record(step Step, edits []replayed, origins map[editKey]int, measure int) {
	var causes []Cause
	for _, s := range append(slices.Clone(step.Merged), step) {
		causes = append(causes, Cause{Step: Step{Commit: s.Commit, Author: s.Author, Message: s.Message}, Edits: []Edit{}})
	}
	for _, e := range edits {
		origin, merged := origins[keyOf(e.Document, e.Old, e.New)]
		if !merged {
			origin = len(step.Merged)
		}
		cause := &causes[origin]
		if e.deltas[measure] == (Counts{}) {
			cause.Harmless++
			continue
		}
		e.Effect = x.effectOf(e.deltas[measure])
		cause.Edits, cause.Effect = append(cause.Edits, e.Edit), x.effectOf(cause.plus(e.Counts))
		x.Change = x.effectOf(x.Change.plus(e.Counts))
	}
	x.Causes = append(x.Causes, slices.DeleteFunc(causes, func(c Cause) bool { return len(c.Edits)+c.Harmless == 0 })...)
}

// effectOf shares out the change of each average. A ratio that goes from n/d to
// n'/d' changes by (Δn − Δd·n/d)/d'. That is linear in the counts, so the parts
// add up, and none depends on the order of the edits.
func (x *Explanation) effectOf(delta Counts) Effect {
	part := func(ratio func(Counts) Ratio, numerator int, denominator func(Counts) int) float64 {
		from, to := x.Before.Counts, x.After.Counts
		if denominator(to) == 0 {
			from, to = to, from
		}
		return (float64(numerator) - float64(denominator(delta))*float64(ratio(from))) / float64(cmp.Or(denominator(to), 1))
	}
	return Effect{
		delta,
		part(Counts.precision, delta.TP, func(c Counts) int { return c.TP + c.FP }),
		part(Counts.recall, delta.TP, func(c Counts) int { return c.TP + c.FN }),
		part(Counts.f1, 2*delta.TP, func(c Counts) int { return 2*c.TP + c.FP + c.FN }),
	}
}

// editKey is equal for one edit on a branch and in the merge of that branch.
type editKey struct {
	document string
	span     corpus.Span
	whole    bool
}

func keyOf(document string, before, after *corpus.View) editKey {
	if v := cmp.Or(after, before); v != nil {
		return editKey{document: document, span: v.Span}
	}
	return editKey{document: document, whole: true}
}

// originsOf returns the last of a step's merged commits to have made each edit.
func originsOf(ctx context.Context, step Step) (map[editKey]int, error) {
	origins := map[editKey]int{}
	for i, merged := range step.Merged {
		_, err := diff.Corpora(ctx, merged.Before.Corpus, merged.After.Corpus, func(d *diff.Document) error {
			if d.Old == nil || d.New == nil || len(d.Text) > 0 {
				origins[keyOf(d.Name().ID, nil, nil)] = i
			}
			for _, change := range d.Mentions {
				before, after := d.Views(change)
				origins[keyOf(d.Name().ID, before, after)] = i
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return origins, nil
}
