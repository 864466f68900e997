package tokens

import (
	"cmp"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
)

// Scheme is a way to mark mentions with one tag on each token.
type Scheme string

// The schemes. IO is written as IOB1, which is the same until two mentions of one type touch.
const (
	IOB1  Scheme = "iob1"
	IOB2  Scheme = "iob2"
	IOBES Scheme = "iobes"
	BILOU Scheme = "bilou"
	BMES  Scheme = "bmes"
	// Plain tags are types with no prefix.
	Plain Scheme = "plain"
)

// letters gives a scheme's prefixes: for a mention's first, inner and last token, and for its only one.
func (s Scheme) letters() string {
	switch s {
	case IOBES:
		return "BIES"
	case BILOU:
		return "BILU"
	case BMES:
		return "BMES"
	case IOB1, Plain:
		return "IIII"
	}
	return "BIIB"
}

// Tag is a prefix in upper case, which is O outside mentions, and a type.
type Tag struct {
	Prefix byte
	Type   string
}

// Outside is the tag of a token that is in no mention.
var Outside = Tag{Prefix: 'O'}

// ParseTag reads O, B, B-PER and the like, with the prefix in either case.
func ParseTag(cell string) (Tag, bool) {
	switch {
	case cell == "O" || cell == "o":
		return Outside, true
	case cell == "" || strings.IndexByte("BIESLUMbieslum", cell[0]) < 0:
		return Outside, false
	case len(cell) == 1:
		return Tag{Prefix: cell[0] &^ 0x20}, true
	case len(cell) > 2 && (cell[1] == '-' || cell[1] == '_'):
		return Tag{cell[0] &^ 0x20, cell[2:]}, true
	}
	return Outside, false
}

func (t Tag) String() string {
	if t.Type == "" {
		return string(t.Prefix)
	}
	return string(t.Prefix) + "-" + t.Type
}

// Continues reports whether t goes on with the mention of the tag before it, as conlleval decides that.
func (t Tag) Continues(before Tag) bool {
	return t.Type == before.Type && strings.IndexByte("IELM", t.Prefix) >= 0 && strings.IndexByte("BIM", before.Prefix) >= 0
}

// Survey finds the scheme of the tags that it is shown.
type Survey struct {
	before             Tag
	prefixes           [128]int
	opensI, opensFreeB int
}

// See takes the next tag; between sentences that is Outside.
func (s *Survey) See(t Tag) {
	s.prefixes[t.Prefix]++
	if t.Prefix == 'I' && !t.Continues(s.before) {
		s.opensI++
	} else if t.Prefix == 'B' && !(Tag{'I', t.Type}).Continues(s.before) {
		s.opensFreeB++
	}
	s.before = t
}

// Mentions returns about how many mentions there were.
func (s *Survey) Mentions() int {
	return s.opensI + s.prefixes['B'] + s.prefixes['S'] + s.prefixes['U']
}

// Scheme returns the scheme that fits best. A tenth of the mentions may break it.
func (s *Survey) Scheme() Scheme {
	es, lu := s.prefixes['E']+s.prefixes['S'], s.prefixes['L']+s.prefixes['U']
	switch closed := 10*(es+lu) > s.Mentions(); {
	case closed && lu > es:
		return BILOU
	case closed && s.prefixes['M'] > s.prefixes['I']:
		return BMES
	case closed:
		return IOBES
	case s.opensI > 10*s.opensFreeB:
		return IOB1
	}
	return IOB2
}

// Run is a mention that tags mark, from one token to another.
type Run struct {
	First, Last int
	Type        string
	// Stated has the prefixes of its tags if they break the scheme.
	Stated string
}

// Runs finds the mentions in a column of tags, as conlleval does, and reports each whose tags break the scheme.
func (s Sheet) Runs(tags []Tag, scheme Scheme, chunk lines.Chunk) []Run {
	var runs []Run
	for i, t := range tags {
		if i > 0 && !s.Rows[i].Opens && t.Continues(tags[i-1]) {
			runs[len(runs)-1].Last = i
		} else if t.Prefix != 'O' {
			runs = append(runs, Run{First: i, Last: i, Type: t.Type})
		}
	}
	if scheme == Plain {
		return runs
	}
	right := s.Tags(runs, scheme)
	for n, r := range runs {
		for i := r.First; i <= r.Last; i++ {
			if tags[i] != right[i] {
				for _, t := range tags[r.First : r.Last+1] {
					runs[n].Stated += string(t.Prefix)
				}
				chunk.Warnings.Add("broken tag sequence", chunk.Place(s.Rows[i].Line),
					"%s is read as %s, as conlleval would (the scheme is %s)", tags[i], right[i],
					strings.ToUpper(string(scheme)))
				break
			}
		}
	}
	return runs
}

// Tags is the inverse of Runs.
func (s Sheet) Tags(runs []Run, scheme Scheme) []Tag {
	tags, letters := make([]Tag, len(s.Rows)), scheme.letters()
	for i := range tags {
		tags[i] = Outside
	}
	for _, r := range runs {
		for i := r.First; i <= r.Last; i++ {
			tags[i] = Tag{letters[1], r.Type}
		}
		tags[r.First].Prefix, tags[r.Last].Prefix = letters[0], letters[2]
		if r.First == r.Last {
			tags[r.First].Prefix = letters[3]
		}
		if len(r.Stated) == r.Last-r.First+1 {
			for i := range len(r.Stated) {
				tags[r.First+i].Prefix = r.Stated[i]
			}
		}
		if r.First > 0 && !s.Rows[r.First].Opens && tags[r.First].Continues(tags[r.First-1]) {
			tags[r.First].Prefix = 'B'
		}
	}
	return tags
}

// Mark returns the mark of a run, with its type.
func (s Sheet) Mark(r Run) lines.Mark {
	m := lines.Mark{Span: s.Span(r.First, r.Last), Line: s.Rows[r.First].Line}
	if r.Stated != "" {
		m.SetNote(statedNote, r.Stated)
	}
	if r.Type != "" && r.Type != Untyped {
		m.Classes = []string{r.Type}
	}
	return m
}

// Untyped stands in a tag for the type of a mention that has none.
const Untyped = "MENTION"

// statedNote keeps broken tags, so that an export changes no line that the user did not.
const statedNote = "tags"

// RunOf returns the run of a range; asRead asks for its tags as they were read, broken or not.
func RunOf(r Range, asRead bool) Run {
	run := Run{First: r.First, Last: r.Last, Type: cmp.Or(lines.Label(r.Type()), Untyped)}
	if asRead {
		run.Stated = r.Annotation.Note(statedNote)
	}
	return run
}
