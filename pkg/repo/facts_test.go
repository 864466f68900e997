package repo_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/oracle"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

var seeds = flag.Uint64("seeds", 8, "how many random histories each format is put through")

// story is a repository that one format's files are taken into.
type story struct {
	*testing.T
	*repo.Repo
	ctx    context.Context
	format oracle.Format
}

func (s story) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s story) open(spec string) *source.Source {
	version, err := source.Open(s.ctx, spec, s.Options())
	s.check(err)
	return version
}

// take imports a corpus as an edit of a base, unless that is "".
func (s story) take(c oracle.Corpus, base string) (conflicts int) {
	var files []format.File
	for name, content := range s.format.Write(c) {
		files = append(files, format.InMemory(name, []byte(content)))
	}
	in, err := source.OfFiles(s.ctx, "returned", files, source.Options{Format: s.format.Name})
	s.check(err)
	opts := repo.ImportOptions{Replace: true}
	if base != "" {
		opts.Base = s.open(base)
	}
	result, err := s.ImportWith(s.ctx, []*source.Source{in}, opts)
	s.check(err)
	return len(result.Conflicts)
}

func (s story) commit(tag string) {
	author, err := s.Author("Tester <t@example.org>")
	s.check(err)
	status, err := s.Status()
	s.check(err)
	if status.Clean {
		_, err = s.Tag(s.ctx, tag, "HEAD")
	} else {
		_, err = s.Commit(s.ctx, repo.CommitOptions{Message: "Change", Author: author, Tag: tag})
	}
	s.check(err)
}

// says exports the working tree, and has the oracle read that.
func (s story) says(reader oracle.Format) oracle.Statements {
	f, err := source.FormatNamed(reader.Name)
	s.check(err)
	work, files := s.open(""), oracle.Files{}
	c, err := work.Corpus()
	s.check(err)
	origin, err := work.Origin()
	s.check(err)
	opts := format.WriteOptions{}
	if origin.Format == f.Name {
		opts.Style = &origin.Style
	}
	if f.WriteFolder != nil {
		s.check(f.WriteFolder(s.ctx, func(path string, data []byte) error { files[path] = string(data); return nil }, c, opts))
	} else {
		var out strings.Builder
		s.check(f.Write(s.ctx, &out, c, opts))
		files["export"] = out.String()
	}
	said, err := reader.Read(files)
	s.check(err)
	return said
}

// linkByName gives each mention a link that is its own words, which a file with no links must not move.
func (s story) linkByName() {
	s.check(s.Edit(s.ctx, "link", func(work *source.Source, draft *repo.Draft) error {
		c, err := work.Corpus()
		s.check(err)
		return c.Each(s.ctx, func(d *corpus.Document) error {
			d = d.Clone()
			for at, a := range d.Anchored() {
				a.SetRefs(d.Words(at.Span))
			}
			return draft.Put(d)
		})
	}))
}

// insertAndDelete puts words into each text and takes them out again with gild's own edits, in two steps.
func (s story) insertAndDelete() {
	for _, step := range [][2]string{{"the", "all of the"}, {"all of ", ""}} {
		s.check(s.Edit(s.ctx, "edit text", func(work *source.Source, draft *repo.Draft) error {
			c, err := work.Corpus()
			s.check(err)
			return edit.Run(s.ctx, c, edit.Choice{Words: step[0], All: true}, edit.Replace(step[1]), nil,
				func(_, after *corpus.Document) error { return draft.Put(after) })
		}))
	}
}

func differences(got, want oracle.Statements) (lines []string) {
	for place := range maps.Keys(got) {
		if got[place] != want[place] {
			lines = append(lines, fmt.Sprintf("%v is %q, want %q", place, got[place], want[place]))
		}
	}
	for place := range maps.Keys(want) {
		if got[place] == "" {
			lines = append(lines, fmt.Sprintf("%v is missing, want %q", place, want[place]))
		}
	}
	return lines
}

