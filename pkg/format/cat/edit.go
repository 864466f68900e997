package cat

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/text"
)

func (p *page) section(name string) *markup.Node {
	if n := p.root.Child(name); n != nil {
		return n
	}
	return p.root.Add(markup.New(name), nil)
}

// Fit makes the tokens those of the document. One that is still there keeps its id.
func (p *page) Fit(shift *text.Shift, items []lines.Item, losses lines.Losses) {
	sheet := tokens.Of(losses.Document, "", nil)
	sheet.CutAndWarn(items, losses)
	sheet.JoinSentences(sheet.Ranges(items, losses))
	same := func(a, b tokens.Row) bool { return a.Span == b.Span }
	if shift.Old.String() == shift.New.String() && slices.EqualFunc(sheet.Rows, p.sheet.Rows, same) {
		return
	}
	old := map[corpus.Span]*markup.Node{}
	for i, row := range p.sheet.Rows {
		if s, survives := shift.Words(row.Span); survives && row.Len() > 0 {
			old[s] = p.words[i]
		}
	}
	nextID, kept, sentence := standoff.IDs(p.root, "t_id"), map[string]bool{}, -1
	words, after := make([]*markup.Node, len(sheet.Rows)), p.root.Last("token")
	for i, row := range sheet.Rows {
		if row.Opens {
			sentence++
		}
		id := old[row.Span].Get("t_id")
		if id == "" {
			id = nextID()
		}
		word := markup.New("token", "number", strconv.Itoa(i), "sentence", strconv.Itoa(sentence), "t_id", id)
		words[i] = p.root.Add(word.SetText(shift.New.Slice(row.Span)), after)
		after, kept[id] = word, true
	}
	for _, word := range p.words {
		word.Remove()
	}
	for _, n := range p.section("Markables").Elements("") {
		for _, anchor := range n.Elements("token_anchor") {
			if !kept[anchor.Get("t_id")] {
				anchor.Remove()
			}
		}
	}
	p.sheet, p.words, p.retokenized = sheet, words, true
}

func (p *page) State(old standoff.Mark, item lines.Item, s corpus.Span, d *corpus.Document) *markup.Node {
	n, ranges := old.Element, p.sheet.Ranges([]lines.Item{item}, lines.Losses{Document: d})
	if len(ranges) == 0 { // Fit has reported it
		return n
	}
	if n == nil {
		n = p.section("Markables").Add(markup.New(mention, "m_id", p.nextMarkable()),
			p.section("Markables").Last(mention))
	}
	if old.Element == nil || old.Span != s || p.retokenized {
		stale := n.Elements("token_anchor")
		for _, word := range p.words[ranges[0].First : ranges[0].Last+1] {
			n.Add(markup.New("token_anchor", "t_id", word.Get("t_id")), nil)
		}
		for _, anchor := range stale {
			anchor.Remove()
		}
	}
	if !lines.SameSet(old.Refs, item.Refs) || !lines.SameSet(old.Classes, item.Types) {
		p.detach(n, refersTo)
		p.attach(n, item)
	}
	return n
}

// attach has a mention refer to an entity that means what it does.
func (p *page) attach(n *markup.Node, item lines.Item) {
	if len(item.Refs)+len(item.Types) == 0 {
		return
	}
	markables, relations := p.section("Markables"), p.section("Relations")
	var target, relation *markup.Node
	for _, candidate := range markables.Elements(entity) {
		if refs, types := meaning(candidate); lines.SameSet(refs, item.Refs) && lines.SameSet(types, item.Types) {
			target = cmp.Or(target, candidate)
		}
	}
	if target == nil {
		target = markables.Add(markup.New(entity, "ent_type", item.Type(), "m_id", p.nextMarkable()), nil)
		switch ref := item.Ref(); {
		case ref == "":
			target.Set("comment", unlinked)
		case corpus.IsNILRef(ref):
			target.Set("instance_id", lines.NILName(ref))
		default:
			target.Set("external_ref", ref)
		}
	}
	for _, candidate := range relations.Elements(refersTo) {
		if candidate.Child("target").Get("m_id") == target.Get("m_id") && candidate.Child("source") != nil {
			relation = candidate
		}
	}
	source := markup.New("source", "m_id", n.Get("m_id"))
	if relation != nil {
		relation.Add(source, relation.Last("source"))
		return
	}
	relation = relations.Add(markup.New(refersTo, "r_id", p.nextRelation()), nil)
	relation.Add(source, nil)
	relation.Add(markup.New("target", "m_id", target.Get("m_id")), nil)
}

// detach takes a mention out of the relations of a kind, or for "" out of all. One that is left with one end goes.
func (p *page) detach(n *markup.Node, kind string) {
	for _, relation := range p.root.Child("Relations").Elements(kind) {
		for _, end := range relation.Elements("") {
			if end.Get("m_id") != n.Get("m_id") {
				continue
			}
			end.Remove()
			if relation.Child(end.Name) == nil {
				relation.Remove()
			}
		}
	}
}

func (*page) SetFeature(n *markup.Node, name, value string) { n.Set(name, value) }

func (p *page) Remove(n *markup.Node) {
	p.detach(n, "")
	n.Remove()
}
