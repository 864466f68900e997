package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gild-corpus/gild/fixtures/fakehost"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// publisher is a repository with the versions v1, v2 and v3.
type publisher struct {
	t *testing.T
	*repo.Repo
}

func newPublisher(t *testing.T) publisher {
	r := must(repo.Init(t.Context(), t.TempDir(), "Tides"))
	t.Cleanup(func() { _ = r.Close() })
	for _, tag := range []string{"v1", "v2", "v3"} {
		err := r.Edit(t.Context(), "edit", func(work *source.Source, draft *repo.Draft) error {
			meta := work.Meta.Clone()
			for _, key := range []string{metadata.Creator, metadata.Description, metadata.License} {
				meta.Set(key, "Tide Lab")
			}
			draft.SetMeta(meta)
			return draft.Put(corpus.New(corpus.Name{Split: "all", ID: tag}, "The tide of "+tag))
		})
		must(0, err)
		must(r.Commit(t.Context(), repo.CommitOptions{Message: tag, Tag: tag, Author: store.Signature{Name: "Tester", When: time.Unix(1e9, 0)}}))
	}
	return publisher{t, r}
}

// copied returns a repository of its own in the same state.
func (p publisher) copied(t *testing.T) publisher {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(p.Root())))
	r := must(repo.Open(dir))
	t.Cleanup(func() { _ = r.Close() })
	return publisher{t, r}
}

// to returns options under which the first fault ends the run.
func to(host, api string) Options {
	opts := Options{To: host, Confirm: true, Getenv: func(string) string { return "token-forge" }}
	opts.API, opts.Tries = api, 1
	if host != "zenodo" {
		opts.Project = "lab/corpus"
	}
	return opts
}

func (p publisher) plan(tag string) *release.Plan {
	return must(release.Prepare(p.t.Context(), p.Repo, release.Options{Publishing: true}, must(source.Open(p.t.Context(), tag, p.Options()))))[0]
}

func (p publisher) publish(tag string, opts Options) (Result, error) {
	return Publish(p.t.Context(), p.Repo, p.plan(tag), opts)
}

// checkBytes compares what a host holds with a fresh release of the recorded publication.
func (p publisher) checkBytes(result Result, held []byte) {
	p.t.Helper()
	recorded := repo.Foremost(must(p.Publications()))[result.Commit]
	if recorded != result.Publication {
		p.t.Fatalf("recorded %+v, reported %+v", recorded, result.Publication)
	}
	path := filepath.Join(p.t.TempDir(), "want.zip")
	must(0, archive.Write(p.t.Context(), path, must(p.plan(result.Tag).Build(p.t.Context(), recorded)).Files))
	if !bytes.Equal(held, must(os.ReadFile(path))) {
		p.t.Fatal("the host holds other bytes than the release has")
	}
	meta := must(release.Unpack(format.InMemory("a.zip", held), nil))[0].Meta
	if meta.Text(metadata.CorpusURL) != result.URL || meta.Text(metadata.DOI) != result.DOI {
		p.t.Fatalf("the archive says\n%s", meta.Bytes())
	}
}

func (p publisher) checkZenodo(z *fakehost.Zenodo, result Result, records int) {
	p.t.Helper()
	if len(z.Records) != records || z.Minted != records {
		p.t.Fatalf("%d records and %d DOIs, want %d, after %q", len(z.Records), z.Minted, records, z.Requests)
	}
	last := z.Records[records-1]
	if !last.Published || last.DOI != result.DOI || last.Concept != z.Records[0].Concept || len(last.Files) != 1 || last.Metadata["rights"] == nil || last.Metadata["version"] != result.Tag {
		p.t.Fatalf("the record is %+v", last)
	}
	p.checkBytes(result, last.Files["Tides-"+result.Tag+".zip"].Data)
}

// underEachFault runs a story once for each fault at each of the requests that it makes when all is well.
func underEachFault(t *testing.T, story func(t *testing.T, publish func(publisher, *fakehost.Host, string, Options) Result)) {
	var requests []string
	story(t, func(p publisher, h *fakehost.Host, tag string, opts Options) Result {
		before := len(h.Requests)
		defer func() { requests = h.Requests[before:] }()
		return must(p.publish(tag, opts))
	})
	if i := slices.IndexFunc(requests, func(r string) bool { return strings.HasSuffix(r, "/versions") }); i >= 0 {
		requests = requests[:i+2] // from its DOI on, a new version makes the requests of a first one
	}
	for i, request := range requests {
		for _, fault := range fakehost.Faults() {
			if fault == fakehost.Garbled && !strings.HasPrefix(request, "PUT") && !strings.Contains(request, "/uploads/") {
				continue // it changes uploads only
			}
			t.Run(fmt.Sprint(i, " ", request, " ", fault), func(t *testing.T) {
				story(t, func(p publisher, h *fakehost.Host, tag string, opts Options) Result {
					h.FaultAt, h.Fault = len(h.Requests)+i+1, fault
					if first, err := p.publish(tag, opts); err == nil && first.State != Published {
						t.Fatalf("the first run ended as %s", first.State)
					}
					return must(p.publish(tag, opts))
				})
			})
		}
	}
}

