package study

import (
	"context"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/study/baseline"
)

// System is something that can be trained, and then predicts.
type System struct {
	Name string
	// Key holds all that decides its results. Runs that were saved under another are not taken up.
	Key string
	// Run trains once, and returns one output or several, each under its name in the tables.
	// It may be called from several goroutines.
	Run func(context.Context, Task) ([]score.System, error)
}

// Task is one run of a system.
type Task struct {
	// Noise is zero for the original.
	Noise lens.Noise
	// Test has no labels.
	Train, Dev, Test []*corpus.Document
	Meta             *metadata.File
	// Dir is the run's own folder. It may not exist yet.
	Dir      string
	Warnings *problem.Warnings
}

// Seed is the same for one instance of every level, and for the original and instance 1.
func (t Task) Seed() int { return t.Noise.Seed*1000 + max(t.Noise.Instance, 1) }

// Builtin returns the baseline, for one study. On a corpus with links it has two
// outputs, which share a tagger: with exact and with approximate name look-up.
func Builtin() System {
	var once sync.Once
	var texts *baseline.Texts
	return System{Name: "builtin", Key: "crf 2", Run: func(ctx context.Context, t Task) ([]score.System, error) {
		training := slices.Concat(t.Train, t.Dev)
		once.Do(func() { texts = baseline.Prepare(slices.Concat(training, t.Test), t.Meta.Tokenization()) })
		tagger, err := baseline.TrainTagger(ctx, texts, training, uint64(t.Seed()))
		if err != nil {
			return nil, err
		}
		found := make([][]corpus.Span, len(t.Test))
		for i, d := range t.Test {
			found[i] = tagger.Find(d.Name)
		}
		linker := baseline.TrainLinker(texts, training)
		if linker == nil {
			return []score.System{{Name: "builtin", Corpus: prediction(t.Test, found, nil)}}, nil
		}
		return []score.System{
			{Name: "builtin-exact", Corpus: prediction(t.Test, found, linker.Exact)},
			{Name: "builtin-approximate", Corpus: prediction(t.Test, found, linker.Approximate)},
		}, nil
	}}
}

// prediction marks the spans that were found in each document. With no link they stay unlinked.
func prediction(test []*corpus.Document, found [][]corpus.Span, link func(name string) string) *corpus.Corpus {
	documents := make([]*corpus.Document, len(test))
	for i, d := range test {
		documents[i] = d.Clone()
		for _, span := range found[i] {
			var a corpus.Annotation
			if link != nil {
				a.Refs = []string{link(d.Words(span))}
				if a.Refs[0] == "" {
					a.Refs[0] = corpus.NILRef("")
				}
			}
			documents[i].Add(span, a)
		}
		documents[i].Settle()
	}
	return corpus.Of(documents...)
}

// withoutLabels returns a document's id, text and tokens, and nothing else that it says.
func withoutLabels(d *corpus.Document) *corpus.Document {
	bare := corpus.New(d.Name, d.Text.String())
	if layout, ok := d.Layout(); ok {
		bare.SetLayout(layout)
	}
	return bare
}
