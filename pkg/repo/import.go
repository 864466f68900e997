package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// ImportOptions steer ImportWith.
type ImportOptions struct {
	// Replace makes each split that the inputs have exactly what they hold. With a Base, or for an
	// annotation tool's files, it only removes the documents that they lack.
	Replace bool
	// Base is the version that the inputs were exported from. Without it, the label beside an input
	// names that, and an input with no label is taken for an edit of the working tree.
	Base *source.Source
}

// Imported says what an import read, and what it did to the working tree.
type Imported struct {
	corpus.Counts
	Splits  []string `json:"splits"`
	Added   int      `json:"documents_added"`
	Updated int      `json:"documents_updated"`
	Removed int      `json:"documents_removed"`
	// Summary counts what has changed, in mentions.
	Summary diff.Summary `json:"summary"`
	// Bases names the versions that were merged from, where these were not the working tree.
	Bases []string `json:"bases,omitempty"`
	// Unlinked lists the mentions that became those of other names, and so lost their links.
	Unlinked []diff.Record `json:"unlinked_mentions"`
	// Conflicts wait for Resolve and Commit.
	Conflicts []Conflict `json:"conflicts"`
	// TookMetadata is set if the input's METADATA.yaml replaced the working tree's.
	TookMetadata bool `json:"took_metadata"`
}

// Import is ImportWith for inputs that say themselves where they come from.
func (r *Repo) Import(ctx context.Context, inputs []*source.Source, replace bool) (Imported, error) {
	return r.ImportWith(ctx, inputs, ImportOptions{Replace: replace})
}

// ImportWith merges the inputs into the working tree: it adds their new documents, and makes the edits
// that they have against the version that they were exported from. A release's metadata and README
// come along if it replaces the corpus or is the first to come in.
func (r *Repo) ImportWith(ctx context.Context, inputs []*source.Source, opts ImportOptions) (Imported, error) {
	names := make([]string, len(inputs))
	for i, in := range inputs {
		names[i] = in.Name
	}
	m := &importer{Repo: r, opts: opts, result: Imported{Unlinked: []diff.Record{}, Conflicts: []Conflict{}}}
	m.pending.Description = "import " + strings.Join(names, " ")
	err := r.store.Update(ctx, m.pending.Description, func(tx *store.Tx) (err error) {
		if m.work, err = r.Work(); err != nil {
			return err
		}
		m.tx, m.merged = tx, m.work
		if err := m.mergeInputs(ctx, inputs); err != nil {
			return err
		}
		edited, err := m.withPaperwork(inputs)
		if err != nil {
			return err
		}
		return m.finish(ctx, edited)
	})
	return m.result, err
}

// importer is one import.
type importer struct {
	*Repo
	tx   *store.Tx
	opts ImportOptions
	// work is the working tree at the start, and merged what the inputs so far make of it.
	work, merged *source.Source
	pending      unfinished
	result       Imported
}

// mergeInputs takes the inputs that have one base together.
func (m *importer) mergeInputs(ctx context.Context, inputs []*source.Source) error {
	var bases []*source.Source
	groups := map[store.ID][]*source.Source{}
	for _, in := range inputs {
		base, err := m.baseOf(ctx, in)
		if err != nil {
			return err
		}
		if groups[base.Tree] == nil {
			bases = append(bases, base)
		}
		groups[base.Tree] = append(groups[base.Tree], in)
	}
	for _, base := range bases {
		theirs, err := m.edited(ctx, base, groups[base.Tree])
		if err != nil {
			return err
		}
		if err := m.mergeFrom(ctx, base, theirs); err != nil {
			return err
		}
	}
	return nil
}

