package tokens

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// TagsCodec keeps the prefixes of a mention whose tags break their scheme.
var TagsCodec = &corpus.Codec{
	Name: statedNote, Notes: []string{statedNote},
	Facts: func(d *corpus.Document) (facts []corpus.Fact) {
		for at, a := range d.Anchored() {
			if stated := a.Note(statedNote); stated != "" {
				facts = append(facts, corpus.Fact{On: []corpus.Anchor{at}, Key: "broken tags", Value: stated, Silent: true})
			}
		}
		return facts
	},
	Store: func(d *corpus.Document, facts []corpus.Fact) {
		for _, f := range facts {
			d.AnnotationAt(f.On[0]).SetNote(statedNote, f.Value)
		}
	},
}

// Keeper turns a format's sheet into facts and back: its settings, its comments and the cells of each token.
type Keeper struct {
	// Note holds the sheet, and SpellingNote, unless it is "", what lines.KeepSpelling stored.
	Note, SpellingNote string
	// Columns describes the cells of a token, and says how many there usually are. head is the lines above the first.
	Columns func(settings string, head []string) (columns lines.Columns, width int)
	// Attaches says what a line that is neither blank nor a token is about: the document, a sentence or a token.
	Attaches func(line string) corpus.AnchorKind
	// KeepBlanks is the Builder's.
	KeepBlanks bool
}

// The keys of the facts that are no cells. A comment "# name = value" has the key "# name".
const (
	SettingsKey = "settings"
	// lineKey is that of any other line.
	lineKey     = "line"
	blankKey    = "blank line"
	spellingKey = "spelling of a line"
	// trailing ends the key of a line that stands after what it is about.
	trailing = " after it"
)

// IsLine reports whether a fact is a line between the tokens.
func IsLine(f corpus.Fact) bool {
	key := strings.TrimSuffix(f.Key, trailing)
	return key == lineKey || key == blankKey || strings.HasPrefix(key, "#")
}

// Token returns the anchor of a token.
func (s Sheet) Token(i int) corpus.Anchor {
	return corpus.Anchor{Span: s.Rows[i].Span, Kind: corpus.OnToken}
}

// Sentence returns the first and last token of the sentence that holds one.
func (s Sheet) Sentence(i int) (first, last int) {
	for first = i; !s.Rows[first].Opens && first > 0; {
		first--
	}
	for last = i; !s.Closes(last); {
		last++
	}
	return first, last
}

// RowAt returns the token at which an anchor begins, or false if there is none.
func (s Sheet) RowAt(a corpus.Anchor) (int, bool) {
	i := sort.Search(len(s.Rows), func(i int) bool { return s.Rows[i].Compare(a.Span) >= 0 })
	if a.Kind != corpus.OnToken {
		i = sort.Search(len(s.Rows), func(i int) bool { return s.Rows[i].Begin >= a.Begin })
	}
	return i, i < len(s.Rows)
}

// Head returns the lines above the first token.
func (s Sheet) Head() []string {
	if len(s.Rows) == 0 {
		return s.After
	}
	return s.Rows[0].Before
}

// Facts returns a document's sheet and its facts. There are none if it did not come in the format.
func (k Keeper) Facts(d *corpus.Document) (Sheet, []corpus.Fact) {
	if d.Note(k.Note) == "" {
		return Sheet{}, nil
	}
	s, settings := Of(d, k.Note, nil), Settings(d, k.Note)
	columns, width := k.Columns(settings, s.Head())
	facts := []corpus.Fact{{Key: SettingsKey, Value: settings, Silent: true}}
	for i, row := range s.Rows {
		facts = k.appendLines(facts, s, i)
		if row.Cells != nil {
			facts = columns.Facts(facts, s.Token(i), row.Cells, width)
		}
	}
	facts = k.appendLines(facts, s, len(s.Rows))
	return s, k.appendSpellings(facts, d, s)
}

// appendLines appends the lines above a token, or after the last.
func (k Keeper) appendLines(facts []corpus.Fact, s Sheet, i int) []corpus.Fact {
	rest := s.After
	if i < len(s.Rows) {
		rest = s.Rows[i].Before
	}
	take := func(n int, suffix string, on ...corpus.Anchor) {
		for _, line := range rest[:n] {
			f := lineFact(line)
			f.On, f.Key = on, f.Key+suffix
			facts = append(facts, f)
		}
		rest = rest[n:]
	}
	isOfToken := func(line string) bool { return line != "" && k.Attaches(line) == corpus.OnToken }
	leading := func(fits func(string) bool) int {
		return slices.IndexFunc(append(slices.Clip(rest), ""), func(line string) bool { return line == "" || !fits(line) })
	}
	switch {
	case len(s.Rows) == 0:
		take(len(rest), "")
	case i == 0:
		head := 0
		for n, line := range rest {
			if line == "" || k.Attaches(line) == corpus.OnDocument {
				head = n + 1
			}
		}
		take(head, "")
	case i == len(s.Rows) || slices.Contains(rest, ""):
		take(leading(isOfToken), trailing, s.Token(i-1))
	}
	if i == len(s.Rows) {
		take(len(rest), trailing)
		return facts
	}
	if s.Rows[i].Opens && len(rest) > 0 {
		n := slices.IndexFunc(rest, isOfToken)
		if n < 0 {
			n = len(rest)
		}
		take(n, "", corpus.Anchor{Span: s.Span(s.Sentence(i)), Kind: corpus.OnSentence})
	}
	take(len(rest), "", s.Token(i))
	return facts
}

