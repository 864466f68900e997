package web

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Site says what WriteSite wrote.
type Site struct {
	Versions []string `json:"versions"`
	Pages    int      `json:"pages"`
	// NoText is set if the text was left out, as asked or because the metadata says so.
	NoText bool `json:"no_text"`
}

// site says which pages exist. A page links only to those, so following the links finds them all.
type site struct {
	history *history
	// whole is true for a version with all its pages, and false for one with only its overview.
	whole   map[string]bool
	changes map[route]bool
	// opened holds versions by name. In a server, a name may come to mean another.
	opened *cache[*version]
}

func (s *site) has(r route) bool {
	whole, present := s.whole[r.version]
	switch {
	case r.version == "":
		return true
	case r.view == changesView:
		return s.changes[changesRoute(r.item, r.version)]
	}
	return whole || present && r.view == versionView
}

// WriteSite writes the pages of some versions into a new or empty folder, and the
// history that leads to them. With no versions it takes all that are tagged; of noise
// it then gives only the first instance of each level more than an overview.
func WriteSite(ctx context.Context, r *repo.Repo, dir string, versions []string, opts Options) (Site, error) {
	b := newBrowser(ctx, r, opts)
	if err := b.plan(versions); err != nil {
		return Site{}, err
	}
	result := Site{Versions: slices.SortedFunc(maps.Keys(b.site.whole), corpus.CompareIDs), NoText: b.NoText}
	err := archive.WriteFolder(dir, func(put func(string, []byte) error) (err error) {
		for _, name := range assets {
			data, err := embedded.ReadFile(name)
			if err != nil {
				return err
			}
			if err := put(name, data); err != nil {
				return err
			}
		}
		if result.Pages, err = b.crawl(result.Versions, put, r.Progress); err != nil {
			return err
		}
		return put(".nojekyll", nil) // or GitHub Pages leaves out names that start with "_"
	})
	return result, err
}

// plan chooses the site's versions, and whether it may hold their text.
func (b *browser) plan(names []string) error {
	all, err := b.readHistory()
	if err != nil {
		return err
	}
	b.site = &site{history: all, whole: map[string]bool{}, changes: map[route]bool{}, opened: newCache[*version](2)}
	var tips []store.ID
	for _, name := range names {
		recorded, commit, steps, err := b.repo.Recorded(b.ctx, name)
		if err != nil {
			return err
		}
		if all.byCommit[commit] == nil {
			return problem.New("no branch or tag leads to %s", name).Hint("give it a tag with `gild tag NAME %s`", name)
		}
		if !slices.Contains(all.byCommit[commit].Tags, recorded) {
			recorded = nameOf(all.byCommit[commit])
		}
		b.site.whole[strings.Join(slices.Insert(steps, 0, recorded), "+")], tips = true, append(tips, commit)
	}
	for _, e := range all.entries {
		if len(names) == 0 && len(e.Tags) > 0 {
			_, instance := noiseSettings(e)
			for _, tag := range e.Tags {
				b.site.whole[tag] = !isNoise(e) || instance == "i1"
			}
			tips = append(tips, e.Commit)
		}
	}
	if len(tips) == 0 {
		return problem.New("no version is tagged").
			Hint("tag one with `gild tag NAME`, or name one, as in `gild site HEAD -o DIR`")
	}
	entries, err := b.repo.Log(tips...)
	if err != nil {
		return err
	}
	for _, e := range entries {
		e.Branches, e.Head = nil, false // they are this clone's, and move
	}
	b.site.history = b.historyOf(entries)
	b.planChanges()
	return b.planText(tips)
}

// comparedInFull is how many of a site's latest versions are compared each with each.
const comparedInFull = 6

// planChanges compares each version with the one before it, and the latest ones that are not derived with each other.
func (b *browser) planChanges() {
	s, q := b.site, b.request(route{view: treeView}, "")
	var latest []string
	for _, e := range s.history.entries {
		names := slices.DeleteFunc(append([]string{nameOf(e)}, e.Tags...), func(name string) bool { return !s.whole[name] })
		if len(names) == 0 {
			continue
		}
		name := names[0]
		if parent := q.parentName(s.history, e); parent != "" {
			for _, tag := range names {
				s.changes[changesRoute(parent, tag)] = true
			}
		}
		if isDerived(e) || len(latest) == comparedInFull {
			continue
		}
		for _, newer := range latest {
			s.changes[changesRoute(name, newer)] = true
		}
		latest = append(latest, name)
	}
	if len(latest) > 0 {
		s.history.latest = latest[0]
	}
	for name, whole := range s.whole {
		if i := strings.LastIndexByte(name, '+'); i > 0 && whole {
			s.changes[changesRoute(name[:i], name)] = true
		}
	}
}

// planText leaves the text out of all versions if one of them, or the working
// tree, forbids passing it on: an older version has the same text without the key.
func (b *browser) planText(commits []store.ID) error {
	gate := new(source.Gate)
	b.repo.ShowTo(gate)
	for _, commit := range commits {
		s, err := b.repo.Version(commit)
		if err != nil {
			return err
		}
		gate.See(s)
	}
	b.NoText = b.NoText || gate.Withholds()
	return nil
}

// crawl writes every page that can be reached. It finishes a version before it
// starts the next, so that each is opened and indexed once.
func (b *browser) crawl(versions []string, put func(string, []byte) error,
	progress func(string, int, int)) (pages int, err error) {
	type rendered struct {
		*request
		content []byte
	}
	seen, waiting := map[route]bool{}, map[string][]route{}
	add := func(r route) {
		if !seen[r] {
			seen[r], waiting[r.version] = true, append(waiting[r.version], r)
		}
	}
	add(route{view: treeView})
	for _, name := range versions {
		add(versionRoute(name))
	}
	for name := ""; len(waiting) > 0 && err == nil; {
		if waiting[name] == nil {
			name = slices.Min(slices.Collect(maps.Keys(waiting)))
		}
		routes := waiting[name]
		delete(waiting, name)
		err = corpus.Map(b.ctx, routes, func(r route) (rendered, error) {
			q := b.request(r, "")
			content, err := q.render()
			return rendered{q, content}, err
		}, func(r rendered) error {
			for _, to := range r.linked {
				add(to)
			}
			pages++
			if progress != nil {
				progress("writing pages", pages, len(seen))
			}
			if r.at.view == searchView {
				if err := r.putSearchData(put); err != nil {
					return err
				}
			}
			return put(r.at.path(), r.content)
		})
	}
	return pages, err
}
