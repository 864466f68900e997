// Package wned reads and writes the XML of WNED and of the Illinois Wikifier, in which MSNBC, AQUAINT and ACE2004
// come. The texts are files of their own, and links are titles in the English Wikipedia.
package wned

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is WNED's: one XML file, and the texts in RawText.
var Format = wned.format("WNED's XML with its RawText folder: MSNBC, AQUAINT, ACE2004")

// Wikifier is one ReferenceProblem for each text.
var Wikifier = wikifier.format("the Wikifier's XML: a file of problems and a text for each document")

// spelling is the names that one of the two formats has for things.
type spelling struct {
	name, root, texts                      string
	annotation, words, link, begin, length string
}

var (
	wned     = spelling{"wned", ".entityAnnotation", "RawText", "annotation", "mention", "wikiName", "offset", "length"}
	wikifier = spelling{"wikifier", "ReferenceProblem", "RawTexts", "ReferenceInstance", "SurfaceForm",
		"ChosenAnnotation", "Offset", "Length"}
)

const fileName = "ReferenceFileName"

func (s spelling) format(summary string) format.Format {
	return format.Format{Name: s.name, Summary: summary, Detect: s.detect, Read: s.read, WriteFolder: s.write,
		Offsets: true,
		Codec:   s.dialect().Codec()}
}

func (s spelling) detect(_, head string) int {
	if strings.HasSuffix(markup.RootName(head), s.root) {
		return 100
	}
	return 0
}

// IsText reports whether a file lies in a folder such as RawText, where these formats keep their texts.
func IsText(slashPath string) bool {
	return lines.HasPrefixFold(path.Base(path.Dir(slashPath)), "RawText")
}

func (s spelling) dialect() standoff.Dialect {
	return standoff.Dialect{Note: s.name, Open: s.open, Blank: func(*corpus.Document) *markup.Node {
		if s == wned {
			return markup.New("document")
		}
		root := markup.New(s.root)
		root.Add(markup.New(fileName), nil)
		return root
	}}
}

