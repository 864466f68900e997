package corpus

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Entry is a document that has not been loaded yet.
type Entry struct {
	Name
	// Key is equal for two entries with equal content. It is "" where that is not known.
	Key string
	// Positional is set if the file gives no id, so that gild has made one from the document's position.
	Positional bool
	// Load reads the document. It is safe for concurrent use, and may be called again.
	Load func() (*Document, error)
}

// Corpus is a list of documents that are loaded on demand, so that work holds
// a window of them and not all.
type Corpus struct {
	// Entries are in the source's order, each split's together.
	Entries []Entry
	// LoadOther returns, by split, the triples that belong to no document. It may be nil.
	LoadOther func() (map[string][]rdf.Node, error)
}

// Of makes a corpus of documents that are in memory.
func Of(documents ...*Document) *Corpus {
	c := &Corpus{}
	for _, d := range documents {
		c.Entries = append(c.Entries, Entry{Name: d.Name, Load: func() (*Document, error) { return d, nil }})
	}
	return c
}

// Other returns, by split, the triples that belong to no document.
func (c *Corpus) Other() (map[string][]rdf.Node, error) {
	if c.LoadOther == nil {
		return map[string][]rdf.Node{}, nil
	}
	return c.LoadOther()
}

// Splits returns the names of the splits that have documents, in order.
func (c *Corpus) Splits() []string {
	var splits []string
	for i, e := range c.Entries {
		if (i == 0 || e.Split != c.Entries[i-1].Split) && !slices.Contains(splits, e.Split) {
			splits = append(splits, e.Split)
		}
	}
	return splits
}

// Only returns the part of c that is in one split.
func (c *Corpus) Only(split string) *Corpus {
	entries := slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return e.Split != split })
	return &Corpus{entries, func() (map[string][]rdf.Node, error) {
		other, err := c.Other()
		if len(other[split]) == 0 {
			return map[string][]rdf.Node{}, err
		}
		return map[string][]rdf.Node{split: other[split]}, err
	}}
}

// Transform returns the corpus whose documents are those of c passed through change.
func (c *Corpus) Transform(change func(*Document) (*Document, error)) *Corpus {
	entries := make([]Entry, len(c.Entries))
	for i, e := range c.Entries {
		entries[i] = Entry{Name: e.Name, Positional: e.Positional, Load: func() (*Document, error) {
			d, err := e.Load()
			if err != nil {
				return nil, err
			}
			return change(d)
		}}
	}
	return &Corpus{entries, c.LoadOther}
}

// Find returns the document that a user means by "id" or "split/id". A bare
// number also finds the one id that ends in it, as 3 finds sentence-3.
func (c *Corpus) Find(name string) (Entry, error) {
	for _, matches := range []func(Entry) bool{
		func(e Entry) bool { return e.ID == name || e.Split+"/"+e.ID == name },
		func(e Entry) bool { return strings.HasPrefix(e.ID, name+" ") }, // AIDA's "1163testb SOCCER"
		func(e Entry) bool {
			rest, ok := strings.CutSuffix(e.ID, name)
			return ok && digitRun(name) == len(name) && name != "" &&
				(strings.HasSuffix(rest, "-") || strings.HasSuffix(rest, "_"))
		},
	} {
		var found []Entry
		for _, e := range c.Entries {
			if matches(e) {
				found = append(found, e)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return Entry{}, problem.New("%d documents are called %q", len(found), name).
				Hint("name one in full, as %s/%s or %s/%s", found[0].Split, found[0].ID, found[1].Split, found[1].ID)
		}
	}
	for _, e := range c.Entries {
		if strings.HasPrefix(e.ID, name+"-") {
			return Entry{}, problem.New("there is no document %q", name).Hint("did you mean %s?", e.Name)
		}
	}
	return Entry{}, problem.New("there is no document %q", name).Hint("`gild show --list` lists the documents")
}

// Each calls use with each document in order. Documents are loaded in parallel.
func (c *Corpus) Each(ctx context.Context, use func(*Document) error) error {
	return Map(ctx, c.Entries, func(e Entry) (*Document, error) { return e.Load() }, use)
}

// Map runs work on the items in parallel, and calls use with the results in
// order, from one goroutine. Only a small window of results is held at a time.
// It stops at the first error in order, or when ctx is done.
func Map[In, Out any](ctx context.Context, items []In, work func(In) (Out, error), use func(Out) error) error {
	type result struct {
		values []Out
		err    error
	}
	workers := runtime.GOMAXPROCS(0)
	batch := min(16, len(items)/(8*workers)+1)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var window []chan result
	for len(items) > 0 || len(window) > 0 {
		for len(items) > 0 && len(window) < 2*workers {
			part, done := items[:min(batch, len(items))], make(chan result, 1)
			items, window = items[len(part):], append(window, done)
			running.Go(func() {
				r := result{values: make([]Out, 0, len(part))}
				for i := 0; i < len(part) && r.err == nil; i++ {
					var value Out
					if r.err = ctx.Err(); r.err != nil {
						break
					}
					if value, r.err = work(part[i]); r.err == nil {
						r.values = append(r.values, value)
					}
				}
				done <- r
			})
		}
		r := <-window[0]
		window = window[1:]
		for _, value := range r.values {
			if err := use(value); err != nil {
				return err
			}
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// CompareIDs is the natural order of ids: 2 comes before 10.
func CompareIDs(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		i, j := digitRun(x), digitRun(y)
		if i == 0 || j == 0 {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			i, j = 1, 1
		} else if m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0"); m != n {
			return cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n))
		}
		x, y = x[i:], y[j:]
		if (x == "") != (y == "") {
			return cmp.Compare(len(x), len(y))
		}
	}
	return strings.Compare(a, b)
}

func digitRun(s string) int {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return i
}

// CompareSplits puts splits in the order in which people list them: train, dev, test.
func CompareSplits(a, b string) int {
	rank := func(split string) int {
		switch {
		case IsTestSplit(split):
			return 2
		case strings.HasPrefix(strings.ToLower(split), "train"):
			return 0
		}
		return 1
	}
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), CompareIDs(a, b))
}

// Compare orders names by split, then by id.
func (n Name) Compare(o Name) int {
	if c := CompareSplits(n.Split, o.Split); c != 0 {
		return c
	}
	return CompareIDs(n.ID, o.ID)
}
