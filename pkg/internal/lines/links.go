package lines

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// ItemOf returns an annotation of d with its meaning worked out.
func ItemOf(d *corpus.Document, s corpus.Span, a corpus.Annotation) Item {
	return Item{Span: s, Annotation: a, Refs: refsOf(d, a), Types: slices.Sorted(slices.Values(d.Types(a)))}
}

// bareID starts a link that would otherwise be taken for a title.
const bareID = "ID:"

var (
	// databaseID matches the ids of Freebase, MeSH, UMLS and the OBO ontologies.
	databaseID = regexp.MustCompile(`^(/m/0\w+|m\.0\w+|[CD]\d{6,9}|(?i:mesh|omim|umls|ncbi\w*|chebi|doid|go|hp):[A-Z]?\d+)$`)
	// nilWords are what scripts print for no entity. As titles they name no entity either.
	nilWords   = []string{"nil", "null", "NULL", "None", "N/A", "--OOKBE--"}
	schemeless = regexp.MustCompile(`^([\w-]+\.)*(wikipedia|wikidata|dbpedia)\.org/`)
)

// IsClusterNumber reports whether the name of a NIL is one that a cell can have, as NIL0012 does.
func IsClusterNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

// Address reads a link that is no title: an IRI in any usual spelling, or an id in a well-known database.
func Address(cell string) (ref string, ok bool) {
	switch item := cell[strings.LastIndexByte(cell, '|')+1:]; {
	case corpus.IsNILRef(cell) && !strings.Contains(cell, "/") || slices.Contains(nilWords, cell):
		return corpus.NILRef(""), true
	case strings.HasPrefix(cell, "NIL") && IsClusterNumber(cell[len("NIL"):]):
		return corpus.NILRef(cell[len("NIL"):]), true
	case Long(item) != item:
		return Long(item), true
	case strings.HasPrefix(cell, "<") && strings.HasSuffix(cell, ">") && strings.Contains(cell, "://"):
		return cell[1 : len(cell)-1], true
	case strings.Contains(cell, "://") || strings.HasPrefix(cell, bareID):
		return strings.TrimPrefix(cell, bareID), true
	case strings.Contains(cell, ".org/") && schemeless.MatchString(cell):
		return "https://" + cell, true
	}
	ref = rdf.Expand(cell)
	return ref, ref != cell || databaseID.MatchString(cell)
}

// LinkRefs reads a link that is an Address, a title in the English Wikipedia, or both, as in Rome|Q220.
func LinkRefs(cell string) []string {
	cell = strings.TrimSpace(cell)
	if cell == "" {
		return nil
	}
	if ref, ok := Address(cell); ok {
		return []string{ref}
	}
	return []string{PageOf(cell)}
}

// LinkCell is the inverse of LinkRefs.
func LinkCell(ref string) string {
	short := Short(ref, "NIL")
	if title, ok := TitleOf(ref); ok && len(title) > 1 && slices.Equal(LinkRefs(title), []string{PageOf(title)}) {
		return title
	}
	if short == "" || short == "NIL" || Long(short) != short || strings.Contains(short, "://") ||
		databaseID.MatchString(short) {
		return short
	}
	return bareID + short
}

// LinkList is LinkRefs for a cell that may have several addresses, as Q60|Q1384 does.
func LinkList(cell string) []string {
	var refs []string
	for part := range strings.SplitSeq(strings.ReplaceAll(cell, ";", "|"), "|") {
		ref, ok := Address(strings.TrimSpace(part))
		if !ok {
			return LinkRefs(cell)
		}
		refs = append(refs, ref)
	}
	return refs
}

// LinkListCell is the inverse of LinkList. It spells an IRI as model does, which is another cell of the file.
func LinkListCell(refs []string, model string) string {
	cells := make([]string, len(refs))
	for i, ref := range refs {
		cells[i] = cellLike(ref, model)
		if _, ok := Address(cells[i]); !ok && len(refs) > 1 {
			cells[i] = ref
		}
	}
	return strings.Join(cells, "|")
}

func cellLike(ref, model string) string {
	switch name := NILName(ref); {
	case IsClusterNumber(name):
		return "NIL" + name
	case !strings.Contains(ref, "://") || corpus.IsNILRef(ref):
	case strings.HasPrefix(model, "<") && strings.Contains(model, "://"):
		return "<" + ref + ">"
	case strings.Contains(model, "://") || schemeless.MatchString(model):
		return ref
	case rdf.Expand(model) != model:
		return rdf.Shorten(ref)
	}
	return LinkCell(ref)
}

// variant matches tmVar's name for a sequence variant, whose bars part its fields and not several entities.
var variant = regexp.MustCompile(`(?i)^(tmVar:)?[a-z]?\|(SUB|DEL|INS|INDEL|DELINS|DUP|FS|Allele)\||^tmVar:`)

// Identifiers reads a biomedical identifier, which may be several with |, +, a comma or a semicolon between them.
func Identifiers(cell string) []string {
	joints := "|+,;"
	if strings.Contains(cell, "://") {
		joints = "|"
	} else if strings.Contains(cell, "|") && variant.MatchString(strings.TrimSpace(cell)) ||
		strings.HasPrefix(cell, "tmVar:") {
		joints = ""
	}
	var refs []string
	for ref := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(joints, r) }) {
		ref = strings.TrimSpace(ref)
		if ref == "-1" || ref == "-" || ref == "None" || ref == "NIL" {
			ref = corpus.NILRef("")
		}
		if ref != "" && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// IdentifierCell is the inverse of Identifiers.
func IdentifierCell(refs []string) string {
	refs = slices.Clone(refs)
	for i, ref := range refs {
		if corpus.IsNILRef(ref) {
			refs[i] = "-1"
		}
	}
	return strings.Join(refs, "|")
}

// The names that projects in INCEpTION give to the features of a layer of entities, the likeliest first.
var (
	LinkFeatures = []string{"identifier", "identity", "link", "wikidata", "wikidata_id", "kb_id", "entity_id", "uri",
		"iri", "concept"}
	TypeFeatures = []string{"value", "entity", "type", "entity_type", "label", "tag", "category", "class"}
)

var (
	linkName = regexp.MustCompile(
		`(?i)^(entity_?(reference|link|ur[il]|qid)|kb_?(id|link)|(wikidata|wd|dbpedia)_?(q?id|ur[il])?|cui|(concept|mesh)_?id)s?$`)
	aboutType = regexp.MustCompile(`(?i)type|class|categor|instance|candidate`)
)

// NamesLink reports whether a key says that it has an entity's id or address, as wikidataId does.
func NamesLink(key string) bool { return linkName.MatchString(key) }

// HoldsLink reports whether a value is a Wikidata id, or an address in Wikidata, Wikipedia
// or DBpedia, under a key that does not say that it is a type or a guess.
func HoldsLink(key, value string) bool {
	return corpus.ParseEntity(value).KB != "" && !aboutType.MatchString(key) &&
		!slices.Contains(TypeFeatures, strings.ToLower(key))
}
