// Package bioc reads and writes BioC, as XML and as JSON. A document's text is its passages, each at its offset,
// with line ends between them.
package bioc

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is BioC XML.
var Format = format.Format{
	Name: "bioc", Summary: "BioC XML: passages with annotations and relations", Extensions: []string{".xml"},
	Offsets: true, Passages: true,
	Read: read, Write: write, Codec: dialect.Codec(), Extra: dialect.Extra("BioC's relations", "<relation"),
	Detect: func(_, head string) int {
		if markup.RootName(head) == "collection" && strings.Contains(head, "<passage") {
			return 100
		}
		return 0
	},
}

var dialect = standoff.Dialect{Note: "bioc", Open: open, Blank: func(*corpus.Document) *markup.Node {
	return markup.Element("<document>\n<id/>\n<passage>\n<offset>0</offset>\n<text/>\n</passage>\n</document>")
}}

func read(_ context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	shelf := &standoff.Shelf{Options: opts}
	for _, f := range files {
		root, err := shelf.Root(f)
		if err != nil {
			return nil, err
		}
		shelf.Frame(root.Elements("document")...)
		for _, element := range root.Elements("document") {
			if err := shelf.Add(dialect, f, strings.TrimSpace(element.Child("id").Text()), element, nil); err != nil {
				return nil, err
			}
		}
	}
	return shelf.Done(), nil
}

// each calls use with the element of each document, under the id that it has now.
func each(ctx context.Context, c *corpus.Corpus, opts format.WriteOptions, use func(*markup.Node)) error {
	lines.WarnOfSplits(c, opts.Warnings)
	return dialect.Each(ctx, c, opts, func(d *corpus.Document, root *markup.Node) error {
		if id := root.Child("id"); id != nil && strings.TrimSpace(id.Text()) != d.ID {
			id.SetText(d.ID)
		}
		use(root)
		return nil
	})
}

func write(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	var elements []string
	err := each(ctx, c, opts, func(root *markup.Node) {
		root.Walk(func(n *markup.Node) { n.Set(shapeAttribute, "") }, nil)
		elements = append(elements, root.String())
	})
	if err != nil {
		return err
	}
	_, err = w.Write(standoff.Framed(standoff.StyleOr(opts, standoff.Declaration+
		"\n<!DOCTYPE collection SYSTEM \"BioC.dtd\">\n<collection>\n<source>gild</source>\n<date></date>\n<key></key>",
		"\n</collection>\n"), elements...))
	return err
}

// part is a passage or a sentence that has a text, with its place in the document's.
type part struct {
	corpus.Span
	element *markup.Node
}

// page is a document's element.
type page struct {
	root        *markup.Node
	parts       []part
	annotations []*markup.Node
	unit        text.Unit
	// linkKey is the infon that a new link goes into.
	linkKey string
	nextID  func() string
}

var linkKeys = []string{"identifier", "mesh", "omim", "ncbi gene", "ncbi taxonomy", "concept_id", "cui", "identifiers"}

// infon returns an element's infon with one of some keys, in any letter case, or nil.
func infon(element *markup.Node, keys ...string) *markup.Node {
	for _, n := range element.Elements("infon") {
		if slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, n.Get("key")) }) {
			return n
		}
	}
	return nil
}

// linkInfon returns the infon with an annotation's link, by its key or else by what it holds, or nil.
func linkInfon(element *markup.Node) *markup.Node {
	if link := infon(element, linkKeys...); link != nil {
		return link
	}
	for _, n := range element.Elements("infon") {
		if lines.NamesLink(n.Get("key")) || lines.HoldsLink(n.Get("key"), n.Text()) {
			return n
		}
	}
	return nil
}

