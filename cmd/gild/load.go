package main

import (
	"errors"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/loader"
	"github.com/urfave/cli/v2"
)

func init() { register(loadCommand) }

func loadCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "load", Category: lookCategory, ArgsUsage: "PATH|URL|DOI",
		Usage: "put an exact version into the cache, for programs to read",
		Description: examples("This is what the Python package calls. A tag, a version's DOI or --expect then loads offline.\n"+
			"The cache is in GILD_CACHE, or else in the system's usual place, and may be deleted at any time.",
			"gild load https://example.org/corpora/reuters.git --version v1.1+no-nil --expect 4b11507ba056 --json"),
		Flags: readFlags(
			&cli.StringFlag{Name: "version", Usage: "the `VERSION` in a repository, or lenses alone for a file"},
			&cli.StringFlag{Name: "expect",
				Usage: "refuse unless the version's or the split's fingerprint starts with `FINGERPRINT`"},
			textFlag(), doiAPIFlag()),
		Action: arguments(1, 1, e.load),
	}
}

func (e *env) load(c *cli.Context) error {
	fetcher, err := e.fetcher(c)
	if err != nil {
		return err
	}
	if c.IsSet("expect") && c.String("expect") == "" {
		return wrongUsage(c, "--expect takes the start of a fingerprint")
	}
	loaded, err := loader.Load(c.Context, loader.Request{
		Address: c.Args().First(), Version: c.String("version"), Split: c.String("split"), Expect: c.String("expect"),
		Fetcher: fetcher, Options: e.sourceOptions(), Progress: e.Progress,
	})
	if errors.Is(err, loader.ErrUnexpected) {
		return answerNo(err)
	}
	if err != nil {
		return e.refuseRelease(err)
	}
	return e.report(loaded, func() {
		e.Printf("Fingerprint %s is in %s.", render.ShortFingerprint(loaded.Fingerprint), loaded.Path)
	})
}
