package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

func readDoc(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(testenv.Root(), filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(commands []*cli.Command)
	check = func(commands []*cli.Command) {
		for _, c := range commands {
			if _, lines, _ := strings.Cut(c.Description, "Examples:\n"); !strings.Contains(lines, "gild ") {
				t.Errorf("the help of %s has no example", c.Name)
			}
			check(c.Subcommands)
		}
	}
	check(newApp(newEnv(nil, nil, nil)).VisibleCommands())
}

func TestTheReferenceIsCurrent(t *testing.T) {
	dir := t.TempDir()
	run(t.Context(), []string{"docs", dir}, nil, t.Output(), t.Output())
	if fresh, err := os.ReadFile(filepath.Join(dir, "commands.md")); err != nil || string(fresh) != readDoc(t, "docs/commands.md") {
		t.Errorf("run `go run ./cmd/gild docs build && cp build/commands.md docs` (%v)", err)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(testenv.Root(), "README.md")) {
		name, _ := filepath.Rel(testenv.Root(), page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`).FindAllStringSubmatch(readDoc(t, name), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// TestTheTutorials runs the tutorials' shell blocks in order, and then their Python.
func TestTheTutorials(t *testing.T) {
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(sh|python)\n(.*?)```").FindAllStringSubmatch(readDoc(t, "docs/tutorials.md"), -1) {
		blocks[block[1]] += block[2]
	}
	dir := t.TempDir()
	script := `need bash
exec bash -e tutorials.sh
stdout '1 relinked'
stdout '@\w+\{'
exists travel-v1.3.zip
need python3
env PYTHONPATH=$FIXTURES/../python PYTHONDONTWRITEBYTECODE=1
exec python3 load.py
stdout '^6 documents, 35 mentions$'
-- tutorials.sh --
` + blocks["sh"] + "-- load.py --\n" + blocks["python"]
	if err := os.WriteFile(filepath.Join(dir, "tutorials.txtar"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(dir))
}