func startZenodo(t *testing.T) *fakehost.Zenodo {
	z := fakehost.NewZenodo()
	t.Cleanup(z.Close)
	return z
}

// startForge returns a forge that has the publisher's tags.
func (p publisher) startForge() *fakehost.Forge {
	f := fakehost.NewForge()
	p.t.Cleanup(f.Close)
	for _, ref := range must(p.History.Refs(store.TagPrefix)) {
		commit, _, _ := p.History.Peel(ref.ID)
		f.Tags[strings.TrimPrefix(ref.Name, store.TagPrefix)] = commit.String()
	}
	return f
}

func TestAFaultAtEachRequestEndsInOneRecord(t *testing.T) {
	model := newPublisher(t)
	for records, tag := range map[int]string{1: "v1", 2: "v2"} {
		t.Run(tag, func(t *testing.T) {
			t.Parallel()
			underEachFault(t, func(t *testing.T, publish func(publisher, *fakehost.Host, string, Options) Result) {
				p, z := model.copied(t), startZenodo(t)
				if tag == "v2" {
					must(p.publish("v1", to("zenodo", z.API())))
				}
				p.checkZenodo(z, publish(p, z.Host, tag, to("zenodo", z.API())), records)
			})
		})
	}
	for host, api := range map[string]string{"github": "/api/v3", "gitlab": "/api/v4"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			underEachFault(t, func(t *testing.T, publish func(publisher, *fakehost.Host, string, Options) Result) {
				p := model.copied(t)
				f := p.startForge()
				result := publish(p, f.Host, "v1", to(host, f.URL+api))
				if len(f.Releases) != 1 || f.Releases[0].Draft {
					t.Fatalf("the releases are %+v", f.Releases)
				}
				if r, uploads := f.Releases[0], f.Packages["corpus/v1/Tides-v1.zip"]; host == "github" && len(r.Files) == 1 {
					p.checkBytes(result, r.Files[0].Data)
				} else if len(r.Assets.Links) == 1 && r.Assets.Links[0]["url"] == result.URL {
					p.checkBytes(result, uploads[len(uploads)-1])
				} else {
					t.Fatalf("the release is %+v", r)
				}
			})
		})
	}
}

func TestARunWaitsAsLongAsTheHostAsks(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	z.FaultAt, z.Fault = 3, fakehost.Throttled
	opts, waited := to("zenodo", z.API()), time.Duration(0)
	opts.Tries, opts.Waiting = 2, func(_ error, d time.Duration) { waited += d }
	p.checkZenodo(z, must(p.publish("v1", opts)), 1)
	if waited != time.Second {
		t.Errorf("waited %s", waited)
	}
}

func TestStaleDrafts(t *testing.T) {
	model := newPublisher(t)
	start := func(t *testing.T) (publisher, *fakehost.Zenodo, Options) {
		p, z := model.copied(t), startZenodo(t)
		confirm, draft := to("zenodo", z.API()), to("zenodo", z.API())
		draft.Confirm = false
		must(p.publish("v1", confirm))
		must(p.publish("v2", draft))
		return p, z, confirm
	}
	t.Run("of another version", func(t *testing.T) {
		p, z, confirm := start(t)
		p.refuses("v3", confirm, "it holds v2")
		if result := must(p.publish("v3", unconfirmed(confirm))); result.Replaces != "v2" {
			t.Errorf("it replaces %q", result.Replaces)
		}
		p.checkZenodo(z, must(p.publish("v3", confirm)), 2)
		if _, err := p.publish("v2", confirm); err == nil || !strings.Contains(err.Error(), "not clear which record") {
			t.Errorf("v2 after v3: %v", err)
		}
	})
	t.Run("with its archive replaced", func(t *testing.T) {
		p, z, confirm := start(t)
		z.Records[1].Files["Tides-v2.zip"].Data = []byte("the owner's")
		p.refuses("v2", confirm, "removed or replaced")
		p.refuses("v2", unconfirmed(confirm), "gild did not put there")
	})
	t.Run("discarded", func(t *testing.T) {
		p, z, confirm := start(t)
		z.Records, z.Minted = z.Records[:1], 1
		p.checkZenodo(z, must(p.publish("v2", confirm)), 2)
	})
	t.Run("edited and published on the web", func(t *testing.T) {
		p, z, confirm := start(t)
		z.Records[1].Published, z.Records[1].Metadata["description"] = true, "Rewritten."
		p.checkZenodo(z, must(p.publish("v2", confirm)), 2)
	})
	t.Run("edited on the web", func(t *testing.T) {
		p, z, confirm := start(t)
		z.Records[1].Metadata["subjects"] = "tides"
		p.checkZenodo(z, must(p.publish("v2", confirm)), 2)
		if z.Records[1].Metadata["subjects"] == nil {
			t.Error("the user's addition is lost")
		}
	})
	t.Run("of the first version", func(t *testing.T) {
		p, z := model.copied(t), startZenodo(t)
		opts := to("zenodo", z.API())
		opts.Confirm = false
		must(p.publish("v1", opts))
		must(p.publish("v2", opts))
		p.checkZenodo(z, must(p.publish("v2", to("zenodo", z.API()))), 1)
	})
}

