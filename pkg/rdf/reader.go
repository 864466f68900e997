package rdf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Limits, far above real use, past which input is refused.
const (
	// maxStatement is the size in bytes of the longest statement.
	maxStatement = 256 << 20
	// MaxTriples is the most that one statement may hold.
	MaxTriples = 3_000_000
	// MaxDepth is the deepest nesting of brackets and lists.
	MaxDepth = 500
)

const chunkSize = 256 << 10

// Options say how to read a file.
type Options struct {
	// File names the input in errors and warnings.
	File string
	// Base resolves relative IRIs; "" means DefaultBase.
	Base string
	// Strict refuses all that the W3C grammar does. Without it, an invalid
	// character in an IRI and an undeclared prefix are warnings.
	Strict bool
	// NTriples, with Strict, also refuses what only Turtle allows.
	NTriples bool
	// BlankScope keeps the blank nodes of one file apart from another's.
	BlankScope string
	Warnings   *problem.Warnings
}

// Read parses UTF-8 Turtle or N-Triples from r, and calls emit with the triples
// of each statement. The slice is reused. The strings in it share memory with
// a large part of the input, so a caller that keeps a few should clone them.
func Read(r io.Reader, opts Options, emit func([]Triple) error) error {
	p := newParser(opts)
	var buffer []byte
	for p.more = true; p.more; {
		var err error
		if buffer, err = p.refill(r, buffer); err != nil {
			return err
		}
		if err := p.statements(emit); err != nil {
			return err
		}
	}
	return nil
}

