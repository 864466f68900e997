package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
)

// Layer is one of the levels of mentions in HIPE's files.
type Layer string

// levelNote is the literal in which an annotation names its level, unless that is the literal one.
const levelNote = "hipe"

// ParseLayer reads the name of a layer, or of one of its columns.
func ParseLayer(name string) (Layer, error) {
	switch strings.ToLower(name) {
	case "":
		return "", nil
	case "literal", "ne-coarse-lit", "nel-lit":
		return "literal", nil
	case "metonymic", "ne-coarse-meto", "nel-meto":
		return "metonymic", nil
	case "nested", "ne-nested":
		return "nested", nil
	}
	return "", problem.New("gild cannot score the layer %q", name).
		Hint("give NE-COARSE-LIT or NEL-LIT, NE-COARSE-METO or NEL-METO, or NE-NESTED")
}

// Of returns gold with only the layer's mentions, on its side and on each system's.
func (l Layer) Of(ctx context.Context, gold score.Gold) (score.Gold, error) {
	if l == "" {
		return gold, nil
	}
	if gold.Fingerprint == "" { // it names the version, and not what is left of it
		summary, err := tree.Summarize(ctx, gold.Corpus)
		if err != nil {
			return gold, err
		}
		gold.Fingerprint = summary.Fingerprint
	}
	adapt := gold.Adapt
	gold.Corpus, gold.WithNIL = gold.Corpus.Transform(l.keep), nil
	gold.Adapt = func(output *corpus.Corpus) *corpus.Corpus {
		if adapt != nil {
			output = adapt(output)
		}
		return output.Transform(l.keep)
	}
	return gold, nil
}

// keep leaves alone a document in a format without layers, such as a system's list of spans.
func (l Layer) keep(d *corpus.Document) (*corpus.Document, error) {
	if d.Note(levelNote) == "" {
		return d, nil
	}
	kept := d.Clone()
	for i, m := range kept.Mentions {
		kept.Mentions[i].Annotations = slices.DeleteFunc(m.Annotations, func(a corpus.Annotation) bool {
			return Layer(cmp.Or(a.Note(levelNote), "literal")) != l
		})
	}
	kept.SortMentions()
	return kept, nil
}
