package kb

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/rdf"
)

const noTermFound = "https://w3id.org/sssom/NoTermFound"

// curies expands the identifiers of an SSSOM file.
type curies map[string]string

// curiesOf reads the YAML in the comments above a table, or else in the file beside it.
func curiesOf(f *File, comments []string) (curies, error) {
	header := []byte(strings.Join(comments, "\n"))
	if stem := strings.TrimSuffix(strings.TrimSuffix(f.Name, ".gz"), ".bz2"); len(comments) == 0 {
		for _, extension := range []string{".yml", ".yaml"} {
			if beside, err := os.ReadFile(strings.TrimSuffix(stem, filepath.Ext(stem)) + extension); err == nil {
				header = beside
			}
		}
	}
	var set struct {
		Prefixes curies `yaml:"curie_map"`
	}
	if err := yaml.Unmarshal(header, &set); err != nil {
		return nil, problem.At(f.place(1), "the SSSOM header does not parse: %w", err).
			Hint("the lines that start with # are YAML, with a curie_map")
	}
	return set.Prefixes, nil
}

func (c curies) expand(id string) (string, bool) {
	prefix, local, _ := strings.Cut(id, ":")
	if namespace, ok := c[prefix]; ok {
		return namespace + local, true
	}
	if id == "sssom:NoTermFound" {
		return noTermFound, true
	}
	expanded := rdf.Expand(id)
	return expanded, id == "" || strings.Contains(expanded, "://") || strings.HasPrefix(expanded, "urn:")
}

// readSSSOM reads the rows below SSSOM's headings. It passes over those that
// are negated, or whose predicate is weaker than a match.
func readSSSOM(reader *cellReader, comments, head []string, use func(Row) error) error {
	for i, line := range comments { // a spreadsheet pads them with empty cells
		comments[i] = strings.TrimRight(line, reader.Separator.Mark)
	}
	prefixes, err := curiesOf(reader.file, comments)
	if err != nil {
		return err
	}
	at := map[string]int{}
	for i, name := range head {
		at[heading(name)] = i + 1
	}
	for reader.Multiline = true; ; {
		line, cells, err := reader.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if strings.HasPrefix(line, "#") {
			continue
		}
		row, ok, err := prefixes.row(reader, func(name string) string { return delimited.At(cells, at[name]-1) })
		if ok {
			err = use(row)
		}
		if err != nil {
			return err
		}
	}
}

func (c curies) row(reader *cellReader, get func(column string) string) (Row, bool, error) {
	var ids [3]string
	for i, column := range []string{"subject_id", "predicate_id", "object_id"} {
		var ok bool
		if ids[i], ok = c.expand(get(column)); !ok {
			return Row{}, false, reader.refuse("the prefix of %q is not declared", get(column)).
				Hint("add it to the curie_map in the file's header")
		}
	}
	if ids[1] == "" {
		return Row{}, false, reader.refuse("the row has no predicate_id").
			Hint("the file may be cut off, or its cells not separated by tabs")
	}
	if label := get("subject_label"); (ids[0] == "" || ids[0] == noTermFound) && label != "" {
		ids[0] = NILCalled(label)
	}
	row, ok := rowOf(ids[0], rdf.Prop{Predicate: ids[1], Object: rdf.IRI(ids[2])})
	if !ok || ids[0] == "" || ids[0] == noTermFound || ids[2] == "" || strings.EqualFold(get("predicate_modifier"), "Not") {
		reader.file.warnings().Add("mapping row passed over", reader.file.place(reader.Line),
			"%s %s %s is no match of two entities",
			get("subject_id"), strings.TrimSpace(get("predicate_modifier")+" "+get("predicate_id")), get("object_id"))
		return Row{}, false, nil
	}
	row.Words, row.Name = get("object_label"), get("subject_label")
	if row.Relation == Same {
		row.Relation = paired
	}
	return row, true, nil
}
