package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// corpus returns the path of a generated corpus. Another process writes it,
// since a child's peak memory starts from its parent's.
func (b *bench) corpus(documents int) string {
	name := fmt.Sprintf("%d.ttl", documents)
	return b.path(b.once(name, func() {
		self, err := os.Executable()
		check(err)
		b.run(".", self, "-generate", name, "-documents", strconv.Itoa(documents))
	}))
}

func (b *bench) importInto(folder string, documents int) cost {
	file := b.corpus(documents)
	b.fresh(folder)
	b.run(".", "gild", "init", folder)
	settle()
	return b.run(folder, "gild", "import", file).plus(b.run(folder, "gild", "commit", "-m", "Import", "--tag", "v1"))
}

// repository returns the name of a gild repository with a corpus, tagged v1.
func (b *bench) repository(documents int) string {
	name := fmt.Sprintf("gild-%d", documents)
	return b.once(name, func() { b.importInto(name, documents) })
}

// addWithGit has git commit the files that gild made of a corpus.
func (b *bench) addWithGit(folder string, documents int) cost {
	b.fresh(folder)
	b.run(b.repository(documents), "gild", "checkout", "v1", "--to", b.path(folder))
	b.run(folder, "git", "init", "-q", "-b", "main")
	settle()
	took := b.run(folder, "git", "add", ".").plus(b.run(folder, "git", "commit", "-q", "-m", "Import"))
	b.run(folder, "git", "tag", "v1")
	return took
}

func (b *bench) gitRepository() string {
	return b.once("git", func() { b.addWithGit("git", b.documents) })
}

func (b *bench) timed(folder string, args ...string) func() cost {
	return func() cost { return b.run(folder, args...) }
}

// quickRuns is how often a command that takes milliseconds is run.
func (b *bench) quickRuns() int { return 7 * b.runs }

func (b *bench) version() {
	m := medians(5*b.quickRuns(), b.timed(".", "gild", "--version"), b.timed(".", "git", "--version"))
	row("`--version`", "git", m[0], m[1], 10)
}

func (b *bench) stats() {
	if !b.has("serdi", "-v") {
		return
	}
	beside := func(work, file string, runs int, bound float64) {
		m := medians(runs, b.timed(".", "gild", "stats", file),
			b.timed(".", "serdi", "-b", "-i", "turtle", "-o", "ntriples", file))
		row(work, "serdi converting it", m[0], m[1], bound)
	}
	beside("`stats FILE`", b.corpus(b.documents), b.runs, 1)
	if exists(*reuters) {
		check(writeReuters(b.path("reuters.ttl"), *reuters, 110))
		beside("`stats FILE`, Reuters-128 110 times", b.path("reuters.ttl"), b.quickRuns(), 0.7)
	}
}

func (b *bench) importing() {
	m := medians(b.runs, func() cost {
		return b.importInto("scratch", b.documents)
	}, func() cost { return b.addWithGit("scratch", b.documents) })
	row("`import` and `commit`", "`git add` and `commit`", m[0], m[1], 0.7)
	share("their peak memory", "the input", m[0].peak, sizeOf(b.corpus(b.documents)), 1.5)
	b.fresh("scratch")
}

func (b *bench) rdflib() {
	if !b.has("python3", "-c", "import rdflib") {
		return
	}
	row("`import` and `commit`", "rdflib parsing it", b.importInto("scratch", b.documents), b.run(".", "python3", "-c",
		"import rdflib, sys; rdflib.Graph().parse(sys.argv[1])", b.corpus(b.documents)), 1.0/20)
	b.fresh("scratch")
}

func (b *bench) status() {
	ours, theirs := b.repository(b.documents), b.gitRepository()
	time.Sleep(time.Second) // git reads files again that are as new as its index
	b.run(theirs, "git", "status")
	m := medians(b.quickRuns(), b.timed(ours, "gild", "status"), b.timed(theirs, "git", "status"))
	row("`status`", "`git status`", m[0], m[1], 2)
	if b.has("dvc", "--version") {
		b.fresh("dvc")
		b.run(ours, "gild", "checkout", "v1", "--to", b.path("dvc"))
		b.run("dvc", "dvc", "init", "-q", "--no-scm")
		b.run("dvc", "dvc", "config", "core.check_update", "false")
		b.run("dvc", "dvc", "add", "-q", "corpus")
		row("`status`", "`dvc status`", m[0], medians(b.runs, b.timed("dvc", "dvc", "status"))[0], 1.0/10)
	}
}

