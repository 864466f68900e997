package release

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
)

// readme describes a corpus whose maintainer has not.
func (r *Release) readme() []byte {
	out := fmt.Appendf(nil, "# %s\n\n", r.Meta.Text(metadata.CorpusName))
	if description := r.Meta.Text(metadata.Description); description != "" {
		out = fmt.Appendf(out, "%s\n\n", description)
	}
	out = fmt.Appendf(out, "An entity-linking corpus by %s. METADATA.yaml describes it, and corpus/ holds one NIF file for each document.\n\n", r.Meta.Text(metadata.Creator))
	out = append(out, "| Split | Documents | Mentions | Linked | NIL | Unlinked |\n|---|--:|--:|--:|--:|--:|\n"...)
	for _, split := range slices.SortedFunc(maps.Keys(r.Summary.Splits), corpus.CompareSplits) {
		s := r.Summary.Splits[split]
		out = fmt.Appendf(out, "| %s | %d | %d | %d | %d | %d |\n", split, s.Documents, s.Mentions, s.Linked, s.NIL, s.Unlinked)
	}
	return fmt.Appendf(out, "\nCite this version by its fingerprint, `%s`.\n", r.Summary.Fingerprint)
}
