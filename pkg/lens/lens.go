// Package lens derives one version of a corpus from another. A lens is a pure
// function of its parent and its inputs: its results are frozen under its
// algorithm number, and a change of behaviour is a new number.
package lens

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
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
	// Origin says which file defined the lens, and where it was found. It is "" for one that read none.
	Origin string
	// Totals are counts over the whole parent, with which a report starts.
	Totals map[string]int
	// Skips reports whether a split stays as it is. It may be nil.
	Skips func(split string) bool
	// Apply returns the settled result for a document, which is d itself if nothing
	// changes. It never changes d, and is safe for concurrent use.
	Apply func(d *corpus.Document, report *Report) *corpus.Document
	// System does to a system's output what Apply does to the gold. It is set for a
	// lens that changes the knowledge base or filters mentions, and else nil.
	System func(d *corpus.Document, report *Report) *corpus.Document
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

// Shelf is a place that may hold named lenses: a version's tree, or the working tree.
type Shelf struct {
	Name string
	// File reads a file such as lenses/<name>.yaml; it returns nil if there is none.
	File func(path string) ([]byte, error)
}

// Parent is the version that lenses are prepared for. Several may share one.
type Parent struct {
	Corpus *corpus.Corpus
	Meta   *metadata.File
	// Shelves are searched in order for a named lens, and for the table of parts.
	Shelves []Shelf
	// Warnings is told what a lens has to assume or leave. It may be nil.
	Warnings *problem.Warnings
	// Replay is set where the lenses have been recorded, so that none is refused for what it does.
	Replay bool

	spansOnce sync.Once
	spans     []documentSpans
	spansErr  error
	tokens    tokenCache
}

// setting is all that one lens is prepared with.
type setting struct {
	*Parent
	name    string
	shelves []Shelf
}

// find returns a file from the first shelf that has it, or nil.
func (s setting) find(path string) ([]byte, Shelf, error) {
	for _, shelf := range s.shelves {
		if data, err := shelf.File(path); data != nil || err != nil {
			return data, shelf, err
		}
	}
	return nil, Shelf{}, nil
}

// family is a built-in lens, or all the settings of one.
type family struct {
	BuiltIn
	// parse returns nil for a name of another family.
	parse func(name string) (*step, error)
}

// BuiltIn describes a lens that needs no definition.
type BuiltIn struct {
	// Usage is the name, or its pattern.
	Usage   string `json:"name"`
	Summary string `json:"summary"`
}

type preparer func(context.Context, setting) (*Lens, error)

// step is a parsed name.
type step struct {
	canonical string
	prepare   preparer
}

// plain makes the family of a lens with no settings.
func plain(summary string, prepare preparer, names ...string) family {
	return family{BuiltIn{names[0], summary}, func(name string) (*step, error) {
		if !slices.Contains(names, text.Fold(name)) {
			return nil, nil
		}
		return &step{names[0], prepare}, nil
	}}
}

func families() []family {
	return []family{
		plain("keeps the outermost mentions: [Vienna, VA]", oneStyle(metadata.NOMIN), "nomin", "longest", "omin", "ømin"),
		plain("keeps the most mentions that do not overlap: [Vienna], [VA]", oneStyle(metadata.NOMAX), "nomax", "ømax"),
		plain("keeps whole names and their parts: [Vienna, [VA]]", oneStyle(metadata.OMAX), "omax"),
		plain("drops NIL mentions", prepareNoNIL, "no-nil"),
		plain("makes non-entities of coreferences", prepareNoCoref, "no-coref"),
		{BuiltIn{"noise-lLEVEL-iINSTANCE", "grows LEVEL% of the mentions by a token, outside the test split"}, parseNoise},
	}
}

// BuiltIns lists the lenses that need no definition.
func BuiltIns() []BuiltIn {
	var list []BuiltIn
	for _, f := range families() {
		list = append(list, f.BuiltIn)
	}
	return list
}

func parseBuiltIn(name string) (*step, error) {
	for _, f := range families() {
		if s, err := f.parse(name); s != nil || err != nil {
			return s, err
		}
	}
	return nil, nil
}

func parse(name string) (*step, error) {
	if s, err := parseBuiltIn(name); s != nil || err != nil {
		return s, err
	}
	if !isName(name) {
		return nil, noSuchLens(name)
	}
	return &step{name, prepareNamed}, nil
}

func noSuchLens(name string) error {
	var usages []string
	for _, b := range BuiltIns() {
		usages = append(usages, b.Usage)
	}
	err := problem.New("there is no lens %q", name)
	if meant := problem.Nearest(name, usages); meant != "" {
		return err.Hint("did you mean %s?", meant)
	}
	return err.Hint("the lenses are %s, and those that `gild lens add` has named; `gild lens list` shows all",
		strings.Join(usages, ", "))
}

// Canonical returns the one spelling under which a step is recorded.
func Canonical(name string) (string, error) {
	s, err := parse(name)
	if err != nil {
		return "", err
	}
	return s.canonical, nil
}

// Prepare returns the lens with a name, ready for the documents of parent. More
// shelves are searched after the parent's.
func Prepare(ctx context.Context, name string, parent *Parent, more ...Shelf) (*Lens, error) {
	s, err := parse(name)
	if err != nil {
		return nil, err
	}
	l, err := s.prepare(ctx, setting{parent, s.canonical, slices.Concat(parent.Shelves, more)})
	if err != nil {
		return nil, err
	}
	l.Name = s.canonical
	return l, nil
}

// revision is a document that is cloned when it is first changed.
type revision struct {
	original, changed *corpus.Document
}

func (r *revision) document() *corpus.Document {
	if r.changed == nil {
		r.changed = r.original.Clone()
	}
	return r.changed
}

// mention returns the mention to change that has index i in the original.
func (r *revision) mention(i int) *corpus.Mention { return &r.document().Mentions[i] }

func (r *revision) result() *corpus.Document {
	if r.changed == nil {
		return r.original
	}
	r.changed.Settle()
	return r.changed
}
