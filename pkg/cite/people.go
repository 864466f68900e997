package cite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/metadata"
)

// Person is a person or an organisation that is credited.
type Person struct {
	// Name is the whole name, in the order in which it is spoken.
	Name string `json:"name"`
	// Family and Given are empty for an organisation. A person with one name has no Given.
	Family      string `json:"family,omitempty"`
	Given       string `json:"given,omitempty"`
	ORCID       string `json:"orcid,omitempty"`
	Affiliation string `json:"affiliation,omitempty"`

	Email string
}

// Inverted gives "Family, Given", or an organisation's name.
func (p Person) Inverted() string {
	if p.Family == "" || p.Given == "" {
		return p.Name
	}
	return p.Family + ", " + p.Given
}

const organisationWords = " the of for and & university universität université universidad institute institut lab labs laboratory " +
	"group project team centre center consortium foundation department school college society association library corpus " +
	"research inc ltd llc gmbh corporation company community contributors authors al "

func isOrganisationWord(w string) bool {
	return strings.Contains(organisationWords, " "+strings.ToLower(strings.Trim(w, ".,"))+" ") && w != "Al"
}

// PersonNamed takes a name apart. "Family, Given" says how; otherwise the family
// name is the last word, with any words in lower case before it, as in "van Erp".
func PersonNamed(name string) Person {
	words := strings.Fields(name)
	p := Person{Name: strings.Join(words, " ")}
	if len(words) < 2 || strings.ContainsAny(name, "0123456789()") || slices.ContainsFunc(words, isOrganisationWord) {
		return p
	}
	return personal(name)
}

// personal takes apart a name that is known to be a person's.
func personal(name string) Person {
	words := strings.Fields(name)
	p := Person{Name: strings.Join(words, " ")}
	if len(words) < 2 {
		p.Family = p.Name
		return p
	}
	if family, given, ok := strings.Cut(p.Name, ", "); ok {
		return Person{Name: given + " " + family, Family: family, Given: given}
	}
	at := len(words) - 1
	for at > 1 && unicode.IsLower([]rune(words[at-1])[0]) {
		at--
	}
	p.Given, p.Family = strings.Join(words[:at], " "), strings.Join(words[at:], " ")
	return p
}

// CreatorsOf returns the makers in a METADATA.yaml. One that is a map may have orcid, affiliation and type beside its name.
func CreatorsOf(meta *metadata.File) []Person {
	details := detailsOf(meta)
	people := []Person{}
	for _, creator := range meta.Creators() {
		p, more := PersonNamed(creator.Name), details[creator.Name]
		switch kind := kindOf(more); {
		case kind == organisation:
			p = Person{Name: creator.Name}
		case kind == person, more.Get("orcid") != nil: // only people have an ORCID
			p = personal(creator.Name)
		}
		p.Email, p.ORCID, p.Affiliation = creator.Email, bareORCID(metadata.Text(more.Get("orcid"))),
			metadata.Text(more.Get("affiliation"))
		people = WithPerson(people, p)
	}
	return people
}

// detailsOf returns the creators that are written as maps, by name.
func detailsOf(meta *metadata.File) map[string]metadata.Map {
	items, isList := meta.Get(metadata.Creator).([]any)
	if !isList {
		items = []any{meta.Get(metadata.Creator)}
	}
	details := map[string]metadata.Map{}
	for _, item := range items {
		if m, ok := item.(metadata.Map); ok {
			details[metadata.Text(m.Get("name"))] = m
		}
	}
	return details
}

// isBot reports whether a commit's author is a program. Bot alone is a family name too.
func isBot(p Person) bool {
	name, email := strings.ToLower(p.Name), strings.ToLower(p.Email)
	return strings.Contains(name+email, "[bot]") || strings.HasSuffix(name, "-bot") || strings.HasSuffix(name, "_bot") ||
		slices.Contains([]string{"action@github.com", "actions@github.com", "bot@renovateapp.com"}, email) ||
		slices.Contains([]string{"github actions", "github action", "github-actions", "gitlab ci", "dependabot",
			"renovate bot", "ci bot"}, name)
}

// WithPerson adds someone to a list, unless the name is in it.
func WithPerson(people []Person, p Person) []Person {
	if p.Name == "" || p.Name == UnknownAuthor || slices.ContainsFunc(people, func(o Person) bool {
		return strings.EqualFold(o.Name, p.Name)
	}) {
		return people
	}
	return append(people, p)
}

// UnknownAuthor signs the commit of a release that names nobody.
const UnknownAuthor = "unknown"

// ListNames gives "A", "A and B" or "A, B and C".
func ListNames(people []Person) string {
	names := make([]string, len(people))
	for i, p := range people {
		names[i] = p.Name
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
