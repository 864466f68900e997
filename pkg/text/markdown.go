package text

import (
	"encoding/xml"
	"strings"
)

// Markdown keeps words from being taken for markup, on one line. An underscore within a word
// is none. A word joiner keeps @name and #12 from notifying anyone on a forge.
func Markdown(s string) string {
	var b strings.Builder
	runes := []rune(OneLine(s))
	inWord := func(i int) bool { return i >= 0 && i < len(runes) && IsWordCharacter(runes[i]) }
	for i, r := range runes {
		isEmphasis := r == '_' && (!inWord(i-1) || !inWord(i+1))
		isEntity := r == '&' && (inWord(i+1) || i+1 < len(runes) && runes[i+1] == '#')
		isHeading := r == '#' && i == 0
		if strings.ContainsRune("\\`*[]<>|~$", r) || isEmphasis || isEntity || isHeading {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if (r == '@' || r == '#') && !inWord(i-1) && inWord(i+1) {
			b.WriteString("&#8288;")
		}
	}
	return b.String()
}

// MarkdownRow returns a line of a table, whose cells are Markdown already.
func MarkdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// MarkdownHead returns the first two lines of a table. alignment has an l or an r for each
// column, and those beyond it are aligned to the left.
func MarkdownHead(alignment string, cells ...string) string {
	rule := "|"
	for i := range cells {
		if i < len(alignment) && alignment[i] == 'r' {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	return MarkdownRow(cells...) + rule + "\n"
}

// XML escapes text for an element or an attribute.
func XML(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder takes all that it is given
	return b.String()
}
