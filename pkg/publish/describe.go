package publish

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/text"
)

// fingerprintLabel marks the paragraphs of a description that are about one version alone.
const fingerprintLabel = "Fingerprint: "

// title says what sets the archive apart from the corpus as such.
func (p *run) title() string {
	var notes []string
	c := p.built[0].Citation
	switch {
	case p.several():
		notes = append(notes, fmt.Sprintf("%d versions, %s to %s", len(p.built), c.Version,
			p.built[len(p.built)-1].Citation.Version))
	case c.Derived:
		notes = append(notes, "derived version "+c.Version)
	case len([]rune(c.Title)) < 3: // Zenodo wants three characters
		notes = append(notes, c.Version)
	}
	if !slices.ContainsFunc(p.built, func(r *release.Release) bool { return !r.NoText }) {
		notes = append(notes, "without the text")
	}
	if len(notes) == 0 {
		return c.Title
	}
	return c.Title + " (" + strings.Join(notes, "; ") + ")"
}

// facts says what one version holds, in a paragraph that lacks only its fingerprint.
func facts(r *release.Release) string {
	s := fmt.Sprintf("Version %s has %s and %s, of which %d linked and %d NIL. ", r.Citation.Version,
		text.Count(r.Summary.Documents, "document"), text.Count(r.Summary.Mentions, "mention"), r.Summary.Linked,
		r.Summary.NIL)
	if block, ok := r.Meta.Get(metadata.Derivation).(metadata.Map); ok {
		s += "It is derived through the lens " + metadata.Text(block.Get("name")) + ". "
	}
	if r.Changes != "" {
		s += r.Changes + " "
	}
	if r.NoText {
		s += "The text is not included: gild hydrate restores it from your own copy. "
	}
	return s + fingerprintLabel
}

func (p *run) described() object {
	described, _ := p.Request.(object)["metadata"].(object)
	return described
}

// describeZenodo makes the Request for a new record.
func (p *run) describeZenodo() {
	first, publisher := p.built[0].Citation, "Zenodo"
	if u, err := url.Parse(p.base); err == nil && !strings.HasSuffix(u.Hostname(), "zenodo.org") {
		publisher = u.Hostname()
	}
	description := "<p>" + strings.ReplaceAll(html.EscapeString(first.Description), "\n\n", "</p><p>") + "</p>"
	lists := map[string][]object{}
	var creators, contributors []cite.Person
	for _, r := range p.built {
		description += "<p>" + html.EscapeString(facts(r)) + r.Summary.Fingerprint + "</p>"
		for _, person := range r.Citation.Creators {
			creators = cite.WithPerson(creators, person)
		}
		contributors = append(contributors, r.Citation.Contributors...)
		for field, items := range termsOf(r) {
			for _, item := range items {
				if !slices.ContainsFunc(lists[field], func(o object) bool { return keyOf(o) == keyOf(item) }) {
					lists[field] = append(lists[field], item)
				}
			}
		}
	}
	people := slices.Clone(creators)
	for _, person := range contributors {
		people = cite.WithPerson(people, person)
	}
	described := object{"resource_type": object{"id": "dataset"}, "title": p.title(), "publisher": publisher,
		"publication_date": p.Date, "version": p.label(first.Version), "description": description,
		"creators": credits(creators, nil), "contributors": credits(people[len(creators):], object{"id": "other"})}
	for _, field := range []string{"rights", "languages", "subjects", "related_identifiers"} {
		described[field] = append([]object{}, lists[field]...)
	}
	p.Request = object{"access": object{"record": "public", "files": "public"}, "files": object{"enabled": true},
		"metadata": described}
}

func credits(people []cite.Person, role object) []object {
	list := []object{}
	for _, p := range people {
		who := object{"type": "organizational", "name": p.Name}
		if p.Family != "" {
			who = object{"type": "personal", "family_name": p.Family}
		}
		if p.Given != "" {
			who["given_name"] = p.Given
		}
		if p.ORCID != "" {
			who["identifiers"] = []object{{"scheme": "orcid", "identifier": p.ORCID}}
		}
		credit := object{"person_or_org": who}
		if p.Affiliation != "" {
			credit["affiliations"] = []object{{"name": p.Affiliation}}
		}
		if role != nil {
			credit["role"] = role
		}
		list = append(list, credit)
	}
	return list
}

// termsOf returns the licences, languages, keywords and relations of a version, by the record's fields.
func termsOf(r *release.Release) map[string][]object {
	c, terms := r.Citation, map[string][]object{}
	add := func(field string, item object) { terms[field] = append(terms[field], item) }
	for _, l := range c.Licenses() {
		switch {
		case l.ID != "":
			add("rights", object{"id": strings.ToLower(l.ID)})
		case cite.IsWebURL(l.Name):
			add("rights", object{"title": object{"en": l.Name}, "link": l.Name})
		default:
			add("rights", object{"title": object{"en": l.Name}})
		}
	}
	for code := range strings.SplitSeq(r.Meta.Text(metadata.Language), ",") {
		if tag, err := language.Parse(strings.TrimSpace(code)); err == nil && tag != language.Und {
			base, _ := tag.Base()
			add("languages", object{"id": base.ISO3()})
		}
	}
	kb, _ := r.Meta.KnowledgeBase()
	for _, keyword := range append([]string{"entity linking", kb}, c.Keywords...) {
		if keyword != "" {
			add("subjects", object{"subject": keyword})
		}
	}
	relations := c.Relations()
	if c.Paper != nil && c.Paper.DOI+c.Paper.URL != "" {
		relations = append(relations, cite.Relation{URL: c.Paper.URL, DOI: c.Paper.DOI, Type: "isDescribedBy"})
	}
	for _, relation := range relations {
		scheme, doi := "url", cmp.Or(relation.DOI, cite.BareDOI(relation.URL))
		if doi != "" {
			scheme = "doi"
		}
		add("related_identifiers", object{"identifier": cmp.Or(doi, relation.URL), "scheme": scheme,
			"relation_type": object{"id": strings.ToLower(relation.Type)}})
	}
	return terms
}

// checkTerms asks the host for the community, licences and languages, since it refuses an id that it lacks.
// Such a licence is named in words, and such a language is left out.
func (p *run) checkTerms(ctx context.Context) error {
	if p.Community != "" {
		err := p.call(ctx, http.MethodGet, "/communities/"+url.PathEscape(p.Community), nil, nil)
		if isGone(err) {
			err = problem.New("%s has no community %q", p.base, p.Community).
				Hint("give --community the name that follows /communities/ in its address")
		}
		if err != nil {
			return err
		}
	}
	for _, kind := range [][2]string{{"rights", "licenses"}, {"languages", "languages"}} {
		terms, _ := p.described()[kind[0]].([]object)
		known := []object{}
		for _, term := range terms {
			var err error
			id, hasID := term["id"].(string)
			if hasID {
				err = p.call(ctx, http.MethodGet, "/vocabularies/"+kind[1]+"/"+url.PathEscape(id), nil, nil)
			}
			switch {
			case err == nil:
				known = append(known, term)
			case !isGone(err):
				return err
			case kind[0] == "rights":
				id = (&cite.Citation{License: id}).SPDX()
				known = append(known, object{"title": object{"en": id},
					"link": "https://spdx.org/licenses/" + id + ".html"})
			default:
				p.repo.Warnings.Add("language left out", problem.Place{}, "the host does not list the language %s", id)
			}
		}
		p.described()[kind[0]] = known
	}
	return nil
}
