package source

import (
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
)

// Lookup finds a document of a tree without listing the others. It returns nil if the
// document is not at its usual path, which does not prove that the corpus lacks it.
func (s *Source) Lookup(name corpus.Name) (*corpus.Entry, error) {
	if s.store == nil {
		return nil, nil
	}
	for _, path := range tree.UsualPaths(name) {
		file, err := s.store.Find(s.Tree, path)
		if err != nil {
			return nil, err
		}
		if file.Path = path; file.ID.IsZero() || !file.Mode.IsFile() {
			continue
		}
		c, err := s.readTree([]format.File{s.StoredFile(file)})
		if err != nil || len(c.Entries) != 1 || c.Entries[0].Name != name {
			return nil, err
		}
		return &c.Entries[0], nil
	}
	return nil, nil
}
