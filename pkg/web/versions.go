package web

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// history is the repository's versions at one moment. Its entries are not described.
type history struct {
	entries  []*repo.LogEntry
	byCommit map[store.ID]*repo.LogEntry
	// latest names the version that is searched from pages that are about none.
	latest, corpusName string
}

func (b *browser) readHistory() (*history, error) {
	entries, err := b.repo.Log()
	if err != nil {
		return nil, err
	}
	return b.historyOf(entries), nil
}

func (b *browser) historyOf(entries []*repo.LogEntry) *history {
	h := &history{entries: entries, byCommit: make(map[store.ID]*repo.LogEntry, len(entries))}
	for _, e := range entries {
		h.byCommit[e.Commit] = e
	}
	if len(entries) > 0 {
		latest := entries[max(slices.IndexFunc(entries, func(e *repo.LogEntry) bool { return e.Head }), 0)]
		h.latest = nameOf(latest)
		if s, err := b.repo.Version(latest.Commit); err == nil { // the version's own page says what is wrong with it
			h.corpusName = s.Meta.Text(metadata.CorpusName)
		}
	}
	return h
}

// nameOf returns a name for a version that will always mean it.
// Of its tags it prefers one with a number to one like "latest".
func nameOf(e *repo.LogEntry) string {
	if len(e.Tags) > 0 {
		numbered := func(tag string) bool { return strings.ContainsAny(tag, "0123456789") }
		return e.Tags[max(0, slices.IndexFunc(e.Tags, numbered))]
	}
	return e.Commit.Short()
}

// described returns a copy of an entry with its counts and changes.
func (b *browser) described(e *repo.LogEntry) (*repo.LogEntry, error) {
	known, err := remembered(b, "described "+e.Commit.String(), func() (repo.LogEntry, error) {
		entry := *e
		err := b.repo.Describe(b.ctx, &entry)
		return entry, err
	})
	known.Tags, known.Branches, known.Head, known.Publications = e.Tags, e.Branches, e.Head, e.Publications
	if b.NoText && known.Error != "" {
		known.Error = "its files do not parse" // the parser quotes them
	}
	return &known, err
}

// version is an opened version.
type version struct {
	// name is what its routes call it, and key is equal for equal content.
	name, key string
	// parent names the version that its changes are shown against, if there is one.
	parent string
	// commit is the version itself, or the one that its unrecorded lenses start from.
	commit store.ID
	source *source.Source
	// language is its tag, for browsers.
	language string
	corpus   *corpus.Corpus
	tracer   *repo.Tracer
	// positions finds a document by its split and slug, and splits holds each split's documents.
	positions map[corpus.Name]int
	splits    map[string][]corpus.Entry
}

// maxLenses bounds the lenses that one URL may ask for.
const maxLenses = 8

// open opens a version that a URL names. It never opens a path, the working
// tree, or a commit that no branch or tag leads to.
func (q *request) open(name string) (*version, error) {
	if q.site == nil {
		return q.resolve(name)
	}
	return q.site.opened.get(name, func() (*version, error) { return q.resolve(name) })
}

func (q *request) resolve(name string) (*version, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	if strings.Count(name, "+") > maxLenses {
		return nil, problem.New("%w: a version in a URL has at most %d lenses", errNoPage, maxLenses)
	}
	recorded, commit, steps, err := q.repo.Recorded(q.ctx, name)
	if err != nil {
		return nil, problem.New("%w: %w", errNoPage, err).Hint("%s", problem.HintOf(err))
	}
	entry := h.byCommit[commit]
	if entry == nil {
		return nil, problem.New("%w: no branch or tag leads to %s", errNoPage, recorded)
	}
	opened, err := q.openSteps(commit, steps)
	if err != nil {
		return nil, err
	}
	v := *opened
	v.name = name
	if len(steps) > 0 {
		v.parent = name[:strings.LastIndexByte(name, '+')]
	} else {
		v.parent = q.parentName(h, entry)
	}
	return &v, nil
}

