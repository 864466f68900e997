package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
)

// System is what one system predicted.
type System struct {
	Name   string
	Corpus *corpus.Corpus
	// On, unless it is nil, gives the output for one gold standard, in place of Corpus.
	On func(context.Context, Gold) (*corpus.Corpus, error)
}

// on returns s with its output for a gold standard.
func (s System) on(ctx context.Context, gold Gold) (System, error) {
	if s.On == nil {
		return s, nil
	}
	output, err := s.On(ctx, gold)
	return System{Name: s.Name, Corpus: output}, err
}

// Gold is one version of a gold standard.
type Gold struct {
	Name string
	// Fingerprint is worked out while scoring, if it is "".
	Fingerprint string
	Corpus      *corpus.Corpus
	// Adapt takes a system's output through those lenses of the gold that apply to it too. It may be nil.
	Adapt func(*corpus.Corpus) *corpus.Corpus
	// WithNIL is the gold before a lens took its NIL mentions out, or nil. A measure that leaves NIL out
	// is counted there, since a NIL also holds alternatives together.
	WithNIL *Gold
	// Spare is set for a gold that is left out, and not refused, if a system links to another knowledge base.
	Spare bool
}

// withNIL returns the documents of WithNIL, if there is one, under g's name.
func (g Gold) withNIL() Gold {
	if g.WithNIL != nil {
		g.Corpus, g.Adapt, g.WithNIL = g.WithNIL.Corpus, g.WithNIL.Adapt, nil
	}
	return g
}

func (g Gold) adapted(s System) *corpus.Corpus {
	if g.Adapt == nil {
		return s.Corpus
	}
	return g.Adapt(s.Corpus)
}

// Options say what to work out beside the micro and macro averages.
type Options struct {
	// Measures is Perfect alone if it is empty.
	Measures                []Measure
	ByType, BySplit, Errors bool
	// Intervals asks for bootstrap intervals, and Significance for a test of each two systems.
	Intervals, Significance bool
	// Resampling has DefaultTrials if it names none.
	Resampling
	// Warnings is told what makes a score doubtful. It may be nil.
	Warnings *problem.Warnings
	// Progress is told how many of the golds are done. It may be nil.
	Progress func(done, total int)
}

// DefaultTrials is neleval's number of trials.
const DefaultTrials = 2500

func (o Options) withDefaults() Options {
	if len(o.Measures) == 0 {
		o.Measures = Measures()[:1]
	}
	if o.Trials <= 0 {
		o.Trials = DefaultTrials
	}
	return o
}

// Run scores each system on each gold standard, by each measure.
func Run(ctx context.Context, systems []System, golds []Gold, opts Options) (*Report, error) {
	report, opts := &Report{Results: []Result{}}, opts.withDefaults()
	var leftOut error
	for n, gold := range golds {
		sheets, err := fillAll(ctx, gold, systems, opts)
		if gold.Spare && errors.Is(err, errApart) {
			opts.Warnings.Add("version left out", problem.Place{File: gold.Name}, "%v", err)
			leftOut = err
			continue
		}
		if err != nil {
			return nil, err
		}
		for m := range opts.Measures {
			for _, s := range sheets {
				report.Results = append(report.Results, s.results[m])
			}
			if opts.Significance {
				report.Comparisons = append(report.Comparisons, compare(sheets, m, opts)...)
			}
		}
		if opts.Progress != nil {
			opts.Progress(n+1, len(golds))
		}
	}
	if len(report.Results) == 0 && leftOut != nil {
		return nil, leftOut
	}
	report.rank(len(systems))
	report.Warn(opts.Warnings)
	return report, ctx.Err()
}

// fillAll scores each system on one gold standard, and warns only if none is refused.
func fillAll(ctx context.Context, gold Gold, systems []System, opts Options) ([]*sheet, error) {
	var sheets []*sheet
	for _, system := range systems {
		system, err := system.on(ctx, gold)
		if err != nil {
			return nil, err
		}
		s, err := fill(ctx, gold, system, opts)
		if err == nil {
			err = s.warner.refusal(opts.Measures)
		}
		if err != nil {
			return nil, err
		}
		gold.Fingerprint, sheets = s.results[0].Fingerprint, append(sheets, s)
	}
	for _, s := range sheets {
		s.warn(opts.Measures)
	}
	return sheets, nil
}

// sheet is one system on one gold standard. Its lists are by measure.
type sheet struct {
	totals  []total
	results []Result
	// extra names the documents that were counted after the gold's.
	extra  []corpus.Name
	warner warner
	paired *pairing
}

func (s *sheet) warn(measures []Measure) {
	s.warner.aboutDocuments(s.paired)
	s.warner.aboutSpans()
	s.warner.aboutMeasures(measures)
	s.warner.aboutResults(s.results, measures)
}

func fill(ctx context.Context, gold Gold, system System, opts Options) (*sheet, error) {
	s, err := fillAsIs(ctx, gold, system, opts)
	if err != nil || gold.WithNIL == nil || !slices.ContainsFunc(opts.Measures, Measure.ignoresNIL) {
		return s, err
	}
	gold.Fingerprint = s.results[0].Fingerprint
	whole, err := fillAsIs(ctx, gold.withNIL(), system, opts)
	if err != nil {
		return nil, err
	}
	for i, m := range opts.Measures {
		if m.ignoresNIL() && len(whole.extra) == len(s.extra) {
			s.totals[i], s.results[i] = whole.totals[i], whole.results[i]
		}
	}
	return s, nil
}

