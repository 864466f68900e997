package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/source"
)

func (e *env) printDocumentDiff(d *diff.Document) {
	name := bold("document " + d.Name().String())
	switch {
	case d.Old == nil:
		e.printf("%s %s, with %s", name, green("added"), count(len(d.Mentions), "mention"))
		return
	case d.New == nil:
		e.printf("%s %s, with %s", name, red("removed"), count(len(d.Mentions), "mention"))
		return
	case d.Renamed && d.Old.Name.String() != d.New.Name.String():
		e.printf("%s %s from %s", name, yellow("renamed"), d.Old.Name)
	case d.Renamed:
		e.printf("%s %s from <%s>", name, yellow("renamed"), corpus.ParseFragment(d.Old.IRI()).Stem)
	default:
		e.printf("%s", name)
	}
	for i, span := range d.EditedSpans() {
		e.printf("  %s %s", yellow("text"), d.Text[i].Span)
		e.printf("    %s %s", red("-"), inSentence(d.Old, d.Text[i].Span, red))
		e.printf("    %s %s", green("+"), inSentence(d.New, span, green))
	}
	for _, c := range d.Mentions {
		e.printChange(d, c)
	}
	e.printTriples(d.Triples)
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
		e.printf("  %s %s %q: %s", style(strings.ReplaceAll(string(kind), "_", " ")), shown.Span, shown.Text, describeChange(kind, before, after))
	}
	if !doc.NoText {
		e.printf("    %s", inSentence(doc, shown.Span, style))
	}
}

// describeChange says what a mention was and is, in the respect that kind names.
func describeChange(kind diff.Kind, before, after *corpus.View) string {
	from := func(describe func(*corpus.View) string) string { return describe(before) + " → " + describe(after) }
	switch kind {
	case diff.Added, diff.Removed:
		v := cmp.Or(before, after)
		if len(v.Types) > 0 {
			return v.Target() + " (" + corpus.DisplayList(v.Types) + ")"
		}
		return v.Target()
	case diff.Moved:
		return fmt.Sprintf("was %s %q", before.Span, before.Text)
	case diff.Retyped:
		return from(func(v *corpus.View) string { return cmp.Or(corpus.DisplayList(v.Types), "no type") })
	case diff.NILRenamed:
		return from(func(v *corpus.View) string { return cmp.Or(corpus.DisplayList(v.NILs), "no name") })
	case diff.CorefChanged:
		return from(func(v *corpus.View) string { return map[bool]string{true: "coreference", false: "name"}[v.Coref] })
	default:
		return from((*corpus.View).Target)
	}
}

// shownTriples is how many added, and how many removed, triples are printed in one place.
const shownTriples = 8

func (e *env) printTriples(t diff.Triples) {
	for i, lines := range [][]string{t.Removed, t.Added} {
		sign := []string{red("-"), green("+")}[i]
		for _, line := range lines[:min(len(lines), shownTriples)] {
			if runes := []rune(line); len(runes) > 200 {
				line = string(runes[:200]) + "…"
			}
			e.printf("  %s %s", sign, dim(line))
		}
		if len(lines) > shownTriples {
			e.printf("  %s %s", sign, dim(count(len(lines)-shownTriples, "more triple")+"; --json lists them"))
		}
	}
}

// printComparison prints what follows the documents.
func (e *env) printComparison(c source.Comparison) {
	for _, split := range slices.Sorted(maps.Keys(c.Other)) {
		e.printf("%s", bold("triples of "+split+" that belong to no document"))
		e.printTriples(c.Other[split])
	}
	if len(c.Metadata) > 0 {
		e.printf("%s", bold(metadata.Name))
	}
	for _, key := range c.Metadata {
		e.printf("  %s: %s → %s", key.Key, red(cmp.Or(metadata.Text(key.Old), "(not set)")), green(cmp.Or(metadata.Text(key.New), "(not set)")))
	}
	if c.Summary != (diff.Summary{}) {
		e.printf("")
	}
	e.printf("%s", c.Summary)
}
