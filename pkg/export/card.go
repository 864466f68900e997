package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
)

// Dataset is a version as one config of a Hugging Face dataset: a file for each split.
type Dataset struct {
	Name string

	format string
	files  []splitFile
	schema schema
}

type splitFile struct{ split, path string }

// IsDatasetFormat reports whether load_dataset reads a format.
func IsDatasetFormat(f format.Format) bool { return f.Name == "parquet" || f.Name == "jsonl" }

// Add takes in a split's file, at its path from the card.
func (d *Dataset) Add(f format.Format, split, path string, content []byte) {
	d.format, d.files = f.Name, append(d.files, splitFile{split, path})
	if f.Name == "parquet" { // it carries its own types
		return
	}
	for decoder := json.NewDecoder(bytes.NewReader(content)); decoder.More(); {
		var row any
		decoder.UseNumber()
		if err := decoder.Decode(&row); err != nil {
			d.schema.mixed = true
			return
		}
		d.schema.take(row)
	}
}

// Below returns the config as seen from a card one folder up.
func (d Dataset) Below(folder string) Dataset {
	d.files = slices.Clone(d.files)
	for i := range d.files {
		d.files[i].path = folder + "/" + d.files[i].path
	}
	return d
}

// Check says why load_dataset would fail on the files or change a value, if it would.
func (d Dataset) Check() error {
	if d.format == "parquet" {
		return nil
	}
	if fault := d.schema.fault("its lines"); fault != "" {
		return problem.New("as JSON Lines, %s is no Hugging Face dataset: %s", d.Name, fault).Hint("parquet holds it")
	}
	return nil
}

// WithCard returns a README whose front matter names the configs, the first as the default. Its other keys stay.
func WithCard(readme []byte, license string, configs ...Dataset) []byte {
	matter, body := new(metadata.File), readme
	if found := frontMatter().FindSubmatch(readme); found != nil {
		if own, err := metadata.Parse(tree.Readme, found[1]); err == nil {
			matter, body = own, readme[len(found[0]):]
		}
	}
	var list, infos []any
	for i, d := range configs {
		name := strings.Map(func(r rune) rune {
			if strings.ContainsRune(`<>:/\|?*`, r) {
				return '-'
			}
			return r
		}, d.Name)
		list = append(list, metadata.Map{{Key: "config_name", Value: name}, {Key: "default", Value: i == 0},
			{Key: "data_files", Value: d.dataFiles()}})
		if d.format != "parquet" {
			infos = append(infos, metadata.Map{{Key: "config_name", Value: name},
				{Key: "features", Value: d.schema.features()}})
		}
	}
	if license != "" && matter.Get("license") == nil {
		matter.Set("license", strings.ToLower(license))
	}
	if matter.Get("task_categories") == nil {
		matter.Set("task_categories", []any{"token-classification"})
	}
	matter.Set("configs", list)
	matter.Set("dataset_info", nil)
	if infos != nil {
		matter.Set("dataset_info", infos)
	}
	return slices.Concat([]byte("---\n"), matter.Bytes(), []byte("---\n"), body)
}

func frontMatter() *regexp.Regexp { return regexp.MustCompile(`(?s)\A---\r?\n(.*?\n)---\r?\n`) }

// dataFiles gives the splits names that datasets takes. It keeps "all" for itself.
func (d Dataset) dataFiles() (list []any) {
	taken := map[string]bool{"all": true}
	for _, f := range d.files {
		name := regexp.MustCompile(`\W`).ReplaceAllString(f.split, "_")
		if name == corpus.DefaultSplit && len(d.files) == 1 {
			name = "train"
		}
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		literal := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(f.path) // a path is a pattern there
		list = append(list, metadata.Map{{Key: "split", Value: name}, {Key: "path", Value: literal}})
	}
	return list
}

// schema is the type of all the JSON values at one place. The zero one has met only null.
type schema struct {
	dtype   string
	item    *schema
	members map[string]*schema
	// mixed is set where the values have no one type, and undated where one is a string that is no date.
	mixed, undated bool
}

func (s *schema) take(value any) {
	dtype := s.dtype
	switch v := value.(type) {
	case bool:
		dtype = "bool"
	case string:
		dtype, s.undated = "string", s.undated || !isDate(v)
	case json.Number:
		dtype = "int64"
		if strings.ContainsAny(v.String(), ".eE") || s.dtype == "float64" {
			dtype = "float64"
		}
	case []any:
		dtype, s.item = "list", cmp.Or(s.item, new(schema))
		for _, item := range v {
			s.item.take(item)
		}
	case map[string]any:
		dtype = "struct"
		if s.members == nil {
			s.members = map[string]*schema{}
		}
		for key, member := range v {
			s.members[key] = cmp.Or(s.members[key], new(schema))
			s.members[key].take(member)
		}
	}
	widened := s.dtype == "int64" && dtype == "float64"
	s.mixed = s.mixed || s.dtype != "" && s.dtype != dtype && !widened
	s.dtype = dtype
}

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func (s *schema) fault(name string) string {
	switch {
	case s.mixed:
		return "the values in " + name + " have several types"
	case s.dtype == "string" && !s.undated:
		return "every " + name + " is a date, which datasets would read as a time"
	case s.item != nil:
		return s.item.fault(name)
	}
	for _, key := range slices.Sorted(maps.Keys(s.members)) {
		if fault := s.members[key].fault(key); fault != "" {
			return fault
		}
	}
	return ""
}

func (s *schema) features() []any {
	list := []any{}
	for _, key := range slices.Sorted(maps.Keys(s.members)) {
		list = append(list, metadata.Map{{Key: "name", Value: key}, s.members[key].declared()})
	}
	return list
}

func (s *schema) declared() metadata.Field {
	switch {
	case s.members != nil:
		return metadata.Field{Key: "struct", Value: s.features()}
	case s.item == nil:
		return metadata.Field{Key: "dtype", Value: cmp.Or(s.dtype, "null")}
	case s.item.item != nil:
		return metadata.Field{Key: "list", Value: metadata.Map{s.item.declared()}}
	}
	return metadata.Field{Key: "list", Value: s.item.declared().Value}
}
