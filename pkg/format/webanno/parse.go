package webanno

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// A document's settings say whether the lines of its file end with a tab.
const tabEnded, plainEnded = "tab", "plain"

// maxGap bounds the white space that two offsets can ask for between sentences.
const maxGap = 1 << 12

// unit is a token, or a part of one that has a line of its own.
type unit struct {
	corpus.Span
	address string
	cells   []string
	line    int
}

// reading is the state of parse.
type reading struct {
	tokens.Builder
	schema
	chunk lines.Chunk
	units []unit
	// rest is the text of the sentence after the last token, whose stated offsets are stated.
	rest     string
	stated   corpus.Span
	word     string
	inText   bool
	settings string
}

func parse(c lines.Chunk) (*corpus.Document, error) {
	r := &reading{schema: schemaOf(c.Texts()), chunk: c, settings: plainEnded}
	for _, line := range c.Lines {
		content, isText := strings.CutPrefix(line.Text, textPrefix)
		switch {
		case isText && r.inText:
			r.rest += "\n" + unescape(content)
		case isText:
			r.EndSentence()
			r.rest = unescape(content)
		case lines.IsBlank(line.Text):
			r.Other("")
		case line.Text[0] == '#':
			r.Other(line.Text)
		default:
			if err := r.row(line); err != nil {
				return nil, err
			}
		}
		r.inText = isText
	}
	d := r.Document(c.Name)
	marks, keys := r.marks()
	if err := r.refuseUnreadLinks(marks); err != nil {
		return nil, err
	}
	c.Add(d, marks)
	d.SetNote(relationsNote, r.relationLines(keys))
	r.Store(d, note, r.settings)
	lines.KeepSpelling(d, spellingNote, c.Texts(), render(d, format.WriteOptions{}))
	return d, nil
}

