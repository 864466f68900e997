package lens

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Uncovered counts the links to entities that a lens's mapping never looked up.
const Uncovered = "uncovered"

// relinker carries links to a later state of their knowledge base, or to
// another one (Weichselbraun et al. 2019, Table 4).
type relinker struct {
	mapping *kb.Mapping
	// to is "" for an evolution.
	to        kb.Namespace
	algorithm int
	answers   sync.Map
}

func (r *relinker) answer(entity string) kb.Answer {
	known, ok := r.answers.Load(entity)
	if !ok {
		entity = strings.Clone(entity)
		known, _ = r.answers.LoadOrStore(entity, r.mapping.Resolve(entity, r.to))
	}
	answer, _ := known.(kb.Answer)
	return answer
}

// called returns the name under which an outcome is counted.
func (r *relinker) called(outcome kb.Outcome) string {
	switch {
	case outcome == kb.Moved && r.to != "":
		return "mapped"
	case outcome == kb.Gone && r.to != "":
		return "without_counterpart"
	}
	return [...]string{
		kb.Uncovered: Uncovered, kb.Stays: "unchanged", kb.Moved: "renamed", kb.Gone: "deleted",
		kb.Split: "split", kb.Absorbed: "coarsened", kb.Ambiguous: "one_to_many", kb.Cycle: "in_cycle",
	}[outcome]
}

func prepareRelink(ctx context.Context, s setting, def Definition, t *table) (*Lens, error) {
	if t == nil {
		return nil, problem.New("the lens %s has no mapping in %s", s.name, TablePath(s.name)).
			Hint("make it with `gild lens add %s --replace --kind %s --map FILE`", s.name, def.Kind)
	}
	r := &relinker{mapping: t.Mapping, to: def.To, algorithm: max(def.algorithm, 1)}
	links, err := collect(ctx, s.Corpus, linksOf)
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		if r.answer(link).Outcome == kb.Uncovered {
			s.Warnings.Add("link that the mapping does not cover", problem.Place{File: t.name},
				"%s was never looked up, and stays as it is", corpus.Display(link))
		}
	}
	return &Lens{
		Kind: def.Kind, Algorithm: r.algorithm, Totals: Tally(t.Mapping, def.To, links),
		Apply: r.apply, System: r.applyToSystem,
		Describe: func(meta *metadata.File) { meta.Set(metadata.KnowledgeBase, knowledgeBase(meta, s.name, def)) },
	}, nil
}

// Tally counts the distinct entities among links by what a mapping makes of them, as "entities_mapped" and the like.
func Tally(mapping *kb.Mapping, to kb.Namespace, links []string) map[string]int {
	r, counts, seen := &relinker{to: to}, map[string]int{}, map[string]bool{}
	for _, link := range links {
		if key := kb.Key(link); !seen[key] {
			seen[key] = true
			counts["entities_"+r.called(mapping.Resolve(link, to).Outcome)]++
		}
	}
	return counts
}

// knowledgeBase returns what the result is linked to. The parent's version of it no longer holds.
func knowledgeBase(parent *metadata.File, name string, def Definition) any {
	switch {
	case def.KnowledgeBase != "":
		return def.KnowledgeBase
	case def.To != "":
		return def.To.Name()
	case parent.Get(metadata.KnowledgeBase) == nil:
		return nil
	}
	base, version := parent.KnowledgeBase()
	return metadata.Map{{Key: "name", Value: base},
		{Key: "version", Value: strings.TrimPrefix(version+", updated by the lens "+name, ", ")}}
}

func linksOf(d *corpus.Document, m corpus.Mention) []string {
	var links []string
	for _, a := range m.Annotations {
		links = append(links, d.Links(a)...)
	}
	return links
}

// Entities returns, in order, all that a mapping must be asked about to cover a corpus: its links and its NILs.
func Entities(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return collect(ctx, c, entitiesOf)
}

