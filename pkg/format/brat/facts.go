package brat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, fragmentsNote}, Facts: factsOf, Store: store, Rename: rename,
	Fields: func(d *corpus.Document) []corpus.Field {
		if d.Note(note) == "" {
			return nil
		}
		return []corpus.Field{{Key: "*", On: corpus.OnMention}}
	},
}

// The keys of facts. An attribute's is its name.
const (
	fileKey      = "file"
	idKey        = "id"
	noteKey      = "note"
	fragmentsKey = "fragments"
	// flagValue is that of an attribute which has none.
	flagValue = "yes"
)

// statement is a line of an .ann other than a span's: its id, the words of its second cell, and the rest.
type statement struct {
	id     string
	fields []string
	rest   []string
}

func statementOf(line string) statement {
	cells := strings.Split(line, "\t")
	return statement{cells[0], strings.Split(delimited.At(cells, 1), " "), cells[min(2, len(cells)):]}
}

func (s statement) String() string {
	return strings.Join(append([]string{s.id, strings.Join(s.fields, " ")}, s.rest...), "\t")
}

// eachID calls use with each id that a statement may name, and puts what that returns in its place.
func (s statement) eachID(use func(id string) string) {
	for i, field := range s.fields {
		onlyTarget := s.id != "" && strings.Contains("NAM#", s.id[:1])
		if onlyTarget && i != 1 || i == 0 && !strings.HasPrefix(s.id, "E") {
			continue
		}
		role := field[:strings.LastIndexByte(field, ':')+1]
		s.fields[i] = role + use(field[len(role):])
	}
}

// resolver finds the mentions that the lines of an .ann are about.
type resolver struct {
	lines    map[string]string
	mentions map[string]corpus.Anchor
	// facts is nil for a line that names a mention which is gone, or that is being resolved.
	facts map[string]*corpus.Fact
}

func factsOf(d *corpus.Document) []corpus.Fact {
	var facts []corpus.Fact
	if d.Note(note) != "" {
		facts = append(facts, corpus.Fact{Key: fileKey, Silent: true})
	}
	kept := strings.FieldsFunc(d.Note(note), func(r rune) bool { return r == '\n' })
	r := resolver{map[string]string{}, map[string]corpus.Anchor{}, map[string]*corpus.Fact{}}
	for _, line := range kept {
		id, _, _ := strings.Cut(line, "\t")
		r.lines[id] = line
	}
	for at, a := range d.Anchored() {
		if _, taken := r.mentions[a.Note(note)]; !taken {
			r.mentions[a.Note(note)] = at
		}
	}
	for _, line := range kept {
		if f := r.resolve(line); f != nil {
			facts = append(facts, *f)
		}
	}
	return appendFragments(facts, d)
}

func (r resolver) resolve(line string) *corpus.Fact {
	if f, seen := r.facts[line]; seen {
		return f
	}
	r.facts[line] = nil
	if line[0] == 'T' {
		if at, exists := r.mentions[line]; exists {
			r.facts[line] = &corpus.Fact{On: []corpus.Anchor{at}, Key: idKey, ID: line, Silent: true}
		}
		return r.facts[line]
	}
	s, f, stands := statementOf(line), corpus.Fact{Spelling: line}, true
	var targets []*corpus.Fact
	s.eachID(func(id string) string {
		if r.lines[id] == "" || id == "*" {
			return id
		}
		target := r.resolve(r.lines[id])
		stands = stands && target != nil
		if stands {
			f.Refs, targets = append(f.Refs, id), append(targets, target)
		}
		return corpus.Slot
	})
	if s.id != "*" {
		f.ID = s.id
	}
	if stands {
		describe(&f, s, targets)
		r.facts[line] = &f
	}
	return r.facts[line]
}

// describe gives a fact its anchors, key and value. The statement has a slot for each of its targets.
func describe(f *corpus.Fact, s statement, targets []*corpus.Fact) {
	for _, target := range targets {
		f.On = append(f.On, target.On...)
	}
	kind, letter := s.fields[0], s.id[:min(1, len(s.id))]
	switch {
	case len(f.On) == 0:
		f.Key, f.Value, f.Many = "line", strings.Join(append(s.fields, s.rest...), " "), true
		return
	case letter == "N":
		_, ref := normalisation(f.Spelling)
		f.Key, f.Value, f.Many, f.Silent = "link", ref, true, targets[0].Key == idKey
	case letter == "A" || letter == "M":
		f.Key, f.Value = kind, cmp.Or(strings.Join(s.fields[2:], " "), flagValue)
	case letter == "#":
		f.Key, f.Value = noteKey, strings.Join(s.rest, "\t")
	case letter == "E":
		f.Key, f.Value, f.Many = "event", strings.TrimSpace(strings.Join(s.fields, " ")), true
		for _, target := range targets {
			f.To = append(f.To, append(slices.Clip(target.On), f.On...)[0])
		}
		f.On = f.On[:1]
		return
	default:
		f.Key, f.Value, f.Many = "relation", kind, true
		return
	}
	if target := targets[0]; target.Key != idKey {
		name, _, _ := strings.Cut(target.Value, ":")
		f.Key += " of the " + target.Key + " " + name
	}
}

