package lens

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// The kinds of named lens.
const (
	KindStyle     = "style"
	KindEvolution = "kb-evolution"
	KindMigration = "kb-migration"
	KindNoCoref   = "no-coref"
	KindTypes     = "types"
)

// Kinds returns the kinds of named lens.
func Kinds() []string {
	return []string{KindStyle, KindEvolution, KindMigration, KindNoCoref, KindTypes}
}

// Definition is the content of lenses/<name>.yaml.
type Definition struct {
	Kind        string
	Description string
	// Sources says where the mapping came from: names of files, and URLs. It is never opened.
	Sources []string

	// Style is that of a KindStyle.
	Style metadata.Styles
	// To is the target of a KindMigration.
	To kb.Namespace
	// KnowledgeBase is what the result of a KindEvolution or KindMigration is linked to. It may be "".
	KnowledgeBase string
	// Pronouns are those of a KindNoCoref.
	Pronouns []string
	// Keep, Drop and Rename make a KindTypes. Rename maps old types to new ones.
	Keep, Drop []string
	Rename     metadata.Map

	// algorithm is the number that the definition's file states, or 0.
	algorithm int
}

// latestAlgorithm is that of a new lens. Algorithm 2 takes itsrdf:taSource off the links that it changes.
func latestAlgorithm(kind string) int {
	if kind == KindMigration || kind == KindEvolution {
		return 2
	}
	return 1
}

// settingsOf returns the keys that a kind needs one of, and the one that it may have besides.
func settingsOf(kind string) (needed []string, optional string) {
	switch kind {
	case KindStyle:
		return []string{"style"}, ""
	case KindEvolution:
		return nil, "knowledge_base"
	case KindMigration:
		return []string{"to"}, "knowledge_base"
	case KindNoCoref:
		return []string{"pronouns"}, ""
	}
	return []string{"keep", "drop", "rename"}, ""
}

// settings returns what decides the result.
func (def Definition) settings() metadata.Map {
	return slices.DeleteFunc(metadata.Map{
		{Key: "style", Value: def.Style.String()}, {Key: "to", Value: string(def.To)},
		{Key: "knowledge_base", Value: def.KnowledgeBase},
		{Key: "pronouns", Value: anyList(def.Pronouns)}, {Key: "keep", Value: anyList(def.Keep)},
		{Key: "drop", Value: anyList(def.Drop)},
		{Key: "rename", Value: def.Rename},
	}, func(f metadata.Field) bool { return metadata.Text(f.Value) == "" })
}

func anyList(items []string) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Summary says in a line what the lens does.
func (def Definition) Summary() string {
	if def.Description != "" {
		return def.Description
	}
	var parts []string
	for _, f := range def.settings() {
		parts = append(parts, f.Key+" "+metadata.Text(f.Value))
	}
	if len(def.Sources) > 0 {
		parts = append(parts, "by "+strings.Join(def.Sources, ", "))
	}
	return strings.Join(parts, "; ")
}

// Check refuses a definition that lacks what its kind needs, or has what it does not take.
func (def Definition) Check() *problem.Error {
	if !slices.Contains(Kinds(), def.Kind) {
		return problem.New("%q is no kind of lens", def.Kind).Hint("the kinds are %s", strings.Join(Kinds(), ", "))
	}
	needed, optional := settingsOf(def.Kind)
	satisfied := needed == nil
	for _, f := range def.settings() {
		if slices.Contains(needed, f.Key) {
			satisfied = true
		} else if f.Key != optional {
			return problem.New("a lens of the kind %s takes no `%s`", def.Kind, f.Key).
				Hint("leave it out, or chain two lenses")
		}
	}
	if !satisfied {
		return problem.New("a lens of the kind %s needs `%s`", def.Kind, strings.Join(needed, "` or `")).
			Hint("`gild lens add --help` has an example of each kind")
	}
	for _, f := range def.Rename {
		if name, ok := f.Value.(string); !ok || name == "" {
			return problem.New("the type %s is renamed to no type", f.Key).
				Hint("give it one new name; `drop` removes mentions")
		}
	}
	return nil
}

// Bytes returns the definition's file.
func (def Definition) Bytes() []byte {
	file := new(metadata.File)
	file.Set("kind", def.Kind)
	file.Set("algorithm", cmp.Or(def.algorithm, latestAlgorithm(def.Kind)))
	if def.Description != "" {
		file.Set("description", def.Description)
	}
	for _, f := range def.settings() {
		file.Set(f.Key, f.Value)
	}
	if len(def.Sources) > 0 {
		file.Set("sources", def.Sources)
	}
	return file.Bytes()
}

// ParseDefinition reads a definition, which messages call name.
func ParseDefinition(name string, data []byte) (Definition, error) {
	file, err := metadata.Parse(name, data)
	if err != nil {
		return Definition{}, err
	}
	def, fault := definitionOf(file)
	if fault == nil {
		fault = def.Check()
	}
	if fault != nil {
		fault.Place.File = name
		return Definition{}, fault
	}
	return def, nil
}

func definitionOf(file *metadata.File) (Definition, *problem.Error) {
	list := func(key string) []string {
		return strings.FieldsFunc(file.Text(key), func(r rune) bool { return r == ',' })
	}
	def := Definition{
		Kind: file.Text("kind"), Description: file.Text("description"), Sources: file.List("sources"),
		KnowledgeBase: file.Text("knowledge_base"),
		Pronouns:      list("pronouns"), Keep: list("keep"), Drop: list("drop"),
	}
	for _, items := range [][]string{def.Pronouns, def.Keep, def.Drop} {
		for i := range items {
			items[i] = strings.Trim(items[i], " ")
		}
	}
	keys := []string{"kind", "algorithm", "description", "sources", "style", "to", "knowledge_base", "pronouns", "keep",
		"drop", "rename"}
	for _, f := range file.Fields() {
		ok := true
		switch f.Key {
		case "algorithm":
			def.algorithm, _ = f.Value.(int)
			if def.algorithm < 1 || def.algorithm > latestAlgorithm(def.Kind) {
				return def, problem.New("this gild does not know algorithm %s of this lens", metadata.Text(f.Value)).
					Hint("install a newer gild")
			}
		case "style":
			def.Style, ok = metadata.ParseStyles(f.Value)
		case "rename":
			def.Rename, ok = f.Value.(metadata.Map)
		case "to":
			to, err := kb.ParseNamespace(metadata.Text(f.Value))
			def.To, ok = to, err == nil
		}
		if !slices.Contains(keys, f.Key) {
			return def, problem.New("a lens has no key %q", f.Key).Hint("the keys are %s", strings.Join(keys, ", "))
		}
		if !ok {
			return def, problem.New("%s cannot be %q", f.Key, metadata.Text(f.Value)).
				Hint("`style` is as in METADATA.yaml, `to` is the start of an IRI, and `rename` is a map of types")
		}
	}
	return def, nil
}
