package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// diffPrinter prints a comparison for people. Texts and mentions come first:
// other triples and a move to a new namespace are summed up at the end.
type diffPrinter struct {
	*Printer
	// allTriples lists every triple that differs.
	allTriples bool
	// listed counts the places whose triples were listed, and unlisted the triples that were not.
	listed, unlisted int
	namespaces       diff.Tally
}

// Without --triples, triples are listed only where nothing else differs: this many, in this many places.
const (
	shownTriples = 4
	shownPlaces  = 3
)

// PrintDiff prints a comparison for people.
func (out *Printer) PrintDiff(c *Comparison) error {
	p := diffPrinter{Printer: out, allTriples: c.Triples}
	result, err := c.Each(func(d *diff.Document) error {
		if !c.Stat {
			p.document(d)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if c.Stat {
		out.PrintStat(&c.Tally)
	} else {
		p.rest(result.Other)
	}
	if len(result.Metadata) > 0 {
		out.Printf("%s", Bold(metadata.Name))
	}
	for _, key := range result.Metadata {
		out.Printf("  %s: %s → %s", key.Key, Red(valueText(key.Old)), Green(valueText(key.New)))
	}
	if result.Summary != (diff.Summary{}) {
		out.Printf("")
	}
	out.Printf("%s", result.Summary)
	return nil
}

// PrintDocuments prints the differences of some documents.
func (out *Printer) PrintDocuments(documents []*diff.Document) {
	p := diffPrinter{Printer: out}
	for _, d := range documents {
		p.document(d)
	}
	p.rest(nil)
}

func valueText(value any) string { return cmp.Or(metadata.Text(value), "(not set)") }

func (p *diffPrinter) document(d *diff.Document) {
	heading := Bold("document " + d.Name().String())
	switch {
	case d.Old == nil:
		p.Printf("%s %s, with %s", heading, Green("added"), text.Count(len(d.Mentions), "mention"))
		return
	case d.New == nil:
		p.Printf("%s %s, with %s", heading, Red("removed"), text.Count(len(d.Mentions), "mention"))
		return
	case d.Renamed && !d.OnlyIRIRenamed():
		heading += " " + Yellow("renamed") + " from " + d.Old.String()
	case d.Renamed:
		p.namespaces.Add(&diff.Document{Old: d.Old, New: d.New, Renamed: true})
	}
	if len(d.Text)+len(d.Mentions)+len(d.Fields) == 0 && (!d.Renamed || d.OnlyIRIRenamed()) {
		p.triples(heading, d.Triples, !d.Renamed)
		return
	}
	p.Printf("%s", heading)
	for _, passage := range d.Passages() {
		p.Printf("  %s %s", Yellow("text"), passage.Old)
		if d.Withheld {
			continue
		}
		p.Printf("    %s %s", Red("-"), inSentence(d.Old, passage.Old, Red))
		p.Printf("    %s %s", Green("+"), inSentence(d.New, passage.New, Green))
	}
	for _, c := range d.Mentions {
		p.printChange(d, c)
	}
	for _, c := range d.Fields {
		p.printField(d.FieldRecord(c))
	}
	p.triples("", d.Triples, false)
}

func (out *Printer) printField(r diff.Record) {
	place := ""
	if words := cmp.Or(r.New, r.Old); words != nil && words.Text != "" {
		place = words.String() + " "
	}
	out.Printf("  %s %s%s", Yellow("field"), place, text.OneLine(r.Field.String()))
}

func (out *Printer) printChange(d *diff.Document, c diff.Change) {
	before, after := d.Views(c)
	doc, shown, style := d.New, after, Yellow
	switch {
	case before == nil:
		style = Green
	case after == nil:
		doc, shown, style = d.Old, before, Red
	}
	for _, kind := range c.Kinds {
		out.Printf("  %s %s: %s", style(KindName(kind)), SpanWithWords(shown), DescribeChange(kind, before, after))
	}
	if !doc.NoText {
		out.Printf("    %s", inSentence(doc, shown.Span, style))
	}
}

// KindName is what people are shown for a kind of change.
func KindName(kind diff.Kind) string {
	return strings.NewReplacer("nil_", "NIL ", "_", " ").Replace(string(kind))
}

// DescribeChange says what a mention was and is, in the respect that kind names.
func DescribeChange(kind diff.Kind, before, after *corpus.View) string {
	if kind == diff.Moved {
		return "was " + SpanWithWords(before)
	}
	return diff.GroupOf(kind, before, after).What()
}

// triples lists triples under a heading if they are all that differs there, or were asked for, and else counts them.
func (p *diffPrinter) triples(heading string, t diff.Triples, alone bool) {
	p.unlisted += len(t.Added) + len(t.Removed)
	if t.Empty() || !p.allTriples && (!alone || p.listed == shownPlaces) {
		return
	}
	p.listed++
	if heading != "" {
		p.Printf("%s", heading)
	}
	for i, lines := range [][]string{t.Removed, t.Added} {
		if !p.allTriples {
			lines = lines[:min(len(lines), shownTriples)]
		}
		for _, line := range lines {
			if runes := []rune(line); len(runes) > 200 && !p.allTriples {
				line = string(runes[:200]) + "…"
			}
			p.Printf("  %s %s", []string{Red("-"), Green("+")}[i], Dim(line))
		}
		p.unlisted -= len(lines)
	}
}

// rest prints what follows the documents.
func (p *diffPrinter) rest(other map[string]diff.Triples) {
	for _, split := range slices.Sorted(maps.Keys(other)) {
		p.triples(Bold("triples of "+split+" that belong to no document"), other[split], true)
	}
	for _, g := range p.namespaces.Groups() {
		p.Printf("%s %s\n  %s", Bold("the IRI of "+text.Count(g.Count, "document")), Yellow("renamed"), g.What())
	}
	if p.unlisted > 0 {
		p.Printf("%s", Dim("Not shown: "+text.Count(p.unlisted, "other triple")+"; `gild diff --triples` lists them."))
	}
}

// A summary lists this many documents, and this many groups of each kind.
const (
	statDocuments = 40
	statGroups    = 10
)

// PrintStat prints the counts of each document, and the changes with repeats grouped.
func (out *Printer) PrintStat(t *diff.Tally) {
	var rows [][]string
	for _, d := range t.Documents[:min(len(t.Documents), statDocuments)] {
		rows = append(rows, []string{Bold(d.Name.String()),
			strings.NewReplacer("1 document ", "", "1 text ", "text ").Replace(d.Summary.String())})
	}
	if more := len(t.Documents) - statDocuments; more > 0 {
		rows = append(rows, []string{"…", Dim(text.Count(more, "more document"))})
	}
	out.PrintTable("", rows)
	for _, groups := range t.ByKind() {
		out.Printf("\n%s", Yellow(KindName(groups[0].Kind)))
		shown, more := firstGroups(groups)
		for _, g := range shown {
			out.Printf("  %s", text.OneLine(g.String()))
		}
		if more > 0 {
			out.Printf("  %s", Dim("and "+text.Number(more)+" more"))
		}
	}
}

// firstGroups returns the groups that a summary lists, and the number of changes in the others.
func firstGroups(groups []diff.Group) (shown []diff.Group, more int) {
	shown = groups[:min(len(groups), statGroups)]
	for _, g := range groups[len(shown):] {
		more += g.Count
	}
	return shown, more
}
