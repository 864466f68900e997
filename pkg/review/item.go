// Package review finds the mentions of a corpus that are likely to be wrong, and
// turns these and other people's changes into items that one can accept or reject.
package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Item is a change that waits for a decision.
type Item struct {
	// ID comes from the document, the change and the words around it, so it outlasts edits elsewhere.
	ID       string `json:"id"`
	Document string `json:"document"`
	Split    string `json:"split"`
	corpus.Span
	Text   string `json:"text"`
	Reason string `json:"reason"`
	// Score is from 0 to 1. It ranks the items, and is no probability.
	Score    float64      `json:"score"`
	Proposal Proposal     `json:"proposal"`
	Sentence text.Excerpt `json:"sentence"`
	// Evidence names the kinds of reason, the strongest first.
	Evidence []string `json:"evidence"`
	// Conflict is the number of a merge's conflict. To accept it takes their side, and to reject it keeps ours.
	Conflict int `json:"conflict,omitempty"`
}

// Proposal is what accepting an item does.
type Proposal struct {
	Description string      `json:"description"`
	Steps       []edit.Step `json:"steps"`
}

// Name returns the name of the item's document.
func (i Item) Name() corpus.Name { return corpus.Name{Split: i.Split, ID: i.Document} }

// DropText leaves the kinds of evidence, and the offsets, links and types of the proposal.
func (i *Item) DropText() {
	i.Text, i.Sentence, i.Reason = "", text.Excerpt{}, strings.Join(i.Evidence, ", ")
	for _, v := range viewsOf(i.Proposal.Steps) {
		v.DropText()
	}
	i.Proposal.Description = describe(i.Proposal.Steps)
}

const (
	excerptWidth = 100
	// idWidth is how many characters on each side go into an id. Stored rejections depend on it.
	idWidth = 20
)

func newItem(d *corpus.Document, steps []edit.Step) Item {
	for i, s := range steps { // each item owns its views, since DropText changes them
		if s.Old != nil {
			steps[i].Old = new(*s.Old)
		}
		if s.New != nil {
			steps[i].New = new(*s.New)
		}
	}
	at := viewsOf(steps)[0]
	return Item{ID: idOf(d, steps), Document: d.ID, Split: d.Split, Span: at.Span, Text: at.Text,
		Sentence: d.Text.Excerpt(at.Span, excerptWidth), Proposal: Proposal{describe(steps), steps}}
}

func viewsOf(steps []edit.Step) (views []*corpus.View) {
	for _, s := range steps {
		views = append(views, s.Old, s.New)
	}
	return slices.DeleteFunc(views, func(v *corpus.View) bool { return v == nil })
}

// hull returns the span that holds all that some steps touch.
func hull(steps []edit.Step) corpus.Span {
	s := corpus.Span{Begin: math.MaxInt32}
	for _, v := range viewsOf(steps) {
		s = corpus.Span{Begin: min(s.Begin, v.Begin), End: max(s.End, v.End)}
	}
	return s
}

// idOf starts with a letter, so that no spreadsheet takes an id for a number.
func idOf(d *corpus.Document, steps []edit.Step) string {
	s := hull(steps)
	place := s.String()
	if around := (corpus.Span{Begin: max(0, s.Begin-idWidth), End: s.End + idWidth}); d.Words(s) != "" {
		earlier := strings.Count(d.Words(corpus.Span{End: around.End}), d.Words(around))
		place = fmt.Sprint(d.Words(around), "\x00", earlier)
	}
	return "r" + corpus.ShortHash(d.ID+"\x00"+place+"\x00"+shapeOf(steps, s.Begin, true))
}

// shapeOf spells steps with their offsets counted from an origin.
func shapeOf(steps []edit.Step, origin int, meanings bool) string {
	var b strings.Builder
	for _, s := range steps {
		for _, v := range []*corpus.View{s.Old, s.New} {
			if v != nil {
				fmt.Fprint(&b, v.Begin-origin, v.End-origin)
			}
			if v != nil && meanings {
				fmt.Fprint(&b, " ", v.Entities(), typesOf(*v), v.Coref)
			}
			b.WriteByte(0)
		}
	}
	return b.String()
}

