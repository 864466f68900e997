package repo_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/fault"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// crashAuthor has a fixed time, so that an operation gives the same commit in every run.
var crashAuthor = store.Signature{Name: "Tester", Email: "tester@example.org", When: time.Unix(1e9, 0).UTC()}

func importText(ctx context.Context, r *repo.Repo, id, content string) error {
	d := corpus.New(corpus.Name{ID: id}, content)
	d.Add(corpus.Span{End: 4}, corpus.Annotation{Refs: []string{"Q1"}})
	in, err := source.OfFiles(ctx, id, []format.File{format.InMemory(id+".ttl", nif.Encode(d))}, source.Options{})
	if err == nil {
		_, err = r.Import(ctx, []*source.Source{in}, false)
	}
	return err
}

func commitAll(ctx context.Context, r *repo.Repo, tag string) error {
	_, err := r.Commit(ctx, repo.CommitOptions{Message: "Change", Tag: tag, Author: crashAuthor})
	return err
}

func second[T any](_ T, err error) error { return err }

// packing is the operation with the number packedAt, after which the store packs its files.
const packing, packedAt = "packing", 24

// crashOperations run on the repository that crashStart makes, after their prepare.
var crashOperations = map[string]struct {
	prepare, run func(context.Context, *repo.Repo) error
}{
	"import": {run: func(ctx context.Context, r *repo.Repo) error { return importText(ctx, r, "1", "Bonn is new") }},
	"commit": {
		prepare: func(_ context.Context, r *repo.Repo) error { // an edit by hand, which commit must also rewrite
			return os.WriteFile(filepath.Join(r.Root(), "corpus", "all", "1.ttl"), []byte(`<a:1> nif:isString "By hand" .`), 0o666)
		},
		run: func(ctx context.Context, r *repo.Repo) error { return commitAll(ctx, r, "v2") },
	},
	"checkout": {run: func(ctx context.Context, r *repo.Repo) error { return second(r.Checkout(ctx, "side")) }},
	"merge": {run: func(ctx context.Context, r *repo.Repo) error {
		side, err := source.Open(ctx, "side", r.Options())
		if err != nil {
			return err
		}
		return second(r.Merge(ctx, side, repo.MergeOptions{Author: crashAuthor.Name}))
	}},
	"noise": {run: func(ctx context.Context, r *repo.Repo) error {
		return second(r.Derive(ctx, []string{"v1+noise-l100-i1", "v1+noise-l100-i2"}, true))
	}},
	"pull": {
		prepare: func(ctx context.Context, r *repo.Repo) error { // both sides go on, so that the pull merges
			dir, err := os.MkdirTemp(filepath.Dir(r.Root()), "remote")
			if err != nil {
				return err
			}
			remote, _, err := repo.Clone(ctx, r.Root(), dir, nil)
			if err != nil {
				return err
			}
			return errors.Join(importText(ctx, remote, "4", "Riga is far"), commitAll(ctx, remote, "v3"), remote.Close(),
				r.AddRemote(ctx, "origin", dir), importText(ctx, r, "5", "Graz is near"), commitAll(ctx, r, ""))
		},
		run: func(ctx context.Context, r *repo.Repo) error {
			return second(r.Pull(ctx, "origin", "main", repo.MergeOptions{Author: crashAuthor.Name}))
		},
	},
	"undo": {
		prepare: func(ctx context.Context, r *repo.Repo) error { return second(r.Checkout(ctx, "side")) },
		run:     func(ctx context.Context, r *repo.Repo) error { return second(r.Undo(ctx, 0)) },
	},
	"history": {
		prepare: func(ctx context.Context, r *repo.Repo) error {
			other, err := repo.Init(ctx, r.Root()+"-other", "other")
			if err != nil {
				return err
			}
			return errors.Join(importText(ctx, other, "6", "Lima is dry"), commitAll(ctx, other, "w1"),
				importText(ctx, other, "6", "Lima is very dry"), commitAll(ctx, other, ""), other.Close(),
				r.AddRemote(ctx, "other", other.Root()))
		},
		run: func(ctx context.Context, r *repo.Repo) error {
			remotes, err := r.Remotes()
			if err != nil {
				return err
			}
			paths := []repo.HistoryPath{{Split: "dev", Path: "corpus/all/6.ttl"}}
			return second(r.ImportHistory(ctx, remotes[0].URL, paths, source.Options{}))
		},
	},
	packing: {
		prepare: func(ctx context.Context, r *repo.Repo) error {
			for {
				ops, err := r.History.Operations(1)
				if err != nil || ops[0].Number == packedAt-1 {
					return err
				}
				err = errors.Join(second(r.GC(ctx)), second(r.NewBranch(ctx, fmt.Sprint("b", ops[0].Number), "HEAD", false)))
				if err != nil {
					return err
				}
			}
		},
		run: func(ctx context.Context, r *repo.Repo) error {
			err := importText(ctx, r, "1", "Bonn is new")
			loose, _ := filepath.Glob(filepath.Join(r.Root(), ".git", "objects", "??", "*"))
			if err == nil && len(loose) > 0 { // the import has happened, and keeps quiet about what it could not pack
				return fmt.Errorf("%d objects are loose: %w", len(loose), syscall.ENOSPC)
			}
			return err
		},
	},
	"gc":     {run: func(ctx context.Context, r *repo.Repo) error { return second(r.GC(ctx)) }},
	"forget": {run: func(ctx context.Context, r *repo.Repo) error { return second(r.Forget(ctx)) }},
}

