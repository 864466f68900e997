package kb

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// spellings returns the IRIs under which an endpoint may have an entity, since it matches them as exact strings.
func spellings(entity string) []string {
	iris := []string{entity}
	e := corpus.ParseEntity(entity)
	if isBare(entity) && !strings.Contains(entity, ":") {
		e.KB = "wikipedia:en"
	}
	if language, ok := strings.CutPrefix(e.KB, "wikipedia:"); ok {
		dbpedia := strings.Replace("http://"+language+".dbpedia.org/resource/", "//en.", "//", 1)
		current := escapeTitle(e.ID, true)
		iris = append(iris, dbpedia+current, "https://"+language+".wikipedia.org/wiki/"+escapeTitle(e.ID, false),
			dbpedia+escape(current, func(c byte) bool { return c < 0x80 }), // as older releases have it
			dbpedia+escape(e.ID, func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte(".-*/:_,&", c) >= 0 }))
	} else if e.KB == "wikidata" {
		iris = append(iris, rdf.WD+e.ID)
	} else if _, rest, ok := strings.Cut(entity, "://"); ok {
		iris = append(iris, "http://"+rest, "https://"+rest)
	}
	return slices.DeleteFunc(iris, func(iri string) bool { return !rdf.IsValidIRI(iri) })
}

func termsOf(entities []string) []string {
	var terms []string
	for _, entity := range entities {
		if !IsNIL(entity) {
			for _, iri := range spellings(entity) {
				terms = append(terms, "<"+iri+">")
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// literal writes a SPARQL string. A backslash before a u would be read as an escape even when doubled, so each is escaped as one.
func literal(s string) string {
	return `"` + strings.NewReplacer(`\u`, `\\\u0075`, `\U`, `\\\u0055`, `\`, `\\`, `"`, `\"`, "\n", `\n`, "\r",
		`\r`).Replace(s) + `"`
}

// filter keeps the rows whose ?other may be in n: DBpedia has a hundred owl:sameAs for one city.
func (n Namespace) filter() string {
	_, rest, _ := strings.Cut(string(n), ":")
	marks := []string{strings.TrimPrefix(strings.TrimPrefix(rest, "//"), "www.")}
	if language, ok := strings.CutPrefix(n.kb(), "wikipedia:"); ok {
		marks = []string{strings.Replace("//"+language+".dbpedia.org/", "//en.", "//", 1),
			"//" + language + ".wikipedia.org/"}
	} else if n.kb() == "wikidata" {
		marks = []string{"wikidata."}
	}
	for i, mark := range marks {
		marks[i] = "CONTAINS(STR(?other), " + literal(mark) + ")"
	}
	return " FILTER(" + strings.Join(marks, " || ") + ")"
}

// probe is one query of a round, with what a row of its reply says.
type probe struct {
	pattern string
	row     func(key, other string) Row
}

func probesFor(to Namespace) []probe {
	forward := func(relation Relation) func(key, other string) Row {
		return func(key, other string) Row { return Row{From: key, Relation: relation, To: other} }
	}
	probes := []probe{
		{"?key <" + pageRedirects + "> ?other", forward(Redirect)},
		// Wikidata says so that an item was merged into another.
		{"?key <" + sameAs + "> ?other FILTER(SUBSTR(STR(?other), 1, 12) = SUBSTR(STR(?key), 1, 12))", forward(Same)},
	}
	if to == "" {
		return append(probes,
			probe{"?key <" + disambiguates + "> ?page", forward(Disambiguation)},
			probe{"?key <" + instanceOf + "> <" + disambiguationPage + ">", forward(Disambiguation)})
	}
	for _, predicate := range []string{sameAs, exactMatch, schemaAbout} {
		probes = append(probes, probe{"?key <" + predicate + "> ?other" + to.filter(), forward(Same)},
			probe{"?other <" + predicate + "> ?key" + to.filter(), func(key, other string) Row {
				return Row{From: other, Relation: Same, To: key}
			}})
	}
	return probes
}

func (e *Endpoint) lookUp(ctx context.Context, q *question, use func(Row)) (bool, error) {
	terms := termsOf(q.entities)
	for _, p := range probesFor(q.to) {
		err := e.each(ctx, terms, p.pattern, func(b binding) {
			if b.Other.Type == "uri" || b.Other.Type == "" {
				use(p.row(b.Key.Value, b.Other.Value))
			}
		})
		if err != nil {
			return false, err
		}
	}
	if e.AbsentIsDeleted && q.to == "" {
		return true, e.findAbsent(ctx, q, terms, use)
	}
	return true, nil
}

// findAbsent reports as deleted the entities that are the subject of no triple.
func (e *Endpoint) findAbsent(ctx context.Context, q *question, terms []string, use func(Row)) error {
	present := map[string]bool{}
	if e.homes == nil {
		e.homes = map[string]bool{}
	}
	err := e.each(ctx, terms, "?key ?p ?o", func(b binding) {
		for _, entity := range q.byKey[Key(b.Key.Value)] {
			present[entity], e.homes[home(entity)] = true, true
		}
	})
	if err == nil && len(e.homes) == 0 && len(terms) > 0 {
		return problem.New("%s knows none of the corpus's entities, and they cannot all have been deleted", e.Public()).
			Hint("check that it serves the corpus's knowledge base")
	}
	for _, entity := range q.entities {
		if !present[entity] && !IsNIL(entity) && e.homes[home(entity)] {
			use(Row{From: entity, Relation: Deleted})
		}
	}
	return err
}

// Labelled returns the entities that have each of these labels, in a language, in
// Wikidata's "mul" or in none. Redirects are followed, and lists of entities left out.
func (e *Endpoint) Labelled(ctx context.Context, labels []string, language string) (map[string][]string, error) {
	if language == "" || strings.Trim(language, "abcdefghijklmnopqrstuvwxyz-") != "" {
		return nil, problem.New("%q is no language code", language).Hint("give one such as en, with --language")
	}
	var terms, entities []string
	for _, label := range labels {
		terms = append(terms, literal(label)+"@"+language, literal(label)+"@mul", literal(label))
	}
	found := map[string][]string{}
	err := e.each(ctx, terms, "?other <"+rdf.RDFS+"label> ?key", func(b binding) {
		if b.Other.Type == "uri" && !strings.Contains(b.Other.Value, "/Category:") &&
			!strings.Contains(b.Other.Value, "/property/") {
			found[b.Key.Value], entities = append(found[b.Key.Value], b.Other.Value), append(entities, b.Other.Value)
		}
	})
	if err != nil {
		return nil, err
	}
	m, err := Gather(ctx, entities, "", e)
	if err != nil {
		return nil, err
	}
	for label, candidates := range found {
		var kept []string
		for _, candidate := range candidates {
			if a := m.Follow(candidate); a.To != "" && !a.Disambiguation {
				kept = append(kept, a.To)
			}
		}
		slices.Sort(kept)
		found[label] = slices.Compact(kept)
	}
	return found, nil
}
