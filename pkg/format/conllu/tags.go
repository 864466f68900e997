package conllu

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
)

// miscTags is how a treebank with no brackets has its entities: as a tag under a key in MISC, such as name=B-PER.
type miscTags struct {
	key    string
	scheme tokens.Scheme
}

// tagsIn reads the settings of such a document: "tags", the key and the scheme.
func tagsIn(settings string) (miscTags, bool) {
	if parts := strings.Fields(settings); len(parts) == 3 && parts[0] == "tags" {
		return miscTags{parts[1], tokens.Scheme(parts[2])}, true
	}
	return miscTags{}, false
}

// tagSurvey finds them.
type tagSurvey struct {
	key      string
	tags     tokens.Survey
	brackets bool
}

func (s *tagSurvey) see(line string) {
	cell := line[strings.LastIndexAny(line, "\t")+1:]
	found := tokens.Outside
	for part := range strings.SplitSeq(cell, "|") {
		key, value, _ := strings.Cut(part, "=")
		tag, ok := tokens.ParseTag(strings.TrimSpace(value))
		s.brackets = s.brackets || strings.HasPrefix(part, entityHole+"(")
		if ok && s.key == "" && slices.Contains([]string{"name", "ne", "ner", "namedentity", "ner_tag", "bio"},
			strings.ToLower(key)) {
			s.key = key
		}
		if ok && key == s.key {
			found = tag
		}
	}
	s.tags.See(found)
}

func (s *tagSurvey) settings() string {
	if s.key == "" || s.brackets {
		return ""
	}
	return "tags " + s.key + " " + string(s.tags.Scheme())
}

// marks reads the mentions, and leaves O in their cells.
func (t miscTags) marks(s tokens.Sheet, c lines.Chunk) (marks []lines.Mark) {
	tags := slices.Repeat([]tokens.Tag{tokens.Outside}, len(s.Rows))
	for i, row := range s.Rows {
		for part := range strings.SplitSeq(row.Cells[misc], "|") {
			value, keyed := strings.CutPrefix(part, t.key+"=")
			if tag, ok := tokens.ParseTag(value); keyed && ok {
				tags[i], row.Cells[misc] = tag, t.with(row.Cells[misc], tokens.Outside)
			}
		}
	}
	for _, run := range s.Runs(tags, t.scheme, c) {
		marks = append(marks, s.Mark(run))
	}
	return marks
}

// with puts a tag into a MISC cell. One that has none stays so outside mentions.
func (t miscTags) with(cell string, tag tokens.Tag) string {
	parts := slices.DeleteFunc(strings.Split(cell, "|"), func(part string) bool { return part == "_" })
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, t.key+"=") })
	switch {
	case i >= 0:
		parts[i] = t.key + "=" + tag.String()
	case tag == tokens.Outside:
		return cell
	default:
		parts = append(parts, t.key+"="+tag.String())
	}
	return strings.Join(parts, "|")
}

// fill writes the tags of a document's mentions into its sheet.
func (t miscTags) fill(s *tokens.Sheet, losses lines.Losses) {
	var runs []tokens.Run
	for _, r := range s.FlatRanges(losses.Items(lines.Types), losses) {
		runs = append(runs, tokens.RunOf(r, true))
	}
	for i, tag := range s.Tags(runs, t.scheme) {
		if len(s.Rows[i].Cells) != width {
			s.Rows[i].Cells = newRow(*s, i)
		}
		s.Rows[i].Cells[misc] = t.with(s.Rows[i].Cells[misc], tag)
	}
}
