package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func integrityRules() []Rule {
	return inGroup(Integrity,
		Rule{Name: "anchor-mismatch", Severity: Error,
			Summary: "a mention's stated words are not the text at its offsets", check: anchorMismatch, readsText: true},
		Rule{Name: "structure-mismatch", Severity: Error, Summary: "a sentence or a word is not where its offsets say",
			check: structureMismatch, readsText: true},
		Rule{Name: "fragment-mismatch", Severity: Error,
			Summary: "a mention's IRI states other offsets than its triples", check: fragmentMismatch},
		Rule{Name: "span-outside-text", Severity: Error, Summary: "a span is empty, reversed or not within the text",
			check: spanOutsideText},
		Rule{Name: "context-length", Severity: Error, Summary: "a context states another length than its text has",
			check: contextLength, readsText: true},
		Rule{Name: "missing-context", Severity: Error, Summary: "a mention names no context, or one that is not there",
			check: missingContext},
		Rule{Name: "missing-offsets", Severity: Error, Summary: "a mention states no offsets", check: missingOffsets,
			checkWhole: onOther(reportUnplaced)},
		Rule{Name: "two-anchors", Severity: Error,
			Summary: "one mention states two anchors or spans, or one context two texts", check: twoAnchors},
		Rule{Name: "local-node-conflict", Severity: Error, Summary: "the copies of a local node disagree",
			check: localNodeConflict, compares: true},
		Rule{Name: "invalid-iri", Severity: Error, Summary: "an IRI holds a character that no IRI may",
			check: invalidIRI, checkWhole: onOther(reportInvalidIRIs)},
		Rule{Name: "invalid-metadata", Severity: Error,
			Summary: "a key of METADATA.yaml has a value that it cannot have", checkWhole: invalidMetadata},
	)
}

// onOther makes a check of the triples that belong to no document.
func onOther(check func(*pass, rdf.Node)) func(*pass) error {
	return func(p *pass) error {
		other, err := p.other()
		for _, split := range slices.Sorted(maps.Keys(other)) {
			for _, n := range other[split] {
				check(p, n)
			}
		}
		return err
	}
}

func fragmentMismatch(p *pass) {
	base := max(0, corpus.ParseFragment(p.IRI()).Span.Begin) // a sentence's mentions may count from its article's start in their IRIs
	for i := range p.mentions {
		m := &p.mentions[i]
		for j := range m.Annotations {
			n := &m.Annotations[j].Node
			f := corpus.ParseFragment(n.Subject.Value)
			if f.Span == m.Span || strings.HasPrefix(n.Subject.Value, f.At(f.Span)+"_") { // the context's offsets with a serial number, as pynif has written them
				continue
			}
			if !f.HasOffsets || f.Span.End < 0 || f.Span == (corpus.Span{Begin: base + m.Begin, End: base + m.End}) {
				continue
			}
			var fix *Fix
			if !m.misplaced {
				fix = p.restate(m, m.Span, p.vouchedFor(m))
			}
			p.reportSpan(m.Span, n.Place, fix, "its IRI says %s, but its offsets say %s", f.Span, m.Span)
		}
	}
}

// vouchedFor reports whether each annotation of a mention has one anchor, and the text has it at its span.
func (p *pass) vouchedFor(m *mention) bool {
	return !m.misplaced && !p.NoText && !slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool {
		return len(a.Anchors()) != 1 || doubled(a.Node) != ""
	})
}

func spanOutsideText(p *pass) {
	for i := range p.mentions {
		m := &p.mentions[i]
		switch {
		case p.inText(m.Span):
		case m.Len() < 0:
			p.report(m, nil, "the span ends before it begins")
		case m.Len() == 0:
			p.report(m, nil, "the span is empty")
		case m.Begin < 0:
			p.report(m, nil, "the span begins before the text")
		default:
			var fix *Fix
			if to, cause, ok := p.diagnosis().unanchored(m.Span); ok && len(m.Annotations[0].Anchors()) == 0 {
				fix = p.moveTo(m, to, false)
				p.report(m, fix, "the span ends after the text, which has %d characters; %s", p.Text.Len(), cause)
			} else {
				p.report(m, nil, "the span ends after the text, which has %d characters", p.Text.Len())
			}
		}
	}
}

func missingContext(p *pass) {
	implied := p.NoText && len(p.Context.Props) == 0
	for i := range p.mentions {
		m := &p.mentions[i]
		for j := range m.Annotations {
			n := &m.Annotations[j].Node
			if !implied && (n.Subject == p.Context.Subject || n.Subject == rdf.Term{} ||
				slices.Contains(n.Props, rdf.Prop{Predicate: referenceContext, Object: p.Context.Subject})) {
				continue
			}
			var fix *Fix
			if !implied && !m.misplaced {
				fix = p.restate(m, m.Span, p.vouchedFor(m))
				fix.Description = "point it to " + p.Context.Subject.String()
			}
			if context, ok := n.First(referenceContext); ok {
				p.reportSpan(m.Span, n.Place, fix, "it names the context %s, which is not there or has no text", context)
			} else {
				p.reportSpan(m.Span, n.Place, fix, "it names no context")
			}
		}
	}
}

