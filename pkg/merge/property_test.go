package merge_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const rounds = 1000

// A slot is four words that may hold one mention, and one word that may be
// edited. Slots merge value by value, which gives the tests an answer that owes nothing to pkg/diff.
type slot struct {
	// words is how many the mention covers; 0 is no mention.
	words        int
	link, class  string
	lastWordTail string
}

func documentOf(slots []slot) *corpus.Document {
	var content []rune
	var spans []corpus.Span
	for i, s := range slots {
		span := corpus.Span{Begin: len(content)}
		for j, stem := range []string{"Zü", "名", "😀x", "of"} {
			content = appendRunes(content, "%s%d", stem, i)
			if j+1 == s.words {
				span.End = len(content)
			}
			content = append(content, ' ')
		}
		content, spans = appendRunes(content, "said%d%s. ", i, s.lastWordTail), append(spans, span)
	}
	d := corpus.New(corpus.Name{Split: "all", ID: "1"}, string(content))
	for i, s := range slots {
		if s.words > 0 {
			d.Add(spans[i], corpus.Annotation{Refs: []string{fmt.Sprintf("%s%s%d", rdf.DBR, s.link, i)}, Classes: []string{s.class}})
		}
	}
	d.Settle()
	return d
}

func appendRunes(content []rune, format string, args ...any) []rune {
	return append(content, []rune(fmt.Sprintf(format, args...))...)
}

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func editSlots(r *rand.Rand, slots []slot, edits int) []slot {
	slots = slices.Clone(slots)
	for range edits {
		s := &slots[r.IntN(len(slots))]
		switch r.IntN(5) {
		case 0:
			s.words = r.IntN(4)
		case 1:
			s.link = oneOf(r, "A", "B", "C")
		case 2:
			s.class = oneOf(r, "PER", "ORG", "GEO")
		case 3:
			s.lastWordTail = oneOf(r, "", "x", "éé")
		default:
			s.words = 0
		}
	}
	return slots
}

func threeWay[T comparable](base, ours, theirs T, clean *bool) T {
	if ours == base {
		return theirs
	}
	*clean = *clean && (theirs == base || theirs == ours)
	return ours
}

func mergeSlot(b, o, t slot, clean *bool) slot {
	tail := threeWay(b.lastWordTail, o.lastWordTail, t.lastWordTail, clean)
	mention := func(s slot) slot {
		s.lastWordTail = ""
		if s.words == 0 {
			return slot{}
		}
		return s
	}
	var merged slot
	b, o, t = mention(b), mention(o), mention(t)
	if b.words == 0 || o.words == 0 || t.words == 0 {
		merged = threeWay(b, o, t, clean)
	} else {
		merged = slot{threeWay(b.words, o.words, t.words, clean), threeWay(b.link, o.link, t.link, clean), threeWay(b.class, o.class, t.class, clean), ""}
	}
	merged.lastWordTail = tail
	return merged
}

func TestCleanMergeLosesNoEdit(t *testing.T) {
	cleanRounds := 0
	for seed := range uint64(rounds) {
		r := rand.New(rand.NewPCG(seed, 1))
		b := editSlots(r, slices.Repeat([]slot{{words: 2, link: "A", class: "PER"}}, 5), 8)
		o, th := editSlots(r, b, 4), editSlots(r, b, 4)
		want, clean := make([]slot, len(b)), true
		for i := range b {
			want[i] = mergeSlot(b[i], o[i], th[i], &clean)
		}
		got, conflicts := merge.Documents(documentOf(b), documentOf(o), documentOf(th), merge.Options{Styles: metadata.Styles{{Style: metadata.NOMIN}}})
		if clean != (len(conflicts) == 0) {
			t.Fatalf("seed %d: clean should be %t, and the conflicts are %+v\nbase   %v\nours   %v\ntheirs %v", seed, clean, conflicts, b, o, th)
		}
		if !clean {
			continue
		}
		cleanRounds++
		if !bytes.Equal(nif.Encode(got), nif.Encode(documentOf(want))) {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, nif.Encode(got), nif.Encode(documentOf(want)))
		}
	}
	t.Logf("%d of %d merges were clean", cleanRounds, rounds)
	if cleanRounds < rounds/3 || cleanRounds > rounds*9/10 {
		t.Error("the generator should give many merges of each sort")
	}
}

