package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// CheckNewLens refuses a name that is not allowed, or that the working tree has
// in any letter case. With replace, it may have exactly this name.
func (r *Repo) CheckNewLens(name string, replace bool) error {
	work, err := r.Work()
	if err != nil {
		return err
	}
	return checkNewLens(work, name, replace)
}

func checkNewLens(work *source.Source, name string, replace bool) error {
	if err := lens.CheckName(name); err != nil {
		return err
	}
	files, err := work.UserFiles()
	for _, f := range files {
		if taken, ok := lens.NameOf(f.Path); ok && strings.EqualFold(taken, name) && (taken != name || !replace) {
			return problem.New("there is a lens %s already", taken).
				Hint("choose another name, or renew it with `gild lens add %s --replace`; recorded versions keep the old one", taken)
		}
	}
	return err
}

// AddLens writes a named lens into the working tree, with its mapping or parts if it has any.
func (r *Repo) AddLens(ctx context.Context, name string, def lens.Definition, table []byte, replace bool) error {
	if fault := def.Check(); fault != nil {
		return fault
	}
	return r.Edit(ctx, "lens add "+name, func(work *source.Source, draft *Draft) error {
		if !replace {
			draft.Overwrite()
		}
		draft.SetFile(lens.DefinitionPath(name), def.Bytes())
		if table != nil || replace {
			draft.SetFile(lens.TablePath(name), table)
		}
		return checkNewLens(work, name, replace)
	})
}

// Entities returns what a new mapping is asked about, so that its lens works on
// every version: the entities of the working tree and of each tag that is not
// derived.
func (r *Repo) Entities(ctx context.Context) ([]string, error) {
	work, err := r.Work()
	if err != nil {
		return nil, err
	}
	all, err := r.allDocuments(ctx, work)
	if err != nil {
		return nil, err
	}
	return lens.Entities(ctx, all)
}

// lensTargets returns the entities to which the working tree's lenses but one lead. A mapping that covers them can follow those lenses in a chain.
func (r *Repo) lensTargets(except string) ([]string, error) {
	work, err := r.Work()
	if err != nil {
		return nil, err
	}
	var entities []string
	files, err := work.UserFiles()
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if !strings.HasPrefix(f.Path, lens.Folder+"/") || !strings.HasSuffix(f.Path, ".tsv") ||
			f.Path == lens.TablePath(except) {
			continue
		}
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		mapping, _ := kb.Parse(f.Name, data) // its own lens reports a table that is wrong
		for _, row := range mapping.Rows() {
			if row.To != "" && !kb.IsNIL(row.To) {
				entities = append(entities, row.To)
			}
		}
	}
	slices.Sort(entities)
	return slices.Compact(entities), nil
}

// allDocuments returns each state of each document in the working tree, in HEAD and in the tags that are not derived.
func (r *Repo) allDocuments(ctx context.Context, work *source.Source) (*corpus.Corpus, error) {
	all, err := work.Corpus()
	if err != nil {
		return nil, err
	}
	all = &corpus.Corpus{Entries: slices.Clone(all.Entries)}
	names, err := source.Tags(r.store)
	if err != nil {
		return nil, err
	}
	if head, err := r.store.Head(); err == nil && !head.Commit.IsZero() {
		names = append(names, "HEAD")
	}
	previous := work
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "+") }) {
		version, err := source.Open(ctx, name, r.Options())
		if err != nil {
			return nil, err
		}
		_, changed, err := source.Differing(previous, version)
		if err != nil {
			return nil, err
		}
		all.Entries, previous = append(all.Entries, changed.Entries...), version
	}
	return all, nil
}

// GatherMapping looks up the entities of the working tree, of other corpora, and those that other lenses lead to.
// It returns the table of the lens with this name, and counts the entities by what becomes of them.
func (r *Repo) GatherMapping(ctx context.Context, name string, def lens.Definition, from []kb.Source,
	others []*source.Source) ([]byte, map[string]int, error) {
	entities, err := r.Entities(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range others {
		documents, err := s.Corpus()
		if err != nil {
			return nil, nil, err
		}
		more, err := lens.Entities(ctx, documents)
		if err != nil {
			return nil, nil, err
		}
		entities = append(entities, more...)
	}
	if len(entities) == 0 {
		return nil, nil, problem.New("the corpus has no links, so there is nothing to look up").
			Hint("import it first, or name it with --for SOURCE")
	}
	targets, err := r.lensTargets(name)
	if err != nil {
		return nil, nil, err
	}
	mapping, err := kb.Gather(ctx, slices.Concat(entities, targets), def.To, from...)
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(mapping.Rows(), func(row kb.Row) bool { return row.Relation != kb.Unlisted }) {
		r.Warnings.Add("mapping that matches nothing", problem.Place{File: def.Sources[0]},
			"it says nothing of the corpus's entities, such as %s; check its namespaces, and --to", entities[0])
	}
	return mapping.Bytes(), lens.Tally(mapping, def.To, slices.DeleteFunc(entities, kb.IsNIL)), nil
}

// WarnOfUnusedTypes names the types of a lens that no mention in the working tree has.
func (r *Repo) WarnOfUnusedTypes(ctx context.Context, def lens.Definition) error {
	work, err := r.Work()
	if err != nil {
		return err
	}
	documents, err := work.Corpus()
	if err != nil {
		return err
	}
	unused, err := def.UnusedTypes(ctx, documents)
	for _, key := range unused {
		r.Warnings.Add("type that no mention has", problem.Place{}, "%s; `gild stats` lists the types", key)
	}
	return err
}
