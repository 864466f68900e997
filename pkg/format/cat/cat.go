// Package cat reads and writes the XML of the CAT tool, in which MEANTIME comes. A mention lists its tokens, and
// refers to an entity, which has the type and the link.
package cat

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Format is CAT XML.
var Format = format.Format{
	Name: "cat", Summary: "CAT XML, as in MEANTIME: one file for each document", Extensions: []string{".xml"},
	Read: read, Codec: dialect.Codec(), Extra: dialect.Extra("CAT's events, times and values", "<EVENT", "<TIMEX3",
		"<VALUE"),
	Write: func(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
		return dialect.WriteOne(ctx, w, c, opts, standoff.Declaration)
	},
	WriteFolder: func(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
		opts format.WriteOptions) error {
		return dialect.WriteFiles(ctx, put, c, opts, standoff.Declaration, ".xml")
	},
	Detect: func(_, head string) int {
		if markup.RootName(head) == "Document" && (strings.Contains(head, " t_id=") || strings.Contains(head,
			"<Markables")) {
			return 100
		}
		return 0
	},
}

const (
	mention, entity, refersTo = "ENTITY_MENTION", "ENTITY", "REFERS_TO"
	// annotatedSentences is how many MEANTIME annotates in each article: the headline, the date and four more.
	annotatedSentences = 6
)

var dialect = standoff.Dialect{Note: "cat", Open: open, Blank: func(d *corpus.Document) *markup.Node {
	root := markup.Element("<Document>\n<token/>\n<Markables/>\n<Relations/>\n</Document>")
	root.Set("doc_name", d.ID)
	return root
}}

func read(_ context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	shelf := &standoff.Shelf{Options: opts}
	shelf.Options.Offsets = "" // there are none
	for _, f := range files {
		root, err := shelf.Root(f)
		if err != nil {
			return nil, err
		}
		shelf.Frame(root)
		if err := shelf.Add(dialect, f, lines.IDOfFile(f), root, nil); err != nil {
			return nil, err
		}
	}
	return shelf.Done(), nil
}

// page is a document's element.
type page struct {
	root  *markup.Node
	sheet tokens.Sheet
	// words has the element of each row of the sheet.
	words                      []*markup.Node
	retokenized                bool
	nextMarkable, nextRelation func() string
}

func open(root *markup.Node, file, _ string) (*standoff.Reading, error) {
	p := &page{root: root, words: root.Elements("token"), nextMarkable: standoff.IDs(root, "m_id"),
		nextRelation: standoff.IDs(root, "r_id")}
	var b tokens.Builder
	rows := map[string]int{}
	for i, word := range p.words {
		if i > 0 && word.Get("sentence") != p.words[i-1].Get("sentence") {
			b.EndSentence()
		}
		b.Add(b.Space(), word.Text(), word.Line, nil)
		rows[word.Get("t_id")] = i
	}
	d := b.Document(corpus.Name{})
	p.sheet = b.Sheet
	r := &standoff.Reading{Text: d.Text.String(), Holds: lines.Links | lines.NILNames | lines.Types, Editor: p}
	r.Layout, _ = d.Layout()
	entities, last := p.entities(), 0
	for _, n := range root.Child("Markables").Elements("") {
		place := problem.Place{File: file, Line: n.Line}
		if strings.HasPrefix(n.Name, "HUMAN_PART") {
			return nil, problem.At(place, "it has the markables of ECB+, which gild does not read").
				Hint("gild reads CAT XML with %s, as in MEANTIME", mention)
		}
		var covered []int
		for _, anchor := range n.Elements("token_anchor") {
			row, exists := rows[anchor.Get("t_id")]
			if !exists {
				return nil, problem.At(place, "there is no token %q", anchor.Get("t_id")).Hint("mend the token_anchor")
			}
			covered, last = append(covered, row), max(last, row)
		}
		if n.Name == mention && covered != nil {
			m := standoff.Mark{Element: n, Key: n.Get("m_id"), Features: standoff.Attributes(n, "m_id")}
			m.Span = p.sheet.Span(slices.Min(covered), slices.Max(covered))
			m.Refs, m.Classes = meaning(entities[n.Get("m_id")])
			r.Marks = append(r.Marks, m)
		}
	}
	if len(r.Layout) > annotatedSentences && strings.Contains(root.Get("url"), "wikinews") {
		sentence := r.Layout[annotatedSentences-1]
		if end := sentence[len(sentence)-1].End; p.sheet.Rows[last].End <= end {
			r.Annotated = &corpus.Span{End: end}
		}
	}
	return r, nil
}

// entities returns the entity that each mention refers to, by the mention's id.
func (p *page) entities() map[string]*markup.Node {
	byID, found := map[string]*markup.Node{}, map[string]*markup.Node{}
	for _, n := range p.root.Child("Markables").Elements(entity) {
		byID[n.Get("m_id")] = n
	}
	for _, relation := range p.root.Child("Relations").Elements(refersTo) {
		for _, source := range relation.Elements("source") {
			found[source.Get("m_id")] = cmp.Or(found[source.Get("m_id")], byID[relation.Child("target").Get("m_id")])
		}
	}
	return found
}

// unlinked marks an entity that gild made only to hold the type of an unlinked mention.
const unlinked = "unlinked"

func meaning(n *markup.Node) (refs, types []string) {
	if label := n.Get("ent_type"); label != "" {
		types = []string{label}
	}
	if n == nil || n.Get("comment") == unlinked {
		return nil, types
	}
	return []string{cmp.Or(strings.TrimSpace(n.Get("external_ref")), corpus.NILRef(n.Get("instance_id")))}, types
}