func missingOffsets(p *pass) {
	for _, n := range p.Nodes {
		reportUnplaced(p, n)
	}
}

func reportUnplaced(p *pass, n rdf.Node) {
	if anchor, anchored := n.First(anchorOf); anchored && corpus.IsMention(n) {
		p.reportAt(n.Subject.Value, n.Place, nil, "the mention %q (%s) states no offsets, so it counts nowhere",
			anchor.Value, n.Subject)
	}
}

// doubled returns the predicate of a mention's place that a node has twice, or "".
func doubled(n rdf.Node) string {
	for i := 1; i < len(n.Props); i++ {
		a, b := &n.Props[i-1], &n.Props[i]
		if a.Predicate == b.Predicate && a.Object.Value != b.Object.Value &&
			(a.Predicate == anchorOf || a.Predicate == rdf.NIF+"beginIndex" || a.Predicate == rdf.NIF+"endIndex") {
			return a.Predicate
		}
	}
	return ""
}

func twoAnchors(p *pass) {
	if _, second := p.Context.First(rdf.NIF + "isString"); second {
		p.reportAt("", p.Context.Place, nil, "the context has two texts; two documents may share one IRI")
	}
	for i := range p.mentions {
		for _, a := range p.mentions[i].Annotations {
			if predicate := doubled(a.Node); predicate != "" {
				var values []string
				for _, t := range a.Node.All(predicate) {
					values = append(values, fmt.Sprintf("%q", t.Value))
				}
				p.reportSpan(p.mentions[i].Span, a.Node.Place, nil, "its %s is both %s; two mentions may share one IRI",
					rdf.Shorten(predicate), strings.Join(values, " and "))
			}
		}
	}
}

func isInvalid(iri string) bool { return rdf.IsAbsolute(iri) && !rdf.IsValidIRI(iri) }

// invalidIn returns the IRIs of a node that are not valid. Those of its context are the context's fault.
func (p *pass) invalidIn(n *rdf.Node) (invalid []string) {
	if n.Subject.IsIRI() && isInvalid(n.Subject.Value) {
		invalid = append(invalid, n.Subject.Value)
	}
	for i := range n.Props {
		prop := &n.Props[i]
		if !strings.HasPrefix(prop.Predicate, rdf.NIF) && prop.Predicate != rdf.Type && isInvalid(prop.Predicate) {
			invalid = append(invalid, prop.Predicate)
		}
		if prop.Object.IsIRI() && !strings.HasPrefix(prop.Object.Value, rdf.NIF) &&
			(p.Document == nil || prop.Object != p.Context.Subject) && isInvalid(prop.Object.Value) {
			invalid = append(invalid, prop.Object.Value)
		}
	}
	return invalid
}

func describeInvalid(iri string) string {
	at := strings.IndexFunc(iri, func(r rune) bool { return !rdf.IsValidIRI("a:" + string(r)) })
	return fmt.Sprintf("the IRI <%s> holds %q, which no IRI may", iri, iri[at:at+1])
}

func reportInvalidIRIs(p *pass, n rdf.Node) {
	for _, iri := range p.invalidIn(&n) {
		p.reportAt(iri, n.Place, nil, "%s", describeInvalid(iri))
	}
}

func invalidIRI(p *pass) {
	reportInvalidIRIs(p, p.Context)
	for _, n := range p.Nodes {
		reportInvalidIRIs(p, n)
	}
	for i := range p.mentions {
		m := &p.mentions[i]
		for j := range m.Annotations {
			a := &m.Annotations[j]
			for _, iris := range [...][]string{p.invalidIn(&a.Node), a.Refs, a.Classes} {
				for _, iri := range iris {
					if isInvalid(iri) {
						p.reportSpan(m.Span, a.Node.Place, respacing(m, iri), "%s", describeInvalid(iri))
					}
				}
			}
		}
	}
}

// respacing returns the fix for a mention's one link if spaces are all that is wrong with it.
func respacing(m *mention, iri string) *Fix {
	mended := strings.ReplaceAll(strings.TrimSpace(iri), " ", "_")
	if len(m.Annotations) > 1 || !slices.Equal(m.Annotations[0].Refs, []string{iri}) || isInvalid(mended) {
		return nil
	}
	return relink(m, mended)
}

func invalidMetadata(p *pass) error {
	for _, fault := range p.Meta.Faults() {
		p.reportAt(fault.Cause.Error(), fault.Place, nil, "%s", fault.Cause)
	}
	return nil
}
