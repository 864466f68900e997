package store

import (
	"context"
	"fmt"
	"io"
)

// WriteBundle writes refs with all that they reach as a git bundle, which
// `git clone` takes. The same refs give the same bytes, however their objects are stored.
func (s *Store) WriteBundle(ctx context.Context, w io.Writer, refs []Ref) error {
	header := []byte("# v2 git bundle\n")
	var tips []ID
	for _, ref := range refs {
		tips = append(tips, ref.ID)
		header = fmt.Appendf(header, "%s %s\n", ref.ID, ref.Name)
	}
	ids, err := s.objectsBetween(ctx, tips, nil)
	if err != nil {
		return err
	}
	if _, err := w.Write(append(header, '\n')); err != nil {
		return err
	}
	return s.writePack(ctx, w, ids, false)
}
