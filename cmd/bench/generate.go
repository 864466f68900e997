package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
)

// A generated document has the shape of one in AIDA-CoNLL.
const (
	wordsPerDocument    = 200
	mentionsPerDocument = 26
	vocabularySize      = 30_000
)

type mention struct {
	begin, end, entity int // entity 0 is NIL
}

// generator makes the same documents on every run.
type generator struct {
	words []string
}

func newGenerator() *generator {
	random, g := rand.New(rand.NewPCG(1, 1)), &generator{}
	for i := range vocabularySize {
		var word []byte
		for range 1 + min(i/40, 1) + random.IntN(2+min(i/1000, 1)) { // frequent words are short
			word = append(word, "bcdfghklmnprstvw"[random.IntN(16)], "aeiou"[random.IntN(5)])
		}
		g.words = append(g.words, string(word))
	}
	return g
}

// rank draws from a distribution in which low numbers are frequent, as words and entities are.
func rank(random *rand.Rand) int {
	u := random.Float64()
	return int(vocabularySize * u * u * u * u)
}

func (g *generator) name(entity int) string {
	word := g.words[vocabularySize-1-entity]
	name := strings.ToUpper(word[:1]) + word[1:]
	if entity%3 == 2 {
		return name + " " + g.name(entity/3*3)
	}
	return name
}

func (g *generator) document(n int) (string, []mention) {
	random := rand.New(rand.NewPCG(2, uint64(n)))
	var text []byte
	var mentions []mention
	for word := range wordsPerDocument {
		if random.IntN(wordsPerDocument-word) < mentionsPerDocument-len(mentions) {
			m := mention{begin: len(text), entity: 1 + rank(random)%(vocabularySize-1)}
			text = append(text, g.name(m.entity)...)
			m.end = len(text)
			if m.entity%5 == 0 {
				m.entity = 0
			}
			mentions = append(mentions, m)
		} else {
			text = append(text, g.words[rank(random)]...)
		}
		if word%20 == 19 {
			text = append(text, " ."...)
		}
		text = append(text, ' ')
	}
	return string(text[:len(text)-1]), mentions
}

func writeFile(name string, write func(io.Writer)) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 1<<20)
	write(w)
	return errors.Join(w.Flush(), f.Close())
}

// writeNIF writes documents as one Turtle file whose subjects are shuffled.
func (g *generator) writeNIF(name string, documents int) error {
	const subjectsPerDocument = mentionsPerDocument + 1
	texts, mentions := make([]string, documents), make([][]mention, documents)
	for n := range documents {
		texts[n], mentions[n] = g.document(n)
	}
	return writeFile(name, func(w io.Writer) {
		put := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) } // writeFile reports a failed write
		put("@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .\n" +
			"@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> .\n@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n")
		const offsets = "  nif:beginIndex \"%d\"^^xsd:nonNegativeInteger ;\n  nif:endIndex \"%d\"^^xsd:nonNegativeInteger ;\n"
		for _, subject := range rand.New(rand.NewPCG(3, 3)).Perm(documents * subjectsPerDocument) {
			n, i := subject/subjectsPerDocument, subject%subjectsPerDocument
			stem, text := fmt.Sprintf("http://example.org/large/%d", n), texts[n]
			if i == mentionsPerDocument {
				put("\n<%s#char=0,%d> a nif:Context, nif:RFC5147String ;\n"+offsets+"  nif:isString \"%s\" .\n", stem,
					len(text), 0, len(text), text)
				continue
			}
			m, words := mentions[n][i], text[mentions[n][i].begin:mentions[n][i].end]
			link := fmt.Sprintf("http://www.wikidata.org/entity/Q%d", m.entity)
			if m.entity == 0 {
				link = "http://aksw.org/notInWiki/" + strings.ReplaceAll(words, " ", "_")
			}
			put("\n<%s#char=%d,%d> a nif:Phrase, nif:RFC5147String ;\n  nif:referenceContext <%s#char=0,%d> ;\n  nif:anchorOf \"%s\" ;\n"+offsets+"  itsrdf:taIdentRef <%s> .\n",
				stem, m.begin, m.end, stem, len(text), words, m.begin, m.end, link)
		}
	})
}

// writeReuters writes Reuters-128 several times over, each time under other IRIs.
func writeReuters(name, original string, times int) error {
	data, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	return writeFile(name, func(w io.Writer) {
		for i := range times {
			copied := strings.ReplaceAll(string(data), "/Reuters-128/", fmt.Sprintf("/Reuters-128/c%d-", i))
			_, _ = io.WriteString(w, copied) // writeFile reports a failed write
		}
	})
}

// writeTimes writes a neleval file several times over, each time under other document ids.
func writeTimes(name, original string, times int) error {
	data, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	return writeFile(name, func(w io.Writer) {
		for i := range times {
			for line := range strings.Lines(string(data)) {
				_, _ = fmt.Fprintf(w, "c%d-%s", i, line) // writeFile reports a failed write
			}
		}
	})
}
