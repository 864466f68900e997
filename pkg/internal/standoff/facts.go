package standoff

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/markup"
)

const elementKey, keyKey = "XML of the document", "key of its element"

// Codec has a fact for each feature of an annotation. The rest of the element is one silent fact.
func (x Dialect) Codec() *corpus.Codec {
	return &corpus.Codec{Name: x.Note, Notes: []string{x.Note}, Facts: x.facts, Store: x.store}
}

func (x Dialect) facts(d *corpus.Document) (facts []corpus.Fact) {
	if stored := d.Note(x.Note); stored != "" {
		facts = append(facts, corpus.Fact{Key: elementKey, Value: stored, Silent: true})
	}
	for at, a := range d.Anchored() {
		key, features := x.cellsOf(*a)
		on := []corpus.Anchor{at}
		if key != "" {
			facts = append(facts, corpus.Fact{On: on, Key: keyKey, Value: key, Silent: true})
		}
		for ; len(features) > 1; features = features[2:] {
			facts = append(facts, corpus.Fact{On: on, Key: features[0], Value: features[1]})
		}
	}
	return facts
}

func (x Dialect) store(d *corpus.Document, facts []corpus.Fact) {
	for at, own := range corpus.ByAnnotation(facts) {
		cells := []string{""}
		for _, f := range own {
			if f.Key == keyKey {
				cells[0] = f.Value
			} else {
				cells = append(cells, f.Key, f.Value)
			}
		}
		d.AnnotationAt(at).SetNote(x.Note, joinCells(cells))
	}
	if i := slices.IndexFunc(facts, func(f corpus.Fact) bool { return f.Key == elementKey && len(f.On) == 0 }); i >= 0 {
		d.SetNote(x.Note, facts[i].Value)
		x.followText(d)
	}
}

// followText renews the element after an edit of the text, so that words which were taken out do not stay in it.
func (x Dialect) followText(d *corpus.Document) {
	root, content := markup.Element(d.Note(x.Note)), d.Text.String()
	if root == nil {
		return
	}
	r, err := x.Open(root, "", content)
	gone := func(m Mark) bool { return !strings.Contains(content, m.Anchor) }
	if err != nil || r.Text == content && !slices.ContainsFunc(r.Marks, gone) {
		return
	}
	if root, err = x.Render(d, nil); err == nil {
		d.SetNote(x.Note, root.String())
	}
}
