package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/review"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

func (c call) load(all *corpus.Corpus) (*corpus.Document, error) {
	e, err := all.Find(strings.TrimPrefix(c.Split+"/"+c.Document, "/"))
	if err != nil {
		return nil, err
	}
	return e.Load()
}

func (v *reviewer) work() (*source.Source, *corpus.Corpus, error) {
	work, err := v.repo.Work()
	if err != nil {
		return nil, nil, err
	}
	all, err := work.Corpus()
	return work, all, err
}

// queue answers with the items that are still open, and the corpus's own links and types to suggest.
func (v *reviewer) queue(call) (any, error) {
	type queued struct {
		review.Item
		Alike string `json:"alike"`
	}
	work, all, err := v.work()
	if err != nil {
		return nil, err
	}
	rejected, rejectedErr := judge.Rejected(work)
	conflicts, conflictErr := judge.ConflictItems(v.repo)
	open, byName := map[string]bool{}, map[corpus.Name][]review.Item{}
	for _, item := range conflicts {
		open[item.ID] = true
	}
	for _, item := range v.items {
		if item.Conflict == 0 && rejected[item.ID] == "" {
			byName[item.Name()] = append(byName[item.Name()], item)
		}
	}
	links, types := map[string]bool{}, map[string]bool{}
	err = all.Each(v.ctx, func(d *corpus.Document) error {
		for _, item := range byName[d.Name] {
			open[item.ID] = review.Check(d, item.ID, item.Proposal.Steps) == nil
		}
		for _, m := range d.Mentions {
			link, kind := edit.Typed(d.View(m))
			links[link], types[kind] = true, true
		}
		return nil
	})
	items := []queued{}
	for _, item := range v.items {
		if open[item.ID] {
			items = append(items, queued{item, item.Alike()})
		}
	}
	return map[string]any{"items": items, "links": slices.Sorted(maps.Keys(links)),
		"types": slices.Sorted(maps.Keys(types))}, cmp.Or(err, rejectedErr, conflictErr)
}

// shownMention is a mention with its link and types as the page's form has them.
type shownMention struct {
	View     corpus.View  `json:"view"`
	Link     string       `json:"link"`
	Type     string       `json:"type"`
	Class    string       `json:"class"`
	Document string       `json:"document"`
	Split    string       `json:"split"`
	Sentence text.Excerpt `json:"sentence,omitzero"`
}

func shown(d *corpus.Document, m corpus.Mention) shownMention {
	s := shownMention{View: d.View(m), Document: d.ID, Split: d.Split}
	s.Link, s.Type = edit.Typed(s.View)
	s.Class = mentionOf(s.View, false).Class
	return s
}

func (v *reviewer) document(c call) (any, error) {
	_, all, err := v.work()
	if err != nil {
		return nil, err
	}
	d, err := c.load(all)
	if err != nil {
		return nil, err
	}
	mentions := []shownMention{}
	for _, m := range d.Mentions {
		mentions = append(mentions, shown(d, m))
	}
	return map[string]any{"document": d.ID, "split": d.Split, "text": d.Text.String(), "mentions": mentions}, nil
}

// sameName answers with the first mentions that have some words.
func (v *reviewer) sameName(c call) (any, error) {
	const most = 9
	_, all, err := v.work()
	if err != nil {
		return nil, err
	}
	found := []shownMention{}
	err = corpus.Map(v.ctx, all.Entries, func(e corpus.Entry) (here []shownMention, _ error) {
		d, err := v.loaded(e)
		for i := 0; err == nil && i < len(d.Mentions) && len(here) < most; i++ {
			if m := d.Mentions[i]; strings.EqualFold(d.Surface(m), c.Words) {
				here = append(here, shown(d, m))
				here[len(here)-1].Sentence = d.Text.Excerpt(m.Span, excerptWidth/2)
			}
		}
		return here, err
	}, func(here []shownMention) error {
		found = append(found, here[:min(len(here), most-len(found))]...)
		return nil
	})
	return found, err
}

// loaded remembers documents by content, so that a step through the queue parses only those that have changed.
func (v *reviewer) loaded(e corpus.Entry) (*corpus.Document, error) {
	return remembered(v.browser, "document "+e.String()+" "+e.Key, e.Load)
}

// pending answers with what a commit would record, as the page of changes shows it.
func (v *reviewer) pending(call) (any, error) {
	work, err := v.repo.Work()
	if err != nil {
		return nil, err
	}
	head, err := source.Open(v.ctx, "HEAD", v.repo.Options())
	if err != nil {
		return nil, err
	}
	status, err := v.repo.Status()
	if err != nil {
		return nil, err
	}
	data := changesData{From: link{Text: "HEAD"}, To: link{Text: "working tree"}}
	w := changeWriter{language: languageOf(work.Meta), href: func(bool, corpus.Name, *corpus.Span) string { return "" }}
	c, err := source.Compare(v.ctx, head, work, func(d *diff.Document) error {
		data.Documents = append(data.Documents, w.document(d))
		return nil
	})
	if err != nil {
		return nil, err
	}
	data.Metadata = keyChanges(c)
	data.Summary = c.Summary.String() + "; " + text.Count(len(status.Files), "other file") + ", rejections included"
	var out strings.Builder
	err = templates().ExecuteTemplate(&out, "changes", data)
	return map[string]string{"tree": work.Tree.String(), "html": out.String()}, err
}
