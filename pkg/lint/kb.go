package lint

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func knowledgeBaseRules() []Rule {
	return inGroup(KnowledgeBase,
		Rule{Name: "outside-kb", Severity: Warning, Summary: "a link leads outside the declared knowledge base",
			check: outsideKB, needs: needsDeclaredKB},
		Rule{Name: "redirected", Severity: Warning, Summary: "the entity has another name by now", check: redirected,
			needs: needsMapping, compares: true},
		Rule{Name: "deleted", Severity: Warning, Summary: "the entity is gone", check: deleted, needs: needsMapping,
			compares: true},
		Rule{Name: "disambiguation", Severity: Warning, Summary: "a link leads to a disambiguation page",
			check: disambiguation, compares: true},
		Rule{Name: "nil-has-entry", Severity: Warning, Summary: "a NIL has an entry by now", check: nilHasEntry,
			needs: needsMapping, compares: true},
	)
}

// declaredKBs returns the namespaces that knowledge_base names, as in "DBpedia 3.9" or "Wikidata and https://kb.example/".
func (r *run) declaredKBs() (namespaces []kb.Namespace) {
	name, _ := r.Meta.KnowledgeBase()
	for word := range strings.FieldsSeq(name) {
		word = strings.Trim(word, ",;()")
		if lower := strings.ToLower(word); strings.Contains(word, "://") || lower == "dbpedia" || lower == "wikidata" ||
			lower == "wikipedia" {
			if n, err := kb.ParseNamespace(word); err == nil {
				namespaces = append(namespaces, n)
			}
		}
	}
	return namespaces
}

func needsDeclaredKB(r *run) string {
	switch name, _ := r.Meta.KnowledgeBase(); {
	case name == "":
		return "no knowledge_base is declared"
	case len(r.declaredKBs()) == 0:
		return "knowledge_base names neither DBpedia, Wikipedia, Wikidata nor the start of its IRIs"
	}
	return ""
}

func needsMapping(r *run) string {
	if len(r.KB) == 0 {
		return "no mapping or dump is given (--kb)"
	}
	return ""
}

// within reports whether a link is in a knowledge base. "DBpedia" and "Wikipedia" stand for all their languages.
func within(n kb.Namespace, link string) bool {
	if e := corpus.ParseEntity(link); n == rdf.DBR || n.Name() == "Wikipedia" {
		return strings.HasPrefix(e.KB, "wikipedia:") || e.KB == "" && !rdf.IsAbsolute(link)
	}
	return n.Holds(link)
}

func outsideKB(p *pass) {
	namespaces := p.declaredKBs()
	name, _ := p.Meta.KnowledgeBase()
	for m := range p.sound() {
		inside := func(link string) bool {
			return slices.ContainsFunc(namespaces, func(n kb.Namespace) bool { return within(n, link) })
		}
		if len(m.links) > 0 && !slices.ContainsFunc(m.links, inside) {
			p.report(m, nil, "%s is not in %s", corpus.DisplayList(m.links), name)
		}
	}
}

// knowledge is what the mappings say about the corpus's entities.
type knowledge struct {
	mapping *kb.Mapping
	// entries holds the entity whose title is a NIL's words.
	entries map[string]string
}

func (r *run) consultKB(ctx context.Context) (k knowledge, err error) {
	if len(r.KB) == 0 || r.index == nil {
		return k, nil
	}
	entities := slices.Collect(maps.Keys(r.index.links))
	for id := range r.index.nilNames {
		if nilName(id) != "" {
			entities = append(entities, id)
		}
	}
	k.entries = map[string]string{}
	for words, use := range r.index.names {
		if use.nils > 0 {
			entities = append(entities, kb.NILCalled(words))
		}
	}
	sources := make([]kb.Source, len(r.KB))
	for i, file := range r.KB {
		sources[i] = file
		if err := file.Each(ctx, func(row kb.Row) error { k.noteTitles(row, r.index); return nil }); err != nil {
			return k, err
		}
	}
	k.mapping, err = kb.Gather(ctx, slices.AppendSeq(entities, maps.Values(k.entries)), "", sources...)
	return k, err
}

