package lines

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// ItemOf returns an annotation of d with its meaning worked out.
func ItemOf(d *corpus.Document, s corpus.Span, a corpus.Annotation) Item {
	return Item{Span: s, Annotation: a, Refs: refsOf(d, a), Types: slices.Sorted(slices.Values(d.Types(a)))}
}

// bareID starts a link that would otherwise be taken for a title.
const bareID = "ID:"

// LinkRefs reads a link that is a title in the English Wikipedia, a Wikidata item, both as in Rome|Q220, or a URL.
func LinkRefs(cell string) []string {
	cell = strings.TrimSpace(cell)
	switch item := cell[strings.LastIndexByte(cell, '|')+1:]; {
	case cell == "":
		return nil
	case cell == "NIL" || cell == "--NME--":
		return []string{corpus.NILRef("")}
	case Long(item) != item:
		return []string{Long(item)}
	case strings.Contains(cell, "://") || strings.HasPrefix(cell, bareID):
		return []string{strings.TrimPrefix(cell, bareID)}
	}
	return []string{PageOf(cell)}
}

// LinkCell is the inverse of LinkRefs.
func LinkCell(ref string) string {
	short := Short(ref, "NIL")
	if title, ok := TitleOf(ref); ok && len(title) > 1 && slices.Equal(LinkRefs(title), []string{PageOf(title)}) {
		return title
	}
	if short == "" || short == "NIL" || Long(short) != short || strings.Contains(short, "://") {
		return short
	}
	return bareID + short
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
