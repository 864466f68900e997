package source

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
)

// StylesFile is where a version records how the files that it was imported from were saved.
const StylesFile = ".imported.json"

// Origin is the format of the file that a split came from, and how that was saved.
type Origin struct {
	Format string `json:"format"`
	format.Style
}

// Origins returns the origin of each split that came from a format with a style.
func (s *Source) Origins() (map[string]Origin, error) {
	base, origins := s.Base(), map[string]Origin{}
	if base.Format != "" {
		maps.Copy(origins, base.origins)
		return origins, nil
	}
	data, err := base.File(StylesFile)
	if readable := data == nil || json.Unmarshal(data, &origins) == nil && origins != nil; !readable {
		s.opts.Warnings.Add("file passed over", problem.Place{File: StylesFile}, "it is damaged, so exports get each format's usual separators; delete it")
		return map[string]Origin{}, nil
	}
	return origins, err
}

// Origin returns the origin of the first split that has one, or nil.
func (s *Source) Origin() (*Origin, error) {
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
