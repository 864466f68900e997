package jsonl

import (
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
)

// Labels returns each annotation of a document in span order, with what an ELEVANT benchmark says about scoring it.
func Labels(d *corpus.Document) []corpus.Label { return slices.Collect(d.Labels()) }
