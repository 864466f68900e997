package lines

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/format"
)

// The files are many times the scanner's buffer, so that line ends fall on its edge.
func TestScanCutsAtEveryKindOfLineEnd(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, ends := range [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\r\r\n"}, {"\n", "\r\n", "\r", "\r\r\n"}} {
		var file strings.Builder
		for range 20_000 {
			file.WriteString(strings.Repeat("é", r.IntN(4)) + ends[r.IntN(len(ends))])
		}
		file.WriteString("last")
		var got []string
		_, err := Scan(t.Context(), format.InMemory("f", []byte(file.String())), nil, func(line Line) error {
			got = append(got, line.Text)
			if line.N != len(got) {
				t.Fatalf("%q: line %d has the number %d", ends, len(got), line.N)
			}
			return nil
		})
		if want := regexp.MustCompile(`\r*\n|\r`).Split(file.String(), -1); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: %d lines and error %v, want %d lines", ends, len(got), err, len(want))
		}
	}
}
