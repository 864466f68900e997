package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/store"
)

func isNoiseStep(step string) bool { return strings.HasPrefix(step, "noise-l") }

// lensesOf returns the lenses that can be computed on a version: the built-in
// ones that have no settings, and those that its own tree defines.
func (b *browser) lensesOf(v *version) ([]string, error) {
	return remembered(b, "lenses "+v.commit.String(), func() ([]string, error) {
		var names []string
		for _, builtIn := range lens.BuiltIns() {
			if !isNoiseStep(builtIn.Usage) {
				names = append(names, builtIn.Usage)
			}
		}
		folder, err := b.repo.History.Find(v.source.Base().Tree, lens.Folder)
		if err != nil || folder.Mode != store.Folder {
			return names, err
		}
		files, err := b.repo.History.List(folder.ID)
		for _, file := range files {
			if name, ok := lens.NameOf(lens.Folder + "/" + file.Path); ok {
				names = append(names, name)
			}
		}
		return names, err
	})
}

// recordedSteps returns what was derived from a version. Of a noise grid it
// returns one variant, or with levels the first of each level.
func (h *history) recordedSteps(base string, levels bool) []string {
	var all, steps []string
	for _, e := range h.entries {
		if step, ok := strings.CutPrefix(nameOf(e), base+"+"); ok {
			all = append(all, step)
		}
	}
	slices.SortFunc(all, corpus.CompareIDs)
	for _, step := range all {
		if !isNoiseStep(step) || !slices.ContainsFunc(steps, isNoiseStep) || levels && strings.HasSuffix(step, "-i1") {
			steps = append(steps, step)
		}
	}
	return steps
}

// lensSwitch leads to a document in the version that v was derived from, and through each lens on that.
func (q *request) lensSwitch(v *version, name corpus.Name) ([]link, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	computed, err := q.lensesOf(v)
	if err != nil {
		return nil, err
	}
	base, current, _ := strings.Cut(v.name, "+")
	steps := slices.Concat(computed, h.recordedSteps(base, isNoiseStep(current)), []string{current})
	if q.site != nil {
		for version := range q.site.whole {
			if step, ok := strings.CutPrefix(version, base+"+"); ok && !isNoiseStep(step) {
				steps = append(steps, step)
			}
		}
	}
	slices.SortFunc(steps, func(a, b string) int {
		last := map[bool]int{true: 1}
		return cmp.Or(last[isNoiseStep(a)]-last[isNoiseStep(b)], corpus.CompareIDs(a, b))
	})
	links := []link{q.link("none", documentRoute(base, name))}
	for _, step := range slices.Compact(steps) {
		if step != "" {
			links = append(links, q.link(step, documentRoute(base+"+"+step, name)))
		}
	}
	return slices.DeleteFunc(links, func(l link) bool { return l.Href == "" }), nil
}
