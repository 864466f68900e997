package rdf

import (
	"fmt"
	"strconv"
	"strings"
)

// parser is a recursive-descent parser for the Turtle grammar over a window of
// whole lines. Its methods panic with a syntaxError.
type parser struct {
	Options
	ntriples bool

	s    string
	pos  int
	more bool // input follows s

	line, counted int // line is that of s[counted]
	column        int // code points on the first line that came before s

	fixed    bool // the canonical header has been read
	prefixes map[string]string
	names    map[string]string // expanded prefixed names
	blanks   int
	depth    int

	triples []Triple
	pending []oddity
	warned  map[string]bool
	sawCRLF bool
}

func newParser(opts Options) *parser {
	if opts.Base == "" {
		opts.Base = DefaultBase
	}
	return &parser{Options: opts, ntriples: opts.NTriples && opts.Strict, line: 1}
}

func (p *parser) fail(format string, args ...any) {
	panic(syntaxError{pos: p.pos, cause: fmt.Sprintf(format, args...)})
}

// peek skips white space and comments and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	p.skip()
	return p.at(p.pos)
}

func (p *parser) at(i int) byte {
	if i < len(p.s) {
		return p.s[i]
	}
	return 0
}

func (p *parser) skip() {
	s, i := p.s, p.pos
	for i < len(s) {
		if c := s[i]; c == ' ' || c == '\n' || c == '\t' || c == '\r' {
			i++
		} else if c != '#' {
			break
		} else if n := strings.IndexAny(s[i:], "\n\r"); n >= 0 {
			i += n
		} else {
			i = len(s)
		}
	}
	p.pos = i
}

func (p *parser) expect(c byte, what string) {
	if p.peek() != c {
		p.fail("expected %s", what)
	}
	p.pos++
}

func (p *parser) turtleOnly(what string) {
	if p.ntriples {
		p.fail("N-Triples does not allow %s", what)
	}
}

func (p *parser) statement() {
	if p.directive() {
		return
	}
	start, line := p.pos, p.line
	var subject Term
	switch p.peek() {
	case '[':
		before := len(p.triples)
		subject = p.brackets()
		if len(p.triples) > before && p.peek() == '.' {
			p.pos++
			return
		}
	case '(':
		subject = p.list()
	case '_':
		subject = p.blankLabel()
	default:
		subject = IRI(p.iri("a subject"))
	}
	p.predicates(subject, line)
	p.expect('.', "`.`, `;` or `,`")
	if p.ntriples {
		rest := strings.TrimLeft(p.s[p.pos:], " \t")
		if strings.ContainsAny(p.s[start:p.pos], "\r\n") || rest != "" && !strings.ContainsRune("\r\n#", rune(rest[0])) {
			p.pos = start
			p.fail("N-Triples needs one line for each triple")
		}
	}
}

// keyword consumes word if it stands at the position as a word of its own.
func (p *parser) keyword(word string, anyCase bool) bool {
	end := p.pos + len(word)
	if end > len(p.s) || p.s[p.pos:end] != word && (!anyCase || !strings.EqualFold(p.s[p.pos:end], word)) {
		return false
	}
	if word[0] != '@' && (p.nameEnd(p.pos) != end || p.at(end) == ':') {
		return false
	}
	p.pos = end
	return true
}

func (p *parser) directive() bool {
	c := p.peek()
	if c != '@' && c|0x20 != 'p' && c|0x20 != 'b' {
		return false
	}
	prefix := p.keyword("@prefix", false) || p.keyword("prefix", true)
	if !prefix && !p.keyword("@base", false) && !p.keyword("base", true) {
		return false
	}
	p.turtleOnly("directives")
	name := ""
	if prefix {
		p.skip()
		name = p.prefixName("a prefix such as `nif:`")
	}
	if p.peek() != '<' {
		p.fail("expected an IRI in <…>")
	}
	iri := strings.Clone(p.iriRef())
	if c == '@' {
		p.expect('.', "`.` after the directive")
	}
	if !prefix {
		p.Base = iri
		return true
	}
	if p.prefixes == nil {
		p.prefixes = map[string]string{}
	}
	p.prefixes[strings.Clone(name)] = iri
	clear(p.names)
	return true
}

func (p *parser) predicates(subject Term, line int) {
	for {
		var predicate string
		if p.peek() == 'a' && p.keyword("a", false) {
			p.turtleOnly("`a`")
			predicate = Type
		} else {
			predicate = p.iri("a predicate")
		}
		for {
			object := p.object()
			p.triples = append(p.triples, Triple{subject, Prop{predicate, object}, line})
			if p.peek() != ',' {
				break
			}
			p.turtleOnly("`,`")
			p.pos++
		}
		if p.peek() != ';' {
			return
		}
		p.turtleOnly("`;`")
		for p.peek() == ';' {
			p.pos++
		}
		if c := p.peek(); c == '.' || c == ']' {
			return
		}
	}
}

func (p *parser) object() Term {
	if len(p.triples) >= MaxTriples {
		panic(syntaxError{p.pos, fmt.Sprintf("one statement has more than %d triples", MaxTriples),
			"end it with a full stop, and start another"})
	}
	switch c := p.peek(); {
	case c == '"' || c == '\'':
		return p.literal()
	case c == '_':
		return p.blankLabel()
	case c == '[':
		return p.brackets()
	case c == '(':
		return p.list()
	case isDigit(c) || c == '+' || c == '-' || c == '.':
		return p.number()
	case c == 't' && p.keyword("true", false):
		p.turtleOnly("booleans")
		return Typed("true", XSD+"boolean")
	case c == 'f' && p.keyword("false", false):
		p.turtleOnly("booleans")
		return Typed("false", XSD+"boolean")
	}
	return IRI(p.iri("an IRI, a string or a number"))
}

// open enters a bracket.
func (p *parser) open() {
	p.turtleOnly("brackets")
	p.depth++
	if p.depth > MaxDepth {
		p.fail("brackets are nested deeper than %d", MaxDepth)
	}
	p.pos++
}

// newBlank makes a node whose label no file can spell.
func (p *parser) newBlank() Term {
	p.blanks++
	return Blank(p.BlankScope + "#" + strconv.Itoa(p.blanks))
}

func (p *parser) brackets() Term {
	p.open()
	node := p.newBlank()
	if p.peek() != ']' {
		p.predicates(node, p.lineAt(p.pos))
	}
	p.expect(']', "`]`")
	p.depth--
	return node
}

func (p *parser) list() Term {
	p.open()
	line := p.lineAt(p.pos)
	head, last := IRI(RDF+"nil"), Term{}
	for p.peek() != ')' {
		cell := p.newBlank()
		if last.IsBlank() {
			p.triples = append(p.triples, Triple{last, Prop{RDF + "rest", cell}, line})
		} else {
			head = cell
		}
		item := p.object()
		p.triples = append(p.triples, Triple{cell, Prop{RDF + "first", item}, line})
		last = cell
	}
	if last.IsBlank() {
		p.triples = append(p.triples, Triple{last, Prop{RDF + "rest", IRI(RDF + "nil")}, line})
	}
	p.pos++
	p.depth--
	return head
}
