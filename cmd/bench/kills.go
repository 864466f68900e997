package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// killDocuments is enough for a write to become a pack.
const killDocuments = 80

// victims prepares, in the folder "start", a repository on which each of the returned commands has work to do.
func (b *bench) victims() [][]string {
	b.importInto("origin", killDocuments)
	b.fresh("start")
	b.run(".", "gild", "clone", "origin", "start")
	b.commitChange("origin", "gild", "commit", "-m", "Upstream")()
	b.run("start", "gild", "branch", "side")
	b.run("start", "gild", "checkout", "side")
	b.run("start", "gild", "import", b.corpus(killDocuments/2), "--split", "dev")
	b.run("start", "gild", "commit", "-m", "Side")
	b.run("start", "gild", "checkout", "main")
	b.run("start", "gild", "meta", "creator", "Bench")
	b.run("start", "gild", "commit", "-m", "Creator")
	return [][]string{
		{"import", b.corpus(killDocuments), "--split", "test"}, {"commit", "-m", "Notes", "--tag", "v2"},
		{"checkout", "side"}, {"merge", "side"},
		{"noise", "v1", "--levels", "50", "--instances", "3"}, {"pull"}, {"gc"}, {"undo"},
	}
}

// restart makes the folder "victim" a copy of "start".
func (b *bench) restart(args []string) {
	b.fresh("victim")
	check(os.CopyFS(b.path("victim"), os.DirFS(b.path("start"))))
	if args[0] == "commit" {
		b.relink("victim")
	}
}

// state describes the victim after the next command, and checks that git finds nothing amiss.
func (b *bench) state() string {
	status := b.output("victim", "gild", "status")
	b.run("victim", "git", "fsck", "--strict", "--no-dangling")
	check(filepath.WalkDir(b.path("victim/.git"), func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".lock") {
			return fmt.Errorf("%s is left", path)
		}
		return err
	}))
	_, changes, _ := strings.Cut(status, "\n") // the first line has a commit id, which depends on the time
	return changes + b.output("victim", "git", "log", "--branches", "--tags", "--remotes", "--format=%s%d") +
		b.output("victim", "git", "status", "--porcelain")
}

// kills kills commands at random moments. The next command must find the old state or the new.
func (b *bench) kills() {
	commands, random, killed, finished := b.victims(), rand.New(rand.NewPCG(4, 4)), 0, 0
	for i, args := range commands {
		args = slices.Concat([]string{"gild"}, args)
		b.restart(args[1:])
		before := b.state()
		took, after := b.run("victim", args...).time, b.state()
		for goal := *kills * (i + 1) / len(commands); killed < goal; {
			b.restart(args[1:])
			cmd := b.command("victim", args...)
			check(cmd.Start())
			time.Sleep(time.Duration(random.Int64N(int64(took))))
			_ = cmd.Process.Kill()
			if cmd.Wait() == nil { // it was done already, which does not count
				continue
			}
			killed++
			switch now := b.state(); now {
			case before:
			case after:
				finished++
			default:
				check(fmt.Errorf("after a kill, %v left\n%s\nand neither\n%s\nnor\n%s", args, now, before, after))
			}
		}
	}
	fmt.Printf("| %d kills at random moments: %d left the old state, and %d the new | | | | | | | holds |\n", killed,
		killed-finished, finished)
}
