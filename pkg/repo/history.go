package repo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// Revision is a commit of the repository that a history comes from.
type Revision struct {
	Commit  store.ID `json:"commit"`
	Subject string   `json:"subject"`
	// Version is what it became. It is zero for one that could not be read, and Error says why.
	Version store.ID `json:"version,omitzero"`
	Error   string   `json:"error,omitempty"`
}

// ImportedHistory says what ImportHistory brought.
type ImportedHistory struct {
	// Counts are those of the last revision that was read.
	corpus.Counts
	// Versions and Skipped are oldest first.
	Versions []Revision `json:"versions"`
	Skipped  []Revision `json:"skipped"`
	Tags     []string   `json:"tags"`
	// Oddities counts, for each kind of warning, the versions that gave it.
	Oddities map[string]int `json:"oddities"`
}

// historyImport is one ImportHistory.
type historyImport struct {
	*Repo
	ImportedHistory
	tx   *store.Tx
	from *store.Store
	opts source.Options
	// start is what every version is built on: the current one, or the files of a new repository.
	start *source.Source
	// became holds, for each commit there, the versions that stand for it here:
	// none before the first, and several for a merge that could not be read.
	became map[store.ID][]store.ID
}

// ImportHistory turns the history of a file or folder in a git repository, a
// bundle or a URL into versions that follow the current one, with their authors, dates,
// messages, merges and tags. opts gives the format and the split.
func (r *Repo) ImportHistory(ctx context.Context, address, pathInIt string,
	opts source.Options) (result ImportedHistory, err error) {
	from, tip, done, err := openHistory(ctx, address)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, done()) }()
	h := &historyImport{Repo: r, from: from, opts: opts, became: map[store.ID][]store.ID{}}
	h.ImportedHistory = ImportedHistory{Versions: []Revision{}, Skipped: []Revision{}, Tags: []string{},
		Oddities: map[string]int{}}
	err = r.store.Update(ctx, "import --history "+store.Redact(address)+" "+pathInIt, func(tx *store.Tx) error {
		h.tx = tx
		return h.run(ctx, tip, strings.Trim(path.Clean("/"+filepath.ToSlash(pathInIt)), "/"))
	})
	return h.ImportedHistory, err
}

// openHistory opens a repository on this machine, or fetches any other into a temporary one.
func openHistory(ctx context.Context, address string) (from *store.Store, tip store.ID, done func() error, err error) {
	if store.IsLocalAddress(address) && !store.IsBundle(address) {
		if from, err = store.OpenOther(address); err != nil {
			return nil, tip, nil, err
		}
		tip, err = from.Ref("HEAD")
		return from, tip, from.Close, err
	}
	dir, err := os.MkdirTemp("", "gild-history-")
	if err == nil {
		from, err = store.Init(dir)
	}
	if err != nil {
		return nil, tip, nil, err
	}
	done = func() error { return errors.Join(from.Close(), os.RemoveAll(dir)) }
	fetched, err := (Over(from)).Fetch(ctx, absolute(address), 0)
	if err != nil {
		return nil, tip, nil, errors.Join(err, done())
	}
	return from, fetched.listing.Refs[store.BranchPrefix+firstBranch(fetched.listing)], done, nil
}

func (h *historyImport) run(ctx context.Context, tip store.ID, pathInIt string) error {
	log, err := h.from.Log(tip)
	if err == nil {
		err = h.chooseStart()
	}
	if err != nil {
		return err
	}
	entries, err := h.trace(log, pathInIt)
	if err != nil {
		return err
	}
	for i, c := range slices.Backward(log) {
		if err := errors.Join(ctx.Err(), h.take(ctx, c, entries)); err != nil {
			return err
		}
		h.progress("importing", len(log)-i, len(log))
	}
	last := cmp.Or(h.became[tip]...)
	switch {
	case last.IsZero() && len(h.Skipped) > 0:
		return problem.New("none of the %d revisions can be read; of the last: %s", len(h.Skipped),
			h.Skipped[len(h.Skipped)-1].Error).Hint("if the format was not recognised, name it with --format")
	case last.IsZero():
		return problem.New("no commit there has %q", pathInIt).Hint("give the path from the top of that repository")
	}
	root, err := h.store.TreeOf(last)
	if err != nil {
		return err
	}
	return errors.Join(h.takeTags(), h.tx.UpdateWork(h.start.Tree, root), h.tx.Advance(last))
}

