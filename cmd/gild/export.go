package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(exportCommand) }

func exportCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "export", Category: lookCategory, ArgsUsage: "[SOURCE]",
		Usage: "write a corpus in another format",
		Description: examples("What the format cannot hold is counted and listed; --strict refuses to lose anything.\n"+
			"PATH.gild.json says which version it is. With a pattern, PATH is a folder that gets one result for each matching tag.\n"+
			"For parquet and jsonl, a PATH that ends in / becomes a Hugging Face dataset, with a file for each split."+
			formatList(),
			"gild export v1.1 -o reuters.ttl", "gild export v1.0+nomin --split test --format conll -o -",
			"gild export --format brat -o review", "gild export 'v1.0+noise-*' -o variants"),
		Flags: readFlags(
			outputFlag("write to `PATH`; - is standard output"),
			&cli.StringFlag{Name: "format", Usage: "write `FORMAT` (default: by PATH's extension, else nif)"},
			&cli.StringFlag{Name: "scheme",
				Usage: "write CoNLL tags in `SCHEME`: io, iob1, iob2, iobes or bilou (default: as imported, else iob2)"},
			&cli.StringFlag{Name: "onto", Usage: "make the changes of SOURCE in `FILE`, and touch no other line"},
			&cli.StringFlag{Name: "base",
				Usage: "with --onto, the `VERSION` that the changes start from (default: the one that FILE came in as)"},
			&cli.StringFlag{Name: "expect",
				Usage: "refuse unless the version's or the split's fingerprint starts with `FINGERPRINT`"},
		),
		Action: arguments(0, 1, e.export),
	}
}

// written is a version that has gone into a file or folder.
type written struct {
	Version string `json:"version"`
	Path    string `json:"path"`
	corpus.Summary
}

func (e *env) printWritten(results ...written) {
	for _, w := range results {
		e.Printf("Wrote %s to %s: %s, fingerprint %s.", w.Version, w.Path, render.DescribeCounts(w.Counts),
			render.ShortFingerprint(w.Fingerprint))
	}
}

// pathFor returns where one match of a pattern goes: into the folder output, under its name.
func pathFor(output, version, extension string) string {
	return filepath.Join(output, strings.ReplaceAll(version, "/", "-")+extension)
}

func (e *env) export(c *cli.Context) error {
	if c.IsSet("onto") || c.IsSet("base") {
		return e.exportOnto(c)
	}
	output, pattern := c.String("output"), source.IsPattern(c.Args().First())
	if output == "" || output == "-" && pattern {
		return wrongUsage(c, "say where to write: -o FILE, -o - for standard output, or for a pattern -o FOLDER")
	}
	specs, err := source.Expand(c.Args().First(), e.sourceOptions())
	if err != nil {
		return err
	}
	opts, results := export.Options{Scheme: c.String("scheme"), Strict: c.Bool("strict"), Warnings: e.warnings},
		make([]written, len(specs))
	if exportsDataset(c) {
		return e.exportDataset(c, specs, opts)
	}
	for i, spec := range specs {
		s, target, err := e.openForExport(c, spec)
		if err != nil {
			return err
		}
		path := output
		if pattern {
			path = pathFor(output, spec, export.Extension(target))
		} else if path == "-" {
			return export.To(c.Context, e.Results.Raw, s, target, opts)
		}
		label, err := export.Write(c.Context, path, s, target, opts)
		if err != nil {
			return err
		}
		results[i] = written{s.Name, path, label.Summary}
		e.Progress("exporting", i+1, len(specs))
	}
	return e.report(results, func() { e.printWritten(results...) })
}

// openForExport opens a source, checks --expect, and chooses the format.
func (e *env) openForExport(c *cli.Context, spec string) (s *source.Source, target format.Format, err error) {
	opts := e.sourceOptions()
	opts.AllowEmpty = true
	if s, err = source.Open(c.Context, spec, opts); err != nil {
		return nil, target, err
	}
	if c.IsSet("expect") {
		summary, err := s.Summary(c.Context)
		if err != nil {
			return nil, target, err
		}
		whole, err := s.Whole().Summary(c.Context)
		if err != nil {
			return nil, target, err
		}
		if want := c.String("expect"); !corpus.Expects(want, summary.Fingerprint, whole.Fingerprint) {
			return nil, target, answerNo(problem.New("%s has the fingerprint %s, not %s", s.Name,
				summary.Fingerprint, want).
				Hint("nothing was written; if this repository has that version, `gild export %s` gives it", want))
		}
	}
	if c.IsSet("format") {
		target, err = source.FormatNamed(c.String("format"))
	} else {
		target, err = export.FormatFor(s, c.String("output"))
	}
	return s, target, err
}

// formatList describes each format on a line.
func formatList() string {
	list := "\n\nFormats:"
	for _, f := range source.Formats() {
		if f.Write != nil || f.WriteFolder != nil {
			list += fmt.Sprintf("\n  %-9s %s", f.Name, f.Summary)
		}
	}
	return list
}
