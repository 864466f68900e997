// Package format says what a corpus format provides. Each format is a package below it.
package format

import (
	"context"
	"io"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format reads files into the model, and writes the model out.
type Format struct {
	// Name is what --format takes.
	Name    string
	Summary string
	// Extensions, with their dots, choose the format of an output file.
	Extensions []string
	// Detect says how sure it is, from 0 to 100, that a file with this name is
	// in the format. head is its start, as UTF-8, and may end within a line.
	Detect func(name, head string) int
	// Read reads files that all go into one split, unless they name splits of their own.
	Read func(ctx context.Context, files []File, opts ReadOptions) (*corpus.Corpus, error)
	// Write writes one file. A format has this, WriteFolder or both.
	Write func(ctx context.Context, w io.Writer, c *corpus.Corpus, opts WriteOptions) error
	// WriteFolder writes several files, by calling put with each.
	WriteFolder func(ctx context.Context, put func(path string, data []byte) error, c *corpus.Corpus,
		opts WriteOptions) error
	// Extra names what a document holds that only this format can write, such as "relation lines", or is "". It may be nil.
	Extra func(d *corpus.Document) string
	// Codec reads and writes what the format keeps beyond mentions. It is nil if that is nothing.
	Codec *corpus.Codec
	// Offsets marks a format whose files all have offsets in the unit of ReadOptions.Offsets.
	Offsets bool
	// Passages is set if the parts of a text have offsets too, so that a document cannot change its unit.
	Passages bool
	// Table marks a list of mentions that people sort and filter, so that a missing row says nothing.
	Table bool
	// Tool marks the format of an annotation tool, whose files are edits of the documents that they were made from.
	Tool bool
}

// Loss starts the kind of each warning about what an export loses.
const Loss = "the format cannot hold "

// Style is how a file was saved. It is no part of the documents or of their
// fingerprint, and lets an export look like the file that was imported.
type Style struct {
	// Separator stands between cells, or between the members of a JSON object.
	Separator string `json:"separator,omitempty"`
	// Quoted is set for cells that are quoted as in CSV, and ASCII for JSON that escapes all else.
	Quoted bool `json:"quoted,omitempty"`
	ASCII  bool `json:"ascii,omitempty"`
	CRLF   bool `json:"crlf,omitempty"`
	// Trailing ends each line that has a token, as a tab does in some files.
	Trailing string `json:"trailing,omitempty"`
	// Padding is set for rows that are filled up with empty cells.
	Padding Padding `json:"padding,omitzero"`
	// Offsets is the unit that all documents are in, if the anchors of some prove another than code points.
	Offsets text.Unit `json:"offsets,omitempty"`
	// BareItems is set if Wikidata's items are given as ids, and never as IRIs.
	BareItems bool `json:"bare_items,omitempty"`
	// Link is one of the cells in a column of links, to show how they are spelt.
	Link string `json:"link,omitempty"`
	// Array is set for JSON objects that stand in one array, and Indent is how far each level of it is indented.
	Array  bool   `json:"array,omitempty"`
	Indent string `json:"indent,omitempty"`
	// Labels are the names of the tags that the file has as numbers.
	Labels []string `json:"labels,omitempty"`
	// Span has the members of a span in JSON, where they are not gild's own.
	Span string `json:"span,omitempty"`
	// Schema is that of a Parquet or Arrow table, as an Arrow stream with no rows.
	Schema []byte `json:"schema,omitempty"`
	// Foot is what follows the last document of an XML file.
	Foot string `json:"foot,omitempty"`
	// Head holds the lines before the first document.
	Head []string `json:"head,omitempty"`
	// Gap counts the blank lines between documents, and Ending the line ends after the last.
	Gap    int `json:"gap"`
	Ending int `json:"ending"`
}

// Padding is how a spreadsheet has given all rows the same number of cells.
type Padding struct {
	Cells int `json:"cells"`
	// Single and Blank are set if that holds for lines with one cell too, and for those with none.
	Single bool `json:"single,omitempty"`
	Blank  bool `json:"blank,omitempty"`
}

// ReadOptions say how to read.
type ReadOptions struct {
	// Split is the split of documents for which the files name none.
	Split string
	// Strict asks for the letter of the format's specification. The caller
	// turns the warnings that remain into a refusal.
	Strict bool
	// Offsets is the unit that the files count in.
	Offsets text.Unit
	// TagColumn names the column of a CoNLL file that has the tags, by number from 1 or by heading.
	TagColumn string
	// Columns names the role of each column of a CoNLL file, as in "token,-,link,tag".
	Columns string
	// Annotator chooses among the annotations of several people in one file.
	Annotator string
	// Labels returns the names of the numbered tags under a key of a file, or nil. It may be nil.
	Labels func(f File, key string) ([]string, error)
	// Told, if it is not nil, is told what a reader has decided, for the user to see. Loading a document may call it.
	Told func(how string)
	// MentionsOnly says that the caller will neither write the documents nor take their
	// fingerprint, as with a system's output. A reader may then leave out all but
	// the mentions' spans and meaning, and leave the documents unsettled.
	MentionsOnly bool
	// Like, if it is not nil, is the one document that the files were written from. A reader takes
	// from it what so short a file may not show, such as which column has the tags.
	Like     *corpus.Document
	Warnings *problem.Warnings
	// Saved, if it is not nil, is told how the files were saved.
	Saved func(Style)
}

// WriteOptions say how to write.
type WriteOptions struct {
	Meta *metadata.File
	// Style is nil for the format's usual one.
	Style *Style
	// Whole is the version of which a split is written, for a format whose files must agree. It may be nil.
	Whole *corpus.Corpus
	// Scheme names the tag scheme of a CoNLL file; "" is the one that each document came in, or IOB2.
	Scheme string
	// Warnings is told what the format cannot hold.
	Warnings *problem.Warnings
}

// Tell reports what a reader has decided.
func (o ReadOptions) Tell(how string) {
	if o.Told != nil {
		o.Told(how)
	}
}
