package main

import (
	"fmt"
	"strconv"
)

// linear is the bound on a ratio where the work is ten times as much. It allows for sorting and for noise.
const linear = 12

// memoryCap is the most that an import may hold.
const memoryCap = 2 << 30

func (b *bench) growth() {
	small, large := func() cost {
		return b.importInto("small", b.documents)
	}, func() cost { return b.importInto("scratch", 10*b.documents) }
	imports := medians(b.runs, small, large)
	settle()
	inBoth := func(runs int, args ...string) []cost {
		return medians(runs, b.timed("small", args...), b.timed("scratch", args...))
	}
	statuses, exports := inBoth(b.quickRuns(), "gild", "status"), inBoth(b.runs, "gild", "export", "v1", "-o", "-")
	b.fresh("small")
	row("`import` and `commit`, ten times large", "large", imports[1], imports[0], linear)
	share("their peak memory", "the cap", imports[1].peak, memoryCap, 1)
	row("`status`, ten times large", "large", statuses[1], statuses[0], linear)
	row("`export`, ten times large", "large", exports[1], exports[0], linear)

	b.importInto("scratch", 100)
	var commits, logs [2]cost
	versions := 1
	for i, goal := range []int{100, 1000} {
		commit := func() cost {
			versions++
			return b.commitChange("scratch", "gild", "commit", "-m", "Fix", "--tag", "v"+strconv.Itoa(versions))()
		}
		for versions < goal-b.quickRuns() {
			commit()
		}
		commits[i] = medians(b.quickRuns(), commit)[0]
		logs[i] = medians(b.runs, b.timed("scratch", "gild", "log", "--all"))[0]
	}
	row("`log --all`, 1,000 versions", "100 versions", logs[1], logs[0], linear)
	row("`commit --tag`, 1,000 versions", "100 versions", commits[1], commits[0], 2)
	b.fresh("scratch")
}

func (b *bench) million() {
	const documents = 1_000_000
	took := b.importInto("scratch", documents)
	share("peak memory of `import` and `commit`, a million documents", "the cap", took.peak, memoryCap, 1)
	alone := func(work string, c cost) {
		fmt.Printf("| %s, a million documents | %s | %d MB |\n", work, show(c.time), c.peak>>20)
	}
	alone(fmt.Sprintf("`import` and `commit` of %.1f GB", float64(sizeOf(b.corpus(documents)))/1e9), took)
	alone("`status`", b.run("scratch", "gild", "status"))
	alone("`commit` of one document", b.commitChange("scratch", "gild", "commit", "-m", "Fix")())
	alone("`diff` of one document", b.run("scratch", "gild", "diff", "HEAD~1", "HEAD"))
	b.fresh("scratch")
}
