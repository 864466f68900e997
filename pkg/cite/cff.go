package cite

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// cffDOI is the DOIs that the Citation File Format's schema takes.
var cffDOI = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^10\.\d{4,9}(\.\d+)?/[\w:/;.()\[\]\\-]+$`) })

// fields makes a map of keys and values in turn, less those that are empty.
func fields(pairs ...any) metadata.Map {
	var m metadata.Map
	for i := 0; i < len(pairs); i += 2 {
		if metadata.Text(pairs[i+1]) != "" {
			m = append(m, metadata.Field{Key: metadata.Text(pairs[i]), Value: pairs[i+1]})
		}
	}
	return m
}

// IsWebURL reports whether s starts with http:// or https://.
func IsWebURL(s string) bool {
	return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://")
}

func webURL(s string) string {
	if IsWebURL(s) {
		return s
	}
	return ""
}

// CFF gives the citation in the Citation File Format 1.2.0. That has no place
// for contributors, so they are the authors of a reference to the earlier versions.
func (c *Citation) CFF() string {
	var references []any
	if len(c.Contributors) > 0 {
		references = []any{fields("type", "data", "title", "Earlier versions of "+c.Title+", and corrections to them",
			"authors", cffPeople(c.Contributors), "url", webURL(c.Parent))}
	}
	authors := c.Creators
	if len(authors) == 0 {
		authors = []Person{{Name: "The makers of " + c.Title}}
	}
	var file metadata.File
	for _, f := range fields(
		"cff-version", "1.2.0", "message", "If you use this corpus, cite this version, with its fingerprint.", "type",
		"dataset",
		"title", c.Title, "version", c.Version, "abstract", c.Description, "authors", cffPeople(authors),
		"date-released", c.Date,
		"doi", cffDOI().FindString(c.DOI), "repository-artifact", webURL(c.URL), "license", c.SPDX(), "license-url",
		webURL(c.License),
		"identifiers", []any{fields("type", "other", "value", lens.FingerprintURN+c.Fingerprint, "description",
			"The fingerprint of this version")},
		"references", references,
	) {
		file.Set(f.Key, f.Value)
	}
	return string(file.Bytes())
}

func cffPeople(people []Person) []any {
	list := make([]any, len(people))
	for i, p := range people {
		if p.ORCID != "" {
			p.ORCID = "https://orcid.org/" + p.ORCID
		}
		list[i] = fields("name", p.Name, "orcid", p.ORCID)
		if p.Family != "" {
			list[i] = fields("family-names", p.Family, "given-names", p.Given, "affiliation", p.Affiliation, "orcid",
				p.ORCID)
		}
	}
	return list
}

// SpdxIDs are the licences of corpora that the Citation File Format 1.2.0 knows. It refuses the ids that SPDX has added since.
const SpdxIDs = `CC0-1.0 CC-BY-2.0 CC-BY-2.5 CC-BY-3.0 CC-BY-4.0 CC-BY-SA-2.0 CC-BY-SA-2.5 CC-BY-SA-3.0 CC-BY-SA-4.0
CC-BY-NC-2.0 CC-BY-NC-2.5 CC-BY-NC-3.0 CC-BY-NC-4.0 CC-BY-NC-SA-2.0 CC-BY-NC-SA-2.5 CC-BY-NC-SA-3.0 CC-BY-NC-SA-4.0
CC-BY-ND-2.0 CC-BY-ND-2.5 CC-BY-ND-3.0 CC-BY-ND-4.0 CC-BY-NC-ND-2.0 CC-BY-NC-ND-2.5 CC-BY-NC-ND-3.0 CC-BY-NC-ND-4.0
ODbL-1.0 ODC-By-1.0 PDDL-1.0 CDLA-Permissive-1.0 CDLA-Sharing-1.0 C-UDA-1.0 O-UDA-1.0 LGPLLR OGL-UK-3.0 OGL-Canada-2.0 etalab-2.0 NLOD-1.0
MIT Apache-2.0 BSD-2-Clause BSD-3-Clause ISC MPL-2.0 Unlicense EUPL-1.2 AFL-3.0 GFDL-1.3-only GFDL-1.3-or-later
GPL-2.0-only GPL-2.0-or-later GPL-3.0-only GPL-3.0-or-later LGPL-3.0-only LGPL-3.0-or-later AGPL-3.0-only AGPL-3.0-or-later`

// SPDX returns the id of the licence, however it is spaced, or "" if gild does not know it.
func (c *Citation) SPDX() string {
	for id := range strings.FieldsSeq(SpdxIDs) {
		if strings.EqualFold(id, strings.Join(strings.Fields(c.License), "-")) {
			return id
		}
	}
	return ""
}

// Relation ties a version to another, in DataCite's terms.
type Relation struct {
	// DOI is set where the history knows it.
	URL, DOI string
	// Type is isDerivedFrom for the parent, and references for a version that was taken in.
	Type string
}

// Relations returns those of the version's parent and considered versions that have a web address.
func (c *Citation) Relations() []Relation {
	var relations []Relation
	if IsWebURL(c.Parent) {
		relations = append(relations, Relation{c.Parent, c.dois[c.Parent], "isDerivedFrom"})
	}
	for _, url := range c.Considers {
		if IsWebURL(url) {
			relations = append(relations, Relation{url, c.dois[url], "references"})
		}
	}
	return relations
}

// HTML gives the description and the fingerprint as paragraphs, as Zenodo takes them.
func (c *Citation) HTML() string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(cmp.Or(c.Description, c.Title)), "\n\n", "</p><p>") +
		"</p><p>Fingerprint: " + c.Fingerprint + "</p>"
}

// ZenodoJSON is what Zenodo's GitHub integration reads, in its legacy names.
func (c *Citation) ZenodoJSON() ([]byte, error) {
	people := func(people []Person, role string) (list []any) {
		for _, p := range people {
			list = append(list, fields("name", p.Inverted(), "orcid", p.ORCID, "affiliation", p.Affiliation, "type", role))
		}
		return list
	}
	var related []any
	for _, r := range c.Relations() {
		related = append(related, fields("identifier", cmp.Or(r.DOI, r.URL), "relation", r.Type))
	}
	var out bytes.Buffer
	err := text.WriteJSON(&out, fields("upload_type", "dataset", "title", c.Title, "version", c.Version, "description",
		c.HTML(), "publication_date", c.Date,
		"creators", people(c.Creators, ""), "contributors", people(c.Contributors, "Other"), "access_right", "open",
		"license", strings.ToLower(c.SPDX()), "related_identifiers", related))
	return out.Bytes(), err
}
