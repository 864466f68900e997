package source_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

func TestCachedValuesShareFewFilesAndSurviveDamage(t *testing.T) {
	const keys = 500
	st, err := store.Init(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close() //nolint:errcheck // only the cache is written
	readAll := func() (computed int) {
		for n := range keys {
			want := fmt.Sprint("two words\n", n)
			got, err := source.Cached(st, fmt.Sprint("key-", n), func() (string, error) {
				computed++
				return want, nil
			})
			if got != want || err != nil {
				t.Fatalf("key %d has %q, %v", n, got, err)
			}
		}
		return computed
	}
	if first, second := readAll(), readAll(); first != keys || second != 0 {
		t.Fatalf("%d values were computed, and then %d", first, second)
	}
	files, err := filepath.Glob(st.PrivatePath("cache/1/*"))
	if err != nil || len(files) > 64 {
		t.Fatalf("%d files, %v", len(files), err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range files {
		data, err := os.ReadFile(name)
		data[random.IntN(len(data))] ^= 1
		if err := errors.Join(err, os.WriteFile(name, data[:len(data)-1], 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if first, second := readAll(), readAll(); first < len(files) || first > 3*len(files) || second != 0 {
		t.Errorf("after damage to %d files, %d values were computed, and then %d", len(files), first, second)
	}
}
