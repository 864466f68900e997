package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/text"
)

// Figure is one of the paper's figures.
type Figure struct {
	// File is its name in the study's folder.
	File, Title string
	// SVG is an svg element that stands alone, or within HTML.
	SVG string
}

// panel is one plot, with a curve for each name in its figure's legend.
type panel struct {
	title  string
	levels []int
	// points holds, for each level, the value of each curve.
	points [][]Spread
	// original is drawn as a dashed line, if it is set.
	original *Spread
}

// Figures returns the paper's Figures 4 and 5, with a column for each system.
func (s *Study) Figures() []Figure {
	systems := s.Levels()
	panels := func(title string, values func(Level) []Spread) []panel {
		row := make([]panel, len(systems))
		for i, levels := range systems {
			row[i].title = levels[0].System + ": " + title
			for _, l := range levels {
				row[i].levels, row[i].points = append(row[i].levels, l.Level), append(row[i].points, values(l))
			}
		}
		return row
	}
	var scores [][]panel
	for _, m := range [][2]string{{score.NERStrict, "strict NER"}, {score.NERRelaxed, "relaxed NER"},
		{score.EDStrict, "disambiguation"}} {
		row := panels(m[1], func(l Level) []Spread { return new(l.Scores(m[0]))[:] })
		for i, p := range row {
			if p.levels[0] == 0 {
				row[i].original = &p.points[0][2]
			}
		}
		if slices.ContainsFunc(row, func(p panel) bool { return p.points[0][2].Mean.Defined() }) {
			scores = append(scores, row)
		}
	}
	shares := panels("match types", func(l Level) []Spread { return new(l.Shares())[:] })
	const fourth, fifth = "Figure 4: scores by noise level", "Figure 5: match types by noise level"
	return []Figure{
		{"figure4.svg", fourth, draw(fourth, "Bands: ± one standard deviation. Dashed: F1 with no noise.",
			[]string{"precision", "recall", "F1"}, scores)},
		{"figure5.svg", fifth, draw(fifth, "Shares of gold plus invalid mentions. Bands: ± one standard deviation.",
			matchTypes[:], [][]panel{shares})},
	}
}

// The measures of a figure, in pixels.
const (
	plotWidth, plotHeight   = 340, 190
	panelWidth, panelHeight = 410, 265
	leftMargin, topMargin   = 50, 80
)

// colours are Okabe and Ito's, which stay apart for colour-blind readers.
var colours = [...]string{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00"}

// markers tell the curves apart without colour: a disc, a square, a triangle, a diamond and a triangle on its tip.
var markers = [...]string{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4.5l4.5 7.5h-9z",
	"m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z", "m0 4.5l4.5-7.5h-9z"}

type canvas struct{ strings.Builder }

func (c *canvas) add(format string, args ...any) { _, _ = fmt.Fprintf(c, format+"\n", args...) }

func draw(title, note string, legend []string, rows [][]panel) string {
	columns := 1
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	width, height := columns*panelWidth+10, len(rows)*panelHeight+topMargin-20
	c := new(canvas)
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11" fill="#222">`, width, height)
	c.add(`<title>%s</title><rect width="%d" height="%d" fill="#fff"/>`, text.XML(title), width, height)
	for i, name := range legend {
		c.add(`<path d="M%d 16%s" fill="%s"/><text x="%d" y="20">%s</text>`, 20+80*i, markers[i], colours[i], 29+80*i, name)
	}
	c.add(`<text x="14" y="40" fill="#555">%s</text>`, note)
	for y, row := range rows {
		for x, p := range row {
			c.add(`<g transform="translate(%d %d)">`, leftMargin+x*panelWidth, topMargin+y*panelHeight)
			c.axes(p.title)
			for curve := range legend {
				c.curve(p, curve, legend[curve])
			}
			if p.original != nil && p.original.Mean.Defined() {
				c.add(`<path d="M0 %.1fH%d" stroke="#222" stroke-dasharray="5 4"/>`, yOf(p.original.Mean), plotWidth)
			}
			c.add(`</g>`)
		}
	}
	c.add(`</svg>`)
	return c.String()
}

func xOf(level int) float64         { return float64(level) * plotWidth / 100 }
func yOf(value score.Ratio) float64 { return (1 - float64(max(0, min(1, value)))) * plotHeight }

func (c *canvas) axes(title string) {
	c.add(`<text y="-10" font-size="13" font-weight="bold">%s</text>`, text.XML(title))
	for step := 0; step <= 100; step += 20 {
		value := score.Ratio(step) / 100
		c.add(`<path d="M0 %.1fH%d" stroke="#ddd"/><text x="-8" y="%.1f" text-anchor="end">%.1f</text><text x="%.1f" y="%d" text-anchor="middle">%d</text>`,
			yOf(value), plotWidth, yOf(value)+4, float64(value), xOf(step), plotHeight+16, step)
	}
	c.add(`<text x="%d" y="%d" text-anchor="middle" fill="#555">noise level (%%)</text>`, plotWidth/2, plotHeight+32)
}

func (c *canvas) curve(p panel, curve int, name string) {
	var line, upper, lower []string
	var dots canvas
	for i, level := range p.levels {
		s := p.points[i][curve]
		if !s.Mean.Defined() {
			continue
		}
		if !s.SD.Defined() {
			s.SD = 0
		}
		point := func(value score.Ratio) string { return fmt.Sprintf("%.1f,%.1f", xOf(level), yOf(value)) }
		line, upper, lower = append(line, point(s.Mean)), append(upper, point(s.Mean+s.SD)),
			append(lower, point(s.Mean-s.SD))
		dots.add(`<path d="M%.1f %.1f%s"><title>%s at %d%%: %s ± %s</title></path>`, xOf(level), yOf(s.Mean),
			markers[curve], name, level, s.Mean, s.SD)
	}
	slices.Reverse(lower)
	c.add(`<g fill="%s"><polygon points="%s" opacity="0.2"/>`, colours[curve], strings.Join(append(upper, lower...), " "))
	c.add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.8"/>`, strings.Join(line, " "), colours[curve])
	c.add(`%s</g>`, dots.String())
}
