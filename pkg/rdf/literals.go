package rdf

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

func (p *parser) literal() Term {
	value := p.quoted()
	switch p.peek() {
	case '@':
		return Term{value, p.language()}
	case '^':
		if p.at(p.pos+1) != '^' {
			p.fail("expected `^^`")
		}
		p.pos += 2
		return Typed(value, p.iri("a datatype"))
	}
	return String(value)
}

func (p *parser) language() string {
	start, i := p.pos, p.pos+1
	for isLetter(p.at(i)) {
		i++
	}
	if i == start+1 {
		p.fail("expected a language such as @en")
	}
	for p.at(i) == '-' && (isLetter(p.at(i+1)) || isDigit(p.at(i+1))) {
		for i++; isLetter(p.at(i)) || isDigit(p.at(i)); {
			i++
		}
	}
	p.pos = i
	return p.s[start:i]
}

var endsPlainRun = [256]bool{'"': true, '\'': true, '\\': true, '\n': true, '\r': true}

func (p *parser) quoted() string {
	s, start := p.s, p.pos
	closing := s[start : start+1]
	if p.at(start+1) == closing[0] && p.at(start+2) == closing[0] {
		closing = s[start : start+3]
	}
	if closing != `"` {
		p.turtleOnly("this kind of quotes")
	}
	var unescaped []byte
	run := start + len(closing)
	for i := run; i < len(s); {
		c := s[i]
		switch {
		case !endsPlainRun[c]:
			i++
		case strings.HasPrefix(s[i:], closing):
			p.pos = i + len(closing)
			if unescaped == nil {
				return s[run:i]
			}
			return string(append(unescaped, s[run:i]...))
		case c == '\\':
			p.pos = i
			unescaped = utf8.AppendRune(append(unescaped, s[run:i]...), p.escape())
			i, run = p.pos, p.pos
		case len(closing) == 1 && (c == '\n' || c == '\r'):
			panic(p.unclosed(start, i))
		default:
			i++
		}
	}
	p.pos = len(s)
	panic(syntaxError{start, "the file ends within the string that starts",
		"the file looks cut off; get it again, or close the string"})
}

// unclosed describes a string that runs from start to the end of its line.
func (p *parser) unclosed(start, end int) syntaxError {
	p.pos = start
	if i := strings.LastIndexAny(p.s[start:end], "”“"); i >= 0 {
		start += i
	}
	return syntaxError{start, "a string is not closed on its line",
		`close it with a straight quote, or write a line break in it as \n`}
}

func (p *parser) escape() rune {
	c := p.at(p.pos + 1)
	if c|0x20 == 'u' {
		return p.unicodeEscape()
	}
	i := strings.IndexByte(`tbnrf"'\`, c)
	if i < 0 {
		panic(syntaxError{p.pos, "unknown escape", `write a backslash as \\`})
	}
	p.pos += 2
	return rune("\t\b\n\r\f\"'\\"[i])
}

func (p *parser) unicodeEscape() rune {
	end := p.pos + 6
	if p.at(p.pos+1) == 'U' {
		end += 4
	}
	n, err := strconv.ParseUint(p.s[p.pos+2:min(end, len(p.s))], 16, 31)
	if err != nil || end > len(p.s) {
		p.fail("expected %d hexadecimal digits", end-p.pos-2)
	}
	if 0xD800 <= n && n < 0xDC00 && !p.Strict && strings.HasPrefix(p.s[end:], `\u`) && end+6 <= len(p.s) {
		if low, err := strconv.ParseUint(p.s[end+2:end+6], 16, 16); err == nil && 0xDC00 <= low && low <= 0xDFFF {
			p.pending = append(p.pending,
				oddity{pos: p.pos, kind: "surrogate pair", message: p.s[p.pos:end+6] + " is read as one character"})
			n, end = 0x10000+(n-0xD800)<<10+low-0xDC00, end+6
		}
	}
	if !utf8.ValidRune(rune(n)) {
		p.fail("this escape is no Unicode character")
	}
	p.pos = end
	return rune(n)
}

func (p *parser) digits(i int) int {
	for isDigit(p.at(i)) {
		i++
	}
	return i
}

// exponentEnd returns the end of the exponent at i, or i if there is none.
func (p *parser) exponentEnd(i int) int {
	j := i + 1
	if c := p.at(j); c == '+' || c == '-' {
		j++
	}
	if p.at(i)|0x20 != 'e' || !isDigit(p.at(j)) {
		return i
	}
	return p.digits(j)
}

func (p *parser) number() Term {
	p.turtleOnly("bare numbers")
	first := p.pos
	if c := p.at(first); c == '+' || c == '-' {
		first++
	}
	end, datatype := p.digits(first), XSD+"integer"
	if p.at(end) == '.' && (isDigit(p.at(end+1)) || end > first && p.exponentEnd(end+1) > end+1) {
		end, datatype = p.digits(end+1), XSD+"decimal"
	}
	if end == first {
		p.fail("expected an IRI, a string or a number")
	}
	if e := p.exponentEnd(end); e > end {
		end, datatype = e, XSD+"double"
	}
	lexical := p.s[p.pos:end]
	p.pos = end
	return Typed(lexical, datatype)
}
