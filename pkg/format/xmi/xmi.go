// Package xmi reads and writes UIMA CAS XMI, as INCEpTION, WebAnno and DKPro save it.
//
// The mentions are the annotations of one layer: one that has a link feature, else the named entities, else a custom
// layer that has a value. All other layers are kept, and follow the text.
package xmi

import (
	"cmp"
	"context"
	_ "embed" // for the type system
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is UIMA CAS XMI.
var Format = format.Format{
	Name: "xmi", Summary: "UIMA CAS XMI, for INCEpTION: one file for each document", Extensions: []string{".xmi"},
	Read: read, WriteFolder: writeFolder, Tool: true, Codec: dialect.Codec(),
	Extra: dialect.Extra("XMI's further layers", ":Token ", ":Sentence ", "<custom:"),
	Write: func(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
		return dialect.WriteOne(ctx, w, c, opts, standoff.Declaration)
	},
	Detect: func(_, head string) int {
		if root := markup.RootName(head); root == typeSystemRoot || strings.HasSuffix(root, ":XMI") {
			return 100
		}
		return 0
	},
}

const (
	typeSystemRoot = "typeSystemDescription"
	nerNamespace   = "http:///de/tudarmstadt/ukp/dkpro/core/api/ner/type.ecore"
	idAttribute    = "xmi:id"
)

// usualTypes declares the one layer that gild writes for a document from elsewhere.
//
//go:embed TypeSystem.xml
var usualTypes []byte

var dialect = standoff.Dialect{Note: "xmi", Private: layerAttribute, Open: open, Blank: func(*corpus.Document) *markup.Node {
	return markup.Element(`<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" xmi:version="2.0">
<cas:NULL xmi:id="0"/>
<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" sofaString=""/>
<cas:View sofa="1" members=""/>
</xmi:XMI>`)
}}

func read(_ context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	shelf := &standoff.Shelf{Options: opts}
	var roots []*markup.Node
	for _, f := range files {
		crlf := shelf.Style.CRLF
		root, err := shelf.Root(f)
		if err == nil && root.Name == typeSystemRoot {
			shelf.Style.CRLF = crlf
			shelf.Style.Schema, err = f.Bytes()
		} else if err == nil {
			roots = append(roots, root)
			shelf.Frame(root)
			err = shelf.Add(dialect, f, lines.IDOfFile(f), root, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	shareLayer(roots)
	opts.Tell(format.OffsetsIn(text.UTF16))
	return shelf.Done(), nil
}

func writeFolder(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
	opts format.WriteOptions) error {
	err := dialect.WriteFiles(ctx, put, c, opts, standoff.Declaration, ".xmi")
	switch {
	case err != nil:
		return err
	case opts.Style == nil:
		return put("TypeSystem.xml", usualTypes)
	case opts.Style.Schema != nil:
		return put("TypeSystem.xml", opts.Style.Schema)
	}
	return nil
}

// page is a document's element.
type page struct {
	layer
	root, sofa, view *markup.Node
	nextID           func() string
}

func localName(n *markup.Node) string { return n.Name[strings.IndexByte(n.Name, ':')+1:] }

func (p *page) namespace(name string) string {
	prefix, _, _ := strings.Cut(name, ":")
	return p.root.Get("xmlns:" + prefix)
}

// annotations returns the elements that lie in the text.
func (p *page) annotations() []*markup.Node {
	return slices.DeleteFunc(p.root.Elements(""), func(n *markup.Node) bool {
		return n.Get("sofa") != p.sofa.Get(idAttribute) || n.Get("end") == ""
	})
}

// isMention takes in the subtypes of DKPro's named entities, such as Person.
func (p *page) isMention(n *markup.Node) bool {
	return n.Name == p.name || p.space == nerNamespace && p.namespace(n.Name) == nerNamespace
}

func spanOf(n *markup.Node, file string) (corpus.Span, error) {
	begin, end, err := standoff.Offsets(n, file, cmp.Or(n.Get("begin"), "0"), n.Get("end"))
	return corpus.Span{Begin: begin, End: end}, err
}

// sofaOf returns the element that has a document's text, or nil.
func sofaOf(root *markup.Node) (sofa *markup.Node) {
	for _, n := range root.Elements("") {
		if localName(n) == "Sofa" && slices.Contains(n.Names(), "sofaString") &&
			(sofa == nil || n.Get("sofaID") == "_InitialView") {
			sofa = n
		}
	}
	return sofa
}

func open(root *markup.Node, file, _ string) (*standoff.Reading, error) {
	p := &page{root: root, sofa: sofaOf(root), nextID: standoff.IDs(root, idAttribute)}
	if p.sofa == nil {
		return nil, problem.At(problem.Place{File: file, Line: root.Line}, "there is no cas:Sofa with a sofaString").
			Hint("export the document with its text")
	}
	for _, n := range root.Elements("") {
		if localName(n) == "View" && n.Get("sofa") == p.sofa.Get(idAttribute) {
			p.view = n
		}
	}
	p.layer = p.statedLayer()
	r := &standoff.Reading{Text: p.sofa.Get("sofaString"), Unit: text.UTF16, Editor: p}
	if p.label != "" {
		r.Holds |= lines.Types
	}
	if p.link != "" || p.isNIL != "" {
		r.Holds |= lines.Links
	}
	for _, n := range p.annotations() {
		s, err := spanOf(n, file)
		if err != nil && p.isMention(n) {
			return nil, err
		} else if p.isMention(n) {
			r.Marks = append(r.Marks, p.mark(n, s))
		}
	}
	return r, nil
}

func (p *page) mark(n *markup.Node, s corpus.Span) standoff.Mark {
	m := standoff.Mark{Element: n, Key: n.Get(idAttribute),
		Features: standoff.Attributes(n, idAttribute, "sofa", "begin", "end", p.label, p.link, p.isNIL)}
	m.Span = s
	if label := n.Get(p.label); label != "" {
		m.Classes = []string{label}
	}
	if link := n.Get(p.link); link == "NIL" || link == "" && n.Get(p.isNIL) == "true" {
		m.Refs = []string{corpus.NILRef("")}
	} else if link != "" {
		m.Refs = []string{link}
	}
	return m
}

func place(n *markup.Node, s corpus.Span) {
	if stated, err := spanOf(n, ""); err != nil || stated != s {
		n.Set("begin", strconv.Itoa(s.Begin))
		n.Set("end", strconv.Itoa(s.End))
	}
}

func (p *page) Fit(shift *text.Shift, items []lines.Item, losses lines.Losses) {
	for _, item := range items {
		if p.link == "" && item.Ref() != "" && !corpus.IsNILRef(item.Ref()) {
			losses.Add("links in a layer with no feature for them", "these mentions go without", item.Span)
		}
	}
	if shift.Old.String() == shift.New.String() {
		return
	}
	old, current := text.UTF16.Ruler(shift.Old), text.UTF16.Ruler(shift.New)
	p.sofa.Set("sofaString", shift.New.String())
	for _, n := range p.annotations() {
		s, err := spanOf(n, "")
		moved := shift.Range(old.Convert(s))
		if localName(n) == "Token" && shift.Touches(old.Convert(s)) {
			moved, _ = shift.Words(old.Convert(s))
		}
		if err == nil && moved.Len() == 0 && s.Len() > 0 && !p.isMention(n) {
			p.Remove(n)
		} else if err == nil {
			place(n, current.Count(moved))
		}
	}
}

func (p *page) State(old standoff.Mark, item lines.Item, s corpus.Span, _ *corpus.Document) *markup.Node {
	n := old.Element
	if n == nil {
		n = p.add()
	}
	place(n, s)
	if p.label != "" && !lines.SameSet(old.Classes, item.Types) {
		n.Set(p.label, item.Type())
	}
	if p.link+p.isNIL == "" || lines.SameSet(old.Refs, item.Refs) {
		return n
	}
	link, isNIL := item.Ref(), corpus.IsNILRef(item.Ref())
	switch e := corpus.ParseEntity(link); {
	case isNIL && p.isNIL != "":
		link = ""
	case isNIL:
		link = "NIL"
	case e.KB == "wikidata":
		link = rdf.WD + e.ID
	}
	if p.link != "" {
		n.Set(p.link, link)
	}
	if p.isNIL != "" {
		n.Set(p.isNIL, strconv.FormatBool(isNIL))
	}
	return n
}

func (p *page) add() *markup.Node {
	prefix, _, _ := strings.Cut(p.name, ":")
	p.root.Set("xmlns:"+prefix, p.space)
	id := p.nextID()
	if p.view != nil {
		p.view.Set("members", strings.TrimSpace(p.view.Get("members")+" "+id))
	}
	after := cmp.Or(p.root.Last(p.name), p.root.Elements("")[0])
	return p.root.Add(markup.New(p.name, idAttribute, id, "sofa", p.sofa.Get(idAttribute)), after)
}

func (*page) SetFeature(n *markup.Node, name, value string) { n.Set(name, value) }

// Remove also takes out the relations that have the annotation at one end.
func (p *page) Remove(n *markup.Node) {
	id := n.Get(idAttribute)
	n.Remove()
	if p.view != nil {
		members := slices.DeleteFunc(strings.Fields(p.view.Get("members")),
			func(member string) bool { return member == id })
		p.view.Set("members", strings.Join(members, " "))
	}
	for _, other := range p.root.Elements("") {
		if id != "" && (other.Get("Governor") == id || other.Get("Dependent") == id) {
			p.Remove(other)
		}
	}
}
