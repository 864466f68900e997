package conll

import (
	"regexp"
	"sync"

	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
)

// foreignTag is a way of tagging whose cells would pass for types.
type foreignTag struct {
	cell          *regexp.Regexp
	cause, remedy string
}

var foreignTags = sync.OnceValue(func() []foreignTag {
	return []foreignTag{
		{regexp.MustCompile(`^(O|[BIESLU]-\S+)( (O|[BIESLU]-\S+))+$`), "has the tags of several tokens",
			"give each token a line"},
		{regexp.MustCompile(`^[BIESLU]-[A-Z_]+[|+;,#][BIESLU]-[A-Z]`), "has the tags of nested mentions",
			"give each level a column"},
		{regexp.MustCompile(`^[A-Z]{2,}[-_][BI]$`), "has its prefix after the type", "write it as in B-PER"},
		{regexp.MustCompile(`^[BIESLU]-(PER|LOC|ORG|MISC|GPE)[A-Z]*[-|:_](Q\d+$|https?://)`), "has both a type and a link",
			"give the links a column of their own"},
	}
})

// checkTag refuses a tag that says more than a prefix and a type.
func (x dialect) checkTag(tag tokens.Tag, cells []string, place problem.Place) error {
	if tag.Type == "" {
		return nil
	}
	for _, foreign := range foreignTags() {
		if foreign.cell.MatchString(cells[x.tag]) {
			return problem.At(place, "%.80q %s", cells[x.tag], foreign.cause).
				Hint("%s; --columns %s reads it as it stands", foreign.remedy, x.columns())
		}
	}
	return nil
}