// crashStart makes a repository whose branches main and side have gone apart.
func crashStart(t *testing.T) string {
	dir, ctx := filepath.Join(t.TempDir(), "c"), t.Context()
	r, err := repo.Init(ctx, dir, "c")
	if err == nil {
		err = errors.Join(importText(ctx, r, "1", "Rome is old"), commitAll(ctx, r, "v1"), second(r.NewBranch(ctx, "side", "HEAD", true)),
			importText(ctx, r, "1", "Rome is very old"), importText(ctx, r, "2", "Oslo is cold"), commitAll(ctx, r, ""),
			second(r.Checkout(ctx, "main")), importText(ctx, r, "3", "Bern is small"), second(r.GC(ctx)), commitAll(ctx, r, ""), r.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// exitUntouched is the exit code of a victim whose operation has fewer steps than the one that was to fail.
const exitUntouched = 7

// TestCrashVictim is the process that TestNothingIsLostAtAnyWrite starts.
func TestCrashVictim(t *testing.T) {
	args := strings.SplitN(os.Getenv("GILD_TEST_VICTIM"), " ", 4)
	if len(args) < 4 {
		return
	}
	step, _ := strconv.ParseInt(args[2], 10, 64)
	var steps atomic.Int64
	fault.BeforeWrite = func(name string) error {
		if args[1] == "back" && filepath.Base(name) == "2.ttl" && steps.CompareAndSwap(0, 1) {
			return syscall.ENOSPC
		}
		if args[1] == "back" && steps.Load() == 0 {
			return nil
		}
		switch n := steps.Add(1); {
		case n < step || args[1] == "once" && n > step:
			return nil
		case args[1] == "kill" || args[1] == "back":
			os.Exit(9)
		}
		return syscall.ENOSPC
	}
	r, err := repo.Open(args[3])
	if err == nil && args[0] == "clone" {
		_, _, err = repo.Clone(t.Context(), args[3], args[3]+"-clone", nil)
	} else if err == nil {
		err = crashOperations[args[0]].run(t.Context(), r)
	}
	if steps.Load() < step {
		if err != nil && args[1] != "back" {
			t.Fatal(err)
		}
		os.Exit(exitUntouched)
	}
	if !errors.Is(err, syscall.ENOSPC) && (err != nil || args[0] != packing) {
		t.Fatalf("a write failed, and the operation returned %v", err)
	}
}

// observe opens a repository as the next command would, and describes its refs and working files.
func observe(t *testing.T, dir string) string {
	t.Helper()
	r, err := repo.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	names, namesErr := r.Names()
	remotes, remotesErr := r.History.Refs(store.RemotePrefix)
	ops, opsErr := r.History.Operations(2)
	head, headErr := r.History.Head()
	st, _ := r.Options().Store() // it is open
	work, workErr := st.Snapshot()
	health, fsckErr := r.Fsck(t.Context())
	lockErr := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".lock") {
			return fmt.Errorf("%s is left", path)
		}
		return err
	})
	if err := errors.Join(namesErr, remotesErr, opsErr, headErr, workErr, fsckErr, lockErr, r.Close()); err != nil || !health.Sound {
		t.Fatalf("%v %+v", err, health)
	}
	state := fmt.Sprint(names, remotes, head, work)
	for _, op := range ops {
		state += fmt.Sprint(" ", op.Number, op.Description)
	}
	return state
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command(testenv.Program(t, "git"), append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func copyOf(t *testing.T, dir string) string {
	copied := filepath.Join(t.TempDir(), "c")
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// TestNothingIsLostAtAnyWrite kills each operation at each write, and fills the disk there, for good and for a moment.
func TestNothingIsLostAtAnyWrite(t *testing.T) {
	t.Setenv("GIT_AUTHOR_DATE", crashAuthor.When.Format(time.RFC3339))
	start := crashStart(t)
	for name, op := range crashOperations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := copyOf(t, start)
			change := func(dir string, do func(context.Context, *repo.Repo) error) string {
				r, err := repo.Open(dir)
				if err == nil && do != nil {
					err = do(t.Context(), r)
				}
				if err = errors.Join(err, r.Close()); err != nil {
					t.Fatal(err)
				}
				return observe(t, dir)
			}
			before := change(base, op.prepare)
			after := change(copyOf(t, base), op.run)
			for _, mode := range []string{"kill", "full", "once"} {
				step := 1
				for dir := copyOf(t, base); crash(t, name, mode, step, dir); dir, step = copyOf(t, base), step+1 {
					now := observe(t, dir)
					if mode == "kill" {
						runGit(t, dir, "fsck", "--strict")
					}
					if now == before && mode == "kill" {
						now = change(dir, op.run) // what the cut-off run left must not spoil the next
					}
					if now != after && (now != before || mode == "kill") {
						t.Fatalf("%s at step %d leaves\n%s\nwhich is neither\n%s\nnor\n%s", mode, step, now, before, after)
					}
				}
				t.Logf("%s: %d steps", mode, step-1)
				if step < 5 {
					t.Fatal("so few steps that faults cannot have been injected")
				}
			}
		})
	}
}

