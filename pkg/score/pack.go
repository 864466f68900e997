package score

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
)

// Files returns the report in every form, with a README, to be published beside a release.
func (r *Report) Files() ([]format.File, error) {
	type part struct {
		path  string
		write func(io.Writer, *Report) error
	}
	parts := []part{{"README.md", writeReadme}, {"results.csv", WriteCSV}, {"results.json", WriteJSON},
		{"results.tex", WriteLaTeX}}
	if slices.ContainsFunc(r.Results, func(result Result) bool { return len(result.Errors) > 0 }) {
		parts = append(parts, part{"errors.csv", WriteErrorsCSV})
	}
	var files []format.File
	for _, p := range parts {
		var data bytes.Buffer
		if err := p.write(&data, r); err != nil {
			return nil, err
		}
		files = append(files, format.InMemory(p.path, data.Bytes()))
	}
	return files, nil
}

func writeReadme(w io.Writer, r *Report) error {
	var b strings.Builder
	b.WriteString("# Evaluation results\n\nEach system was scored with gild on each gold standard, by each measure.\n" +
		"results.json and results.csv hold the counts, the macro averages and the whole fingerprints;\n" +
		"`gild stats` gives the fingerprint of a copy of a gold standard.\n\n")
	if err := WriteMarkdown(&b, r); err != nil {
		return err
	}
	b.WriteString("\n## Measures\n\n")
	told := map[string]bool{}
	for _, result := range r.Results {
		if found, err := ParseMeasures(result.Measure); err == nil && !told[result.Measure] {
			b.WriteString("- `" + result.Measure + "`: " + found[0].Summary + ".\n")
		}
		told[result.Measure] = true
	}
	_, err := io.WriteString(w, b.String())
	return err
}
