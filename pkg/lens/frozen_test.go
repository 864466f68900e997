package lens_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/lens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// randomDocument has mentions that nest, cross, touch and could be joined. It has its own
// generator, since the frozen results rest on it.
func randomDocument(seed uint64) *corpus.Document {
	source := rand.NewPCG(seed, 1)
	n := func(below int) int { return int(source.Uint64() % uint64(below)) }
	oneOf := func(choices string) string { list := strings.Split(choices, "|"); return list[n(len(list))] }
	content := ""
	var words []corpus.Span
	for range 14 {
		begin := text.New(content).Len()
		content += oneOf("Vienna|VA|Virginia|ETH|Zurich|Western|Australia|she|北京")
		words = append(words, corpus.Span{Begin: begin, End: text.New(content).Len()})
		content += oneOf(" | | |, |, |. | of ")
	}
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: fmt.Sprint(seed)}, content)
	for range 2 + n(8) {
		first := n(len(words))
		s := corpus.Span{Begin: words[first].Begin, End: words[min(first+n(2)*n(4), len(words)-1)].End}
		if _, taken := d.Find(s); !taken {
			d.Add(s, annotations(oneOf("Vienna,_Virginia|Virginia|ETH_Zurich|Zurich|Western_Australia|Australia|NIL")+"|"+oneOf("LOC|ORG|PER"))...)
			d.Settle()
		}
	}
	return d
}

func TestStylesAreIdempotentAndObeyed(t *testing.T) {
	styles := []string{"NOMIN", "NOMAX", "OMAX", "LOC: OMAX, ORG: NOMAX, default: NOMIN", "ORG: NOMIN, PER: NOMAX"}
	for seed := range uint64(2000) {
		d, from, to := randomDocument(seed), append(styles, "")[seed%6], styles[seed/6%5]
		tree := files{"meta": "annotation_style: '" + from + "'", "x.yaml": "kind: style\nstyle: '" + to + "'", "parts.tsv": parts}
		l, meta, err := prepare("x", tree, d)
		if err != nil {
			t.Fatal(err)
		}
		once, declared := l.Run(d, nil), l.Metadata(meta)
		tree["meta"] = string(declared.Bytes())
		if again, _, _ := prepare("x", tree, once); again.Run(once, nil) != once {
			t.Fatalf("seed %d, %s to %s: once %s\ntwice %s", seed, from, to, shown(once), shown(again.Run(once, nil)))
		}
		wanted, _ := metadata.ParseStyles(to)
		for i, a := range once.Mentions {
			for _, b := range once.Mentions[i+1:] {
				outer := a
				if b.Len() > a.Len() {
					outer = b
				}
				if style := wanted.For(once.View(outer).Types); a.Overlaps(b.Span) && style != "" && style != metadata.OMAX {
					t.Fatalf("seed %d, %s to %s: %v overlaps %v in %s", seed, from, to, a.Span, b.Span, shown(once))
				}
			}
		}
	}
}

// A failure here means that stored versions no longer verify. The new behaviour needs a new algorithm number.
func TestFrozenResults(t *testing.T) {
	tree := evolution("dbr:Zurich redirect dbr:Zürich\ndbr:Australia deleted\nnil:ETH new dbr:ETH\ndbr:Virginia coarser dbr:Vienna,_Virginia\ndbr:Vienna,_Virginia unlisted\ndbr:ETH_Zurich finer dbr:ETH\ndbr:ETH_Zurich finer dbr:Zurich")
	tree["meta"], tree["parts.tsv"] = "annotator_agreement: 0.6\nknowledge_base: DBpedia\n", parts
	tree["wd.yaml"], tree["wd.tsv"] = "kind: kb-migration\nto: wd", "from\tto\ndbr:Zurich\tQ72\ndbr:Virginia\tNIL"
	tree["types.yaml"] = "kind: types\ndrop: PER\nrename: {LOC: Place}"
	var documents []*corpus.Document
	for seed := range uint64(300) {
		documents = append(documents, randomDocument(seed))
	}
	for name, want := range map[string]string{
		"nomin": "9c71a63f1887", "nomax": "7e69d698305a", "omax": "aed83261f7e2", "no-nil": "bb15d00a5701", "no-coref": "c722b31302d0",
		"x": "6f8ad060ab58", "wd": "63bc86089ab7", "types": "c032b7f227c6",
		"noise-l40-i3": "54741cfafc31", "noise-l40-i3-s7-k3": "be903b13bfbd", "noise-l90-i1-k2-shrink-in-all": "f6c3f45bcf87",
	} {
		l, meta, err := prepare(name, tree, documents...)
		if err != nil {
			t.Fatal(err)
		}
		var stored []byte
		report := l.NewReport()
		for _, d := range documents {
			stored = nif.AppendDocument(stored, l.Run(d, &report))
		}
		if got := corpus.ShortHash(string(stored) + string(l.Derivation(meta, "0", report).Bytes())); got != want || len(report.Items) == 0 {
			t.Errorf("%s gives %s, and is frozen as %s", name, got, want)
		}
	}
}

