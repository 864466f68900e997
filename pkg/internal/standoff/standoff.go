// Package standoff has what the XML formats share. A document keeps the element that it was read from, and an
// annotation the key of its own element in that. An export changes in it just what no longer says what they mean.
package standoff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Dialect is one format.
type Dialect struct {
	// Note names its literals.
	Note string
	// Private is an attribute that the reader may give a document's element, and that is never written.
	Private string
	// Open reads a document's element. content is its text, for a format that has that in another file.
	Open func(root *markup.Node, file, content string) (*Reading, error)
	// Blank returns the element of a document from elsewhere, with no text and no annotations.
	Blank func(d *corpus.Document) *markup.Node
}

// Reading is what an element says.
type Reading struct {
	Text  string
	Marks []Mark
	// Unit is what the format's offsets count, if it says so.
	Unit   text.Unit
	Layout corpus.Layout
	// Annotated, unless it is nil, is the part of the text that was annotated.
	Annotated *corpus.Span
	Holds     lines.Holds
	Editor
}

// Mark is an annotation with its element. Its span counts as the file does.
type Mark struct {
	lines.Mark
	Element *markup.Node
	// Key finds the element again. Features are what else it says, as names and values in turn.
	Key      string
	Features []string
}

// Editor changes an element.
type Editor interface {
	// Fit gives it the text of a document. shift leads there from the text that it has.
	Fit(shift *text.Shift, items []lines.Item, losses lines.Losses)
	// State makes a mark say what an item does, at a span in the file's unit. A new mark has no element yet.
	State(old Mark, item lines.Item, s corpus.Span, d *corpus.Document) *markup.Node
	// SetFeature sets a feature, or for "" removes it.
	SetFeature(element *markup.Node, name, value string)
	Remove(element *markup.Node)
}

func (x Dialect) open(root *markup.Node, file, content string) (*Reading, error) {
	r, err := x.Open(root, file, content)
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for i, m := range r.Marks {
		uses[m.Key]++
		if uses[m.Key] > 1 || m.Key == "" {
			r.Marks[i].Key += "#" + strconv.Itoa(uses[m.Key])
		}
	}
	return r, nil
}

// Document makes a document of its element.
func (x Dialect) Document(c lines.Chunk, root *markup.Node, content string) (*corpus.Document, error) {
	r, err := x.open(root, c.File, content)
	if err != nil {
		return nil, err
	}
	d, marks := corpus.New(c.Name, r.Text), make([]lines.Mark, len(r.Marks))
	d.SetNote(x.Note, root.String())
	d.SetLayout(r.Layout)
	if r.Annotated != nil {
		d.SetEvaluationSpan(*r.Annotated)
	}
	for i, m := range r.Marks {
		marks[i] = m.Mark
		marks[i].Line = m.Element.Line
		marks[i].SetNote(x.Note, joinCells(append([]string{m.Key}, m.Features...)))
	}
	if r.Unit != text.CodePoints {
		c.Offsets = r.Unit
	}
	c.Add(d, marks)
	d.Context.Place = c.Place(root.Line)
	return d, format.CheckMentionText(d, 0, d.Context.Place)
}

func joinCells(cells []string) string {
	for i := range cells {
		cells[i] = lines.Escape(cells[i], "%")
	}
	return strings.Join(cells, "\t")
}

func (x Dialect) cellsOf(a corpus.Annotation) (key string, features []string) {
	cells := strings.Split(a.Note(x.Note), "\t")
	for i := range cells {
		cells[i] = text.PercentDecode(cells[i])
	}
	return cells[0], cells[1:]
}

// Render returns a document's element as it is now.
func (x Dialect) Render(d *corpus.Document, warnings *problem.Warnings) (*markup.Node, error) {
	root := markup.Element(d.Note(x.Note))
	if root == nil {
		root = x.Blank(d)
	}
	r, err := x.open(root, "document "+d.String(), d.Text.String())
	if err != nil {
		return nil, err
	}
	losses := lines.Losses{Document: d, Warnings: warnings}
	items, ruler := losses.Items(r.Holds), lines.Ruler(d)
	if r.Unit != text.CodePoints {
		ruler = r.Unit.Ruler(d.Text)
	}
	r.Fit(align.Shift(text.New(r.Text), d.Text), items, losses)
	unused := map[string]Mark{}
	for _, m := range r.Marks {
		unused[m.Key] = m
	}
	for _, item := range items {
		key, features := x.cellsOf(item.Annotation)
		old := unused[key]
		delete(unused, key)
		if element := r.State(old, item, ruler.Count(item.Span), d); element != nil {
			setFeatures(r, element, old.Features, features)
		}
	}
	for _, m := range r.Marks {
		if _, gone := unused[m.Key]; gone {
			r.Remove(m.Element)
		}
	}
	return root, lines.NeedText(d)
}

func setFeatures(e Editor, element *markup.Node, old, current []string) {
	if slices.Equal(old, current) {
		return
	}
	kept := map[string]bool{}
	for ; len(current) > 1; current = current[2:] {
		e.SetFeature(element, current[0], current[1])
		kept[current[0]] = true
	}
	for ; len(old) > 1; old = old[2:] {
		if !kept[old[0]] {
			e.SetFeature(element, old[0], "")
		}
	}
}

// Attributes returns an element's attributes as Mark.Features, but for some.
func Attributes(element *markup.Node, but ...string) (features []string) {
	for _, name := range element.Names() {
		if value := element.Get(name); value != "" && !slices.Contains(but, name) {
			features = append(features, name, value)
		}
	}
	return features
}

// IDs returns a function that gives numbers above all that an attribute has in a tree.
func IDs(root *markup.Node, attribute string) func() string {
	last := 0
	root.Walk(func(n *markup.Node) {
		id, _ := lines.Number(n.Get(attribute))
		last = max(last, id)
	}, nil)
	return func() string {
		last++
		return strconv.Itoa(last)
	}
}

// Offsets reads two numbers that an element states.
func Offsets(element *markup.Node, file, first, second string) (int, int, error) {
	a, firstOK := lines.Number(strings.TrimSpace(first))
	b, secondOK := lines.Number(strings.TrimSpace(second))
	if !firstOK || !secondOK {
		return 0, 0, problem.At(problem.Place{File: file, Line: element.Line}, "<%s> has %.20q and %.20q for offsets",
			element.Name, first, second).Hint("both are whole numbers from 0")
	}
	return a, b, nil
}
