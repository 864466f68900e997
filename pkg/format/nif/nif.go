// Package nif reads and writes the NLP Interchange Format, versions 2.0 and
// 2.1, as Turtle or N-Triples. Its canonical form is what gild stores.
package nif

import (
	"path"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/rdf"
)

const (
	hasContext       = rdf.NIF + "hasContext"
	referenceContext = rdf.NIF + "referenceContext"
	anchorOf         = rdf.NIF + "anchorOf"
	isString         = rdf.NIF + "isString"
	annotationUnit   = rdf.NIF + "annotationUnit"
	identRef         = rdf.ITSRDF + "taIdentRef"
	classRef         = rdf.ITSRDF + "taClassRef"
)

// Format is NIF.
var Format = format.Format{
	Name:       "nif",
	Summary:    "NIF 2.0 or 2.1, as Turtle or N-Triples",
	Extensions: []string{".ttl", ".nif"},
	Offsets:    true,
	Detect:     detect,
	Read:       read,
	Write:      write,
}

func detect(name, head string) int {
	first := ""
	for line := range strings.Lines(head) {
		first = strings.TrimSpace(line)
		if first != "" && first[0] != '#' {
			break
		}
	}
	word, _, _ := strings.Cut(strings.ToLower(first), " ")
	opensLikeTurtle := strings.HasPrefix(word, "<") && rdf.IsAbsolute(word[1:]) || strings.HasPrefix(word, "_:")
	switch ext := strings.ToLower(path.Ext(name)); {
	case word == "@prefix" || word == "@base" || (word == "prefix" || word == "base") && strings.HasSuffix(first, ">"):
		return 100
	case opensLikeTurtle && (strings.Contains(head, rdf.NIF) || strings.Contains(head, "nif:")):
		return 100
	case ext == ".ttl" || ext == ".nt" || ext == ".nif" || ext == ".n3":
		return 60
	case opensLikeTurtle:
		return 40
	}
	return 0
}
