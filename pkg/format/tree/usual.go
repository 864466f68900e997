package tree

import (
	"path"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// UsualPaths returns a document's path in a small split and in one that fans out.
// It has another if its id differs from a neighbour's only by case, or if it was moved by hand.
func UsualPaths(name corpus.Name) [2]string {
	flat := Paths(name.Split, []string{name.ID})[0]
	folder, file := path.Split(flat)
	return [2]string{flat, folder + corpus.ShortHash(name.ID)[:2] + "/" + file}
}
