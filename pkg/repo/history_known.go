package repo

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// importedTrailer ends the message of a version that came from another history, once for each path.
// It is followed by the commit there, and by PATH or SPLIT=PATH.
const importedTrailer = "Imported-from: "

// HistoryPath is a file or folder in another repository. If Split is "", the files' names decide.
type HistoryPath struct{ Split, Path string }

// ParseHistoryPath reads PATH or SPLIT=PATH.
func ParseHistoryPath(typed string) HistoryPath {
	split, name, found := strings.Cut(typed, "=")
	if !found || tree.CheckSplit(split) != nil {
		split, name = "", typed
	}
	return HistoryPath{split, strings.Trim(path.Clean("/"+filepath.ToSlash(name)), "/")}
}

func (p HistoryPath) String() string {
	return strings.TrimPrefix(p.Split+"="+cmp.Or(p.Path, "."), "=")
}

// IsFromHistory reports whether ImportHistory made a commit.
func IsFromHistory(c *store.Commit) bool {
	upstream, _ := importedFrom(c)
	return !upstream.IsZero()
}

func importedFrom(c *store.Commit) (upstream store.ID, paths []HistoryPath) {
	message := strings.TrimSpace(c.Message)
	for line := range strings.Lines(message[strings.LastIndex(message, "\n\n")+1:]) {
		rest, isTrailer := strings.CutPrefix(strings.TrimSpace(line), importedTrailer)
		digits, typed, _ := strings.Cut(rest, " ")
		if id, ok := store.ParseID(digits); isTrailer && ok {
			upstream, paths = id, append(paths, ParseHistoryPath(typed))
		}
	}
	return upstream, paths
}

// trailers says where the version of a commit comes from.
func (h *historyImport) trailers(c *store.Commit) string {
	lines := "\n"
	for i, entry := range h.entriesAt(c.ID) {
		if !entry.ID.IsZero() {
			lines += "\n" + importedTrailer + c.ID.String() + " " + HistoryPath{h.paths[i].Split, entry.Path}.String()
		}
	}
	return lines + "\n"
}

// stamp is what a version has in common with its commit even if it has no trailer, as in format 1 at first.
func stamp(c *store.Commit) string {
	message, _, _ := text.Decode([]byte(c.Message)) // any bytes are text in one of the encodings
	return fmt.Sprint(c.Author.Email, c.Author.When.Unix(), c.Committer.When.Unix(), strings.TrimSpace(message))
}

// recognise finds the commits of the log that an earlier import has made versions of the current one's history.
func (h *historyImport) recognise(log []*store.Commit) error {
	if h.start.Commit.IsZero() {
		return nil
	}
	ours, err := h.store.Log(h.start.Commit)
	if err != nil {
		return err
	}
	byStamp := map[string][]store.ID{}
	for _, c := range log {
		byStamp[stamp(c)] = append(byStamp[stamp(c)], c.ID)
	}
	var stranger *store.Commit
	for _, version := range ours {
		upstream, paths := importedFrom(version)
		candidates := byStamp[stamp(version)]
		switch _, inLog := h.trails[0][upstream]; {
		case upstream.IsZero() && len(candidates) > 0:
			upstream, byStamp[stamp(version)] = candidates[0], candidates[1:]
			err = h.recogniseUnmarked(version, upstream)
		case inLog:
			err = h.recogniseMarked(version, upstream, paths)
		case slices.ContainsFunc(paths, h.hasPath):
			stranger = cmp.Or(stranger, version)
		}
		if err != nil {
			return err
		}
	}
	if stranger != nil && len(h.known) == 0 {
		return problem.New("version %s came from this path, in a commit that this history does not have",
			stranger.ID.Short()).
			Hint("nothing was imported; if the history was rewritten, take its last state with `gild import FILE --base %s`",
				stranger.ID.Short())
	}
	return nil
}

func (h *historyImport) hasPath(p HistoryPath) bool {
	return slices.ContainsFunc(h.paths, func(own HistoryPath) bool { return own.Path == p.Path })
}

func (h *historyImport) recogniseMarked(version *store.Commit, upstream store.ID, paths []HistoryPath) error {
	entries, shared, present := h.entriesAt(upstream), 0, 0
	for i, entry := range entries {
		if entry.ID.IsZero() {
			continue
		}
		present++
		j := slices.IndexFunc(paths, func(p HistoryPath) bool { return p.Path == entry.Path })
		if j >= 0 && (h.paths[i].Split == "" || paths[j].Split == "" || h.paths[i].Split == paths[j].Split) {
			shared++
			h.paths[i].Split = cmp.Or(h.paths[i].Split, paths[j].Split)
		}
	}
	switch {
	case shared == 0:
	case shared < present || shared < len(paths):
		return problem.New("this history was imported with other paths: %v", paths).
			Hint("name just those to go on, and import any other path by itself")
	default:
		h.known[upstream] = version.ID
	}
	return nil
}

// recogniseUnmarked takes a version for that of a commit if it has documents of the one path.
func (h *historyImport) recogniseUnmarked(version *store.Commit, upstream store.ID) error {
	if len(h.paths) > 1 || h.trails[0][upstream].ID.IsZero() || version.ID == upstream {
		return nil
	}
	if len(h.known) == 0 {
		split, err := h.splitHolding(version.ID, upstream)
		if err != nil || split == "" {
			return err
		}
		h.paths[0].Split = split
	}
	h.known[upstream] = version.ID
	return nil
}

// splitHolding returns the split of a version that has the first document of a commit's path, or "".
func (h *historyImport) splitHolding(version, upstream store.ID) (string, error) {
	_, theirs, err := h.open(upstream, 0, nil, nil)
	if err != nil {
		return "", nil //nolint:nilerr // what cannot be read was not imported
	}
	s, err := h.Version(version)
	if err != nil {
		return "", err
	}
	ours, err := s.Corpus()
	if err != nil {
		return "", err
	}
	first, err := theirs.Entries[0].Load()
	for _, e := range ours.Entries {
		if err == nil && e.ID == first.ID && cmp.Or(h.paths[0].Split, e.Split) == e.Split {
			if d, err := e.Load(); err == nil && d.Text.String() == first.Text.String() {
				return e.Split, nil
			}
		}
	}
	return "", nil
}

// DescribeAsWorkingTree gives the metadata of an imported version, which its upstream did not write,
// the keys of the working tree. Its lineage stays its own.
func (r *Repo) DescribeAsWorkingTree(meta *metadata.File) error {
	work, err := r.Work()
	if err != nil {
		return err
	}
	for _, change := range diff.Metadata(meta, work.Meta) {
		if change.New != nil && !slices.Contains(merge.LineageKeys(), change.Key) {
			meta.Set(change.Key, change.New)
		}
	}
	return nil
}
