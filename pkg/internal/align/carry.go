package align

import (
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Onto returns what carries the spans of one copy of a document onto the text of another, so that
// their mentions can be compared. It is nil where the offsets hold as they are. It refuses two
// copies whose texts are not alike, since equal offsets would then say nothing.
func Onto(from, to *corpus.Document) (*text.Shift, error) {
	if from.NoText || to.NoText || from.Text.String() == to.Text.String() {
		return nil, nil
	}
	shift := Shift(from.Text, to.Text)
	if !alike(shift) {
		return nil, problem.New("document %s has another text on each side, and no other document has either", to.Name).
			Hint("compare the same edition; `gild diff` on the two shows how they differ")
	}
	return shift, nil
}
