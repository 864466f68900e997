package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/aida"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/conll"
	"github.com/gild-corpus/gild/pkg/format/wned"
	"github.com/gild-corpus/gild/pkg/problem"
)

// isAccessory reports whether a file in a folder is gild's or a tool's own, and no corpus.
func isAccessory(slashPath string) bool {
	return strings.HasSuffix(slashPath, LabelSuffix) || path.Ext(slashPath) == ".conf" ||
		slices.Contains(labelFiles, path.Base(slashPath)) ||
		slices.Contains([]string{"state.json", "dataset_dict.json", "bioc.dtd"},
			strings.ToLower(path.Base(slashPath)))
}

// withSibling adds the other half of a document in brat, if the user named one half.
func withSibling(name string, files []format.File) []format.File {
	if len(files) == 1 && files[0].Name == name && strings.EqualFold(filepath.Ext(name), ".xml") && isRegular(name) {
		return withTexts(name, files[0])
	}
	ext, other := filepath.Ext(name), ".ann"
	if len(files) != 1 || files[0].Name != name || !brat.IsText(name) && !brat.IsAnnotations(name) {
		return files
	}
	if brat.IsAnnotations(name) {
		other = ".txt"
	}
	for _, sibling := range []string{strings.TrimSuffix(name, ext) + other,
		strings.TrimSuffix(name, ext) + strings.ToUpper(other)} {
		if isRegular(sibling) {
			return append(files, format.OnDisk(sibling, filepath.Base(sibling)))
		}
	}
	return files
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// withTexts adds the folder RawText beside an XML file of WNED.
func withTexts(name string, f format.File) []format.File {
	f = format.OnDisk(name, f.Path)
	if known, _, _ := detect(f); known.Name != wned.Format.Name {
		return []format.File{f}
	}
	texts, _ := archive.ReadFolder(filepath.Join(filepath.Dir(name), "RawText")) // the reader names what is missing
	for i := range texts {
		texts[i].Path = "RawText/" + texts[i].Path
	}
	return append(texts, f)
}

// Inputs returns the paths that opening a specification may read.
func Inputs(spec string) (paths []string) {
	for parts := strings.Split(spec, "+"); len(parts) > 0; parts = parts[:len(parts)-1] {
		name := strings.Join(parts, "+")
		for _, f := range withSibling(name, []format.File{{Name: name}}) {
			paths = append(paths, f.Name)
		}
	}
	return paths
}

// detector returns a function that finds the format of each of these files. A
// text is brat's if it has an .ann, or if others do and no format knows it.
func detector(files []format.File) func(format.File) (format.Format, int, error) {
	annotated := map[string]bool{}
	for _, f := range files {
		if brat.IsAnnotations(f.PlainPath()) {
			annotated[brat.Pairing(f)] = true
		}
	}
	var ofTexts format.Format // the format whose texts are in folders such as RawText, and must not be sniffed
	if slices.ContainsFunc(files, func(f format.File) bool { return wned.IsText(f.Path) }) {
		for i := 0; i < len(files) && ofTexts.Name == ""; i++ {
			known, _, _ := detect(files[i]) // the error is met again below
			if known.Name == wned.Format.Name || known.Name == wned.Wikifier.Name {
				ofTexts = known
			}
		}
	}
	return func(f format.File) (format.Format, int, error) {
		if ofTexts.Name != "" && wned.IsText(f.Path) {
			return ofTexts, 100, nil
		}
		if annotated[brat.Pairing(f)] && (brat.IsText(f.PlainPath()) || brat.IsAnnotations(f.PlainPath())) {
			return brat.Format, 100, nil
		}
		known, sureness, err := detect(f)
		if sureness == 0 && len(annotated) > 0 && brat.IsText(f.PlainPath()) {
			return brat.Format, 1, err
		}
		return known, sureness, err
	}
}

// joinCoNLL gives AIDA's annotations the files of CoNLL-2003: those that the user named, or else those beside them.
func (s *Source) joinCoNLL(groups []*fileGroup) ([]*fileGroup, error) {
	i := slices.IndexFunc(groups, func(g *fileGroup) bool { return g.format.Name == aida.Annotations.Name })
	if i < 0 {
		return groups, nil
	}
	annotations := groups[i]
	for _, name := range s.opts.CoNLL {
		files := []format.File{format.OnDisk(name, filepath.Base(name))}
		info, err := os.Stat(name)
		if err == nil && info.IsDir() {
			files, err = archive.ReadFolder(name)
			files = slices.DeleteFunc(files, func(f format.File) bool {
				known, _, err := detect(f)
				return err != nil || known.Name != conll.Format.Name
			})
		}
		if err != nil {
			return nil, problem.New("cannot read CoNLL-2003: %w", err).Hint("check the path after --conll")
		}
		annotations.files = append(annotations.files, files...)
	}
	return slices.DeleteFunc(groups, func(g *fileGroup) bool {
		if g.format.Name == conll.Format.Name && len(s.opts.CoNLL) == 0 {
			annotations.files = append(annotations.files, g.files...)
		}
		return g.format.Name == conll.Format.Name
	}), nil
}
