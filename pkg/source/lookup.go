package source

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/store"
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
		file.Path = path
		if file.ID.IsZero() || !file.Mode.IsFile() {
			continue
		}
		c, err := s.readStored([]store.Entry{file})
		if err != nil || len(c.Entries) != 1 || c.Entries[0].Name != name {
			return nil, err
		}
		return &c.Entries[0], nil
	}
	return nil, nil
}

// Find is Corpus.Find, which for "split/id" in a tree need not list the corpus.
func (s *Source) Find(document string) (corpus.Entry, error) {
	if split, id, full := strings.Cut(document, "/"); full && s.opts.Split == "" && tree.CheckSplit(split) == nil {
		if entry, _ := s.Lookup(corpus.Name{Split: split, ID: id}); entry != nil { // what fails here fails again below
			return *entry, nil
		}
	}
	c, err := s.Corpus()
	if err != nil {
		return corpus.Entry{}, err
	}
	return c.Find(document)
}
