package web

import (
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// However spans nest, cross or leave the text, the text stays as it is, and each mention's marks hold exactly its words.
func TestMarksHoldTheirWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	d := corpus.New(corpus.Name{ID: "1"}, "a<b>&amp; \"北京\"\r\nالقاهرة 😀 the end")
	for range 2000 {
		var mentions []*mention
		want := map[string]string{"": d.Text.String()}
		for range random.IntN(9) {
			s := corpus.Span{Begin: random.IntN(d.Text.Len()+4) - 2, End: random.IntN(d.Text.Len() + 4)}
			if _, taken := want[mentionID(s)]; !taken {
				mentions, want[mentionID(s)] = append(mentions, mentionOf(corpus.View{Span: s, Types: []string{`"<&`}}, false)), d.Words(s)
			}
		}
		marked, _ := markUp(d, mentions, false)
		got, open, decoder := map[string]string{}, []string{}, xml.NewDecoder(strings.NewReader("<div>"+string(marked)+"</div>"))
		for done := false; !done; done = len(open) == 0 {
			token, err := decoder.Token()
			check(t, err)
			switch token := token.(type) {
			case xml.StartElement:
				open = append(open, "")
				if token.Name.Local == "mark" {
					open[len(open)-1] = token.Attr[1].Value
				}
			case xml.EndElement:
				open = open[:len(open)-1]
			case xml.CharData:
				for _, id := range open[1:] { // the paragraph's is ""
					got[id] += string(token)
				}
			}
		}
		for id, words := range want {
			if tags := strings.Count(string(marked), `href="#`+id+`"`); got[id] != words || id != "" && tags != min(len(words), 1) {
				t.Fatalf("%q holds %q and %d tags, want %q, in %s", id, got[id], tags, words, marked)
			}
		}
	}
}
