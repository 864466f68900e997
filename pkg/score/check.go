package score

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// clues gathers what may explain a low score, so that none goes without its cause.
type clues struct {
	gold, system sideClues
	// texts and unanswered name documents: by how their texts differ, and those that the system lacks.
	texts      [edited + 1][]corpus.Name
	unanswered []corpus.Name
	// ends counts the system's spans that begin where a gold one does, by their end: one short, the same, one long.
	ends [3]int
	// outside counts its spans past the end of the text, and hedged those with more answers than the gold has.
	outside, hedged int
	// candidates counts its further guesses, and onValues its links on dates and quantities.
	candidates, onValues int
	// converted names the documents whose offsets proved to count another unit.
	converted []corpus.Name
	// met is set once both sides have one entity in a document.
	met bool
}

type sideClues struct {
	mentions, typed int
	// bases counts links by knowledge base.
	bases map[string]int
}

func (s *sideClues) look(labels []label) {
	s.mentions, s.bases = len(labels), map[string]int{}
	for i := range labels {
		s.typed += min(len(labels[i].types), 1)
		if labels[i].kind == corpus.Linked {
			for _, link := range labels[i].links {
				s.bases[baseOf(link, entityOf(link))]++
			}
		}
	}
}

// baseOf names the knowledge base of a link, as far as its spelling tells.
func baseOf(link string, entity corpus.Entity) string {
	switch {
	case entity.KB == "wikidata":
		return "Wikidata"
	case entity.KB != "":
		return wikiBase + strings.TrimPrefix(entity.KB, "wikipedia:") + ")"
	case strings.Contains(link, "://"):
		host, _, _ := strings.Cut(entity.ID, "/")
		return host
	}
	return bareBase
}

const (
	wikiBase = "Wikipedia or DBpedia ("
	bareBase = "bare ids"
)

// areTitles reports whether one side's bare names are read as titles in the other's knowledge base.
func areTitles(a, b string) bool {
	return a == bareBase && strings.HasPrefix(b, wikiBase) || b == bareBase && strings.HasPrefix(a, wikiBase)
}

func (s *sideClues) add(o sideClues) {
	s.mentions, s.typed = s.mentions+o.mentions, s.typed+o.typed
	if s.bases == nil {
		s.bases = map[string]int{}
	}
	for base, n := range o.bases {
		s.bases[base] += n
	}
}

func (s *sideClues) mainBase() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(s.bases)), func(a, b string) int {
		return cmp.Compare(s.bases[a], s.bases[b])
	})
}

func cluesOf(p *page, like likeness) (c clues) {
	c.gold.look(p.gold)
	c.system.look(p.system)
	if p.goldDoc == nil {
		return c
	}
	if p.systemDoc == nil {
		c.unanswered = append(c.unanswered, p.goldDoc.Name)
	}
	c.candidates = len(p.candidates)
	if p.converted != text.CodePoints {
		c.converted = append(c.converted, p.goldDoc.Name)
	}
	if like != sameText {
		c.texts[like] = append(c.texts[like], p.goldDoc.Name)
	}
	for i := range p.system {
		s := p.system[i].Span
		here := at(p.gold, s)
		if p.system[i].kind == corpus.Linked {
			c.met = c.met || slices.ContainsFunc(p.gold, func(g label) bool {
				return share(g.entities, p.system[i].entities)
			})
			if slices.ContainsFunc(here, func(g label) bool { return g.valueType() != "" }) {
				c.onValues++
			}
		}
		if len(here) > 0 {
			c.ends[1]++
		} else {
			c.ends[0] += min(len(at(p.gold, corpus.Span{Begin: s.Begin, End: s.End + 1})), 1)
			c.ends[2] += min(len(at(p.gold, corpus.Span{Begin: s.Begin, End: s.End - 1})), 1)
		}
		if len(here) == 0 && !p.goldDoc.NoText && s.End > p.goldDoc.Text.Len() {
			c.outside++
		}
		if n := max(len(here), 1); i >= n && p.system[i-n].Span == s &&
			!slices.Equal(p.system[i-1].entities, p.system[i].entities) {
			c.hedged++
		}
	}
	return c
}

func (c *clues) add(o clues) {
	c.gold.add(o.gold)
	c.system.add(o.system)
	c.candidates, c.onValues, c.met = c.candidates+o.candidates, c.onValues+o.onValues, c.met || o.met
	c.converted = append(c.converted, o.converted...)
	for i := range c.texts {
		c.texts[i] = append(c.texts[i], o.texts[i]...)
	}
	for i := range c.ends {
		c.ends[i] += o.ends[i]
	}
	c.unanswered, c.outside, c.hedged = append(c.unanswered, o.unanswered...), c.outside+o.outside, c.hedged+o.hedged
}

// warner words the warnings about one system on one gold standard.
type warner struct {
	*clues
	warnings *problem.Warnings
	gold     Gold
	system   string
}

func (w warner) warn(kind, format string, args ...any) {
	w.warnings.Add(kind, problem.Place{File: w.system}, "against %s: "+format, append([]any{w.gold.Name}, args...)...)
}

