package repo_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	r, err := repo.Init(ctx, dir, "Travel notes")
	if err != nil {
		panic(err)
	}
	defer func() { _ = errors.Join(r.Close(), os.RemoveAll(dir)) }()
	file, err := source.OpenPath(ctx, "../../fixtures/demo/travel.ttl", source.Options{})
	if err == nil {
		_, err = r.Import(ctx, []*source.Source{file}, false)
	}
	if err == nil {
		_, err = r.Commit(ctx, repo.CommitOptions{Message: "Import", Tag: "v1", Author: store.Signature{Name: "Demo", When: time.Now()}})
	}
	if err != nil {
		panic(err)
	}
	derived, err := r.Derive(ctx, []string{"v1+no-nil"}, true)
	fmt.Println(derived[0].Name, derived[0].Mentions, derived[0].Report.Counts, err)
	// Output: v1+no-nil 31 map[removed:4] <nil>
}
