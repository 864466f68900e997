// Package lens derives one version of a corpus from another. A lens is a pure
// function of its parent and its inputs: its results are frozen under its
// algorithm number, and a change of behaviour is a new number.
package lens

import (
	"context"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Lens is one step of an expression such as v1.0+no-nil, prepared for its parent.
type Lens struct {
	// Name is the step's canonical name, with every setting that is not the default.
	Name string
	// Kind, Algorithm and Settings go into the derivation block.
	Kind      string
	Algorithm int
	Settings  metadata.Map
	// Inputs are the files that a replay needs, by their path in the derived version.
	Inputs map[string][]byte
	// Skips reports whether a split stays as it is. It may be nil.
	Skips func(split string) bool
	// Apply returns the settled result for a document, which is d itself if nothing
	// changes. It never changes d, and is safe for concurrent use.
	Apply func(d *corpus.Document, report *Report) *corpus.Document
	// Describe keeps the metadata true of the result. It may be nil.
	Describe func(*metadata.File)
}

// Run applies l to a document of any split.
func (l *Lens) Run(d *corpus.Document, report *Report) *corpus.Document {
	if l.Skips != nil && l.Skips(d.Split) {
		return d
	}
	return l.Apply(d, report)
}

// Parent is the version that lenses are prepared for. Several may share one.
type Parent struct {
	Corpus *corpus.Corpus
	Meta   *metadata.File
	// File reads a file such as lenses/<name>.yaml; it returns nil if there is none.
	File func(path string) ([]byte, error)

	spansOnce sync.Once
	spans     []documentSpans
	spansErr  error
	tokens    tokenCache
}

// family is a lens, or all the settings of one.
type family struct {
	// usage is the name, or its pattern.
	usage, summary string
	// parse returns nil for a name of another family.
	parse func(name string) (*step, error)
}

// step is a parsed name.
type step struct {
	canonical string
	prepare   func(context.Context, *Parent) (*Lens, error)
}

var families = []family{noNIL, noise}

func parse(name string) (*step, error) {
	var usages []string
	for _, f := range families {
		if s, err := f.parse(name); s != nil || err != nil {
			return s, err
		}
		usages = append(usages, f.usage)
	}
	err := problem.New("there is no lens %q", name)
	if meant := problem.Nearest(name, usages); meant != "" {
		return nil, err.Hint("did you mean %s?", meant)
	}
	return nil, err.Hint("the lenses are %s", strings.Join(usages, ", "))
}

// Canonical returns the one spelling under which a step is recorded.
func Canonical(name string) (string, error) {
	s, err := parse(name)
	if err != nil {
		return "", err
	}
	return s.canonical, nil
}

// Prepare returns the lens with a name, ready for the documents of parent.
func Prepare(ctx context.Context, name string, parent *Parent) (*Lens, error) {
	s, err := parse(name)
	if err != nil {
		return nil, err
	}
	l, err := s.prepare(ctx, parent)
	if err != nil {
		return nil, err
	}
	l.Name = s.canonical
	return l, nil
}