// mangle edits a document with no regard for sense: repeated words, overlaps, alternatives, edits through mentions.
func mangle(r *rand.Rand, d *corpus.Document, edits int) *corpus.Document {
	d = d.Clone()
	for range edits {
		begin := r.IntN(d.Text.Len())
		span := corpus.Span{Begin: begin, End: min(begin+1+r.IntN(6), d.Text.Len())}
		ref := oneOf(r, rdf.DBR+"A", "https://en.wikipedia.org/wiki/A", rdf.DBR+"B", corpus.NILRef("x"), corpus.NILRef("y"))
		choice := r.IntN(9)
		if len(d.Mentions) == 0 || choice < 2 {
			d.Add(span, corpus.Annotation{Refs: []string{ref}})
			d.Settle()
			continue
		}
		switch m := &d.Mentions[r.IntN(len(d.Mentions))]; choice {
		case 2:
			m.Annotations = nil
		case 3:
			m.Annotations[0].SetRefs(ref)
		case 4:
			m.Annotations[0].Classes = []string{oneOf(r, "PER", "ORG")}
		case 5:
			m.End = min(m.End+1+r.IntN(2), d.Text.Len())
		case 6:
			m.Annotations[0].SetNote("comment", oneOf(r, "sure", "unsure"))
		case 7:
			d.SetNote("source", oneOf(r, "wire", "web"))
		default:
			d.ReplaceText(corpus.TextEdit{Span: span, With: oneOf(r, "", "ab ", "ü")})
		}
		d.Settle()
	}
	return d
}

func mangled(seed uint64) (base, ours, theirs *corpus.Document, opts merge.Options) {
	r := rand.New(rand.NewPCG(seed, 2))
	base = corpus.New(corpus.Name{Split: "all", ID: "1"}, strings.Repeat("ab cd ab 😀 Vienna, VA. ", 3))
	if seed%2 == 0 {
		base.SetLayout(corpus.Layout{base.Text.Tokens(text.Unicode)})
	}
	base = mangle(r, base, 8)
	opts.Styles = metadata.Styles{{Style: oneOf(r, metadata.NOMIN, metadata.OMAX)}, {Type: "ORG", Style: metadata.OMAX}}
	return base, mangle(r, base, 3), mangle(r, base, 3), opts
}

func TestMergingIsSymmetric(t *testing.T) {
	for seed := range uint64(rounds) {
		base, ours, theirs, opts := mangled(seed)
		_, conflicts := merge.Documents(base, ours, theirs, opts)
		_, mirrored := merge.Documents(base, theirs, ours, opts)
		if (len(conflicts) == 0) != (len(mirrored) == 0) {
			t.Fatalf("seed %d: conflicts %+v, and the other way round %+v", seed, conflicts, mirrored)
		}
		opts.Otherwise = merge.Ours
		a, _ := merge.Documents(base, ours, theirs, opts)
		opts.Otherwise = merge.Theirs
		b, _ := merge.Documents(base, theirs, ours, opts)
		if !bytes.Equal(nif.Encode(a), nif.Encode(b)) {
			t.Fatalf("seed %d: one way gives\n%s\nand the other\n%s", seed, nif.Encode(a), nif.Encode(b))
		}
	}
}

func TestChangesOfOneSideOrOfBothAlikeComeThroughWhole(t *testing.T) {
	for seed := range uint64(rounds) {
		base, edited, _, opts := mangled(seed)
		for name, sides := range map[string][2]*corpus.Document{"ours": {edited, base}, "theirs": {base, edited}, "both": {edited, edited}} {
			if got, conflicts := merge.Documents(base, sides[0], sides[1], opts); len(conflicts) > 0 || !bytes.Equal(nif.Encode(got), nif.Encode(edited)) {
				t.Fatalf("seed %d, edited by %s: conflicts %+v, got\n%s\nwant\n%s", seed, name, conflicts, nif.Encode(got), nif.Encode(edited))
			}
		}
	}
}

func TestAnyChoicesEndInASoundDocument(t *testing.T) {
	for seed := range uint64(rounds) {
		base, ours, theirs, opts := mangled(seed)
		r := rand.New(rand.NewPCG(seed, 3))
		opts.Choices = map[string]merge.Side{}
		got, conflicts := merge.Documents(base, ours, theirs, opts)
		for ; len(conflicts) > 0; got, conflicts = merge.Documents(base, ours, theirs, opts) {
			if opts.Choices[conflicts[0].Key] != "" {
				t.Fatalf("seed %d: %s is back after %v", seed, conflicts[0].Key, slices.Collect(maps.Keys(opts.Choices)))
			}
			if strings.Contains(conflicts[0].About, "tokens") {
				t.Fatalf("seed %d: nobody changed the tokens, and they conflict", seed)
			}
			opts.Choices[conflicts[0].Key] = oneOf(r, merge.Base, merge.Ours, merge.Theirs, merge.Both)
		}
		read, err := nif.Decode(got.Name, "merged", nif.Encode(got), nil)
		if err != nil || len(read.Mentions) != len(got.Mentions) || bytes.Contains(nif.Encode(got), []byte("merging")) {
			t.Fatalf("seed %d: %v\n%s", seed, err, nif.Encode(got))
		}
		for _, m := range read.Mentions {
			for _, a := range m.Annotations {
				if m.Len() <= 0 || !slices.Equal(a.Anchors(), []string{read.Words(m.Span)}) {
					t.Fatalf("seed %d: the mention at %s says %q\n%s", seed, m.Span, a.Anchors(), nif.Encode(got))
				}
			}
		}
	}
}
