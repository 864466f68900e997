package bioc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/text"
)

func (p *page) Fit(shift *text.Shift, _ []lines.Item, losses lines.Losses) {
	if shift.Old.String() == shift.New.String() {
		return
	}
	if len(p.parts) == 0 {
		passage := p.root.Add(markup.Element("<passage>\n<offset/>\n<text/>\n</passage>"), p.root.Last("id", "infon",
			"passage"))
		p.parts = []part{{element: passage}}
	}
	old, ruler := p.unit.Ruler(shift.Old), lines.Ruler(losses.Document)
	p.moveParts(shift)
	for _, one := range p.parts {
		one.element.Child("offset").SetText(strconv.Itoa(ruler.Count(one.Span).Begin))
		one.element.Child("text").SetText(shift.New.Slice(one.Span))
	}
	for _, element := range p.annotations {
		var words []string
		for _, location := range element.Elements("location") {
			begin, _ := lines.Number(location.Get("offset"))
			length, _ := lines.Number(location.Get("length"))
			s := shift.Range(old.Convert(corpus.Span{Begin: begin, End: begin + length}))
			locate(location, ruler.Count(s))
			words = append(words, shift.New.Slice(s))
		}
		if anchor := element.Child("text"); anchor != nil && words != nil {
			anchor.SetText(strings.Join(words, " "))
		}
	}
}

// moveParts cuts the new text where the old one was cut. Only line ends are left between the parts.
func (p *page) moveParts(shift *text.Shift) {
	begin := 0
	for i := range p.parts {
		end := shift.New.Len()
		if i+1 < len(p.parts) {
			end = max(begin, shift.Range(p.parts[i+1].Span).Begin)
		}
		s := corpus.Span{Begin: begin, End: end}
		for i+1 < len(p.parts) && s.Len() > 0 && shift.New.At(s.End-1) == '\n' {
			s.End--
		}
		p.parts[i].Span, begin = s, end
	}
}

func locate(location *markup.Node, s corpus.Span) {
	location.Set("offset", strconv.Itoa(s.Begin))
	location.Set("length", strconv.Itoa(s.Len()))
}

func (p *page) State(old standoff.Mark, item lines.Item, s corpus.Span, d *corpus.Document) *markup.Node {
	element, home := old.Element, p.root
	for _, one := range p.parts {
		if one.Begin <= item.Begin {
			home = one.element
		}
	}
	add := func() { home.Add(element, home.Last("id", "passage", "text", "annotation")) }
	if element == nil {
		element = markup.Element("<annotation>\n<infon key=\"type\"/>\n<location/>\n<text/>\n</annotation>")
		element.Set("id", p.nextID())
		add()
	}
	if now, _ := markOf(element, ""); old.Element == nil || now.Span != s {
		for _, location := range element.Elements("location")[1:] {
			location.Remove()
		}
		locate(element.Child("location"), s)
		if anchor := element.Child("text"); anchor != nil {
			anchor.SetText(item.Anchor(d))
		}
		if element.Parent != home {
			element.Remove()
			add()
		}
	}
	if !lines.SameSet(old.Classes, item.Types) {
		p.SetFeature(element, "type", item.Type())
	}
	if !lines.SameSet(old.Refs, item.Refs) {
		key := p.linkKey
		if link := linkInfon(element); link != nil {
			key = link.Get("key")
		}
		p.SetFeature(element, key, lines.IdentifierCell(item.Refs))
	}
	return element
}

func (*page) SetFeature(element *markup.Node, name, value string) {
	switch n := infon(element, name); {
	case n != nil && value == "":
		n.Remove()
	case n != nil:
		n.SetText(value)
	case value != "" && element.Child("infon") != nil:
		element.Add(markup.New("infon", "key", name).SetText(value), element.Last("infon"))
	case value != "": // infons come first
		others := element.Elements("")
		element.Add(markup.New("infon", "key", name).SetText(value), nil)
		for _, other := range others {
			other.Remove()
			element.Add(other, nil)
		}
	}
}

// Remove also takes out the relations that name the annotation.
func (p *page) Remove(element *markup.Node) {
	gone := []*markup.Node{element}
	p.root.Walk(func(n *markup.Node) {
		if n.Name == "relation" && slices.ContainsFunc(n.Elements("node"), func(node *markup.Node) bool {
			return node.Get("refid") == element.Get("id")
		}) {
			gone = append(gone, n)
		}
	}, nil)
	for _, n := range gone {
		n.Remove()
	}
}
