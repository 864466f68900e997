package loader

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// store returns the cache's entry for a version, which it writes if need be.
func (r Request) store(ctx context.Context, cache string, version *opened) (*Loaded, error) {
	summary, err := version.Summary(ctx)
	if err != nil {
		return nil, err
	}
	loaded, err := describe(ctx, version, summary)
	if err != nil {
		return nil, err
	}
	order, err := orderOf(version.Source)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache,
		r.key()+"-"+summary.Fingerprint[:32]+"-"+corpus.ShortHash(order+string(text.JSON(loaded))))
	if found, _ := readEntry(folder); found != nil {
		return found, nil
	}
	err = archive.WriteFolder(folder, func(put func(string, []byte) error) error {
		return r.fill(ctx, put, version.Source, loaded)
	})
	found, _ := readEntry(folder) // another process may have been first
	if found == nil {
		return nil, cmp.Or[error](err, problem.New("%s cannot be read", folder).Hint("delete it"))
	}
	return found, nil
}

// orderOf stands for the order of the documents, which a fingerprint does not cover.
func orderOf(s *source.Source) (string, error) {
	if tree := s.Base().Tree; !tree.IsZero() {
		return tree.String(), nil
	}
	c, err := s.Corpus()
	if err != nil {
		return "", err
	}
	var names strings.Builder
	for _, e := range c.Entries {
		names.WriteString(e.String() + "\n")
	}
	return names.String(), nil
}

func describe(ctx context.Context, version *opened, summary corpus.Summary) (*Loaded, error) {
	citation, err := release.Cite(ctx, version.repo, version.Source)
	if err != nil {
		return nil, err
	}
	loaded := &Loaded{
		Path: "version", Fingerprint: summary.Fingerprint, Metadata: text.JSON(version.Meta.Fields()),
		Pinned:   version.pinned,
		Citation: map[string]string{"bibtex": citation.BibTeX(), "text": citation.Sentence(), "cff": citation.CFF()},
	}
	for i, name := range slices.SortedFunc(maps.Keys(summary.Splits), corpus.CompareSplits) {
		part, stem := summary.Splits[name], strconv.Itoa(i)
		loaded.Splits = append(loaded.Splits,
			Split{name, part.Documents, part.Fingerprint, stem + ".spans", stem + ".tokens"})
	}
	return loaded, nil
}

// fill writes an entry's files, the manifest last.
func (r Request) fill(ctx context.Context, put func(string, []byte) error, s *source.Source, loaded *Loaded) error {
	files, err := s.Files(ctx)
	if err != nil {
		return err
	}
	for i, f := range files {
		data, err := f.Bytes()
		if err == nil {
			err = put(loaded.Path+"/"+f.Path, data)
		}
		if err != nil {
			return err
		}
		if r.Progress != nil {
			r.Progress("caching", i+1, len(files))
		}
	}
	c, err := s.Corpus()
	if err != nil {
		return err
	}
	types := map[string]bool{}
	for _, split := range loaded.Splits {
		var spans, tokens []byte
		err := corpus.Map(ctx, c.Only(split.Name).Entries, func(e corpus.Entry) (rows, error) { return rowsOf(e, s.Meta) },
			func(r rows) error {
				spans, tokens = append(append(spans, r.spans...), '\n'), append(append(tokens, r.tokens...), '\n')
				maps.Copy(types, r.types)
				return nil
			})
		if err = cmp.Or(err, put(split.Spans, spans), put(split.Tokens, tokens)); err != nil {
			return err
		}
	}
	loaded.Tags = []string{"O"}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		loaded.Tags = append(loaded.Tags, "B-"+name, "I-"+name)
	}
	return put(manifestFile, text.JSON(loaded))
}

// rows are a document in both forms.
type rows struct {
	spans, tokens []byte
	types         map[string]bool
}

// tokenRow has a tag and a link for each token. LeftOut counts the mentions that tags cannot hold.
type tokenRow struct {
	ID      string   `json:"id"`
	Tokens  []string `json:"tokens"`
	Tags    []string `json:"ner_tags"`
	Links   []string `json:"links"`
	LeftOut int      `json:"left_out"`
}

func rowsOf(e corpus.Entry, meta *metadata.File) (r rows, err error) {
	d, err := e.Load()
	if err != nil {
		return r, err
	}
	mentions, views := [][]any{}, map[corpus.Span]corpus.View{}
	var items []lines.Item
	for _, m := range d.Mentions {
		if v := d.View(m); !v.NonEntity {
			mentions = append(mentions, []any{v.Begin, v.End, v.Text, v.Links, v.Types, v.NIL})
			views[m.Span], items = v, append(items, lines.Item{Span: m.Span})
		}
	}
	row := tokenRow{ID: d.ID, Tokens: []string{}, Tags: []string{}, Links: []string{}, LeftOut: len(mentions)}
	r.types = map[string]bool{}
	var content any
	if !d.NoText {
		content = d.Text.String()
		sheet := tokens.Of(d, "", meta)
		ranges := sheet.FlatRanges(items, lines.Losses{Document: d})
		for _, token := range sheet.Rows {
			row.Tokens, row.Tags, row.Links = append(row.Tokens, d.Words(token.Span)), append(row.Tags, "O"),
				append(row.Links, "")
		}
		for _, at := range ranges {
			row.mark(at, views[at.Span], r.types)
		}
	}
	if r.spans, err = json.Marshal([]any{d.ID, content, mentions}); err == nil {
		r.tokens, err = json.Marshal(row)
	}
	return r, err
}

func (r *tokenRow) mark(at tokens.Range, v corpus.View, types map[string]bool) {
	label, link := cmp.Or(corpus.Display(cmp.Or(v.Types...)), tokens.Untyped), cmp.Or(v.Links...)
	if v.NIL {
		link = "NIL"
	}
	for i := at.First; i <= at.Last; i++ {
		r.Tags[i], r.Links[i] = "I-"+label, link
	}
	r.Tags[at.First], types[label] = "B-"+label, true
	r.LeftOut--
}
