package source

import (
	"io"
	"path/filepath"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/spool"
)

// spooled makes a stream into a file that can be opened again.
func spooled(name string, r io.Reader) (format.File, error) {
	held, chunk := new(spool.Spool), make([]byte, 1<<20)
	var refs []spool.Ref
	for r != nil {
		n, err := io.ReadFull(r, chunk)
		if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull returns these as they are
			return format.File{}, err
		}
		ref, err := held.Put(chunk[:n])
		refs = append(refs, ref)
		if err != nil {
			return format.File{}, err
		}
		if n < len(chunk) {
			break
		}
	}
	return format.File{Path: filepath.Base(name), Name: name, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(&spoolReader{held: held, refs: refs}), nil
	}}, nil
}

type spoolReader struct {
	held *spool.Spool
	refs []spool.Ref
	rest string
}

func (r *spoolReader) Read(p []byte) (n int, err error) {
	for r.rest == "" && err == nil {
		if len(r.refs) == 0 {
			return 0, io.EOF
		}
		r.rest, err = r.held.Get(r.refs[0])
		r.refs = r.refs[1:]
	}
	n = copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, err
}
