package main

import (
	"cmp"
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(exportCommand) }

func exportCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "export", Category: lookCategory, ArgsUsage: "[SOURCE]",
		Usage: "write a corpus as one file",
		Description: examples("With a pattern, PATH is a folder that gets one file for each matching tag.",
			"gild export v1.1 -o reuters.ttl", "gild export v1.0+no-nil --split test -o -", "gild export 'v1.0+noise-*' -o variants"),
		Flags: readFlags(
			outputFlag("write to `PATH`; - is standard output"),
			&cli.StringFlag{Name: "format", Usage: "write `FORMAT` (default: by PATH's extension, else nif)"},
			&cli.StringFlag{Name: "expect", Usage: "refuse unless the fingerprint starts with `FINGERPRINT`"},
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
		e.printf("Wrote %s to %s: %s, fingerprint %s.", w.Version, w.Path, describeCounts(w.Counts), shortFingerprint(w.Fingerprint))
	}
}

// pathFor returns where one match of a pattern goes: into the folder output, under its name.
func pathFor(output, version, extension string) string {
	return filepath.Join(output, strings.ReplaceAll(version, "/", "-")+extension)
}

func (e *env) export(c *cli.Context) (err error) {
	output, pattern := c.String("output"), source.IsPattern(c.Args().First())
	if output == "" || output == "-" && pattern {
		return wrongUsage(c, "say where to write: -o FILE, -o - for standard output, or for a pattern -o FOLDER")
	}
	target := source.FormatFor(output)
	if c.IsSet("format") {
		if target, err = source.FormatNamed(c.String("format")); err != nil {
			return err
		}
	}
	specs, err := source.Expand(c.Args().First(), e.sourceOptions())
	if err != nil {
		return err
	}
	results := make([]written, len(specs))
	for i, spec := range specs {
		path := output
		if pattern {
			path = pathFor(output, spec, cmp.Or(target.Extensions...))
		}
		if results[i], err = e.exportOne(c, spec, target, path); err != nil || path == "-" {
			return err
		}
		e.progress("exporting", i+1, len(specs))
	}
	return e.report(results, func() { e.printWritten(results...) })
}

func (e *env) exportOne(c *cli.Context, spec string, target format.Format, path string) (written, error) {
	opts := e.sourceOptions()
	opts.AllowEmpty = true
	s, err := source.Open(c.Context, spec, opts)
	if err != nil {
		return written{}, err
	}
	summary, err := s.Summary(c.Context)
	if err != nil {
		return written{}, err
	}
	if want := strings.ToLower(c.String("expect")); c.IsSet("expect") && (want == "" || !strings.HasPrefix(summary.Fingerprint, want)) {
		return written{}, answerNo(problem.New("%s has the fingerprint %s, not %s", s.Name, summary.Fingerprint, want).
			Hint("nothing was written; if this repository has that version, `gild export %s` gives it", want))
	}
	documents, err := s.Corpus()
	if err != nil {
		return written{}, err
	}
	write := func(w io.Writer) error {
		return cmp.Or(target.Write(c.Context, w, documents, format.WriteOptions{Meta: s.Meta, Warnings: e.warnings}), e.refusal())
	}
	switch {
	case path == "-":
		err = write(e.out.raw)
	case strings.HasSuffix(path, ".gz"):
		err = archive.WriteFile(path, func(w io.Writer) error {
			compressor := gzip.NewWriter(w)
			return cmp.Or(write(compressor), compressor.Close())
		})
	default:
		err = archive.WriteFile(path, write)
	}
	return written{s.Name, path, summary}, err
}
