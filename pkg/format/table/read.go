package table

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
)

// headSize is how many bytes of a text are searched for its header.
const headSize = 1 << 20

// Read calls use with each row of a table. A file may hold format.MaxFileInMemory bytes.
func Read(f format.File, opts Options, use func(Row) error) (*Header, error) {
	r := reading{file: f, opts: opts, use: use}
	unpacked, err := f.Unpacked()
	if err != nil {
		return nil, err
	}
	data, err := f.ReadWhole(unpacked)
	err = errors.Join(err, unpacked.Close())
	place := problem.Place{File: f.Name}
	switch {
	case problem.HintOf(err) != "":
	case err != nil:
		err = problem.At(place, "cannot read the table: %w", err)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		err = problem.At(place, "this is an old or encrypted Excel workbook").
			Hint("save it as xlsx with no password, or as CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = r.workbook(data)
	default:
		err = format.InMemory(f.Name, data).ReadText(opts.Warnings, r.text)
	}
	return r.header, err
}

// reading is one call of Read.
type reading struct {
	file   format.File
	opts   Options
	use    func(Row) error
	header *Header
}

func (r *reading) workbook(data []byte) error {
	sheets, err := sheetsOf(data)
	if err != nil {
		return problem.At(problem.Place{File: r.file.Name}, "cannot read this as an xlsx workbook: %w", err).
			Hint("save it as xlsx or CSV")
	}
	fit := func(sheet []record) int { return r.fit(slices.Values(sheet)) }
	best := slices.MaxFunc(sheets, func(a, b []record) int { return fit(a) - fit(b) })
	if r.header, err = r.findHeader(slices.Values(best)); err != nil {
		return err
	}
	return r.rows(slices.Values(best))
}

func (r *reading) text(content io.Reader) (err error) {
	rows := delimited.NewReader(content, format.MaxFileInMemory)
	rows.Multiline = true
	preview := func(s delimited.Separator) iter.Seq[record] { return records(rows.Preview(s, headSize), new(error)) }
	first, _ := rows.Preview(delimited.Tab, headSize).Next()                          // an error is met again below
	if len(first.Text) == len("sep=;") && strings.EqualFold(first.Text[:4], "sep=") { // Excel's way to name the separator
		rows.Separator = delimited.Separator{Mark: first.Text[4:], Quoted: true}
		_, _ = rows.Next()
	} else {
		rows.Separator, _ = delimited.Sniff(func(s delimited.Separator) int {
			if !s.Quoted {
				return 0
			}
			return 1 + r.fit(preview(s))
		})
	}
	if r.header, err = r.findHeader(preview(rows.Separator)); err != nil {
		return err
	}
	var readErr error
	if err := r.rows(records(rows, &readErr)); err != nil {
		return err
	}
	return readErr
}

// records goes through a reader's rows once, and leaves the error that ended them.
func records(rows *delimited.Reader, failure *error) iter.Seq[record] {
	return func(yield func(record) bool) {
		row, err := rows.Next()
		for ; err == nil; row, err = rows.Next() {
			if !yield(record{row.Line, tidy(row.Cells), rows.Separator.Mark == " "}) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			*failure = err
		}
	}
}

func (r *reading) rows(all iter.Seq[record]) error {
	for row := range all {
		if row.line <= r.header.Place.Line || row.isComment() || slices.Equal(row.cells, r.header.Names) {
			continue
		}
		if err := r.use(Row{r.header, problem.Place{File: r.file.Name, Line: row.line}, row.cells}); err != nil {
			return err
		}
	}
	return nil
}
