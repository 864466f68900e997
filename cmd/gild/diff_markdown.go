package main

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// markdownRows is the size in bytes at which the table of changes stops. With
// the summary, it keeps below the 65,536 characters of a pull request on GitHub.
const markdownRows = 45_000

// printMarkdown describes a comparison for a pull request: the counts, the repeats, and each change in its sentence.
func (e *env) printMarkdown(c *comparison) error {
	var rows []string
	size, more := 0, 0
	result, err := c.each(func(d *diff.Document) error {
		for _, row := range markdownChanges(d, c.noText) {
			if size += len(row); size > markdownRows {
				more++
			} else {
				rows = append(rows, row)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	e.printf("### Changes from %s to %s\n\n%s.", markdown(c.before.Name), markdown(c.after.Name), result.Summary)
	for _, groups := range c.tally.ByKind() {
		e.printf("\n**%s**\n", kindName(groups[0].Kind))
		shown, more := firstGroups(groups)
		for _, g := range shown {
			e.printf("- %s", markdown(g.String()))
		}
		if more > 0 {
			e.printf("- and %s more", number(more))
		}
	}
	if len(result.Metadata) > 0 {
		e.printf("\n**%s**\n", metadata.Name)
	}
	for _, key := range result.Metadata {
		e.printf("- %s", markdown(key.Key+": "+valueText(key.Old)+" → "+valueText(key.New)))
	}
	if len(rows) > 0 && !e.cli.Bool("stat") {
		e.printf("\n<details><summary>Each change</summary>\n\n| Document | Span | Change | Text |\n|---|---|---|---|\n%s", strings.Join(rows, "\n"))
		if more > 0 {
			e.printf("\nAnd %s more; `gild diff` shows them all.", number(more))
		}
		e.printf("\n</details>")
	}
	if c.noText {
		e.printf("\nThe text is left out, since it may not be passed on.")
	}
	return nil
}

func markdownChanges(d *diff.Document, noText bool) []string {
	var rows []string
	add := func(span, change, context string) {
		rows = append(rows, "| "+strings.Join([]string{markdown(d.Name().String()), span, markdown(change), context}, " | ")+" |")
	}
	sentence := func(doc *corpus.Document, s corpus.Span) string {
		if noText || doc.NoText {
			return ""
		}
		excerpt := doc.Text.Excerpt(s, excerptWidth)
		return markdown(excerpt.Before) + `<b>\[` + markdown(excerpt.Words) + `\]</b>` + markdown(excerpt.After)
	}
	if d.Old == nil || d.New == nil {
		add("", map[bool]string{true: "added", false: "removed"}[d.Old == nil]+", with "+count(len(d.Mentions), "mention"), "")
		return rows
	}
	if d.Renamed && !d.OnlyIRIRenamed() {
		add("", "renamed from "+d.Old.String(), "")
	}
	for _, p := range d.Passages() {
		add(p.Old.String(), "text changed", strings.TrimSuffix(sentence(d.Old, p.Old)+"<br>"+sentence(d.New, p.New), "<br>"))
	}
	for _, c := range d.Mentions {
		before, after := d.Views(c)
		var parts []string
		for _, kind := range c.Kinds {
			if kind == diff.Moved && noText {
				parts = append(parts, "moved: was "+before.String())
			} else {
				parts = append(parts, kindName(kind)+": "+describeChange(kind, before, after))
			}
		}
		if after != nil {
			add(after.String(), strings.Join(parts, "; "), sentence(d.New, after.Span))
		} else {
			add(before.String(), strings.Join(parts, "; "), sentence(d.Old, before.Span))
		}
	}
	return rows
}

// markdown keeps a corpus's words from being taken for markup, on one line. An
// underscore within a word is none. A word joiner keeps @name and #12 from notifying anyone.
func markdown(s string) string {
	var b strings.Builder
	runes := []rune(text.OneLine(s))
	wordy := func(i int) bool { return i >= 0 && i < len(runes) && text.IsWordCharacter(runes[i]) }
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>|~$", r) || r == '_' && (!wordy(i-1) || !wordy(i+1)) || r == '&' && (wordy(i+1) || i+1 < len(runes) && runes[i+1] == '#') {
			b.WriteByte('\\')
		}
		if b.WriteRune(r); (r == '@' || r == '#') && !wordy(i-1) && wordy(i+1) {
			b.WriteString("&#8288;")
		}
	}
	return b.String()
}
