// Package format says what a corpus format provides. Each format is a package below it.
package format

import (
	"context"
	"io"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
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
	// Write writes one file. A format has this or WriteFolder.
	Write func(ctx context.Context, w io.Writer, c *corpus.Corpus, opts WriteOptions) error
	// WriteFolder writes several files, by calling put with each.
	WriteFolder func(ctx context.Context, put func(path string, data []byte) error, c *corpus.Corpus, opts WriteOptions) error
}

// ReadOptions say how to read.
type ReadOptions struct {
	// Split is the split of documents for which the files name none.
	Split string
	// Strict asks for the letter of the format's specification. The caller
	// turns the warnings that remain into a refusal.
	Strict   bool
	Warnings *problem.Warnings
}

// WriteOptions say how to write.
type WriteOptions struct {
	Meta *metadata.File
	// Warnings is told what the format cannot hold.
	Warnings *problem.Warnings
}
