package source

import (
	"os"
	"path"
	"path/filepath"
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
			content, err := os.ReadFile(given)
			if names := jsonl.LabelNames(content, key); err == nil && names != nil {
				return names, nil
			}
			return nil, problem.At(problem.Place{File: given}, "cannot read the names of the tags from it").
				Hint("--labels takes a label.json, a dataset_info.json, a file with a name on each line, or O,B-PER,…")
		}
		for _, f := range labelFilesFor(data, files) {
			content, _ := f.Bytes() // most of them do not exist
			if names := jsonl.LabelNames(content, key); names != nil {
				return names, nil
			}
		}
		return nil, nil
	}
}

func labelFilesFor(data format.File, files []format.File) (found []format.File) {
	for _, name := range labelFiles {
		if len(files) == 1 {
			found = append(found, format.OnDisk(filepath.Join(filepath.Dir(data.Name), name), name))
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
