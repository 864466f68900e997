package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/source"
)

func init() { register(hydrateCommand) }

func hydrateCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "hydrate", Category: publishCategory, ArgsUsage: "ARCHIVE",
		Usage: "put your own copy of the text back into a release that has none",
		Description: examples("Rebuilds the version and proves its fingerprint, or names each document whose text differs.\n"+
			"Your copy may be in any format that gild reads, or be plain .txt files. Its ids, order and white space do not matter.",
			"gild hydrate standoff.zip --text Reuters-128.ttl -o reuters-v1.1",
			"gild hydrate aida.zip --text eng.train --text eng.testa --text eng.testb -o aida"),
		Flags: []cli.Flag{
			textFlag(), outputFlag("write to `PATH`: a new folder, a .zip or a .tar.gz"),
			&cli.StringFlag{Name: "input-format", Aliases: []string{"format"},
				Usage: "read your copy as `FORMAT`, whatever it looks like"}, jsonFlag(),
		},
		Action: arguments(1, 1, e.hydrate),
	}
}

func textFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "text",
		Usage: "take the texts that the release lacks from `SOURCE`, your own copy; may be repeated"}
}

// texts reads all that --text names. It returns nil if the flag is not given.
func (e *env) texts(c *cli.Context) (*release.Texts, error) {
	if !c.IsSet("text") {
		return nil, nil
	}
	texts := new(release.Texts)
	for _, spec := range c.StringSlice("text") {
		plain, err := addPlainTexts(texts, spec)
		if err != nil {
			return nil, err
		}
		opts := e.sourceOptions()
		opts.Warnings = nil // only the texts of this copy matter
		own, err := source.Open(c.Context, spec, opts)
		if err != nil && plain > 0 {
			continue
		} else if err != nil {
			return nil, err
		}
		documents, err := own.Corpus()
		if err == nil {
			err = texts.AddCorpus(c.Context, documents)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// addPlainTexts takes each .txt file in a folder or archive for one text, and counts them.
func addPlainTexts(texts *release.Texts, name string) (n int, err error) {
	files := []format.File{format.OnDisk(name, filepath.Base(name))}
	if info, statErr := os.Stat(name); statErr == nil && info.IsDir() {
		files, err = archive.ReadFolder(name)
	} else if statErr != nil || !info.Mode().IsRegular() {
		files = nil
	} else if packed, _ := archive.Is(files[0]); packed {
		files, err = archive.Read(files[0])
	}
	for _, f := range files {
		if strings.EqualFold(path.Ext(f.PlainPath()), ".txt") && err == nil {
			n++
			err = f.ReadText(nil, func(r io.Reader) error {
				content, err := f.ReadWhole(r)
				return cmp.Or(err, texts.Add(f.Stem(), string(content)))
			})
		}
	}
	return n, err
}

func (e *env) hydrate(c *cli.Context) error {
	output := c.String("output")
	if output == "" || !c.IsSet("text") {
		return wrongUsage(c, "name your copy of the text and where to write, as in --text corpus.ttl -o restored")
	}
	archives, err := release.Open(c.Args().First(), e.warnings)
	if err != nil {
		return err
	}
	texts, err := e.texts(c)
	if err != nil {
		return err
	}
	var files []format.File
	results := make([]written, len(archives))
	for i, bare := range archives {
		whole, err := bare.Hydrate(c.Context, texts)
		if err != nil {
			return e.refuseRelease(err)
		}
		for _, f := range whole.Files {
			if len(archives) > 1 {
				f.Path = whole.Folder + "/" + f.Path
			}
			files = append(files, f)
		}
		results[i] = written{whole.Version(), output, whole.Summary()}
	}
	if err := archive.Write(c.Context, output, files); err != nil {
		return err
	}
	return e.report(results, func() {
		e.printWritten(results...)
		e.Printf("That is the fingerprint that the release states.")
	})
}

// refuseRelease makes a failed verification, or a text that differs, the answer no.
func (e *env) refuseRelease(err error) error {
	if lacking, ok := errors.AsType[*release.MismatchError](err); ok {
		return errors.Join(answerNo(err), e.report(map[string]any{"mismatches": lacking.Mismatches}, func() {}))
	}
	if errors.Is(err, release.ErrDamaged) {
		return answerNo(err)
	}
	return err
}