// The tokenizer is a library's. A version of it that cuts differently, as one for a newer Unicode will, must not come in.
func TestFrozenTables(t *testing.T) {
	var sample, tables strings.Builder
	for r := rune(1); r < 0x20000; r++ {
		fmt.Fprintf(&sample, "a%ca 1%c1 %c%c ", r, r, r, r)
		if folded := text.Fold(string(r)); text.IsPunctuation(r) || folded != string(r) {
			fmt.Fprint(&tables, r, folded)
		}
	}
	var lengths []byte
	for _, token := range text.New(sample.String()).Tokens(text.Unicode) {
		lengths = append(lengths, byte(token.Len()))
	}
	if got := corpus.ShortHash(string(lengths)) + " " + corpus.ShortHash(tables.String()); got != "fb9127676dbb df1a10f0c21e" {
		t.Errorf("tables give %s", got)
	}
}

func TestNoiseSettings(t *testing.T) {
	if name, _ := lens.Canonical("noise-shrink-k3-l40-s0-in-train,dev-2"); name != "noise-l40-i1-k3-shrink-in-dev-2,train" {
		t.Error(name)
	}
	for name, want := range map[string][2]int{"-k3": {6, 11}, "-shrink": {3, 4}, "-k3-shrink": {1, 4}} {
		least, most := 99, 0
		for instance := range 200 {
			d := document("a a a a [b b b b b|B] c c c c")
			l, _, _ := prepare(fmt.Sprint("noise-l100-i", instance+1, name), nil, d)
			tokens := (l.Run(d, nil).Mentions[0].Len() + 1) / 2
			least, most = min(least, tokens), max(most, tokens)
		}
		if [2]int{least, most} != want {
			t.Errorf("%s gives %d to %d tokens", name, least, most)
		}
	}
	d := document("a [b|B] c")
	d.Split = "test"
	for name, changes := range map[string]bool{"noise-l100": false, "noise-l100-in-test": true} {
		if l, _, _ := prepare(name, nil, d); (l.Run(d, nil) != d) != changes {
			t.Errorf("%s on the test split", name)
		}
	}
}

func TestNoiseReproducesAndradeTable4(t *testing.T) {
	c, err := nif.Format.Read(t.Context(), []format.File{format.OnDisk(testenv.Data(t, "aida-dev-masked/aida-dev.ttl.gz"), "aida-dev.ttl.gz")}, format.ReadOptions{Split: "dev"})
	if err != nil {
		t.Fatal(err)
	}
	var documents []*corpus.Document
	if err := c.Each(t.Context(), func(d *corpus.Document) error { documents = append(documents, d); return nil }); err != nil {
		t.Fatal(err)
	}
	meta, _ := metadata.Parse("meta", []byte("tokenization: whitespace"))
	parent := &lens.Parent{Corpus: corpus.Of(documents...), Meta: meta}
	for i, paper := range []float64{0.40, 0.99, 1.81, 2.89, 4.19, 5.74, 7.43, 9.36, 11.67, 14.04} {
		report := lens.Report{CountOnly: true}
		for instance := 1; instance <= 10; instance++ {
			l, err := lens.Prepare(t.Context(), lens.Noise{Level: 10 * (i + 1), Instance: instance}.Name(), parent)
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range documents {
				l.Run(d, &report)
			}
		}
		lost := 100 * float64(report.Counts[lens.Merged]) / float64(report.Counts[lens.Eligible])
		t.Logf("level %d: %.2f", 10*(i+1), lost)
		if math.Abs(lost-paper) > 0.4 || report.Counts[lens.Eligible] != 59170 {
			t.Errorf("the paper has %.2f; counts %v", paper, report.Counts)
		}
	}
}
