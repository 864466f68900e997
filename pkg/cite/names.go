package cite

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/metadata"
)

// The kinds of creator, as the starts of what the key type may say.
const (
	person       = "person"
	organisation = "org"
)

func kindOf(details metadata.Map) string {
	written := strings.ToLower(metadata.Text(details.Get("type")))
	for _, kind := range []string{person, organisation} {
		if strings.HasPrefix(written, kind) {
			return kind
		}
	}
	return written
}

// Reading says how a name was understood.
func (p Person) Reading() string {
	reading := "an organisation"
	if p.Family != "" {
		reading = "a person, family name " + p.Family
	}
	if p.ORCID != "" {
		reading += ", ORCID " + p.ORCID
	}
	return p.Name + ": " + reading
}

// bareORCID returns the four groups of an ORCID, or "" for what is none or fails its check digit (ISO 7064, 11-2).
func bareORCID(s string) string {
	id := strings.ToUpper(strings.NewReplacer("-", "", " ", "").Replace(path.Base(s)))
	if len(id) != 16 || strings.Trim(id[:15], "0123456789") != "" {
		return ""
	}
	total := 0
	for _, digit := range id[:15] {
		total = (total + int(digit-'0')) * 2
	}
	if id[15] != "0123456789X"[(12-total%11)%11] {
		return ""
	}
	return id[:4] + "-" + id[4:8] + "-" + id[8:12] + "-" + id[12:]
}

// CreatorFaults lists the details of creators that are wrong.
func CreatorFaults(meta *metadata.File) []string {
	var faults []string
	details := detailsOf(meta)
	for _, name := range slices.Sorted(maps.Keys(details)) {
		if orcid := metadata.Text(details[name].Get("orcid")); orcid != "" && bareORCID(orcid) == "" {
			faults = append(faults, fmt.Sprintf("the ORCID of %s, %s, has a wrong length or check digit", name, orcid))
		}
		if kind := kindOf(details[name]); kind != "" && kind != person && kind != organisation {
			faults = append(faults, fmt.Sprintf("the type of %s is %q, but must be person or organization", name, kind))
		}
	}
	return faults
}

// AmbiguousCreators lists the names that can be read in two ways, each with the form that settles it.
func AmbiguousCreators(meta *metadata.File) []string {
	var doubts []string
	details, creators := detailsOf(meta), meta.Creators()
	_, isList := meta.Get(metadata.Creator).([]any)
	isFragment := func(p metadata.Person) bool {
		acronym := len(p.Name) > 2 && p.Name == strings.ToUpper(p.Name) && !strings.Contains(p.Name, ".")
		initials := strings.HasSuffix(p.Name, ".") && !isList
		return details[p.Name] == nil && !acronym && (len(strings.Fields(p.Name)) == 1 || initials)
	}
	for i, p := range creators {
		if i > 0 && creators[i-1].Email == "" && isFragment(p) && (!isList || isFragment(creators[i-1])) {
			both := creators[i-1].Name + ", " + p.Name
			doubts = append(doubts, fmt.Sprintf("the creator %q may be one name or two: write [%[1]q], "+
				"or a list with items such as {name: %s, type: organization}", both, p.Name))
		}
		if kindOf(details[p.Name]) == "" && joinsNames(p.Name) {
			doubts = append(doubts, fmt.Sprintf("the creator %q may be several: write a list with an item for each, "+
				"or [{name: %[1]q, type: organization}]", p.Name))
		}
	}
	return doubts
}

func joinsNames(name string) bool {
	words := strings.Fields(name)
	others := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "and" || w == "&" })
	return strings.Contains(name, ";") || !slices.ContainsFunc(others, isOrganisationWord) &&
		(len(others) < len(words) || strings.Count(name, ",") > 1)
}
