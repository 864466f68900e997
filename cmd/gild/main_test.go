package main

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gild": main})
}

// TestScripts runs the stories in testdata/script. Beside testscript's own
// commands, they have those in scriptCommands, $FIXTURES and, after `need data`, $DATA.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir, Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=tester@example.org", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=tester@example.org",
				"FIXTURES="+filepath.Join(testenv.Root(), "fixtures"))
			return nil
		},
	}
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	// need data|PROGRAM...: skips the script without the real corpora, or a program.
	"need": func(ts *testscript.TestScript, _ bool, args []string) {
		t, _ := ts.Value("t").(testing.TB)
		for _, what := range args {
			if what == "data" {
				ts.Setenv("DATA", testenv.Data(t, "."))
			} else {
				testenv.Program(t, what)
			}
		}
	},
	// exits CODE PROGRAM ARG...: runs a program, which must end with this code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
			code = exit.ExitCode()
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	},
	// replace FILE OLD NEW: edits a file as a user would; OLD must be in it, and @@ is a line end.
	"replace": func(ts *testscript.TestScript, _ bool, args []string) {
		content := ts.ReadFile(args[0])
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "@@", "\n")
		}
		if !strings.Contains(content, args[1]) {
			ts.Fatalf("%s does not hold %q", args[0], args[1])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], args[2])), 0o666))
	},
	// unzip FILE DIR: unpacks an archive whole, .git and all.
	"unzip": func(ts *testscript.TestScript, _ bool, args []string) {
		archive, err := zip.OpenReader(ts.MkAbs(args[0]))
		ts.Check(err)
		ts.Check(errors.Join(os.CopyFS(ts.MkAbs(args[1]), archive), archive.Close()))
	},
	// json PATH=VALUE...: checks the last output. A path is keys and indexes with dots between, and # is a length.
	"json": func(ts *testscript.TestScript, negated bool, args []string) {
		for _, arg := range args {
			path, want, _ := strings.Cut(arg, "=")
			if got := jsonAt(ts, path); (got == want) == negated {
				ts.Fatalf("%s is %s", path, got)
			}
		}
	},
	// capture NAME PATH: sets a variable from the last output's JSON.
	"capture": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], jsonAt(ts, args[1])) },
	// gitagrees: git finds the repository sound, and the working tree clean exactly if gild does.
	"gitagrees": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("git", "fsck", "--strict", "--no-dangling"))
		ts.Check(ts.Exec("git", "status", "--porcelain"))
		clean := strconv.FormatBool(ts.ReadFile("stdout") == "")
		ts.Check(ts.Exec("gild", "status", "--json"))
		if jsonAt(ts, "clean") != clean {
			ts.Fatalf("git says clean=%s, and gild does not", clean)
		}
	},
}

func jsonAt(ts *testscript.TestScript, path string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	for step := range strings.SplitSeq(path, ".") {
		found := false
		switch v := value.(type) {
		case map[string]any:
			value, found = v[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(v) {
				value, found = v[i], true
			} else if step == "#" {
				value, found = len(v), true
			}
		}
		if !found {
			ts.Fatalf("the output has no %s", path)
		}
	}
	return fmt.Sprint(value)
}
