package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/fixtures/fakehost"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
)

// Every word of the banned text, NIL names included, holds the canary.
var canary = regexp.MustCompile(`(?i)qzx`)

// canaryLines says how to run each command on the banned corpus. A line is also run with --json, where the
// command has it, and with each format that its --format lists. Steps before a semicolon prepare the last.
var canaryLines = map[string][]string{
	"agree":              {"v1 v2 rival --all", "v1 v2 --unit token --on types --all", "v2 rival --adjudicate --write"},
	"apply":              {"$IN/fixes.csv", "$IN/fixes.csv -n", "$IN/bad.csv --skip-bad"},
	"blame":              {"1 --history"},
	"branch":             {"", "other"},
	"checkout":           {"rival"},
	"cite":               {"v2"},
	"clone":              {"$BASE $TMP/clone"},
	"commit":             {"edit remove --text Qzxford --all; -m Remove"},
	"completion":         {"bash"},
	"derive":             {"v2+nomin --list", "v2+nomax+no-coref+no-nil --list"},
	"diff":               {"v1 v2", "v1 v2 --stat", "v1 v2 --triples", "v1 v2+nomax", "v1 v2 -o $OUT/d.html"},
	"docs":               {"$OUT"},
	"edit add":           {"--doc 2 --text Qzxmore --nil"},
	"edit nil":           {"--doc 1 --text Qzxford --all"},
	"edit relink":        {"--text Qzxford --all --to wd:Q9"},
	"edit remove":        {"--text Qzxford --all"},
	"edit set":           {"--doc 1 --at 0 --field note --to qzxother"},
	"edit span":          {"--doc 2 --text Qzxford --to-at 0-15"},
	"edit text":          {"--doc 2 --text Qzxmore --to Qzxless"},
	"edit type":          {"--text Qzxford --all --to ORG"},
	"fetch":              {"remote add origin $BASE; origin"},
	"fsck":               {""},
	"gc":                 {"", "--forget"},
	"git-driver install": {""},
	"import":             {"$IN/third.jsonl --base v2", "$IN/third.jsonl --base v1", "$IN/system.jsonl --split other"},
	"init":               {"$OUT/new"},
	"lens add":           {"people --kind types --keep PER", "kb --kind kb-evolution --map $IN/map.csv"},
	"lens list":          {""},
	"lens report":        {"v2+nomax --list", "v2+nomin+no-nil --list"},
	"lens suggest":       {"v2", "! v2 -o $OUT/parts.tsv"},
	"lint":               {"--enable all", "--system $IN/system.jsonl", "--since v1", "--fix"},
	"log":                {"--all", "--doc 1", "--entity wd:Q1", "-o $OUT/tree.svg"},
	"merge":              {"rival", "rival --prefer theirs"},
	"meta":               {""},
	"noise":              {"split; commit -m Split --tag v3; v3 --levels 50 --instances 1"},
	"pick":               {"rival"},
	"publish":            {"v2 --to zenodo --api $ZENODO --no-text --dry-run", "! v2 --to zenodo --api $ZENODO"},
	"pull":               {"remote add origin $BASE; origin rival"},
	"push":               {"! $BASE rival"},
	"rederive":           {"derive v1+nomax; v1 v2 --list"},
	"release": {
		"v2 --no-text -o $OUT/r.zip", "v2 --no-text --also nif,csv -o $OUT/r", "v2+nomax --no-text -o $OUT/r",
		"v2 -o $OUT/r.zip", "! v2 --no-text --with-history -o $OUT/r.zip",
	},
	"remote":         {""},
	"remote add":     {"origin $BASE"},
	"remote remove":  {"remote add origin $BASE; origin"},
	"remote set-url": {"remote add origin $BASE; origin $TMP"},
	"resolve":        {"merge rival;", "merge rival; --all --theirs"},
	"review": {"--list", "v1 --system $IN/system.jsonl", "--list --from rival", "--list --against v1", "merge rival; --list",
		"--from v1 -o $OUT/s.csv", "--against v1 -o $OUT/s.csv"},
	"revert": {"v2"},
	"score": {
		"$IN/system.jsonl --errors --by type", "$IN/system.jsonl --explain v1 v2",
		"$IN/system.jsonl --all --errors --pack $OUT/pack.zip", "$IN/system.jsonl --errors -o $OUT/s.html",
	},
	"site":   {"-o $OUT/site"},
	"split":  {"", "! v2 -o $OUT/split"},
	"stats":  {"--full", "v2 --lens nomax"},
	"status": {"edit remove --text Qzxford --all;", "merge rival;"},
	"study":  {"split; commit -m Split --tag v3; v3 -o $OUT/study --levels 50 --instances 1"},
	"tag":    {"", "v9"},
	"undo":   {"edit remove --text Qzxford --all;", "edit remove --text Qzxford --all; --list"},
	"verify": {"derive v2+nomax; --all"},
}

// showsText are the exceptions: commands whose job is to give the text to its holder, or that meet no corpus.
// The plain text that any command prints is an exception too.
var showsText = map[string]string{
	"checkout":         "writes the version for the user's own code",
	"demo":             "makes a corpus of its own",
	"edit":             "opens the user's editor",
	"export":           "writes the version for the user's own code",
	"git-driver merge": "writes the working tree for git",
	"git-driver text":  "prints plain text for git",
	"hydrate":          "puts the user's own copy of the text back",
	"load":             "fills the cache for the user's own code",
	"serve":            "serves on loopback",
	"show":             "prints the document that was asked for",
}

