package text_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/text"
)

func TestOffsetsAreCodePoints(t *testing.T) {
	runes := []rune(strings.Repeat("aé😀語", 40))
	content := text.New(string(runes))
	for begin := range runes {
		end := min(begin+37, len(runes))
		if got := content.Slice(text.Span{Begin: begin, End: begin + 37}); got != string(runes[begin:end]) || content.Offset(content.Byte(begin)) != begin {
			t.Fatalf("from %d: %q", begin, got)
		}
	}
}

func TestTokens(t *testing.T) {
	content := text.New("U.S. sales, $1,200.50 (don't)\u00a0東京")
	for mode, want := range map[text.Tokenization]string{
		text.Unicode:    "U.S|.|sales|,|$|1,200.50|(|don't|)|東|京",
		text.Whitespace: "U.S.|sales,|$1,200.50|(don't)|東京",
	} {
		var got []string
		for _, token := range content.Tokens(mode) {
			got = append(got, content.Slice(token))
		}
		if !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("%s: %q", mode, got)
		}
	}
}

func TestDecode(t *testing.T) {
	for saved, want := range map[string]text.Encoding{
		"ab\r\né":                                text.UTF8,
		"\xEF\xBB\xBFab\r\né":                    text.UTF8BOM,
		"ab\r\n\xE9":                             text.Windows1252,
		"\xFF\xFEa\x00b\x00\r\x00\n\x00\xE9\x00": text.UTF16Encoding,
		"\x00a\x00b\x00\r\x00\n\x00\xE9":         text.UTF16Encoding,
	} {
		if got, encoding, err := text.Decode([]byte(saved)); got != "ab\r\né" || encoding != want || err != nil {
			t.Errorf("%q gives %q, %s, %v", saved, got, encoding, err)
		}
	}
}

func ExampleText_Excerpt() {
	e := text.New("It rained all morning. Dr. Ghega went to Zürich by train. Then it cleared.").Excerpt(text.Span{Begin: 41, End: 47}, 50)
	fmt.Printf("%s[%s]%s\n", e.Before, e.Words, e.After)
	// Output: Dr. Ghega went to [Zürich] by train.
}
