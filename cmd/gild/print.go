package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// printf prints one line of a result.
func (e *env) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(e.out, format+"\n", args...) // close reports a failed write
}

// notef prints one line to standard error.
func (e *env) notef(format string, args ...any) {
	_ = e.out.Flush() // close reports a failed write
	_, _ = fmt.Fprintf(e.err, format+"\n", args...)
	_ = e.err.Flush()
}

func (e *env) printError(err error) {
	if message := strings.TrimSpace(err.Error()); message != "" {
		e.notef("%s %s", red("gild:"), message)
	}
	if hint := problem.HintOf(err); hint != "" {
		e.notef("%s %s", cyan("hint:"), hint)
	}
}

// report prints a result: as JSON under --json, and else by calling text.
func (e *env) report(result any, plain func()) error {
	e.printWarnings()
	if !e.cli.Bool("json") {
		plain()
		return nil
	}
	if e.withholds() {
		result = source.Pass(e.gate, result)
	}
	var data bytes.Buffer
	if err := text.WriteJSON(&data, result); err != nil {
		return err
	}
	for _, r := range data.String() {
		if isControl(r) {
			_, _ = fmt.Fprintf(e.out.raw, `\u%04x`, r)
		} else {
			_, _ = e.out.raw.WriteRune(r)
		}
	}
	return e.out.Flush()
}

// printTable prints rows in columns. A column whose cells below the first row are all numbers is aligned to the right.
func (e *env) printTable(indent string, rows [][]string) {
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
		e.printf("%s", strings.TrimRight(line, " "))
	}
}

func number(n int) string { return text.Number(n) }

func count(n int, noun string) string { return text.Count(n, noun) }

func describeCounts(c corpus.Counts) string {
	return count(c.Documents, "document") + ", " + count(c.Mentions, "mention")
}

// shortFingerprint is enough of a fingerprint to tell versions apart, and to name one.
func shortFingerprint(fingerprint string) string { return fingerprint[:min(len(fingerprint), 12)] }

// excerptWidth is how many characters are shown on each side of a mention.
const excerptWidth = 50

// inSentence shows a span in its sentence, in brackets and in a style.
func inSentence(d *corpus.Document, s corpus.Span, style func(string) string) string {
	excerpt := d.Text.Excerpt(s, excerptWidth)
	return excerpt.Before + style("["+excerpt.Words+"]") + excerpt.After
}
