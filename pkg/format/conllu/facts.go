package conllu

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, spellingNote, emptyNote}, ByToken: true,
	Facts: factsOf, Store: store, Rename: rename, Fields: settable,
}

const (
	headKey, depsKey, miscKey = "HEAD", "DEPS", "MISC"
	emptyNodesKey             = "empty nodes at its edges"
)

var wordColumns = lines.Listed([]lines.Column{
	{Name: "ID", Silent: true}, {Name: "FORM", Silent: true},
	{Name: "LEMMA", Blank: "_"}, {Name: "UPOS", Blank: "_"}, {Name: "XPOS", Blank: "_"}, {Name: "FEATS", Blank: "_"},
	{Name: headKey, Blank: "_"}, {Name: "DEPREL", Blank: "_"}, {Name: depsKey, Blank: "_"}, {Name: miscKey, Blank: "_"},
}, width+1)

var keeper = tokens.Keeper{
	Note: note, SpellingNote: spellingNote,
	Columns: func(string, []string) (lines.Columns, int) { return wordColumns, width },
	Attaches: func(line string) corpus.AnchorKind {
		key, _ := lines.Comment(line)
		switch {
		case !strings.HasPrefix(line, "#"):
			return corpus.OnToken
		case strings.HasPrefix(key, "newdoc"), strings.HasPrefix(key, "global."), strings.HasPrefix(key, "meta::"):
			return corpus.OnDocument
		}
		return corpus.OnSentence
	},
}

// bracketColumns describes the fields of a bracket, as "# global.Entity" names them.
func bracketColumns(names string) (lines.Columns, int) {
	modelled := fieldsOf(names)
	var columns []lines.Column
	for i, name := range strings.Split(names, "-") {
		columns = append(columns, lines.Column{Name: name, Silent: i == modelled.label || i == modelled.link})
	}
	return lines.Listed(columns, len(columns)+1), len(columns)
}

func factsOf(d *corpus.Document) []corpus.Fact {
	sheet, kept := keeper.Facts(d)
	numbering := numberingOf(sheet)
	facts := make([]corpus.Fact, 0, len(kept))
	for _, f := range kept {
		switch {
		case f.Key == miscKey:
			facts = appendMisc(facts, f)
		case f.Key+" =" == textHole && f.Value == "": // the writer fills it in
			f.Silent = true
			facts = append(facts, f)
		default:
			if anchored, stands := numbering.anchor(f); stands {
				facts = append(facts, anchored)
			}
		}
	}
	columns, _ := bracketColumns(cmp.Or(tokens.Settings(d, note), writtenFields))
	for at, a := range d.Anchored() {
		if a.Note(note) == "" {
			continue
		}
		for _, f := range columns.Facts(nil, at, strings.Split(a.Note(note), "-"), 0) {
			if f.Key == columns(0).Name {
				f.Groups = []string{clusterOf(f.Value)}
			}
			facts = append(facts, numbering.anchorWithin(f))
		}
		if nodes := a.Note(emptyNote); nodes != "" {
			facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: emptyNodesKey, Value: nodes, Silent: true})
		}
	}
	return facts
}

// clusterOf returns the id of an entity, without the [1/2] of a discontinuous mention.
func clusterOf(id string) string {
	cluster, _, _ := strings.Cut(id, "[")
	return cluster
}

// appendMisc makes a fact of each part of a MISC cell, under a key such as MISC.Lang.
func appendMisc(facts []corpus.Fact, cell corpus.Fact) []corpus.Fact {
	for part := range strings.SplitSeq(cell.Value, "|") {
		f := corpus.Fact{On: cell.On, Key: miscKey + ".", Value: part, Many: true}
		if name, value, named := strings.Cut(part, "="); named && name != "" {
			f = corpus.Fact{On: cell.On, Key: miscKey + "." + name, Value: value, Silent: part == entityHole ||
				part == noSpace}
		}
		if namesClusters(f) {
			f.Groups = namedClusters(f.Value)
		}
		facts = append(facts, f)
	}
	return facts
}

const noSpace = "SpaceAfter=No"

// namesClusters reports whether a fact is a list of links between entities, as in Bridge=e1<e2:part,e3<e2.
func namesClusters(f corpus.Fact) bool {
	return f.Key == miscKey+".Bridge" || f.Key == miscKey+".SplitAnte" || f.Key == miscKey+".Split"
}