func (s spelling) read(_ context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	shelf, texts := &standoff.Shelf{Options: opts}, map[string]format.File{}
	files = slices.DeleteFunc(slices.Clone(files), func(f format.File) bool {
		if IsText(f.Path) {
			texts[path.Join(path.Dir(path.Dir(f.Path)), path.Base(f.Path))] = f
		}
		return IsText(f.Path)
	})
	unused := map[string]bool{}
	for key := range texts {
		unused[key] = true
	}
	for _, f := range files {
		root, err := shelf.Root(f)
		if err != nil {
			return nil, err
		}
		documents, folder := root.Elements("document"), path.Dir(f.Path)
		if s == wikifier {
			documents, folder = []*markup.Node{root}, path.Dir(folder)
		}
		shelf.Frame(documents...)
		for _, element := range documents {
			name := cmp.Or(element.Get("docName"), strings.TrimSpace(element.Child(fileName).Text()))
			content, found := texts[path.Join(folder, name)]
			if !found {
				return nil, problem.At(problem.Place{File: f.Name, Line: element.Line}, "there is no text %q", name).
					Hint("name the folder that holds both the XML and %s", s.texts)
			}
			delete(unused, path.Join(folder, name))
			if err := shelf.Add(s.dialect(), f, idOf(name), element, &content); err != nil {
				return nil, err
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unused)) { // a text that the XML does not name has no mentions
		content := texts[key]
		if s == wikifier {
			opts.Warnings.Add("file passed over", problem.Place{File: content.Name}, "no problem names this text")
		} else if err := shelf.Add(s.dialect(), content, idOf(path.Base(key)), markup.New(unnamed),
			&content); err != nil {
			return nil, err
		}
	}
	return shelf.Done(), nil
}

// unnamed is the element that stands for a text which the XML does not name.
const unnamed = "text"

func nameOf(id string) string { return lines.FileStem(corpus.Name{ID: id}, false) }

func idOf(name string) string {
	if id := text.PercentDecode(name); id != "" && nameOf(id) == name {
		return id
	}
	return name
}

// page is a document's element.
type page struct {
	spelling
	root *markup.Node
}

func (s spelling) linkIn(annotation *markup.Node) *markup.Node {
	return annotation.Child(s.link, "Annotation")
}

func refsOf(link string) []string {
	if slices.Contains([]string{"", "*null*", "none", "---"}, strings.TrimSpace(link)) ||
		strings.HasSuffix(strings.TrimSpace(link), "/*null*") {
		return []string{corpus.NILRef("")}
	}
	return lines.LinkRefs(link)
}

func (s spelling) open(root *markup.Node, file, content string) (*standoff.Reading, error) {
	r := &standoff.Reading{Text: content, Holds: lines.Links, Editor: page{s, root}}
	for _, element := range root.Elements(s.annotation) {
		begin, length, err := standoff.Offsets(element, file, element.Child(s.begin).Text(),
			element.Child(s.length).Text())
		if err != nil {
			return nil, err
		}
		m := standoff.Mark{Element: element}
		m.Span, m.Anchor = corpus.Span{Begin: begin, End: begin + length}, element.Child(s.words).Text()
		if s == wikifier {
			m.Anchor = strings.Trim(m.Anchor, "\n")
		}
		if link := s.linkIn(element); link != nil {
			m.Refs = refsOf(link.Text())
		}
		m.Key = m.String()
		r.Marks = append(r.Marks, m)
	}
	return r, nil
}

func (page) Fit(*text.Shift, []lines.Item, lines.Losses) {}

func (page) SetFeature(*markup.Node, string, string) {}

func (page) Remove(element *markup.Node) { element.Remove() }

// set gives a child a value. The Wikifier has each on a line of its own.
func (p page) set(element, child *markup.Node, name, value string) {
	if child == nil {
		child = element.Add(markup.New(name), nil)
	}
	if p.spelling == wikifier {
		value = "\n" + value + "\n"
	}
	child.SetText(value)
}

func (p page) State(old standoff.Mark, item lines.Item, s corpus.Span, d *corpus.Document) *markup.Node {
	element := old.Element
	if element == nil {
		element = p.root.Add(markup.New(p.annotation), nil)
	}
	if old.Element == nil || old.Anchor != "" && old.Anchor != item.Anchor(d) {
		p.set(element, element.Child(p.words), p.words, item.Anchor(d))
	}
	switch title, isTitle := lines.TitleOf(item.Ref()); {
	case lines.SameSet(old.Refs, item.Refs):
	case item.Ref() == "":
		p.linkIn(element).Remove()
	case p.spelling == wikifier && corpus.IsNILRef(item.Ref()):
		p.set(element, p.linkIn(element), p.link, "*null*")
	case p.spelling == wned && isTitle && title == lines.LinkCell(item.Ref()):
		p.set(element, p.linkIn(element), p.link, strings.ReplaceAll(title, "_", " "))
	case isTitle:
		p.set(element, p.linkIn(element), p.link, item.Ref())
	default:
		p.set(element, p.linkIn(element), p.link, lines.LinkCell(item.Ref()))
	}
	if old.Element == nil || old.Span != s {
		p.set(element, element.Child(p.begin), p.begin, strconv.Itoa(s.Begin))
		p.set(element, element.Child(p.length), p.length, strconv.Itoa(s.Len()))
	}
	return element
}

func (s spelling) write(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
	opts format.WriteOptions) error {
	for _, split := range c.Splits() {
		folder := ""
		if len(c.Splits()) > 1 {
			folder = split + "/"
		}
		inFolder := func(name string, data []byte) error { return put(folder+name, data) }
		if err := s.writeSplit(ctx, inFolder, c.Only(split), opts); err != nil {
			return err
		}
	}
	return nil
}

func (s spelling) writeSplit(ctx context.Context, put func(string, []byte) error, c *corpus.Corpus,
	opts format.WriteOptions) error {
	style := standoff.StyleOr(opts, standoff.Declaration+"\n<corpus"+s.root+">", "\n</corpus"+s.root+">\n")
	if s == wikifier {
		style = standoff.StyleOr(opts, standoff.Declaration, "\n")
	}
	var elements []string
	err := s.dialect().Each(ctx, c, opts, func(d *corpus.Document, root *markup.Node) (err error) {
		name := nameOf(d.ID)
		if root.Name == unnamed && len(root.Children) > 0 {
			listed := markup.New("document")
			for _, element := range root.Elements("") {
				listed.Add(element, nil)
			}
			root = listed
		}
		if stated := root.Child(fileName); s == wikifier {
			if strings.TrimSpace(stated.Text()) != name {
				page{s, root}.set(root, stated, fileName, name)
			}
			err = put("Problems/"+name, standoff.Framed(style, root.String()))
		} else if root.Name != unnamed {
			root.Set("docName", name)
			elements = append(elements, root.String())
		}
		return cmp.Or(err, put(s.texts+"/"+name, []byte(d.Text.String())))
	})
	if err != nil || s == wikifier {
		return err
	}
	stem := strings.TrimSuffix(markup.RootName(style.Head[0]), s.root)
	return put(nameOf(cmp.Or(stem, "corpus"))+".xml", standoff.Framed(style, elements...))
}
