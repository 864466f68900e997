package kb_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gild-corpus/gild/fixtures/testenv"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/rdf"
)

func freeAddress(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = l.Close() }()
	return l.Addr().String()
}

// virtuoso starts a server on loopback that holds some Turtle, and cuts replies off at five rows.
func virtuoso(t *testing.T, turtle string) string {
	server, client := testenv.Program(t, "virtuoso-t"), testenv.Program(t, "isql-vt")
	dir, sql, web := t.TempDir(), freeAddress(t), freeAddress(t)
	settings := "[Database]\nDatabaseFile=v.db\n[Parameters]\nServerPort=" + sql + "\nDisableUnixSocket=1\nNumberOfBuffers=2000\nDirsAllowed=.\n" +
		"[HTTPServer]\nServerPort=" + web + "\nServerThreads=4\n[SPARQL]\nResultSetMaxRows=5\n"
	for name, content := range map[string]string{"virtuoso.ini": settings, "data.ttl": turtle} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	process := exec.Command(server, "+foreground")
	process.Dir = dir
	if process.Start() != nil {
		t.Fatal("cannot start Virtuoso")
	}
	t.Cleanup(func() { _, _ = process.Process.Kill(), process.Wait() })
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		out, err := exec.Command(client, sql, "dba", "dba", "exec=DB.DBA.TTLP(file_to_string('data.ttl'), '', 'urn:g');").CombinedOutput()
		if err == nil && !strings.Contains(string(out), "Error") {
			return "http://" + web + "/sparql"
		} else if err == nil || time.Now().After(deadline) {
			t.Fatalf("cannot load the triples: %s", out)
		}
	}
}

func TestVirtuoso(t *testing.T) {
	turtle := `@prefix dbr: <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> . @prefix wd: <http://www.wikidata.org/entity/> .
		@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
		<http://dbpedia.org/resource/Café_(film)> dbo:wikiPageRedirects dbr:B . dbr:B dbo:wikiPageRedirects dbr:C ; rdfs:label "Old \"Mill\""@en .
		dbr:C owl:sameAs wd:Q1, <http://de.dbpedia.org/resource/C> ; rdfs:label "Zürich"@en . wd:Q2 owl:sameAs dbr:D .
		dbr:L dbo:wikiPageDisambiguates dbr:C ; rdfs:label "Zürich"@en . dbr:D rdfs:label "D" .`
	var many, mapped []string
	for i := range 12 {
		turtle += fmt.Sprintf(" dbr:M%d owl:sameAs wd:Q10%d .", i, i)
		many, mapped = append(many, fmt.Sprint("M", i)), append(mapped, fmt.Sprint("wd:Q10", i))
	}
	url := virtuoso(t, turtle)
	if got := answers(t, "Caf%C3%A9_%28film%29 D L Z", "", &kb.Endpoint{URL: url}); got != "dbr:C stays list stays" {
		t.Errorf("evolution: %s", got)
	}
	if got := answers(t, "B D Z", "", &kb.Endpoint{URL: url, AbsentIsDeleted: true}); got != "dbr:C stays gone" {
		t.Errorf("deletion: %s", got)
	}
	if got := answers(t, "Café_(film) D Z "+strings.Join(many, " "), rdf.WD, &kb.Endpoint{URL: url}); got != "wd:Q1 wd:Q2 gone "+strings.Join(mapped, " ") {
		t.Errorf("migration, with more rows than one reply holds: %s", got)
	}
	found, err := (&kb.Endpoint{URL: url}).Labelled(t.Context(), []string{`Old "Mill"`, "Zürich", "D", `no\thing`}, "en")
	if got := strings.ReplaceAll(fmt.Sprint(found), rdf.DBR, ""); err != nil || got != `map[D:[D] Old "Mill":[C] Zürich:[C]]` {
		t.Errorf("labels: %s, %v", got, err)
	}
}

func TestCutOffAndThrottledReplies(t *testing.T) {
	for name, spoil := range map[string]func(http.ResponseWriter){
		"throttled": func(w http.ResponseWriter) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"cut off": func(w http.ResponseWriter) {
			_, _ = fmt.Fprint(w, `{"results":{"bindings":[ java.util.concurrent.TimeoutException`)
		},
		"timed out": func(w http.ResponseWriter) {
			w.Header().Set("X-SQL-State", "S1TAT")
			_, _ = fmt.Fprint(w, `{"results":{"bindings":[]}}`)
		},
	} {
		var spoilt atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			rows, query := "", r.FormValue("query")
			if spoilt.Add(-1) >= 0 {
				spoil(w)
				return
			}
			if strings.Contains(query, "Redirects") && strings.Contains(query, "resource/A>") {
				rows = `{"key":{"type":"uri","value":"` + rdf.DBR + `A"},"other":{"type":"uri","value":"` + rdf.DBR + `B"}}`
			}
			_, _ = fmt.Fprint(w, `{"results":{"bindings":[`+rows+`]}}`)
		}))
		spoilt.Store(1)
		if got := answers(t, "A Z", "", &kb.Endpoint{URL: server.URL}); got != "dbr:B stays" {
			t.Errorf("%s once: %s", name, got)
		}
		spoilt.Store(1000)
		if got := answers(t, "A Z", "", &kb.Endpoint{URL: server.URL}); !strings.Contains(got, "incomplete") && !strings.Contains(got, "busy") {
			t.Errorf("%s always: %s", name, got)
		}
		server.Close()
	}
}