func units16(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func (r *reading) row(line lines.Line) error {
	cells := strings.Split(strings.TrimRight(line.Text, "\t "), "\t")
	from, to, _ := strings.Cut(delimited.At(cells, 1), "-")
	begin, beginOK := lines.Number(from)
	end, endOK := lines.Number(to)
	isPart := strings.Contains(cells[0], ".")
	if !beginOK || !endOK || len(cells) != 3+r.width && (r.width > 0 || len(cells) > 4) || isPart && len(r.Rows) == 0 {
		return problem.At(r.chunk.Place(line.N), "%.80q is not a token with the %d columns that the header declares",
			line.Text, r.width).
			Hint("a line has sentence-token, start-end, the word and a cell for each feature, with tabs between")
	}
	if strings.HasSuffix(line.Text, "\t") {
		r.settings = tabEnded
	}
	u, kept := unit{address: cells[0], cells: cells[min(3, len(cells)):], line: line.N}, make([]string, r.width)
	copy(kept, u.cells)
	for _, l := range append([]layer{r.entities}, r.relations...) {
		if l.name != "" {
			clear(kept[l.first:][:l.width()])
		}
	}
	if isPart {
		token, word := &r.Rows[len(r.Rows)-1], text.New(r.word)
		s := text.UTF16.Ruler(word).Convert(corpus.Span{Begin: max(0, begin-r.stated.Begin),
			End: max(0, end-r.stated.Begin)})
		s.Begin, s.End = min(s.Begin, word.Len()), min(s.End, word.Len())
		token.Cells = append(append(token.Cells, strconv.Itoa(s.Begin), strconv.Itoa(s.End)), kept...)
		u.Span = corpus.Span{Begin: token.Begin + s.Begin, End: token.Begin + s.End}
	} else {
		r.token(delimited.At(cells, 2), corpus.Span{Begin: begin, End: end}, line.N, kept)
		u.Span = r.Rows[len(r.Rows)-1].Span
	}
	r.units = append(r.units, u)
	return nil
}

// token finds a token in its sentence's text, so that offsets in the wrong unit do no harm.
func (r *reading) token(spelt string, stated corpus.Span, line int, kept []string) {
	word, opens := unescape(spelt), r.Space() != " "
	if !strings.Contains(r.rest, word) && strings.Contains(r.rest, spelt) {
		word = spelt
	}
	gap, rest, found := strings.Cut(r.rest, word)
	if found {
		r.rest = rest
	}
	distance := max(0, min(stated.Begin-r.stated.End, maxGap))
	if !found {
		gap = strings.Repeat(" ", distance)
		r.chunk.Warnings.Add("offsets do not match their words", r.chunk.Place(line),
			"the token %q is not in its sentence's #Text; it is put at its offsets", word)
	} else if opens {
		gap = strings.Repeat(" ", max(0, distance-units16(gap))) + gap
	}
	if found && (units16(word) != stated.Len() || units16(gap) != distance) {
		r.chunk.Warnings.Add("offsets do not match their words", r.chunk.Place(line),
			"%s is not where %q stands in UTF-16 units; its place in #Text counts", stated, word)
	}
	r.Add(gap, word, line, kept)
	r.stated, r.word = stated, word
}

// marks gathers the entities. It also returns the key of each that has no id, by its unit's address.
func (r *reading) marks() ([]lines.Mark, map[string]string) {
	var marks []lines.Mark
	var features [][]string
	byKey, keys := map[string]int{}, map[string]string{}
	for _, u := range r.units {
		for column := range r.entities.width() {
			for n, v := range valuesOf(delimited.At(u.cells, r.entities.first+column)) {
				key := cmp.Or(v.id, "@"+u.address+"/"+strconv.Itoa(n))
				i, known := byKey[key]
				if !known && r.entities.name != "" {
					i, byKey[key] = len(marks), len(marks)
					marks, features = append(marks, lines.Mark{Span: u.Span, Line: u.line}),
						append(features, make([]string, 1+r.entities.width()))
					features[i][0] = cmp.Or(v.id, "@"+strconv.Itoa(i))
					if v.id == "" {
						keys[u.address] = features[i][0]
					}
				} else if !known {
					continue
				}
				marks[i].Begin, marks[i].End = min(marks[i].Begin, u.Begin), max(marks[i].End, u.End)
				features[i][1+column] = cmp.Or(features[i][1+column], v.spelt)
			}
		}
	}
	for i := range marks {
		marks[i].Refs, marks[i].Classes = r.meaning(features[i][1:])
		marks[i].SetNote(note, strings.Join(features[i], "\t"))
	}
	return marks, keys
}

// refuseUnreadLinks looks for links in a layer whose header names no feature for them.
func (r *reading) refuseUnreadLinks(marks []lines.Mark) error {
	if r.link >= 0 {
		return nil
	}
	for _, m := range marks {
		for i, value := range strings.Split(m.Note(note), "\t")[1:] {
			if name := delimited.At(r.entities.features, i); strings.Contains(value, "://") && lines.HoldsLink(name, value) {
				return problem.At(r.chunk.Place(m.Line), "the feature %s looks like a link, and gild does not know its name", name).
					Hint("call it identifier in the header's #T_SP line, or export the project as XMI")
			}
		}
	}
	return nil
}

func (r *reading) relationLines(keys map[string]string) string {
	var out []string
	for _, u := range r.units {
		for _, l := range r.relations {
			last := l.first + l.width() - 1
			for n, source := range valuesOf(u.cells[last]) {
				from, to, _ := strings.Cut(source.id, "_")
				if from == "" || from == "0" {
					from = keys[source.spelt]
				}
				if to == "" || to == "0" {
					to = keys[u.address]
				}
				fields := []string{strconv.Itoa(l.first), from, to}
				for _, cell := range u.cells[l.first:last] {
					spelt := append(valuesOf(cell), slices.Repeat([]value{{spelt: "*"}}, n+1)...)[n].spelt
					fields = append(fields, spelt)
				}
				out = append(out, strings.Join(fields, "\t"))
			}
		}
	}
	return strings.Join(out, "\n")
}