func TestARecordCanBeNamedByItsConceptDOI(t *testing.T) {
	model, z := newPublisher(t), startZenodo(t)
	other, opts := model.copied(t), to("zenodo", z.API())
	must(model.publish("v1", opts))
	opts.Record = "doi:10.5072/zenodo." + z.Records[0].Concept
	other.checkZenodo(z, must(other.publish("v2", opts)), 2)
}

func TestADryRunCallsNoHost(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	for _, host := range []string{"zenodo", "github", "gitlab"} {
		opts := to(host, z.API())
		opts.DryRun = true
		if result := must(p.publish("v1", opts)); result.State != Planned || result.Request == nil || result.File.Size == 0 {
			t.Errorf("%s: %+v", host, result)
		}
	}
	if len(z.Requests)+len(must(p.Publications()))+len(must(p.History.Refs(journalPrefix))) > 0 {
		t.Errorf("something happened: %q", z.Requests)
	}
}

func TestTheTokenStaysWithItsHost(t *testing.T) {
	p := newPublisher(t)
	f := p.startForge()
	calls := 0
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls++
		if strings.Contains(fmt.Sprint(r.Header), "token-forge") {
			t.Errorf("%s got the token", r.URL)
		}
		w.WriteHeader(http.StatusForbidden)
	}))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()
	for _, host := range []string{"zenodo", "github", "gitlab"} {
		if _, err := p.publish("v1", to(host, redirecting.URL)); err == nil {
			t.Errorf("%s: no error", host)
		}
	}
	f.UploadsAt = elsewhere.URL
	if _, err := p.publish("v1", to("github", f.URL+"/api/v3")); err == nil || calls != 3 {
		t.Errorf("%d calls elsewhere, %v", calls, err)
	}
	for _, j := range must(p.History.Refs(journalPrefix)) {
		if bytes.Contains(must(p.History.Blob(j.ID)), []byte("token-forge")) {
			t.Error("the journal holds the token")
		}
	}
	for _, api := range []string{"http://forge.example/api", "https://me:secret@forge.example/api", "forge.example"} {
		if _, err := checkAPI(api, true); err == nil {
			t.Errorf("%s is accepted", api)
		}
	}
}

func TestATagMustBePushed(t *testing.T) {
	p := newPublisher(t)
	f := p.startForge()
	f.Pushed, f.Tags = false, nil
	for host, api := range map[string]string{"github": "/api/v3", "gitlab": "/api/v4"} {
		_, err := p.publish("v1", to(host, f.URL+api))
		if !strings.Contains(problem.HintOf(err), "gild push") || len(f.Packages) > 0 {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestFetching(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	result := must(p.publish("v1", to("zenodo", z.API())))
	f := &Fetcher{Network: to("zenodo", z.API()).Network}
	resolver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"values":[{"type":"HS_ADMIN","data":{"value":{}}},{"type":"URL","data":{"value":%q}}]}`, result.Page)
	}))
	defer resolver.Close()
	if d := must(f.locateHandle(t.Context(), resolver.URL+"/", "10.1234/x")); d.url != result.URL {
		t.Errorf("the handle leads to %s", d.url)
	}
	z.Records[0].DOI = "10.1234/abcd-efgh"
	if got := must(f.fetch(t.Context(), "10.1234/abcd-efgh"))[0].Summary().Fingerprint; got != result.Fingerprint {
		t.Errorf("the search gives %s", got)
	}
	z.Records[0].Files["Tides-v1.zip"].Data[200] ^= 1
	dir := filepath.Join(t.TempDir(), "clone")
	_, err := f.Clone(t.Context(), result.URL, CloneOptions{Dir: dir})
	if _, left := os.Stat(dir); err == nil || !errors.Is(left, fs.ErrNotExist) {
		t.Errorf("a damaged archive: %v, %v", err, left)
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]bool{
		"10.5281/zenodo.1": true, "doi:10.5281/zenodo.1": true, "https://doi.org/10.5281/zenodo.1": true, "https://h.example/record/12": true,
		"https://h.example/records/12/files/a.zip?download=1": true, "https://h.example/api/records/12/files/a.zip/content": true,
		"https://h.example/o/r/archive/refs/tags/v1.tar.gz": true, "https://h.example/a.zip#v1": true,
		"https://h.example/o/r.git": false, "https://h.example/records/corpus": false, "git@h.example:o/r": false, "10.0.0.1:repo": false, "../a": false,
	} {
		if isRemote(address) != want {
			t.Errorf("IsRemote(%q) is %v", address, !want)
		}
	}
	for remote, want := range map[string]string{"git@github.com:o/r.git": "o/r", "https://github.com/o/r/": "o/r", "https://h.example/o/r": "", "../r": ""} {
		if got := projectIn(remote, githubAPI); got != want {
			t.Errorf("projectIn(%q) is %q", remote, got)
		}
	}
}
