package merge

import (
	"cmp"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/text"
)

// mergeLines merges a text file.
func (m *merger) mergeLines(contents trio[string]) string {
	texts := each(contents, text.New)
	edits := trio[[]corpus.TextEdit]{nil, align.Lines(contents[base], contents[ours]),
		align.Lines(contents[base], contents[theirs])}
	var merged strings.Builder
	at, line := 0, 1
	for _, r := range regionsOf(edits, func(_, _ corpus.TextEdit) bool { return false }) {
		words, between := r.words(texts), texts[base].Slice(corpus.Span{Begin: at, End: r.at[base].Begin})
		line += strings.Count(between, "\n")
		taken, ok := changed(words)
		chosen := words[taken]
		if !ok {
			side := m.settle(lineConflict(r.at[base], line), each(words, valueState))
			chosen = words[side.place()]
			if side == Both {
				chosen = cmp.Or(endLine(chosen)+words[theirs], chosen)
			}
		}
		for _, part := range []string{between, chosen} {
			if part != "" && merged.Len() > 0 && !strings.HasSuffix(merged.String(), "\n") {
				merged.WriteByte('\n') // one side's last line had no end, and the other added a line
			}
			merged.WriteString(part)
		}
		at, line = r.at[base].End, line+strings.Count(words[base], "\n")
	}
	return merged.String() + texts[base].Slice(corpus.Span{Begin: at, End: texts[base].Len()})
}

func endLine(s string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return s + "\n"
}
