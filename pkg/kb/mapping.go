// Package kb says what has become of entities: in a later state of their
// knowledge base, or in another one.
//
// Gather asks files and endpoints about a corpus's entities, and returns a
// Mapping of just the rows that were consulted, misses included. A Mapping is
// stored with Bytes and read with Parse, and answers with Follow and Migrate.
package kb

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/text"
)

// Relation is what a row says about its entity. The values are stored.
type Relation string

// The relations.
const (
	// Same says that To is the same entity, usually in another knowledge base.
	Same Relation = "same"
	// Redirect says that To has taken From's place. From may be a NIL, which To then grounds.
	Redirect Relation = "redirect"
	// Deleted says that the entity is gone, or has no counterpart.
	Deleted Relation = "deleted"
	// Finer says that To is one of the entities into which From was split.
	Finer Relation = "finer"
	// Coarser says that From has become a part of To.
	Coarser Relation = "coarser"
	// Part says that From's name holds a mention of To.
	Part Relation = "part"
	// Disambiguation says that From is a page that lists entities, and is none itself.
	Disambiguation Relation = "disambiguation"
	// Unlisted is a miss: the entity was looked up, and nothing was said about it.
	Unlisted Relation = "unlisted"

	// paired is a row that names no relation. It is Same in a migration, and else Redirect.
	paired Relation = ""
)

func (r Relation) hasTarget() bool { return r != Deleted && r != Disambiguation && r != Unlisted }

// Row is one statement of a mapping.
type Row struct {
	From     string   `json:"from"`
	Relation Relation `json:"relation"`
	To       string   `json:"to,omitempty"`
	// Words are those that stand for To in a text, and Type is the type that it has there.
	Words string `json:"words,omitempty"`
	Type  string `json:"type,omitempty"`
	// Name is the words of a mention of From.
	Name string `json:"name,omitempty"`
}

func (r Row) cells() []string {
	return []string{r.From, string(r.Relation), r.To, r.Words, r.Type, r.Name}
}

func compareRows(a, b Row) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return slices.Compare(a.cells(), b.cells())
}

// Mapping holds rows by their entity. It covers an entity if it has a row for
// it, if only a miss. A nil *Mapping covers nothing. It is safe for concurrent reading.
type Mapping struct {
	rows map[string][]Row
}

// New returns the mapping with these rows.
func New(rows ...Row) *Mapping {
	m := &Mapping{rows: map[string][]Row{}}
	m.add(rows)
	return m
}

// add takes all the rows of some entities, and puts them in an order that does not depend on their source's.
func (m *Mapping) add(rows []Row) {
	for i, row := range rows {
		if row.Relation == paired {
			rows[i].Relation = Same
		}
	}
	slices.SortFunc(rows, compareRows)
	for _, row := range slices.Compact(rows) {
		key := Key(row.From)
		m.rows[key] = append(m.rows[key], row)
	}
}

// Of returns the rows about an entity, in any of its spellings. The caller does not change them.
func (m *Mapping) Of(entity string) []Row {
	if m == nil {
		return nil
	}
	return m.rows[Key(entity)]
}

// Rows returns all rows in order.
func (m *Mapping) Rows() []Row {
	if m == nil {
		return nil
	}
	rows := slices.Concat(slices.Collect(maps.Values(m.rows))...)
	slices.SortFunc(rows, compareRows)
	return rows
}

// Only returns the rows that are consulted to Resolve these entities.
func (m *Mapping) Only(entities []string, to Namespace) *Mapping {
	only := New()
	for _, entity := range entities {
		for _, consulted := range m.Resolve(entity, to).consulted {
			if rows := m.Of(consulted); rows != nil {
				only.rows[Key(consulted)] = rows
			}
		}
	}
	return only
}

// recordMark opens a stored mapping. It tells a reader that an entity with no row was never looked up.
const recordMark = "# gild mapping 1"

// Bytes returns the stored form: a tab-separated table in a fixed order.
func (m *Mapping) Bytes() []byte {
	table := [][]string{{"from", "relation", "to", "words", "type", "name"}}
	for _, row := range m.Rows() {
		table = append(table, row.cells())
	}
	return append([]byte(recordMark+"\n"), Table(table)...)
}

// Table writes cells as the tab-separated lines that File and Parse read.
func Table(rows [][]string) []byte {
	var out bytes.Buffer
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = text.OneLine(cell)
			if strings.Contains(cell, `"`) || strings.HasPrefix(cell, "#") {
				cells[i] = `"` + strings.ReplaceAll(cells[i], `"`, `""`) + `"`
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "\t"), "\t") + "\n")
	}
	return out.Bytes()
}

// Parse reads a stored mapping, or a table of parts, whole. Messages call it name.
func Parse(name string, data []byte) (*Mapping, error) {
	file := File{File: format.InMemory(name, data)}
	var rows []Row
	err := file.read(tableSyntax, func(row Row) error {
		rows = append(rows, row)
		return nil
	})
	return New(rows...), err
}
