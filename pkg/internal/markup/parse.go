// Package markup reads XML into a tree that keeps each byte, so that a change touches nothing else.
//
// It does not use encoding/xml, which keeps no spelling, and refuses XML 1.1 and the bare & of older corpora.
// It expands no entity but XML's own five, and fetches nothing.
package markup

import (
	"regexp"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Limits on one file.
const (
	MaxSize  = 256 << 20
	MaxDepth = 64
	MaxNodes = 10_000_000
)

// Parse returns a nameless node that holds the whole file, whose line ends are LF.
func Parse(file, content string) (*Node, error) {
	top, line, depth := &Node{}, 1, 0
	fail := func(format string, args ...any) error {
		return problem.At(problem.Place{File: file, Line: line}, format, args...).
			Hint("it must be whole XML of at most %d MiB, %d million nodes and %d levels, and declare no entities",
				MaxSize>>20, MaxNodes/1_000_000, MaxDepth)
	}
	if len(content) > MaxSize {
		return nil, fail("the file is too large")
	}
	open := top
	for count := 0; content != ""; count++ {
		raw := content[:pieceEnd(content)]
		n := &Node{raw: raw, Line: line, Parent: open}
		switch {
		case raw == "":
			return nil, fail("%.40q is not closed", content)
		case count > MaxNodes || depth > MaxDepth:
			return nil, fail("the file has too many nodes or levels")
		case strings.HasPrefix(raw, "<!DOCTYPE") && strings.Contains(raw, "<!ENTITY"):
			return nil, fail("the file declares entities, which gild does not expand")
		case strings.HasPrefix(raw, "</"):
			if open == top || strings.TrimSpace(raw[2:len(raw)-1]) != open.Name {
				return nil, fail("%.40s closes no open element", raw)
			}
			open.end, open, depth = raw, open.Parent, depth-1
		case raw[0] != '<' || raw[1] == '!' || raw[1] == '?':
			open.Children = append(open.Children, n)
		default:
			n.Name = raw[1:strings.IndexAny(raw, " \t\n/>")]
			if n.Name == "" {
				return nil, fail("%.40q is no tag", raw)
			}
			open.Children = append(open.Children, n)
			if !strings.HasSuffix(raw, "/>") {
				open, depth = n, depth+1
			}
		}
		content, line = content[len(raw):], line+strings.Count(raw, "\n")
	}
	if open != top {
		return nil, fail("<%s> of line %d is not closed", open.Name, open.Line)
	}
	if len(top.Elements("")) == 0 {
		return nil, fail("the file has no element")
	}
	return top, nil
}

// pieceEnd returns the length of the text, tag, comment or declaration at the start, or 0 if it has no end.
func pieceEnd(s string) int {
	if s[0] != '<' {
		before, _, _ := strings.Cut(s, "<")
		return len(before)
	}
	for _, marks := range [][2]string{{"<!--", "-->"}, {cdata, "]]>"}, {"<?", "?>"}} {
		if rest, ok := strings.CutPrefix(s, marks[0]); ok {
			if _, after, closed := strings.Cut(rest, marks[1]); closed {
				return len(s) - len(after)
			}
			return 0
		}
	}
	for i := 1; i < len(s); i++ {
		closer := s[i]
		switch {
		case closer == '>':
			return i + 1
		case closer == '[' && s[1] == '!':
			closer = ']'
		case closer != '"' && closer != '\'':
			continue
		}
		length := strings.IndexByte(s[i+1:], closer)
		if length < 0 {
			return 0
		}
		i += length + 1
	}
	return 0
}

const cdata = "<![CDATA["

var rootTag = regexp.MustCompile(`\A(?s:\s*<\?.*?\?>|\s*<!--.*?-->|\s*<!DOCTYPE(?:[^>\[]|\[.*?\])*>)*\s*<([^\s/>]+)`)

// RootName returns the name of the first element in the start of a file, or "" if it is not XML.
func RootName(head string) string {
	if found := rootTag.FindStringSubmatch(head); found != nil {
		return found[1]
	}
	return ""
}

// Element parses one element that gild spelt, or stored. It is nil if that is damaged.
func Element(source string) *Node {
	top, err := Parse("", source)
	if err != nil {
		return nil
	}
	return top.Elements("")[0]
}