// crash runs an operation in another process with a fault at a step, and reports whether it has that step.
func crash(t *testing.T, operation, mode string, step int, dir string) bool {
	victim := exec.Command(os.Args[0], "-test.run=^TestCrashVictim$")
	victim.Env = append(os.Environ(), fmt.Sprintf("GILD_TEST_VICTIM=%s %s %d %s", operation, mode, step, dir))
	out, _ := victim.CombinedOutput()
	code := victim.ProcessState.ExitCode()
	if code != exitUntouched && (code == 9) != (mode == "kill" || mode == "back") || code == 1 {
		t.Fatalf("%s at step %d: exit code %d\n%s", mode, step, code, out)
	}
	return code != exitUntouched
}

func TestAnEditAfterACrashIsNotOverwritten(t *testing.T) {
	start := crashStart(t)
	for step, dir := 1, copyOf(t, start); crash(t, "checkout", "kill", step, dir); step, dir = step+1, copyOf(t, start) {
		file, mine := filepath.Join(dir, "corpus", "all", "1.ttl"), "my own words"
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(mine), 0o666)); err != nil {
			t.Fatal(err)
		}
		observe(t, dir)
		if now, err := os.ReadFile(file); err != nil || string(now) != mine {
			t.Fatalf("after a kill at step %d, the file holds %q: %v", step, now, err)
		}
	}
}

// TestARollbackSurvivesAKill fails the write of one working file, and kills at each write that follows.
func TestARollbackSurvivesAKill(t *testing.T) {
	start := crashStart(t)
	before, done := observe(t, start), copyOf(t, start)
	crash(t, "checkout", "kill", 1000, done)
	after := observe(t, done)
	step, dir := 2, copyOf(t, start)
	for ; crash(t, "checkout", "back", step, dir); step, dir = step+1, copyOf(t, start) {
		if now := observe(t, dir); now != before && now != after {
			t.Fatalf("a kill at step %d leaves\n%s\nwhich is neither\n%s\nnor\n%s", step, now, before, after)
		}
	}
	if now := observe(t, dir); now != before || step < 5 {
		t.Fatalf("after %d steps, the rollback leaves\n%s\nand not\n%s", step, now, before)
	}
}

func TestAKilledCloneIsNoRepository(t *testing.T) {
	start, step := crashStart(t), 1
	for ; crash(t, "clone", "kill", step, start); step++ {
		if _, err := os.Lstat(filepath.Join(start+"-clone", ".git")); err == nil {
			t.Fatalf("a kill at step %d leaves a repository", step)
		}
	}
	if !repo.IsRepository(start+"-clone") || step < 5 {
		t.Fatalf("no clone after %d steps", step)
	}
}
