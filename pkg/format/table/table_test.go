package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/table"
)

var columns = []table.Column{{Name: "doc", Aliases: []string{"document"}, Required: true}, {Name: "text", Aliases: []string{"surface form"}}, {Name: "start"}}

func read(content string, headless ...string) (string, error) {
	var rows []string
	_, err := table.Read(format.InMemory("t.csv", []byte(content)), table.Options{Columns: columns, Headless: headless}, func(r table.Row) error {
		start, _ := r.Int("start")
		rows = append(rows, fmt.Sprintf("%d:%s/%s/%d", r.Place.Line, r.Get("doc"), r.Get("text"), start))
		return nil
	})
	return strings.Join(rows, " "), err
}

func workbook(t testing.TB) string {
	book := excelize.NewFile()
	_, err := book.NewSheet("Fixes")
	err = errors.Join(err,
		book.SetCellStr("Sheet1", "A1", "Read me"),
		book.SetSheetRow("Fixes", "B2", &[]any{"Doc", nil, "text", "start"}),
		book.SetSheetRow("Fixes", "B5", &[]any{7.0, nil, nil, 3}),
		book.SetCellRichText("Fixes", "D5", []excelize.RichTextRun{{Text: "Zü"}, {Text: "rich!"}}))
	saved, saveErr := book.WriteToBuffer()
	if err = errors.Join(err, saveErr); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestReadsTablesAsPeopleSaveThem(t *testing.T) {
	for content, want := range map[string]string{
		"doc,text,start\n1,\"a, b\",3\n":                         "2:1/a, b/3",
		"Start;Surface Form;DOCUMENT\r\n1.234;a, b;1\r\n":        "2:1/a, b/1234",
		"doc|surfaceForm|start|\r\n1|\"Big\" Bill|3|\r\n2|x|4":   "2:1/\"Big\" Bill/3 3:2/x/4",
		"doc\ttext\r1\t\"open\r2\tx\r":                           "2:1/\"open/0 3:2/x/0",
		"Fixes to the doc text\n\ndoc,text\n,,\n# hm\n1,a\n":     "6:1/a/0",
		"sep=;\ndoc;text;start\n1;a;3,0\ndoc;text;start\n2;b;4":  "3:1/a/3 5:2/b/4",
		"\xEF\xBB\xBF doc , text \n 1 , \"a\nb\" \n2,'=c":        "2:1/a\nb/0 4:2/=c/0",
		"doc,text\n1,Z\xFCrich\n":                                "2:1/Zürich/0",
		"\xFF\xFEd\x00o\x00c\x00\n\x001\x00":                     "2:1//0",
		"doc   text\n1     \"a b\"\n":                            "2:1/a b/0",
		"# doc,text\n1,a\n":                                      "2:1/a/0",
		"```\n| doc | start |\n|---|--:|\n| 1 | 2.37E+02 |\n```": "4:1//237",
		workbook(t): "5:7/Zürich!/3",
	} {
		if got, err := read(content); err != nil || got != want {
			t.Errorf("%.60q: got %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestHeadless(t *testing.T) {
	for _, content := range []string{"1\tWashington, D.C.\n", "1,\"Washington, D.C.\"\n", "1;Washington, D.C."} {
		if got, err := read(content, "doc", "text"); err != nil || got != "1:1/Washington, D.C./0" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"":                     "t.csv:1: the table has no header row",
		"\ntext,start\na,1\n":  `t.csv:2: the table has no column "doc"`,
		"doc,text,Text\n1,a,b": `two columns are called "text"`,
		"PK\x03\x04 cut off":   "cannot read this as an xlsx workbook",
		"\xD0\xCF\x11\xE0":     "old or encrypted",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", content, err, want)
		}
	}
}

func TestReadUndoesWrite(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("=+-@'\" ,;|\t\r\n1aü")
	var b bytes.Buffer
	var want, got []string
	w := table.NewWriter(&b)
	w.Row("doc", "text")
	for range 5000 {
		cell := ""
		for range random.IntN(5) {
			cell += string(alphabet[random.IntN(len(alphabet))])
		}
		if escaped := table.Escape(cell); strings.HasPrefix(escaped, "=") || strings.HasPrefix(escaped, "@") {
			t.Fatalf("%q is written as a formula", cell)
		}
		want = append(want, cell)
		w.Row("d", cell)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	_, err := table.Read(format.InMemory("t", b.Bytes()), table.Options{Columns: columns}, func(r table.Row) error {
		got = append(got, r.Exact("text"))
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("read %d cells, not the %d that were written: %v", len(got), len(want), err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("doc,text,start\n1,\"a\"\"\",3.0\n")
	f.Add(workbook(f))
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := read(content); err != nil && !strings.HasPrefix(err.Error(), "t.csv") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
