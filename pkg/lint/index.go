package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// variant is one of several ways in which the corpus has something, with where it first does.
type variant struct {
	value string
	// values is the same in parts, such as the links or types of a mention.
	values []string
	count  int
	first  corpus.Name
}

// variants is in order of first use, and after index.finish, of frequency.
type variants []variant

// maxVariants bounds the work for a value that is different everywhere.
const maxVariants = 64

func (v *variants) add(value string, values []string, in corpus.Name) {
	for i := range *v {
		if (*v)[i].value == value {
			(*v)[i].count++
			return
		}
	}
	if len(*v) < maxVariants {
		*v = append(*v, variant{strings.Clone(value), cloneAll(values), 1, in})
	}
}

func (v variants) sort() {
	slices.SortStableFunc(v, func(a, b variant) int { return b.count - a.count })
}

// cloneAll keeps the index from holding on to whole files.
func cloneAll(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		list[i] = strings.Clone(list[i])
	}
	return list
}

func entry[V any](m map[string]*V, key string) *V {
	v := m[key]
	if v == nil {
		v = new(V)
		m[strings.Clone(key)] = v
	}
	return v
}

// nameUse is how the corpus marks some words.
type nameUse struct {
	// links counts each entity, by its link as it is first spelt.
	links variants
	// first is the first mention with these words.
	first       corpus.Name
	refs, types []string
	count, nils int
}

// entityUse is how the corpus writes and types an entity.
type entityUse struct{ spellings, types variants }

// index is what the rules need to know about the whole corpus. It grows with the names and entities, and not with the text.
type index struct {
	names map[string]*nameUse
	// entities is keyed by corpus.EntityKey, and links by each spelling.
	entities, links map[string]*entityUse
	// nilNames holds the names of each NIL id, and nodes the copies of each local node.
	nilNames, nodes map[string]*variants
	// lengths holds, for the first word of each name, the lengths of the names in bytes, longest first.
	lengths   map[string]*[]int
	types     map[string]bool
	firstLink string
	// These hold the few entries that can give a finding, which makes them quick to ask.
	linkedAndNIL map[string]bool
	varying      map[string]*entityUse
	sharedNILs   map[string]*variants
	// wholes holds the IRIs of the texts that other documents are parts of.
	wholes map[string]bool
	// parsed is set if a document came with a parse of its own.
	parsed bool
	corefs int
	style  Followed
}

func newIndex() *index {
	return &index{
		names: map[string]*nameUse{}, entities: map[string]*entityUse{}, links: map[string]*entityUse{},
		nilNames: map[string]*variants{}, nodes: map[string]*variants{}, lengths: map[string]*[]int{},
		types: map[string]bool{}, wholes: map[string]bool{},
	}
}

func (x *index) add(p *pass) {
	for m := range p.sound() {
		if m.coref {
			x.corefs++
		}
		for _, t := range m.types {
			if !x.types[t] {
				x.types[strings.Clone(t)] = true
			}
		}
		var use *entityUse
		for _, link := range m.links {
			use = x.links[link]
			if use == nil {
				use = entry(x.entities, corpus.EntityKey(link))
				link = strings.Clone(link)
				x.links[link], x.firstLink = use, cmp.Or(x.firstLink, link)
			}
			use.spellings.add(link, nil, p.Name)
			if len(m.types) > 0 && len(m.links) == 1 {
				use.types.add(strings.Join(m.types, "\n"), m.types, p.Name)
			}
		}
		if m.isName() {
			x.addName(p, m, use)
		}
	}
	for _, n := range p.localNodes() {
		statements := statementsOf(n)
		entry(x.nodes, n.Subject.Value).add(strings.Join(statements, "\n"), statements, p.Name)
	}
	if whole, ok := p.Context.First(rdf.NIF + "broaderContext"); ok && !x.wholes[whole.Value] {
		x.wholes[strings.Clone(whole.Value)] = true
	}
	x.style.count(p)
	x.parsed = x.parsed || len(ownParse(p.Document)) > 0
}

func (x *index) addName(p *pass, m *mention, entity *entityUse) {
	use := entry(x.names, m.words)
	use.count++
	if use.count == 1 {
		use.first, use.refs, use.types = p.Name, cloneAll(m.refs()), cloneAll(m.types)
	}
	if m.kind == corpus.NIL {
		use.nils++
	} else if len(m.links) == 1 {
		use.links.add(entity.spellings[0].value, nil, p.Name)
	}
	for _, id := range m.nils {
		entry(x.nilNames, id).add(m.words, nil, p.Name)
	}
}

func (x *index) finish() {
	x.linkedAndNIL, x.varying, x.sharedNILs = map[string]bool{}, map[string]*entityUse{}, map[string]*variants{}
	for name, use := range x.names {
		use.links.sort()
		if use.nils > 0 && len(use.links) > 0 {
			x.linkedAndNIL[name] = true
		}
		if word := firstWord(name); word != "" && utf8.RuneCountInString(name) > 1 {
			if lengths := entry(x.lengths, word); !slices.Contains(*lengths, len(name)) {
				*lengths = append(*lengths, len(name))
			}
		}
	}
	for _, lengths := range x.lengths {
		slices.SortFunc(*lengths, func(a, b int) int { return b - a })
	}
	for link, use := range x.links {
		if len(use.spellings) > 1 || len(use.types) > 1 {
			use.spellings.sort()
			use.types.sort()
			x.varying[link] = use
		}
	}
	for id, v := range x.nilNames {
		v.sort()
		if len(*v) > 1 {
			x.sharedNILs[id] = v
		}
	}
	for _, v := range x.nodes {
		v.sort()
	}
}

// longest returns the longest proper name, of fewer bytes than limit, that s starts with. word is the first word of s.
func (x *index) longest(word, s string, limit int) (int, *nameUse) {
	lengths := x.lengths[word]
	for i := 0; lengths != nil && i < len(*lengths); i++ {
		n := (*lengths)[i]
		if n >= limit || n > len(s) || text.IsWordCharacter(lastRune(s[:n])) && text.IsWordCharacter(firstRune(s[n:])) {
			continue
		}
		if use := x.names[s[:n]]; use != nil && looksProper(s[:n]) {
			return n, use
		}
	}
	return 0, nil
}
