package main

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/release"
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
		e.progress("verifying", i+1, len(archives))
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
		e.printf("%s %s", red("FAILED"), v.Name)
		for _, fault := range slices.Concat(v.Damage, v.Flaws) {
			e.printf("  %s", fault)
		}
		return
	}
	e.printf("%s %s: %s, fingerprint %s", green("ok"), v.Name, describeCounts(v.Counts), v.Fingerprint)
	switch {
	case v.Proven:
		e.printf("  Layout and metadata are valid, %s match, and the fingerprint is the one that it states.", count(v.Checksums, "checksum"))
	case v.NoText:
		e.printf("  Layout and metadata are valid, and %s match. It has no text: `gild hydrate` proves the fingerprint.", count(v.Checksums, "checksum"))
	case v.Checksums > 0:
		e.printf("  Layout and metadata are valid, and %s match. It states no fingerprint to compare with.", count(v.Checksums, "checksum"))
	default:
		e.printf("  Layout and metadata are valid. It has no checksums, and states no fingerprint to compare with.")
	}
}
