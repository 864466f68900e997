package edit

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Retyped returns an annotation from a table with its links and types read as ParseTarget and
// ParseTypes read what people type, for the document d. Values that are known stay as they are.
func Retyped(d *corpus.Document, a corpus.Annotation, known func(value string) bool) (corpus.Annotation, error) {
	var refs, classes []string
	for _, ref := range a.Refs {
		if known(ref) || corpus.IsNILRef(ref) {
			refs = append(refs, ref)
			continue
		}
		target, err := ParseTarget(ref)
		if err != nil {
			return a, err
		}
		if target, err = newLabeller(d).settled(target); err != nil {
			return a, err
		}
		if i := slices.Index(target.NILs, ""); i >= 0 {
			target.NILs[i] = corpus.NILRef("")
		}
		refs = slices.Concat(refs, target.Links, target.NILs)
		a.NonEntity = a.NonEntity || target.NonEntity
	}
	for _, class := range a.Classes {
		types, err := ParseTypes(class)
		if known(class) {
			types, err = []string{class}, nil
		}
		if err != nil {
			return a, err
		}
		classes = append(classes, types...)
	}
	a.Refs, a.Classes = refs, classes
	return a, nil
}
