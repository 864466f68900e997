package metadata

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/text"
)

// The keys of Weichselbraun et al. (2019), then those that gild adds.
const (
	CorpusName            = "corpus_name"
	CorpusURL             = "corpus_url"
	Creator               = "creator"
	Date                  = "date"
	Description           = "description"
	Final                 = "final"
	ParentCorpusURL       = "parent_corpus_url"
	ConsidersCorpusURL    = "considers_corpus_url"
	AnnotationStyle       = "annotation_style"
	AnnotatorsPerDocument = "annotators_per_document"
	AnnotatorAgreement    = "annotator_agreement"

	License             = "license"
	Language            = "language"
	Tokenization        = "tokenization"
	KnowledgeBase       = "knowledge_base"
	NILIRIs             = "nil_iris"
	SplitRoles          = "split_roles"
	TextRedistributable = "text_redistributable"
	Version             = "version"
	DOI                 = "doi"
	Derivation          = "derivation"
	FormatVersionKey    = "format_version"
)

// PublicationKeys describe one publication, and do not pass to its children.
var PublicationKeys = []string{CorpusURL, DOI, Version, Date, Final}

// shape says how a value that was typed on the command line is read.
type shape int

const (
	textShape shape = iota
	listShape
	literalShape // a number, true or false, or a map
)

type keySpec struct {
	name    string
	shape   shape
	allowed string
	valid   func(any) bool
}

var specs = []keySpec{
	{CorpusName, textShape, "a name", isString},
	{CorpusURL, textShape, "a URL, such as https://example.org/corpus.zip", isURL},
	{Creator, textShape, "names, as `Name <mail>, Name` or as a list", isCreators},
	{Date, textShape, "a date as YYYY-MM-DD", isDate},
	{Description, textShape, "text", isString},
	{Final, literalShape, "true or false", isBool},
	{ParentCorpusURL, textShape, "a URL, such as https://example.org/corpus.zip", isURL},
	{ConsidersCorpusURL, listShape, "a list of URLs", func(v any) bool { return all(items(v), isURL) }},
	{AnnotationStyle, textShape, "NOMIN, NOMAX or OMAX, or one for each type, as in \"PER: NOMIN, GEO: OMAX\"",
		func(v any) bool { _, ok := ParseStyles(v); return ok }},
	{AnnotatorsPerDocument, literalShape, "a whole number, 1 or more",
		func(v any) bool { n, ok := v.(int); return ok && n >= 1 }},
	{AnnotatorAgreement, literalShape, "Fleiss' kappa, a number from -1 to 1", isKappa},
	{License, textShape, "a licence, best as an SPDX id such as CC-BY-4.0, or a list of them",
		func(v any) bool { return all(items(v), isString) }},
	{Language, textShape, "a language code such as en, or a list of them",
		func(v any) bool { return all(items(v), isString) }},
	{Tokenization, textShape, "unicode or whitespace", isTokenization},
	{KnowledgeBase, textShape, "a name, or a map with name and version", isKnowledgeBase},
	{NILIRIs, listShape, "a list of IRIs, or of their beginnings", func(v any) bool { return all(items(v), isString) }},
	{SplitRoles, literalShape, "a map from splits to train, dev, test or unused, such as {eval: dev}", isRoles},
	{TextRedistributable, literalShape, "true or false", isBool},
	{Version, textShape, "text, such as 1.0", isString},
	{DOI, textShape, "a DOI, such as 10.5281/zenodo.123", func(v any) bool {
		return isString(v) && strings.Contains(Text(v), "10.") && strings.Contains(Text(v), "/")
	}},
	{Derivation, literalShape, "the block that `gild derive` writes", func(v any) bool { _, ok := v.(Map); return ok }},
	{FormatVersionKey, literalShape, "1; a higher number needs a newer gild",
		func(v any) bool { return v == FormatVersion }},
}

// Keys returns the keys that gild has a meaning for.
func Keys() []string {
	keys := make([]string, len(specs))
	for i, s := range specs {
		keys[i] = s.name
	}
	return keys
}

func specOf(key string) (keySpec, bool) {
	i := slices.IndexFunc(specs, func(s keySpec) bool { return s.name == key })
	if i < 0 {
		return keySpec{}, false
	}
	return specs[i], true
}

// CanonicalKey returns the known key that a spelling stands for, or the spelling itself.
func CanonicalKey(spelling string) string {
	key := strings.ToLower(spelling)
	if key == "agreement" {
		return AnnotatorAgreement
	}
	if _, known := specOf(key); known {
		return key
	}
	return spelling
}

func isText(key string) bool {
	spec, known := specOf(key)
	return known && spec.shape != literalShape
}

// unquoted reads a number that was put in quotes, for a key that takes a number.
func unquoted(key string, value any) any {
	spec, _ := specOf(key)
	if s, ok := value.(string); ok && spec.shape == literalShape {
		if n, err := strconv.Atoi(s); err == nil {
			return n
		} else if x, err := strconv.ParseFloat(s, 64); err == nil {
			return x
		}
	}
	return value
}

// items returns a list's items; any other value is a list of one.
func items(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func all(values []any, valid func(any) bool) bool {
	return !slices.ContainsFunc(values, func(v any) bool { return !valid(v) })
}

func isString(v any) bool { _, ok := v.(string); return ok }

func isBool(v any) bool { _, ok := boolOf(v); return ok }

// boolOf also takes yes and no, which YAML 1.1 readers and people do.
func boolOf(v any) (value, ok bool) {
	switch strings.ToLower(Text(v)) {
	case "true", "yes":
		return true, true
	case "false", "no":
		return false, true
	}
	return false, false
}

func isURL(v any) bool {
	u, err := url.Parse(Text(v))
	return isString(v) && err == nil && u.Scheme != "" && !strings.ContainsAny(Text(v), " \n")
}

func isDate(v any) bool {
	_, err := time.Parse(time.DateOnly, Text(v))
	return err == nil && isString(v)
}

func isKappa(v any) bool {
	kappa, err := strconv.ParseFloat(Text(v), 64)
	return err == nil && !isString(v) && -1 <= kappa && kappa <= 1
}

func isTokenization(v any) bool {
	mode := text.Tokenization(strings.ToLower(Text(v)))
	return mode == text.Unicode || mode == text.Whitespace
}

func hasName(v any) bool {
	m, ok := v.(Map)
	return ok && isString(m.Get("name"))
}

func isCreators(v any) bool {
	return all(items(v), func(item any) bool { return isString(item) || hasName(item) })
}

func isKnowledgeBase(v any) bool { return isString(v) || hasName(v) }
