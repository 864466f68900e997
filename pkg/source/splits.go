package source

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/dataset"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
)

var usualSplits = []string{"train", "training", "dev", "devel", "development", "val", "valid", "validation", "testa",
	"test", "testb", "eval"}

// folderSplit returns the split that a file's folder is: any under corpus/, and elsewhere a usual one.
func folderSplit(slashPath string) string {
	rest, inCorpus := strings.CutPrefix(slashPath, tree.Folder+"/")
	folder, _, nested := strings.Cut(rest, "/")
	if nested && (inCorpus && tree.CheckSplit(folder) == nil || slices.Contains(usualSplits, strings.ToLower(folder))) {
		return folder
	}
	return ""
}

// splitIn returns the split that is a word of a name, as in eng.testa or NCBItrainset. Two name none.
func splitIn(name string) string {
	var found []string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		afterAcronym := strings.TrimLeftFunc(word, unicode.IsUpper)
		for _, candidate := range []string{strings.ToLower(word), afterAcronym} {
			candidate = strings.TrimSuffix(candidate, "set")
			if slices.Contains(usualSplits, candidate) && !slices.Contains(found, candidate) {
				found = append(found, candidate)
			}
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// namedSplit returns the split in the name of a file, or else of the nearest folder that has one.
// Where each document is a file, the file's name is the document's and says nothing.
func (s *Source) namedSplit(f format.File, known format.Format, alone bool) string {
	if alone && (s.opts.Inputs == 0 || s.opts.Inputs == 1 && known.Name == nif.Format.Name) {
		return ""
	}
	parts := strings.Split(path.Dir(f.Path), "/")
	if known.WriteFolder == nil || known.Name == dataset.Arrow.Name {
		parts = append(parts, path.Base(f.Path))
	}
	for _, part := range slices.Backward(parts) {
		if split := splitIn(part); split != "" {
			return split
		}
	}
	return ""
}

// SplitByName reports whether a word in the name of a file has chosen its split.
func (s *Source) SplitByName() bool { return s.Base().splitByName }
