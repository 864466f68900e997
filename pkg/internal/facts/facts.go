// Package facts works on what formats know beyond mentions, whatever the format: it carries facts
// through edits, compares them, and sets them. Each format's codec turns its literals into facts and back.
package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/formats"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/rdf"
)

var codecs = sync.OnceValue(func() []*corpus.Codec {
	all := []*corpus.Codec{lines.OrderCodec, lines.UnitCodec, tokens.TagsCodec}
	for _, f := range formats.All {
		if f.Codec != nil {
			all = append(all, f.Codec)
		}
	}
	return all
})

// owners holds the codec of each literal, by its predicate.
var owners = sync.OnceValue(func() map[string]*corpus.Codec {
	byPredicate := map[string]*corpus.Codec{}
	for _, c := range codecs() {
		for _, note := range c.Notes {
			byPredicate[rdf.Gild+note] = c
		}
	}
	return byPredicate
})

func ownerOf(p rdf.Prop) *corpus.Codec {
	if !strings.HasPrefix(p.Predicate, rdf.Gild) {
		return nil
	}
	return owners()[p.Predicate]
}

func isOwned(p rdf.Prop) bool { return ownerOf(p) != nil }

func codecNamed(name string) *corpus.Codec {
	return codecs()[slices.IndexFunc(codecs(), func(c *corpus.Codec) bool { return c.Name == name })]
}

// codecsOf returns the codecs of which a document has literals.
func codecsOf(d *corpus.Document) []*corpus.Codec {
	var found []*corpus.Codec
	look := func(n rdf.Node) {
		for _, p := range n.Props {
			if c := ownerOf(p); c != nil && !slices.Contains(found, c) {
				found = append(found, c)
			}
		}
	}
	look(d.Context)
	for _, a := range d.Anchored() {
		look(a.Node)
	}
	slices.SortFunc(found, func(a, b *corpus.Codec) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Any reports whether a document has literals of some format.
func Any(d *corpus.Document) bool { return len(codecsOf(d)) > 0 }

// Uses reports whether a document has literals of a codec.
func Uses(d *corpus.Document, c *corpus.Codec) bool { return slices.Contains(codecsOf(d), c) }

// Of returns all the facts of a settled document.
func Of(d *corpus.Document) []corpus.Fact { return factsIn(d, codecsOf(d)) }

func factsIn(d *corpus.Document, among []*corpus.Codec) []corpus.Fact {
	var all []corpus.Fact
	for _, c := range among {
		own := c.Facts(d)
		for i := range own {
			own[i].Format = c.Name
		}
		all = append(all, own...)
	}
	return all
}

// Without returns a copy of a document that has no facts.
func Without(d *corpus.Document) *corpus.Document {
	bare := d.Clone()
	strip(bare)
	return bare
}

func strip(d *corpus.Document) {
	clean := func(n *rdf.Node) {
		if slices.ContainsFunc(n.Props, isOwned) {
			n.Props = slices.DeleteFunc(slices.Clone(n.Props), isOwned)
		}
	}
	clean(&d.Context)
	for _, a := range d.Anchored() {
		clean(&a.Node)
	}
}

// Store makes these the facts of a settled document, which is changed in place. A fact that
// names one which is not among them is left out.
func Store(d *corpus.Document, all []corpus.Fact) {
	strip(d)
	all = withoutDangling(all)
	for _, c := range codecs() {
		own := slices.DeleteFunc(slices.Clone(all), func(f corpus.Fact) bool { return f.Format != c.Name })
		if len(own) > 0 {
			c.Store(d, own)
		}
	}
}

// id is an id in the file of one format.
type id struct{ format, id string }

func withoutDangling(all []corpus.Fact) []corpus.Fact {
	for {
		defined := map[id]bool{}
		for _, f := range all {
			if f.ID != "" {
				defined[id{f.Format, f.ID}] = true
			}
		}
		dangles := func(f corpus.Fact) bool {
			return slices.ContainsFunc(f.Refs, func(ref string) bool { return !defined[id{f.Format, ref}] })
		}
		if !slices.ContainsFunc(all, dangles) {
			return all
		}
		all = slices.DeleteFunc(slices.Clone(all), dangles)
	}
}

// Renamed returns a fact with other ids, its own and those that it names.
func Renamed(f corpus.Fact, to func(id string) string) corpus.Fact {
	if c := codecNamed(f.Format); c.Rename != nil {
		f = c.Rename(f, to)
	}
	each := func(ids []string) []string {
		ids = slices.Clone(ids)
		for i := range ids {
			ids[i] = to(ids[i])
		}
		return ids
	}
	if f.ID != "" {
		f.ID = to(f.ID)
	}
	f.Refs, f.Groups = each(f.Refs), each(f.Groups)
	return f
}
