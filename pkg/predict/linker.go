package predict

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/text"
)

const (
	maxAnswer = 64 << 20
	itsrdf    = "http://www.w3.org/2005/11/its/rdf#"
)

func isURL(s string) bool { return strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://") }

// linker is a web service that speaks GERBIL's NIF protocol.
type linker struct {
	Options
	name string
	url  *url.URL
	// dir holds the saved answers, and answered those of this run, by the hash of their request.
	dir      string
	answered map[string][]found
}

// found is one annotation of an answer.
type found struct {
	corpus.Span
	Links, Types []string
}

func newLinker(name, link string, opts Options) (*linker, error) {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return nil, problem.New("a linker's URL is not valid").Hint("give one such as http://localhost:8080/nif")
	}
	if name == link { // a user or a query may hold a key
		name = u.Host + u.Path
	}
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "gild", "linkers", corpus.ShortHash(link))
	return &linker{opts, name, u, dir, map[string][]found{}}, err
}

// annotate asks about each document. As in GERBIL, one that fails counts as empty, up to a quarter of them.
func (l *linker) annotate(ctx context.Context, gold score.Gold) (*corpus.Corpus, error) {
	place := problem.Place{File: l.name}
	if l.Gate.Withholds() && !httpclient.IsLoopback(l.url) {
		return nil, problem.At(place, "text_redistributable is false, and %s is another machine", l.url.Host).
			Hint("--allow-text sends the text all the same")
	}
	var documents []*corpus.Document
	failures, total := 0, len(gold.Corpus.Entries)
	err := gold.Corpus.Each(ctx, func(g *corpus.Document) error {
		if g.NoText {
			return problem.At(place, "document %s has no text to send", g.Name).Hint("`gild hydrate` puts the text back")
		}
		answer, err := l.answer(ctx, g)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures++
			l.Warnings.Add("the linker failed, and a document counts as empty", place, "document %s: %v", g.Name, err)
		}
		if failures > (total+3)/4 || failures == total {
			return problem.At(place, "the linker failed on %d of %d documents: %w", failures, total, err).
				Hint("check the URL, the linker and --timeout; --reuse keeps the answers so far")
		}
		d := corpus.New(g.Name, g.Text.String())
		for _, f := range answer {
			d.Add(f.Span, corpus.Annotation{Refs: slices.Clone(f.Links), Classes: slices.Clone(f.Types)})
		}
		d.Settle()
		documents = append(documents, d)
		if l.Progress != nil {
			l.Progress(len(documents), total)
		}
		return nil
	})
	return corpus.Of(documents...), err
}

func (l *linker) answer(ctx context.Context, d *corpus.Document) ([]found, error) {
	request := l.request(d)
	key := corpus.ShortHash(string(request))
	answer, known := l.answered[key]
	if known {
		return answer, nil
	}
	path := filepath.Join(l.dir, key+".json")
	if data, err := os.ReadFile(path); l.Reuse && err == nil && json.Unmarshal(data, &answer) == nil {
		return answer, nil
	}
	answer, err := l.ask(ctx, request, d.Text)
	if err != nil {
		return nil, err
	}
	l.answered[key] = answer
	if err := errors.Join(os.MkdirAll(l.dir, 0o700), os.WriteFile(path, text.JSON(answer), 0o600)); err != nil {
		l.Warnings.Add("answer not saved", problem.Place{File: l.name}, "%v", err)
	}
	return answer, nil
}

// request holds the text, and for disambiguation alone the gold's spans. It never holds a link.
func (l *linker) request(d *corpus.Document) []byte {
	const stem = "http://www.aksw.org/gerbil/NifWebService/request_0#char="
	out := fmt.Appendf(nil, "@prefix nif: <%s> .\n@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n", rdf.NIF)
	add := func(s corpus.Span, class, predicate string) {
		out = fmt.Appendf(out, `<%s%d,%d> a nif:String, nif:RFC5147String, %s ; nif:%s %s ;
  nif:beginIndex "%[2]d"^^xsd:nonNegativeInteger ; nif:endIndex "%[3]d"^^xsd:nonNegativeInteger .`+"\n",
			stem, s.Begin, s.End, class, predicate, bytes.TrimSpace(text.JSON(d.Words(s)))) // JSON's escapes are Turtle's
	}
	add(corpus.Span{End: d.Text.Len()}, "nif:Context", "isString")
	if slices.ContainsFunc(l.Measures, func(m score.Measure) bool { return m.Name != score.Disambiguation }) {
		return out
	}
	for _, m := range d.Mentions {
		if d.KindOf(m) != corpus.NonEntity {
			add(m.Span, fmt.Sprintf("nif:Phrase ; nif:referenceContext <%s0,%d>", stem, d.Text.Len()), "anchorOf")
		}
	}
	return out
}

func (l *linker) ask(ctx context.Context, request []byte, content text.Text) ([]found, error) {
	client := httpclient.Client{Version: l.Version, NoRedirects: true, Timeout: l.Timeout, Headers: map[string]string{
		"Content-Type": "application/x-turtle;charset=UTF-8", "Accept": "application/x-turtle",
	}}
	reply, err := client.Post(ctx, l.url.String(), request, maxAnswer)
	if cause, ok := errors.AsType[*url.Error](err); ok { // its message holds the whole URL
		err = cause.Err
	}
	if err != nil {
		return nil, err
	}
	if reply.StatusCode/100 != 2 {
		return nil, errors.New("it answered " + reply.Status)
	}
	nodes, err := rdf.Parse(string(reply.Body), rdf.Options{})
	if err != nil || len(nodes) == 0 {
		return nil, errors.New("its answer is no Turtle")
	}
	values := func(n rdf.Node, predicate string) (all []string) {
		for _, term := range n.All(itsrdf + predicate) {
			all = append(all, term.Value)
		}
		return all
	}
	var answer []found
	for _, n := range rdf.Merge(nodes) {
		s, stated := corpus.StatedSpan(n, content)
		f := found{s, values(n, "taIdentRef"), values(n, "taClassRef")}
		if stated && len(n.All(rdf.NIF+"referenceContext")) > 0 && (len(f.Links) > 0 || corpus.IsMention(n)) {
			answer = append(answer, f)
		}
	}
	return answer, nil
}