func lineFact(line string) corpus.Fact {
	name, value, named := strings.Cut(line, "=")
	switch {
	case line == "":
		return corpus.Fact{Key: blankKey, Many: true, Silent: true}
	case !named || !strings.HasPrefix(line, "#"):
		return corpus.Fact{Key: lineKey, Value: line, Many: true}
	}
	value = strings.TrimPrefix(value, " ")
	return corpus.Fact{Key: strings.TrimSpace(name), Value: value, Spelling: line[:len(line)-len(value)]}
}

func lineOf(f corpus.Fact) string {
	if key := strings.TrimSuffix(f.Key, trailing); strings.HasPrefix(key, "#") {
		return cmp.Or(f.Spelling, key+" = ") + f.Value
	}
	return f.Value
}

// lineNumbers returns the index of each token's line among the document's.
func (k Keeper) lineNumbers(s Sheet) []int {
	numbers, n := make([]int, len(s.Rows)), 0
	for i, row := range s.Rows {
		if row.Opens && i > 0 && !k.KeepBlanks && !slices.Contains(row.Before, "") {
			n++
		}
		numbers[i] = n + len(row.Before)
		n = numbers[i] + 1
	}
	return numbers
}

// appendSpellings anchors each line that is kept as it was spelt to the token on it or after it.
func (k Keeper) appendSpellings(facts []corpus.Fact, d *corpus.Document, s Sheet) []corpus.Fact {
	if k.SpellingNote == "" || d.Note(k.SpellingNote) == "" || len(s.Rows) == 0 {
		return facts
	}
	numbers := k.lineNumbers(s)
	for kept := range strings.SplitSeq(d.Note(k.SpellingNote), "\n") {
		number, spelling, _ := strings.Cut(kept, " ")
		line, _ := lines.Number(number)
		i := min(sort.SearchInts(numbers, line), len(numbers)-1)
		facts = append(facts, corpus.Fact{
			On: []corpus.Anchor{s.Token(i)}, Key: spellingKey, Value: spelling, Spelling: strconv.Itoa(line - numbers[i]),
			Many: true, Silent: true,
		})
	}
	return facts
}

// Sheet is the inverse of Facts, and passes over the facts about mentions. It returns the settings
// too, which are "" if the facts hold no sheet.
func (k Keeper) Sheet(d *corpus.Document, facts []corpus.Fact) (s Sheet, settings string) {
	s = Of(d, "", nil)
	cells := make([][]corpus.Fact, len(s.Rows))
	var above []placedLine
	for _, f := range facts {
		switch {
		case f.Key == SettingsKey && len(f.On) == 0:
			settings = f.Value
		case len(f.On) > 0 && f.On[0].Kind == corpus.OnMention, f.Key == spellingKey:
		case IsLine(f):
			above = append(above, s.place(f))
		case len(f.On) > 0:
			if i, ok := s.RowAt(f.On[0]); ok {
				cells[i] = append(cells[i], f)
			}
		}
	}
	slices.SortStableFunc(above, func(a, b placedLine) int { return a.rank - b.rank })
	for _, line := range above {
		if line.row == len(s.Rows) {
			s.After = append(s.After, line.text)
		} else {
			s.Rows[line.row].Before = append(s.Rows[line.row].Before, line.text)
		}
	}
	columns, width := k.Columns(settings, s.Head())
	for i := range s.Rows {
		s.Rows[i].Cells = columns.Cells(cells[i], width)
	}
	return s, settings
}

// placedLine is a line above a token. Of those above one, a lower rank comes first.
type placedLine struct {
	text      string
	row, rank int
}

func (s Sheet) place(f corpus.Fact) placedLine {
	const afterToken, ofDocument, ofSentence, ofToken = 0, 1, 2, 3
	line, follows := placedLine{lineOf(f), 0, ofDocument}, strings.HasSuffix(f.Key, trailing)
	if len(f.On) > 0 {
		line.row, _ = s.RowAt(f.On[0])
	}
	switch {
	case len(f.On) == 0 && follows:
		line.row = len(s.Rows)
	case len(f.On) == 0:
	case follows:
		line.row, line.rank = min(line.row+1, len(s.Rows)), afterToken
	case f.On[0].Kind == corpus.OnSentence:
		line.rank = ofSentence
	default:
		line.rank = ofToken
	}
	return line
}

// Store writes what Sheet returned, and the spellings among the facts.
func (k Keeper) Store(d *corpus.Document, s Sheet, settings string, facts []corpus.Fact) {
	if settings == "" {
		return
	}
	s.Store(d, k.Note, settings)
	numbers, spellings := k.lineNumbers(s), map[int][]string{}
	for _, f := range facts {
		if f.Key != spellingKey {
			continue
		}
		if i, ok := s.RowAt(f.On[0]); ok {
			distance, _ := strconv.Atoi(f.Spelling) // appendSpellings wrote it
			line := numbers[i] + distance
			spellings[line] = append(spellings[line], strconv.Itoa(line)+" "+f.Value)
		}
	}
	var kept []string
	for _, line := range slices.Sorted(maps.Keys(spellings)) {
		kept = append(kept, spellings[line]...)
	}
	if len(kept) > 0 {
		d.SetNote(k.SpellingNote, strings.Join(kept, "\n"))
	}
}

// Fields lists a document's columns, and its comments.
func (k Keeper) Fields(d *corpus.Document) []corpus.Field {
	if d.Note(k.Note) == "" {
		return nil
	}
	columns, width := k.Columns(Settings(d, k.Note), Of(d, k.Note, nil).Head())
	return columns.Fields(width, corpus.OnToken)
}