func namedClusters(value string) (ids []string) {
	for pair := range strings.SplitSeq(value, ",") {
		pair, _, _ = strings.Cut(pair, ":")
		ids = append(ids, strings.Split(pair, "<")...)
	}
	return ids
}

func rename(f corpus.Fact, to func(string) string) corpus.Fact {
	if len(f.Groups) == 0 {
		return f
	}
	if !namesClusters(f) {
		f.Value = to(f.Groups[0]) + strings.TrimPrefix(f.Value, f.Groups[0])
		return f
	}
	pairs := strings.Split(f.Value, ",")
	for i, pair := range pairs {
		ids := namedClusters(pair)
		rest := pair[len(strings.Join(ids, "<")):]
		for j, id := range ids {
			ids[j] = to(id)
		}
		pairs[i] = strings.Join(ids, "<") + rest
	}
	f.Value = strings.Join(pairs, ",")
	return f
}

func store(d *corpus.Document, facts []corpus.Fact) {
	numbering := numberingOf(tokens.Of(d, "", nil))
	facts = joinMisc(numbering.spell(withoutLooseLinks(facts)))
	sheet, settings := keeper.Sheet(d, facts)
	for i, row := range sheet.Rows {
		if len(row.Cells) == width && !sheet.Closes(i) && !numbering.inMultiword(sheet, i) {
			row.Cells[misc] = withPart(row.Cells[misc], noSpace, sheet.Glued(i))
		}
	}
	keeper.Store(d, sheet, settings, facts)
	columns, _ := bracketColumns(cmp.Or(settings, writtenFields))
	for at, own := range corpus.ByAnnotation(facts) {
		a := d.AnnotationAt(at)
		a.SetNote(note, strings.Join(columns.Cells(own, 0), "-"))
		if i := slices.IndexFunc(own, func(f corpus.Fact) bool { return f.Key == emptyNodesKey }); i >= 0 {
			a.SetNote(emptyNote, own[i].Value)
		}
	}
}

// withoutLooseLinks drops the links between entities of which one has lost its last mention.
func withoutLooseLinks(facts []corpus.Fact) []corpus.Fact {
	known := map[string]bool{}
	for _, f := range facts {
		if len(f.Groups) > 0 && !namesClusters(f) {
			known[f.Groups[0]] = true
		}
		if _, brackets, ok := strings.Cut(f.Value, entityHole+"("); ok { // an empty node may be a mention
			for bracket := range strings.SplitSeq(brackets, "(") {
				known[clusterOf(idOf(bracket))] = true
			}
		}
	}
	isLoose := func(pair string) bool {
		return slices.ContainsFunc(namedClusters(pair), func(id string) bool { return !known[id] })
	}
	for i, f := range facts {
		if namesClusters(f) {
			facts[i].Value = strings.Join(slices.DeleteFunc(strings.Split(f.Value, ","), isLoose), ",")
		}
	}
	return slices.DeleteFunc(facts, func(f corpus.Fact) bool { return namesClusters(f) && f.Value == "" })
}

// joinMisc is the inverse of appendMisc.
func joinMisc(facts []corpus.Fact) []corpus.Fact {
	joined, cellOf := make([]corpus.Fact, 0, len(facts)), map[corpus.Anchor]int{}
	for _, f := range facts {
		name, isPart := strings.CutPrefix(f.Key, miscKey+".")
		if !isPart {
			joined = append(joined, f)
			continue
		}
		part := f.Value
		if name != "" {
			part = name + "=" + f.Value
		}
		if i, begun := cellOf[f.On[0]]; begun {
			joined[i].Value += "|" + part
			continue
		}
		cellOf[f.On[0]] = len(joined)
		joined = append(joined, corpus.Fact{On: f.On, Key: miscKey, Value: part})
	}
	return joined
}

func withPart(cell, part string, wanted bool) string {
	parts := strings.Split(cell, "|")
	if slices.Contains(parts, part) == wanted {
		return cell
	}
	parts = slices.DeleteFunc(parts, func(p string) bool { return p == part || p == "_" })
	if wanted {
		parts = append(parts, part)
	}
	return cmp.Or(strings.Join(parts, "|"), "_")
}

func settable(d *corpus.Document) []corpus.Field {
	if d.Note(note) == "" {
		return nil
	}
	columns, n := bracketColumns(tokens.Settings(d, note))
	all := slices.Concat(columns.Fields(n, corpus.OnMention), wordColumns.Fields(misc, corpus.OnToken))
	return append(all, corpus.Field{Key: miscKey + ".*", On: corpus.OnToken})
}
