// Package cite says who made a version and how to cite it, as a sentence, BibTeX, CFF or a host's metadata.
package cite

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Citation is what it takes to cite a version, and to credit those who made it.
type Citation struct {
	Title       string `json:"title"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	// Date is that of the publication. Year is its year, or else that of the commit.
	Date        string `json:"date,omitempty"`
	Year        string `json:"year,omitempty"`
	DOI         string `json:"doi,omitempty"`
	URL         string `json:"url,omitempty"`
	Fingerprint string `json:"fingerprint"`
	License     string `json:"license,omitempty"`
	// Creators come from METADATA.yaml, and Contributors from the history.
	Creators     []Person `json:"creators"`
	Contributors []Person `json:"contributors"`
	Parent       string   `json:"parent_corpus_url,omitempty"`
	Considers    []string `json:"considers_corpus_url,omitempty"`
	// Derived is set for the result of a lens.
	Derived bool `json:"derived"`
	// Keywords and Paper come from the version's own CITATION.cff.
	Keywords []string `json:"keywords,omitempty"`
	Paper    *Paper   `json:"paper,omitempty"`

	// base is that file, and licenses the items of the key license.
	base     *metadata.File
	licenses []string
	// dois holds the DOI of each URL that has a recorded one.
	dois map[string]string
}

// OfVersion returns the citation of a repository's version, with its publication if one is recorded.
func OfVersion(ctx context.Context, r *repo.Repo, version *source.Source) (*Citation, error) {
	h, err := HistoryOf(r, version, version.Base().Commit)
	if err != nil {
		return nil, err
	}
	meta, err := h.Meta(ctx)
	if err != nil {
		return nil, err
	}
	if p, ok := h.Published[version.Commit]; ok {
		Stamp(meta, p)
	}
	return h.Cite(ctx, meta)
}

// Stamp writes a publication into its version's metadata.
func Stamp(meta *metadata.File, p repo.Publication) {
	for _, f := range [][2]string{{metadata.Version, cmp.Or(meta.Text(metadata.Version), p.Tag)},
		{metadata.Date, p.Date}, {metadata.CorpusURL, p.URL}, {metadata.DOI, p.DOI}} {
		if f[1] != "" {
			meta.Set(f[0], f[1])
		}
	}
}

// Cite returns the version's citation under this metadata.
func (h *History) Cite(ctx context.Context, meta *metadata.File) (*Citation, error) {
	summary, err := h.Version.Summary(ctx)
	if err != nil {
		return nil, err
	}
	name, err := h.Name()
	if err != nil {
		return nil, err
	}
	c := CitationOf(meta, summary.Fingerprint)
	c.Version, c.dois = cmp.Or(c.Version, name), map[string]string{}
	for _, p := range h.Publications {
		c.dois[p.URL] = cmp.Or(c.dois[p.URL], p.DOI)
	}
	if when := h.Log[0].Author.When; c.Year == "" && when.Unix() > 0 { // a release with no date gives a commit with none
		c.Year = when.Format("2006")
	}
	own, err := h.Version.File(CFFName)
	if err != nil {
		return nil, err
	}
	if err := c.TakeCFF(own); err != nil {
		h.Repo.Warnings.Add("citation file left out", problem.Place{}, "%v", err)
	}
	c.Contributors, err = h.contributors(c.Creators)
	return c, err
}

// CitationOf returns what metadata alone says.
func CitationOf(meta *metadata.File, fingerprint string) *Citation {
	c := &Citation{
		Title: meta.Text(metadata.CorpusName), Version: meta.Text(metadata.Version),
		Description: meta.Text(metadata.Description),
		Date:        meta.Text(metadata.Date), DOI: BareDOI(meta.Text(metadata.DOI)), URL: meta.Text(metadata.CorpusURL),
		Fingerprint: fingerprint, License: meta.Text(metadata.License), Creators: CreatorsOf(meta),
		Contributors: []Person{},
		Parent:       meta.Text(metadata.ParentCorpusURL), Considers: meta.List(metadata.ConsidersCorpusURL),
		Derived: meta.Get(metadata.Derivation) != nil, licenses: meta.List(metadata.License),
	}
	c.Year, _, _ = strings.Cut(c.Date, "-")
	return c
}

// BareDOI returns the DOI in "10.5281/x", "doi:10.5281/x" or "https://doi.org/10.5281/x", and "" for anything else.
func BareDOI(s string) string {
	s = strings.TrimSpace(s)
	for _, prefix := range []string{"https://", "http://", "dx.", "www.", "doi.org/", "doi:", " "} {
		if len(s) > len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
			s = s[len(prefix):]
		}
	}
	registrant, suffix, _ := strings.Cut(s, "/")
	if !strings.HasPrefix(registrant, "10.") || len(registrant) < len("10.1234") ||
		strings.Trim(registrant, "0123456789.") != "" || suffix == "" || strings.ContainsFunc(s, unicode.IsSpace) {
		return ""
	}
	return s
}

// Link returns the DOI as a URL, or else the corpus's URL.
func (c *Citation) Link() string {
	if c.DOI != "" {
		return "https://doi.org/" + c.DOI
	}
	return c.URL
}

// Sentence gives the citation for running text.
func (c *Citation) Sentence() string {
	s := c.Title
	if c.Version != "" {
		s += ", version " + c.Version
	}
	if c.Year != "" {
		s += " (" + c.Year + ")"
	}
	if len(c.Creators) > 0 {
		s += ", by " + ListNames(c.Creators)
	}
	if len(c.Contributors) > 0 {
		s += ", with contributions by " + ListNames(c.Contributors)
	}
	if c.Link() != "" {
		s += ", " + c.Link()
	}
	s += ", fingerprint " + c.Fingerprint + "."
	if c.Paper != nil {
		s += " Its paper: " + c.Paper.sentence()
	}
	return s
}

// BibTeX gives the citation as a @misc entry, which every style knows, and then the paper's.
func (c *Citation) BibTeX() string {
	note := "Fingerprint " + c.Fingerprint
	if c.Version != "" {
		note = "Version " + c.Version + ". " + note
	}
	if len(c.Contributors) > 0 {
		note += ". With contributions by " + ListNames(c.Contributors)
	}
	entries := bibEntry("misc", c.Title+" "+c.Version, [][2]string{
		{"title", "{" + tex(c.Title) + "}"}, {"author", bibAuthors(c.Creators)}, {"year", tex(c.Year)},
		{"version", tex(c.Version)}, {"doi", verbatim(c.DOI)}, {"url", verbatim(c.Link())}, {"note", tex(note)},
	})
	if c.Paper != nil {
		entries += "\n" + c.Paper.bibTeX(c.Title+" paper")
	}
	return entries
}

func tex(s string) string {
	return strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\textbraceleft{}`, "}", `\textbraceright{}`, "&", `\&`,
		"%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
		"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "\n", " ").Replace(s)
}

func verbatim(s string) string { return strings.NewReplacer("{", "%7B", "}", "%7D").Replace(s) }

func bibAuthors(people []Person) string {
	authors := make([]string, len(people))
	for i, p := range people {
		authors[i] = tex(p.Inverted())
		if p.Family == "" || p.Given == "" {
			authors[i] = "{" + authors[i] + "}"
		}
	}
	return strings.Join(authors, " and ")
}

func bibEntry(kind, key string, fields [][2]string) string {
	entry := "@" + kind + "{" + Slug(strings.ToLower(key)) + ",\n"
	for _, f := range fields {
		if f[1] != "" {
			entry += fmt.Sprintf("  %-7s = {%s},\n", f[0], f[1])
		}
	}
	return entry + "}\n"
}

// Slug gives a name in ASCII letters, digits, dots and dashes, which hosts, git and BibTeX all leave as it is.
func Slug(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)), r == '.', r == '_':
			return r
		}
		return ' '
	}, norm.NFD.String(name))
	slug := strings.Join(strings.Fields(plain), "-")
	slug = strings.Join(strings.FieldsFunc(slug, func(r rune) bool { return r == '.' }), ".")
	return cmp.Or(strings.Trim(slug[:min(len(slug), 100)], ".-"), "corpus")
}
