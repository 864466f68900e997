package facts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Set returns a copy of d in which a field has a value at each of some spans; "" removes it. The
// field is one of the mention there, else of its tokens or its sentence. With no spans it is the document's.
func Set(d *corpus.Document, spans []corpus.Span, key, value string) (*corpus.Document, error) {
	if strings.ContainsFunc(key+value, unicode.IsControl) {
		return nil, problem.New("a field cannot hold a tab or a line end").Hint("put a space in its place")
	}
	s := setter{d: d, all: Of(d), key: key}
	s.layout, _ = d.Layout()
	wanted, err := s.placesOf(spans)
	if err != nil {
		return nil, err
	}
	for i, j := range Match(wanted, s.all, true) {
		if j >= 0 {
			wanted[i] = s.all[j]
		}
		wanted[i].Value, wanted[i].To = value, nil
	}
	all := overlaid(s.all, wanted)
	if value == "" {
		removed := map[Subject]bool{}
		for _, f := range wanted {
			removed[SubjectOf(f)] = true
		}
		all = slices.DeleteFunc(all, func(f corpus.Fact) bool { return removed[SubjectOf(f)] })
	}
	result := d.Clone()
	Store(result, all)
	return result, check(result, wanted)
}

// check reads back what was set, since a value may hold what the format's grammar gives a meaning to.
func check(d *corpus.Document, wanted []corpus.Fact) error {
	stored := Of(d)
	for i, j := range Match(wanted, stored, true) {
		f := wanted[i]
		inCell := len(f.On) > 0 && f.On[0].Kind == corpus.OnMention && codecNamed(f.Format).ByToken
		switch {
		case f.Value == "" || j < 0 && f.Value == "_":
		case j >= 0 && stored[j].Silent && f.Value != "O":
			return problem.New("%s only spells what gild knows of the mention or the document", f.Key).
				Hint("change that with `gild edit relink`, `type`, `span` or `text`")
		case j < 0, len(stored[j].To) == 0 && stored[j].Value != f.Value, inCell && strings.ContainsAny(f.Value, "()[]|"):
			return problem.New("%s cannot hold %q in the field %s", f.Format, f.Value, f.Key).
				Hint("spell the value as the file would, with the format's own escapes")
		}
	}
	return nil
}

type setter struct {
	d      *corpus.Document
	layout corpus.Layout
	all    []corpus.Fact
	key    string
}

// field is a corpus.Field of one format.
type field struct {
	corpus.Field
	format string
}

// fields lists what the document's formats allow, and then what it has.
func (s setter) fields() []field {
	var all []field
	for _, c := range codecsOf(s.d) {
		if c.Fields == nil {
			continue
		}
		for _, f := range c.Fields(s.d) {
			all = append(all, field{f, c.Name})
		}
	}
	seen := map[field]bool{}
	for _, f := range s.all {
		own := field{corpus.Field{Key: f.Key}, f.Format}
		if len(f.On) == 1 {
			own.On = f.On[0].Kind
		}
		if len(f.On) < 2 && !f.Silent && !f.Many && !seen[own] {
			all, seen[own] = append(all, own), true
		}
	}
	return all
}

// keyFor returns the key under which a field takes the user's, in any letter case and with or without a comment's #.
func (f field) keyFor(key string) (string, bool) {
	if prefix, open := strings.CutSuffix(f.Key, "*"); open {
		return key, strings.HasPrefix(key, prefix) && key != prefix
	}
	return f.Key, strings.EqualFold(strings.TrimLeft(f.Key, "# "), strings.TrimLeft(key, "# "))
}

// placesOf returns a fact with no value for each place that the key is to be set at.
func (s setter) placesOf(spans []corpus.Span) (wanted []corpus.Fact, err error) {
	fields := s.fields()
	if len(spans) == 0 {
		return s.placesIn(fields, func(kind corpus.AnchorKind) [][]corpus.Anchor {
			if kind != corpus.OnDocument {
				return nil
			}
			return [][]corpus.Anchor{nil}
		})
	}
	for _, span := range spans {
		found, err := s.placesIn(fields, func(kind corpus.AnchorKind) [][]corpus.Anchor { return s.anchorsAt(span, kind) })
		if err != nil {
			return nil, problem.New("at %s %w", span, err)
		}
		wanted = append(wanted, found...)
	}
	return wanted, nil
}

func (s setter) placesIn(fields []field,
	anchorsOf func(corpus.AnchorKind) [][]corpus.Anchor) (found []corpus.Fact, err error) {
	var others []string
	for _, f := range fields {
		anchors := anchorsOf(f.On)
		if len(anchors) == 0 {
			continue
		}
		key, fits := f.keyFor(s.key)
		if !fits {
			others = append(others, f.Key)
			continue
		}
		for _, on := range anchors {
			found = append(found, corpus.Fact{On: on, Key: key, Format: f.format})
		}
		return found, nil
	}
	missing := problem.New("there is no field %q", s.key)
	if len(others) == 0 {
		return nil, missing.Hint("nothing there has fields; choose a mention or a token with --text, or a document alone with --doc")
	}
	slices.Sort(others)
	return nil, missing.Hint("the fields there are %s", strings.Join(slices.Compact(others), ", "))
}

func (s setter) anchorsAt(span corpus.Span, kind corpus.AnchorKind) (anchors [][]corpus.Anchor) {
	if i, isMention := s.d.Find(span); isMention && kind == corpus.OnMention {
		for n := range s.d.Mentions[i].Annotations {
			anchors = append(anchors, []corpus.Anchor{{Span: span, Kind: kind, Annotation: n}})
		}
	}
	for _, sentence := range s.layout {
		if len(sentence) == 0 || !hull(sentence).Overlaps(span) {
			continue
		}
		if kind == corpus.OnSentence {
			anchors = append(anchors, []corpus.Anchor{{Span: hull(sentence), Kind: kind}})
		}
		for _, token := range sentence {
			if kind == corpus.OnToken && token.Overlaps(span) {
				anchors = append(anchors, []corpus.Anchor{{Span: token, Kind: kind}})
			}
		}
	}
	return anchors
}
