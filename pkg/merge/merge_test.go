package merge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// marked makes a document of a text in which mentions are [words|link|type]. They may nest.
func marked(markup string) *corpus.Document {
	var content []rune
	var open []int
	var mentions []corpus.Mention
	for rest := []rune(markup); len(rest) > 0; rest = rest[1:] {
		switch rest[0] {
		case '[':
			open = append(open, len(content))
		case '|':
			end := slices.Index(rest, ']')
			link, class, typed := strings.Cut(string(rest[1:end]), "|")
			if !strings.Contains(link, ":") {
				link = rdf.DBR + link
			}
			a := corpus.Annotation{Refs: []string{link}}
			if typed {
				a.Classes = []string{class}
			}
			mentions = append(mentions, corpus.Mention{Span: corpus.Span{Begin: open[len(open)-1], End: len(content)}, Annotations: []corpus.Annotation{a}})
			open, rest = open[:len(open)-1], rest[end:]
		default:
			content = append(content, rest[0])
		}
	}
	d := corpus.New(corpus.Name{Split: "all", ID: "1"}, string(content))
	d.Mentions = mentions
	d.Settle()
	return d
}

func TestDocuments(t *testing.T) {
	const wiki = "https://en.wikipedia.org/wiki/"
	for _, c := range []struct {
		name, style, base, ours, theirs string
		conflict                        merge.Kind
		// want is the result if the choice settles the conflict.
		choice merge.Side
		want   string
	}{
		{name: "a new span and a new link", base: "[New|A] York", ours: "[New York|A]", theirs: "[New|B] York", want: "[New York|B]"},
		{name: "a new link and a new type", base: "[a|A|X]", ours: "[a|B|X]", theirs: "[a|A|Y]", want: "[a|B|Y]"},
		{name: "one fix in two spellings", base: "[a|A]", ours: "[a|" + wiki + "B]", theirs: "[a|B]", want: "[a|B]"},
		{name: "a new entity and a new spelling", base: "[a|A]", ours: "[a|" + wiki + "A]", theirs: "[a|B]", want: "[a|B]"},
		{name: "two names for a new NIL", base: "[a|A]", ours: "[a|x:/notInWiki/2]", theirs: "[a|x:/notInWiki/1]", want: "[a|x:/notInWiki/1]"},
		{name: "a typo in a relinked mention", base: "in [Veinna|A]", ours: "in [Vienna|A]", theirs: "in [Veinna|B]", want: "in [Vienna|B]"},
		{name: "two text edits around a new mention", base: "a b c", ours: "😀 a [b|B] c", theirs: "a b see", want: "😀 a [b|B] see"},
		{name: "one split, taken further", base: "[a b c|A]", ours: "[a|A] b c", theirs: "[a|A] [b c|A]", want: "[a|A] [b c|A]"},
		{name: "an overlap that the style allows", style: "OMAX", base: "a b", ours: "[a b|A]", theirs: "a [b|B]", want: "[a [b|B]|A]"},
		{name: "the outer type decides", style: "PER: NOMIN, GEO: OMAX", base: "a b", ours: "[a b|A|GEO]", theirs: "a [b|B|PER]", want: "[a [b|B|PER]|A|GEO]"},
		{"an overlap against the style", "NOMAX", "a b", "[a b|A]", "a [b|B]", merge.OverlapConflict, merge.Theirs, "a [b|B]"},
		{"two links, one with a new span", "", "[a|A] b", "[a b|B]", "[a|C] b", merge.LinkConflict, merge.Theirs, "[a b|C]"},
		{"two links as alternatives", "", "a", "[a|B]", "[a|C]", merge.LinkConflict, merge.Both, "[[a|B]|C]"},
		{"two spans", "", "a [b|A] c", "[a b|A] c", "a [b c|A]", merge.SpanConflict, merge.Base, "a [b|A] c"},
		{"two types", "", "[a|A]", "[a|A|X]", "[a|A|Y]", merge.TypeConflict, merge.Ours, "[a|A|X]"},
		{"a move onto a new mention", "", "[a|A] b", "[a b|A]", "[[a|A] b|B]", merge.OverlapConflict, merge.Ours, "[a b|A]"},
		{"edit against removal", "", "[a|A]", "a", "[a|B]", merge.RemovalConflict, merge.Theirs, "[a|B]"},
		{"two edits of one word", "", "a colr b", "a color b", "a colour b", merge.TextConflict, merge.Theirs, "a colour b"},
		{"deleted words that were relinked", "", "x, [aa|A] [bb|B]. y", "x. y", "x, [aa|C] [bb|B]. y", merge.TextConflict, merge.Theirs, "x, [aa|C] [bb|B]. y"},
		{"replaced words that became a mention", "", "x Rome y", "x Paris y", "x [Rome|A] y", merge.TextConflict, merge.Ours, "x Paris y"},
	} {
		t.Run(c.name, func(t *testing.T) {
			opts := merge.Options{}
			opts.Styles, _ = metadata.ParseStyles(c.style)
			got, conflicts := merge.Documents(marked(c.base), marked(c.ours), marked(c.theirs), opts)
			if c.conflict != "" {
				if len(conflicts) != 1 || conflicts[0].Kind != c.conflict {
					t.Fatalf("the conflicts are %+v", conflicts)
				}
				opts.Choices = map[string]merge.Side{conflicts[0].Key: c.choice}
				got, conflicts = merge.Documents(marked(c.base), marked(c.ours), marked(c.theirs), opts)
			}
			if want := nif.Encode(marked(c.want)); len(conflicts) > 0 || string(nif.Encode(got)) != string(want) {
				t.Errorf("conflicts %+v, got\n%s\nwant\n%s", conflicts, nif.Encode(got), want)
			}
		})
	}
}

