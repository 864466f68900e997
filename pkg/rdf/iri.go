package rdf

import "strings"

// wellKnown are the prefixes that a user may type, and a file may leave undeclared.
var wellKnown = [][2]string{
	{"nif", NIF}, {"itsrdf", ITSRDF}, {"xsd", XSD}, {"rdf", RDF}, {"rdfs", RDFS}, {"owl", OWL},
	{"dbr", DBR}, {"wd", WD}, {"dbo", "http://dbpedia.org/ontology/"}, {"dbpedia", DBR},
	{"dul", "http://www.ontologydesignpatterns.org/ont/dul/DUL.owl#"},
	{"d0", "http://www.ontologydesignpatterns.org/ont/d0.owl#"},
	{"skos", "http://www.w3.org/2004/02/skos/core#"}, {"dcterms", "http://purl.org/dc/terms/"},
	{"foaf", "http://xmlns.com/foaf/0.1/"}, {"schema", "http://schema.org/"},
	{"prov", "http://www.w3.org/ns/prov#"}, {"nerd", "http://nerd.eurecom.fr/ontology#"},
	{"enwiki", "https://en.wikipedia.org/wiki/"}, {"gild", Gild},
}

func knownNamespace(prefix string) (string, bool) {
	for _, p := range wellKnown {
		if p[0] == prefix {
			return p[1], true
		}
	}
	return "", false
}

// Expand turns a name with a common prefix, such as dbr:Berlin or wd:Q64, into
// its IRI. Anything else is returned as it is.
func Expand(name string) string {
	if prefix, local, ok := strings.Cut(name, ":"); ok {
		if namespace, ok := knownNamespace(prefix); ok {
			return namespace + local
		}
	}
	return name
}

// Shorten is the inverse of Expand, for display.
func Shorten(iri string) string {
	for _, p := range wellKnown {
		if local, ok := strings.CutPrefix(iri, p[1]); ok && local != "" {
			return p[0] + ":" + local
		}
	}
	return iri
}

// IsAbsolute reports whether iri starts with a scheme.
func IsAbsolute(iri string) bool {
	for i := 0; i < len(iri); i++ {
		switch c := iri[i]; {
		case isLetter(c):
		case c == ':':
			return i > 0
		case i == 0 || !isDigit(c) && c != '+' && c != '-' && c != '.':
			return false
		}
	}
	return false
}

// IsValidIRI reports whether iri is absolute and holds no character that Turtle forbids.
func IsValidIRI(iri string) bool { return IsAbsolute(iri) && plainIRIPrefix(iri) == len(iri) }

var forbiddenInIRI = func() (table [256]bool) {
	for c := range table {
		table[c] = c <= ' ' || strings.IndexByte("<>\"{}|^`\\", byte(c)) >= 0
	}
	return table
}()

// plainIRIPrefix returns the number of bytes at the start of s that an IRI may hold.
func plainIRIPrefix(s string) int {
	for i := 0; i < len(s); i++ {
		if forbiddenInIRI[s[i]] {
			return i
		}
	}
	return len(s)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// resolve applies RFC 3986, section 5.2, to a relative reference. net/url would
// also re-encode the result, and so change the IRI.
func resolve(base, ref string) string {
	base, _, _ = strings.Cut(base, "#")
	if ref == "" || ref[0] == '#' {
		return base + ref
	}
	base, _, _ = strings.Cut(base, "?")
	if ref[0] == '?' {
		return base + ref
	}
	root := strings.IndexByte(base, ':') + 1
	if strings.HasPrefix(ref, "//") {
		return base[:root] + ref
	}
	if strings.HasPrefix(base[root:], "//") {
		if !strings.Contains(base[root+2:], "/") {
			base += "/"
		}
		root += 2 + strings.IndexByte(base[root+2:], '/')
	}
	path, rest := ref, ""
	if i := strings.IndexAny(ref, "?#"); i >= 0 {
		path, rest = ref[:i], ref[i:]
	}
	if path[0] != '/' {
		path = base[root:][:strings.LastIndexByte(base[root:], '/')+1] + path
	}
	return base[:root] + removeDots(path) + rest
}

func removeDots(path string) string {
	parts := strings.Split(path, "/")
	kept := make([]string, 0, len(parts))
	for i, part := range parts {
		if part != "." && part != ".." {
			kept = append(kept, part)
			continue
		}
		if part == ".." && len(kept) > 1 {
			kept = kept[:len(kept)-1]
		}
		if i == len(parts)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
