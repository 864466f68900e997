package web

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/judge"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/review"
)

// reviewer answers the review page. It keeps only the queue: all that was decided is in the working tree.
type reviewer struct {
	*browser
	items []review.Item
	// busy lets one call run at a time, so that each knows which operation was its own.
	busy sync.Mutex
	// made holds the numbers of the operations that the page may take back.
	made map[int]bool
}

// call is what the page sends. Each kind of call reads some of it.
type call struct {
	Items           []string
	Accept          bool
	Why, Message    string
	Split, Document string
	// Old is the mention that an edit is for, as the page knows it. With no Span it is removed.
	Old               *corpus.View
	Span              *corpus.Span
	Words, Link, Type string
	Operation         int
	// Tree is the state whose changes the page has shown.
	Tree string
}

const reviewPolicy = policy + "; connect-src 'self'"

// ServeReview is Serve with a page that works through a queue and edits the working tree.
func ServeReview(ctx context.Context, listener net.Listener, r *repo.Repo, items []review.Item, secret string) error {
	return listenUntil(ctx, listener, reviewHandler(ctx, r, items, secret))
}

func reviewHandler(ctx context.Context, r *repo.Repo, items []review.Item, secret string) http.Handler {
	v := &reviewer{browser: newBrowser(ctx, r, Options{}), items: items, made: map[int]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/", v.serve)
	mux.HandleFunc("GET /{$}", v.page)
	mux.Handle("GET /assets/review.js", http.FileServerFS(embedded))
	for name, answer := range map[string]func(call) (any, error){
		"queue": v.queue, "document": v.document, "name": v.sameName, "pending": v.pending,
		"decide": v.changing(v.decide), "edit": v.changing(v.edit), "undo": v.undo, "commit": v.commit,
	} {
		mux.HandleFunc("POST /review/"+name, v.answering(answer))
	}
	return guarded(secret, http.NewCrossOriginProtection().Handler(mux))
}

func (v *reviewer) page(w http.ResponseWriter, _ *http.Request) {
	p := &page{Template: "review", Title: "Review", Policy: reviewPolicy, Scripts: []string{"assets/review.js"},
		Corpus: link{Text: "gild"},
		Menu:   []link{{Text: "Review", Href: "/", Current: true}, {Text: "Versions", Href: homePath}}}
	content, err := p.bytes()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Security-Policy", reviewPolicy+"; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	send(w, http.StatusOK, content)
}

func (v *reviewer) answering(answer func(call) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var c call
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&c); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		v.busy.Lock()
		defer v.busy.Unlock()
		result, err := answer(c)
		if err != nil {
			http.Error(w, strings.TrimSuffix(err.Error()+"; "+problem.HintOf(err), "; "), http.StatusConflict)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // the reader has left
	}
}

// changing answers with the number of the operation that a change made, or 0 if it made none.
func (v *reviewer) changing(change func(call) error) func(call) (any, error) {
	last := func() (int, error) {
		operations, err := v.repo.History.Operations(1)
		if len(operations) == 0 {
			return 0, err
		}
		return operations[0].Number, err
	}
	return func(c call) (any, error) {
		before, err := last()
		if err == nil {
			err = change(c)
		}
		if err != nil {
			return nil, err
		}
		after, err := last()
		if after == before {
			return 0, err
		}
		v.made[after] = true
		return after, err
	}
}

func (v *reviewer) decide(c call) error {
	var verdicts []edit.Verdict
	for _, id := range c.Items {
		i := slices.IndexFunc(v.items, func(item review.Item) bool { return item.ID == id })
		if i < 0 {
			return problem.New("there is no item %s", id).Hint("reload the page")
		}
		verdicts = append(verdicts, edit.Verdict{Item: id, Document: v.items[i].Name(),
			Steps: v.items[i].Proposal.Steps, Accept: c.Accept, Why: c.Why})
	}
	return judge.Decide(v.ctx, v.repo, verdicts)
}

func (v *reviewer) edit(c call) (err error) {
	step := edit.Step{Old: c.Old}
	if c.Span != nil {
		if step.New, err = edit.Meant(*c.Span, c.Link, c.Type); err != nil {
			return err
		}
		step.New.Text, step.New.Coref = c.Words, c.Old != nil && c.Old.Coref
	}
	return v.repo.Rewrite(v.ctx, repo.Rewrite{Description: "review", Changed: func(*diff.Document) {},
		Change: func(all *corpus.Corpus, put edit.Put) error {
			before, err := c.load(all)
			if err != nil {
				return err
			}
			after, err := edit.TakeSteps(before, []edit.Step{step})
			if err != nil {
				return err
			}
			return put(before, after)
		}})
}

func (v *reviewer) undo(c call) (any, error) {
	if !v.made[c.Operation] {
		return nil, problem.New("this page cannot take that back").Hint("`gild undo --list` shows what can be")
	}
	_, err := v.repo.Undo(v.ctx, c.Operation)
	return true, err
}

func (v *reviewer) commit(c call) (any, error) {
	work, err := v.repo.Work()
	if err != nil {
		return nil, err
	}
	if work.Tree.String() != c.Tree {
		return nil, problem.New("the working tree has changed since these changes were shown").Hint("look at them again")
	}
	author, err := v.repo.Author("")
	if err != nil {
		return nil, err
	}
	made, err := v.repo.Commit(v.ctx, repo.CommitOptions{Message: c.Message, Author: author})
	return made.Commit.Short(), err
}
