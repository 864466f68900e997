package lint_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
)

func published(t *testing.T, name string) *corpus.Corpus {
	t.Helper()
	s, err := source.OpenPath(context.Background(), testenv.Data(t, name), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := s.Corpus()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestErrorsOfPublishedCorpora(t *testing.T) {
	for name, want := range map[string]string{
		"reuters-128/Reuters-128.ttl":    "map[]",
		"nif-istex/istex_test.ttl":       "map[]",
		"nif-brown/a01.ttl":              "map[]",
		"nif-small/example-maradona.ttl": "map[]",
		"oke-2016/task1-eval.ttl":        "map[anchor-mismatch:[20]]",
		"oke-2016/task1-train.ttl": "map[anchor-mismatch:[49 62 82 86 87 94 121 121 121 121 121 167 177 193] " +
			"context-length:[87 121] fragment-mismatch:[177] missing-context:[177] two-anchors:[17]]",
	} {
		findings, err := lint.Errors(context.Background(), published(t, name), lint.Options{})
		got := map[string][]string{}
		for _, f := range findings {
			got[f.Rule] = append(got[f.Rule], strings.TrimPrefix(f.Document, "sentence-"))
		}
		if fmt.Sprint(got) != want || err != nil {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, want)
		}
	}
}

func TestRepairOfKORE50(t *testing.T) {
	for name, want := range map[string]int{"nif-kore50/kore50-nif.ttl": 5, "nif-kore50/kore50-datahub.ttl": 58} {
		moved := 0
		err := published(t, name).Each(context.Background(), func(d *corpus.Document) error {
			after := repaired(t, d)
			if errs, err := lint.Errors(context.Background(), corpus.Of(after), lint.Options{}); len(errs) > 0 || err != nil || len(after.Mentions) != len(d.Mentions) || len(after.Nodes) != len(d.Nodes) {
				return fmt.Errorf("%s is left with %v, %v", d.Name, errs, err) //nolint:errorlint // it is only printed
			}
			for i, m := range d.Mentions {
				anchor, now := m.Annotations[0].Anchors()[0], after.Mentions[i]
				if after.Words(now.Span) != anchor || !slices.Equal(now.Annotations[0].Refs, m.Annotations[0].Refs) || d.Words(m.Span) == anchor && now.Span != m.Span {
					return fmt.Errorf("%s: %q went from %s to %s", d.Name, anchor, m.Span, now.Span)
				}
				if now.Span != m.Span {
					moved++
				}
			}
			return nil
		})
		if err != nil || moved != want {
			t.Errorf("%s: %d moved, want %d; %v", name, moved, want, err)
		}
	}
}

func rowsOf(t *testing.T, path, separator string) (rows [][]string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), separator))
	}
	return rows
}

// TestPrecision draws the samples of docs/lint.md. It fails if a rule now gives a finding that was not judged,
// or is on by default with less than 70% right.
func TestPrecision(t *testing.T) {
	labels, found := map[string]string{}, map[string]map[string]lint.Finding{}
	for _, row := range rowsOf(t, filepath.Join(testenv.Root(), "fixtures", "lint", "judged.tsv"), "\t")[2:] {
		labels[row[1]] = row[4]
	}
	redirects := testenv.Data(t, "kb-maps/aida_canonical_redirects.json")
	for _, name := range []string{"reuters-128/Reuters-128.ttl", "oke-2016/task1-train.ttl", "oke-2016/task1-eval.ttl", "oke-2016/task1-eval-first.ttl"} {
		c := published(t, name)
		for _, f := range slices.Concat(
			run(t, c, lint.Options{KB: []*kb.File{{File: format.OnDisk(redirects, "redirects.json")}}}, "all").Findings,
			run(t, c, lint.Options{Meta: meta(t, "annotation_style: NOMIN")}, "overlap", "name-split").Findings,
			run(t, c, lint.Options{Meta: meta(t, "annotation_style: OMAX")}, "name-whole").Findings,
		) {
			if found[f.Rule] == nil {
				found[f.Rule] = map[string]lint.Finding{}
			}
			found[f.Rule][f.ID] = f
		}
	}
	for _, rule := range lint.Rules() {
		ids, right := slices.Sorted(maps.Keys(found[rule.Name])), 0
		sample := ids[:min(len(ids), 30)]
		for _, id := range sample {
			switch labels[id] {
			case "":
				t.Errorf("%s is in the sample and has not been judged: %v", id, found[rule.Name][id])
			case "right":
				right++
			}
		}
		t.Logf("%-22s %3d findings, %2d of %2d right", rule.Name, len(ids), right, len(sample))
		if 10*right < 7*len(sample) && rule.Severity != lint.Off {
			t.Errorf("%s is on by default", rule.Name)
		}
	}
}

// TestOmissionsOfThePaper counts the missing mentions that Weichselbraun et al. list, and that a finding proposes.
func TestOmissionsOfThePaper(t *testing.T) {
	all, _ := lint.Config{}.Switch(lint.On, "all")
	for _, c := range []struct{ name, list, want string }{
		{"reuters-128/Reuters-128.ttl", "ranlp2019reuters128missingfinal.csv", "[14 exact, 15 overlapping, of 41][27 exact, 33 overlapping, of 41]"},
		{"oke-2016/task1-train.ttl", "ranlp2019oke2016missingfinal.csv", "[0 exact, 0 overlapping, of 17][0 exact, 1 overlapping, of 17]"},
	} {
		documents, rows := published(t, c.name), rowsOf(t, testenv.Data(t, "paper-fixes/"+c.list), "|")
		at, got := slices.Index(rows[0], "start"), ""
		for _, config := range []lint.Config{{}, all} {
			findings := run(t, documents, lint.Options{Config: config}).Findings
			open, exact, overlapping := 0, 0, 0
			for _, row := range rows[1:] {
				begin, err := strconv.Atoi(row[min(at, len(row)-1)])
				if err != nil {
					continue
				}
				length, _ := strconv.Atoi(row[at+1])
				s := corpus.Span{Begin: begin, End: begin + length}
				e, _ := documents.Find(row[0])
				d, _ := e.Load()
				if _, marked := d.Find(s); marked {
					continue
				}
				proposed := slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool {
					return f.Document != e.ID || !strings.HasPrefix(f.Rule, "unmarked-") || !f.Overlaps(s)
				})
				open, overlapping = open+1, overlapping+min(1, len(proposed))
				if slices.ContainsFunc(proposed, func(f lint.Finding) bool { return f.Span == s }) {
					exact++
				}
			}
			got += fmt.Sprintf("[%d exact, %d overlapping, of %d]", exact, overlapping, open)
		}
		if got != c.want {
			t.Errorf("%s, with the default rules and with all: got %s, but docs/lint.md says %s", c.name, got, c.want)
		}
	}
}
