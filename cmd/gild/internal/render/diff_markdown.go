package render

import (
	"cmp"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// markdownRows is the size in bytes at which the table of changes stops. With
// the summary, it keeps below the 65,536 characters of a pull request on GitHub.
const markdownRows = 45_000

// PrintMarkdown describes a comparison for a pull request: the counts, the repeats, and each change in its sentence.
func (out *Printer) PrintMarkdown(c *Comparison) error {
	var rows []string
	size, more := 0, 0
	result, err := c.Each(func(d *diff.Document) error {
		for _, row := range markdownChanges(d) {
			size += len(row)
			if size > markdownRows {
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
	out.Printf("### Changes from %s to %s\n\n%s.", text.Markdown(c.Before.Name), text.Markdown(c.After.Name),
		result.Summary)
	for _, groups := range c.Tally.ByKind() {
		out.Printf("\n**%s**\n", KindName(groups[0].Kind))
		shown, more := firstGroups(groups)
		for _, g := range shown {
			out.Printf("- %s", text.Markdown(g.String()))
		}
		if more > 0 {
			out.Printf("- and %s more", text.Number(more))
		}
	}
	if len(result.Metadata) > 0 {
		out.Printf("\n**%s**\n", metadata.Name)
	}
	for _, key := range result.Metadata {
		out.Printf("- %s", text.Markdown(key.Key+": "+valueText(key.Old)+" → "+valueText(key.New)))
	}
	if len(rows) > 0 && !c.Stat {
		table := text.MarkdownHead("", "Document", "Span", "Change", "Text") + strings.Join(rows, "")
		out.Printf("\n<details><summary>Each change</summary>\n\n%s", strings.TrimSuffix(table, "\n"))
		if more > 0 {
			out.Printf("\nAnd %s more; `gild diff` shows them all.", text.Number(more))
		}
		out.Printf("\n</details>")
	}
	if c.NoText {
		out.Printf("\nThe text is left out, since it may not be passed on.")
	}
	return nil
}

func markdownChanges(d *diff.Document) []string {
	var rows []string
	add := func(span, change, context string) {
		rows = append(rows, text.MarkdownRow(text.Markdown(d.Name().String()), span, text.Markdown(change), context))
	}
	sentence := func(doc *corpus.Document, s corpus.Span) string {
		if doc.NoText {
			return ""
		}
		excerpt := doc.Text.Excerpt(s, excerptWidth)
		return text.Markdown(excerpt.Before) + `<b>\[` + text.Markdown(excerpt.Words) + `\]</b>` +
			text.Markdown(excerpt.After)
	}
	if d.Old == nil || d.New == nil {
		add("", map[bool]string{true: "added", false: "removed"}[d.Old == nil]+", with "+
			text.Count(len(d.Mentions), "mention"), "")
		return rows
	}
	if d.Renamed && !d.OnlyIRIRenamed() {
		add("", "renamed from "+d.Old.String(), "")
	}
	for _, p := range d.Passages() {
		add(p.Old.String(), "text changed",
			strings.TrimSuffix(sentence(d.Old, p.Old)+"<br>"+sentence(d.New, p.New), "<br>"))
	}
	for _, c := range d.Mentions {
		before, after := d.Views(c)
		var parts []string
		for _, kind := range c.Kinds {
			parts = append(parts, KindName(kind)+": "+DescribeChange(kind, before, after))
		}
		if after != nil {
			add(after.String(), strings.Join(parts, "; "), sentence(d.New, after.Span))
		} else {
			add(before.String(), strings.Join(parts, "; "), sentence(d.Old, before.Span))
		}
	}
	for _, c := range d.Fields {
		r, span := d.FieldRecord(c), ""
		if words := cmp.Or(r.New, r.Old); words != nil {
			span = words.String()
		}
		add(span, r.Field.String(), "")
	}
	return rows
}
