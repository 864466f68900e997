package delimited

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestCut(t *testing.T) {
	for line, want := range map[string][]string{
		`a, b ,," c ",,`:  {"a", "b", "", " c "},
		`"Big" Bill,"x"`:  {`"Big" Bill`, "x"},
		`"say ""no""",",`: {`say "no"`, `"`},
	} {
		if got := (Separator{",", true}).Cut(line); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", line, got)
		}
	}
}

func TestRowsSurviveTheEdgesOfTheWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var want [][]string
	var file strings.Builder
	for file.Len() < 5*chunk {
		row := []string{"k"}
		file.WriteString("k")
		for range random.IntN(4) {
			cell := strings.Repeat([]string{"x", "\n", `"`, ";", " é"}[random.IntN(5)], 1+random.IntN(90))
			row = append(row, cell)
			file.WriteString(";" + Quote(cell))
		}
		want = append(want, row)
		file.WriteString([]string{"\n", "\r\n", "\r", "\n\n"}[random.IntN(4)])
	}
	r := NewReader(iotest.HalfReader(strings.NewReader(file.String())), 1<<20)
	r.Separator, r.Multiline = Separator{";", true}, true
	for i, cells := range want {
		if row, err := r.Next(); err != nil || !slices.Equal(row.Cells, cells) {
			t.Fatalf("row %d is %q, %v; want %q", i, row.Cells, err, cells)
		}
	}
	if _, err := r.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last row: %v", err)
	}
}
