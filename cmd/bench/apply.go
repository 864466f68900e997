package main

import (
	"fmt"
	"io"
)

// apply measures the memory for a table of a million rows.
func (b *bench) apply() {
	const rows = 1_000_000
	folder, table := b.repository(aidaSize), b.path("fixes.csv")
	measure := func(what string, row func(n int) string) {
		check(writeFile(table, func(w io.Writer) {
			_, _ = io.WriteString(w, "doc,start,end,link\n") // writeFile reports a failed write
			for n := range rows {
				_, _ = io.WriteString(w, row(n))
			}
		}))
		took := b.run(folder, "gild", "apply", table, "--skip-bad", "--dry-run")
		share("peak memory of `apply`, a million rows "+what, "the file", took.peak, sizeOf(table), 20)
	}
	measure("that are the same", func(int) string { return "1,0,3,Q1\n" })
	measure("that are bad", func(int) string { return "x,0,3,Q1\n" })
	measure("that each add a mention", func(n int) string {
		return fmt.Sprintf("%d,%d,%d,Q1\n", n%aidaSize, n/aidaSize, n/aidaSize+3)
	})
}
