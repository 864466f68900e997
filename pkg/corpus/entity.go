package corpus

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const notInWiki = "http://aksw.org/notInWiki/"

// NILRef returns the ref for a NIL with a name or cluster id, which may be "".
// It is the spelling that GERBIL and the N3 corpora use.
func NILRef(name string) string { return notInWiki + escape(strings.ReplaceAll(name, " ", "_")) }

// IsNILRef reports whether a ref is one of the usual spellings of NIL.
func IsNILRef(ref string) bool {
	if i := strings.Index(ref, "/notInWiki"); i >= 0 {
		rest := ref[i+len("/notInWiki"):]
		return rest == "" || rest[0] == '/' || rest[0] == '#'
	}
	switch ref {
	case "--NME--", "<NIL>", "NIL", "<NO_MAPPING>", "NO_MAPPING":
		return true
	}
	return strings.HasSuffix(ref, "/NotInLexico") || strings.HasSuffix(ref, "/--NME--")
}

// Entity is a link taken apart into its knowledge base and the id there.
type Entity struct {
	// KB is "wikidata", "wikipedia:<language>" (DBpedia too), or "" for any other.
	KB string
	// ID is the item, the title with underscores, or the decoded link without "http(s)://".
	ID string
}

// ParseEntity recognises the spellings of one entity: percent-encoding, http
// or https, Wikipedia URL or DBpedia IRI, Wikidata page, entity or bare id.
func ParseEntity(link string) Entity {
	rest, web := strings.CutPrefix(link, "http://")
	if !web {
		rest, web = strings.CutPrefix(link, "https://")
	}
	if !web {
		if isItem(link) {
			return Entity{"wikidata", link}
		}
		return Entity{ID: text.PercentDecode(link)}
	}
	host, path, _ := strings.Cut(rest, "/")
	folder, name, _ := strings.Cut(path, "/")
	host = strings.TrimPrefix(strings.ToLower(host), "www.")
	switch {
	case (host == "wikidata.org" || host == "wikidata.dbpedia.org") && isItem(name):
		return Entity{"wikidata", name}
	case host == "dbpedia.org" && (folder == "resource" || folder == "page"):
		return Entity{"wikipedia:en", title(name)}
	case strings.HasSuffix(host, ".dbpedia.org") && (folder == "resource" || folder == "page"),
		strings.HasSuffix(host, ".wikipedia.org") && folder == "wiki":
		language, _, _ := strings.Cut(host, ".")
		return Entity{"wikipedia:" + language, title(name)}
	}
	return Entity{ID: text.PercentDecode(rest)}
}

func title(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return strings.ReplaceAll(text.PercentDecode(name), " ", "_")
}

func isItem(s string) bool {
	return len(s) > 1 && s[0] == 'Q' && digitRun(s[1:]) == len(s)-1
}

// EntityKey returns a string that is equal for all spellings of one entity.
func EntityKey(link string) string {
	e := ParseEntity(link)
	if e.KB == "" {
		return e.ID
	}
	return e.KB + " " + e.ID
}

// Display shortens a link or type for people: dbr:Berlin, wd:Q64.
func Display(ref string) string { return rdf.Shorten(ref) }

func hostOf(iri string) string {
	_, rest, _ := strings.Cut(iri, ":")
	host, _, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	host, _, _ = strings.Cut(host, "#")
	return host
}
