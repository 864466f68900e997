package cite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// CFFName is the file in which a corpus says how it is to be cited.
const CFFName = "CITATION.cff"

// earlierVersions starts the title of the reference that credits the contributors.
const earlierVersions = "Earlier versions of "

// versionKeys are the keys of a CITATION.cff that hold for one version alone.
var versionKeys = []string{"version", "doi", "date-released", "commit", "repository-artifact"}

// Paper is the preferred-citation of a corpus's own CITATION.cff.
type Paper struct {
	Type    string   `json:"type,omitempty"`
	Title   string   `json:"title"`
	Authors []Person `json:"authors"`
	// Venue is the journal or the proceedings.
	Venue  string `json:"venue,omitempty"`
	Volume string `json:"volume,omitempty"`
	Pages  string `json:"pages,omitempty"`
	Year   string `json:"year,omitempty"`
	DOI    string `json:"doi,omitempty"`
	URL    string `json:"url,omitempty"`
}

// TakeCFF makes a CITATION.cff the base of the citation's own, and takes its paper and keywords.
func (c *Citation) TakeCFF(data []byte) error {
	file, err := metadata.Parse(CFFName, data)
	if err != nil {
		return err
	}
	c.base, c.Keywords = file, append(c.Keywords, file.List("keywords")...)
	preferred, _ := file.Get("preferred-citation").(metadata.Map)
	get := func(key string) string { return text.OneLine(metadata.Text(preferred.Get(key))) }
	if get("title") == "" {
		return nil
	}
	conference, _ := preferred.Get("conference").(metadata.Map)
	year, _, _ := strings.Cut(cmp.Or(get("year"), get("date-published"), get("date-released")), "-")
	c.Paper = &Paper{Type: get("type"), Title: get("title"), Authors: []Person{}, Volume: get("volume"), Year: year,
		Venue: cmp.Or(get("journal"), get("collection-title"), metadata.Text(conference.Get("name"))),
		Pages: strings.Trim(get("start")+"--"+get("end"), "-"), DOI: cmp.Or(BareDOI(get("doi")), BareDOI(get("url"))),
		URL: webURL(get("url"))}
	authors, _ := preferred.Get("authors").([]any)
	for _, author := range authors {
		c.Paper.Authors = append(c.Paper.Authors, cffPerson(author))
	}
	return nil
}

// LastingCFF returns what of a release's CITATION.cff holds for later versions too, or nil if it names no paper.
func LastingCFF(data []byte) []byte {
	file, err := metadata.Parse(CFFName, data)
	if err != nil || file.Get("preferred-citation") == nil {
		return nil
	}
	for _, key := range versionKeys {
		file.Set(key, nil)
	}
	for _, key := range []string{"identifiers", "references"} {
		if own := ownItems(file, key); len(own) > 0 {
			file.Set(key, own)
		} else {
			file.Set(key, nil)
		}
	}
	return file.Bytes()
}

// ownItems returns a list of a CITATION.cff, less what gild wrote into it for another version.
func ownItems(file *metadata.File, key string) []any {
	list, _ := file.Get(key).([]any)
	return slices.DeleteFunc(slices.Clone(list), func(item any) bool {
		m, _ := item.(metadata.Map)
		return strings.HasPrefix(metadata.Text(m.Get("value")), lens.FingerprintURN) ||
			strings.HasPrefix(metadata.Text(m.Get("title")), earlierVersions)
	})
}

func cffPerson(item any) Person {
	m, _ := item.(metadata.Map)
	get := func(key string) string { return metadata.Text(m.Get(key)) }
	p := Person{Family: strings.TrimSpace(get("name-particle") + " " + get("family-names")), Given: get("given-names")}
	p.Name = cmp.Or(strings.TrimSpace(p.Given+" "+p.Family), get("name"))
	return p
}

func (p *Paper) sentence() string {
	link := p.URL
	if p.DOI != "" {
		link = "https://doi.org/" + p.DOI
	}
	parts := []string{ListNames(p.Authors), p.Title, p.Venue, p.Year, link}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ") + "."
}

func (p *Paper) bibTeX(key string) string {
	kind, venue := "misc", "howpublished"
	switch p.Type {
	case "article":
		kind, venue = "article", "journal"
	case "conference-paper":
		kind, venue = "inproceedings", "booktitle"
	}
	return bibEntry(kind, key, [][2]string{
		{"title", "{" + tex(p.Title) + "}"}, {"author", bibAuthors(p.Authors)}, {venue, tex(p.Venue)},
		{"volume", tex(p.Volume)}, {"pages", tex(p.Pages)}, {"year", tex(p.Year)}, {"doi", verbatim(p.DOI)},
		{"url", verbatim(p.URL)},
	})
}
