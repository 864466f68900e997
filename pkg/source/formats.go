package source

import (
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/aida"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/conll"
	"github.com/gild-corpus/gild/pkg/format/conllu"
	"github.com/gild-corpus/gild/pkg/format/csv"
	"github.com/gild-corpus/gild/pkg/format/hipe"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/format/neleval"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/pubtator"
	"github.com/gild-corpus/gild/pkg/format/webanno"
	"github.com/gild-corpus/gild/pkg/problem"
)

// formats lists all that gild reads and writes. Of two that are equally sure of a file, the earlier wins.
var formats = []format.Format{
	nif.Format,
	nif.NTriples,
	jsonl.Plain,
	jsonl.Elevant,
	conll.Format,
	conllu.Format,
	aida.Format,
	aida.Annotations,
	hipe.Format,
	brat.Format,
	webanno.Format,
	pubtator.Format,
	neleval.Format,
	csv.Format,
}

// Formats returns all that gild reads and writes.
func Formats() []format.Format { return slices.Clone(formats) }

func formatNames() string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// FormatNamed returns the format that --format names.
func FormatNamed(name string) (format.Format, error) {
	if i := slices.IndexFunc(formats, func(f format.Format) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return formats[i], nil
	}
	if found := withExtension("." + strings.ToLower(name)); len(found) == 1 {
		return found[0], nil
	}
	return format.Format{}, problem.New("there is no format %q", name).Hint("the formats are %s", formatNames())
}

func withExtension(ext string) []format.Format {
	return slices.DeleteFunc(Formats(), func(f format.Format) bool { return !slices.Contains(f.Extensions, ext) })
}

// detect returns the format that is surest of a file, if any knows it.
func detect(file format.File) (best format.Format, sureness int, err error) {
	head, err := file.Head()
	for _, f := range formats {
		if n := f.Detect(file.PlainPath(), head); n > sureness {
			best, sureness = f, n
		}
	}
	return best, sureness, err
}
