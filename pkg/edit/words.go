package edit

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// SameWords compares words as people type them: any run of white space is one space.
func SameWords(a, b string) bool {
	return a == b || slices.Equal(strings.FieldsFunc(a, text.IsSpace), strings.FieldsFunc(b, text.IsSpace))
}

// occurrences returns where words stand in a text, within other words too. A space between two of them matches any white space.
func occurrences(t text.Text, words string) []corpus.Span {
	fields := strings.FieldsFunc(words, text.IsSpace)
	if strings.TrimFunc(words, text.IsSpace) != words {
		fields = []string{words}
	}
	var spans []corpus.Span
	for s, at := t.String(), 0; len(fields) > 0; {
		next := strings.Index(s[at:], fields[0])
		if next < 0 {
			break
		}
		begin := at + next
		rest, ok := s[begin+len(fields[0]):], true
		for i := 1; ok && i < len(fields); i++ {
			trimmed := strings.TrimLeftFunc(rest, text.IsSpace)
			ok = len(trimmed) < len(rest) && strings.HasPrefix(trimmed, fields[i])
			rest = strings.TrimPrefix(trimmed, fields[i])
		}
		at = begin + 1
		if ok {
			spans = append(spans, corpus.Span{Begin: t.Offset(begin), End: t.Offset(len(s) - len(rest))})
		}
	}
	return spans
}

// isWhole reports whether a span cuts no word in two.
func isWhole(t text.Text, s corpus.Span) bool {
	return !t.CutsWord(s.Begin) && !t.CutsWord(s.End)
}

// preferring returns the spans that pass a test, or all if none does.
func preferring(spans []corpus.Span, test func(corpus.Span) bool) []corpus.Span {
	if passed := slices.DeleteFunc(slices.Clone(spans), func(s corpus.Span) bool { return !test(s) }); len(passed) > 0 {
		return passed
	}
	return spans
}

// Locate returns the one place of words in a text. It prefers those that overlap near, and then whole words.
func Locate(t text.Text, words string, near corpus.Span) (corpus.Span, *problem.Error) {
	spans := preferring(occurrences(t, words), near.Overlaps)
	spans = preferring(spans, func(s corpus.Span) bool { return isWhole(t, s) })
	switch len(spans) {
	case 0:
		return corpus.Span{}, problem.New("the text does not have %q", words)
	case 1:
		return spans[0], nil
	}
	return corpus.Span{}, problem.New("the text has %q %d times, at %s", words, len(spans), listSpans(spans))
}

func listSpans(spans []corpus.Span) string {
	const most = 6
	var parts []string
	for _, s := range spans[:min(len(spans), most)] {
		parts = append(parts, s.String())
	}
	if len(spans) > most {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

// checkSpan refuses a span that no new mention can have.
func checkSpan(t text.Text, s corpus.Span, noText bool) *problem.Error {
	switch {
	case s.Begin < 0 || s.Len() <= 0:
		return problem.New("%s is no span: it must start at 0 or later, and end after it starts", s)
	case s.End > t.Len() && !noText:
		return problem.New("%s runs past the end of the text, which has %d characters", s, t.Len())
	}
	return nil
}
