package score

import "github.com/gild-corpus/gild/pkg/corpus"

func scoredPart(d *corpus.Document) (corpus.Span, bool) { return corpus.Span{}, false }

func alternativeOf(a corpus.Annotation) (optional bool, id, parent string) { return false, "", "" }
