package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const (
	anchorOf         = rdf.NIF + "anchorOf"
	referenceContext = rdf.NIF + "referenceContext"
)

// pass is the checking of one document.
type pass struct {
	*run
	*corpus.Document
	mentions []mention
	// rule is the one that is running.
	rule     Rule
	findings []Finding
	silenced int
	skipped  []Skip

	// What several rules need is worked out by the first.
	offsets     *offsets
	occurrences []occurrence
	parse       []word
	english     bool
}

// mention is a mention with what it means.
type mention struct {
	corpus.Mention
	words        string
	kind         corpus.Kind
	links, types []string
	// nils holds the ids of its NIL annotations.
	nils  []string
	coref bool
	// misplaced marks a span that is not where its anchor is, or not in the text.
	misplaced bool
}

func (r *run) newPass(d *corpus.Document) *pass {
	p := &pass{run: r, Document: d, mentions: make([]mention, len(d.Mentions))}
	for i, stored := range d.Mentions {
		m := &p.mentions[i]
		m.Mention, m.words = stored, d.Surface(stored)
		if a := stored.Annotations[0]; len(stored.Annotations) == 1 && len(a.Refs) == 1 && !a.NonEntity { // the usual case needs no sets
			m.links, m.types, m.coref = d.Links(a), d.Types(a), a.Coref
			if len(m.links) == 0 {
				m.kind = corpus.NIL
				if !strings.HasPrefix(a.Refs[0], "_:") {
					m.nils = a.Refs
				}
			}
		} else {
			v := d.View(stored)
			m.kind, m.links, m.types, m.nils, m.coref = d.KindOf(stored), v.Links, v.Types, v.NILs, v.Coref
		}
		m.misplaced = !p.inText(m.Span)
		for j := range m.Annotations {
			_, wrong := wrongAnchor(m.Annotations[j].Node, m.words)
			m.misplaced = m.misplaced || wrong && !d.NoText
		}
	}
	return p
}

func (p *pass) inText(s corpus.Span) bool {
	return 0 <= s.Begin && s.Begin < s.End && (p.NoText || s.End <= p.Text.Len())
}

// wrongAnchor returns a node's first anchor if none of its anchors is words.
func wrongAnchor(n rdf.Node, words string) (anchor string, wrong bool) {
	for i := range n.Props {
		if prop := &n.Props[i]; prop.Predicate == anchorOf {
			if prop.Object.Value == words {
				return "", false
			}
			if !wrong {
				anchor, wrong = prop.Object.Value, true
			}
		}
	}
	return anchor, wrong
}

// sound yields the mentions whose words can be trusted, so that one wrong offset gives one finding.
func (p *pass) sound() iter.Seq[*mention] {
	return func(yield func(*mention) bool) {
		for i := range p.mentions {
			if m := &p.mentions[i]; !m.misplaced && m.kind != corpus.NonEntity && !yield(m) {
				return
			}
		}
	}
}

// isName reports whether a mention names its entity, and does not only point to it.
func (m *mention) isName() bool { return !m.coref && m.words != "" && !text.IsPronoun(m.words) }

// refs returns what another mention of the same entity would link to.
func (m *mention) refs() []string { return slices.Concat(m.links, m.nils) }

// excerptWidth is how many characters of its sentence a finding has on each side.
const excerptWidth = 60

// idWidth is how many characters on each side of a span go into a finding's id. Stored ids depend on it.
const idWidth = 20

// report records a fault of a mention.
func (p *pass) report(m *mention, fix *Fix, format string, args ...any) {
	p.reportSpan(m.Span, m.Annotations[0].Node.Place, fix, format, args...)
}

// reportSpan records a fault at a span. With no place, it is the text's.
func (p *pass) reportSpan(s corpus.Span, place problem.Place, fix *Fix, format string, args ...any) {
	excerpt := p.Text.Excerpt(s, excerptWidth)
	key := p.Words(corpus.Span{Begin: s.Begin - idWidth, End: s.Begin}) + "\x00" + p.Words(s) + "\x00" +
		p.Words(corpus.Span{Begin: s.End, End: s.End + idWidth})
	if p.Words(s) == "" {
		key = s.String()
		if i, ok := p.Find(s); ok {
			excerpt = text.Excerpt{Words: p.mentions[i].words}
		}
	}
	excerpt = text.Excerpt{Before: strings.Clone(excerpt.Before), Words: strings.Clone(excerpt.Words),
		After: strings.Clone(excerpt.After)}
	p.record(key, Finding{Span: s, Sentence: &excerpt, Place: place, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

// reportAt records a fault that has no span. The key tells it from others of its rule and document.
func (p *pass) reportAt(key string, place problem.Place, fix *Fix, format string, args ...any) {
	p.record(key, Finding{Place: place, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

func (p *pass) record(key string, f Finding) {
	f.Rule, f.Severity = p.rule.Name, p.rule.Severity
	if p.Document != nil {
		f.Document, f.Split = p.ID, p.Split
		if f.File == "" {
			f.Place = p.Context.Place
		}
	}
	f.ID = corpus.ShortHash(f.Rule + "\x00" + f.Document + "\x00" + key)
	if p.Config.silenced[f.ID] {
		p.silenced++
		return
	}
	p.findings = append(p.findings, f)
}

// skip notes that the running rule cannot check this document.
func (p *pass) skip(reason string) {
	p.skipped = append(p.skipped, Skip{Rule: p.rule.Name, Reason: reason})
}
