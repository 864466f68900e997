package score

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// spelt returns a cell's three figures, with the best through bold and the letters through raised.
func (c paperCell) spelt(bold, raised string) []string {
	cells := make([]string, len(c.figures))
	for i, figure := range c.figures {
		cells[i] = printedFigure(figure)
		if c.best[i] {
			cells[i] = fmt.Sprintf(bold, cells[i])
		}
	}
	if c.beats != "" {
		cells[2] += fmt.Sprintf(raised, c.beats)
	}
	return cells
}

func each(items []string, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// WriteMarkdown writes the table for a paper, with its notes.
func WriteMarkdown(w io.Writer, r *Report) error {
	t := r.paperTable()
	head := slices.Clone(t.headings)
	for _, system := range each(t.systems, text.Markdown) {
		head = append(head, system+" P", "R", "F1")
	}
	page := text.MarkdownHead(strings.Repeat("l", len(t.headings))+strings.Repeat("rrr", len(t.systems)), head...)
	for _, row := range t.rows {
		cells := each(row.labels, text.Markdown)
		for _, c := range row.cells {
			figures := c.spelt("**%s**", "<sup>%s</sup>")
			figures[2] = strings.TrimSpace(figures[2] + " " + c.interval)
			cells = append(cells, figures...)
		}
		page += text.MarkdownRow(cells...)
	}
	_, err := io.WriteString(w, page+"\n"+strings.Join(each(t.notes, text.Markdown), "\n")+"\n")
	return err
}

var latexEscaper = strings.NewReplacer(`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
	"{", `\{`, "}", `\}`, "[", "{[}", "*", "{*}", "--", "-{}-", "`", `\textasciigrave{}`, "~", `\textasciitilde{}`,
	"^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`)

func latex(s string) string { return latexEscaper.Replace(text.OneLine(s)) }

func latexRow(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }

func overThree(s string) string { return `\multicolumn{3}{c}{` + s + "}" }

// WriteLaTeX writes the table for a paper as a tabular, with its notes below. It needs the package booktabs.
func WriteLaTeX(w io.Writer, r *Report) error {
	t := r.paperTable()
	blanks := make([]string, len(t.headings))
	page := "% Needs \\usepackage{booktabs}.\n{\\small\\setlength{\\tabcolsep}{3pt}%\n\\begin{tabular}{" +
		strings.Repeat("l", len(t.headings)) + strings.Repeat("ccc", len(t.systems)) + "}\n\\toprule\n" +
		latexRow(slices.Concat(blanks, each(each(t.systems, latex), overThree)))
	head := slices.Clone(t.headings)
	for range t.systems {
		page += fmt.Sprintf("\\cmidrule(lr){%d-%d}", len(head)+1, len(head)+3)
		head = append(head, "P", "R", "F1")
	}
	page += "\n" + latexRow(head) + "\\midrule\n"
	for _, row := range t.rows {
		cells := each(row.labels, latex)
		var intervals []string
		for _, c := range row.cells {
			cells = append(cells, c.spelt(`\textbf{%s}`, `\textsuperscript{%s}`)...)
			intervals = append(intervals, `\multicolumn{3}{r}{\scriptsize `+c.interval+"}")
		}
		page += latexRow(cells)
		if slices.ContainsFunc(row.cells, func(c paperCell) bool { return c.interval != "" }) {
			page += latexRow(slices.Concat(blanks, intervals))
		}
	}
	page += "\\bottomrule\n\\end{tabular}}\n\\par\\smallskip\n\\parbox{\\linewidth}{\\footnotesize\\raggedright\n" +
		strings.Join(each(t.notes, latex), "\n") + "}\n"
	_, err := io.WriteString(w, page)
	return err
}