func (w warner) aboutDocuments(p *pairing) {
	const kind = unpairedKind
	total := len(w.gold.Corpus.Entries)
	if n := len(w.unanswered); n > 0 {
		advice := ""
		if splits := w.gold.Corpus.Splits(); n < total && len(splits) > 1 {
			advice = "; --split " + splits[len(splits)-1] + " scores that split alone"
		}
		w.warn(kind, "%d of the gold's %d documents have no output with their id or text, such as %s; their mentions count as missed%s", n, total, w.unanswered[0], advice)
	}
	if n := len(p.extra); n > 0 && p.extraCount {
		w.warn(kind, "the gold has no mentions for %d of the system's documents, such as %s; what the system found there counts as wrong", n, p.extra[0].Name)
	} else if n > 0 {
		w.warn(kind, "the gold lacks %d of the system's documents, such as %s; they are left out", n, p.extra[0].Name)
	}
	for like, what := range [...]string{
		otherSpacing: "differs in white space; the system's spans were carried over",
		edited:       "differs in some characters; the system's spans were carried over",
	} {
		if names := w.texts[like]; len(names) > 0 {
			w.warn(textsKind, "the text of %d of %d documents, such as %s, %s", len(names), total, names[0], what)
		}
	}
}

func (w warner) aboutSpans() {
	const kind = offsetsKind
	if n := len(w.converted); n > 0 {
		w.warn(kind, "in %s, such as %s, the system's words prove that it counts UTF-16 units or bytes; "+
			"these offsets were converted", text.Count(n, "document"), w.converted[0])
	}
	if w.outside > 0 {
		w.warn(kind, "%d of the system's spans run past the end of the text; if they count bytes or utf16, say so with --offsets",
			w.outside)
	}
	for i, what := range [...]string{0: "one character short", 2: "one character too long"} {
		if w.ends[i] > w.ends[1] && 2*w.ends[i] > w.clues.system.mentions {
			w.warn(kind, "most of the system's spans are %s; the end is inclusive in neleval's format, and exclusive in the others", what)
		}
	}
	if w.hedged > 0 {
		w.warn(hedgedKind,
			"the system has %d more than the gold; outside neleval's measures, any of them can earn the credit", w.hedged)
	}
}

// aboutMeasures says what a measure had to do without.
func (w warner) aboutMeasures(measures []Measure) {
	for _, m := range measures {
		if m.Name == Elevant && m.EntityTypes == nil && w.onValues > 0 {
			w.warn(valuesKind, "%d taken to be right, where ELEVANT looks up the entity's type; --entity-types gives these",
				w.onValues)
		}
		if m.Candidates > 1 && w.candidates == 0 {
			w.warn(candidatesKind, "%s counts only the system's first choice", m.Name)
		}
	}
}

// refusal is the error for links that cannot agree, since the two sides have no knowledge base in common.
func (w warner) refusal(measures []Measure) error {
	gold, system := &w.clues.gold, &w.clues.system
	if w.met || len(gold.bases) == 0 || len(system.bases) == 0 ||
		!slices.ContainsFunc(measures, func(m Measure) bool { return m.links }) {
		return nil
	}
	for base := range system.bases {
		if gold.bases[base] > 0 {
			return nil
		}
	}
	return problem.At(problem.Place{File: w.system}, "%w: %s links to %s and the system to %s", errApart, w.gold.Name,
		gold.mainBase(), system.mainBase()).
		Hint("put a mapping between them with `gild lens add`, and score on GOLD+LENS; ner-strict scores spans alone")
}

var errApart = errors.New(basesKind)

// aboutResults names the cause of each score that is zero, and of links that cannot agree.
func (w warner) aboutResults(results []Result, measures []Measure) {
	gold, system := &w.clues.gold, &w.clues.system
	apart := len(gold.bases) > 0 && len(system.bases) > 0 && gold.mainBase() != system.mainBase()
	if apart && w.met && areTitles(gold.mainBase(), system.mainBase()) {
		apart = false
	}
	if apart && slices.ContainsFunc(measures, func(m Measure) bool { return m.links }) {
		w.warn(basesKind,
			"the gold links to %s and the system to %s; put a mapping between them with `gild lens add`, and score on GOLD+LENS",
			gold.mainBase(), system.mainBase())
	}
	var causes []string
	zeros := map[string][]string{}
	for i, r := range results {
		m, cause := measures[i], ""
		switch {
		case r.TP > 0 || r.Undefined || m.links && apart || len(w.unanswered) == len(w.gold.Corpus.Entries):
			continue
		case m.links && len(gold.bases) == 0:
			cause = "the gold has no links; ner-strict scores spans alone"
		case r.FN == 0:
			cause = "the gold has nothing of what is counted"
		case m.links && len(system.bases) == 0 && system.mentions > 0:
			cause = "the system gives no links; ner-strict scores spans alone"
		case r.FP == 0:
			cause = "the system gives nothing of what is counted"
		case w.ends[1] == 0:
			cause = "none of the system's spans is one of the gold's"
		case m.Name == typedMatch && (gold.typed == 0 || system.typed == 0):
			cause = "only one side has types"
		default:
			cause = "some spans agree, but what is said about them never does; --errors shows both sides"
		}
		zeros[cause] = append(zeros[cause], r.Measure)
		if len(zeros[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		w.warn(zeroKind, "%s: %s", strings.Join(zeros[cause], ", "), cause)
	}
}
