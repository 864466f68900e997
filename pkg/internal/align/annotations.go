package align

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Annotations says which of a mention's annotations in one document is which in another. It
// returns, for each of the first, an index of the second or -1: those that mean the same are
// paired, then those with the same entities, then with the same types, and then the rest in order.
func Annotations(from *corpus.Document, olds []corpus.Annotation, to *corpus.Document, news []corpus.Annotation) []int {
	if len(olds) == 1 && len(news) == 1 {
		return []int{0}
	}
	type meaning struct{ entities, types string }
	meanings := func(d *corpus.Document, annotations []corpus.Annotation) []meaning {
		list := make([]meaning, len(annotations))
		for i := range annotations {
			v := d.View(corpus.Mention{Annotations: annotations[i : i+1]})
			list[i] = meaning{v.Entities(), strings.Join(v.Types, "\n")}
		}
		return list
	}
	was, is := meanings(from, olds), meanings(to, news)
	partner, taken := slices.Repeat([]int{none}, len(olds)), make([]bool, len(news))
	for _, key := range []func(meaning) meaning{
		func(m meaning) meaning { return m },
		func(m meaning) meaning { return meaning{entities: m.entities} },
		func(m meaning) meaning { return meaning{types: m.types} },
		func(meaning) meaning { return meaning{} },
	} {
		waiting := map[meaning][]int{}
		for j, m := range is {
			if !taken[j] {
				waiting[key(m)] = append(waiting[key(m)], j)
			}
		}
		for i, m := range was {
			if queue := waiting[key(m)]; partner[i] == none && len(queue) > 0 {
				partner[i], taken[queue[0]] = queue[0], true
				waiting[key(m)] = queue[1:]
			}
		}
	}
	return partner
}

// trimmings are the articles and titles that a name may gain or lose and stay the same name.
var trimmings = strings.Fields(`
	the a an der die das den dem des le la les l el los las il lo gli de het s
	mr mrs ms miss dr prof professor sir dame lord lady president chancellor senator governor
	general gen pope king queen prince princess rev reverend herr frau m mme`)

// SameName reports whether two wordings are plainly one name: an article, a title,
// punctuation, white space or capitals are all that differs.
func SameName(a, b string) bool {
	core := func(name string) string {
		words := slices.DeleteFunc(piecesOf(strings.ToLower(name)), func(piece string) bool { return !isWord(piece) })
		for len(words) > 1 && slices.Contains(trimmings, words[0]) {
			words = words[1:]
		}
		if len(words) > 1 && words[len(words)-1] == "s" && strings.ContainsAny(name, "'’") {
			words = words[:len(words)-1]
		}
		return strings.Join(words, "")
	}
	return core(a) == core(b)
}