func fillAsIs(ctx context.Context, gold Gold, system System, opts Options) (*sheet, error) {
	paired, err := pairUp(ctx, gold.Corpus, gold.adapted(system))
	if err != nil {
		return nil, err
	}
	s, pairs := &sheet{totals: make([]total, len(opts.Measures))}, make([][2]*corpus.Entry, len(paired.of))
	for i := range pairs {
		pairs[i] = [2]*corpus.Entry{&gold.Corpus.Entries[i], paired.of[i]}
	}
	for i := 0; i < len(paired.extra) && paired.extraCount; i++ {
		pairs, s.extra = append(pairs, [2]*corpus.Entry{nil, &paired.extra[i]}), append(s.extra, paired.extra[i].Name)
	}
	w := warner{new(clues), opts.Warnings, gold, system.Name}
	digests, hashing := map[string][]corpus.Digest{}, gold.Fingerprint == ""
	err = corpus.Map(ctx, pairs, func(pair [2]*corpus.Entry) (marked, error) { return mark(pair, hashing, opts) },
		func(m marked) error {
			if split := m.tallies[0].split; m.digest != nil {
				digests[split] = append(digests[split], *m.digest)
			}
			for i, t := range m.tallies {
				s.totals[i].add(t, opts)
			}
			w.add(m.clues)
			return nil
		})
	if hashing && err == nil {
		gold.Fingerprint, err = fingerprint(gold.Corpus, digests)
	}
	if err != nil {
		return nil, fmt.Errorf("%s against %s: %w", system.Name, gold.Name, err)
	}
	for i, m := range opts.Measures {
		r := s.totals[i].result(m, opts)
		r.System, r.Gold, r.Fingerprint = system.Name, gold.Name, gold.Fingerprint
		s.results = append(s.results, r)
	}
	s.warner, s.paired = w, paired
	return s, nil
}

// fingerprint adds the triples that belong to no document to the digests of a corpus's documents.
func fingerprint(c *corpus.Corpus, digests map[string][]corpus.Digest) (string, error) {
	other, err := c.Other()
	for split, nodes := range other {
		digests[split] = append(digests[split], corpus.DigestOf(nif.EncodeOther(nodes), corpus.Counts{}))
	}
	return corpus.Summarize(digests).Fingerprint, err
}

// marked is one document after scoring.
type marked struct {
	tallies []tally
	clues   clues
	// digest is that of the gold's document, if it was asked for.
	digest *corpus.Digest
}

// scratch is what marking one document leaves for the next to overwrite.
type scratch struct {
	page     page
	verdicts []verdict
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func mark(pair [2]*corpus.Entry, hashing bool, opts Options) (marked, error) {
	gold, err := load(pair[0])
	if err != nil {
		return marked{}, err
	}
	system, err := load(pair[1])
	if err != nil {
		return marked{}, err
	}
	spare, _ := scratches.Get().(*scratch)
	defer scratches.Put(spare)
	p := spare.page.reuse(gold, system)
	like, err := p.align()
	if err != nil {
		return marked{}, err
	}
	result := marked{tallies: make([]tally, len(opts.Measures)), clues: cluesOf(p, like)}
	if hashing && gold != nil {
		result.digest = new(tree.Digest(gold))
	}
	for i, m := range opts.Measures {
		spare.verdicts = m.judge(p, spare.verdicts[:0])
		result.tallies[i] = m.tally(p, spare.verdicts, opts)
	}
	return result, nil
}

// compare tests each two systems on one measure.
func compare(sheets []*sheet, measure int, opts Options) []Comparison {
	extra := map[corpus.Name]bool{}
	for _, s := range sheets {
		for _, name := range s.extra {
			extra[name] = true
		}
	}
	order := slices.SortedFunc(maps.Keys(extra), corpus.Name.Compare)
	documents := func(s *sheet) []Counts {
		all := s.totals[measure].documents
		inGold := len(all) - len(s.extra)
		counts := append(slices.Clone(all[:inGold]), make([]Counts, len(order))...)
		for i, name := range s.extra {
			place, _ := slices.BinarySearchFunc(order, name, corpus.Name.Compare)
			counts[inGold+place] = all[inGold+i]
		}
		return counts
	}
	ranked := slices.DeleteFunc(slices.Clone(sheets), func(s *sheet) bool { return s.results[measure].Undefined })
	slices.SortStableFunc(ranked, func(a, b *sheet) int {
		return cmp.Compare(b.results[measure].F1, a.results[measure].F1)
	})
	var comparisons []Comparison
	for i, better := range ranked {
		for _, worse := range ranked[i+1:] {
			a, b := better.results[measure], worse.results[measure]
			c := Comparison{Gold: a.Gold, Measure: a.Measure, Better: a.System, Worse: b.System,
				Difference: a.F1 - b.F1, Resampling: opts.Resampling}
			c.P, c.POneSided = opts.permute(documents(better), documents(worse))
			comparisons = append(comparisons, c)
		}
	}
	return comparisons
}

// rank orders the systems in each run of results. The first in which some are not tied is the yardstick.
func (r *Report) rank(systems int) {
	if systems < 2 {
		return
	}
	var first []Result
	for row := range slices.Chunk(r.Results, systems) {
		ranking, tied := Ranking{Gold: row[0].Gold, Measure: row[0].Measure}, true
		sorted := slices.SortedStableFunc(slices.Values(row), func(a, b Result) int { return cmp.Compare(b.f1(), a.f1()) })
		for i, result := range sorted {
			place := 1 + slices.IndexFunc(sorted, func(o Result) bool { return o.f1() == result.f1() })
			ranking.Systems, ranking.Ranks, tied = append(ranking.Systems, result.System), append(ranking.Ranks, place),
				tied && place == 1
			for j := range first {
				ranking.Changed = ranking.Changed || first[i].f1() > first[j].f1() && row[i].f1() < row[j].f1()
			}
		}
		r.Rankings = append(r.Rankings, ranking)
		if first == nil && !tied {
			first = row
		}
	}
}