func TestBannedTextStaysIn(t *testing.T) {
	base := bannedCorpus(t)
	zenodo := fakehost.NewZenodo()
	defer zenodo.Close()
	t.Setenv("ZENODO", zenodo.API())
	t.Setenv("ZENODO_TOKEN", "token")
	eachCommand(newApp(newEnv(nil, nil, nil)).Commands, "", func(name string, c *cli.Command) {
		if len(canaryLines[name]) == 0 && showsText[name] == "" && !slices.Contains([]string{"lens", "git-driver"}, name) {
			t.Errorf("gild %s is neither in canaryLines nor a listed exception", name)
		}
		for _, line := range canaryLines[name] {
			for _, flags := range outputChoices(c, line) {
				t.Run(name+" "+line+" "+flags, func(t *testing.T) { checkCanary(t, base, name, line, flags) })
			}
		}
	})
}

func TestAllowTextLetsTheCanaryOut(t *testing.T) {
	t.Chdir(bannedCorpus(t))
	for _, line := range []string{"diff v1 v2", "lint", "blame 1", "score $IN/system.jsonl --errors", "agree v1 v2 --all"} {
		if _, out, _ := runLine(t, line+" --json --allow-text"); !canary.MatchString(out) {
			t.Errorf("gild %s quotes no text, so the canary test proves nothing about it:\n%s", line, out)
		}
	}
}

func eachCommand(commands []*cli.Command, prefix string, visit func(string, *cli.Command)) {
	for _, c := range commands {
		visit(prefix+c.Name, c)
		eachCommand(c.Subcommands, prefix+c.Name+" ", visit)
	}
}

// outputChoices lists the flags that choose each of a command's output formats. The first is none.
func outputChoices(c *cli.Command, line string) []string {
	choices := []string{""}
	if strings.Contains(line, "-o ") && filepath.Ext(line) != "" && c.Name != "release" {
		return choices
	}
	for _, f := range c.Flags {
		switch f.Names()[0] {
		case "json":
			choices = append(choices, "--json")
		case "format":
			_, list, _ := strings.Cut(f.(*cli.StringFlag).Usage, "FORMAT: ")
			list, _, _ = strings.Cut(list, " (")
			for _, name := range strings.Fields(strings.NewReplacer(",", "", " or ", " ").Replace(list)) {
				if name != "text" && name != "table" {
					choices = append(choices, "--format "+name)
				}
			}
		}
	}
	return choices
}

func checkCanary(t *testing.T, base, name, line, flags string) {
	work := t.TempDir()
	out := filepath.Join(work, "out")
	if err := os.CopyFS(filepath.Join(work, "r"), os.DirFS(base)); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(out, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMP", work)
	t.Setenv("OUT", out)
	t.Chdir(filepath.Join(work, "r"))
	line, refused := strings.CutPrefix(line, "!")
	steps := strings.Split(line, ";")
	for _, step := range steps[:len(steps)-1] {
		mustRun(t, step)
	}
	code, stdout, stderr := runLine(t, name+" "+steps[len(steps)-1]+" "+flags)
	declined := strings.HasPrefix(flags, "--format") && strings.Contains(stderr, "--format")
	switch {
	case refused && (code == exitDone || !strings.Contains(stderr, "text")):
		t.Errorf("not refused for its text: %s", stderr)
	case !refused && code == exitFault && !declined && !strings.Contains(stderr, "--allow-text"):
		t.Errorf("did not run: %s", stderr)
	case flags != "" && canary.MatchString(stdout):
		t.Errorf("the output quotes the text: %s", around(stdout))
	}
	for path, content := range writtenFiles(t, out) {
		if canary.Match(content) {
			t.Errorf("%s quotes the text: %s", path, around(string(content)))
		}
	}
}

func around(s string) string {
	at := canary.FindStringIndex(s)[0]
	return s[max(0, at-120):min(len(s), at+60)]
}

// writtenFiles reads all below a folder, and unpacks its archives.
func writtenFiles(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if filepath.Ext(path) != ".zip" {
			files[path], err = os.ReadFile(path)
			return err
		}
		members, err := archive.Read(format.OnDisk(path, entry.Name()))
		for _, member := range members {
			if files[path+"/"+member.Path], err = member.Bytes(); err != nil {
				break
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func runLine(t *testing.T, line string) (code int, stdout, stderr string) {
	args := strings.Fields(line)
	for i := range args {
		args[i] = os.ExpandEnv(args[i])
	}
	var out, errOut bytes.Buffer
	code = run(t.Context(), args, strings.NewReader(""), &out, &errOut)
	return code, out.String(), errOut.String()
}

func mustRun(t *testing.T, line string) {
	t.Helper()
	if code, _, stderr := runLine(t, line); code == exitFault {
		t.Fatalf("gild %s: %s", line, stderr)
	}
}

// bannedCorpus makes a repository with v1, v2 and a branch, rival, that conflicts with v2.
func bannedCorpus(t *testing.T) string {
	inputs, err := filepath.Abs("testdata/canary")
	if err != nil {
		t.Fatal(err)
	}
	base := startRepository(t)
	t.Setenv("IN", inputs)
	t.Setenv("BASE", base)
	for _, line := range []string{
		"import $IN/first.jsonl", "meta text_redistributable false", "meta creator Lab",
		"meta license CC-BY-4.0", "meta description Test", "commit -m First --tag v1",
		"branch rival --checkout", "edit relink --doc 1 --at 0 --to wd:Q77", "edit nil --doc 2 --at 0",
		"edit text --doc 3 --text qzxold --to qzxrival", "commit -m Rival",
		"checkout main", "import $IN/second.jsonl --base v1", "commit -m Second --tag v2",
	} {
		mustRun(t, line)
	}
	return base
}
