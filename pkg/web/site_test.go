package web

import (
	"html"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
)

func writeSite(t *testing.T, r *repo.Repo, opts Options, versions ...string) (Site, map[string]string) {
	t.Helper()
	dir, files := filepath.Join(t.TempDir(), "site"), map[string]string{}
	site, err := WriteSite(t.Context(), r, dir, versions, opts)
	check(t, err)
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
			return err
		}
		return err
	}))
	return site, files
}

func TestSiteHasNoDeadLinksAndIsReproducible(t *testing.T) {
	r, reference := fixture(t), regexp.MustCompile(`<(?:a|link|script|form) [^<>]*?(?:href|src|action)="([^"]*)`)
	for _, versions := range [][]string{nil, {"v1+no-nil", "HEAD~1"}} {
		opts := results(t, r)
		site, files := writeSite(t, r, opts, versions...)
		links := 0
		for name, content := range files {
			for _, match := range reference.FindAllStringSubmatch(content, -1) {
				if target, _, _ := strings.Cut(html.UnescapeString(match[1]), "#"); target != "" && !strings.Contains(target, ":") {
					links++
					if files[path.Join(path.Dir(name), target)] == "" {
						t.Errorf("%s links to %s", name, target)
					}
				}
			}
			if strings.Contains(content, `href=""`) {
				t.Errorf("%s has an empty link", name)
			}
		}
		if _, again := writeSite(t, r, opts, versions...); !maps.Equal(files, again) || links < site.Pages {
			t.Errorf("%v: a second site differs, or %d links were checked in %d pages", versions, links, site.Pages)
		}
		if versions == nil && (files["v/v2+noise-l50-i2/index.html"] == "" || files["v/v2+noise-l50-i2/documents.html"] != "" || files["v/v2+noise-l50-i1/documents.html"] == "") {
			t.Errorf("of noise, the site has %v", slices.Sorted(maps.Keys(files)))
		}
	}
}

func TestSiteWithoutTextLeaksNone(t *testing.T) {
	r := fixture(t)
	// Words outside mentions, in a text edit, in a NIL's name, in a lint finding, and in mentions of linked entities.
	words := []string{"quixotically", "marvellous", "zephyrhof", "linz,", "danube river", "office opened", "vienna library", "北京", "القاهرة"}
	leaked := func(files map[string]string) []string {
		var all strings.Builder
		for name, content := range files {
			all.WriteString(strings.ToLower(name + content))
		}
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(all.String(), word) })
	}
	opts := results(t, r)
	if _, files := writeSite(t, r, opts); !slices.Equal(leaked(files), words) {
		t.Fatalf("a site with text has only %q", leaked(files))
	}
	opts.NoText = true
	if _, files := writeSite(t, r, opts); len(leaked(files)) > 0 || !strings.Contains(files["v/v2/document/all/trip.html"], "dbr:Danube") {
		t.Errorf("with NoText, the site has %q, or lacks the links", leaked(files))
	}
	opts.NoText = false
	check(t, r.SetMeta(t.Context(), metadata.TextRedistributable, false))
	if site, files := writeSite(t, r, opts, "v1", "v2"); len(leaked(files)) > 0 || !site.NoText {
		t.Errorf("though the working tree forbids it, the site has %q", leaked(files))
	}
}
