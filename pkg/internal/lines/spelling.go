package lines

import (
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// KeepSpelling stores, under a note, each line that a writer would spell
// otherwise than the file did, such as one with its values in another order.
func KeepSpelling(d *corpus.Document, note string, read, rendered []string) {
	if len(read) != len(rendered) {
		return
	}
	var kept []string
	for i, line := range read {
		if line != rendered[i] {
			kept = append(kept, strconv.Itoa(i)+" "+corpus.ShortHash(rendered[i])+" "+line)
		}
	}
	d.SetNote(note, strings.Join(kept, "\n"))
}

// Respell puts back the lines that KeepSpelling stored, where they still say the same.
func Respell(d *corpus.Document, note string, rendered []string) []string {
	for kept := range strings.SplitSeq(d.Note(note), "\n") {
		parts := strings.SplitN(kept, " ", 3)
		if i, ok := Number(parts[0]); ok && i < len(rendered) && len(parts) == 3 &&
			corpus.ShortHash(rendered[i]) == parts[1] {
			rendered[i] = parts[2]
		}
	}
	return rendered
}

// Texts returns the text of each of a chunk's lines.
func (c Chunk) Texts() []string {
	texts := make([]string, len(c.Lines))
	for i, line := range c.Lines {
		texts[i] = line.Text
	}
	return texts
}
