package web

import (
	"html/template"
	"io"
	"slices"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/study"
)

func studyPageOf(s *study.Study) *page {
	type figure struct {
		Title string
		SVG   template.HTML
	}
	var figures []figure
	for _, f := range s.Figures() {
		figures = append(figures, figure{f.Title, template.HTML(f.SVG)}) // study escapes the names in it
	}
	failed := slices.DeleteFunc(slices.Clone(s.Runs), func(run study.Run) bool { return run.Error == "" })
	return &page{Template: "study", Title: "Noise study",
		Data: map[string]any{"Study": s, "Figures": figures, "Tables": s.Tables(), "Failed": len(failed)}}
}

func (q *request) studyPage() (*page, error) {
	if q.Study == nil {
		return nil, problem.New("%w: no study was given", errNoPage).
			Hint("start with --study DIR, a folder that `gild study` wrote")
	}
	return studyPageOf(q.Study), nil
}

// WriteStudy writes a study's figures and tables as one HTML file that loads nothing. It holds no text of the corpus.
func WriteStudy(w io.Writer, s *study.Study) error { return studyPageOf(s).writeAlone(w) }
