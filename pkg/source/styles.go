package source

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
)

// savedFile is how the files of a split were saved.
type savedFile struct {
	origin tree.Origin
	habits *lines.Habits
}

// Origins returns the origin of each split that came from a format with a style.
// That of files is complete once their documents have been loaded.
func (s *Source) Origins() (tree.Origins, error) {
	base := s.Base()
	if base.Format != "" {
		origins := tree.Origins{}
		for split, saved := range base.origins {
			saved.habits.AddTo(&saved.origin.Style)
			origins[split] = saved.origin
		}
		return origins, nil
	}
	data, err := base.File(tree.OriginsFile)
	origins, readable := tree.ParseOrigins(data)
	if !readable {
		s.opts.Warnings.Add("file passed over", problem.Place{File: tree.OriginsFile},
			"it is damaged, so exports get each format's usual separators; delete it")
	}
	return origins, err
}

// Origin returns the origin of the first split that has one, or nil.
func (s *Source) Origin() (*tree.Origin, error) {
	origins, err := s.Origins()
	if err != nil {
		return nil, err
	}
	c, err := s.Corpus()
	if err != nil {
		return nil, err
	}
	for _, split := range c.Splits() {
		if origin, ok := origins[split]; ok {
			if !slices.Contains([]string{"", "\t", " ", ",", ", ", ";", "|"}, origin.Separator) {
				origin.Separator = ""
			}
			return &origin, nil
		}
	}
	return nil, nil
}

// StyleIn returns the style of that origin if it is in a format, or else nil.
func (s *Source) StyleIn(f format.Format) (*format.Style, error) {
	origin, err := s.Origin()
	if origin == nil || origin.Format != f.Name {
		return nil, err
	}
	return &origin.Style, err
}
