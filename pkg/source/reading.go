package source

import (
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/text"
)

// Reading is what the readers decided about some files. It is complete once their documents have been loaded.
type Reading struct {
	name   string
	splits []string

	mutex sync.Mutex
	how   []string
}

// Reading returns how files were read, or nil for a version. It does not keep the source in memory.
func (s *Source) Reading() *Reading { return s.Base().reading }

func (r *Reading) tell(how string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.Contains(r.how, how) {
		r.how = append(r.how, how)
	}
}

// String says it in one line.
func (r *Reading) String() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	how := slices.Clone(r.how)
	usual := format.OffsetsIn(text.CodePoints)
	isOtherUnit := func(said string) bool {
		return said == format.OffsetsIn(text.Bytes) || said == format.OffsetsIn(text.UTF16)
	}
	if slices.ContainsFunc(how, isOtherUnit) {
		how = slices.DeleteFunc(how, func(said string) bool { return said == usual })
	}
	label := "split "
	if len(r.splits) > 1 {
		label = "splits "
	}
	how = append(how, label+strings.Join(r.splits, ", "))
	return "Read " + r.name + " as " + strings.Join(how, "; ") + "."
}
