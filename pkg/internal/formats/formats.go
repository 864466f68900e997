// Package formats lists the formats that gild reads and writes. A new one takes one line here.
package formats

import (
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/aida"
	"github.com/gild-corpus/gild/pkg/format/bioc"
	"github.com/gild-corpus/gild/pkg/format/brat"
	"github.com/gild-corpus/gild/pkg/format/cat"
	"github.com/gild-corpus/gild/pkg/format/conll"
	"github.com/gild-corpus/gild/pkg/format/conllu"
	"github.com/gild-corpus/gild/pkg/format/csv"
	"github.com/gild-corpus/gild/pkg/format/dataset"
	"github.com/gild-corpus/gild/pkg/format/hipe"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/format/neleval"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/pubtator"
	"github.com/gild-corpus/gild/pkg/format/webanno"
	"github.com/gild-corpus/gild/pkg/format/wned"
	"github.com/gild-corpus/gild/pkg/format/xmi"
)

// All are the formats. Of two that are equally sure of a file, the earlier wins.
var All = []format.Format{
	nif.Format,
	nif.NTriples,
	jsonl.Plain,
	jsonl.Elevant,
	conll.Format,
	conllu.Format,
	aida.Format,
	aida.Annotations,
	hipe.Format,
	brat.Format,
	webanno.Format,
	pubtator.Format,
	neleval.Format,
	csv.Format,
	dataset.Parquet,
	dataset.Arrow,
	wned.Format,
	wned.Wikifier,
	xmi.Format,
	bioc.Format,
	bioc.JSON,
	cat.Format,
}
