package kb

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// File is a mapping as SSSOM, a table, a JSON object, Turtle or N-Triples,
// plain or compressed with gzip or bzip2. The kind is known by content.
type File struct {
	format.File
	// Columns names the two columns of a wider table, by heading or from 1. It may be nil.
	Columns []string
	// Warnings may be nil.
	Warnings *problem.Warnings

	warned bool
}

// syntax reads one kind of file.
type syntax func(f *File, r *bufio.Reader, use func(Row) error) error

// Each streams the file's rows. One that names no relation has none.
func (f *File) Each(ctx context.Context, use func(Row) error) error {
	head, err := f.Head()
	if err != nil {
		return problem.New("cannot read the mapping: %w", err).Hint("check the path")
	}
	if strings.ContainsRune(head, 0) {
		return problem.At(f.place(0), "this is no text file").
			Hint("give SSSOM, a table as CSV or TSV, JSON or RDF, plain or packed with gzip or bzip2")
	}
	rows := 0
	err = f.read(f.syntaxOf(head), func(row Row) error {
		rows++
		if rows%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		return use(row)
	})
	if err == nil && rows == 0 && !strings.HasPrefix(head, recordMark) {
		return problem.At(f.place(0), "it maps nothing").
			Hint("a table needs two columns, and RDF or SSSOM needs owl:sameAs, dbo:wikiPageRedirects, or skos:exactMatch, narrowMatch or broadMatch")
	}
	return err
}

func (f *File) lookUp(ctx context.Context, q *question, use func(Row)) (bool, error) {
	accented := map[string]string{}
	for key, entities := range q.byKey {
		if composed := norm.NFC.String(key); composed != norm.NFD.String(key) {
			accented[composed] = entities[0]
		}
	}
	err := f.Each(ctx, func(row Row) error {
		use(row)
		if len(accented) == 0 {
			return nil
		}
		if key := Key(row.From); q.byKey[key] == nil && accented[norm.NFC.String(key)] != "" {
			f.Warnings.Add("row passed over, since its accents are encoded otherwise than the corpus's", f.place(0),
				"%+q is not %+q; save the file in the corpus's Unicode form, which is usually NFC", row.From,
				accented[norm.NFC.String(key)])
		}
		return nil
	})
	head, _ := f.Head() // Each has reported the error
	return !strings.HasPrefix(head, recordMark), err
}

func (f *File) read(parse syntax, use func(Row) error) error {
	defer func() { f.warned = true }()
	err := f.ReadText(f.warnings(), func(r io.Reader) error { return parse(f, bufio.NewReaderSize(r, 1<<16), use) })
	if _, placed := errors.AsType[*problem.Error](err); err != nil && !placed && !errors.Is(err, context.Canceled) {
		return problem.At(f.place(0), "%w", err).Hint("the file may be damaged or cut off; get it again")
	}
	return err
}

// warnings is nil after the first pass, so that each is given once.
func (f *File) warnings() *problem.Warnings {
	if f.warned {
		return nil
	}
	return f.Warnings
}

func (f *File) place(line int) problem.Place { return problem.Place{File: f.Name, Line: line} }

func (f *File) syntaxOf(head string) syntax {
	first := ""
	for line := range strings.Lines(head) {
		first = strings.TrimSpace(line)
		if first != "" && first[0] != '#' {
			break
		}
	}
	word, _, _ := strings.Cut(text.Fold(first), " ")
	switch extension := text.Fold(path.Ext(f.PlainPath())); {
	case strings.HasPrefix(first, "{"), strings.HasPrefix(first, "[") && extension == ".json":
		return jsonSyntax
	case extension == ".ttl", extension == ".nt", word == "@prefix", word == "@base", word == "prefix" &&
		strings.HasSuffix(first, ">"),
		strings.HasPrefix(first, "<") && strings.Count(first, "<") > 1 && strings.ContainsAny(first[len(first)-1:], ".;,"):
		return rdfSyntax
	}
	return tableSyntax
}

// cell reads an entity as people write it.
func cell(s string) string {
	s = strings.TrimFunc(s, text.IsSpace)
	if strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">") && strings.Contains(s, ":") {
		return s[1 : len(s)-1]
	}
	if len(s) > len(nilWords) && text.Fold(s[:len(nilWords)]) == nilWords {
		return NILCalled(s[len(nilWords):])
	}
	return rdf.Expand(s)
}

// meansNothing reports whether a cell says that there is no entity.
func meansNothing(entity string) bool {
	switch entity {
	case "", "-", "None", "null", "NULL", "nil", "NA", "N/A", "#N/A", "sssom:NoTermFound", noTermFound:
		return true
	}
	return IsNIL(entity)
}

// pair returns the row for two cells.
func pair(from, to string) Row {
	to = cell(to)
	if meansNothing(to) {
		return Row{From: cell(from), Relation: Deleted}
	}
	return Row{From: cell(from), To: to}
}

// jsonSyntax reads an object whose values are an entity, null, or a list of entities.
func jsonSyntax(f *File, r *bufio.Reader, use func(Row) error) error {
	decoder := json.NewDecoder(r)
	decoder.UseNumber()
	refuse := func(format string, args ...any) error {
		return problem.At(f.place(0), "near byte %d: %w", decoder.InputOffset(), problem.New(format, args...)).
			Hint(`a mapping in JSON is one object, as in {"Old_name": "New_name", "Deleted": null}`)
	}
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return refuse("this is no JSON object")
	}
	for decoder.More() {
		var value any
		key, err := decoder.Token()
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return refuse("%w", err)
		}
		from, _ := key.(string)
		values, isList := value.([]any)
		if !isList || len(values) == 0 {
			values = []any{value}
		}
		for _, v := range values {
			to, ok := jsonEntity(v)
			if !ok {
				return refuse("the value of %q is no entity", from)
			}
			if err := use(pair(from, to)); err != nil {
				return err
			}
		}
	}
	if _, err := decoder.Token(); err != nil {
		return refuse("the object is cut off")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return refuse("more follows the object")
	}
	return nil
}

func jsonEntity(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case []any:
		return "", len(v) == 0
	}
	return "", value == nil
}

// Parts reads the file as a style lens's table of parts, and returns that as it is stored.
func (f *File) Parts(ctx context.Context) ([]byte, error) {
	var rows []Row
	err := f.Each(ctx, func(row Row) error {
		row.Relation = cmp.Or(row.Relation, Part)
		rows = append(rows, row)
		return nil
	})
	return New(rows...).Bytes(), err
}
