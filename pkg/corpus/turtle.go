package corpus

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/rdf"
)

// AppendGraph appends what rdf.Append writes for d's Graph, without making that graph.
// It appends nothing and reports false if d has blank nodes, which need their labels first.
func (d *Document) AppendGraph(out []byte) ([]byte, bool) {
	d = d.whole()
	start, context := len(out), []rdf.Node{d.wholeContext()}
	if rdf.HasBlanks(context) || rdf.HasBlanks(d.Nodes) {
		return out, false
	}
	out = rdf.Append(out, context, "")
	var lines lineWriter
	for _, m := range d.Mentions {
		for i := range m.Annotations {
			a := &m.Annotations[i]
			if a.Node.Subject == d.Context.Subject {
				continue
			}
			if line, usual := lines.appendUsual(out, a); usual {
				out = line
				continue
			}
			lines.props = a.appendProps(lines.props[:0])
			node := []rdf.Node{{Subject: a.Node.Subject, Props: lines.props}}
			if rdf.HasBlanks(node) {
				return out[:start], false
			}
			out = rdf.Append(out, node, "")
		}
	}
	return rdf.Append(out, d.Nodes, ""), true
}

// lineWriter is a short cut for the line of the usual annotation, since most of a fingerprint's
// time goes into these. It keeps the parts that one line shares with the next.
type lineWriter struct {
	types, context []rdf.Prop
	typesText      []byte
	contextText    []byte
	props          []rdf.Prop
}

// appendUsual takes an annotation with types, an anchor or none, two offsets and a context, and with nothing else
// but one note, and links and classes that are in order.
func (w *lineWriter) appendUsual(out []byte, a *Annotation) ([]byte, bool) {
	props, note := a.Node.Props, (*rdf.Prop)(nil)
	if last := len(props) - 1; last >= 0 && isNote(props[last]) {
		props, note = props[:last], &props[last]
	}
	n := len(props) - 3
	if n < 1 || a.Coref || a.NonEntity || !a.Node.Subject.IsIRI() || props[n].Predicate != beginIndex ||
		props[n+1].Predicate != endIndex {
		return out, false
	}
	types, anchored := props[:n], props[n-1].Predicate == anchorOf
	if anchored {
		types = props[:n-1]
	}
	if !w.setTypes(types) || !w.setContext(props[n+2:]) {
		return out, false
	}
	out = append(a.Node.Subject.Append(out), w.typesText...)
	for i, lead := range [...]string{" ; nif:anchorOf ", " ; nif:beginIndex ", " ; nif:endIndex "} {
		switch value := props[n-1+i].Object; {
		case i == 0 && !anchored:
		case !value.IsLiteral():
			return out, false
		default:
			out = value.Append(append(out, lead...))
		}
	}
	out, refsOK := appendRefs(out, " ; itsrdf:taIdentRef ", a.Refs, bareIDs)
	out, classesOK := appendRefs(out, " ; itsrdf:taClassRef ", a.Classes, bareTypes)
	out = append(out, w.contextText...)
	if note != nil {
		out = note.Object.Append(append(rdf.IRI(note.Predicate).Append(append(out, " ; "...)), ' '))
	}
	return append(out, " .\n"...), refsOK && classesOK
}

func (w *lineWriter) setTypes(types []rdf.Prop) bool {
	if len(types) == 0 || slices.Equal(types, w.types) {
		return len(types) > 0
	}
	w.types, w.typesText = nil, append(w.typesText[:0], " a "...)
	for i, p := range types {
		if p.Predicate != rdf.Type || !p.Object.IsIRI() || i > 0 && types[i-1].Object.Value >= p.Object.Value {
			return false
		} else if i > 0 {
			w.typesText = append(w.typesText, ", "...)
		}
		w.typesText = p.Object.Append(w.typesText)
	}
	w.types = types
	return true
}

func (w *lineWriter) setContext(last []rdf.Prop) bool {
	if slices.Equal(last, w.context) {
		return true
	}
	if last[0].Predicate != referenceContext || !last[0].Object.IsIRI() {
		return false
	}
	w.context, w.contextText = last, last[0].Object.Append(append(w.contextText[:0], " ; nif:referenceContext "...))
	return true
}

// appendRefs reports false for refs that are blank nodes, or may not be in the order of their terms.
func appendRefs(out []byte, lead string, refs []string, namespace string) ([]byte, bool) {
	for i, ref := range refs {
		out, lead = append(out, lead...), ", "
		if i > 0 && (refs[i-1] >= ref || !isWord(refs[i-1]) || !isWord(ref)) {
			return out, false
		} else if isWord(ref) {
			out = append(append(append(append(out, '<'), namespace...), ref...), '>')
		} else if term := refTerm(ref, namespace); term.IsIRI() {
			out = term.Append(out)
		} else {
			return out, false
		}
	}
	return out, true
}

// isWord reports whether s has only ASCII letters and digits, as "Q42" and "PER" do.
func isWord(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}
