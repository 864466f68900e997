// Command bench generates corpora, runs gild beside the tools that it replaces,
// and prints the ratios and peak memory as a Markdown table. docs/speed.md has the method.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type part struct {
	name string
	run  func(*bench)
}

var parts = []part{
	{"version", (*bench).version}, {"stats", (*bench).stats}, {"import", (*bench).importing},
	{"rdflib", (*bench).rdflib}, {"status", (*bench).status},
	{"change", (*bench).change}, {"noise", (*bench).noise}, {"score", (*bench).score}, {"lint", (*bench).lint},
	{"growth", (*bench).growth}, {"book", (*bench).book},
	{"history", (*bench).history}, {"folder", (*bench).folderHistory}, {"search", (*bench).search},
	{"apply", (*bench).apply},
	{"python", (*bench).python}, {"kills", (*bench).kills}, {"million", (*bench).million},
}

var (
	only = flag.String("only", "version,stats,import,rdflib,status,change,noise,score,lint,growth,book,history,folder,search,"+
		"apply,python,kills", "the parts to run; million is one more")
	dir       = flag.String("dir", "", "where to work (default: a temporary folder, which is removed)")
	binary    = flag.String("gild", "", "the gild to measure (default: this checkout's)")
	documents = flag.Int("documents", 14_000, "the size of the large corpus")
	runs      = flag.Int("runs", 3, "how often to run what takes seconds; quick commands run seven times as often")
	kills     = flag.Int("kills", 1000, "how many commands to kill")
	commits   = flag.Int("commits", 1000, "the length of the history")
	searched  = flag.Int("searched", 100_000, "how many documents to search")
	processor = flag.Bool("processor", false, "measure processor time, as on a busy machine")
	scoring   = flag.String("scoring", "../shared/data/scoring",
		"the folder with aida-test.gold.tsv and aida-test.refined.tsv")
	reuters  = flag.String("reuters", "../shared/data/reuters-128/Reuters-128.ttl", "the N3 corpus Reuters-128")
	generate = flag.String("generate", "", "only write the corpus to this file")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run() (err error) {
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case failure:
			err = stopped
		default:
			panic(stopped)
		}
	}()
	if *generate != "" {
		return newGenerator().writeNIF(*generate, *documents)
	}
	b := &bench{dir: *dir, gild: *binary, documents: *documents, runs: *runs, made: map[string]bool{}}
	if b.dir == "" {
		b.dir, err = os.MkdirTemp("", "gild-bench-")
		check(err)
		defer b.fresh(".")
	}
	check(os.MkdirAll(b.dir, 0o777))
	// Left to itself, git would pack in the background while the next command is timed.
	check(os.WriteFile(b.path("gitconfig"), []byte("[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"), 0o666))
	if b.gild == "" {
		b.gild = b.path("gild")
		build := exec.Command("go", "build", "-o", b.gild, "github.com/gild-corpus/gild/cmd/gild")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		check(build.Run())
	}
	fmt.Println("| Work | gild | Peak | Beside | Its cost | Ratio | Bound | |\n|---|--:|--:|---|--:|--:|--:|---|")
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if i < 0 {
			return fmt.Errorf("there is no part %q; -help lists them", name)
		}
		parts[i].run(b)
	}
	return nil
}
