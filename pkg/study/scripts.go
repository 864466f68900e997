package study

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
)

var (
	// shellWord finds a word of a command line, with the redirection of output that may stand before it.
	shellWord = regexp.MustCompile(`(>\s*)?("[^"]*"|'[^']*'|[^\s"';&|<>()=]+)`)
	// quotedPath finds a placeholder that the user has put in quotes.
	quotedPath = regexp.MustCompile(`"(\{(?:train|dev|test|out)\})"`)
)

// largestHashed is the size above which a file, such as a model, is known by its size and time.
const largestHashed = 16 << 20

// scriptsOf identifies the content of the programs and files that a command line names.
func scriptsOf(line string) string {
	var found string
	for _, match := range shellWord.FindAllStringSubmatch(line, -1) {
		if match[1] != "" {
			continue
		}
		word := strings.Trim(match[2], `"'`)
		if word != match[2] { // it may be a command line itself, as after sh -c
			found += scriptsOf(word)
		}
		found += contentOf(word) + contentOf(strings.ReplaceAll(word, ".", "/")+".py") // python -m
		if program, err := exec.LookPath(word); err == nil {
			found += contentOf(program)
		}
	}
	return found
}

func contentOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() > largestHashed {
		return fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
	}
	data, _ := os.ReadFile(path) // the command cannot read it either
	return corpus.ShortHash(string(data))
}
