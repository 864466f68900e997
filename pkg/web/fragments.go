package web

import (
	"bytes"
	"cmp"
	"html/template"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// A site has a link, a card or a row for every mention. html/template would spend
// most of its time on them, so they are written here, and the templates take them whole.

// fragment is HTML that is being written.
type fragment struct{ out bytes.Buffer }

// pattern is markup in which each % stands for a text or a quoted attribute's value.
// Only a constant passes for one, so a corpus cannot put markup into a page.
type pattern string

func (f *fragment) fill(markup pattern, values ...string) {
	rest := string(markup)
	for _, value := range values {
		before, after, _ := strings.Cut(rest, "%")
		f.out.WriteString(before)
		f.out.WriteString(template.HTMLEscapeString(value))
		rest = after
	}
	f.out.WriteString(rest)
}

// fillIf writes a pattern with one value, unless that is empty.
func (f *fragment) fillIf(markup pattern, value string) {
	if value != "" {
		f.fill(markup, value)
	}
}

func htmlOf(write func(*fragment)) template.HTML {
	var f fragment
	write(&f)
	return template.HTML(f.out.String())
}

// HTML gives the link to a template.
func (l link) HTML() template.HTML { return htmlOf(l.write) }

// write trusts Href's scheme: it is a route's path, or outside has checked it.
func (l link) write(f *fragment) {
	if l.Href == "" {
		f.fill(`<bdi>%</bdi>`, l.Text)
		return
	}
	f.fill(`<a href="%" dir="auto"`, l.Href)
	if l.Current {
		f.fill(` aria-current="page"`)
	}
	if l.Outside {
		f.fill(` class="outside" rel="noreferrer nofollow"`)
	}
	f.fill(`>%</a>`, l.Text)
}

// HTML gives the excerpt to a template.
func (e *excerpt) HTML() template.HTML { return htmlOf(e.write) }

func (e *excerpt) write(f *fragment) {
	f.fill(`<p class="excerpt %-line" dir="auto" lang="%">%<mark class="%">%</mark>%</p>`,
		e.Class, e.Language, e.Before, e.Class, e.Words, e.After)
}

// Meaning gives a mention's links, state and types to a template.
func (m *mention) Meaning() template.HTML { return htmlOf(m.writeMeaning) }

func (m *mention) writeMeaning(f *fragment) {
	f.fill(`<span class="meaning">`)
	for _, l := range m.Links {
		l.write(f)
		f.fill(" ")
	}
	f.fillIf(`<span class="state">%</span> `, m.State)
	for _, name := range m.NILs {
		f.fill(`<bdi class="quiet">%</bdi> `, name)
	}
	for _, name := range m.Types {
		f.fill(`<bdi class="type">%</bdi> `, name)
	}
	if m.Coref {
		f.fill(`<span class="state">coreference</span>`)
	}
	f.fill(`</span>`)
}

// HTML gives the finding to a template.
func (n finding) HTML() template.HTML { return htmlOf(n.write) }

func (n finding) write(f *fragment) {
	severity := string(n.Severity)
	f.fill(`<p class="finding %"><b>%: %</b> <bdi>%</bdi></p>`, severity, severity, n.Rule, n.Message)
}

func cardsHTML(cards []card, language string) template.HTML {
	return htmlOf(func(f *fragment) {
		for _, c := range cards {
			c.write(f, language)
		}
	})
}

func (c card) write(f *fragment, language string) {
	f.fill(`<li id="%" class="%" tabindex="-1">`+"\n", c.ID, c.Class)
	f.fill(`<div class="card-head"><a class="words" href="#%" dir="auto" lang="%">%</a>`, c.ID, language,
		cmp.Or(c.Words, "Mention"))
	f.fill(`<span class="quiet">%–%</span></div>`+"\n", strconv.Itoa(c.Begin), strconv.Itoa(c.End))
	c.writeMeaning(f)
	for _, n := range c.Findings {
		n.write(f)
	}
	f.fill("\n" + `<div class="more">`)
	for _, b := range c.Blame {
		f.fill(`<p class="blame">% in `, b.What)
		b.Version.write(f)
		f.fillIf(` by <bdi>%</bdi>`, b.Byline)
		f.fillIf(`: <bdi>%</bdi>`, b.Subject)
		f.fill("</p>")
	}
	for _, e := range c.Entities {
		if e.Href != "" {
			f.fill(`<p><a class="entity" href="%">All mentions of <bdi>%</bdi></a></p>`, e.Href, e.Text)
		}
	}
	f.fill("</div>\n</li>\n")
}

type hitList []hitRow

// HTML gives the list to a template.
func (rows hitList) HTML() template.HTML {
	return htmlOf(func(f *fragment) {
		f.fill(`<ol class="panel flush hits">`)
		for _, row := range rows {
			row.write(f)
		}
		f.fill("</ol>")
	})
}

func (row hitRow) write(f *fragment) {
	f.fill("<li>\n" + `<span class="where">`)
	row.Document.write(f)
	f.fill("</span>\n")
	if row.Excerpt != nil {
		row.Excerpt.write(f)
	} else {
		f.fill("<span>%</span>", row.Span.String())
	}
	f.fill("\n")
	if row.Mention != nil {
		row.Mention.writeMeaning(f)
	} else {
		f.fill(`<span class="meaning quiet">not marked</span>`)
	}
	f.fill("\n</li>\n")
}

// HTML gives a row of the list of entities to a template.
func (row entityRow) HTML() template.HTML {
	return htmlOf(func(f *fragment) {
		f.fill(`<tr><th scope="row">`)
		row.Name.write(f)
		f.fill(`</th><td class="opening meaning">`)
		row.writeSource(f)
		f.fill(`</td><td class="n">%</td><td class="n">%</td></tr>`, text.Number(row.Mentions), text.Number(row.Documents))
	})
}

// Heading gives the head of an entity's page to a template.
func (row entityRow) Heading() template.HTML {
	return htmlOf(func(f *fragment) {
		f.fill(`<div class="heading"><div><h1><bdi>%</bdi></h1>`+"\n"+`<p class="quiet">`, row.Name.Text)
		row.writeSource(f)
		f.fill(` · % in % · <a href="#history">across versions</a></p></div></div>`,
			text.Count(row.Mentions, "mention"), text.Count(row.Documents, "document"))
	})
}

func (row entityRow) writeSource(f *fragment) {
	if row.NIL {
		f.fill(`<span class="state">NIL</span>`)
	} else {
		row.Source.write(f)
	}
}

// HTML gives a row of an entity's history to a template.
func (s entityStep) HTML() template.HTML {
	return htmlOf(func(f *fragment) {
		f.fill(`<tr><th scope="row">`)
		s.Version.write(f)
		f.fill(`</th><td class="n">%</td><td>`, text.Number(s.Mentions))
		s.Changes.write(f)
		f.fill(`</td><td><bdi class="opening">%</bdi> <bdi class="quiet">%</bdi></td></tr>`, s.Subject, s.Byline)
	})
}
