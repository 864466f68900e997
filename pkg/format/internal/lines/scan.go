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
func Scan(ctx context.Context, f format.File, warnings *problem.Warnings, use func(Line) error) (style format.Style, err error) {
	n := 0
	err = f.ReadText(warnings, func(r io.Reader) error {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 1<<13), MaxLine)
		scanner.Split(splitLines)
		for scanner.Scan() {
			raw := bytes.TrimRight(scanner.Bytes(), "\r\n")
			line, ended := strings.TrimPrefix(string(raw), "\uFEFF"), len(raw) < len(scanner.Bytes()) // files that were joined have several marks
			if n == 0 {
				style.CRLF = bytes.HasSuffix(scanner.Bytes(), []byte("\r\n"))
			}
			if n++; !IsBlank(line) {
				style.Ending = 0
			}
			if ended {
				style.Ending = min(style.Ending+1, 2)
			}
			if !utf8.ValidString(line) {
				return problem.At(problem.Place{File: f.Name, Line: n}, "this line is not UTF-8, though earlier ones are").Hint("save the whole file as UTF-8")
			}
			if err := use(Line{n, line}); err != nil {
				return err
			}
			if n%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if err := scanner.Err(); err != nil {
			return problem.At(problem.Place{File: f.Name, Line: n + 1}, "cannot read on: %w", err).Hint("the file may be cut off, or have a line of over %d MiB", MaxLine>>20)
		}
		return nil
	})
	return style, err
}

// splitLines cuts after LF, CR or CRLF, and after the CRCRLF of a file that was converted twice.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n') + 1
	line := data
	if end > 0 {
		line = data[:end]
	}
	if i := bytes.IndexByte(bytes.TrimRight(line, "\r\n"), '\r'); i >= 0 {
		end = i + 1
	} else if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// IsBlank reports whether a line has only spaces and tabs.
func IsBlank(line string) bool { return strings.TrimLeft(line, " \t") == "" }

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
