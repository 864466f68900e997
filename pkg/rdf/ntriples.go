package rdf

// AppendNTriple writes one triple as a line of N-Triples. A blank node's label must be a valid one.
func AppendNTriple(out []byte, subject Term, p Prop) []byte {
	for _, t := range []Term{subject, IRI(p.Predicate), p.Object} {
		switch {
		case t.IsIRI():
			out = appendFullIRI(out, t.Value)
		case t.IsBlank() || t.Type == plainType || t.Type[0] == '@':
			out = appendTerm(out, t)
		default:
			out = appendFullIRI(append(appendString(out, t.Value), "^^"...), t.Type)
		}
		out = append(out, ' ')
	}
	return append(out, ".\n"...)
}

func appendFullIRI(out []byte, iri string) []byte {
	for out = append(out, '<'); ; {
		n := plainIRIPrefix(iri)
		out = append(out, iri[:n]...)
		if n == len(iri) {
			return append(out, '>')
		}
		out, iri = appendEscape(out, iri[n]), iri[n+1:]
	}
}
