package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/score"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/study"
)

const (
	dbr = "http://dbpedia.org/resource/"
	// markup is a document's text, an author's name and a message. Each part of it would set window.ran.
	markup = `<script>window.ran=1</script> & <img src=x onerror="window.ran=1"> </mark></div>"' &amp; {{.}}`
)

// at is a mention of the first place at which some words stand.
type at struct{ words, ref, class string }

func document(id, text string, mentions ...at) *corpus.Document {
	d := corpus.New(corpus.Name{Split: corpus.DefaultSplit, ID: id}, text)
	for _, m := range mentions {
		begin := utf8.RuneCountInString(text[:strings.Index(text, m.words)])
		d.Add(corpus.Span{Begin: begin, End: begin + utf8.RuneCountInString(m.words)},
			corpus.Annotation{Refs: strings.Fields(m.ref), Classes: strings.Fields(m.class), Coref: m.words == "She"})
	}
	d.Settle()
	return d
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRepo(t testing.TB) *repo.Repo {
	t.Helper()
	r, err := repo.Init(t.Context(), t.TempDir(), "Notes <b>")
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func commit(t testing.TB, r *repo.Repo, message, tag string, documents ...*corpus.Document) store.ID {
	t.Helper()
	check(t, r.Edit(t.Context(), "edit", func(_ *source.Source, draft *repo.Draft) error {
		for _, d := range documents {
			if err := draft.Put(d); err != nil {
				return err
			}
		}
		return nil
	}))
	made, err := r.Commit(t.Context(), repo.CommitOptions{Message: message, Tag: tag, Author: store.Signature{Name: `Tester "&amp;"`, Email: "tester@example.org", When: time.Now()}})
	check(t, err)
	return made.Commit
}

const trip = "Quixotically we left Vienna for Linz, and lodged at the Zephyrhof by the Danube river."

// fixture has v1, an untagged fix, v2, a lens and a grid of noise.
func fixture(t testing.TB) *repo.Repo {
	t.Helper()
	r := newRepo(t)
	check(t, r.SetMeta(t.Context(), metadata.Description, markup))
	check(t, r.SetMeta(t.Context(), metadata.ParentCorpusURL, "javascript:window.ran=1"))
	inn := at{"Zephyrhof", corpus.NILRef("Zephyrhof"), "LOC"}
	commit(t, r, "Import", "v1",
		document("trip", trip, at{"Vienna", dbr + "Vienna,_Virginia", "LOC"}, inn, at{"Danube", dbr + "Danube", "LOC"}),
		document(`<i>/?#..`, markup, at{"<script>", "javascript:window.ran=1", `"><b>`}, at{"</mark>", "https://example.org/a?b=c&d", ""}),
		document("nested", "The New York Times Square office opened. She ran the University of Vienna Library.",
			at{"New York Times", dbr + "The_New_York_Times", "ORG"}, at{"New York", dbr + "New_York_City", "LOC"}, at{"Times Square", dbr + "Times_Square", "LOC"},
			at{"She", corpus.NILRef("1"), "PER"}, at{"University of Vienna Library", corpus.NILRef("Library"), "ORG"},
			at{"University of Vienna", dbr + "University_of_Vienna", "ORG"}, at{"Vienna", dbr + "Vienna", "LOC"}),
		document("arabic", "زار نجيب محفوظ جامعة القاهرة في عام 1988.", at{"نجيب محفوظ", "Q7176", "PER"}, at{"جامعة القاهرة", "Q194445", "ORG"}, at{"القاهرة", "Q85", "LOC"}),
		document("chinese", "😀鲁迅曾在北京大学任教，后来搬到上海。", at{"鲁迅", "Q23114", "PER"}, at{"北京大学", "Q16952", "ORG"}, at{"上海", "Q8686", "LOC"}))
	vienna := at{"Vienna", dbr + "Vienna", "LOC"}
	commit(t, r, markup, "", document("trip", trip, vienna, inn, at{"Danube", dbr + "Danube", "LOC"}))
	commit(t, r, "Add Linz", "v2", document("trip", trip+" Marvellous.", vienna, inn, at{"Linz,", dbr + "Linz", "LOC"}, at{"Danube river", dbr + "Danube", "LOC"}))
	_, err := r.Derive(t.Context(), []string{"v2+no-nil", "v2+noise-l10-i1", "v2+noise-l10-i2", "v2+noise-l50-i1", "v2+noise-l50-i2"}, true)
	check(t, err)
	return r
}

// results scores v1 and v2 as systems against v2, and makes a study of the two.
func results(t testing.TB, r *repo.Repo) Options {
	t.Helper()
	var systems []score.System
	var gold score.Gold
	for _, names := range [][2]string{{"v1", markup}, {"v2", "same"}} {
		s, err := source.Open(t.Context(), names[0], r.Options())
		check(t, err)
		c, err := s.Corpus()
		check(t, err)
		summary, err := s.Summary(t.Context())
		check(t, err)
		systems, gold = append(systems, score.System{Name: names[1], Corpus: c}), score.Gold{Name: names[0], Fingerprint: summary.Fingerprint, Corpus: c}
	}
	measures, err := score.ParseMeasures("perfect,ner-strict,ner-relaxed,ed-strict")
	check(t, err)
	report, err := score.Run(t.Context(), systems, []score.Gold{gold}, score.Options{Measures: measures, Errors: true})
	check(t, err)
	runs := []study.Run{{System: markup, Variant: "original"}, {System: markup, Variant: "noise-l50-i1", Level: 50, Instance: 1}}
	for i, result := range report.Results {
		runs[1-i%2].Results = append(runs[1-i%2].Results, result)
	}
	return Options{Scores: report, Study: &study.Study{Version: "v2", Runs: runs}}
}

func serve(t testing.TB, r *repo.Repo, opts Options) string {
	server := httptest.NewServer(handler(t.Context(), r, opts))
	t.Cleanup(server.Close)
	return server.URL
}

// get asks a handler for a path, with no network between.
func get(t testing.TB, h http.Handler, path string) (status int, body string) {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequestWithContext(context.Background(), http.MethodGet, "http://localhost"+path, nil))
	if w.Code == http.StatusFound {
		return get(t, h, w.Header().Get("Location"))
	}
	data, err := io.ReadAll(w.Body)
	check(t, err)
	return w.Code, string(data)
}
