package source

import (
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Origins returns the origin of each split that came from a format with a style.
func (s *Source) Origins() (tree.Origins, error) {
	base := s.Base()
	if base.Format != "" {
		return maps.Clone(base.origins), nil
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
