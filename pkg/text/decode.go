package text

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding names how a file's characters were saved.
type Encoding string

// The encodings that a Reader recognises.
const (
	UTF8          Encoding = "UTF-8"
	UTF8BOM       Encoding = "UTF-8 with a byte order mark"
	UTF16Encoding Encoding = "UTF-16"
	Windows1252   Encoding = "Windows-1252"
)

// Reader does its own detection, since x/net/html/charset and gogs/chardet judge by the start of a file or
// by statistics, and take UTF-8 for Latin-1 where a long file has few accents.
//
// It turns a text file, as people save it, into UTF-8 with no byte order
// mark. It changes no character, and no line end.
type Reader struct {
	buffered *bufio.Reader
	decided  io.Reader // nil while only ASCII has been seen
	encoding Encoding
}

// NewReader recognises UTF-8 and UTF-16 at the start of r. Windows-1252 is
// recognised where the first bytes beyond ASCII are not UTF-8.
func NewReader(r io.Reader) *Reader {
	d := &Reader{buffered: bufio.NewReaderSize(r, 1<<16), encoding: UTF8}
	head, _ := d.buffered.Peek(4) // Read meets the error again
	order, wide := utf16Order(head)
	switch {
	case bytes.HasPrefix(head, []byte("\xEF\xBB\xBF")):
		_, _ = d.buffered.Discard(3) // these bytes are in the buffer
		d.decided, d.encoding = d.buffered, UTF8BOM
	case wide:
		d.decided, d.encoding = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(d.buffered), UTF16Encoding
	}
	return d
}

func utf16Order(head []byte) (unicode.Endianness, bool) {
	switch {
	case bytes.HasPrefix(head, []byte("\xFF\xFE")), len(head) == 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 &&
		head[3] == 0:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte("\xFE\xFF")), len(head) == 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 &&
		head[3] != 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}

// Encoding returns what has been recognised so far; it is final at the end of the input.
func (d *Reader) Encoding() Encoding { return d.encoding }

func (d *Reader) Read(p []byte) (int, error) {
	if d.decided != nil {
		return d.decided.Read(p)
	}
	if _, err := d.buffered.Peek(1); err != nil {
		return 0, err
	}
	window, _ := d.buffered.Peek(min(d.buffered.Buffered(), len(p)))
	if n := asciiPrefix(window); n > 0 || len(p) == 0 {
		return d.buffered.Read(p[:n])
	}
	d.decided = d.buffered
	first, _ := d.buffered.Peek(utf8.UTFMax)
	if _, size := utf8.DecodeRune(first); size == 1 && (utf8.FullRune(first) || len(first) == 1) {
		d.decided, d.encoding = charmap.Windows1252.NewDecoder().Reader(d.buffered), Windows1252
	}
	return d.decided.Read(p)
}

func asciiPrefix(b []byte) int {
	i := 0
	for ; i+8 <= len(b); i += 8 {
		if c := b[i : i+8]; (c[0] | c[1] | c[2] | c[3] | c[4] | c[5] | c[6] | c[7]) >= utf8.RuneSelf {
			break
		}
	}
	for i < len(b) && b[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// Decode is NewReader for a file that is in memory.
func Decode(data []byte) (string, Encoding, error) {
	r := NewReader(bytes.NewReader(data))
	decoded, err := io.ReadAll(r)
	return string(decoded), r.Encoding(), err
}
