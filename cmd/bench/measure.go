package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// cost is what some commands took together: their time, and the highest peak of memory.
type cost struct {
	time time.Duration
	peak int64
}

func (c cost) plus(o cost) cost { return cost{c.time + o.time, max(c.peak, o.peak)} }

// bench runs commands in folders below dir. A command that fails ends the run, through check.
type bench struct {
	dir, gild string
	documents int
	runs      int
	made      map[string]bool
}

type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) command(folder string, args ...string) *exec.Cmd {
	if args[0] == "gild" {
		args = slices.Concat([]string{b.gild}, args[1:])
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = b.path(folder)
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.org",
		"GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.org",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+b.path("gitconfig"), "DVC_NO_ANALYTICS=1")
	return cmd
}

// head keeps the start of what is written to it. More would count towards the next child's peak memory.
type head struct{ strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	const kept = 1 << 16
	h.Builder.Write(data[:min(len(data), kept-h.Len())])
	return len(data), nil
}

// run times a command whose output is thrown away. Exit code 1 is an answer, not a failure, only for lint.
func (b *bench) run(folder string, args ...string) cost {
	cmd, stderr := b.command(folder, args...), new(head)
	cmd.Stderr = stderr
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil && (!slices.Contains(args, "lint") || cmd.ProcessState.ExitCode() != 1) {
		check(fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, stderr))
	}
	if *processor {
		took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return cost{took, peakMemory(cmd.ProcessState)}
}

func (b *bench) output(folder string, args ...string) string {
	out, err := b.command(folder, args...).Output()
	if err != nil {
		check(fmt.Errorf("%s: %w", strings.Join(args, " "), err))
	}
	return string(out)
}

// medians takes turns among the sides, so that a busy moment hits all alike, and returns each one's median.
func medians(runs int, sides ...func() cost) []cost {
	samples := make([][]cost, len(sides))
	for range runs {
		for i, side := range sides {
			samples[i] = append(samples[i], side())
		}
	}
	result := make([]cost, len(sides))
	for i, s := range samples {
		slices.SortFunc(s, func(a, b cost) int { return int(a.time - b.time) })
		result[i] = s[len(s)/2]
	}
	return result
}

// once makes a file or folder the first time that it is asked for, and returns its name.
func (b *bench) once(name string, create func()) string {
	if !b.made[name] {
		b.fresh(name)
		create()
		b.made[name] = true
	}
	return name
}

func (b *bench) fresh(name string) { check(os.RemoveAll(b.path(name))) }

func sizeOf(path string) (total int64) {
	check(filepath.Walk(path, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}

// has reports whether a peer can be run, and says so if not.
func (b *bench) has(args ...string) bool {
	err := b.command(".", args...).Run()
	if err != nil {
		fmt.Printf("| (`%s` cannot be run, so its row is left out) |\n", strings.Join(args, " "))
	}
	return err == nil
}

// exists reports whether an input is there, and says so if not.
func exists(path string) bool {
	_, err := os.Stat(path)
	if err != nil {
		fmt.Printf("| (%s is missing, so its row is left out) |\n", path)
	}
	return err == nil
}

func show(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// row prints gild's cost beside a peer's, and whether their ratio is within the bound.
func row(work, peer string, ours, theirs cost, bound float64) {
	ratio := ours.time.Seconds() / theirs.time.Seconds()
	fmt.Printf("| %s | %s | %d MB | %s | %s | %.3g | %.3g | %s |\n", work, show(ours.time), ours.peak>>20, peer,
		show(theirs.time), ratio, bound, verdict(ratio <= bound))
}

// share prints a size as a share of another.
func share(what, whole string, ours, theirs int64, bound float64) {
	ratio := float64(ours) / float64(theirs)
	fmt.Printf("| %s | | %d MB | %s | %d MB | %.3g | %.3g | %s |\n", what, ours>>20, whole, theirs>>20, ratio, bound,
		verdict(ratio <= bound))
}

func verdict(holds bool) string {
	if holds {
		return "holds"
	}
	return "**missed**"
}
