package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/formats"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Formats returns all that gild reads and writes.
func Formats() []format.Format { return slices.Clone(formats.All) }

func formatNames() string {
	names := make([]string, len(formats.All))
	for i, f := range formats.All {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// FormatNamed returns the format that --format names.
func FormatNamed(name string) (format.Format, error) {
	if i := slices.IndexFunc(formats.All, func(f format.Format) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return formats.All[i], nil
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
	for _, f := range formats.All {
		if n := f.Detect(file.PlainPath(), head); n > sureness {
			best, sureness = f, n
		}
	}
	return best, sureness, cmp.Or(err, refuseForeign(file, head))
}
