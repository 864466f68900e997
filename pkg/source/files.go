package source

import (
	"context"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
)

// File returns the content of one of the files beside the corpus, such as README.md, or nil if there is none.
func (s *Source) File(path string) ([]byte, error) {
	if s.home != nil {
		return s.home.File(path)
	}
	if s.store != nil {
		return s.store.ReadFile(s.Tree, path)
	}
	files, err := s.UserFiles()
	if i := slices.IndexFunc(files, func(f format.File) bool { return f.Path == path }); i >= 0 {
		return files[i].Bytes()
	}
	return nil, err
}

// UserFiles returns the files of a version that are neither corpus nor METADATA.yaml.
func (s *Source) UserFiles() ([]format.File, error) {
	if s.Lens != nil {
		files, err := s.Parent.UserFiles()
		files = slices.DeleteFunc(files, func(f format.File) bool { return s.Lens.Inputs[f.Path] != nil })
		for _, path := range slices.Sorted(maps.Keys(s.Lens.Inputs)) {
			files = append(files, format.InMemory(path, s.Lens.Inputs[path]))
		}
		return files, err
	}
	if s.Meta == nil && s.Format != "" {
		return nil, nil // these files are the corpus itself
	}
	files, err := s.files()
	return slices.DeleteFunc(slices.Clone(files), func(f format.File) bool {
		role, _ := tree.Classify(f.Path)
		return role != tree.UserFile || f.Path == metadata.Name || s.Format != "" && !isPaperwork(f.Path)
	}), err
}

// Files returns the whole version in gild's layout, with the corpus in canonical form.
func (s *Source) Files(ctx context.Context) ([]format.File, error) {
	c, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	files, err := tree.Files(c)
	if err != nil {
		return nil, err
	}
	meta, err := s.FullMeta(ctx)
	if err != nil {
		return nil, err
	}
	if data := meta.Bytes(); len(data) > 0 {
		files = append(files, format.InMemory(metadata.Name, data))
	}
	user, err := s.UserFiles()
	return append(files, user...), err
}
