package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// chapters is the length of the short book, in generated documents: 20,000 words.
const chapters = 100

// An edition of the book differs from the first in every tenth chapter, from the one that it names:
// a sentence goes in front of that chapter, and its first mention has another link.
const firstEdition, ourEdition, theirEdition = -1, 2, 7

// writeBook writes one long document as JSON Lines.
func (g *generator) writeBook(name string, chapters, edition int) error {
	type span struct {
		Start int    `json:"start"`
		End   int    `json:"end"`
		Link  string `json:"kb_id"`
	}
	var book strings.Builder
	var spans []span
	for n := range chapters {
		words, mentions := g.document(n)
		if n%10 == edition {
			fmt.Fprintf(&book, "chapter %d starts here . ", n)
			mentions[0].entity += vocabularySize
		}
		for _, m := range mentions {
			spans = append(spans, span{book.Len() + m.begin, book.Len() + m.end, fmt.Sprint("Q", m.entity+1)})
		}
		book.WriteString(words + "\n")
	}
	return writeFile(name, func(w io.Writer) {
		_ = json.NewEncoder(w).Encode(map[string]any{"id": "book", "text": book.String(), "spans": spans}) // writeFile reports a failed write
	})
}

// bookRepository makes a repository with the first edition as v1, and the others on the branches main and theirs.
func (b *bench) bookRepository(chapters int) string {
	folder := fmt.Sprint("book-", chapters)
	return b.once(folder, func() {
		b.run(".", "gild", "init", folder)
		commit := func(edition int, flags ...string) {
			check(newGenerator().writeBook(b.path("book.jsonl"), chapters, edition))
			b.run(folder, "gild", "import", "--replace", b.path("book.jsonl"))
			b.run(folder, append([]string{"gild", "commit", "-m", "Edit"}, flags...)...)
		}
		commit(firstEdition, "--tag", "v1")
		b.run(folder, "gild", "branch", "theirs", "--checkout")
		commit(theirEdition)
		b.run(folder, "gild", "checkout", "main")
		commit(ourEdition)
	})
}

func (b *bench) book() {
	short, long := b.bookRepository(chapters), b.bookRepository(10*chapters)
	grows := func(work string, measure func(folder string) func() cost) {
		costs := medians(b.runs, measure(short), measure(long))
		row(work+", a book ten times as long", "the book", costs[1], costs[0], linear)
	}
	grows("`diff`", func(folder string) func() cost { return b.timed(folder, "gild", "diff", "v1", "main") })
	for _, args := range [][]string{{"diff", "v1", "main", "--format", "csv"}, {"blame", "book"},
		{"agree", "main", "theirs"}, {"score", "theirs", "--explain", "v1", "main"}} {
		grows("`"+strings.Join(args, " ")+"`", func(folder string) func() cost {
			return b.timed(folder, append([]string{"gild"}, args...)...)
		})
	}
	grows("`site`", b.site)
	word := newGenerator().words[0]
	for _, args := range [][]string{{"add", "--link", "Q7"}, {"text", "--to", "other"}} {
		grows("`edit "+args[0]+" --all`", func(folder string) func() cost {
			return func() cost {
				defer b.run(folder, "gild", "undo")
				return b.run(folder, append([]string{"gild", "edit"}, append(args, "--text", word, "--all")...)...)
			}
		})
	}
	grows("`merge`", func(folder string) func() cost {
		return func() cost {
			defer b.run(folder, "gild", "undo")
			return b.run(folder, "gild", "merge", "theirs")
		}
	})
}
