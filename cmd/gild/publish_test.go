package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gild-corpus/gild/fixtures/fakehost"
	"github.com/gild-corpus/gild/pkg/format/archive"
)

func init() {
	// fakehosts: starts Zenodo at $ZENODO, a forge at $FORGE, and a web server for the folder www at $WWW.
	scriptCommands["fakehosts"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		zenodo, forge, www := fakehost.NewZenodo(), fakehost.NewForge(), httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs("www"))))
		ts.Defer(func() { zenodo.Close(); forge.Close(); www.Close() })
		hub := fakehost.NewHub()
		ts.Defer(hub.Close)
		for name, url := range map[string]string{"HUB": hub.URL, "ZENODO": zenodo.API(), "FORGE": forge.URL, "WWW": www.URL} {
			ts.Setenv(name, url)
		}
	}
	// invenio: names a real InvenioRDM in $API and $SITE, with its token, or skips the script.
	scriptCommands["invenio"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		api := os.Getenv("INVENIO_API")
		if t, _ := ts.Value("t").(testing.TB); api == "" {
			t.Skip("skipped: INVENIO_API is unset")
		}
		ts.Setenv("API", api)
		ts.Setenv("SITE", strings.TrimSuffix(api, "/api"))
		ts.Setenv("ZENODO_TOKEN", os.Getenv("INVENIO_TOKEN"))
	}
	// packfolder DIR ARCHIVE: makes an archive of a folder, as a person would by hand.
	scriptCommands["packfolder"] = func(ts *testscript.TestScript, _ bool, args []string) {
		files, err := archive.ReadFolder(ts.MkAbs(args[0]))
		ts.Check(err)
		for i := range files {
			files[i].Path = "top/" + files[i].Path
		}
		ts.Check(archive.Write(context.Background(), ts.MkAbs(args[1]), files))
	}
}
