package corpus

import "github.com/gild-corpus/gild/pkg/rdf"

// RefTerm returns the term that one of an annotation's Refs is stored as, which Document.Node takes.
func RefTerm(ref string) rdf.Term { return refTerm(ref, bareIDs) }
