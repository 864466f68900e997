package publish

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/fixtures/fakehost"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/source"
)

func unconfirmed(opts Options) Options {
	opts.Confirm = false
	return opts
}

func (p publisher) refuses(tag string, opts Options, why string) {
	p.t.Helper()
	if _, err := p.publish(tag, opts); err == nil || !strings.Contains(err.Error(), why) {
		p.t.Fatalf("%s: got %v, want %q", tag, err, why)
	}
}

func TestADraftIsConfirmedOnlyAsItWasShown(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	f := p.startForge()
	for _, opts := range []Options{to("zenodo", z.API()), to("github", f.URL+"/api/v3")} {
		version := must(source.Open(t.Context(), "v1", p.Options()))
		plan := must(release.Prepare(t.Context(), p.Repo, release.Options{NoText: true}, version))[0]
		must(Publish(t.Context(), p.Repo, plan, unconfirmed(opts)))
		p.refuses("v1", opts, "made with --no-text")
		discard := unconfirmed(opts)
		discard.Discard = true
		if result := must(p.publish("v1", discard)); result.State != Discarded || len(z.Records)+len(f.Releases) > 0 {
			t.Errorf("%s: %+v", opts.To, result)
		}
		p.refuses("v1", discard, "no draft")
	}
}

func TestTheOwnersPartOfARecordPassesToItsNextVersion(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	opts := to("zenodo", z.API())
	first := must(p.publish("v1", opts))
	owned := z.Records[0]
	owned.Access["files"], owned.Metadata["title"] = "restricted", "The tides"
	owned.Metadata["description"] = fmt.Sprint(owned.Metadata["description"], "<p>Ask us.</p>")
	owned.Files["guide.txt"] = &fakehost.File{Data: []byte("Mark names."), Committed: true}
	version := must(source.Open(t.Context(), "v2", p.Options()))
	plan := must(release.Prepare(t.Context(), p.Repo, release.Options{NoText: true}, version))[0]
	must(Publish(t.Context(), p.Repo, plan, unconfirmed(opts)))
	if title := z.Records[1].Metadata["title"]; title != "The tides (without the text)" {
		t.Errorf("the text-free draft is called %s", title)
	}
	must(p.publish("v2", unconfirmed(opts)))
	second := must(p.publish("v2", opts))
	next := z.Records[1]
	description := fmt.Sprint(next.Metadata["description"])
	if next.Access["files"] != "restricted" || next.Metadata["title"] != "The tides" || len(next.Files) != 2 ||
		next.Files["guide.txt"] == nil || !strings.Contains(description, "<p>Tide Lab</p><p>Ask us.</p><p>Version v2") ||
		!strings.Contains(description, second.Fingerprint) || strings.Contains(description, first.Fingerprint) {
		t.Errorf("the next version is %+v", next)
	}
	f := &Fetcher{Network: opts.Network}
	if _, err := f.fetch(t.Context(), second.DOI); !errors.Is(err, errRestricted) {
		t.Errorf("with no token: %v", err)
	}
	f.Getenv = opts.Getenv
	if got := must(f.fetch(t.Context(), second.DOI))[0].Summary().Fingerprint; got != second.Fingerprint {
		t.Errorf("with the token: %s", got)
	}
	z.Records = append(z.Records, &fakehost.Record{ID: "900", Concept: next.Concept, Owner: next.Owner})
	p.refuses("v3", opts, "not made from this repository")
}

func TestTheDraftOfAForkIsCorrectedByALaterTag(t *testing.T) {
	p, z := newPublisher(t), startZenodo(t)
	opts := to("zenodo", z.API())
	must(p.publish("v1", opts))
	fork := unconfirmed(opts)
	fork.NewRecord = true
	draft := must(p.publish("v2", fork))
	corrected := must(p.publish("v3", unconfirmed(opts)))
	if corrected.DOI != draft.DOI || corrected.NewVersionOf != "" {
		t.Errorf("the draft %s became %+v", draft.DOI, corrected)
	}
}

func TestAForgesTagAndLatestRelease(t *testing.T) {
	for host, api := range map[string]string{"github": "/api/v3", "gitlab": "/api/v4"} {
		p := newPublisher(t)
		f := p.startForge()
		opts := to(host, f.URL+api)
		f.Tags["v3"] = f.Tags["v1"]
		p.refuses("v3", opts, "is on the commit")
		if len(f.Releases)+len(f.Packages) > 0 {
			t.Errorf("%s got something: %q", host, f.Requests)
		}
		must(p.publish("v2", opts))
		must(p.publish("v1", opts))
		yields := func(r *fakehost.Release) bool { return r.Latest == "false" || r.Released == "2026-03-01T09:59:59Z" }
		if yields(f.Releases[0]) || !yields(f.Releases[1]) {
			t.Errorf("%s: v2 is %+v, and v1 %+v", host, f.Releases[0], f.Releases[1])
		}
	}
}

func TestATokenIsSentOnlyWhereItIsMeant(t *testing.T) {
	for _, c := range [][3]string{
		{"", "https://zenodo.org/api/records/1", "ZENODO_TOKEN"}, {"", "https://h.example/a.zip", ""},
		{"", sandboxAPI, "ZENODO_SANDBOX_TOKEN"}, {"https://h.example/api", "https://h.example/a.zip", "ZENODO_TOKEN"},
		{"https://h.example/api", zenodoAPI, ""}, {"http://h.example/api", "http://h.example/api", ""},
	} {
		f := &Fetcher{Network: Network{API: c[0]}, Getenv: func(name string) string { return name }, signedIn: true}
		if got := f.clientFor(c[1]).Token; got != c[2] {
			t.Errorf("%q gets %q", c, got)
		}
	}
}
