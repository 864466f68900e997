package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// aidaSize is the number of documents in AIDA-CoNLL.
const aidaSize = 1400

func (b *bench) site(folder string) func() cost {
	return func() cost {
		defer b.fresh("site")
		return b.run(folder, "gild", "site", "-o", b.path("site"))
	}
}

// history measures a repository of AIDA's size before and after many fixes of one mention.
func (b *bench) history() {
	const folder = "history"
	b.importInto(folder, aidaSize)
	plain := medians(b.runs, b.site(folder), b.timed(folder, "gild", "export", "v1", "-o", "-"),
		b.timed(folder, "gild", "score", b.corpus(aidaSize)))
	row("`site` of 1,400 documents", "`export`", plain[0], plain[1], 10)
	g := newGenerator()
	for n := range *commits {
		_, mentions := g.document(n % aidaSize)
		b.run(folder, "gild", "edit", "relink", "--doc", strconv.Itoa(n%aidaSize), "--at", strconv.Itoa(mentions[0].begin),
			"--to", fmt.Sprint("Q", vocabularySize+n))
		b.run(folder, "gild", "commit", "-m", "Fix")
	}
	after := fmt.Sprintf(" after %d commits", *commits)
	b.fresh("pushed.git")
	b.run(".", "git", "init", "--bare", "pushed.git")
	b.run(folder, "git", "push", b.path("pushed.git"), "main")
	files := 0
	check(filepath.WalkDir(b.path(folder+"/.git"), func(_ string, _ fs.DirEntry, err error) error {
		files++
		return err
	}))
	share(fmt.Sprintf(".git%s, in %d files and folders", after, files), "what git pushes",
		sizeOf(b.path(folder+"/.git")), sizeOf(b.path("pushed.git/objects")), 3)
	row("`score --explain`"+after, "`score`",
		b.run(folder, "gild", "score", b.corpus(aidaSize), "--explain", "v1", "HEAD"), plain[2], 50)
	b.run(folder, "gild", "tag", "v2")
	b.run(folder, "gild", "tag", "--delete", "v1")
	row("`site`"+after, "with no history", b.site(folder)(), plain[0], 3)
}

// folderHistory imports a git history in which each commit changes one file of a hundred.
func (b *bench) folderHistory() {
	const files = 100
	b.fresh("files")
	b.run(".", "git", "init", "files")
	write := func(n, edition int) {
		check(os.MkdirAll(b.path("files/data"), 0o777))
		words, mentions := newGenerator().document(n)
		check(os.WriteFile(b.path(fmt.Sprintf("files/data/%d.jsonl", n)), fmt.Appendf(nil,
			`{"id": "%d", "text": %q, "spans": [{"start": %d, "end": %d, "kb_id": "Q%d"}]}`+"\n",
			n, words, mentions[0].begin, mentions[0].end, edition), 0o666))
	}
	for n := range 2 * files {
		write(n%files, 1+n/files)
		if n >= files-1 {
			b.run("files", "git", "add", "-A")
			b.run("files", "git", "commit", "-m", "Change")
		}
	}
	importing := func(args ...string) func() cost {
		return func() cost {
			b.fresh("scratch")
			b.run(".", "gild", "init", "scratch")
			return b.run("scratch", append([]string{"gild", "import"}, args...)...)
		}
	}
	m := medians(b.runs, importing("--history", b.path("files"), "data"), importing(b.path("files/data")))
	row("`import --history` of 100 commits", "one import", m[0], m[1], 10)
}

// search times the first search of a server that starts for the first time, and for the second.
func (b *bench) search() {
	folder := b.repository(*searched)
	first := b.firstSearch(folder)
	row(fmt.Sprintf("the first search in %d documents, second start", *searched), "the first start",
		b.firstSearch(folder), first, 0.1)
}

func (b *bench) firstSearch(folder string) (took cost) {
	server := b.command(folder, "gild", "serve", "--port", "0")
	out, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	defer func() {
		_ = server.Process.Kill() // it holds nothing that could be lost
		_ = server.Wait()
		took.peak = peakMemory(server.ProcessState)
	}()
	line, err := bufio.NewReader(out).ReadString('\n')
	check(err)
	address := regexp.MustCompile(`http://(127\.0\.0\.1|localhost):\d+`).FindString(line)
	if address == "" {
		check(fmt.Errorf("the server gave no address: %s", line))
	}
	start := time.Now()
	response, err := http.Get(address + "/v/v1/search.html?q=" + newGenerator().words[5000])
	check(err)
	defer response.Body.Close() //nolint:errcheck // it is only read
	_, err = io.Copy(io.Discard, response.Body)
	check(err)
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("the search gave %s", response.Status))
	}
	return cost{time: time.Since(start)}
}