func open(root *markup.Node, file, _ string) (*standoff.Reading, error) {
	p := &page{root: root, linkKey: "identifier", nextID: standoff.IDs(root, "id")}
	r := &standoff.Reading{Holds: lines.Links | lines.SeveralLinks | lines.Types, Editor: p}
	root.Walk(func(n *markup.Node) {
		if n.Name == "annotation" {
			p.annotations = append(p.annotations, n)
		} else if (n.Name == "passage" || n.Name == "sentence") && n.Child("text") != nil &&
			(n.Child("sentence") == nil || n.Child("text").Text() != "") && n.Parent.Child("text").Text() == "" {
			p.parts = append(p.parts, part{element: n})
		}
	}, nil)
	for _, element := range p.annotations {
		if element.Child("location") == nil || infon(element, "CompositeRole").Text() == "IndividualMention" {
			continue // it is about the whole document, or is a part of a mention
		}
		m, err := markOf(element, file)
		if err != nil {
			return nil, err
		}
		if link := linkInfon(element); link != nil {
			p.linkKey = link.Get("key")
		}
		r.Marks = append(r.Marks, m)
	}
	var err error
	r.Text, err = p.layOut(r.Marks, file)
	return r, err
}

func markOf(element *markup.Node, file string) (standoff.Mark, error) {
	m, locations := standoff.Mark{Element: element, Key: element.Get("id")}, element.Elements("location")
	for i, location := range locations {
		begin, length, err := standoff.Offsets(location, file, location.Get("offset"), location.Get("length"))
		if err != nil {
			return m, err
		}
		if i == 0 {
			m.Begin = begin
		}
		m.Begin, m.End = min(m.Begin, begin), max(m.End, begin+length)
	}
	if len(locations) == 1 {
		m.Anchor = element.Child("text").Text()
	}
	link, label := linkInfon(element), infon(element, "type")
	m.Refs = lines.Identifiers(link.Text())
	if name := strings.TrimSpace(label.Text()); name != "" {
		m.Classes = []string{name}
	}
	for _, n := range element.Elements("infon") {
		if n != link && n != label && n.Text() != "" {
			m.Features = append(m.Features, n.Get("key"), n.Text())
		}
	}
	return m, nil
}

// maxGaps is how many characters of a text may lie between its passages.
const maxGaps = 1 << 20

// layOut returns the text, in the unit in which the most anchors fit.
func (p *page) layOut(marks []standoff.Mark, file string) (content string, err error) {
	byPart := map[*markup.Node][]standoff.Mark{}
	for _, m := range marks {
		byPart[m.Element.Parent] = append(byPart[m.Element.Parent], m)
	}
	most, unplaced := -1, p.parts
	for _, unit := range []text.Unit{text.CodePoints, text.Bytes, text.UTF16} {
		parts := slices.Clone(unplaced)
		candidate, fitting, err := place(parts, byPart, unit, file)
		if err != nil {
			return "", err
		}
		if fitting > most {
			content, most, p.parts, p.unit = candidate, fitting, parts, unit
		}
	}
	return content, nil
}

// place puts each part at its offset, or just after the last if its anchors show that the offset is wrong.
func place(parts []part, marks map[*markup.Node][]standoff.Mark, unit text.Unit, file string) (string, int, error) {
	var out strings.Builder
	counted, length, fitting, gaps := 0, 0, 0, 0
	for i, one := range parts {
		stated, _, err := standoff.Offsets(one.element, file, one.element.Child("offset").Text(), "0")
		if err != nil {
			return "", 0, err
		}
		words := text.New(one.element.Child("text").Text())
		ruler := unit.Ruler(words)
		fits := func(at int) (n int) {
			for _, m := range marks[one.element] {
				if words.Slice(ruler.Convert(corpus.Span{Begin: m.Begin - at, End: m.End - at})) == m.Anchor {
					n++
				}
			}
			return n
		}
		at := counted + min(i, 1)
		if stated >= counted && fits(stated) >= fits(at) {
			at = stated
		}
		gaps += at - counted
		if gaps > maxGaps {
			return "", 0, problem.At(problem.Place{File: file, Line: one.element.Line},
				"the offset %d lies far beyond the text before it", stated).Hint("offsets count in the whole document")
		}
		out.WriteString(strings.Repeat("\n", at-counted) + words.String())
		parts[i].Span = corpus.Span{Begin: length + at - counted, End: length + at - counted + words.Len()}
		counted, length, fitting = at+ruler.Len(), parts[i].End, fitting+fits(at)
	}
	return out.String(), fitting, nil
}
