package repo_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/gild-corpus/gild/fixtures/randomdoc"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/repo"
)

// editAtRandom writes or deletes a few files. Some are copies of each other, and some are not canonical.
func editAtRandom(random *rand.Rand, root string) (err error) {
	for range 1 + random.IntN(9) {
		folder := filepath.Join(root, "corpus", []string{"train", "dev", "test"}[random.IntN(3)])
		name := filepath.Join(folder, []string{"1.ttl", "2.ttl", "3.ttl", "_other.ttl"}[random.IntN(4)])
		content := nif.Encode(randomdoc.New(rand.New(rand.NewPCG(random.Uint64N(5), 0)), "1"))
		if filepath.Base(name) == "_other.ttl" {
			content = fmt.Appendf(nil, "<a:b>  <a:c> %d .", random.IntN(3))
		}
		err = errors.Join(err, os.MkdirAll(folder, 0o777), os.WriteFile(name, content, 0o666))
		if random.IntN(2) == 0 {
			err = errors.Join(err, os.RemoveAll([]string{name, name, folder}[random.IntN(3)]))
		}
	}
	return err
}

// damageCache flips a byte in one of the cache's files, or cuts it off.
func damageCache(random *rand.Rand, r *repo.Repo) error {
	name := r.PrivatePath("cache/1/" + []string{"ledger", "digests"}[random.IntN(2)])
	data, err := os.ReadFile(name)
	if err != nil || len(data) == 0 {
		return err
	}
	if at := random.IntN(len(data)); random.IntN(2) == 0 {
		data[at] ^= 1
	} else {
		data = data[:at]
	}
	return os.WriteFile(name, data, 0o666)
}

func TestASummaryFromTheCacheIsThatOfTheDocuments(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(5, 6))
	r, err := repo.Init(ctx, t.TempDir(), "c")
	if err == nil {
		err = errors.Join(importText(ctx, r, "1", "Rome is old"), commitAll(ctx, r, ""))
	}
	for round := 0; round < 80 && err == nil; round++ {
		if err = editAtRandom(random, r.Root()); err == nil && round%4 == 3 {
			err = damageCache(random, r)
		}
		made, commitErr := r.Commit(ctx, repo.CommitOptions{Message: "Change", Author: crashAuthor})
		if errors.Is(commitErr, repo.ErrNothingToCommit) {
			continue
		}
		version, versionErr := r.Version(made.Commit)
		if err := errors.Join(err, commitErr, versionErr); err != nil {
			t.Fatal(err)
		}
		c, err := version.Corpus()
		if err != nil {
			t.Fatal(err)
		}
		if want, err := tree.Summarize(ctx, c); err != nil || !reflect.DeepEqual(made.Summary, want) {
			t.Fatalf("round %d: the commit has %+v, and its documents %+v, %v", round, made.Summary, want, err)
		}
	}
	if err = errors.Join(err, r.Close()); err != nil {
		t.Fatal(err)
	}
}
