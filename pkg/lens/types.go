package lens

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// namesType reports whether a key of a definition names a type: by its IRI, by
// its last part, or as one of the families PER, ORG, and LOC or GEO.
func namesType(key, entityType string) bool {
	key = rdf.Expand(key)
	switch {
	case key == entityType:
		return true
	case strings.Contains(key, "://"):
		return false
	case slices.Contains([]string{"per", "org", "loc", "geo"}, text.Fold(key)):
		return metadata.TypeMatches(key, entityType)
	}
	return text.Fold(key) == text.Fold(entityType[strings.LastIndexAny(entityType, "/#:")+1:])
}

func namesAny(keys, types []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return slices.ContainsFunc(types, func(t string) bool { return namesType(key, t) })
	})
}

// ReadTypeMap reads tables of old and new types, for Definition.Rename.
func ReadTypeMap(ctx context.Context, files ...*kb.File) (metadata.Map, error) {
	var rename metadata.Map
	for _, f := range files {
		err := f.Each(ctx, func(row kb.Row) error {
			if earlier := rename.Get(row.From); earlier == nil {
				rename = append(rename, metadata.Field{Key: strings.Clone(row.From), Value: strings.Clone(row.To)})
			} else if earlier != row.To {
				return problem.At(problem.Place{File: f.Name}, "%s is mapped to both %s and %s", row.From, earlier,
					row.To).Hint("give each type one new name")
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rename, nil
}

// typer keeps or drops mentions by their types, and then renames the types.
type typer struct {
	keep, drop []string
	rename     metadata.Map
}

func typesLens(def Definition) *Lens {
	t := typer{def.Keep, def.Drop, def.Rename}
	return &Lens{
		Kind: KindTypes, Algorithm: 1, Describe: t.describe,
		Apply: func(d *corpus.Document, report *Report) *corpus.Document { return t.apply(d, false, report) },
		// Many linkers give no types, and would lose every answer.
		System: func(d *corpus.Document, report *Report) *corpus.Document { return t.apply(d, true, report) },
	}
}

func (t typer) apply(d *corpus.Document, keepUntyped bool, report *Report) *corpus.Document {
	r := revision{original: d}
	r.drop(func(a corpus.Annotation) bool {
		types := d.Types(a)
		if a.NonEntity || len(types) == 0 && keepUntyped {
			return false
		}
		return namesAny(t.drop, types) || len(t.keep) > 0 && !namesAny(t.keep, types)
	}, "alternative_removed", report)
	d = r.result()
	if len(t.rename) == 0 {
		return d
	}
	r = revision{original: d}
	for i, m := range d.Mentions {
		for j, a := range m.Annotations {
			old := d.Types(a)
			types, unmapped := t.renamed(old)
			if len(unmapped) > 0 {
				report.doubt("type_unmapped", d, m, corpus.DisplayList(unmapped))
			}
			if !slices.Equal(types, slices.Sorted(slices.Values(old))) {
				r.mention(i).Annotations[j].Classes = types
				report.Note("retyped", d, m, corpus.DisplayList(old)+" → "+corpus.DisplayList(types))
			}
		}
	}
	return r.result()
}

// renamed returns the new types. One with no entry stays, and is also returned as unmapped unless it is of the new scheme.
func (t typer) renamed(types []string) (renamed, unmapped []string) {
	for _, old := range types {
		i := slices.IndexFunc(t.rename, func(f metadata.Field) bool { return rdf.Expand(f.Key) == old })
		isNew := slices.ContainsFunc(t.rename, func(f metadata.Field) bool { return newType(f) == old })
		if i < 0 && !isNew {
			i = slices.IndexFunc(t.rename, func(f metadata.Field) bool { return namesType(f.Key, old) })
		}
		if i >= 0 {
			renamed = append(renamed, newType(t.rename[i]))
		} else if renamed = append(renamed, old); !isNew {
			unmapped = append(unmapped, old)
		}
	}
	slices.Sort(renamed)
	return slices.Compact(renamed), unmapped
}

func newType(f metadata.Field) string { return rdf.Expand(metadata.Text(f.Value)) }

// describe gives each new type the style that was declared for the old one. Where
// types of different styles become one, no style is true of it, and none is declared.
func (t typer) describe(meta *metadata.File) {
	old := meta.Styles()
	var styles metadata.Styles
	given := map[string]metadata.Style{}
	for _, f := range t.rename {
		style, name := old.For([]string{rdf.Expand(f.Key)}), newType(f)
		if earlier, ok := given[name]; ok && earlier != style {
			meta.Set(metadata.AnnotationStyle, nil)
			return
		} else if !ok && style != "" && style != old.For([]string{name}) {
			styles = append(styles, metadata.TypeStyle{Type: name[strings.LastIndexAny(name, "/#:")+1:], Style: style})
		}
		given[name] = style
	}
	if len(styles) > 0 {
		meta.Set(metadata.AnnotationStyle, append(styles, old...).String())
	}
}
