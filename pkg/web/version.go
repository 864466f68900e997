package web

import (
	"fmt"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// field is a row of a table of facts.
type field struct {
	Key    string
	Values []link
}

type splitRow struct {
	Name link
	corpus.Summary
}

func (q *request) versionPage(v *version) (*page, error) {
	h, err := q.history()
	if err != nil {
		return nil, err
	}
	summary, err := remembered(q.browser, "summary "+v.key,
		func() (corpus.Summary, error) { return v.source.Summary(q.ctx) })
	if err != nil {
		return nil, err
	}
	meta, err := remembered(q.browser, "metadata "+v.key,
		func() (*metadata.File, error) { return v.source.FullMeta(q.ctx) })
	if err != nil {
		return nil, err
	}
	profile, err := q.profileOf(v)
	if err != nil {
		return nil, err
	}
	data := map[string]any{
		"Name": v.name, "Summary": summary, "Profile": profile, "Charts": q.chartsOf(v, summary.Counts, profile),
		"Description": meta.Text(metadata.Description), "Final": meta.IsFinal(), "Metadata": fieldsOf("", meta.Fields()),
		"Lineage": q.lineageOf(h, v, meta), "Command": "gild checkout " + shellWord(v.name) + " --to ../" + encode(v.name),
	}
	if entry := h.byCommit[v.commit]; v.source.Lens == nil {
		data["Commit"], data["Byline"], data["Published"] = v.commit.String(), byline(entry), publishedAt(entry)
		if !isDerived(entry) {
			data["Message"] = entry.Message
		}
	}
	if len(v.splits) > 1 {
		var rows []splitRow
		for _, split := range v.splitNames() {
			rows = append(rows, splitRow{q.link(split, route{view: documentsView, version: v.name, item: split}),
				summary.Splits[split]})
		}
		data["Splits"] = rows
	}
	key := fmt.Sprint("citation ", v.key, v.name, h.byCommit[v.commit].Tags, h.byCommit[v.commit].Publications)
	citation, err := remembered(q.browser, key, func() (*cite.Citation, error) {
		return cite.OfVersion(q.ctx, q.repo, renamed(v.source, v.name))
	})
	if err == nil { // a corpus that has no name cannot be cited, but can be shown
		data["Citation"], data["BibTeX"], data["Credits"] = citation.Sentence(), citation.BibTeX(), creditsOf(citation)
	}
	return &page{Template: "version", Title: "Overview", Data: data}, q.ctx.Err()
}

// renamed returns a source, and those that its lenses start from, under the name that a URL gave it.
func renamed(s *source.Source, name string) *source.Source {
	named := *s
	named.Name = name
	if cut := strings.LastIndexByte(name, '+'); s.Parent != nil && cut > 0 {
		named.Parent = renamed(s.Parent, name[:cut])
	}
	return &named
}

// fieldsOf lists metadata, with the keys of a map such as derivation under dotted names.
func fieldsOf(prefix string, m metadata.Map) []field {
	var fields []field
	for _, f := range m {
		values, isList := f.Value.([]any)
		if inner, ok := f.Value.(metadata.Map); ok {
			fields = append(fields, fieldsOf(prefix+f.Key+".", inner)...)
			continue
		} else if !isList {
			values = []any{f.Value}
		}
		row := field{Key: prefix + f.Key}
		for _, value := range values {
			if shown := metadata.Text(value); f.Key == metadata.DOI && strings.HasPrefix(shown, "10.") {
				row.Values = append(row.Values, outside(shown, "https://doi.org/"+shown))
			} else if shown != "" {
				row.Values = append(row.Values, outside(shown, shown))
			}
		}
		if len(row.Values) > 0 {
			fields = append(fields, row)
		}
	}
	return fields
}

// lineageOf says where a version comes from, and what was made from it.
func (q *request) lineageOf(h *history, v *version, meta *metadata.File) []field {
	var fields []field
	add := func(key string, l link) {
		if len(fields) == 0 || fields[len(fields)-1].Key != key {
			fields = append(fields, field{Key: key})
		}
		fields[len(fields)-1].Values = append(fields[len(fields)-1].Values, l)
	}
	version := func(key, name string) { add(key, q.link(name, versionRoute(name))) }
	entry := h.byCommit[v.commit]
	switch {
	case v.source.Lens != nil:
		version("Computed from", v.parent)
	case isDerived(entry) && len(entry.Parents) > 0:
		version("Derived from", nameOf(h.byCommit[entry.Parents[0]]))
	case len(entry.Parents) > 0:
		version("Follows", nameOf(h.byCommit[entry.Parents[0]]))
		for _, merged := range entry.Parents[1:] {
			version("Merges", nameOf(h.byCommit[merged]))
		}
		if before := h.namedBefore(entry); before != nameOf(h.byCommit[entry.Parents[0]]) {
			version("Comes from", before)
		}
	}
	for _, key := range [][2]string{{metadata.ParentCorpusURL, "Parent corpus"},
		{metadata.ConsidersCorpusURL, "Takes in"}} {
		for _, url := range meta.List(key[0]) {
			if l := outside(url, url); l.Outside {
				add(key[1], l)
			}
		}
	}
	if v.source.Lens != nil {
		return fields
	}
	var noise []*repo.LogEntry
	for _, child := range h.entries {
		if firstParent(child) == v.commit && isNoise(child) {
			noise = append(noise, child)
		} else if firstParent(child) == v.commit {
			version("Leads to", nameOf(child))
		}
	}
	if len(noise) > 0 {
		add("Noise", q.link(text.Count(len(noise), "variant"), route{view: treeView}))
	}
	return fields
}

// shellWord quotes a name, if need be, for a command that readers paste into their shell.
func shellWord(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("+-_./=", r) }) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// creditsOf names those who made a version: its creators, and the authors in its history.
func creditsOf(c *cite.Citation) []field {
	var fields []field
	for i, people := range [][]cite.Person{c.Creators, c.Contributors} {
		f := field{Key: []string{"Created by", "Contributors"}[i]}
		for _, p := range people {
			f.Values = append(f.Values, link{Text: p.Name})
		}
		if len(people) > 0 {
			fields = append(fields, f)
		}
	}
	return fields
}