func withNode(d *corpus.Document, target string) *corpus.Document {
	d.Nodes = []rdf.Node{rdf.Node{Subject: rdf.IRI("http://example.org/n")}.With(rdf.OWL+"sameAs", rdf.IRI(rdf.DBR+target))}
	return d
}

func TestLocalNodes(t *testing.T) {
	const local = "[a|http://example.org/n] b"
	t.Run("a new target and a new link are two links", func(t *testing.T) {
		_, conflicts := merge.Documents(withNode(marked(local), "A"), withNode(marked(local), "B"), withNode(marked("[a|C] b"), "A"), merge.Options{})
		if len(conflicts) != 1 || conflicts[0].Kind != merge.LinkConflict {
			t.Errorf("the conflicts are %+v", conflicts)
		}
	})
	t.Run("a dropped node stays for a new mention", func(t *testing.T) {
		got, conflicts := merge.Documents(withNode(marked(local), "A"), marked("a b"), withNode(marked("[a|http://example.org/n] [b|http://example.org/n]"), "A"), merge.Options{})
		if len(conflicts) > 0 || len(got.Mentions) != 1 || got.View(got.Mentions[0]).Target() != "dbr:A" {
			t.Errorf("conflicts %+v, got\n%s", conflicts, nif.Encode(got))
		}
	})
}

func TestOffsetsWithoutTextDoNotMergeIntoAText(t *testing.T) {
	base, bare := marked("[a|A]"), corpus.NewWithoutText(corpus.Name{Split: "all", ID: "1"})
	if _, conflicts := merge.Documents(base, marked("[a|B]"), bare, merge.Options{}); len(conflicts) != 1 || conflicts[0].Kind != merge.DocumentConflict {
		t.Errorf("the conflicts are %+v", conflicts)
	}
	if got, conflicts := merge.Documents(base, base, bare, merge.Options{}); got != bare || len(conflicts) > 0 {
		t.Errorf("a change by one side gives %+v", conflicts)
	}
}

func TestDisputedMakesAConflictOfEveryDifference(t *testing.T) {
	ours, theirs := marked("[a|A] [b|B] [c|C] d [e|E|X]"), marked("[a|A] b [c d|C] [e|E]")
	got, conflicts := merge.Documents(nil, ours, theirs, merge.Options{Disputed: true})
	var kinds []merge.Kind
	for _, c := range conflicts {
		kinds = append(kinds, c.Kind)
	}
	if !slices.Equal(kinds, []merge.Kind{merge.PresenceConflict, merge.OverlapConflict, merge.AnnotationConflict}) || string(nif.Encode(got)) != string(nif.Encode(ours)) {
		t.Errorf("conflicts %v, got\n%s", kinds, nif.Encode(got))
	}
	got, _ = merge.Documents(nil, ours, theirs, merge.Options{Disputed: true, Otherwise: merge.Theirs})
	if string(nif.Encode(got)) != string(nif.Encode(theirs)) {
		t.Errorf("theirs gives\n%s", nif.Encode(got))
	}
}

