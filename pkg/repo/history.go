package repo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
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
	// Continued is set if an earlier import had come part of the way. The new versions are then merged with ours.
	Continued bool `json:"continued"`
	Merged
}

// historyImport is one ImportHistory.
type historyImport struct {
	*Repo
	ImportedHistory
	ctx  context.Context
	tx   *store.Tx
	from *store.Store
	opts source.Options
	// trails has each of the paths through the history there.
	paths  []HistoryPath
	trails []trail
	// known holds the versions that earlier imports made of commits, and madeFrom the commit of each version.
	known, madeFrom map[store.ID]store.ID
	// owners holds the path that each split comes from.
	owners map[string]string
	// start is what the first version is built on: the current one, or the files of a new repository.
	start *source.Source
	// became holds, for each commit there, the versions that stand for it here:
	// none before the first, and several for a merge that could not be read.
	became map[store.ID][]store.ID
}

// ImportHistory turns the history of files or folders in a git repository, a bundle or a URL into
// versions, with their authors, dates, messages, merges and tags. The first time they follow the
// current version. Later it takes only the new commits, and merges them with ours.
func (r *Repo) ImportHistory(ctx context.Context, address string, paths []HistoryPath,
	opts source.Options) (result ImportedHistory, err error) {
	from, tip, done, err := openHistory(ctx, address)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, done()) }()
	h := &historyImport{
		Repo: r, ctx: ctx, from: from, opts: opts, paths: slices.Clone(paths), owners: map[string]string{},
		became: map[store.ID][]store.ID{}, known: map[store.ID]store.ID{}, madeFrom: map[store.ID]store.ID{},
	}
	h.ImportedHistory = ImportedHistory{
		Versions: []Revision{}, Skipped: []Revision{}, Tags: []string{}, Oddities: map[string]int{},
		Merged: Merged{Outcome: FastForwarded, Conflicts: []Conflict{}},
	}
	description := "import --history " + store.Redact(address)
	for i, p := range paths {
		h.paths[i].Split = cmp.Or(p.Split, opts.Split)
		description += " " + p.String()
	}
	err = r.store.Update(ctx, description, func(tx *store.Tx) error {
		h.tx = tx
		return h.run(tip, description)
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

func (h *historyImport) run(tip store.ID, description string) error {
	log, err := h.from.Log(tip)
	if err != nil {
		return err
	}
	if err := errors.Join(h.chooseStart(), h.trace(log)); err != nil {
		return err
	}
	if err := h.recognise(log); err != nil {
		return err
	}
	passed, err := h.from.Ancestors(slices.Collect(maps.Keys(h.known))...)
	if err != nil {
		return err
	}
	for i, c := range slices.Backward(log) {
		if err := errors.Join(h.ctx.Err(), h.take(c, passed[c.ID] != nil)); err != nil {
			return err
		}
		h.progress("importing", len(log)-i, len(log))
	}
	last := cmp.Or(h.became[tip]...)
	if last.IsZero() {
		return problem.New("none of the %d revisions can be read; of the last: %s", len(h.Skipped),
			h.Skipped[len(h.Skipped)-1].Error).Hint("if the format was not recognised, name it with --format")
	}
	return h.finish(last, description)
}

func (h *historyImport) trace(log []*store.Commit) error {
	for _, p := range h.paths {
		entries, err := trailOf(h.from, log, p.Path)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(log, func(c *store.Commit) bool { return !entries[c.ID].ID.IsZero() }) {
			return problem.New("no commit there has %q", p.Path).Hint("give the path from the top of that repository")
		}
		h.trails = append(h.trails, entries)
	}
	return nil
}

func (h *historyImport) entriesAt(commit store.ID) []store.Entry {
	entries := make([]store.Entry, len(h.trails))
	for i, t := range h.trails {
		entries[i] = t[commit]
	}
	return entries
}

// finish moves the branch to the last version, or merges that in.
func (h *historyImport) finish(last store.ID, description string) error {
	version, err := h.Version(last)
	if err != nil {
		return err
	}
	summary, err := version.Summary(h.ctx)
	if err = errors.Join(err, h.takeTags()); err != nil {
		return err
	}
	h.Counts, h.Continued = summary.Counts, len(h.known) > 0
	if !h.Continued {
		h.Merged.Commit = last
		return errors.Join(h.tx.UpdateWork(h.start.Tree, version.Tree), h.tx.Advance(last))
	}
	opts := MergeOptions{Message: "Merge the upstream history"}
	h.Merged, err = h.mergeIn(h.ctx, h.tx, description, h.planMerge(h.ctx, version, opts, true))
	return err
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

// take makes a commit a version if it changed or moved a path, or joins two lines that did, or changed nothing at all.
// One that an earlier import has passed stays what it became then.
func (h *historyImport) take(c *store.Commit, passed bool) error {
	if version, ok := h.known[c.ID]; ok {
		h.became[c.ID], h.madeFrom[version] = []store.ID{version}, c.ID
		return nil
	}
	parents, err := h.parentsOf(c)
	h.became[c.ID] = parents
	entries := h.entriesAt(c.ID)
	untouched := slices.ContainsFunc(c.Parents, func(p store.ID) bool {
		before, _ := h.from.TreeOf(p) // Log has read it
		aboutOtherFiles := len(c.Parents) > 1 || before != c.Tree
		return slices.Equal(h.entriesAt(p), entries) && slices.Equal(h.became[p], parents) && aboutOtherFiles
	})
	absent := !slices.ContainsFunc(entries, func(e store.Entry) bool { return !e.ID.IsZero() })
	if err != nil || absent || untouched || passed {
		return err
	}
	on := h.start
	if len(parents) > 0 {
		if on, err = h.Version(parents[0]); err != nil {
			return err
		}
	}
	warnings := new(problem.Warnings)
	root, err := h.read(c.ID, on, warnings)
	if _, isInput := errors.AsType[unreadable](err); isInput && h.ctx.Err() == nil && !errors.Is(err, store.ErrDamaged) &&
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
	next.Message = strings.TrimSpace(next.Message) + h.trailers(c)
	version, err := h.Record(h.tx, next)
	if err != nil {
		return err
	}
	h.became[c.ID], h.madeFrom[version.Commit] = []store.ID{version.Commit}, c.ID
	h.Versions = append(h.Versions, Revision{Commit: c.ID, Subject: c.Subject(), Version: version.Commit})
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

// takeTags gives the versions the names that their commits had, where those are free.
func (h *historyImport) takeTags() error {
	tags, err := h.from.Refs(store.TagPrefix)
	for _, tag := range tags {
		commit, _, peelErr := h.from.Peel(tag.ID)
		version, name := cmp.Or(h.became[commit]...), shortName(tag.Name)
		if err = errors.Join(err, peelErr); err != nil || version.IsZero() {
			continue
		}
		if own, _ := h.store.Ref(tag.Name); own == version { // an earlier import has brought it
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