// play has two sides edit one corpus and brings them together: by a merge of branches, or by importing a stale export.
func (s story) play(seed uint64) (clean bool) {
	random := rand.New(rand.NewPCG(seed, 14))
	base := (&oracle.Editor{Rand: random}).New()
	ours := (&oracle.Editor{Rand: random, Next: 1000}).Edited(base, 4)
	theirs := (&oracle.Editor{Rand: random, Next: 2000}).Edited(base, 4)
	said := func(c oracle.Corpus) oracle.Statements { return c.Statements(s.format.Keys...) }
	expect := func(when string, want oracle.Statements) {
		if wrong := differences(s.says(s.format), want); len(wrong) > 0 {
			s.Fatalf("%s:\n%s", when, strings.Join(wrong, "\n"))
		}
	}
	s.take(base, "")
	if s.format.Name == "conll" {
		s.linkByName()
	}
	s.commit("base")
	s.take(ours, "base")
	expect("after our import", said(ours))
	if seed%3 == 0 {
		s.insertAndDelete()
		expect("after our edits of the text", said(ours))
	}
	s.commit("ours")
	var conflicts int
	if seed%2 == 0 {
		conflicts = s.take(theirs, "base")
	} else {
		_, err := s.Checkout(s.ctx, "base")
		s.check(err)
		s.take(theirs, "base")
		s.commit("theirs")
		_, err = s.Checkout(s.ctx, "main")
		s.check(err)
		merged, err := s.Merge(s.ctx, s.open("theirs"), repo.MergeOptions{Author: "Tester <t@example.org>"})
		s.check(err)
		conflicts = len(merged.Conflicts)
	}
	want, agree := oracle.Merged(said(base), said(ours), said(theirs))
	switch {
	case conflicts > 0:
		s.settle([]merge.Side{merge.Ours, merge.Theirs}[random.IntN(2)])
		s.eachIsOnItsWords(said(base), said(ours), said(theirs))
	case agree:
		expect("after a clean merge", want)
	default: // two relations may stand side by side, and a deletion may take a removal along
		s.eachIsOnItsWords(said(base), said(ours), said(theirs))
		s.noEditIsLost(said(base), said(ours), said(theirs))
	}
	if s.format.Name == "conll" {
		s.linksStay(said(base))
	}
	return conflicts == 0
}

func (s story) settle(side merge.Side) {
	for open, err := s.Conflicts(); len(open) > 0; {
		s.check(err)
		open, err = s.Resolve(s.ctx, side, open[0].Number)
	}
}

func (s story) eachIsOnItsWords(sides ...oracle.Statements) {
	for place, values := range s.says(s.format) {
		for value := range strings.SplitSeq(values, "+") {
			if value != sides[0][place] && value != sides[1][place] && value != sides[2][place] {
				s.Errorf("%v is %q, which nobody said of it", place, value)
			}
		}
	}
}

func (s story) noEditIsLost(base oracle.Statements, sides ...oracle.Statements) {
	got := s.says(s.format)
	for _, side := range sides {
		for place, value := range side {
			if value != base[place] && !strings.Contains(got[place], value) {
				s.Errorf("%v is %q with no conflict, though one side made it %q", place, got[place], value)
			}
		}
	}
}

func (s story) linksStay(base oracle.Statements) {
	got := s.says(oracle.Plain)
	for place := range got {
		word, link := place, place
		word.Key, link.Key = oracle.Word, oracle.Link
		if place.Key == oracle.Link && got[link] != got[word] {
			s.Errorf("%s at %v has the link of %s", got[word], place, got[link])
		}
		if place.Key == oracle.Marked && base[place] != "" && got[link] == "" {
			s.Errorf("%s at %v has lost its link", got[word], place)
		}
	}
}

func TestLinksAndFactsStayOnTheirWords(t *testing.T) {
	for _, f := range oracle.Formats {
		t.Run(f.Name+f.Variant, func(t *testing.T) {
			t.Parallel()
			clean := uint64(0)
			for seed := range *seeds {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					r, err := repo.Init(t.Context(), t.TempDir(), "story")
					s := story{t, r, t.Context(), f}
					s.check(err)
					defer func() { s.check(r.Close()) }()
					if s.play(seed) {
						clean++
					}
				})
			}
			t.Logf("%d of %d merges were clean", clean, *seeds)
			if 4*clean < *seeds {
				t.Error("too few merges were clean")
			}
		})
	}
}
