package render

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Printf prints one line of a result.
func (out *Printer) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(out.Results, format+"\n", args...) // close reports a failed write
}

// Notef prints one line to standard error.
func (out *Printer) Notef(format string, args ...any) {
	_ = out.Results.Flush() // close reports a failed write
	_, _ = fmt.Fprintf(out.Notes, format+"\n", args...)
	_ = out.Notes.Flush()
}

// PrintError prints an error with its hint.
func (out *Printer) PrintError(err error) {
	if message := strings.TrimSpace(err.Error()); message != "" {
		out.Notef("%s %s", Red("gild:"), message)
	}
	if hint := problem.HintOf(err); hint != "" {
		out.Notef("%s %s", Cyan("hint:"), hint)
	}
}

// PrintTable prints rows in columns. A column whose cells below the first row are all numbers is aligned to the right.
func (out *Printer) PrintTable(indent string, rows [][]string) {
	var widths []int
	var wordy []bool
	for i, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths, wordy = append(widths, 0), append(wordy, len(rows) == 1)
			}
			widths[column] = max(widths[column], width(cell))
			wordy[column] = wordy[column] || i > 0 && (column == 0 || strings.Trim(cell, "0123456789.,%+-") != "")
		}
	}
	for _, row := range rows {
		line := indent
		for column, cell := range row {
			if padding := strings.Repeat(" ", widths[column]-width(cell)); wordy[column] {
				line += cell + padding + "  "
			} else {
				line += padding + cell + "  "
			}
		}
		out.Printf("%s", strings.TrimRight(line, " "))
	}
}

// DescribeCounts gives the size of a corpus: "2 documents, 9 mentions".
func DescribeCounts(c corpus.Counts) string {
	return text.Count(c.Documents, "document") + ", " + text.Count(c.Mentions, "mention")
}

// ShortFingerprint is enough of a fingerprint to tell versions apart, and to name one.
func ShortFingerprint(fingerprint string) string { return fingerprint[:min(len(fingerprint), 12)] }

// excerptWidth is how many characters are shown on each side of a mention.
const excerptWidth = 50

// inSentence shows a span in its sentence, in brackets and in a style.
func inSentence(d *corpus.Document, s corpus.Span, style func(string) string) string {
	excerpt := d.Text.Excerpt(s, excerptWidth)
	return excerpt.Before + style("["+excerpt.Words+"]") + excerpt.After
}

// PrintJSON prints a value, with what could steer a terminal as escapes.
func (out *Printer) PrintJSON(result any) error {
	var data bytes.Buffer
	if err := text.WriteJSON(&data, result); err != nil {
		return err
	}
	for _, r := range data.String() {
		if isControl(r) {
			_, _ = fmt.Fprintf(out.Results.Raw, `\u%04x`, r)
		} else {
			_, _ = out.Results.Raw.WriteRune(r)
		}
	}
	return out.Results.Flush()
}

// shownWarnings is how many warnings of one kind are printed.
const shownWarnings = 5

// PrintGroups prints warnings by their kind.
func (out *Printer) PrintGroups(groups []problem.Group) {
	for _, g := range groups {
		if g.Count == 1 {
			out.Notef("%s %s", Yellow("warning:"), g.Kind)
		} else {
			out.Notef("%s %s (%d)", Yellow("warning:"), g.Kind, g.Count)
		}
		for _, w := range g.Examples[:min(len(g.Examples), shownWarnings)] {
			out.Notef("  %s", problem.At(w.Place, "%s", w.Message))
		}
		if g.Count > shownWarnings {
			out.Notef("  and %d more", g.Count-shownWarnings)
		}
	}
}
