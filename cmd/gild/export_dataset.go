package main

import (
	"os"

	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/urfave/cli/v2"
)

// exportsDataset reports whether -o names a folder by its last slash, for a format that load_dataset reads.
func exportsDataset(c *cli.Context) bool {
	f, err := source.FormatNamed(c.String("format"))
	output := c.String("output")
	return err == nil && export.IsDatasetFormat(f) && output != "" && os.IsPathSeparator(output[len(output)-1])
}

func (e *env) exportDataset(c *cli.Context, specs []string, opts export.Options) error {
	var versions []*source.Source
	var results []written
	var target format.Format
	for _, spec := range specs {
		s, chosen, err := e.openForExport(c, spec)
		if err != nil {
			return err
		}
		summary, err := s.Summary(c.Context)
		if err != nil {
			return err
		}
		versions, results, target = append(versions, s),
			append(results, written{s.Name, c.String("output"), summary}), chosen
	}
	if err := export.WriteDataset(c.Context, c.String("output"), versions, target, opts); err != nil {
		return err
	}
	return e.report(results, func() { e.printWritten(results...) })
}
