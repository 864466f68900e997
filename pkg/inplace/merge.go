package inplace

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/merge"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// merged is three states of a corpus made one.
type merged struct {
	corpus    *corpus.Corpus
	conflicts []repo.Conflict
}

// trio is a document in the base, ours and theirs.
type trio [3]*corpus.Entry

// mergeCorpora merges document by document, under our names and in our order.
func mergeCorpora(ctx context.Context, base, ours, theirs *corpus.Corpus, opts merge.Options) (m merged, err error) {
	trios, err := triosOf(ctx, base, ours, theirs)
	if err != nil {
		return m, err
	}
	m.corpus = &corpus.Corpus{}
	split, taken := cmp.Or(ours.Splits()...), map[corpus.Name]bool{}
	for _, e := range ours.Entries {
		taken[e.Name] = true
	}
	for _, t := range trios {
		sides, err := t.load(split, taken)
		if err != nil {
			return m, err
		}
		d, conflicts := merge.Documents(sides[0], sides[1], sides[2], opts)
		named := cmp.Or(t[1], t[2], t[0])
		for _, c := range conflicts {
			m.conflicts = append(m.conflicts, repo.Conflict{Document: named.ID, Split: named.Split, Conflict: c})
		}
		if d != nil {
			m.corpus.Entries = append(m.corpus.Entries, entryOf(d, named.Positional))
		}
	}
	var others [3][]byte
	for i, c := range []*corpus.Corpus{base, ours, theirs} {
		nodes, err := withOther(nil, c)
		if err != nil {
			return m, err
		}
		others[i] = nif.EncodeOther(nodes)
	}
	data, conflicts, err := merge.File(tree.OtherPath(corpus.DefaultSplit), others[0], others[1], others[2], opts)
	for _, c := range conflicts {
		m.conflicts = append(m.conflicts, repo.Conflict{Conflict: c})
	}
	m.corpus.LoadOther = func() (map[string][]rdf.Node, error) {
		nodes, err := nif.DecodeOther("the merge", data, nil)
		return map[string][]rdf.Node{split: nodes}, err
	}
	return m, err
}

// triosOf lists our documents, with each that we lack after the one that it follows in theirs.
func triosOf(ctx context.Context, base, ours, theirs *corpus.Corpus) ([]*trio, error) {
	ourPairs, err := align.Documents(ctx, base, ours, align.Options{})
	if err != nil {
		return nil, err
	}
	theirPairs, err := align.Documents(ctx, base, theirs, align.Options{})
	if err != nil {
		return nil, err
	}
	byBase, addedByUs, addedByThem := map[corpus.Name]*trio{}, map[corpus.Name]*trio{}, &corpus.Corpus{}
	ourOrder, ourNew := []*trio{nil}, &corpus.Corpus{}
	for _, p := range ourPairs {
		t := &trio{p.Old, p.New}
		if p.New != nil {
			ourOrder = append(ourOrder, t)
		}
		if p.Old != nil {
			byBase[p.Old.Name] = t
		} else {
			addedByUs[p.New.Name], ourNew.Entries = t, append(ourNew.Entries, *p.New)
		}
	}
	for _, p := range theirPairs {
		if p.Old == nil {
			addedByThem.Entries = append(addedByThem.Entries, *p.New)
		}
	}
	twins, err := align.Documents(ctx, ourNew, addedByThem, align.Options{})
	addedByBoth := map[corpus.Name]*trio{}
	for _, p := range twins {
		if p.Old != nil && p.New != nil {
			addedByBoth[p.New.Name] = addedByUs[p.Old.Name]
		}
	}
	following := map[*trio][]*trio{}
	var last *trio
	for _, p := range theirPairs {
		if p.New == nil {
			continue
		}
		t := cmp.Or(addedByBoth[p.New.Name], &trio{})
		if p.Old != nil {
			t = byBase[p.Old.Name]
		}
		t[2] = p.New
		if t[1] != nil {
			last = t
		} else {
			following[last] = append(following[last], t)
		}
	}
	var trios []*trio
	for _, t := range ourOrder {
		trios = append(append(trios, t), following[t]...)
	}
	return trios[1:], err
}

