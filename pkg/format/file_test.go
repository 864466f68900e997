package format_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/gild-corpus/gild/pkg/format"
)

func TestReadWholeJoinsItsParts(t *testing.T) {
	content := make([]byte, 32<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	for _, size := range []int{0, 16<<20 - 1, 16 << 20, 32 << 20, len(content)} {
		if got, err := (format.File{}).ReadWhole(bytes.NewReader(content[:size])); err != nil || !bytes.Equal(got, content[:size]) {
			t.Errorf("of %d bytes, %d were read: %v", size, len(got), err)
		}
	}
}