func TestFile(t *testing.T) {
	for _, c := range []struct {
		path, base, ours, theirs, want string
		conflicts                      int
	}{
		{"a.txt", "1\n2\n3\n", "one\n2\n3\n", "1\ntwo\n3\n4\n", "one\ntwo\n3\n4\n", 0},
		{"a.txt", "1\r\n2\r\n3", "0\r\n1\r\n2\r\n3", "1\r\n3", "0\r\n1\r\n3", 0},
		{"a.txt", "1\n2\n", "1\ntwo", "1\n2\n3\n", "1\ntwo\n3\n", 0},
		{"a.txt", "1\n", "1\na\n", "1\nb\n", "1\na\n", 1},
		{"a.txt", "1\n2\n", "1\n", "2\n", "", 0},
		{"a.png", "\x00a\nb\n", "\x00A\nb\n", "\x00a\nB\n", "\x00A\nb\n", 1},
		{"corpus/all/_order", "c\nb\na\n", "c\nx\nb\na\n", "b\nc\na\ny\n", "b\nc\nx\na\ny\n", 0},
		{"METADATA.yaml", "a: 1\n", "# ours\na: 2\n", "a: 1\nb: 1\n", "# ours\na: 2\nb: 1\n", 0},
		{"METADATA.yaml", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 3\n", "a: 2\n", 1},
		{"METADATA.yaml", "description: a\n", "description: b\n", "description: c\n", "description: b\n", 0},
		{"METADATA.yaml", "creator: [A]\n", "creator: [A, B]\n", "creator: [A, C]\n", "creator:\n  - A\n  - B\n  - C\n", 0},
		{"corpus/all/_other.ttl", "<x:s> <x:p> 1, 2 .", "<x:s> <x:p> 2 .", "<x:s> <x:p> 1, 2, <x:o> .", rdf.Header + "<x:s> <x:p> <x:o>, \"2\"^^xsd:integer .\n", 0},
	} {
		got, conflicts, err := merge.File(c.path, []byte(c.base), []byte(c.ours), []byte(c.theirs), merge.Options{})
		if err != nil || got == nil || string(got) != c.want || len(conflicts) != c.conflicts {
			t.Errorf("%s: %q and %q give %q with %d conflicts and %v, want %q", c.path, c.ours, c.theirs, got, len(conflicts), err, c.want)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("1\n2\n3\n", "1\n3\n", "0\n1\n2\nü")
	f.Add("", "a", "a\n\n")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		a, conflicts, _ := merge.File("a.txt", []byte(base), []byte(ours), []byte(theirs), merge.Options{})
		b, mirrored, _ := merge.File("a.txt", []byte(base), []byte(theirs), []byte(ours), merge.Options{})
		if len(conflicts) != len(mirrored) || len(conflicts) == 0 && string(a) != string(b) {
			t.Errorf("%q with %d conflicts, and the other way round %q with %d", a, len(conflicts), b, len(mirrored))
		}
	})
}

func Example() {
	base := corpus.New(corpus.Name{Split: "all", ID: "1"}, "Avondale Mills makes cloth.")
	base.Add(corpus.Span{Begin: 0, End: 8}, corpus.Annotation{Refs: []string{rdf.DBR + "Avondale"}})
	base.Settle()

	ours, theirs := base.Clone(), base.Clone()
	ours.Mentions[0].End = 14
	ours.Settle()
	theirs.Mentions[0].Annotations[0].SetRefs(rdf.DBR + "Avondale_Mills")

	merged, conflicts := merge.Documents(base, ours, theirs, merge.Options{})
	view := merged.View(merged.Mentions[0])
	fmt.Println(view.Text, view.Target(), len(conflicts))
	// Output: Avondale Mills dbr:Avondale_Mills 0
}
