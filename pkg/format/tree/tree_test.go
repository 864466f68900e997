package tree_test

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/tree"
)

func TestAnyIDGetsASafeFileAndComesBackInOrder(t *testing.T) {
	ids := []string{"b", "B", "../../x", ".git", "..", "_other", "_order", "CON", "nul.txt", "a/b", `a\b:c`, "two words", "%41", "é", "a~b", "x.", strings.Repeat("語", 90), "10", "2"}
	var documents []*corpus.Document
	for _, id := range ids {
		documents = append(documents, corpus.New(corpus.Name{Split: "dev", ID: id}, "text"))
	}
	files, err := tree.Files(corpus.Of(documents...))
	if err != nil {
		t.Fatal(err)
	}
	safe, folded := regexp.MustCompile(`^corpus/dev/(_order|[A-Za-z0-9%][A-Za-z0-9%._~-]{0,200}\.ttl)$`), map[string]bool{}
	for _, f := range files {
		if lower := strings.ToLower(f.Path); !safe.MatchString(f.Path) || folded[lower] || path.Base(lower) == "con.ttl" || strings.HasPrefix(path.Base(lower), "nul.") {
			t.Errorf("%s is not safe everywhere", f.Path)
		}
		folded[strings.ToLower(f.Path)] = true
	}
	c, err := tree.Read(files, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(c.Entries, ids, func(e corpus.Entry, id string) bool { return e.ID == id }) {
		t.Errorf("got %v", c.Entries)
	}
}

func TestALargeSplitFansOut(t *testing.T) {
	var ids []string
	for i := range tree.FanOut + 1 {
		ids = append(ids, strconv.Itoa(i))
	}
	flat, fanned := tree.Paths("all", ids[:tree.FanOut])[7], tree.Paths("all", ids)[7]
	if _, name := tree.Classify(fanned); flat != "corpus/all/7.ttl" || strings.Count(fanned, "/") != 3 || name.ID != "7" {
		t.Errorf("got %s and %s", flat, fanned)
	}
}

func ExamplePaths() {
	fmt.Println(tree.Paths("train", []string{"111", "a b"}))
	// Output: [corpus/train/111.ttl corpus/train/a%20b.ttl]
}
