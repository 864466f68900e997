package rdf

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxCachedNames bounds the cache of prefixed names, which serves the few that repeat.
const maxCachedNames = 4096

// iri reads an IRI in brackets or a prefixed name.
func (p *parser) iri(what string) string {
	if p.peek() == '<' {
		return p.iriRef()
	}
	start := p.pos
	if iri, ok := p.cachedName(); ok {
		return iri
	}
	if p.ntriples {
		p.fail("expected %s", what)
	}
	prefix := p.prefixName(what)
	namespace, declared := p.prefixes[prefix]
	if !declared && p.fixed {
		namespace, declared = fixedNamespace(prefix)
	}
	if !declared {
		namespace = p.undeclared(prefix, start)
	}
	iri := namespace + p.localName()
	if declared && len(p.names) < maxCachedNames {
		if p.names == nil {
			p.names = map[string]string{}
		}
		p.names[strings.Clone(p.s[start:p.pos])] = iri
	}
	return iri
}

var asciiName = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_' || c == '-' || c == ':'
	}
	return table
}()

// cachedName reads a prefixed name that has been seen before.
func (p *parser) cachedName() (string, bool) {
	s, end := p.s, p.pos
	for end < len(s) && asciiName[s[end]] {
		end++
	}
	if c := p.at(end); c > ' ' && c != ',' && c != ';' {
		return "", false
	}
	iri, ok := "", false
	if p.fixed && p.prefixes == nil {
		iri, ok = commonName(s[p.pos:end])
	}
	if !ok {
		iri, ok = p.names[s[p.pos:end]]
	}
	if ok {
		p.pos = end
	}
	return iri, ok
}

// commonName expands, with no allocation, the names on every line of a canonical file.
func commonName(name string) (string, bool) {
	switch name {
	case "nif:anchorOf":
		return NIF + "anchorOf", true
	case "nif:beginIndex":
		return NIF + "beginIndex", true
	case "nif:endIndex":
		return NIF + "endIndex", true
	case "nif:referenceContext":
		return NIF + "referenceContext", true
	case "nif:Phrase":
		return NIF + "Phrase", true
	case "nif:RFC5147String":
		return NIF + "RFC5147String", true
	case "itsrdf:taIdentRef":
		return ITSRDF + "taIdentRef", true
	case "xsd:nonNegativeInteger":
		return XSD + "nonNegativeInteger", true
	}
	return "", false
}

// undeclared chooses the namespace for a prefix that the file never declared.
func (p *parser) undeclared(prefix string, pos int) string {
	if p.Strict {
		panic(syntaxError{pos, fmt.Sprintf("the prefix %s: is not declared", prefix),
			"add an @prefix line for it, or leave out --strict"})
	}
	namespace, known := knownNamespace(prefix)
	if !known {
		namespace = prefix + ":"
		if !IsAbsolute(namespace) {
			namespace = DefaultBase + namespace
		}
	}
	p.pending = append(p.pending,
		oddity{pos, "undeclared prefix", fmt.Sprintf("%s: is read as <%s>", prefix, namespace), true})
	return namespace
}

func (p *parser) iriRef() string {
	start := p.pos
	end := start + 1 + plainIRIPrefix(p.s[start+1:])
	var iri string
	if p.at(end) == '>' {
		iri, p.pos = p.s[start+1:end], end+1
	} else {
		iri = p.oddIRI()
	}
	if IsAbsolute(iri) {
		return iri
	}
	if p.ntriples {
		p.pos = start
		p.turtleOnly("relative IRIs")
	}
	return resolve(p.Base, iri)
}

