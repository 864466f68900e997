package repo

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/internal/rework"
	"github.com/gild-corpus/gild/pkg/source"
)

// AsEdits returns the documents of an input as edits of those in a version that they were
// exported from: each keeps its name, its IRIs and all that the input's format cannot hold.
// NIF holds everything, and comes as it is. So does any input but an annotation tool's if exact is set.
func AsEdits(ctx context.Context, in, version *source.Source, exact bool) (*corpus.Corpus, error) {
	incoming, err := in.Corpus()
	if err != nil || slices.Contains([]string{"", nif.Format.Name, nif.NTriples.Name}, in.Format) {
		return incoming, err
	}
	f, err := source.FormatNamed(in.Format)
	if err != nil || exact && !f.Tool || f.Write == nil && f.WriteFolder == nil {
		return incoming, err
	}
	existing, err := version.Corpus()
	if err != nil {
		return nil, err
	}
	return rework.Over(ctx, existing, incoming, f, version.Meta)
}

// recordOrigins notes how the file of each split that is new or replaced was saved, so that an export can look the same.
func recordOrigins(draft *Draft, inputs []*source.Source, arrived []string, replace bool) error {
	existing, err := draft.base.Corpus()
	if err != nil {
		return err
	}
	recorded, err := draft.base.Origins()
	if err != nil {
		return err
	}
	before, _ := json.Marshal(recorded) // strings, numbers and flags
	origins := map[string]source.Origin{}
	for _, in := range inputs {
		found, err := in.Origins()
		if err != nil {
			return err
		}
		maps.Copy(origins, found)
	}
	for _, split := range arrived {
		origin, has := origins[split]
		f, _ := source.FormatNamed(origin.Format)
		if slices.Contains(existing.Splits(), split) && (!replace || f.Tool) {
			continue
		}
		if delete(recorded, split); has {
			recorded[split] = origin
		}
	}
	after, _ := json.Marshal(recorded)
	if string(before) != string(after) {
		data, _ := json.MarshalIndent(recorded, "", "  ")
		if data = append(data, '\n'); len(recorded) == 0 {
			data = nil
		}
		draft.SetFile(source.StylesFile, data)
	}
	return nil
}