func appendFragments(facts []corpus.Fact, d *corpus.Document) []corpus.Fact {
	for at, a := range d.Anchored() {
		fragments, stated := statedFragments(at.Span, a.Note(fragmentsNote))
		if !stated {
			continue
		}
		f := corpus.Fact{On: []corpus.Anchor{at}, Key: fragmentsKey}
		for _, s := range fragments {
			f.To = append(f.To, corpus.Anchor{Span: s, Kind: corpus.OnRange})
		}
		f.Value = strings.Join(slices.Repeat([]string{corpus.Slot}, len(f.To)), " … ")
		facts = append(facts, f)
	}
	return facts
}

func rename(f corpus.Fact, to func(string) string) corpus.Fact {
	if f.Spelling == "" {
		return f
	}
	s := statementOf(f.Spelling)
	s.eachID(func(id string) string {
		if slices.Contains(f.Refs, id) {
			return to(id)
		}
		return id
	})
	f.Spelling = s.String()
	return f
}

// writer collects the lines of an .ann.
type writer struct {
	d    *corpus.Document
	kept []string
	counter
}

// counter holds the highest number in use after each letter.
type counter map[byte]int

func (c counter) see(id string) {
	if id != "" {
		n, _ := lines.Number(id[1:])
		c[id[0]] = max(c[id[0]], n)
	}
}

func (c counter) next(letter byte) string {
	c[letter]++
	return string(letter) + strconv.Itoa(c[letter])
}

func store(d *corpus.Document, facts []corpus.Fact) {
	w := &writer{d: d, kept: []string{""}, counter: counter{}}
	for _, f := range facts {
		w.see(f.ID)
		if f.Key == idKey && f.Silent {
			d.AnnotationAt(f.On[0]).SetNote(note, f.ID)
		}
	}
	hasFile := false
	for _, f := range facts {
		switch {
		case f.Key == fragmentsKey && len(f.To) > 0:
			d.AnnotationAt(f.On[0]).SetNote(fragmentsNote, spellFragments(f))
			continue
		case f.Key == fileKey && f.Silent:
		case f.Key == idKey && f.Silent:
			w.kept = append(w.kept, f.ID)
		default:
			line := w.line(f)
			w.kept = append(w.kept, line)
		}
		hasFile = true
	}
	if hasFile {
		d.SetNote(note, cmp.Or(strings.Join(w.kept, "\n"), "\n"))
	}
}

// line spells a fact as it was read, with its id and any value that a user has set.
func (w *writer) line(f corpus.Fact) string {
	s := statementOf(f.Spelling)
	switch {
	case f.Spelling != "":
		s.id = cmp.Or(f.ID, s.id)
	case f.Key == noteKey:
		s = statement{id: w.next('#'), fields: []string{"AnnotatorNotes", w.idOf(f.On[0])}}
	default:
		s = statement{id: w.next('A'), fields: []string{lines.Label(f.Key), w.idOf(f.On[0])}}
	}
	if f.Many { // no attribute or note
		return s.String()
	}
	if s.id[0] == '#' && f.Value != strings.Join(s.rest, "\t") {
		s.rest = []string{f.Value}
	}
	if s.id[0] != '#' && f.Value != cmp.Or(strings.Join(s.fields[2:], " "), flagValue) {
		s.fields = s.fields[:2]
		if f.Value != flagValue {
			s.fields = append(s.fields, lines.Label(f.Value))
		}
	}
	return s.String()
}

// idOf returns the id of a mention, and gives one to a mention that gild has added.
func (w *writer) idOf(at corpus.Anchor) string {
	a := w.d.AnnotationAt(at)
	if a.Note(note) == "" {
		a.SetNote(note, w.next('T'))
		w.kept = append(w.kept, a.Note(note))
	}
	return a.Note(note)
}

// spellFragments fits the fragments to their mention, which may have been moved: the gaps within it stay.
func spellFragments(f corpus.Fact) string {
	span := f.On[0].Span
	fragments := slices.DeleteFunc(slices.Clone(f.To), func(a corpus.Anchor) bool { return !a.Overlaps(span) })
	if len(fragments) < 2 {
		return ""
	}
	first := slices.MinFunc(fragments, func(a, b corpus.Anchor) int { return a.Begin - b.Begin })
	last := slices.MaxFunc(fragments, func(a, b corpus.Anchor) int { return a.End - b.End })
	offsets := make([]string, len(fragments))
	for i, s := range fragments {
		if s.Begin == first.Begin {
			s.Begin = span.Begin
		}
		if s.End == last.End {
			s.End = span.End
		}
		offsets[i] = fmt.Sprint(max(s.Begin, span.Begin)-span.Begin, min(s.End, span.End)-span.Begin)
	}
	return strings.Join(offsets, ";")
}
