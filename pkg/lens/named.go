package lens

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Folder holds the named lenses of a version.
const Folder = "lenses"

// DefinitionPath returns the path of a named lens's definition.
func DefinitionPath(name string) string { return Folder + "/" + name + ".yaml" }

// TablePath returns the path of a named lens's mapping or parts.
func TablePath(name string) string { return Folder + "/" + name + ".tsv" }

// NameOf returns the lens that a path defines, if it defines one.
func NameOf(path string) (string, bool) {
	name := strings.TrimSuffix(strings.TrimPrefix(path, Folder+"/"), ".yaml")
	return name, DefinitionPath(name) == path && CheckName(name) == nil
}

const maxNameLength = 64

func isName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && len(name) <= maxNameLength && strings.Trim(name, alphanumeric+"-_.") == "" &&
		strings.Trim(name[:1]+name[len(name)-1:], alphanumeric) == "" && !strings.Contains(name, "..") &&
		!strings.HasSuffix(name, ".lock")
}

// CheckName refuses what cannot be the name of a new lens.
func CheckName(name string) error {
	if !isName(name) {
		return problem.New("%q cannot be the name of a lens", name).
			Hint("use up to %d letters, digits, dots and dashes, as in dbpedia-2016", maxNameLength)
	}
	if s, err := parseBuiltIn(text.Fold(name)); s != nil || err != nil || TablePath(text.Fold(name)) == PartsPath {
		return problem.New("the name %s belongs to gild's own lenses", name).Hint("choose another")
	}
	return nil
}

// table is a lens's mapping or parts.
type table struct {
	*kb.Mapping
	// name is what messages call its file.
	name string
}

func readTable(shelf Shelf, path string, data []byte) (*table, error) {
	name := path + " in " + shelf.Name
	m, err := kb.Parse(name, data)
	return &table{m, name}, err
}

// prepareNamed takes a definition and its table from one shelf, never from two.
func prepareNamed(ctx context.Context, s setting) (*Lens, error) {
	path := DefinitionPath(s.name)
	definition, shelf, err := s.find(path)
	if err != nil {
		return nil, err
	}
	if definition == nil {
		return nil, noSuchLens(s.name)
	}
	def, err := ParseDefinition(path+" in "+shelf.Name, definition)
	if err != nil {
		return nil, err
	}
	inputs := map[string][]byte{path: definition}
	var t *table
	data, err := shelf.File(TablePath(s.name))
	if data != nil {
		inputs[TablePath(s.name)] = data
		t, err = readTable(shelf, TablePath(s.name), data)
	}
	if err != nil {
		return nil, err
	}
	l, err := def.prepare(ctx, s, t)
	if err != nil {
		return nil, err
	}
	if l.Settings == nil {
		l.Settings = def.settings()
	}
	maps.Copy(inputs, l.Inputs)
	l.Inputs, l.Origin = inputs, strings.TrimSuffix(path+" from "+shelf.Name+", and "+l.Origin, ", and ")
	return l, nil
}

func (def Definition) prepare(ctx context.Context, s setting, t *table) (*Lens, error) {
	switch def.Kind {
	case KindStyle:
		return prepareStyle(ctx, s, def.Style, t)
	case KindNoCoref:
		return corefLens(def.Pronouns), nil
	case KindTypes:
		return typesLens(def), nil
	}
	return prepareRelink(ctx, s, def, t)
}

// UnusedTypes returns the types that a definition names and no mention of a corpus has.
func (def Definition) UnusedTypes(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	keys, matches := slices.Concat(def.Keep, def.Drop), namesType
	for _, rule := range def.Style {
		matches = metadata.TypeMatches
		if rule.Type != "" {
			keys = append(keys, rule.Type)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	types, err := collect(ctx, c, func(d *corpus.Document, m corpus.Mention) []string { return d.View(m).Types })
	return slices.DeleteFunc(keys, func(key string) bool {
		return slices.ContainsFunc(types, func(t string) bool { return matches(key, t) })
	}), err
}
