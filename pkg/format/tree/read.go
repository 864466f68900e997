package tree

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Read returns the corpus in a version's files, which may be any part of them.
func Read(files []format.File, warnings *problem.Warnings) (*corpus.Corpus, error) {
	return ReadEach(len(files), func(i int) format.File { return files[i] }, warnings)
}

// ReadEach is Read for a number of files that are made when they are needed, on any goroutine.
// The corpus holds little for each document, which spares the garbage collector where there are many.
func ReadEach(count int, file func(i int) format.File, warnings *problem.Warnings) (*corpus.Corpus, error) {
	c, r := &corpus.Corpus{Entries: make([]corpus.Entry, 0, count)}, &reader{file, warnings, make([]atomic.Bool, count)}
	var others []format.File
	ranks, places := map[corpus.Name]int{}, make(map[corpus.Name]int, count)
	for i := range count {
		f := file(i)
		switch role, name := Classify(f.Path); role {
		case DocumentFile:
			e, err := r.entry(i, f, name)
			if err != nil {
				return nil, err
			}
			if first, taken := places[e.Name]; taken {
				return nil, problem.At(problem.Place{File: f.Name}, "document %s is also in %s", e.Name,
					file(first).Name).Hint("delete or rename one of the two files")
			}
			c.Entries, places[e.Name] = append(c.Entries, e), i
		case OtherFile:
			others = append(others, f)
		case OrderFile:
			data, err := f.Bytes()
			if err != nil {
				return nil, err
			}
			for i, id := range DecodeOrder(data) {
				ranks[corpus.Name{Split: name.Split, ID: id}] = i + 1
			}
		case UserFile:
		}
	}
	slices.SortFunc(c.Entries, func(a, b corpus.Entry) int {
		if a.Split != b.Split || len(ranks) == 0 {
			return a.Compare(b.Name)
		}
		const last = 1 << 30 // documents that the order does not list follow the others
		if c := cmp.Compare(cmp.Or(ranks[a.Name], last), cmp.Or(ranks[b.Name], last)); c != 0 {
			return c
		}
		return corpus.CompareIDs(a.ID, b.ID)
	})
	c.LoadOther = func() (map[string][]rdf.Node, error) { return readOthers(others, warnings) }
	return c, nil
}

// Entry returns the document in a DocumentFile. Only its first load gives warnings.
func Entry(f format.File, warnings *problem.Warnings) (corpus.Entry, error) {
	_, name := Classify(f.Path)
	r := &reader{func(int) format.File { return f }, warnings, make([]atomic.Bool, 1)}
	return r.entry(0, f, name)
}

// reader loads the documents in numbered files.
type reader struct {
	file     func(int) format.File
	warnings *problem.Warnings
	warned   []atomic.Bool
}

// entry takes the name that Classify gives.
func (r *reader) entry(i int, f format.File, name corpus.Name) (corpus.Entry, error) {
	e := corpus.Entry{Name: name, Key: f.Key, Load: func() (*corpus.Document, error) { return r.load(i) }}
	if isShortened(f) {
		d, err := e.Load()
		if err != nil {
			return corpus.Entry{}, err
		}
		e.Name = d.Name
	}
	return e, nil
}

// isShortened reports whether a file's name holds only the start of its id, and a hash.
func isShortened(f format.File) bool {
	if len(f.Path) < maxStem/2 {
		return false
	}
	stem := f.Stem()
	return len(stem) > maxStem/2 && stem[maxStem/2] == '~'
}

func (r *reader) load(i int) (*corpus.Document, error) {
	f, warnings := r.file(i), r.warnings
	data, err := f.Bytes()
	if err != nil {
		return nil, problem.At(problem.Place{File: f.Name}, "%w", err)
	}
	if r.warned[i].Swap(true) {
		warnings = nil
	}
	_, name := Classify(f.Path)
	d, err := nif.Decode(name, f.Name, data, warnings)
	if err == nil && isShortened(f) {
		d.ID = corpus.IDOf(d.IRI())
		if corpus.ShortHash(d.ID) != f.Stem()[maxStem/2+1:] {
			d.ID += "-" + corpus.ShortHash(d.IRI())
		}
	}
	return d, err
}

func readOthers(files []format.File, warnings *problem.Warnings) (map[string][]rdf.Node, error) {
	other := map[string][]rdf.Node{}
	for _, f := range files {
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		nodes, err := nif.DecodeOther(f.Name, data, warnings)
		if err != nil {
			return nil, err
		}
		_, name := Classify(f.Path)
		other[name.Split] = append(other[name.Split], nodes...)
	}
	return other, nil
}

// Canonical returns the canonical form of a DocumentFile or OtherFile, and its
// digest. nils is Document.NILs.
func Canonical(f format.File, nils []string, warnings *problem.Warnings) ([]byte, corpus.Digest, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, corpus.Digest{}, problem.At(problem.Place{File: f.Name}, "%w", err)
	}
	role, name := Classify(f.Path)
	if role == OtherFile {
		nodes, err := nif.DecodeOther(f.Name, data, warnings)
		canonical := nif.EncodeOther(nodes)
		return canonical, corpus.DigestOf(canonical, corpus.Counts{}), err
	}
	d, err := nif.Decode(name, f.Name, data, warnings)
	if err != nil {
		return nil, corpus.Digest{}, err
	}
	d.NILs = nils
	canonical := nif.Encode(d)
	return canonical, corpus.DigestOf(canonical, d.Counts()), nil
}

// EncodeOrder returns the OrderFile for a split's ids, or nil if they are in natural order.
func EncodeOrder(ids []string) []byte {
	if slices.IsSortedFunc(ids, corpus.CompareIDs) {
		return nil
	}
	var data []byte
	for _, id := range ids {
		data = append(append(data, escape(id, false)...), '\n')
	}
	return data
}

// DecodeOrder returns the ids in an OrderFile.
func DecodeOrder(data []byte) []string {
	ids := strings.Fields(string(data))
	for i, line := range ids {
		ids[i] = unescape(line)
	}
	return ids
}
