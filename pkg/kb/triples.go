package kb

import (
	"bufio"

	"github.com/gild-corpus/gild/pkg/rdf"
)

const (
	skos          = "http://www.w3.org/2004/02/skos/core#"
	sameAs        = rdf.OWL + "sameAs"
	exactMatch    = skos + "exactMatch"
	schemaAbout   = "http://schema.org/about"
	pageRedirects = "http://dbpedia.org/ontology/wikiPageRedirects"
	disambiguates = "http://dbpedia.org/ontology/wikiPageDisambiguates"
	instanceOf    = "http://www.wikidata.org/prop/direct/P31"
	// disambiguationPage is Wikidata's class for such pages.
	disambiguationPage = rdf.WD + "Q4167410"
)

// relationOf returns what a predicate says, if it maps entities.
func relationOf(predicate string) (Relation, bool) {
	switch predicate {
	case sameAs, exactMatch, schemaAbout, "http://schema.org/sameAs", rdf.OWL + "equivalentClass":
		return Same, true
	case pageRedirects, "http://dbpedia.org/property/redirect", "http://purl.org/dc/terms/isReplacedBy",
		"http://purl.obolibrary.org/obo/IAO_0100001":
		return Redirect, true
	case skos + "narrowMatch":
		return Finer, true
	case skos + "broadMatch":
		return Coarser, true
	case disambiguates:
		return Disambiguation, true
	}
	return "", false
}

// rowOf returns the row that a triple makes, if it makes one.
func rowOf(subject string, p rdf.Prop) (Row, bool) {
	switch p.Predicate {
	case rdf.OWL + "deprecated":
		return Row{From: subject, Relation: Deleted}, p.Object.Value == "true" || p.Object.Value == "1"
	case instanceOf:
		return Row{From: subject, Relation: Disambiguation}, p.Object.Value == disambiguationPage
	}
	relation, ok := relationOf(p.Predicate)
	switch {
	case !ok || !p.Object.IsIRI():
		return Row{}, false
	case relation == Disambiguation:
		return Row{From: subject, Relation: relation}, true
	case meansNothing(p.Object.Value):
		return Row{From: subject, Relation: Deleted}, true
	}
	return Row{From: subject, Relation: relation, To: p.Object.Value}, true
}

func rdfSyntax(f *File, r *bufio.Reader, use func(Row) error) error {
	return rdf.Read(r, rdf.Options{File: f.Name, Warnings: f.warnings()}, func(triples []rdf.Triple) error {
		for _, t := range triples {
			if row, ok := rowOf(t.Subject.Value, t.Prop); ok && t.Subject.IsIRI() {
				if err := use(row); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
