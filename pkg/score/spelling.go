package score

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// The notes with which a reader of outputs says what the model has no word for.
const (
	// RankNote, on an annotation, makes it a candidate that the system did not choose. The best of these is 2.
	RankNote = "candidateRank"
	// OffsetsNote, on a document without text, names the text.Unit that its offsets count.
	OffsetsNote = "unconvertedUnit"
)

const wikipedia = "wikipedia:"

// entityOf is corpus.ParseEntity, which also takes names such as dbr:Berlin and enwiki:Berlin.
func entityOf(link string) corpus.Entity {
	prefix, name, found := strings.Cut(link, ":")
	if !found || strings.HasPrefix(name, "//") {
		return corpus.ParseEntity(link)
	}
	switch language, isWiki := strings.CutSuffix(prefix, "wiki"); {
	case prefix == "dbpedia":
		link = "dbr:" + name
	case prefix == "wikidata":
		link = name
	case isWiki && len(language) == 2:
		link = "https://" + language + ".wikipedia.org/wiki/" + name
	}
	return corpus.ParseEntity(rdf.Expand(link))
}

// readTitles takes the bare names of some labels for titles, if the other side links to a Wikipedia or DBpedia.
func readTitles(labels, other []label) {
	i := slices.IndexFunc(other, func(l label) bool {
		return len(l.entities) > 0 && strings.HasPrefix(l.entities[0].KB, wikipedia)
	})
	if i < 0 {
		return
	}
	for _, l := range labels {
		for j, link := range l.links {
			entity := l.entities[j]
			if entity.KB != "" || strings.Contains(link, "://") ||
				slices.ContainsFunc(other, func(o label) bool { return slices.Contains(o.entities, entity) }) {
				continue
			}
			title := strings.TrimPrefix(strings.TrimPrefix(entity.ID, wikipedia), "wiki:")
			l.entities[j] = corpus.Entity{KB: other[i].entities[0].KB, ID: strings.ReplaceAll(title, " ", "_")}
		}
	}
}

// convertOffsets turns the system's offsets into code points, if it says or shows that they count something else.
func (p *page) convertOffsets() {
	t := p.systemDoc.Text
	if p.systemDoc.NoText {
		t = p.goldDoc.Text
	}
	if t.Len() == len(t.String()) {
		return
	}
	unit := text.Unit(p.systemDoc.Note(OffsetsNote))
	if unit == text.CodePoints {
		unit = provenUnit(p.systemDoc, t)
		if unit != text.CodePoints && unit == provenUnit(p.goldDoc, p.goldDoc.Text) { // both count alike
			return
		}
		p.converted = unit
	}
	if unit == text.CodePoints {
		return
	}
	ruler := unit.Ruler(t)
	for i := range p.system {
		p.system[i].Span = ruler.Convert(p.system[i].Span)
	}
}

// provenUnit returns the first unit in which all the words that d states stand at their offsets in t.
func provenUnit(d *corpus.Document, t text.Text) text.Unit {
	for _, unit := range []text.Unit{text.CodePoints, text.UTF16, text.Bytes} {
		ruler, fits := unit.Ruler(t), true
		for at, a := range d.Anchored() {
			anchors := a.Anchors()
			fits = fits && (len(anchors) == 0 || slices.Contains(anchors, t.Slice(ruler.Convert(at.Span))))
		}
		if fits {
			return unit
		}
	}
	return text.CodePoints
}
