package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

// Two annotators each change an export of a real file. Edits are pairs of what stood there and what they wrote.
var returnedExports = []struct {
	source, format, edited string
	ours, theirs           []string
}{
	{
		"brat/nerel", "brat", "119336_text.ann",
		[]string{"\nR5\t", "\nT70\tFAMILY 0 5\tСемья\nR64\tMEMBER_OF Arg1:T2 Arg2:T70\nR5\t"},
		[]string{"\nR5\tWORKPLACE", "\nT90\tFACILITY 22 25\tдом\nR90\tLOCATED_IN Arg1:T90 Arg2:T4\nR5\tWORKS_AS"},
	},
	{
		"hipe/HIPE-2022-v2.1-ajmc-dev-en.tsv", "hipe", "",
		[]string{"adrés\tO\t_\tO\t_\t_\tO\t_", "adrés\tB-work\t_\tB-work.primlit\t_\t_\tO\tQ42"},
		[]string{
			"]\tO\t_\tO\t_\t_\tO\t_\t_\t_\nOdysseus\tB-pers\t_\tB-pers.myth", "]\tO\t_\tO\t_\t_\tO\t_\t_\t_\nOdysseus\tB-pers\t_\tB-pers.other",
			"warmed\tO\t_\tO\t_\t_\tO\t_", "warmed\tB-loc\t_\tB-loc\t_\t_\tO\tNIL",
		},
	},
	{
		"gum/GUM_bio_byron.conllu", "conllu", "",
		[]string{"2\treceived\treceive\tVERB\tVBD", "2\treceived\treceive\tVERB\tVBN"},
		[]string{
			"6\teducation\teducation\tNOUN\tNN\tNumber=Sing\t2\tobj\t2:obj\t", "6\teducation\teducation\tNOUN\tNN\tNumber=Sing\t2\tiobj\t2:iobj\t",
			"5\tformal\tformal\tADJ\tJJ\tDegree=Pos\t6\tamod\t6:amod\tMSeg", "5\tformal\tformal\tADJ\tJJ\tDegree=Pos\t6\tamod\t6:amod\tEntity=(900-abstract-new-nnnnn-cf9-1-sgl)|MSeg",
		},
	},
	{
		"gum/GUM_news_iodine.tsv", "webanno", "GUM_news_iodine.tsv",
		[]string{"1-3\t20-29\tsuffering\t_\t_\t_\t_\t_\t_\t_", "1-3\t20-29\tsuffering\tevent\tnew\tnnnnn\t_\tcf9\tcoref\t2-1[4_0]"},
		[]string{"2-1\t53-61\tThursday\ttime[4]\tacc:com[4]", "2-1\t53-61\tThursday\ttime[4]\tnew[4]", "1-4\t30-34\tfrom\t_\t_", "1-4\t30-34\tfrom\tplace\tnew"},
	},
	{
		"conll/wikigold.conll.txt", "conll", "",
		[]string{"Punk O", "Punk I-ORG", "010 I-MISC\nis O\nthe O\ntenth", "010 I-ORG\nis O\nthe O\ntenth"},
		[]string{"tenth O\nalbum O\nfrom O\nJapanese I-MISC", "tenth I-MISC\nalbum O\nfrom O\nJapanese I-LOC"},
	},
}

func TestReturnedExportsMerge(t *testing.T) {
	for _, c := range returnedExports {
		t.Run(c.format, func(t *testing.T) {
			original := testenv.Data(t, c.source)
			startRepository(t)
			t.Setenv("ORIGINAL", original)
			mustRun(t, "import $ORIGINAL")
			mustRun(t, "commit -m Import --tag v1")
			export := func(version, name string) string {
				mustRun(t, "export "+version+" --format "+c.format+" -o ../"+name)
				return filepath.Join("..", name, c.edited)
			}
			for branch, edits := range map[string][]string{"ours": c.ours, "theirs": c.theirs} {
				mustRun(t, "branch "+branch+" v1 --checkout")
				file := export("v1", branch)
				if err := os.WriteFile(file, []byte(withEdits(t, file, edits)), 0o666); err != nil {
					t.Fatal(err)
				}
				mustRun(t, "import ../"+branch)
				mustRun(t, "commit -m Return")
			}
			mustRun(t, "checkout ours")
			if code, out, stderr := runLine(t, "merge theirs"); code != exitDone {
				t.Fatalf("the merge is not clean:\n%s%s", out, stderr)
			}
			if filepath.Base(original) != c.edited {
				original = filepath.Join(original, c.edited)
			}
			want := strings.Split(withEdits(t, original, c.ours, c.theirs), "\n")
			got := strings.Split(withEdits(t, export("HEAD", "merged")), "\n")
			if c.format == "brat" { // where new lines go among the others means nothing
				slices.Sort(want)
				slices.Sort(got)
			}
			for i := range max(len(want), len(got)) {
				if i >= min(len(want), len(got)) || want[i] != got[i] {
					t.Fatalf("from line %d the export has\n%q\nand not\n%q", i+1, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
				}
			}
		})
	}
}

// withEdits reads a file, and makes each replacement at its first place.
func withEdits(t *testing.T, name string, edits ...[]string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	content := string(data)
	for pair := range slices.Chunk(slices.Concat(edits...), 2) {
		if !strings.Contains(content, pair[0]) {
			t.Fatalf("%s does not hold %q", name, pair[0])
		}
		content = strings.Replace(content, pair[0], pair[1], 1)
	}
	return content
}

// startRepository makes an empty repository the current folder, and returns it.
func startRepository(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_AUTHOR_NAME", "Tester")
	t.Setenv("GIT_AUTHOR_EMAIL", "tester@example.org")
	t.Chdir(home)
	mustRun(t, "init corpus")
	t.Chdir("corpus")
	return filepath.Join(home, "corpus")
}
