package tree

import (
	"encoding/json"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/text"
)

// OriginsFile is where a version records how the files that it was imported from were saved.
const OriginsFile = ".imported.json"

// Origin is the format of the file that a split came from, and how that was saved.
type Origin struct {
	Format string `json:"format"`
	format.Style
}

// Origins is the content of an OriginsFile: the Origin of each split that has one.
type Origins map[string]Origin

// ParseOrigins reads an OriginsFile, which may be nil. A damaged one gives no origins, and false.
func ParseOrigins(data []byte) (Origins, bool) {
	var origins Origins
	if data == nil || json.Unmarshal(data, &origins) != nil || origins == nil {
		return Origins{}, data == nil
	}
	return origins, true
}

// Bytes is the inverse of ParseOrigins.
func (o Origins) Bytes() []byte {
	if len(o) == 0 {
		return nil
	}
	return text.JSON(o)
}

// Inherit gives each of some splits that has no origin that of the split which its documents come from.
func (o Origins) Inherit(from string, splits ...string) {
	origin, known := o[from]
	for _, split := range splits {
		if _, has := o[split]; known && !has {
			o[split] = origin
		}
	}
}
