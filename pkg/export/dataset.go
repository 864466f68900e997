package export

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// WriteDataset writes versions into a new folder that load_dataset reads: a file for each split, and a README
// with the card. Of several versions, each has a folder and is a config.
func WriteDataset(ctx context.Context, folder string, versions []*source.Source, target format.Format, opts Options) error {
	return archive.WriteFolder(folder, func(put func(string, []byte) error) error {
		var configs []Dataset
		readme := "\n" + text.MarkdownHead("ll", "Version", "Fingerprint")
		for _, s := range versions {
			config, prefix := Dataset{Name: s.Name}, ""
			if len(versions) > 1 {
				prefix = strings.ReplaceAll(s.Name, "/", "-") + "/"
			} else {
				config.Name = "default"
			}
			j, err := newJob(s, target, opts)
			if err != nil {
				return err
			}
			for _, split := range j.documents.Splits() {
				var file bytes.Buffer
				path := prefix + split + Extension(target)
				if err := target.Write(ctx, &file, j.documents.Only(split), j.write); err != nil {
					return err
				}
				config.Add(target, split, path, file.Bytes())
				if err := put(path, file.Bytes()); err != nil {
					return err
				}
			}
			summary, err := s.Summary(ctx)
			if err = cmp.Or(err, config.Check(), j.refusal()); err != nil {
				return err
			}
			configs = append(configs, config)
			readme += text.MarkdownRow(text.Markdown(s.Name), "`"+summary.Fingerprint+"`")
		}
		return put(tree.Readme, WithCard([]byte(readme), "", configs...))
	})
}