// relink changes the first link of one document, as an editor would.
func (b *bench) relink(folder string) {
	files, err := filepath.Glob(b.path(folder + "/corpus/all/*/7.ttl"))
	check(err)
	file := append(files, b.path(folder+"/corpus/all/7.ttl"))[0]
	data, err := os.ReadFile(file)
	check(err)
	head, tail, _ := bytes.Cut(data, []byte("/entity/Q"))
	check(os.WriteFile(file, fmt.Appendf(head[:len(head):len(head)], "/entity/Q%d%s", time.Now().UnixNano(),
		tail[bytes.IndexByte(tail, '>'):]), 0o666))
}

func (b *bench) commitChange(folder string, args ...string) func() cost {
	return func() cost {
		b.relink(folder)
		return b.run(folder, args...)
	}
}

func (b *bench) checkoutAndBack(folder, program string) func() cost {
	return func() cost {
		defer b.run(folder, program, "checkout", "main")
		return b.run(folder, program, "checkout", "v1")
	}
}

func (b *bench) change() {
	ours, theirs, tenth := b.repository(b.documents), b.gitRepository(), b.repository(b.documents/10)
	settle()
	m := medians(b.quickRuns(), b.commitChange(ours, "gild", "commit", "-m", "Fix"),
		b.commitChange(theirs, "git", "commit", "-a", "-m", "Fix"))
	row("`commit` of one document", "git", m[0], m[1], 2)
	m = medians(b.quickRuns(), b.checkoutAndBack(ours, "gild"), b.checkoutAndBack(theirs, "git"))
	row("`checkout` of one document", "git", m[0], m[1], 2)
	b.commitChange(tenth, "gild", "commit", "-m", "Fix")()
	m = medians(b.quickRuns(), b.timed(ours, "gild", "diff", "HEAD~1", "HEAD"),
		b.timed(theirs, "git", "diff", "HEAD~1", "HEAD"), b.timed(tenth, "gild", "diff", "HEAD~1", "HEAD"))
	row("`diff` of one document", "git", m[0], m[1], 10)
	row("`diff` of one document", "itself on a tenth", m[0], m[2], 1.5)
}

func (b *bench) noise() {
	b.importInto("noise", b.documents/10)
	before := sizeOf(b.path("noise/.git"))
	settle()
	ours := b.run("noise", "gild", "noise", "v1")
	added := sizeOf(b.path("noise/.git")) - before
	b.addWithGit("scratch", b.documents/10)
	var theirs cost
	var raw int64
	for variant := range 100 {
		b.fresh("variant")
		b.run("noise", "gild", "checkout", fmt.Sprintf("v1+noise-l%d-i%d", 10+variant/10*10, 1+variant%10), "--to",
			b.path("variant"))
		b.fresh("scratch/corpus")
		check(os.Rename(b.path("variant/corpus"), b.path("scratch/corpus")))
		raw += sizeOf(b.path("scratch/corpus"))
		theirs = theirs.plus(b.run("scratch", "git", "commit", "-q", "-a", "-m", "Variant"))
	}
	row("`noise`, 100 variants of a tenth", "git committing them", ours, theirs, 1.0/3)
	share("what they add", "their raw size", added, raw, 0.1)
	b.fresh("scratch")
}

var nelevalMeasures = []string{
	"strong_mention_match", "strong_linked_mention_match", "strong_link_match", "strong_nil_match",
	"strong_all_match", "strong_typed_mention_match", "entity_match",
}

func (b *bench) score() {
	if !exists(*scoring) || !b.has("neleval", "--help") {
		return
	}
	check(writeTimes(b.path("gold.tsv"), filepath.Join(*scoring, "aida-test.gold.tsv"), 10))
	check(writeTimes(b.path("system.tsv"), filepath.Join(*scoring, "aida-test.refined.tsv"), 10))
	list, theirs := "", []string{"neleval", "evaluate", "-g", "gold.tsv"}
	for _, measure := range nelevalMeasures {
		list, theirs = list+","+measure, append(theirs, "-m", measure)
	}
	m := medians(2*b.runs+1, b.timed(".", "gild", "score", "system.tsv", "--gold", "gold.tsv", "--measure", list[1:]),
		b.timed(".", append(theirs, "system.tsv")...))
	row("`score`, seven measures", "neleval", m[0], m[1], 1.0/20)
}

func (b *bench) lint() {
	file := b.corpus(b.documents)
	m := medians(b.runs, b.timed(".", "gild", "stats", file), b.timed(".", "gild", "lint", file, "--no-grammar"),
		b.timed(".", "gild", "stats", file+"+nomin"))
	row("`lint` without grammar", "`stats FILE`", m[1], m[0], 2)
	row("a style lens", "`stats FILE`", m[2], m[0], 2)
}