func (h *historyImport) chooseStart() (err error) {
	if err := h.refuseUnfinished(); err != nil {
		return err
	}
	if head := h.tx.Head().Commit; !head.IsZero() {
		h.start, err = h.Version(head)
		return err
	}
	root, err := h.starterFiles()
	if err == nil {
		h.start, err = source.OfTree(h.store, source.WorkingTree, root, h.Options())
	}
	return err
}

// trace returns what each commit has at a path. Going back, it follows the path to where it was renamed from.
func (h *historyImport) trace(log []*store.Commit, pathInIt string) (map[store.ID]store.Entry, error) {
	entries := map[store.ID]store.Entry{}
	find := func(commit store.ID, name string) (store.Entry, error) {
		root, err := h.from.TreeOf(commit)
		if err != nil || name == "" {
			return store.Entry{Mode: store.Folder, ID: root}, err
		}
		return h.from.Find(root, name)
	}
	for i, c := range log {
		var err error
		if i == 0 {
			entries[c.ID], err = find(c.ID, pathInIt)
		}
		for _, parent := range c.Parents {
			if !entries[parent].ID.IsZero() || err != nil {
				continue
			}
			if entries[parent], err = find(parent, entries[c.ID].Path); err == nil && entries[parent].ID.IsZero() &&
				!entries[c.ID].ID.IsZero() {
				var former string
				former, err = h.formerPath(parent, c, entries[c.ID])
				if former != "" {
					entries[parent], err = find(parent, former)
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// formerPath returns the path that a commit moved an entry from, or "": that of a removed file with its content, or else its name.
func (h *historyImport) formerPath(parent store.ID, c *store.Commit, now store.Entry) (string, error) {
	before, err := h.from.TreeOf(parent)
	if err != nil {
		return "", err
	}
	changes, err := h.from.Diff(before, c.Tree)
	removed := map[store.ID]string{}
	var namesakes []string
	for _, change := range changes {
		if change.New.ID.IsZero() {
			removed[change.Old.ID] = change.Old.Path
			if path.Base(change.Old.Path) == path.Base(now.Path) {
				namesakes = append(namesakes, change.Old.Path)
			}
		}
	}
	for _, change := range changes {
		within, ok := strings.CutPrefix(change.New.Path+"/", now.Path+"/")
		if former, moved := strings.CutSuffix(removed[change.New.ID]+"/", "/"+within); ok && moved && former != "" {
			return former, err
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0], err
	}
	return "", err
}

// take makes a commit a version if it changed or moved the entry, or joins two lines that did, or changed nothing at all.
func (h *historyImport) take(ctx context.Context, c *store.Commit, entries map[store.ID]store.Entry) error {
	parents, err := h.parentsOf(c)
	h.became[c.ID] = parents
	entry := entries[c.ID]
	untouched := slices.ContainsFunc(c.Parents, func(p store.ID) bool {
		before, _ := h.from.TreeOf(p) // Log has read it
		aboutOtherFiles := len(c.Parents) > 1 || before != c.Tree
		return entries[p] == entry && slices.Equal(h.became[p], parents) && aboutOtherFiles
	})
	if err != nil || entry.ID.IsZero() || untouched {
		return err
	}
	warnings := new(problem.Warnings)
	root, err := h.read(ctx, entry, warnings)
	if _, isInput := errors.AsType[unreadable](err); isInput && ctx.Err() == nil && !errors.Is(err, store.ErrDamaged) &&
		!h.opts.Strict {
		h.Skipped = append(h.Skipped, Revision{Commit: c.ID, Subject: c.Subject(), Error: err.Error()})
		return nil
	} else if err != nil {
		return problem.New("revision %s: %w", c.ID.Short(), err).
			Hint("%s", cmp.Or(problem.HintOf(err), "nothing was imported"))
	}
	for _, g := range warnings.Groups() {
		h.Oddities[g.Kind]++
	}
	if len(parents) == 0 && !h.start.Commit.IsZero() {
		parents = []store.ID{h.start.Commit}
	}
	next := store.Commit{Tree: root, Parents: parents, Author: c.Author, Committer: c.Committer, Message: c.Message}
	for _, words := range []*string{&next.Author.Name, &next.Committer.Name, &next.Message} {
		if decoded, _, err := text.Decode([]byte(*words)); err == nil { // old histories have Latin-1
			*words = decoded
		}
	}
	version, err := h.Record(h.tx, next)
	if err != nil {
		return err
	}
	h.became[c.ID], h.Versions = []store.ID{version.Commit},
		append(h.Versions, Revision{Commit: c.ID, Subject: c.Subject(), Version: version.Commit})
	return nil
}

// parentsOf returns the versions that stand for a commit's parents, less those that another of them reaches.
func (h *historyImport) parentsOf(c *store.Commit) (parents []store.ID, err error) {
	for _, p := range c.Parents {
		for _, version := range h.became[p] {
			if !slices.Contains(parents, version) {
				parents = append(parents, version)
			}
		}
	}
	all := slices.Clone(parents)
	return slices.DeleteFunc(parents, func(p store.ID) bool {
		return slices.ContainsFunc(all, func(other store.ID) bool {
			reached, reachErr := h.store.IsAncestor(p, other)
			err = cmp.Or(err, reachErr)
			return other != p && reached
		})
	}), err
}

// unreadable marks an error as the fault of a revision, and not of this repository.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// read returns the start's tree with the corpus that an entry holds.
func (h *historyImport) read(ctx context.Context, entry store.Entry, warnings *problem.Warnings) (store.ID, error) {
	opts := h.opts
	opts.Warnings = warnings
	files, err := h.filesOf(entry)
	var revision *source.Source
	var incoming *corpus.Corpus
	if err == nil {
		revision, err = source.OfFiles(ctx, cmp.Or(entry.Path, "."), files, opts)
	}
	if err == nil {
		incoming, err = revision.Corpus()
	}
	if err != nil {
		return store.ID{}, unreadable{err}
	}
	if opts.Split != "" {
		incoming = incoming.Only(opts.Split)
	}
	for i, e := range incoming.Entries {
		incoming.Entries[i].Load = func() (*corpus.Document, error) {
			d, err := e.Load()
			if err != nil {
				return nil, unreadable{err}
			}
			return d, nil
		}
	}
	draft := h.NewDraft(h.tx, h.start)
	counts, err := h.Silent().Fill(ctx, draft, incoming, true) // with no progress of its own
	if err == nil && opts.Strict {
		err = warnings.Refusal()
	}
	if err != nil {
		return store.ID{}, err
	}
	h.Counts = counts
	return draft.Tree()
}

func (h *historyImport) filesOf(entry store.Entry) ([]format.File, error) {
	entries := []store.Entry{{Path: path.Base(entry.Path), Mode: entry.Mode, ID: entry.ID}}
	var err error
	if entry.Mode == store.Folder {
		entries, err = h.from.List(entry.ID)
	}
	var files []format.File
	for _, e := range entries {
		if e.Mode.IsFile() {
			files = append(files, format.Lazy(e.Path, func() ([]byte, error) { return h.from.Blob(e.ID) }))
		}
	}
	if entry.Mode.IsFile() {
		if packed, _ := archive.Is(files[0]); packed { // whichever reader follows meets an error again
			return archive.Read(files[0])
		}
	}
	return files, err
}

// takeTags gives the versions the names that their commits had, where those are free.
func (h *historyImport) takeTags() error {
	tags, err := h.from.Refs(store.TagPrefix)
	for _, tag := range tags {
		commit, _, peelErr := h.from.Peel(tag.ID)
		version, name := cmp.Or(h.became[commit]...), shortName(tag.Name)
		if err = errors.Join(err, peelErr); err != nil || version.IsZero() {
			continue
		}
		if refused := h.CheckNewName(name); refused != nil {
			h.Warnings.Add("tag passed over", problem.Place{}, "%s", refused)
		} else {
			h.Tags, err = append(h.Tags, name), h.tx.SetRef(tag.Name, version)
		}
	}
	return err
}