// noteTitles keeps the entities of a row that are called as a NIL is. One word alone, such as a surname, says too little.
func (k knowledge) noteTitles(row kb.Row, x *index) {
	for _, entity := range [...]string{row.From, row.To} {
		if entity == "" || kb.IsNIL(entity) || row.Relation == kb.Unlisted {
			continue
		}
		if title := kb.Title(entity); strings.Contains(title, " ") && x.names[title] != nil && x.names[title].nils > 0 {
			k.entries[strings.Clone(title)] = strings.Clone(entity)
		}
	}
}

// eachLink calls check with what has become of each link. A fix can only be offered for a mention's one link.
func (p *pass) eachLink(check func(m *mention, link string, now kb.Answer, fix func(string) *Fix)) {
	for m := range p.sound() {
		for _, link := range m.links {
			now := kb.Answer{To: link}
			if p.knowledge.mapping != nil {
				now = p.knowledge.mapping.Follow(link)
			}
			check(m, link, now, func(to string) *Fix {
				if len(m.links) > 1 {
					return nil
				}
				return relink(m, to)
			})
		}
	}
}

func redirected(p *pass) {
	p.eachLink(func(m *mention, link string, now kb.Answer, fix func(string) *Fix) {
		switch now.Outcome {
		case kb.Moved, kb.Absorbed:
			p.report(m, fix(kb.SpellLike(now.To, link)), "%s now leads to %s", corpus.Display(link), corpus.Display(now.To))
		case kb.Ambiguous:
			p.report(m, nil, "%s now leads to several entities: %s", corpus.Display(link),
				corpus.DisplayList(now.Candidates))
		case kb.Cycle:
			p.report(m, nil, "the redirects of %s come to no end: %s", corpus.Display(link),
				corpus.DisplayList(now.Candidates))
		case kb.Split:
			p.report(m, nil, "%s has been split into %d entities", corpus.Display(link), len(now.Parts))
		case kb.Uncovered, kb.Stays, kb.Gone:
		}
	})
}

func deleted(p *pass) {
	p.eachLink(func(m *mention, link string, now kb.Answer, fix func(string) *Fix) {
		if now.Outcome == kb.Gone {
			p.report(m, fix(corpus.NILRef(m.words)), "%s is gone from the knowledge base", corpus.Display(link))
		}
	})
}

func disambiguation(p *pass) {
	for m := range p.sound() {
		for _, link := range m.links {
			if strings.Contains(link, "disambiguation") && strings.HasSuffix(kb.Title(link), "(disambiguation)") ||
				p.knowledge.mapping != nil && p.knowledge.mapping.Follow(link).Disambiguation {
				p.report(m, nil, "%s is a disambiguation page, and names no entity", corpus.Display(link))
			}
		}
	}
}

func nilHasEntry(p *pass) {
	for m := range p.sound() {
		if m.kind != corpus.NIL {
			continue
		}
		titled := p.knowledge.entries[m.words]
		for _, asked := range slices.Concat(m.nils, []string{kb.NILCalled(m.words), titled}) {
			now := p.knowledge.mapping.Follow(asked)
			if asked != "" && !now.Disambiguation &&
				(now.Outcome == kb.Moved || now.Outcome == kb.Stays && asked == titled) && !kb.IsNIL(now.To) {
				to := p.index.spellLikeCorpus(now.To)
				p.report(m, relink(m, to), "it is NIL, but the knowledge base has %s", corpus.Display(to))
				break
			}
		}
	}
}

// spellLikeCorpus puts an entity, which may be a bare title, into the namespace of the corpus's first link.
func (x *index) spellLikeCorpus(entity string) string {
	if !rdf.IsAbsolute(entity) && corpus.ParseEntity(entity).KB == "" &&
		strings.HasPrefix(corpus.ParseEntity(x.firstLink).KB, "wikipedia:") {
		parts := strings.SplitN(x.firstLink, "/", 5)
		return kb.Namespace(strings.TrimSuffix(x.firstLink, parts[len(parts)-1])).Spell(entity)
	}
	return kb.SpellLike(entity, x.firstLink)
}
