package spool

import (
	"strings"
	"testing"
)

func TestAllComesBackFromMemoryAndFromDisk(t *testing.T) {
	s, want := Spool{Limit: 3 * oversized}, map[Ref]string{}
	for i, size := range []int{0, 5, blockSize, 0, 7, oversized, 0, 3, oversized + 1, oversized + 2, 0, 9, blockSize} {
		data := strings.Repeat(string(rune('a'+i)), size)
		ref, err := s.Put([]byte(data))
		if err != nil {
			t.Fatal(err)
		}
		want[ref] = data
	}
	if s.file == nil {
		t.Error("nothing went to disk")
	}
	for ref, data := range want {
		if got, err := s.Get(ref); got != data || err != nil {
			t.Errorf("%d bytes came back as %d: %v", len(data), len(got), err)
		}
	}
}
