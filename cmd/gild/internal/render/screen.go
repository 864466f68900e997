package render

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"
)

// screen is a stream for people. It shows control characters as escapes, since
// corpus text must not steer a terminal, and turns style marks into colour
// where that is wanted. Data for programs goes to raw, which changes it only on a terminal.
type screen struct {
	Target io.Writer
	Raw    *bufio.Writer
	// direct is the way to a terminal past raw.
	direct           io.Writer
	Terminal, colour bool
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func newScreen(w io.Writer, line *statusLine) *screen {
	s := &screen{Target: w, Terminal: IsTerminal(w)}
	if s.Terminal {
		s.direct = aboveStatus{w, line}
		w = &harmless{to: s.direct}
	}
	s.Raw = bufio.NewWriterSize(w, 1<<16)
	forced := os.Getenv("CLICOLOR_FORCE") != "" && os.Getenv("CLICOLOR_FORCE") != "0"
	s.colour = os.Getenv("NO_COLOR") == "" && (forced || s.Terminal && os.Getenv("TERM") != "dumb")
	return s
}

// Style marks are Unicode non-characters, which no text should hold.
const firstMark = '\uFDD0'

var styles = []string{"0", "1", "2", "31", "32", "33", "36"}

func styled(style rune, s string) string { return string(firstMark+style) + s + string(firstMark) }

// Bold marks a heading or a name.
func Bold(s string) string { return styled(1, s) }

// Dim marks an aside.
func Dim(s string) string { return styled(2, s) }

// Red marks what is removed or wrong.
func Red(s string) string { return styled(3, s) }

// Green marks what is added or right.
func Green(s string) string { return styled(4, s) }

// Yellow marks what is changed or doubtful.
func Yellow(s string) string { return styled(5, s) }

// Cyan marks a place or a hint.
func Cyan(s string) string { return styled(6, s) }

func styleOf(r rune) (string, bool) {
	if i := int(r - firstMark); i >= 0 && i < len(styles) {
		return styles[i], true
	}
	return "", false
}

func isControl(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || 0x7F <= r && r <= 0x9F || 0x202A <= r && r <= 0x202E ||
		0x2066 <= r && r <= 0x2069
}

// appendShown appends a character, or its escape if it could steer a terminal.
func appendShown(shown []byte, r rune) []byte {
	if isControl(r) {
		return fmt.Appendf(shown, `\u%04X`, r)
	}
	return utf8.AppendRune(shown, r)
}

// Write takes whole characters.
func (s *screen) Write(p []byte) (int, error) {
	var shown []byte
	for _, r := range string(p) {
		switch style, isMark := styleOf(r); {
		case isMark && s.colour:
			shown = append(shown, "\x1b["+style+"m"...)
		case isMark:
		default:
			shown = appendShown(shown, r)
		}
	}
	if !s.Terminal {
		_, err := s.Raw.Write(shown)
		return len(p), err
	}
	err := s.Raw.Flush()
	if err == nil {
		_, err = s.direct.Write(shown)
	}
	return len(p), err
}

// harmless shows control characters as escapes, in text that may be cut anywhere.
type harmless struct {
	to io.Writer
	// cut is the start of a character whose end has not come yet.
	cut []byte
}

func (h *harmless) Write(p []byte) (int, error) {
	var shown []byte
	for h.cut = append(h.cut, p...); utf8.FullRune(h.cut); {
		r, size := utf8.DecodeRune(h.cut)
		shown, h.cut = appendShown(shown, r), h.cut[size:]
	}
	_, err := h.to.Write(shown)
	return len(p), err
}

// Flush reports the first error of any write.
func (s *screen) Flush() error { return s.Raw.Flush() }

// width counts the characters of s that take room.
func width(s string) int {
	n := utf8.RuneCountInString(s)
	for _, r := range s {
		if _, isMark := styleOf(r); isMark {
			n--
		}
	}
	return n
}
