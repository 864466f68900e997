package conll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

var codec = &corpus.Codec{
	Name: note, Notes: []string{note, spellingNote}, ByToken: true, Facts: factsOf, Store: store, Fields: keeper.Fields,
}

var keeper = tokens.Keeper{
	Note: note, SpellingNote: spellingNote, Columns: furtherColumns,
	Attaches: func(line string) corpus.AnchorKind {
		if _, named := documentID(line); named || isMark(line) {
			return corpus.OnDocument
		}
		return corpus.OnSentence
	},
}

const rolesMark = ", roles "

// parseShape reads what shape.String wrote.
func parseShape(settings string) (s shape, ok bool) {
	settings, roles, _ := strings.Cut(settings, rolesMark)
	s.roles, s.blank, _ = strings.Cut(roles, " ")
	_, err := fmt.Sscanf(settings, shapeFormat, &s.scheme, &s.word, &s.tag, &s.width, &s.joint)
	return s, err == nil && min(s.word, s.tag) >= 0 && max(s.word, s.tag) < s.width && s.width < lines.MaxCells
}

// blankIn returns the cell that says nothing in a column.
func (s shape) blankIn(column int) string {
	switch role := s.role(column); {
	case role == noRole:
		return "_"
	case isTagRole(role):
		return "O"
	}
	return s.blank
}

// furtherColumns numbers the cells beside the token and its tag as the file does.
func furtherColumns(settings string, _ []string) (lines.Columns, int) {
	s, ok := parseShape(settings)
	if !ok {
		s = shape{tag: 1, width: 2}
	}
	var columns []lines.Column
	for i := range s.width {
		if i != s.word && i != s.tag {
			columns = append(columns, lines.Column{Name: lines.Numbered(i + 1).Name, Blank: s.blankIn(i)})
		}
	}
	return lines.Listed(columns, s.width+1), len(columns)
}

// Two files that differ in their scheme say the same. Those that differ in their columns do not.
const (
	columnsKey    = "columns"
	columnsFormat = "token in %d, tag in %d of %d"
)

func factsOf(d *corpus.Document) []corpus.Fact {
	_, facts := keeper.Facts(d)
	s, ok := parseShape(tokens.Settings(d, note))
	if !ok {
		return facts
	}
	facts[0].Value = string(s.scheme) + " " + s.joint
	columns := fmt.Sprintf(columnsFormat, s.word+1, s.tag+1, s.width) + s.rolesEnding()
	return append(append(facts, corpus.Fact{Key: columnsKey, Value: columns}), s.mentionFacts(d)...)
}

func store(d *corpus.Document, facts []corpus.Fact) {
	withKey := func(key string) int {
		return slices.IndexFunc(facts, func(f corpus.Fact) bool { return f.Key == key && len(f.On) == 0 })
	}
	if i, j := withKey(tokens.SettingsKey), withKey(columnsKey); i >= 0 && j >= 0 {
		var s shape
		_, _ = fmt.Sscanf(facts[j].Value, columnsFormat, &s.word, &s.tag, &s.width) // parseShape judges the result
		scheme, joint, _ := strings.Cut(facts[i].Value, " ")
		_, roles, _ := strings.Cut(facts[j].Value, rolesMark)
		roles, blank, _ := strings.Cut(roles, " ")
		facts[i].Value = shape{tokens.Scheme(scheme), s.word - 1, s.tag - 1, s.width, joint, roles, blank}.String()
	}
	sheet, settings := keeper.Sheet(d, facts)
	keeper.Store(d, sheet, settings, facts)
	storeMentions(d, facts)
}
