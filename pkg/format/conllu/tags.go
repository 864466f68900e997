package conllu

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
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
	// stray is the first tag with no key of ours, and link the first link. Neither would be read.
	stray, link lines.Line
}

// strayTag matches a tag that stands alone, or after a key and a colon.
var strayTag = regexp.MustCompile(`^((?i:ner?|name):)?B-\p{L}{3,}$`)

func (s *tagSurvey) see(line lines.Line) {
	row := strings.TrimRight(line.Text, " \t")
	cell := strings.TrimSpace(row[strings.LastIndexAny(row, "\t")+1:])
	found := tokens.Outside
	for part := range strings.SplitSeq(cell, "|") {
		key, value, _ := strings.Cut(part, "=")
		tag, ok := tokens.ParseTag(strings.TrimSpace(value))
		s.brackets = s.brackets || strings.HasPrefix(part, entityHole+"(")
		if ok && s.key == "" && slices.Contains([]string{"name", "ne", "ner", "namedentity", "ner_tag", "bio", "entity"},
			strings.ToLower(key)) {
			s.key = key
		}
		if ok && key == s.key {
			found = tag
		}
		if s.stray.N == 0 && strings.Contains(part, "B-") && strayTag.MatchString(part) {
			s.stray = lines.Line{N: line.N, Text: strings.Clone(part)}
		}
		if s.link.N == 0 && lines.HoldsLink(key, strings.TrimPrefix(value, "B-")) && !isWordsKey(key) {
			s.link = lines.Line{N: line.N, Text: strings.Clone(part)}
		}
	}
	s.tags.See(found)
}

// isWordsKey reports whether a key in MISC has a form of the word, which may well be Q1.
func isWordsKey(key string) bool {
	return slices.Contains([]string{"correctform", "translit", "ltranslit", "gloss", "lemma", "mseg"}, strings.ToLower(key))
}

// refusal is the error for a file with annotation in MISC that would be passed over, or nil.
func (s *tagSurvey) refusal(file string) error {
	switch {
	case s.brackets:
	case s.link.N > 0:
		return problem.At(problem.Place{File: file, Line: s.link.N}, "%s looks like a link, which only Entity= brackets can have", s.link.Text).
			Hint("convert the file to those, or to CoNLL columns of tokens, tags and links")
	case s.stray.N > 0 && s.key == "":
		return problem.At(problem.Place{File: file, Line: s.stray.N}, "%s looks like a tag, and has no key", s.stray.Text).
			Hint("write each tag in MISC as in NER=B-PER")
	}
	return nil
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