// Alike is equal for items that make the same change to the same words.
func (i Item) Alike() string {
	if i.Conflict > 0 {
		return i.ID
	}
	key := shapeOf(i.Proposal.Steps, i.Begin, true)
	for _, v := range viewsOf(i.Proposal.Steps) {
		key += "\x00" + cmp.Or(v.Text, i.ID)
	}
	return corpus.ShortHash(key)
}

func typesOf(v corpus.View) string { return corpus.DisplayList(slices.Sorted(slices.Values(v.Types))) }

func named(v *corpus.View) string {
	if v.Text == "" {
		return v.String()
	}
	return "“" + text.OneLine(v.Text) + "”"
}

func describe(steps []edit.Step) string {
	var parts []string
	for _, s := range steps {
		switch {
		case s.Old == nil:
			parts = append(parts, strings.TrimSuffix("add "+named(s.New)+": "+s.New.Target()+", "+typesOf(*s.New), ", "))
		case s.New == nil:
			parts = append(parts, "remove "+named(s.Old))
		default:
			parts = append(parts, describeChange(s.Old, s.New)...)
		}
	}
	return strings.Join(parts, "; ")
}

func describeChange(old, now *corpus.View) (parts []string) {
	if old.Span != now.Span {
		parts = append(parts, "move "+named(old)+" → "+named(now))
	}
	if old.Entities() != now.Entities() || !slices.Equal(old.Links, now.Links) {
		parts = append(parts, "relink "+old.Target()+" → "+now.Target())
	}
	if typesOf(*old) != typesOf(*now) {
		parts = append(parts, "retype "+cmp.Or(typesOf(*old), "none")+" → "+cmp.Or(typesOf(*now), "none"))
	}
	if old.Coref != now.Coref {
		parts = append(parts, fmt.Sprint("set coreference to ", now.Coref))
	}
	if len(parts) == 0 {
		return []string{"state " + named(now) + " anew"}
	}
	return parts
}

// Check refuses an item that was made for another state of its document.
func Check(d *corpus.Document, id string, steps []edit.Step) error {
	if err := edit.CheckSteps(d, steps); err != nil {
		return err
	}
	if len(viewsOf(steps)) == 0 || idOf(d, steps) != id {
		return problem.New("item %s does not fit the text of document %s any more", id, d.Name)
	}
	return nil
}

// OfConflict returns the item for a merge's conflict in a document, or with no split in a file.
func OfConflict(name corpus.Name, number int, c merge.Conflict) Item {
	item := Item{Document: name.ID, Split: name.Split, Conflict: number, Score: 1, Evidence: []string{"conflict"},
		Proposal: Proposal{"take theirs: " + sideOf(c.Theirs), []edit.Step{}}}
	item.Reason = strings.TrimSpace(fmt.Sprintf("%s conflict %s", c.Kind, c.About)) + "; ours: " + sideOf(c.Ours)
	item.ID = "c" + corpus.ShortHash(name.String()+"\x00"+c.Key+"\x00"+item.Reason+"\x00"+item.Proposal.Description)
	if at := cmp.Or(c.Ours, c.Theirs, c.Base); at != nil && at.View != nil {
		item.Span, item.Text, item.Sentence = at.Span, at.Text, *cmp.Or(at.Sentence, &text.Excerpt{})
	}
	return item
}

func sideOf(s *merge.State) string {
	switch {
	case s == nil:
		return "nothing"
	case s.View == nil:
		return s.Value
	}
	side := strings.TrimSpace(named(s.View) + " " + s.Target() + " " + typesOf(*s.View))
	for _, more := range s.More {
		side += " and " + sideOf(more)
	}
	return side
}