// oddIRI reads an IRI that holds escapes or characters that IRIs may not hold.
func (p *parser) oddIRI() string {
	start := p.pos
	var iri []byte
	for p.pos++; p.at(p.pos) != '>'; {
		switch c := p.at(p.pos); {
		case p.pos >= len(p.s) || c == '\n' || c == '\r' || c == '<':
			panic(syntaxError{start, "this IRI has no closing `>`", ""})
		case c == '\\' && p.at(p.pos+1)|0x20 == 'u':
			iri = utf8.AppendRune(iri, p.unicodeEscape())
		default:
			iri = append(iri, c)
			p.pos++
		}
	}
	p.pos++
	if i := plainIRIPrefix(string(iri)); i < len(iri) {
		kind, what := "invalid character in an IRI", fmt.Sprintf("%q", iri[i])
		if iri[i] == ' ' {
			kind, what = "space in an IRI", "a space"
		}
		if p.Strict {
			panic(syntaxError{start, "an IRI may not hold " + what,
				fmt.Sprintf("write it as %%%02X, or leave out --strict", iri[i])})
		}
		p.pending = append(p.pending, oddity{pos: start, kind: kind, message: fmt.Sprintf("<%s> is kept as it is", iri)})
	}
	return string(iri)
}

// isNameStart is PN_CHARS_BASE in the Turtle grammar.
func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r))
	}
	return 0xC0 <= r && r <= 0x2FF && r != 0xD7 && r != 0xF7 || 0x370 <= r && r <= 0x1FFF && r != 0x37E ||
		r == 0x200C || r == 0x200D || 0x2070 <= r && r <= 0x218F || 0x2C00 <= r && r <= 0x2FEF ||
		0x3001 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFFD ||
		0x10000 <= r && r <= 0xEFFFF
}

func isLabelStart(r rune) bool { return isNameStart(r) || r == '_' || '0' <= r && r <= '9' }

// isNamePart is PN_CHARS.
func isNamePart(r rune) bool {
	return isLabelStart(r) || r == '-' || r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// nameEnd returns the end of the name that starts at i. Dots may be inside it, but not at its end.
func (p *parser) nameEnd(i int) int {
	end := i
	for i < len(p.s) {
		r, size := utf8.DecodeRuneInString(p.s[i:])
		if r != '.' && !isNamePart(r) {
			break
		}
		i += size
		if r != '.' {
			end = i
		}
	}
	return end
}

// prefixName reads a prefix and its colon.
func (p *parser) prefixName(what string) string {
	start, end := p.pos, p.pos
	if r, _ := utf8.DecodeRuneInString(p.s[start:]); start < len(p.s) && isNameStart(r) {
		end = p.nameEnd(start)
	}
	if p.at(end) != ':' {
		p.fail("expected %s", what)
	}
	p.pos = end + 1
	return p.s[start:end]
}

func (p *parser) localName() string {
	start, end := p.pos, p.pos
	for p.pos < len(p.s) {
		r, size := utf8.DecodeRuneInString(p.s[p.pos:])
		switch {
		case r == '%':
			size = 3
			if !isHex(p.at(p.pos+1)) || !isHex(p.at(p.pos+2)) {
				p.fail("expected two hexadecimal digits after %%")
			}
		case r == '\\':
			size = 2
			if strings.IndexByte("_~.-!$&'()*+,;=/?#@%", p.at(p.pos+1)) < 0 {
				p.fail("a name cannot hold this escape")
			}
		case r == ':' || isLabelStart(r) || p.pos > start && (r == '.' || isNamePart(r)):
		default:
			p.pos = end
			return strings.ReplaceAll(p.s[start:end], `\`, "")
		}
		p.pos += size
		if r != '.' {
			end = p.pos
		}
	}
	p.pos = end
	return strings.ReplaceAll(p.s[start:end], `\`, "")
}

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func (p *parser) blankLabel() Term {
	start := min(p.pos+2, len(p.s))
	if r, _ := utf8.DecodeRuneInString(p.s[start:]); p.at(p.pos+1) != ':' || start == len(p.s) || !isLabelStart(r) {
		p.fail("expected a blank node such as _:b1")
	}
	p.pos = p.nameEnd(start)
	return Blank(p.BlankScope + p.s[start:p.pos])
}
