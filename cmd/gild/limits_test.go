package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

// endless is a small gzip file that unpacks to a head, and some MiB of one piece.
func endless(t *testing.T, head, piece string, mebibytes int) []byte {
	packed := func(s string) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, err := w.Write([]byte(s))
		if err = errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	return append(packed(head), bytes.Repeat(packed(strings.Repeat(piece, 1<<20/len(piece))), mebibytes)...)
}

// Each input is refused by name, in a process that the system allows 2 GiB.
func TestInputPastALimitIsRefusedUnderAMemoryCap(t *testing.T) {
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "Linux, whose limit on data counts all of the heap,")
	}
	testenv.Program(t, "sh")
	const document = `<a:d> <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#isString> "abc" `
	aliases := "a0: &a0 [x, x]\n"
	for n := 'b'; n <= 'z'; n++ {
		aliases += strings.NewReplacer("N", string(n), "P", string(n-1)).Replace("N0: &N0 [*P0, *P0, *P0, *P0]\n")
	}
	for name, c := range map[string]struct {
		content []byte
		refusal string
	}{
		"text.ttl.gz":       {endless(t, document+`; <a:p> "`, "a", 4096), "longer than 256 MiB"},
		"lines.ttl.gz":      {endless(t, document+`; <a:p> """`, "a line\n", 4096), "longer than 256 MiB"},
		"statements.ttl.gz": {endless(t, document+".\n", "<a:d><a:p>1 .", 128), "document d has more than 10 million statements"},
		"nested.ttl":        {[]byte(document + "; <a:p> " + strings.Repeat("[ <a:p> ", 1e6)), "nested deeper than 500"},
		"list.ttl":          {[]byte(document + "; <a:p> (" + strings.Repeat(" 1", 20_000) + ") ."), "too many blank nodes"},
		"line.jsonl.gz":     {endless(t, `{"id": "1", "spans": [], "text": "`, "a", 4096), "a line of over 256 MiB"},
		"nested.jsonl":      {[]byte(`{"id": "1", "text": "a", "spans": ` + strings.Repeat("[", 1e6)), "max depth"},
		"document.tab.gz":   {endless(t, "", "d\t1\t2\n", 4096), "more than 10 million lines"},
		"document.conll.gz": {endless(t, "a B-LOC\n", "a O\n", 4096), "more than 10 million lines"},
		"table.csv.gz":      {endless(t, "document,begin,end,text,links\n", "d,1,2,a,Q1\n", 4096), "larger than 1024 MiB"},
		"a/METADATA.yaml":   {[]byte(aliases), "aliases expand to more than"},
		"b/METADATA.yaml":   {bytes.Repeat([]byte("# more\n"), 1<<18), "larger than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, c.content, 0o666)); err != nil {
				t.Fatal(err)
			}
			source, _, _ := strings.Cut(name, "/")
			cmd := exec.Command("sh", "-c", `ulimit -d 2097152 && exec gild stats "$0"`, source)
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput()
			if said := string(out); cmd.ProcessState.ExitCode() != exitFault || !strings.Contains(said, name) || !strings.Contains(said, c.refusal) || !strings.Contains(said, "hint: ") {
				t.Errorf("%s: %.600s", cmd.ProcessState, out)
			}
		})
	}
}
