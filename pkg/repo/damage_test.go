package repo_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// fingerprintOfSide reads every document, past the cache.
func fingerprintOfSide(t *testing.T, r *repo.Repo) (string, error) {
	side, err := source.Open(t.Context(), "side", r.Options())
	if err != nil {
		return "", err
	}
	c, err := side.Corpus()
	if err != nil {
		return "", err
	}
	summary, err := tree.Summarize(t.Context(), c)
	return summary.Fingerprint, err
}

func TestAnyFlippedByteIsFoundAndNeverReadAsGood(t *testing.T) {
	dir, random := crashStart(t), rand.New(rand.NewPCG(7, 8))
	r, _ := repo.Open(dir)
	want, err := fingerprintOfSide(t, r)
	if err = errors.Join(err, r.Close()); err != nil {
		t.Fatal(err)
	}
	named := false
	err = filepath.WalkDir(filepath.Join(dir, ".git", "objects"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		sound, err := os.ReadFile(path)
		err = errors.Join(err, os.Chmod(path, 0o666))
		for at := random.IntN(8); at < len(sound) && err == nil; at += 1 + random.IntN(60) {
			flipped := slices.Clone(sound)
			flipped[at] ^= 0xFF
			if err := os.WriteFile(path, flipped, 0o666); err != nil {
				return err
			}
			r, _ := repo.Open(dir)
			health, err := r.Fsck(t.Context())
			if err != nil || health.Sound {
				t.Errorf("byte %d of %s: fsck says %+v, %v", at, path, health, err)
			}
			got, err := fingerprintOfSide(t, r)
			blamed := slices.IndexFunc(health.Versions, func(v repo.DamagedVersion) bool { return v.Name == "side" })
			if err == nil && got != want || err != nil && blamed < 0 {
				t.Errorf("byte %d of %s: reading gives %s, %v, and fsck %+v", at, path, got, err, health)
			}
			named = named || blamed >= 0 && slices.Equal(health.Versions[blamed].Documents, []string{"2"})
			if err := r.Close(); err != nil {
				return err
			}
		}
		return errors.Join(err, os.WriteFile(path, sound, 0o666))
	})
	if err != nil || !named {
		t.Errorf("document 2 was named: %v; %v", named, err)
	}
}
