package source

import (
	"regexp"
	"sync"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
)

// foreignFormat is one that gild knows and does not read.
type foreignFormat struct {
	name, remedy string
	start        *regexp.Regexp
}

var foreignFormats = sync.OnceValue(func() []foreignFormat {
	const convert = "convert it to a format that gild reads, such as jsonl"
	const table = "convert it to a table with the columns document, begin, end and links, in characters with an exclusive end"
	return []foreignFormat{
		{"CoNLL-2012 (OntoNotes)", "convert it to CoNLL-U or to columns of tags",
			regexp.MustCompile(`\A\s*#begin document`)},
		{"NAF", convert, regexp.MustCompile(`\A\s*(<\?xml[^>]*>\s*)?<NAF[\s>]`)},
		{"TEI", convert, regexp.MustCompile(`\A\s*(<\?[^>]*>\s*)*<(TEI|teiCorpus)[\s>]`)},
		{"GATE XML", convert, regexp.MustCompile(`\A\s*(<[?!][^>]*>\s*)*<GateDocument[\s>]`)},
		{"UIMA CAS JSON", "export it as UIMA CAS XMI",
			regexp.MustCompile(`\A\s*\{\s*"%(TYPES|FEATURE_STRUCTURES|HEADER)"`)},
		{"PubAnnotation", convert, regexp.MustCompile(`\A\s*[\[{][^\n]*"denotations"\s*:\s*\[`)},
		{"WikiNER", "convert it to columns, with one token on each line",
			regexp.MustCompile(`\A\s*([^\s|]+\|[^\s|]+\|(O|[BI]-\w+) ){2}`)},
		{"TweetNERD", table,
			regexp.MustCompile(`(?i)\A"?id\W+start\W+end\W+entity_?id\b`)},
		{"Mewsli-9", table, regexp.MustCompile(`\Adocid\tposition\tlength\t`)},
		{"Mewsli-X", convert, regexp.MustCompile(`\A\{[^\n]*"mention_span"\s*:\s*\{`)},
		{"TAC-KBP", table, regexp.MustCompile(`\A([^\t\n]+\t){3}[^\t\n]+:\d+-\d+\t[^\t\n]+\t[A-Z]+\t(NAM|NOM)\b`)},
		{"KILT", convert, regexp.MustCompile(`\A\{[^\n]*"input"\s*:[^\n]*\[START_ENT\]`)},
	}
})

// refuseForeign names the format of a file that another reader might take for its own.
func refuseForeign(f format.File, head string) error {
	for _, foreign := range foreignFormats() {
		if foreign.start.MatchString(head) {
			return problem.At(problem.Place{File: f.Name}, "it is in the format %s, which gild does not read",
				foreign.name).Hint("%s", foreign.remedy)
		}
	}
	return nil
}
