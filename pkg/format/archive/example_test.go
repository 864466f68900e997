package archive_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
)

// The name of the target says which kind of archive it is.
func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	name := filepath.Join(dir, "notes.tar.gz")
	if err := archive.Write(context.Background(), name, []format.File{format.InMemory("README.md", []byte("Notes"))}); err != nil {
		panic(err)
	}
	files, err := archive.Read(format.OnDisk(name, "notes.tar.gz"))
	if err != nil {
		panic(err)
	}
	content, err := files[0].Bytes()
	fmt.Println(files[0].Path, string(content), err)
	// Output: README.md Notes <nil>
}
