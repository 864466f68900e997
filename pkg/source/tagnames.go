package source

import (
	"encoding/json"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/problem"
)

// labelFiles are those in which a data set names its numbered tags.
var labelFiles = []string{"label.json", "labels.json", "label2id.json", "dataset_info.json"}

// labelsAmong returns format.ReadOptions.Labels. The names are those that the user gave, or else are in a file in the
// folder of the data or above it, or on the disk beside a file that was given by itself.
func labelsAmong(files []format.File, given string) func(format.File, string) ([]string, error) {
	return func(data format.File, key string) ([]string, error) {
		if strings.Contains(given, ",") {
			return strings.Split(strings.ReplaceAll(given, ", ", ","), ","), nil
		}
		if given != "" {
			names, err := namesIn(format.OnDisk(given, filepath.Base(given)), key)
			if names == nil && problem.HintOf(err) == "" {
				err = problem.At(problem.Place{File: given}, "cannot read the names of the tags from it").Hint(labelsHint)
			}
			return names, err
		}
		for _, f := range labelFilesFor(data, files) {
			if names, err := namesIn(f, key); names != nil || err != nil {
				return names, err
			}
		}
		return nil, nil
	}
}

const labelsHint = "--labels takes a label.json, a dataset_info.json, a file with a name on each line, or O,B-PER,…"

// tagName is a line in a list of names. Any other line would shift the numbers of those after it.
var tagName = regexp.MustCompile(`^[\pL\pN][^\s{}\[\]",]*$`)

// namesIn reads JSON, or a name on each line.
func namesIn(f format.File, key string) ([]string, error) {
	var data []byte
	err := f.ReadText(nil, func(r io.Reader) (err error) {
		data, err = f.ReadWhole(r)
		return err
	})
	if err != nil || json.Valid(data) {
		return jsonl.LabelNames(string(data), key), err
	}
	if strings.EqualFold(path.Ext(f.Path), ".json") {
		return nil, problem.At(problem.Place{File: f.Name}, "it should name the tags, and is no JSON: %w",
			json.Unmarshal(data, new(any))).Hint("mend it, or give the names with --labels")
	}
	var names []string
	for line := range strings.Lines(strings.TrimRight(string(data), " \t\r\n")) {
		name := strings.TrimSpace(line)
		if !tagName.MatchString(name) {
			return nil, problem.At(problem.Place{File: f.Name, Line: len(names) + 1}, "%.60q is not the name of a tag", name).
				Hint(labelsHint)
		}
		names = append(names, name)
	}
	return names, nil
}

func labelFilesFor(data format.File, files []format.File) (found []format.File) {
	for _, name := range labelFiles {
		if beside := filepath.Join(filepath.Dir(data.Name), name); len(files) == 1 && exists(beside) {
			found = append(found, format.OnDisk(beside, name))
		}
		for _, folder := range []string{path.Dir(data.Path), path.Dir(path.Dir(data.Path))} {
			for _, f := range files {
				if f.Path == path.Join(folder, name) {
					found = append(found, f)
				}
			}
		}
	}
	return found
}
