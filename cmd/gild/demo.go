package main

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/fixtures"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
)

func init() { register(demoCommand) }

func demoCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "demo", Category: recordCategory, ArgsUsage: "DIR",
		Usage:       "play a short tour on a small corpus",
		Description: examples("Imports a corpus, fixes a link, derives versions and makes a release, all inside the new folder DIR.", "gild demo tour"),
		Action:      arguments(1, 1, e.demo),
	}
}

const demoAuthor = "Demo <demo@example.org>"

// demoStep is a gild command, or something that the user would do by other means.
type demoStep struct {
	args  []string
	shown string
	do    func() error
}

func demoSteps() []demoStep {
	return []demoStep{
		{args: []string{"init", "travel", "--name", "Travel notes"}},
		{shown: "cd travel", do: func() error { return os.Chdir("travel") }},
		{args: []string{"import", "../travel.ttl"}},
		{args: []string{"meta", "creator", "The gild project"}},
		{args: []string{"commit", "-m", "Import the travel notes", "--tag", "v1.0", "--author", demoAuthor}},
		{shown: `# by hand, in corpus/all/3.ttl: link "Semmering railway" to dbr:Semmering_railway`, do: linkByHand},
		{args: []string{"status"}},
		{args: []string{"diff"}},
		{args: []string{"commit", "-m", "Link the Semmering railway", "--tag", "v1.1", "--author", demoAuthor}},
		{args: []string{"derive", "v1.1+no-nil"}},
		{args: []string{"noise", "v1.1", "--levels", "10,50", "--instances", "2"}},
		{args: []string{"log", "--all"}},
		{args: []string{"checkout", "v1.0", "--to", "../old"}},
		{args: []string{"release", "v1.1", "-o", "../travel-v1.1.zip"}},
	}
}

func linkByHand() error {
	const file = "corpus/all/3.ttl"
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, bytes.ReplaceAll(data, []byte("<http://aksw.org/notInWiki/Semmering_railway>"),
		[]byte("dbr:Semmering_railway")), 0o666)
}

func (e *env) demo(c *cli.Context) error {
	dir := c.Args().First()
	err := archive.WriteFolder(dir, func(put func(string, []byte) error) error { return put("travel.ttl", fixtures.Demo) })
	if err == nil {
		err = os.Chdir(dir)
	}
	if err != nil {
		return err
	}
	for _, step := range demoSteps() {
		if step.do != nil {
			e.Printf("%s\n", render.Bold("$ "+step.shown))
			err = step.do()
		} else {
			err = e.play(c, step.args)
		}
		if err != nil {
			return err
		}
	}
	e.Printf("The repository is in %s/travel. Try `gild show v1.1 --doc 3` there.", dir)
	return nil
}

func (e *env) play(c *cli.Context, args []string) error {
	typed := "gild"
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		typed += " " + arg
	}
	e.Printf("%s", render.Bold("$ "+typed))
	if err := e.Results.Flush(); err != nil {
		return err
	}
	defer e.Pause()() // the step has a status line of its own
	if run(c.Context, args, e.stdin, e.Results.Target, e.Notes.Target) != exitDone {
		return problem.New("the demo stopped at `%s`", typed).Hint("the message above says why")
	}
	e.Printf("")
	return nil
}