// collect returns the distinct strings that of finds in the mentions of a corpus, in order.
func collect(ctx context.Context, c *corpus.Corpus, of func(*corpus.Document, corpus.Mention) []string) ([]string, error) {
	found := map[string]bool{}
	err := c.Each(ctx, func(d *corpus.Document) error {
		for _, m := range d.Mentions {
			for _, s := range of(d, m) {
				if !found[s] {
					found[strings.Clone(s)] = true
				}
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(found)), err
}

// relinking is the work on one document.
type relinking struct {
	*relinker
	revision
	d      *corpus.Document
	report *Report
	// keepsLinks leaves a link that has no counterpart as it is, where it would become NIL.
	keepsLinks bool
}

func (r *relinker) apply(d *corpus.Document, report *Report) *corpus.Document {
	return (&relinking{r, revision{original: d}, d, report, false}).run()
}

// applyToSystem makes no NIL of a link, since NIL is often left out of a score, and a wrong link must count.
func (r *relinker) applyToSystem(d *corpus.Document, report *Report) *corpus.Document {
	return (&relinking{r, revision{original: d}, d, report, true}).run()
}

func (w *relinking) run() *corpus.Document {
	d := w.d
	for i := 0; i < len(d.Mentions); i++ {
		if joined := w.joinCoarser(i); joined > 0 {
			i += joined - 1
			continue
		}
		if w.splitFiner(i) {
			continue
		}
		for j, a := range d.Mentions[i].Annotations {
			if kind := d.Kind(a); kind == corpus.Linked {
				w.relink(i, j)
			} else if kind == corpus.NIL {
				w.ground(i, j)
			}
		}
	}
	return w.result()
}

// setRefs repoints an annotation, which keeps the types that it had from a local node.
func (w *relinking) setRefs(i, j int, refs ...string) {
	a := &w.mention(i).Annotations[j]
	a.Classes = w.d.Types(*a)
	a.SetRefs(refs...)
	if w.algorithm > 1 {
		a.Node.Props = slices.DeleteFunc(slices.Clone(a.Node.Props),
			func(p rdf.Prop) bool { return p.Predicate == taSource })
	}
}

// taSource names the knowledge base of an annotation's link.
const taSource = "http://www.w3.org/2005/11/its/rdf#taSource"

func arrow(from, to string) string { return corpus.Display(from) + " → " + corpus.Display(to) }

func (w *relinking) relink(i, j int) {
	m := w.d.Mentions[i]
	links := w.d.Links(m.Annotations[j])
	var refs []string
	for _, link := range links {
		switch a := w.answer(link); a.Outcome {
		case kb.Moved, kb.Absorbed:
			refs = append(refs, w.spell(a.To, link))
			w.report.Note(w.called(a.Outcome), w.d, m, arrow(link, refs[len(refs)-1]))
			w.doubtDisambiguation(m, a)
		case kb.Gone:
			w.report.note(w.called(a.Outcome), w.d, m, corpus.Display(link), w.to != "")
		default:
			refs = append(refs, link)
			w.leave(m, link, a)
		}
	}
	if len(refs) == 0 && w.keepsLinks {
		return
	}
	if len(refs) == 0 {
		refs = []string{corpus.NILRef(cmp.Or(kb.Title(links[0]), corpus.ParseEntity(links[0]).ID))}
	}
	if !slices.Equal(refs, links) {
		slices.Sort(refs)
		w.setRefs(i, j, slices.Compact(refs)...)
	}
}

// spell keeps to the corpus's way of writing links, unless the lens is to change it.
func (w *relinking) spell(entity, old string) string {
	if w.to != "" {
		return entity
	}
	return kb.SpellLike(entity, old)
}

func (w *relinking) doubtDisambiguation(m corpus.Mention, a kb.Answer) {
	if a.Disambiguation {
		w.report.doubt("disambiguation", w.d, m, corpus.Display(a.To)+" is a list of entities")
	}
}

// leave lists why a link stays as it is, if there is a reason to look at it.
func (w *relinking) leave(m corpus.Mention, entity string, a kb.Answer) {
	switch a.Outcome {
	case kb.Uncovered:
		w.report.doubt(Uncovered, w.d, m, corpus.Display(entity))
	case kb.Ambiguous:
		w.report.doubt(w.called(a.Outcome), w.d, m, corpus.Display(entity)+" → "+corpus.DisplayList(a.Candidates))
	case kb.Cycle:
		w.report.doubt(w.called(a.Outcome), w.d, m, strings.ReplaceAll(corpus.DisplayList(a.Candidates), ", ", " → "))
	case kb.Split:
		var parts []string
		for _, part := range a.Parts {
			parts = append(parts, part.To)
		}
		w.report.doubt("split_undecided", w.d, m,
			"its words do not show which are "+corpus.DisplayList(slices.Compact(parts)))
	default:
		w.doubtDisambiguation(m, a)
	}
}

// ground links a NIL for which the knowledge base now has an entity. A row for its IRI wins over one for its words.
func (w *relinking) ground(i, j int) {
	m := w.d.Mentions[i]
	for _, name := range nilNames(w.d, m, m.Annotations[j]) {
		switch a := w.answer(name); a.Outcome {
		case kb.Moved, kb.Absorbed:
			w.setRefs(i, j, a.To)
			w.report.Note("grounded", w.d, m, arrow("NIL", a.To))
			w.doubtDisambiguation(m, a)
			return
		case kb.Ambiguous, kb.Cycle, kb.Split:
			w.leave(m, name, a)
			return
		}
	}
}
