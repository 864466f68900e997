package reimport

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// spellings is how a corpus spells the types and Wikidata items that formats write in short.
type spellings struct {
	classes map[string]string
	// items is what stands before an item's id, if the corpus links to any.
	items    string
	hasItems bool
}

func spellingsOf(ctx context.Context, c *corpus.Corpus) *spellings {
	s := &spellings{classes: map[string]string{}}
	_ = c.Each(ctx, func(d *corpus.Document) error { // a document that cannot be read fails when it is merged
		for _, m := range d.Mentions {
			s.learn(d.View(m))
		}
		return nil
	})
	return s
}

func (s *spellings) learn(v corpus.View) {
	for _, class := range v.Types {
		if label := class[strings.LastIndexAny(class, "/#")+1:]; s.classes[label] == "" || label == class {
			s.classes[strings.Clone(label)] = strings.Clone(class)
		}
	}
	for _, link := range v.Links {
		if entity := corpus.ParseEntity(link); entity.KB == "wikidata" && !s.hasItems {
			s.items, s.hasItems = strings.Clone(strings.TrimSuffix(link, entity.ID)), true
		}
	}
}

// respelt returns a document with its types and items as the corpus spells them.
func (s *spellings) respelt(d *corpus.Document) *corpus.Document {
	d = d.Clone()
	for _, a := range d.Anchored() {
		a.Classes, a.Refs = slices.Clone(a.Classes), slices.Clone(a.Refs)
		for i, label := range a.Classes {
			if class, known := s.classes[label]; known {
				a.Classes[i] = class
			}
		}
		for i, ref := range a.Refs {
			if entity := corpus.ParseEntity(ref); entity.KB == "wikidata" && s.hasItems {
				a.Refs[i] = s.items + entity.ID
			}
		}
	}
	return d
}
