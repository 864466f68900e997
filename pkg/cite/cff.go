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

// CFF gives the citation in the Citation File Format 1.2.0, over the version's own file. The format has no place
// for contributors, so they are the authors of a reference to the earlier versions.
func (c *Citation) CFF() string {
	var references []any
	if len(c.Contributors) > 0 {
		references = []any{fields("type", "data", "title", earlierVersions+c.Title+", and corrections to them",
			"authors", cffPeople(c.Contributors), "url", webURL(c.Parent))}
	}
	authors := c.Creators
	if len(authors) == 0 {
		authors = []Person{{Name: "The makers of " + c.Title}}
	}
	file := c.base.Clone()
	identifiers := ownItems(file, "identifiers")
	if doi := cffDOI().FindString(file.Text("doi")); doi != "" && doi != c.DOI {
		identifiers = append(identifiers, fields("type", "doi", "value", doi))
	}
	identifiers = append(identifiers,
		fields("type", "other", "value", lens.FingerprintURN+c.Fingerprint, "description",
			"The fingerprint of this version"))
	references = append(references, ownItems(file, "references")...)
	message := cmp.Or(file.Text("message"), "If you use this corpus, cite this version, with its fingerprint.")
	for _, key := range versionKeys {
		file.Set(key, nil)
	}
	if c.License != "" {
		file.Set("license", nil)
		file.Set("license-url", nil)
	}
	for _, f := range fields(
		"cff-version", "1.2.0", "message", message, "type", "dataset", "title", c.Title, "version", c.Version,
		"abstract", c.Description, "authors", c.cffAuthors(authors), "date-released", c.Date,
		"doi", cffDOI().FindString(c.DOI), "repository-artifact", webURL(c.URL), "license", c.cffLicense(),
		"license-url", c.licenseURL(), "identifiers", identifiers, "references", references,
	) {
		file.Set(f.Key, f.Value)
	}
	return string(file.Bytes())
}

// cffLicense returns an id or a list of them. A list offers a choice there, so licences that all apply are left out.
func (c *Citation) cffLicense() any {
	var ids []any
	for _, l := range c.Licenses() {
		if l.ID == "" {
			return nil
		}
		ids = append(ids, l.ID)
	}
	if len(ids) < 2 || strings.Contains(strings.ToLower(c.License), " and ") {
		return c.SPDX()
	}
	return ids
}

func (c *Citation) licenseURL() string {
	if len(c.Licenses()) != 1 || c.SPDX() != "" {
		return ""
	}
	return webURL(c.License)
}

// cffAuthors prefers the user's own entry for a creator of whom METADATA.yaml has only the name.
func (c *Citation) cffAuthors(creators []Person) []any {
	list := cffPeople(creators)
	for _, own := range ownItems(c.base, "authors") {
		for i, p := range creators {
			if p.ORCID+p.Affiliation == "" && cffPerson(own).Name == p.Name {
				list[i] = own
			}
		}
	}
	return list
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
