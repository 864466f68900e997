package aida

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conll"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Annotations is the file that AIDA-CoNLL is published as, which has only the
// number of each mention's first token and its entity. It is read together with
// the files of CoNLL-2003, which give the text, the spans and the types.
var Annotations = format.Format{
	Name: "aida-annotations", Summary: "AIDA-CoNLL's annotations-only file, joined to CoNLL-2003 with --conll",
	Detect: detectAnnotations, Read: join,
}

func isAnnotation(cells []string) bool {
	_, numbered := lines.Number(delimited.At(cells, 0))
	return numbered && len(cells) > 1 && !isMention(cells)
}

func detectAnnotations(_, head string) int {
	sample := lines.Sample(head)
	marks := len(slices.DeleteFunc(slices.Clone(sample), func(line string) bool {
		_, isMark := markID(line)
		return !isMark
	}))
	if _, n := lines.Sniff(sample, isAnnotation); hasIDs(sample) && 2*n > len(sample)-marks {
		return 92
	}
	return 0
}

// annotated is one document of the annotations-only file.
type annotated struct {
	name corpus.Name
	file string
	rows []lines.Line
	// source is the document of CoNLL-2003.
	source *corpus.Entry
}

func join(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	var documents []*annotated
	var texts []format.File
	for _, f := range files {
		head, err := f.Head()
		if err == nil && detectAnnotations(f.Path, head) > 0 {
			documents, err = readAnnotations(ctx, f, opts, documents)
		} else {
			texts = append(texts, f)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(texts) == 0 || len(documents) == 0 {
		return nil, problem.At(problem.Place{File: files[0].Name},
			"AIDA's annotations have no text; they need CoNLL-2003 beside them").
			Hint("add --conll eng.train --conll eng.testa --conll eng.testb, or any of these, or their folder")
	}
	slices.SortStableFunc(texts, func(a, b format.File) int { return corpus.CompareSplits(splitOfFile(a), splitOfFile(b)) })
	for _, f := range texts {
		if err := pair(ctx, documents, f, opts); err != nil {
			return nil, err
		}
	}
	c := &corpus.Corpus{}
	for _, a := range documents {
		if a.source != nil {
			c.Entries = append(c.Entries, corpus.Entry{Name: a.name, Load: a.load})
		}
	}
	if missing := len(documents) - len(c.Entries); missing > 0 {
		opts.Warnings.Add("documents without a text", problem.Place{File: documents[0].file},
			"%d are left out, since no file of CoNLL-2003 was given for them", missing)
	}
	slices.SortStableFunc(c.Entries, func(a, b corpus.Entry) int { return corpus.CompareSplits(a.Split, b.Split) })
	return c, nil
}

func readAnnotations(ctx context.Context, f format.File, opts format.ReadOptions,
	documents []*annotated) ([]*annotated, error) {
	var names []*corpus.Name
	_, err := lines.Scan(ctx, f, opts.Warnings, func(line lines.Line) error {
		if id, _ := markID(line.Text); id != "" {
			documents = append(documents,
				&annotated{name: corpus.Name{Split: cmp.Or(opts.Split, corpus.DefaultSplit), ID: id}, file: f.Name})
			names = append(names, &documents[len(documents)-1].name)
		} else if len(names) > 0 && !lines.IsBlank(line.Text) {
			documents[len(documents)-1].rows = append(documents[len(documents)-1].rows, line)
		}
		return nil
	})
	assignSplits(names)
	return documents, err
}

// splitOfFile knows the names that the files of CoNLL-2003 go by.
func splitOfFile(f format.File) string {
	name := strings.ToLower(f.Path[strings.LastIndexByte(f.Path, '/')+1:])
	for _, known := range [][2]string{{"train", "train"}, {"testa", "testa"}, {"val", "testa"}, {"dev", "testa"},
		{"test", "testb"}} {
		if strings.Contains(name, known[0]) {
			return known[1]
		}
	}
	return ""
}

// pair gives a file's documents, in order, to those of its split that have none yet.
func pair(ctx context.Context, documents []*annotated, f format.File, opts format.ReadOptions) error {
	c, err := conll.Format.Read(ctx, []format.File{f},
		format.ReadOptions{TagColumn: opts.TagColumn, Warnings: opts.Warnings})
	if err != nil {
		return err
	}
	open, split := slices.DeleteFunc(slices.Clone(documents), func(a *annotated) bool { return a.source != nil }),
		splitOfFile(f)
	inSplit := slices.DeleteFunc(slices.Clone(open), func(a *annotated) bool { return a.name.Split != split })
	if len(inSplit) > 0 {
		open = inSplit
	}
	if len(c.Entries) > len(open) || len(inSplit) > len(c.Entries) {
		return problem.At(problem.Place{File: f.Name}, "it has %d documents, and the annotations have %d for it",
			len(c.Entries), len(open)).
			Hint("it must be a whole file of CoNLL-2003 with its -DOCSTART- lines, and have train, testa or testb in its name")
	}
	for i := range c.Entries {
		open[i].source = &c.Entries[i]
	}
	return nil
}

func (a *annotated) load() (*corpus.Document, error) {
	source, err := a.source.Load()
	if err != nil {
		return nil, err
	}
	d, words := corpus.New(a.name, source.Text.String()), source.Tokens(text.Whitespace)
	layout, _ := source.Layout()
	d.SetLayout(layout)
	for _, m := range source.Mentions {
		d.Add(m.Span, corpus.Annotation{Classes: m.Annotations[0].Classes})
	}
	for _, line := range a.rows {
		separator, _ := lines.Sniff([]string{line.Text}, isAnnotation)
		cells, found := separator.Cut(line.Text), -1
		if n, ok := lines.Number(delimited.At(cells, 0)); ok && n < len(words) {
			found = slices.IndexFunc(d.Mentions, func(m corpus.Mention) bool { return m.Contains(words[n]) })
			if found >= 0 && d.Mentions[found].Begin < words[n].Begin { // AIDA parts what CoNLL-2003 joins
				rest := corpus.Span{Begin: words[n].Begin, End: d.Mentions[found].End}
				d.Add(rest, corpus.Annotation{Classes: d.Mentions[found].Annotations[0].Classes})
				d.Mentions[found].End, found = words[n-1].End, len(d.Mentions)-1
			}
		}
		if found < 0 {
			return nil, problem.At(problem.Place{File: a.file, Line: line.N},
				"in document %s, CoNLL-2003 has no mention at token %s", a.name, delimited.At(cells, 0)).
				Hint("the annotations fit only the original eng.train, eng.testa and eng.testb; check that these files are those")
		}
		annotation := &d.Mentions[found].Annotations[0]
		annotation.Node.Place = problem.Place{File: a.file, Line: line.N}
		link(annotation, cells[1:], withURLs)
	}
	joinAcrossSentences(d)
	d.Settle()
	return d, nil
}

// joinAcrossSentences mends the names that CoNLL-2003 cuts at a sentence break. AIDA has a line for each mention, so
// one with none that opens a sentence is the rest of the mention of its type that closed the last.
func joinAcrossSentences(d *corpus.Document) {
	d.SortMentions()
	var joined []corpus.Mention
	for _, m := range d.Mentions {
		if len(joined) > 0 && m.Annotations[0].Node.Place.File == "" {
			last := &joined[len(joined)-1]
			if last.Annotations[0].Node.Place.File != "" && d.Words(corpus.Span{Begin: last.End,
				End: m.Begin}) == "\n" &&
				slices.Equal(last.Annotations[0].Classes, m.Annotations[0].Classes) {
				last.End = m.End
				continue
			}
		}
		joined = append(joined, m)
	}
	d.Mentions = joined
}
