package store

import (
	"errors"
	"strconv"
	"testing"
	"time"
)

// Windows neither opens a file that is being replaced, nor replaces one that is open.
func TestARefCanBeReadWhileItIsWritten(t *testing.T) {
	s, err := Init(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const name = TagPrefix + "moving"
	done, values := make(chan error), map[ID]bool{{}: true}
	for n := range 40 {
		values[BlobID([]byte(strconv.Itoa(n)))] = true
	}
	go func() {
		var err error
		for n := 0; n < 40 && err == nil; n++ {
			err = s.Update(t.Context(), "move", func(tx *Tx) error {
				id, err := tx.PutBlob([]byte(strconv.Itoa(n)))
				return errors.Join(err, tx.SetRef(name, id))
			})
		}
		done <- err
	}()
	for {
		if id, err := s.Ref(name); err != nil || !values[id] {
			t.Fatalf("read %s, %v; the writer ends with %v", id, err, <-done)
		}
		select {
		case err := <-done:
			if err = errors.Join(err, s.Close()); err != nil {
				t.Fatal(err)
			}
			return
		case <-time.After(time.Millisecond): // a file that is always open could never be replaced
		}
	}
}