// load reads a document's states. A position in a file is no name, so each side's is replaced by ours, or by a free one.
func (t *trio) load(split string, taken map[corpus.Name]bool) (sides [3]*corpus.Document, err error) {
	named := cmp.Or(t[1], t[2])
	name := named.Name
	if t[1] == nil {
		name.Split = split
		for named.Positional && taken[name] {
			name.ID += "+"
		}
		taken[name] = true
	}
	for i, e := range t {
		if e == nil {
			continue
		}
		d, err := e.Load()
		if err != nil {
			return sides, err
		}
		if named.Positional && d.ID != name.ID {
			d = diff.Rename(d, name, corpus.New(name, "").IRI())
		}
		placed := *d
		placed.Split = name.Split
		sides[i] = &placed
	}
	return sides, nil
}

// Merge merges three states of the file at a path, as git asks. Where they conflict, the result has ours.
// The path names the file in a working tree, where brat's .ann has its text beside it.
func Merge(ctx context.Context, path string, states [3][]byte, opts merge.Options) ([]byte, []repo.Conflict, error) {
	role := "lines"
	if isStored(path, states[1]) {
		role = path
	}
	byLine, lineConflicts, err := merge.File(role, states[0], states[1], states[2], opts)
	var plain []repo.Conflict
	for _, c := range lineConflicts {
		plain = append(plain, repo.Conflict{Conflict: c})
	}
	if err != nil || role == path {
		return byLine, plain, err
	}
	open := func(data []byte) (*File, *corpus.Corpus, error) { return openState(ctx, path, data) }
	sides, unreadable := [3]*corpus.Corpus{{}}, 0
	var carrier *File
	for i, data := range states {
		if i == 0 && data == nil {
			continue
		}
		var f *File
		if f, sides[i], err = open(data); err != nil {
			unreadable++
		} else if i == 1 {
			carrier = f
		}
	}
	if unreadable > 0 {
		opts.Warnings.Add("merged by line", problem.Place{File: path}, "not every side is a corpus that gild reads")
		return byLine, plain, ctx.Err()
	}
	m, err := mergeCorpora(ctx, sides[0], sides[1], sides[2], opts)
	if err != nil {
		return nil, nil, err
	}
	// The merge by line brings their comments and layout along, so it is the better start if it can be read.
	starts := []*File{carrier}
	if f, _, err := open(byLine); err == nil {
		starts = []*File{f, carrier}
	}
	for _, start := range starts {
		var contents map[string][]byte
		if contents, err = start.contents(ctx, m.corpus, m.corpus); err == nil {
			data, changed := contents[start.files[0].Path]
			if !changed {
				data, err = start.files[0].Bytes()
			}
			return data, m.conflicts, err
		}
	}
	return nil, nil, err
}

// isStored reports whether a file is one of a version in gild's layout, which merges by its role there.
func isStored(path string, data []byte) bool {
	role, _ := tree.Classify(path)
	_, noMeta := os.Stat(metadata.Name)
	return path == metadata.Name || role != tree.UserFile && (noMeta == nil || bytes.HasPrefix(data, []byte(rdf.Header)))
}

// openState reads the content that a path has in some commit, and all its documents.
func openState(ctx context.Context, path string, data []byte) (*File, *corpus.Corpus, error) {
	files := []format.File{format.InMemory(filepath.Base(path), data)}
	opts := source.Options{Warnings: new(problem.Warnings)}
	if brat.IsAnnotations(path) {
		textPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".txt"
		files, opts.Strict = append(files, format.OnDisk(textPath, filepath.Base(textPath))), true
	}
	f, err := ofFiles(ctx, path, files, opts)
	if err != nil {
		return nil, nil, err
	}
	c, err := f.Source.Corpus()
	if err == nil {
		err = c.Each(ctx, func(*corpus.Document) error { return nil })
	}
	if err == nil && opts.Strict { // offsets that miss their words count in another text
		err = opts.Warnings.Refusal()
	}
	return f, c, err
}

// Outline returns a file as lines that a line-by-line diff makes sense of.
func Outline(ctx context.Context, path string, data []byte) ([]string, error) {
	if d, err := nif.Decode(corpus.Name{}, path, data, nil); err == nil {
		return diff.Outline(d), nil
	}
	f, c, err := openState(ctx, path, data)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, e := range c.Entries {
		d, err := e.Load()
		if err != nil {
			return nil, err
		}
		lines = append(lines, diff.FileOutline(d, e.Positional, f.isNIF())...)
	}
	other, err := withOther(nil, c)
	if len(other) > 0 {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(string(nif.EncodeOther(other)), rdf.Header)))
	}
	return lines, err
}
