package edit

import (
	"encoding/binary"
	"strings"
	"unique"

	"github.com/gild-corpus/gild/pkg/format/table"
	"github.com/gild-corpus/gild/pkg/problem"
)

// packedRows holds a table's rows in little more room than their file. A row
// becomes a fix, which is thirty times as large, only while its document is at work.
type packedRows struct {
	header *table.Header
	file   string
	// cells has each row's cells, each after its length.
	cells []byte
	rows  []packedRow
}

type packedRow struct {
	// doc is the document, or for a row that is unreadable the reason.
	doc unique.Handle[string]
	// end is where its cells end.
	end  int
	line int32
	// adds and whole mark a row that adds its document, and any that is about the whole of it.
	adds, whole bool
	unreadable  bool
}

func (p *packedRows) add(r table.Row, row *fix) {
	p.header, p.file = r.Header, r.Place.File
	if row.err != nil {
		p.rows = append(p.rows,
			packedRow{doc: reasonOf(r.Place, row.err), end: len(p.cells), line: int32(r.Place.Line), unreadable: true})
		return
	}
	for _, cell := range r.Cells {
		p.cells = append(binary.AppendUvarint(p.cells, uint64(len(cell))), cell...)
	}
	p.rows = append(p.rows, packedRow{unique.Make(row.doc), len(p.cells), int32(r.Place.Line),
		row.action == actionAddDocument, row.isAboutDocument(), false})
}

func (p *packedRows) content(i int) []byte {
	if i == 0 {
		return p.cells[:p.rows[0].end]
	}
	return p.cells[p.rows[i-1].end:p.rows[i].end]
}

func (p *packedRows) place(i int) problem.Place {
	return problem.Place{File: p.file, Line: int(p.rows[i].line)}
}

func (p *packedRows) unpack(i int) *fix {
	r := table.Row{Header: p.header, Place: p.place(i)}
	for rest := p.content(i); len(rest) > 0; {
		length, n := binary.Uvarint(rest)
		r.Cells, rest = append(r.Cells, string(rest[n:][:length])), rest[n:][length:]
	}
	row := &fix{place: r.Place, index: i}
	row.err = row.read(r)
	return row
}

// unpackAll gives one fix for all rows that are the same, and finds it by their content.
func (p *packedRows) unpackAll(indexes []int32) (rows []*fix, byContent map[string]*fix) {
	byContent = map[string]*fix{}
	for _, i := range indexes {
		if content := p.content(int(i)); byContent[string(content)] == nil {
			row := p.unpack(int(i))
			rows, byContent[string(content)] = append(rows, row), row
		}
	}
	return rows, byContent
}

// reason says why a row is bad, without its place. Many rows may share one, and a good row has the zero reason.
type reason = unique.Handle[string]

func reasonOf(place problem.Place, err error) reason {
	if err == nil {
		return reason{}
	}
	said := strings.TrimPrefix(err.Error(), place.String()+": ") + "; " + problem.HintOf(err)
	return unique.Make(strings.TrimSuffix(said, "; "))
}

// bad lists the rows that have a reason.
func (p *packedRows) bad(reasons []reason) BadRows {
	count := 0
	for _, r := range reasons {
		if r != (reason{}) {
			count++
		}
	}
	bad := make(BadRows, 0, count)
	for i, r := range reasons {
		if r != (reason{}) {
			bad = append(bad, BadRow{p.place(i), r.Value()})
		}
	}
	return bad
}
