package baseline

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// threshold is the least similarity at which Approximate takes a name.
const threshold = 0.6

// Linker gives a name the entity that it most often had in training.
type Linker struct {
	// links holds "" for a name that was most often NIL.
	links map[string]string
	names []string
	// frequency counts each trigram in the training text, and trigrams counts them all.
	frequency map[trigram]int
	trigrams  int
	// namesWith and lengths index the names' vectors.
	namesWith map[trigram][]int
	lengths   []float64
}

type trigram [3]rune

// TrainLinker counts the names in documents that are among the texts. It returns nil if they have no links.
func TrainLinker(texts *Texts, documents []*corpus.Document) *Linker {
	counts, words, linked := map[string]map[string]int{}, map[string]int{}, false
	for _, d := range documents {
		for _, m := range d.Mentions {
			view := d.View(m)
			if len(view.Links) == 0 && !view.NIL {
				continue
			}
			name := normal(view.Text)
			linked = linked || !view.NIL
			if counts[name] == nil {
				counts[name] = map[string]int{}
			}
			counts[name][append(view.Links, "")[0]]++
		}
		for _, w := range texts.documents[d.Name].words {
			words[w.plain]++
		}
	}
	if !linked {
		return nil
	}
	l := &Linker{links: map[string]string{}, names: slices.Sorted(maps.Keys(counts)), frequency: map[trigram]int{},
		namesWith: map[trigram][]int{}}
	for w, n := range words {
		for _, g := range trigramsOf(w) {
			l.frequency[g], l.trigrams = l.frequency[g]+n, l.trigrams+n
		}
	}
	for i, name := range l.names {
		l.links[name] = slices.MaxFunc(slices.Sorted(maps.Keys(counts[name])), func(a, b string) int {
			return counts[name][a] - counts[name][b]
		})
		square := 0.0
		for _, g := range trigramsOf(name) {
			l.namesWith[g], square = append(l.namesWith[g], i), square+l.squaredWeight(g)
		}
		l.lengths = append(l.lengths, math.Sqrt(square))
	}
	return l
}

func normal(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), text.IsSpace), " ")
}

// trigramsOf returns the distinct trigrams of a name's words. Punctuation has none.
func trigramsOf(name string) []trigram {
	var found []trigram
	for w := range strings.FieldsFuncSeq(name, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M)
	}) {
		padded := []rune(" " + w + " ")
		for i := range len(padded) - 2 {
			if g := trigram(padded[i:]); !slices.Contains(found, g) {
				found = append(found, g)
			}
		}
	}
	return found
}

// squaredWeight is low for what is common in running text, so that a stray "of" or "said" matters little.
func (l *Linker) squaredWeight(g trigram) float64 {
	weight := math.Log(float64(l.trigrams+2) / float64(l.frequency[g]+1))
	return float64(weight * weight)
}

// Exact returns the link of a name that was seen in training, letter case and spacing aside, or "" for NIL.
func (l *Linker) Exact(name string) string { return l.links[normal(name)] }

// Approximate is Exact for a known name. For another it takes the most similar
// one, by the cosine of their weighted character trigrams, if that is close enough.
func (l *Linker) Approximate(name string) string {
	name = normal(name)
	if link, known := l.links[name]; known {
		return link
	}
	products, square := map[int]float64{}, 0.0
	for _, g := range trigramsOf(name) {
		weight := l.squaredWeight(g)
		square += weight
		for _, i := range l.namesWith[g] {
			products[i] += weight
		}
	}
	link, best := "", threshold
	for _, i := range slices.Sorted(maps.Keys(products)) {
		if cosine := products[i] / (l.lengths[i] * math.Sqrt(square)); cosine > best {
			link, best = l.links[l.names[i]], cosine
		}
	}
	return link
}
