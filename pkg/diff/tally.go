package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Group is one change with its repeats.
type Group struct {
	Kind Kind `json:"kind"`
	// Field is the name of the field, for FieldChanged.
	Field string `json:"field,omitempty"`
	// Old and New say, for people, what was and what is. Either may be "".
	Old   string `json:"old"`
	New   string `json:"new"`
	Count int    `json:"count"`
}

// What gives the change: "dbr:Reuter → dbr:Reuters".
func (g Group) What() string {
	if g.Kind == FieldChanged {
		return Field{About: g.Field, Old: g.Old, New: g.New}.String()
	}
	if g.Old != "" && g.New != "" {
		return g.Old + " → " + g.New
	}
	return g.Old + g.New
}

// String gives the change with its count: "11 × dbr:Reuter → dbr:Reuters".
func (g Group) String() string {
	return strings.TrimSuffix(strconv.Itoa(g.Count)+" × "+g.What(), " × ")
}

// GroupOf says what a mention was and is, in the respect that kind names. Its Count is 0.
func GroupOf(kind Kind, before, after *corpus.View) Group {
	describe := func(v *corpus.View) string {
		switch {
		case v == nil:
			return ""
		case (kind == Added || kind == Removed) && len(v.Types) > 0:
			return v.Target() + " (" + corpus.DisplayList(v.Types) + ")"
		case kind == Moved || kind == TextChanged:
			return strconv.Quote(shortened(v.Text))
		case kind == Retyped:
			return cmp.Or(corpus.DisplayList(v.Types), "no type")
		case kind == NILRenamed:
			return cmp.Or(corpus.DisplayList(v.NILs), "no name")
		case kind == CorefChanged:
			return map[bool]string{true: "coreference", false: "name"}[v.Coref]
		}
		return v.Target()
	}
	g := Group{Kind: kind, Old: describe(before), New: describe(after)}
	if kind == NILRenamed && lastParts(before.NILs) != lastParts(after.NILs) {
		g.Old, g.New = lastParts(before.NILs), lastParts(after.NILs)
	}
	return g
}

func shortened(words string) string {
	const most = 60
	if runes := []rune(words); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return words
}

func lastParts(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id[strings.LastIndexAny(id, "/#")+1:]
	}
	return cmp.Or(strings.Join(names, ", "), "no name")
}

// OnlyIRIRenamed reports whether a document has a new IRI, and is still called what it was.
func (d *Document) OnlyIRIRenamed() bool {
	return d.Renamed && d.Old.ID == d.New.ID && !changedSplit(d.Old, d.New)
}

func changedSplit(before, after *corpus.Document) bool {
	return before.Split != after.Split && before.Split != corpus.DefaultSplit && after.Split != corpus.DefaultSplit
}

// Counted is a document with the counts of its differences.
type Counted struct {
	Name    corpus.Name
	Summary Summary
}

// Tally sums up the differences of many documents, and holds none of them. The zero Tally is empty.
type Tally struct {
	Summary   Summary
	Documents []Counted

	counts map[Group]int
}

// Add counts a document's differences. The mentions of an added or removed document are in no group.
func (t *Tally) Add(d *Document) {
	counted := Counted{Name: d.Name()}
	counted.Summary.Count(d)
	t.Summary.Count(d)
	t.Documents = append(t.Documents, counted)
	if d.Old == nil || d.New == nil {
		return
	}
	if d.Renamed {
		t.count(renaming(d))
	}
	for _, p := range d.Passages() {
		t.AddRecord(Record{Kind: TextChanged, Old: wordsView(d.Old, p.Old), New: wordsView(d.New, p.New)})
	}
	for _, c := range d.Mentions {
		before, after := d.Views(c)
		for _, kind := range c.Kinds {
			t.AddRecord(Record{Kind: kind, Old: before, New: after})
		}
	}
	for _, c := range d.Fields {
		t.AddRecord(d.FieldRecord(c))
	}
}

// AddRecord counts one difference in the groups alone.
func (t *Tally) AddRecord(r Record) {
	switch {
	case r.Kind == DocumentRenamed:
		t.count(Group{Kind: r.Kind, Old: r.OldIRI, New: r.NewIRI})
	case r.Kind == FieldChanged:
		t.count(Group{Kind: r.Kind, Field: r.Field.Name, Old: shortened(r.Field.Old), New: shortened(r.Field.New)})
	case (r.Kind == Moved || r.Kind == TextChanged) && r.Old.Text+r.New.Text == "": // there is no text to quote
		t.count(Group{Kind: r.Kind})
	default:
		t.count(GroupOf(r.Kind, r.Old, r.New))
	}
}

func (t *Tally) count(g Group) {
	if t.counts == nil {
		t.counts = map[Group]int{}
	}
	t.counts[g]++
}

// renaming describes a new name so that documents that move together are one group.
func renaming(d *Document) Group {
	g := Group{Kind: DocumentRenamed, Old: d.Old.String(), New: d.New.String()}
	switch ns := namespacesOf(d.Old, d.New); {
	case d.Old.ID != d.New.ID:
	case changedSplit(d.Old, d.New):
		g.Old, g.New = d.Old.Split+"/", d.New.Split+"/"
	case ns.move(stem(d.Old)) == stem(d.New):
		g.Old, g.New = ns.from, ns.to
	default:
		g.Old, g.New = stem(d.Old), stem(d.New)
	}
	return g
}

// Groups returns the changes by kind, and within a kind the most frequent first.
func (t *Tally) Groups() []Group {
	order := []Kind{DocumentAdded, DocumentRemoved, DocumentRenamed, TextChanged, Relinked, Added, Removed, Moved,
		Retyped, Respelt, NILRenamed, CorefChanged, FieldChanged, TriplesChanged}
	groups := make([]Group, 0, len(t.counts))
	for g, n := range t.counts {
		g.Count = n
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), b.Count-a.Count,
			strings.Compare(a.Field, b.Field), strings.Compare(a.Old, b.Old), strings.Compare(a.New, b.New))
	})
	return groups
}

// ByKind returns the Groups, those of each kind in a slice of their own.
func (t *Tally) ByKind() [][]Group {
	var kinds [][]Group
	for _, g := range t.Groups() {
		if len(kinds) == 0 || kinds[len(kinds)-1][0].Kind != g.Kind {
			kinds = append(kinds, nil)
		}
		kinds[len(kinds)-1] = append(kinds[len(kinds)-1], g)
	}
	return kinds
}
