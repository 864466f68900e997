package kb

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const nilWords = "nil:"

// NILCalled returns what a mapping calls the NIL mentions with these words.
func NILCalled(words string) string {
	return nilWords + strings.Join(strings.FieldsFunc(words, text.IsSpace), " ")
}

// IsNIL reports whether an entity of a mapping is a NIL: by its IRI, or as NILCalled gives it.
func IsNIL(entity string) bool { return corpus.IsNILRef(entity) || strings.HasPrefix(entity, nilWords) }

// Key returns a string that is equal for all spellings of one entity.
func Key(entity string) string {
	if strings.HasPrefix(entity, nilWords) {
		return entity
	}
	key := corpus.EntityKey(entity)
	if isBare(entity) {
		return strings.ReplaceAll(key, " ", "_")
	}
	return key
}

// isBare reports whether an entity is a title or an id that does not say where it belongs.
func isBare(entity string) bool {
	return !strings.Contains(entity, "://") && !strings.HasPrefix(entity, "urn:") && !IsNIL(entity) &&
		corpus.ParseEntity(entity).KB == ""
}

// Title returns the name that an entity's link spells out, such as "Vienna,
// Virginia". It is "" for a link that holds only an id.
func Title(entity string) string {
	e := corpus.ParseEntity(entity)
	switch {
	case e.KB == "wikidata":
		return ""
	case e.KB == "" && !isBare(entity):
		e.ID = e.ID[strings.LastIndexAny(e.ID, "/#:")+1:]
	}
	return strings.ReplaceAll(e.ID, "_", " ")
}

// Namespace is what the links into a knowledge base start with.
type Namespace string

// ParseNamespace reads the start of an IRI, a prefix such as wd:, or one of
// the names wikidata, dbpedia and wikipedia.
func ParseNamespace(typed string) (Namespace, error) {
	prefix := strings.TrimSuffix(text.Fold(typed), ":")
	if known, ok := map[string]string{"wikidata": "wd", "wikipedia": "enwiki"}[prefix]; ok {
		prefix = known
	}
	if expanded := rdf.Expand(prefix + ":"); expanded != prefix+":" {
		return Namespace(expanded), nil
	}
	if !rdf.IsValidIRI(typed) {
		return "", problem.New("%q is no namespace", typed).
			Hint("give the start of the links, such as %s, or wikidata, dbpedia or wikipedia", rdf.WD)
	}
	if n := Namespace(typed + "/"); Namespace(typed).kb() == "" && n.kb() != "" {
		return n, nil
	}
	return Namespace(typed), nil
}

func (n Namespace) kb() string { return corpus.ParseEntity(string(n) + "Q1").KB }

// known reports whether n is a whole knowledge base whose spellings gild knows.
func (n Namespace) known() bool { return n.kb() != "" && strings.HasSuffix(string(n), "/") }

// Name returns what people call the knowledge base.
func (n Namespace) Name() string {
	language, isWiki := strings.CutPrefix(n.kb(), "wikipedia:")
	name := "Wikipedia"
	switch {
	case n.kb() == "wikidata":
		return "Wikidata"
	case !isWiki:
		return string(n)
	case n.isDBpedia():
		name = "DBpedia"
	}
	if language != "en" {
		name += " (" + language + ")"
	}
	return name
}

func (n Namespace) isDBpedia() bool { return strings.Contains(string(n), "dbpedia.org/") }

// Holds reports whether an entity, however it is spelt, is in the knowledge base.
func (n Namespace) Holds(entity string) bool {
	if n == "" || IsNIL(entity) {
		return false
	}
	if n.known() {
		return corpus.ParseEntity(entity).KB == n.kb()
	}
	return strings.HasPrefix(corpus.EntityKey(entity), corpus.EntityKey(string(n)))
}

// Spell returns the link in n for an entity that it holds, or for a bare title or id.
func (n Namespace) Spell(entity string) string {
	id := corpus.ParseEntity(entity).ID
	switch {
	case !n.known() && isBare(entity):
		return string(n) + escapeTitle(id, true)
	case !n.known():
		return entity
	}
	return string(n) + escapeTitle(id, n.isDBpedia())
}

// escapeTitle percent-encodes as DBpedia does, or else as Wikipedia does.
func escapeTitle(title string, dbpedia bool) string {
	return escape(strings.ReplaceAll(title, " ", "_"), func(c byte) bool {
		if dbpedia {
			return c > ' ' && c != 0x7F && strings.IndexByte("\"#%<>?[\\]^`{|}", c) < 0
		}
		return isAlphanumeric(c) || strings.IndexByte("-_.~;:@$!*(),/", c) >= 0
	})
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func escape(s string, plain func(byte) bool) string {
	return text.PercentEncode(s, func(c byte) bool { return !plain(c) })
}

// namespaceOf returns the namespace of a link to Wikipedia, DBpedia or Wikidata, and else "".
func namespaceOf(link string) Namespace {
	if parts := strings.SplitN(link, "/", 5); len(parts) == 5 && corpus.ParseEntity(link).KB != "" {
		return Namespace(strings.TrimSuffix(link, parts[4]))
	}
	return ""
}

// SpellLike returns an entity in the namespace of another link into the same knowledge base.
func SpellLike(entity, model string) string {
	if n := namespaceOf(model); n.Holds(entity) && !strings.HasPrefix(entity, string(n)) {
		return n.Spell(entity)
	}
	return entity
}

// home names the knowledge base of a link, or else its host.
func home(link string) string {
	e := corpus.ParseEntity(link)
	if e.KB != "" || isBare(link) {
		return e.KB
	}
	host, _, _ := strings.Cut(e.ID, "/")
	return host
}
