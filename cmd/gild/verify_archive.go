package main

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/text"
)

// verifyArchive checks each release in a folder or archive. It needs no repository.
func (e *env) verifyArchive(c *cli.Context, name string) error {
	archives, err := release.Open(name, nil)
	if _, missing := os.Stat(name); missing != nil {
		return err
	} else if err != nil {
		return answerNo(err)
	}
	verdicts, ok := make([]release.Verdict, len(archives)), true
	for i, a := range archives {
		if verdicts[i], err = a.Verify(c.Context); err != nil {
			return err
		}
		ok = ok && verdicts[i].OK
		e.Progress("verifying", i+1, len(archives))
	}
	err = e.report(map[string]any{"ok": ok, "releases": verdicts}, func() {
		for _, v := range verdicts {
			e.printReleaseVerdict(v)
		}
	})
	if err == nil && !ok {
		return errNo
	}
	return err
}

func (e *env) printReleaseVerdict(v release.Verdict) {
	if !v.OK {
		e.Printf("%s %s", render.Red("FAILED"), v.Name)
		for _, fault := range slices.Concat(v.Damage, v.Flaws) {
			e.Printf("  %s", fault)
		}
		return
	}
	e.Printf("%s %s: %s, fingerprint %s", render.Green("ok"), v.Name, render.DescribeCounts(v.Counts), v.Fingerprint)
	switch {
	case v.Proven:
		e.Printf("  Layout and metadata are valid, %s match, and the fingerprint is the one that it states.",
			text.Count(v.Checksums, "checksum"))
	case v.NoText:
		e.Printf("  Layout and metadata are valid, and %s match. It has no text: `gild hydrate` proves the fingerprint.", text.Count(v.Checksums, "checksum"))
	case v.Checksums > 0:
		e.Printf("  Layout and metadata are valid, and %s match. It states no fingerprint to compare with.",
			text.Count(v.Checksums, "checksum"))
	default:
		e.Printf("  Layout and metadata are valid. It has no checksums, and states no fingerprint to compare with.")
	}
}