// Parse reads a whole file that is in memory into one node for each subject,
// in the order in which they first appear.
func Parse(input string, opts Options) ([]Node, error) {
	p := newParser(opts)
	if rest, ok := strings.CutPrefix(input, Header); ok && !p.ntriples {
		input, p.line = rest, 1+len(fixedPrefixes)+1
		p.fixed = true
	}
	if err := p.setInput(input); err != nil {
		return nil, err
	}
	nodes := make([]Node, 0, len(input)/256+1)
	props := make([]Prop, 0, len(input)/36+1)
	err := p.statements(func(triples []Triple) error {
		start := len(props)
		for i, t := range triples {
			if i == 0 || t.Subject != triples[i-1].Subject {
				nodes = append(nodes, Node{Subject: t.Subject, Place: problem.Place{File: opts.File, Line: t.Line}})
				start = len(props)
			}
			props = append(props, t.Prop)
			nodes[len(nodes)-1].Props = props[start:]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return Merge(nodes), nil
}

// refill gives the parser what it has not consumed and more whole lines. It
// returns the bytes that were read beyond the last line end.
func (p *parser) refill(r io.Reader, partial []byte) ([]byte, error) {
	left := p.s[p.pos:]
	p.lineAt(p.pos)
	p.column = p.columnAt(p.pos) - 1
	buffer := bytes.NewBuffer(partial)
	for {
		if len(left)+buffer.Len() > maxStatement {
			return nil, problem.At(problem.Place{File: p.File, Line: p.line},
				"a statement or line is longer than %d MiB", maxStatement>>20).
				Hint("look for a string or bracket that is never closed")
		}
		size := max(chunkSize, min(max(len(left), buffer.Len()), maxStatement-len(left)-buffer.Len()))
		if buffer.Available() < size+bytes.MinRead { // by itself it would double, even at the limit
			buffer = bytes.NewBuffer(append(make([]byte, 0, buffer.Len()+size+chunkSize), buffer.Bytes()...))
		}
		_, err := io.CopyN(buffer, r, int64(size))
		end := bytes.LastIndexAny(buffer.Bytes(), "\n\r") + 1
		if errors.Is(err, io.EOF) {
			p.more, end = false, buffer.Len()
		} else if err != nil {
			line := p.line + strings.Count(left, "\n") + bytes.Count(buffer.Bytes(), []byte("\n"))
			return nil, problem.At(problem.Place{File: p.File, Line: line}, "cannot read on: %w", err).
				Hint("the file may be cut off or damaged; get it again")
		} else if end == 0 {
			continue
		}
		data := buffer.Bytes()
		err = p.setInput(left + string(data[:end]))
		return data[:copy(data, data[end:])], err
	}
}

func (p *parser) setInput(s string) error {
	p.s, p.pos, p.counted = s, 0, 0
	if !utf8.ValidString(s) {
		at := 0
		for r, size := utf8.DecodeRuneInString(s); r != utf8.RuneError ||
			size > 1; r, size = utf8.DecodeRuneInString(s[at:]) {
			at += size
		}
		return p.errorAt(syntaxError{at, fmt.Sprintf("the byte 0x%02X is not UTF-8", s[at]),
			"the file is cut off or mixes encodings; save it as UTF-8"})
	}
	if !p.Strict && !p.sawCRLF {
		if i := strings.Index(s, "\r\n"); i >= 0 {
			p.sawCRLF = true
			p.Warnings.Add("Windows line ends", problem.Place{File: p.File, Line: p.line + strings.Count(s[:i], "\n")},
				`lines end in CRLF; inside a """string""" the CR is part of the text and counts in offsets`)
		}
	}
	return nil
}

// statements parses until the input is used up, or ends within a statement
// that more input may complete.
func (p *parser) statements(emit func([]Triple) error) (err error) {
	var start, line, blanks int
	defer func() {
		switch e := recover().(type) {
		case nil:
		case syntaxError:
			if p.more && p.pos >= len(p.s) {
				p.pos, p.counted, p.line, p.blanks = start, start, line, blanks
			} else {
				err = p.errorAt(e)
			}
		default:
			panic(e)
		}
	}()
	for p.skip(); p.pos < len(p.s); p.skip() {
		start, line, blanks = p.pos, p.lineAt(p.pos), p.blanks
		p.triples, p.pending, p.depth = p.triples[:0], p.pending[:0], 0
		p.statement()
		for _, w := range p.pending {
			p.warn(w)
		}
		if len(p.triples) > 0 {
			if err := emit(p.triples); err != nil {
				return err
			}
		}
	}
	return nil
}

// lineAt returns the line of a position, counting from the last one asked for.
func (p *parser) lineAt(pos int) int {
	if pos < p.counted {
		return p.line - strings.Count(p.s[pos:p.counted], "\n")
	}
	p.line += strings.Count(p.s[p.counted:pos], "\n")
	p.counted = pos
	return p.line
}

func (p *parser) columnAt(pos int) int {
	start := strings.LastIndexByte(p.s[:pos], '\n') + 1
	column := utf8.RuneCountInString(p.s[start:pos]) + 1
	if start == 0 {
		column += p.column
	}
	return column
}

// syntaxError is what the parser panics with; statements recovers it.
type syntaxError struct {
	pos         int
	cause, hint string
}

func (p *parser) errorAt(e syntaxError) error {
	found := "at the end of the file"
	if e.pos < len(p.s) {
		found = "at `" + around(p.s[e.pos:]) + "`"
	} else if trimmed := strings.TrimRight(p.s, " \t\r\n"); trimmed != "" {
		e.pos = len(trimmed)
		last := []rune(strings.TrimSpace(trimmed[max(strings.LastIndexByte(trimmed, '\n')+1, len(trimmed)-200):]))
		found += ", after `" + string(last[max(0, len(last)-40):]) + "`"
		e.hint = "the file looks cut off; get it again, or complete its last statement"
	}
	if r, _ := utf8.DecodeRuneInString(p.s[e.pos:]); strings.ContainsRune("“”„‘’«»", r) {
		e.hint = `this is a curly quote, as word processors write them; replace it with a straight one (")`
	}
	if e.hint == "" {
		e.hint = "correct the file at this place, and run the command again"
	}
	return problem.At(problem.Place{File: p.File, Line: p.lineAt(e.pos), Column: p.columnAt(e.pos)}, "%s %s", e.cause,
		found).Hint("%s", e.hint)
}

// around returns the start of s, up to the end of its line.
func around(s string) string {
	s = s[:min(len(s), 200)]
	if i := strings.IndexAny(s[1:], "\r\n"); i >= 0 {
		s = s[:i+1]
	}
	return text.OneLine(text.New(strings.ToValidUTF8(s, "?")).Slice(text.Span{End: 40}))
}

// oddity is a warning that waits until its statement is known to be whole.
type oddity struct {
	pos           int
	kind, message string
	once          bool
}

func (p *parser) warn(o oddity) {
	if o.once {
		if p.warned[o.message] {
			return
		}
		if p.warned == nil {
			p.warned = map[string]bool{}
		}
		p.warned[o.message] = true
	}
	p.Warnings.Add(o.kind, problem.Place{File: p.File, Line: p.lineAt(o.pos)}, "%s", o.message)
}
