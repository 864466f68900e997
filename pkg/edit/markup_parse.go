package edit

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// mark is what stands in one pair of braces.
type mark struct {
	text  string
	label Label
	place problem.Place
}

type markupParser struct {
	rest  string
	place problem.Place
}

// parseMarkup returns the text, and the marks of each span.
func parseMarkup(file, markup string) (string, map[corpus.Span][]mark, error) {
	p := markupParser{strings.TrimRight(strings.ReplaceAll(markup, "\r\n", "\n"), "\n \t"),
		problem.Place{File: file, Line: 1, Column: 1}}
	for strings.HasPrefix(p.rest, "#") || strings.HasPrefix(p.rest, "\n") {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
		p.place.Line++
	}
	type opening struct {
		at    int
		place problem.Place
	}
	var content []rune
	var open []opening
	marks := map[corpus.Span][]mark{}
	for p.rest != "" {
		place := p.place
		r, plain, err := p.next()
		switch {
		case err != nil:
			return "", nil, err
		case plain || !strings.ContainsRune("[]{}", r):
			content = append(content, r)
		case r == '[':
			open = append(open, opening{len(content), place})
		case r != ']' || len(open) == 0:
			return "", nil, problem.At(place, `this %c belongs to no mention; in the text, write \%c`, r, r)
		case open[len(open)-1].at == len(content):
			return "", nil, problem.At(place, "this mention has no words; delete its brackets and braces too")
		case !strings.HasPrefix(p.rest, "{"):
			return "", nil, problem.At(place,
				`this ] needs {LINK} right after it; for brackets in the text, write \[ and \]`)
		default:
			span := corpus.Span{Begin: open[len(open)-1].at, End: len(content)}
			for open = open[:len(open)-1]; strings.HasPrefix(p.rest, "{"); {
				m, err := p.mark()
				if err != nil {
					return "", nil, err
				}
				marks[span] = append(marks[span], m)
			}
		}
	}
	if len(open) > 0 {
		return "", nil, problem.At(open[len(open)-1].place,
			`this [ is never closed; end the mention with ]{LINK}, or in the text write \[`)
	}
	return string(content), marks, nil
}

// next reads one character. It is plain if it was escaped.
func (p *markupParser) next() (r rune, plain bool, err error) {
	r, size := utf8.DecodeRuneInString(p.rest)
	plain = r == '\\'
	if plain {
		code, codeErr := strconv.ParseUint(p.rest[min(2, len(p.rest)):min(6, len(p.rest))], 16, 16)
		switch {
		case len(p.rest) > 1 && strings.IndexByte(`[]{}\#;`, p.rest[1]) >= 0:
			r, size = rune(p.rest[1]), 2
		case len(p.rest) >= 6 && p.rest[1] == 'u' && codeErr == nil && utf8.ValidRune(rune(code)):
			r, size = rune(code), 6
		default:
			return 0, false, problem.At(p.place, `this \ escapes nothing; in the text, write \\`)
		}
	}
	p.place.Column += utf8.RuneCountInString(p.rest[:size])
	if r == '\n' && !plain {
		p.place.Line, p.place.Column = p.place.Line+1, 1
	}
	p.rest = p.rest[size:]
	return r, plain, nil
}

// mark reads {LINK; TYPES; coreference}.
func (p *markupParser) mark() (mark, error) {
	m, start := mark{place: p.place}, p.rest
	p.rest, p.place.Column = p.rest[1:], p.place.Column+1
	parts := [][]rune{nil}
	for p.rest != "" {
		r, plain, err := p.next()
		switch {
		case err != nil:
			return m, err
		case plain || !strings.ContainsRune(";{}\n", r):
			parts[len(parts)-1] = append(parts[len(parts)-1], r)
		case r == ';':
			parts = append(parts, nil)
		case r == '}':
			m.text = start[1 : len(start)-len(p.rest)-1]
			if m.label, err = parseLabel(parts); err != nil {
				return m, problem.At(m.place, "%w", err)
			}
			return m, nil
		default:
			p.rest = ""
		}
	}
	return m, problem.At(m.place, "this { is never closed")
}

func parseLabel(parts [][]rune) (Label, error) {
	target, err := ParseTarget(string(parts[0]))
	label := Label{Target: &target, Coref: new(false)}
	for _, part := range parts[1:] {
		var types []string
		if typed := strings.TrimSpace(string(part)); typed == corefWord {
			*label.Coref = true
		} else if err == nil {
			types, err = ParseTypes(typed)
		}
		label.Types = append(label.Types, types...)
	}
	return label, err
}
