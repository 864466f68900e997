// Package lines has what the formats that go line by line share: cutting files
// into documents that load on demand, cells, and what an export loses.
package lines

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
)

// MaxLine is the length in bytes of the longest line that is read.
const MaxLine = 256 << 20

// Line is a line without its end. N counts from 1.
type Line struct {
	N    int
	Text string
}

// Scan calls use with each line of a file, and returns how its lines end.
func Scan(ctx context.Context, f format.File, warnings *problem.Warnings,
	use func(Line) error) (style format.Style, err error) {
	n := 0
	err = f.ReadText(warnings, func(r io.Reader) error {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 1<<13), MaxLine)
		scanner.Split(new(blocks).split)
		for scanner.Scan() {
			block := scanner.Text()
			valid, hasCR := utf8.ValidString(block), strings.Contains(block, "\r")
			for block != "" {
				whole := firstLine(block, hasCR)
				raw := withoutEnd(whole)
				line := strings.TrimPrefix(raw, "\uFEFF") // files that were joined have several marks
				block = block[len(whole):]
				if n == 0 {
					style.CRLF = strings.HasSuffix(whole, "\r\n")
				}
				n++
				if !IsBlank(line) {
					style.Ending = 0
				}
				if len(raw) < len(whole) {
					style.Ending = min(style.Ending+1, 2)
				}
				if !valid && !utf8.ValidString(line) {
					return problem.At(problem.Place{File: f.Name, Line: n},
						"this line is not UTF-8, though earlier ones are").Hint("save the whole file as UTF-8")
				}
				if err := use(Line{n, line}); err != nil {
					return err
				}
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if err := scanner.Err(); err != nil {
			return problem.At(problem.Place{File: f.Name, Line: n + 1}, "cannot read on: %w", err).
				Hint("the file may be cut off, or have a line of over %d MiB", MaxLine>>20)
		}
		return nil
	})
	return style, err
}

// blocks cuts a file into runs of whole lines.
type blocks struct {
	// searched is how much of a long line is known to have no end, so that it is gone over once.
	searched int
}

// split cuts after the last LF that has been read, or if there is none, after a line that ends in CR.
func (b *blocks) split(data []byte, atEOF bool) (int, []byte, error) {
	var end int
	if rest := data[b.searched:]; bytes.IndexByte(rest, '\n') >= 0 { // the search forwards is many times faster
		end = bytes.LastIndexByte(data, '\n') + 1
	} else if i := bytes.IndexByte(withoutEnd(rest), '\r'); i >= 0 {
		end = b.searched + i + 1
	}
	if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		b.searched += len(withoutEnd(data[b.searched:]))
		return 0, nil, nil
	}
	b.searched = 0
	return end, data[:end], nil
}

// firstLine ends with LF, CR or CRLF, or with the CRCRLF of a file that was converted twice.
func firstLine(block string, hasCR bool) string {
	if i := strings.IndexByte(block, '\n'); i >= 0 {
		block = block[:i+1]
	}
	if hasCR {
		if i := strings.IndexByte(withoutEnd(block), '\r'); i >= 0 {
			return block[:i+1]
		}
	}
	return block
}

func withoutEnd[S string | []byte](line S) S {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}

// IsBlank reports whether a line has only spaces and tabs.
func IsBlank(line string) bool {
	for i := range len(line) {
		if line[i] != ' ' && line[i] != '\t' {
			return false
		}
	}
	return true
}

// sampleSize is how many lines tell a file's format and separator.
const sampleSize = 400

// Sample returns the first lines of a file's head that are not blank.
func Sample(head string) []string {
	var sample []string
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if len(sample) == sampleSize {
			break
		}
		if !IsBlank(line) {
			sample = append(sample, line)
		}
	}
	return sample
}

// HasPrefixFold reports whether s starts with prefix, in any letter case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Comment takes apart a line of the form "# key = value".
func Comment(line string) (key, value string) {
	rest, ok := strings.CutPrefix(line, "#")
	if !ok {
		return "", ""
	}
	key, value, _ = strings.Cut(rest, "=")
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}
