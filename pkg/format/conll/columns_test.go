package conll_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conll"
)

func lastDocument(t *testing.T, content string) *corpus.Document {
	t.Helper()
	files := []format.File{format.InMemory("a.conll", []byte(content))}
	c, err := conll.Format.Read(t.Context(), files, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	d, err := c.Entries[len(c.Entries)-1].Load()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestLinksThatStartLateAreRead(t *testing.T) {
	for name, early := range map[string]string{"empty": "Ana\tB-PER\t_\nleft\tO\t_\n\n", "absent": "Ana\tB-PER\nleft\tO\n\n"} {
		t.Run(name, func(t *testing.T) {
			d := lastDocument(t, strings.Repeat(early, 40_000)+"Rome\tB-LOC\tQ220\n")
			if got := d.Mentions[0].Annotations[0].Refs; !slices.Equal(got, []string{"http://www.wikidata.org/entity/Q220"}) {
				t.Errorf("the links are %q", got)
			}
		})
	}
}

func TestAnIndexInScientificFormIsNoToken(t *testing.T) {
	d := lastDocument(t, "1E+00\tAna\tB-PER\n2E+00\tleft\tO\n")
	if got := d.Text.String(); got != "Ana left" {
		t.Errorf("the text is %q", got)
	}
}

func TestAHashtagWithALinkIsAToken(t *testing.T) {
	d := lastDocument(t, "We\tO\nlove\tO\nold\tO\n#Rome\tB-LOC\tQ220\n")
	if got := d.Text.String(); got != "We love old #Rome" || len(d.Mentions) != 1 {
		t.Errorf("the text is %q, with %d mentions", got, len(d.Mentions))
	}
}
