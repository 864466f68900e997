package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/format"
)

func tarOf(t testing.TB, headers ...tar.Header) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, h := range headers {
		if err := w.WriteHeader(&h); err != nil {
			t.Fatal(err)
		}
	}
	_ = w.Close() // an entry may state more than it holds
	return out.Bytes()
}

func zipOf(t testing.TB, headers ...zip.FileHeader) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, h := range headers {
		if _, err := w.CreateRaw(&h); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestRefusals(t *testing.T) {
	link := zip.FileHeader{Name: "a"}
	link.SetMode(fs.ModeSymlink)
	for i, c := range []struct {
		data []byte
		want string
	}{
		{tarOf(t, tar.Header{Name: "a/../../b"}), "outside"}, {tarOf(t, tar.Header{Name: "/b"}), "outside"},
		{zipOf(t, zip.FileHeader{Name: `..\b`}), "outside"}, {zipOf(t, zip.FileHeader{Name: "C:/b"}), "outside"},
		{tarOf(t, tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Linkname: "b"}), "link"},
		{tarOf(t, tar.Header{Name: "a", Typeflag: tar.TypeLink, Linkname: "b"}), "link"}, {zipOf(t, link), "link"},
		{tarOf(t, tar.Header{Name: "a"}, tar.Header{Name: "./a"}), "twice"},
		{tarOf(t, tar.Header{Name: "a", Size: format.MaxFileInMemory + 1}), "limits"},
		{zipOf(t, zip.FileHeader{Name: "a", UncompressedSize64: 1 << 29}, zip.FileHeader{Name: "b", UncompressedSize64: MaxUnpacked}), "limits"},
		{tarOf(t, tar.Header{Name: "a", Size: 9}), "cannot unpack"}, {zipOf(t, zip.FileHeader{Name: "a"})[:40], "cannot unpack"},
	} {
		if _, err := Read(format.InMemory("x", c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: %v, want %s", i, err, c.want)
		}
	}
}

func TestTopFolder(t *testing.T) {
	for names, want := range map[string]string{
		"top/corpus/a top/.git/config __MACOSX/top/._a": "corpus/a", "corpus/a corpus/b": "corpus/a corpus/b",
		"corpus/README.md corpus/corpus/a": "README.md corpus/a", "a/x b/x": "a/x b/x",
	} {
		var headers []tar.Header
		for name := range strings.FieldsSeq(names) {
			headers = append(headers, tar.Header{Name: name})
		}
		files, err := Read(format.InMemory("x", tarOf(t, headers...)))
		if err != nil || !slices.EqualFunc(files, strings.Fields(want), func(f format.File, path string) bool { return f.Path == path }) {
			t.Errorf("%s gives %v, %v", names, files, err)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	files := []format.File{format.InMemory("corpus/Zürich/"+strings.Repeat("x", 200), []byte("b")), format.InMemory("A", nil)}
	for _, name := range []string{"a.zip", "a.tar.gz"} {
		path := filepath.Join(t.TempDir(), name)
		if err := Write(t.Context(), path, files); err != nil {
			t.Fatal(err)
		}
		got, err := Read(format.OnDisk(path, name))
		if err != nil || len(got) != 2 || got[1].Path != files[0].Path {
			t.Fatalf("%s gives %v, %v", name, got, err)
		}
		if data, err := got[1].Bytes(); string(data) != "b" {
			t.Errorf("%s holds %q, %v", name, data, err)
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir, broken := t.TempDir(), format.Lazy("b", func() ([]byte, error) { return nil, errors.New("broken") })
	for _, name := range []string{"a.zip", "a.tar.gz", "a"} {
		err := Write(t.Context(), filepath.Join(dir, name), []format.File{format.InMemory("a", nil), broken})
		if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
			t.Errorf("%s: %v, and %v is left", name, err, left)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(tarOf(f, tar.Header{Name: "top/a"}))
	f.Add(zipOf(f, zip.FileHeader{Name: "a"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := Read(format.InMemory("x", data))
		for _, file := range files {
			if !filepath.IsLocal(file.Path) {
				t.Errorf("%q is let through", file.Path)
			}
		}
	})
}