// parentName names what a version's changes are shown against: its first parent, or for a tagged one
// the tag before it. In a site it is the nearest version along first parents that the site has.
func (q *request) parentName(h *history, e *repo.LogEntry) string {
	if q.site == nil && len(e.Tags) > 0 && len(e.Parents) > 0 {
		return h.namedBefore(e)
	}
	for len(e.Parents) > 0 {
		e = h.byCommit[e.Parents[0]]
		if q.site == nil || q.site.has(versionRoute(nameOf(e))) {
			return nameOf(e)
		}
	}
	return ""
}

func (b *browser) openSteps(commit store.ID, steps []string) (*version, error) {
	key := strings.Join(append([]string{commit.String()}, steps...), "+")
	return b.versions.get(key, func() (*version, error) {
		s, err := b.sourceOf(commit, steps)
		if err != nil {
			return nil, err
		}
		c, err := s.Corpus()
		if err != nil {
			return nil, err
		}
		c = b.keeping(key, c)
		v := &version{key: key, commit: commit, source: s, corpus: c, language: languageOf(s.Meta),
			tracer:    b.repo.Tracer(s.Base()),
			positions: make(map[corpus.Name]int, len(c.Entries)), splits: map[string][]corpus.Entry{}}
		for i, e := range c.Entries {
			v.positions[corpus.Name{Split: e.Split, ID: slug(e.ID)}] = i
			v.splits[e.Split] = c.Entries[i-len(v.splits[e.Split]) : i+1]
		}
		return v, nil
	})
}

// keeping returns a corpus whose documents are read through the browser's cache.
func (b *browser) keeping(key string, c *corpus.Corpus) *corpus.Corpus {
	kept := *c
	kept.Entries = slices.Clone(c.Entries)
	for i, e := range c.Entries {
		load := e.Load
		kept.Entries[i].Load = func() (*corpus.Document, error) { return b.documents.get(key+" "+strconv.Itoa(i), load) }
	}
	return &kept
}

func (b *browser) sourceOf(commit store.ID, steps []string) (*source.Source, error) {
	switch {
	case len(steps) == 0 && b.site != nil:
		return b.repo.Version(commit)
	case len(steps) == 0: // it takes no lens from the working tree
		return b.repo.Committed(commit)
	}
	parent, err := b.openSteps(commit, steps[:len(steps)-1])
	if err != nil {
		return nil, err
	}
	s, err := parent.source.Through(b.ctx, steps[len(steps)-1])
	if err != nil {
		return nil, problem.New("%w: %w", errNoPage, err).Hint("%s", problem.HintOf(err))
	}
	return s, nil
}

// entry returns a document of v, or nil if v lacks it.
func (v *version) entry(name corpus.Name) *corpus.Entry {
	if i, ok := v.positions[corpus.Name{Split: name.Split, ID: slug(name.ID)}]; ok {
		return &v.corpus.Entries[i]
	}
	return nil
}

// namedBefore names the nearest tagged version along e's first parents, or else the first of all.
func (h *history) namedBefore(e *repo.LogEntry) string {
	for len(e.Parents) > 0 {
		e = h.byCommit[e.Parents[0]]
		if len(e.Tags) > 0 {
			break
		}
	}
	return nameOf(e)
}

// named returns the names of the tagged versions, oldest first, but for those with noise.
func (h *history) named() []string {
	var names []string
	for _, e := range slices.Backward(h.entries) {
		if len(e.Tags) > 0 && !isNoise(e) {
			names = append(names, nameOf(e))
		}
	}
	return names
}

func subjectOf(e *repo.LogEntry) string {
	subject, _, _ := strings.Cut(e.Message, "\n")
	return cmp.Or(subject, "(no message)")
}

func (v *version) splitNames() []string {
	return slices.SortedFunc(maps.Keys(v.splits), corpus.CompareSplits)
}
