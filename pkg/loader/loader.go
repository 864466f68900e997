// Package loader puts an exact version, from wherever it is, into a cache in a form that programs read quickly.
package loader

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/source"
)

// Request names a version.
type Request struct {
	// Address is a path, a git URL, an archive or a DOI. Version may be "", or lenses alone.
	Address, Version string
	Split            string
	// Expect is the start of the version's fingerprint or of the split's, or "".
	Expect string
	// Fetcher gets releases, and Options open everything else.
	Fetcher *publish.Fetcher
	Options source.Options
	// Progress may be nil.
	Progress func(task string, done, total int)
}

// Loaded is a version in the cache.
type Loaded struct {
	// Path is a folder with the whole version in gild's layout.
	Path        string            `json:"path"`
	Fingerprint string            `json:"fingerprint"`
	Metadata    json.RawMessage   `json:"metadata"`
	Citation    map[string]string `json:"citation"`
	// Tags are those of the token form, O first.
	Tags []string `json:"tags"`
	// Split is the one that was asked for, if any, and Splits then has only that.
	Split  string  `json:"split,omitempty"`
	Splits []Split `json:"splits"`
	// Pinned is set if the address and the version can never mean another.
	Pinned bool `json:"pinned"`
}

// Split is a split with its two files, each of which has one line of JSON for each document.
type Split struct {
	Name        string `json:"name"`
	Documents   int    `json:"documents"`
	Fingerprint string `json:"fingerprint"`
	Spans       string `json:"spans"`
	Tokens      string `json:"tokens"`
}

// ErrUnexpected is in the chain of the error for a version that has another fingerprint than was expected.
var ErrUnexpected = errors.New("has the fingerprint")

const (
	// entryVersion changes with the files of an entry, so that none of an earlier kind is read.
	entryVersion = "1"
	manifestFile = "loaded.json"
)

// Load returns a version, from the cache if that has it. An entry is whole or absent, and never changes,
// so several processes may load at once.
func Load(ctx context.Context, r Request) (*Loaded, error) {
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	_, missing := os.Stat(r.Address)
	if missing != nil {
		if found := r.pinnedIn(cache); found != nil {
			return r.narrowed(found)
		}
	}
	version, err := r.open(ctx)
	if version != nil {
		defer version.close()
	}
	if err != nil {
		return nil, err
	}
	loaded, err := r.store(ctx, cache, version)
	if err != nil {
		return nil, err
	}
	return r.narrowed(loaded)
}

func cacheFolder() (string, error) {
	folder := os.Getenv("GILD_CACHE")
	if folder == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", problem.New("there is no place for a cache: %w", err).Hint("name a folder in GILD_CACHE")
		}
		folder = filepath.Join(user, "gild")
	}
	folder, err := filepath.Abs(filepath.Join(folder, "corpora-"+entryVersion))
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700) // a corpus may be licensed to this user alone
}

// key is what the names of all entries for a request start with.
func (r Request) key() string {
	return corpus.ShortHash(strings.Join([]string{r.Address, r.Version, r.Fetcher.API}, "\n"))
}

// pinnedIn returns the newest entry that the request is sure to mean, or nil.
func (r Request) pinnedIn(cache string) (found *Loaded) {
	entries, _ := os.ReadDir(cache) // what cannot be listed is fetched
	var newest time.Time
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), r.key()+"-") {
			continue
		}
		loaded, info := readEntry(filepath.Join(cache, e.Name()))
		if loaded == nil || r.Expect == "" && !loaded.Pinned || r.Expect != "" && !r.isExpected(loaded) {
			continue
		}
		if info.ModTime().After(newest) {
			found, newest = loaded, info.ModTime()
		}
	}
	return found
}

// readEntry returns nil for an entry that is not there.
func readEntry(folder string) (*Loaded, fs.FileInfo) {
	info, err := os.Stat(filepath.Join(folder, manifestFile))
	if err != nil {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Join(folder, manifestFile))
	loaded := new(Loaded)
	if err != nil || json.Unmarshal(data, loaded) != nil {
		return nil, nil
	}
	loaded.Path = filepath.Join(folder, loaded.Path)
	for i := range loaded.Splits {
		s := &loaded.Splits[i]
		s.Spans, s.Tokens = filepath.Join(folder, s.Spans), filepath.Join(folder, s.Tokens)
	}
	return loaded, info
}

func (r Request) isExpected(l *Loaded) bool {
	fingerprints := []string{l.Fingerprint}
	for _, s := range l.Splits {
		if s.Name == r.Split {
			fingerprints = append(fingerprints, s.Fingerprint)
		}
	}
	return corpus.Expects(r.Expect, fingerprints...)
}

func (r Request) narrowed(l *Loaded) (*Loaded, error) {
	name := strings.TrimSpace(r.Address + " " + r.Version)
	if r.Split != "" {
		var names []string
		for _, s := range l.Splits {
			names = append(names, s.Name)
		}
		i := slices.Index(names, r.Split)
		if i < 0 {
			return nil, problem.New("%s has no split %q", name, r.Split).Hint("it has %s", strings.Join(names, ", "))
		}
		l.Split, l.Splits = r.Split, l.Splits[i:i+1]
	}
	if r.Expect != "" && !r.isExpected(l) {
		return nil, problem.New("%s %w %s, not %s", name, ErrUnexpected, l.Fingerprint, r.Expect).
			Hint("it is another corpus than you expect; in a repository, that fingerprint also names its version")
	}
	return l, nil
}
