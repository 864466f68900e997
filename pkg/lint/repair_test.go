package lint_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/lint"
)

func anchored(d *corpus.Document, begin, end int, anchor string) {
	a := corpus.Annotation{Refs: []string{"http://example.org/" + corpus.ShortHash(anchor)}}
	a.SetAnchor(anchor)
	d.Add(corpus.Span{Begin: begin, End: end}, a)
}

func spansOf(d *corpus.Document) (spans []corpus.Span) {
	for _, m := range d.Mentions {
		spans = append(spans, m.Span)
	}
	return spans
}

func repaired(t *testing.T, d *corpus.Document) *corpus.Document {
	t.Helper()
	after, _, err := lint.Repair(d, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func TestRepairUndoesEachWayToMiscount(t *testing.T) {
	length := func(s string) int { return len([]rune(s)) }
	for cause, count := range map[string]func(before string) int{
		"UTF-8 bytes":   func(s string) int { return len(s) },
		"UTF-16 units":  func(s string) int { return len(utf16.Encode([]rune(s))) },
		"escaped quote": func(s string) int { return length(s) + strings.Count(s, `"`) },
		"line end":      func(s string) int { return length(s) + strings.Count(s, "\n") },
		"CR LF":         func(s string) int { return length(s) - strings.Count(s, "\r\n") },
		"shift of -1":   func(s string) int { return length(s) + 1 },
		"shift of -500": func(s string) int { return length(s) + 500 },
	} {
		named := 0
		for seed := range uint64(60) {
			random := rand.New(rand.NewPCG(seed, 7))
			content, names := "", [][2]string{}
			for i := range 2 + random.IntN(8) {
				content += []string{"and ", "😀 ", "für ", `"so" `, "then\r\n"}[random.IntN(5)]
				name := []string{"Oslo", "Zürich", "New York"}[random.IntN(3)] + string(rune('a'+i))
				content, names = content+name+" ", append(names, [2]string{content, name})
			}
			d, want := corpus.New(corpus.Name{ID: "1"}, content), []corpus.Span{}
			for _, n := range names {
				anchored(d, count(n[0]), count(n[0]+n[1]), n[1])
				want = append(want, corpus.Span{Begin: length(n[0]), End: length(n[0] + n[1])})
			}
			d.Settle()
			if slices.ContainsFunc(lint.Document(d, lint.Options{}), func(f lint.Finding) bool { return strings.Contains(f.Message, cause) }) {
				named++
			}
			after := repaired(t, d)
			if left := lint.Document(after, lint.Options{}); !slices.Equal(spansOf(after), want) || len(left) > 0 {
				t.Fatalf("%s in %q: got %v, want %v; left %v", cause, content, spansOf(after), want, left)
			}
			if repaired(t, after) != after {
				t.Fatalf("%s in %q: a second repair changed something", cause, content)
			}
		}
		if named < 20 {
			t.Errorf("%s was named as the cause in only %d of 60 documents", cause, named)
		}
	}
}

func TestRepairLeavesWhatNeedsJudgement(t *testing.T) {
	type stated struct {
		begin, end int
		anchor     string
	}
	for name, c := range map[string]struct {
		content  string
		mentions []stated
	}{
		"the span was widened by hand": {"in New York City now", []stated{{3, 16, "New York"}}},
		"the anchor is another name":   {"Paris is not London", []stated{{0, 5, "London"}}},
		"two places are as near":       {"he he he", []stated{{1, 4, "he"}}},
		"the place is taken":           {"to Oslo now", []stated{{3, 7, "Oslo"}, {4, 8, "Oslo"}}},
		"the anchor is nowhere":        {"to Oslo now", []stated{{4, 40, "Bergen"}}},
	} {
		d := corpus.New(corpus.Name{ID: "1"}, c.content)
		for _, m := range c.mentions {
			anchored(d, m.begin, m.end, m.anchor)
		}
		d.Settle()
		if findings := lint.Document(d, lint.Options{}); len(findings) == 0 || findings[0].Rule != "anchor-mismatch" || repaired(t, d) != d {
			t.Errorf("%s: got %v, and the spans %v", name, findings, spansOf(repaired(t, d)))
		}
	}
}

// FuzzRepair holds, for any text and offsets, that nothing panics and that a mention that was right stays.
func FuzzRepair(f *testing.F) {
	f.Add("Müller met Völler", 0, 7, "Müller", 11, 17)
	f.Add("a (b", -3, 900, "", 2, 4)
	f.Add("北京 \r\n\"x\"", 5, 2, "x", 0, 2)
	all, _ := lint.Config{}.Switch(lint.On, "all")
	f.Fuzz(func(t *testing.T, content string, begin, end int, anchor string, rightBegin, rightEnd int) {
		d := corpus.New(corpus.Name{ID: "1"}, strings.ToValidUTF8(content, "?"))
		right := corpus.Span{Begin: rightBegin % 100, End: rightEnd % 100}
		anchored(d, begin%1000, end%1000, strings.ToValidUTF8(anchor, "?"))
		anchored(d, right.Begin, right.End, d.Words(right))
		d.Settle()
		run(t, corpus.Of(d), lint.Options{Config: all, Meta: meta(t, "language: en\nannotation_style: OMAX")})
		words := d.Words(right)
		sound := len(d.Mentions) == 2 && right.Begin >= 0 && right.End <= d.Text.Len() && words != "" && strings.TrimSpace(words) == words
		if _, kept := repaired(t, d).Find(right); sound && !kept {
			t.Errorf("%v has moved", right)
		}
	})
}
