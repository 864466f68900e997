package main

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
	*env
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

func (e *env) printDiff(c *comparison) error {
	p := diffPrinter{env: e, allTriples: e.cli.Bool("triples")}
	result, err := c.each(func(d *diff.Document) error {
		if !e.cli.Bool("stat") {
			p.document(d)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if e.cli.Bool("stat") {
		e.printStat(&c.tally)
	} else {
		p.rest(result.Other)
	}
	if len(result.Metadata) > 0 {
		e.printf("%s", bold(metadata.Name))
	}
	for _, key := range result.Metadata {
		e.printf("  %s: %s → %s", key.Key, red(valueText(key.Old)), green(valueText(key.New)))
	}
	if result.Summary != (diff.Summary{}) {
		e.printf("")
	}
	e.printf("%s", result.Summary)
	return nil
}

func valueText(value any) string { return cmp.Or(metadata.Text(value), "(not set)") }

func (p *diffPrinter) document(d *diff.Document) {
	heading := bold("document " + d.Name().String())
	switch {
	case d.Old == nil:
		p.printf("%s %s, with %s", heading, green("added"), count(len(d.Mentions), "mention"))
		return
	case d.New == nil:
		p.printf("%s %s, with %s", heading, red("removed"), count(len(d.Mentions), "mention"))
		return
	case d.Renamed && !d.OnlyIRIRenamed():
		heading += " " + yellow("renamed") + " from " + d.Old.String()
	case d.Renamed:
		p.namespaces.Add(&diff.Document{Old: d.Old, New: d.New, Renamed: true})
	}
	if len(d.Text)+len(d.Mentions)+len(d.Fields) == 0 && (!d.Renamed || d.OnlyIRIRenamed()) {
		p.triples(heading, d.Triples, !d.Renamed)
		return
	}
	p.printf("%s", heading)
	for _, passage := range d.Passages() {
		p.printf("  %s %s", yellow("text"), passage.Old)
		if d.Withheld {
			continue
		}
		p.printf("    %s %s", red("-"), inSentence(d.Old, passage.Old, red))
		p.printf("    %s %s", green("+"), inSentence(d.New, passage.New, green))
	}
	for _, c := range d.Mentions {
		p.printChange(d, c)
	}
	for _, c := range d.Fields {
		p.printField(d.FieldRecord(c))
	}
	p.triples("", d.Triples, false)
}

func (e *env) printField(r diff.Record) {
	place := ""
	if words := cmp.Or(r.New, r.Old); words != nil && words.Text != "" {
		place = words.String() + " "
	}
	e.printf("  %s %s%s", yellow("field"), place, text.OneLine(r.Field.String()))
}

func (e *env) printChange(d *diff.Document, c diff.Change) {
	before, after := d.Views(c)
	doc, shown, style := d.New, after, yellow
	switch {
	case before == nil:
		style = green
	case after == nil:
		doc, shown, style = d.Old, before, red
	}
	for _, kind := range c.Kinds {
		e.printf("  %s %s: %s", style(kindName(kind)), spanWithWords(shown), describeChange(kind, before, after))
	}
	if !doc.NoText {
		e.printf("    %s", inSentence(doc, shown.Span, style))
	}
}

func kindName(kind diff.Kind) string {
	return strings.NewReplacer("nil_", "NIL ", "_", " ").Replace(string(kind))
}

// describeChange says what a mention was and is, in the respect that kind names.
func describeChange(kind diff.Kind, before, after *corpus.View) string {
	if kind == diff.Moved {
		return "was " + spanWithWords(before)
	}
	return diff.GroupOf(kind, before, after).What()
}

// triples lists triples under a heading if they are all that differs there, or were asked for, and else counts them.
func (p *diffPrinter) triples(heading string, t diff.Triples, alone bool) {
	p.unlisted += len(t.Added) + len(t.Removed)
	if t.Empty() || !p.allTriples && (!alone || p.listed == shownPlaces) {
		return
	}
	if p.listed++; heading != "" {
		p.printf("%s", heading)
	}
	for i, lines := range [][]string{t.Removed, t.Added} {
		if !p.allTriples {
			lines = lines[:min(len(lines), shownTriples)]
		}
		for _, line := range lines {
			if runes := []rune(line); len(runes) > 200 && !p.allTriples {
				line = string(runes[:200]) + "…"
			}
			p.printf("  %s %s", []string{red("-"), green("+")}[i], dim(line))
		}
		p.unlisted -= len(lines)
	}
}

// rest prints what follows the documents.
func (p *diffPrinter) rest(other map[string]diff.Triples) {
	for _, split := range slices.Sorted(maps.Keys(other)) {
		p.triples(bold("triples of "+split+" that belong to no document"), other[split], true)
	}
	for _, g := range p.namespaces.Groups() {
		p.printf("%s %s\n  %s", bold("the IRI of "+count(g.Count, "document")), yellow("renamed"), g.What())
	}
	if p.unlisted > 0 {
		p.printf("%s", dim("Not shown: "+count(p.unlisted, "other triple")+"; `gild diff --triples` lists them."))
	}
}

// A summary lists this many documents, and this many groups of each kind.
const (
	statDocuments = 40
	statGroups    = 10
)

// printStat prints the counts of each document, and the changes with repeats grouped.
func (e *env) printStat(t *diff.Tally) {
	var rows [][]string
	for _, d := range t.Documents[:min(len(t.Documents), statDocuments)] {
		rows = append(rows, []string{bold(d.Name.String()), strings.NewReplacer("1 document ", "", "1 text ", "text ").Replace(d.Summary.String())})
	}
	if more := len(t.Documents) - statDocuments; more > 0 {
		rows = append(rows, []string{"…", dim(count(more, "more document"))})
	}
	e.printTable("", rows)
	for _, groups := range t.ByKind() {
		e.printf("\n%s", yellow(kindName(groups[0].Kind)))
		shown, more := firstGroups(groups)
		for _, g := range shown {
			e.printf("  %s", text.OneLine(g.String()))
		}
		if more > 0 {
			e.printf("  %s", dim("and "+number(more)+" more"))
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