func (m *importer) mergeFrom(ctx context.Context, base *source.Source, theirs store.ID) (err error) {
	if base.Tree != m.merged.Tree {
		returned, err := source.OfTree(m.store, "the import", theirs, m.Options())
		if err != nil {
			return err
		}
		var done *treeMerge
		if theirs, done, err = m.mergeTrees(ctx, m.tx, base, m.merged, returned,
			merge.Options{Warnings: m.Warnings}); err != nil {
			return err
		}
		m.pending.record(done)
		if base != m.work {
			m.result.Bases = append(m.result.Bases, base.Name)
		}
	}
	m.merged, err = source.OfTree(m.store, "the import", theirs, m.Options())
	return err
}

// withPaperwork returns the merged tree with what the inputs say beside their documents.
func (m *importer) withPaperwork(inputs []*source.Source) (store.ID, error) {
	existing, err := m.work.Corpus()
	if err != nil {
		return store.ID{}, err
	}
	draft := m.NewDraft(m.tx, m.merged)
	if err := recordOrigins(draft, inputs, m.result.Splits, existing.Splits(), m.opts.Replace); err != nil {
		return store.ID{}, err
	}
	m.result.TookMetadata = len(inputs) == 1 && inputs[0].Meta != nil && (m.opts.Replace || len(existing.Entries) == 0)
	if m.result.TookMetadata {
		if err := m.takePaperwork(draft, inputs[0]); err != nil {
			return store.ID{}, err
		}
	}
	return draft.Tree()
}

// takePaperwork takes a release's metadata, README and licence.
func (r *Repo) takePaperwork(draft *Draft, release *source.Source) error {
	if err := release.Meta.Check(r.Warnings); err != nil {
		return err
	}
	draft.SetMeta(release.Meta)
	for _, path := range []string{tree.Readme, "LICENSE"} {
		ours, err := draft.base.File(path)
		if err != nil {
			return err
		}
		theirs, err := release.File(path)
		if err != nil {
			return err
		}
		if theirs != nil && (ours == nil || string(ours) == StubReadme) {
			draft.SetFile(path, theirs)
		}
	}
	return nil
}

// finish reports what changes, and writes it.
func (m *importer) finish(ctx context.Context, edited store.ID) error {
	changes, err := m.checkWork(m.tx, m.work.Tree, edited, overwriting)
	if err != nil {
		return err
	}
	if err := m.tally(ctx, changes); err != nil {
		return err
	}
	if len(m.pending.Items) == 0 {
		return m.tx.UpdateWork(m.work.Tree, edited)
	}
	if err := m.refuseUnfinished(); err != nil {
		return err
	}
	m.pending.Head, m.pending.Before = m.tx.Head().Commit, m.work.Tree
	m.pending.Message = "Import " + strings.TrimPrefix(m.pending.Description, "import ")
	err = errors.Join(m.tx.UpdateWork(m.work.Tree, edited), m.saveUnfinished(m.tx, &m.pending))
	m.result.Conflicts = m.pending.conflicts()
	return err
}

func (m *importer) tally(ctx context.Context, changes []store.Change) error {
	result := &m.result
	for _, d := range documentChanges(changes) {
		switch {
		case d.Old.ID.IsZero():
			result.Added++
		case d.New.ID.IsZero():
			result.Removed++
		default:
			result.Updated++
		}
	}
	if result.Added == result.Documents && result.Updated+result.Removed == 0 { // there is no need to read them again
		result.Summary = diff.Summary{DocumentsAdded: result.Added, Added: result.Mentions + result.NonEntity}
		return nil
	}
	comparison, err := source.Compare(ctx, m.work, m.merged, func(d *diff.Document) error {
		result.Unlinked = append(result.Unlinked,
			slices.DeleteFunc(d.Records(), func(r diff.Record) bool { return !losesLink(r) })...)
		return nil
	})
	if _, unreadable := errors.AsType[*problem.Error](err); unreadable && m.opts.Replace { // a broken file may be replaced
		return nil
	}
	result.Summary = comparison.Summary
	return err
}

// losesLink reports whether a record is that of a mention which has other words now, and no link any more.
func losesLink(r diff.Record) bool {
	return r.Kind == diff.Relinked && r.Old.Text != r.New.Text && r.New.Target() == corpus.Unlinked.String()
}
