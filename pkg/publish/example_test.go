package publish_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gild-corpus/gild/pkg/publish"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// A dry run builds the archive and says what would be sent, and calls no host.
func ExamplePublish() {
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
		err = os.WriteFile(dir+"/METADATA.yaml", []byte("corpus_name: Travel notes\ncreator: Demo\ndescription: A demo\nlicense: CC0-1.0\nannotation_style: NOMIN\n"), 0o666)
	}
	if err == nil {
		_, err = r.Commit(ctx, repo.CommitOptions{Message: "Import", Tag: "v1", Author: store.Signature{Name: "Demo", When: time.Now()}})
	}
	if err != nil {
		panic(err)
	}
	v1, err := source.Open(ctx, "v1", r.Options())
	if err != nil {
		panic(err)
	}
	plans, err := release.Prepare(ctx, r, release.Options{Publishing: true}, v1)
	if err != nil {
		panic(err)
	}
	result, err := publish.Publish(ctx, r, plans[0], publish.Options{To: "zenodo-sandbox", DryRun: true, Getenv: os.Getenv})
	fmt.Println(result.State, result.File.Name, err)
	// Output: dry_run Travel-notes-v1.zip <nil>
}
