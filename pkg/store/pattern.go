package store

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/format/tree"
)

// glob is one of git's wildcard patterns. git compares bytes, so each byte stands as the character of its number.
type glob struct{ expression *regexp.Regexp }

// newGlob translates a pattern. One that is malformed matches nothing, as with git.
func newGlob(pattern string, fold bool) glob {
	var out strings.Builder
	// git cuts off the start that has no wildcard before it looks for **, so ** counts there too.
	firstWild := strings.IndexAny(pattern, `*?[\`)
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; c {
		case '?':
			out.WriteString("[^/]")
		case '*':
			rest := strings.TrimLeft(pattern[i:], "*")
			deep := len(pattern)-len(rest) > i+1 && (i == firstWild || pattern[i-1] == '/')
			i = len(pattern) - len(rest) - 1
			switch {
			case deep && rest == "":
				out.WriteString(".*")
			case deep && rest[0] == '/':
				out.WriteString("(?:.*/)?")
				i++
			default:
				out.WriteString("[^/]*")
			}
		case '[':
			class, length := readClass(pattern[i+1:])
			if class == "" {
				return glob{}
			}
			out.WriteString(class)
			i += length
		case '\\':
			i++
			if i == len(pattern) {
				return glob{}
			}
			fmt.Fprintf(&out, `\x%02x`, pattern[i])
		default:
			fmt.Fprintf(&out, `\x%02x`, c)
		}
	}
	flags := "(?s)"
	if fold {
		flags = "(?si)"
	}
	expression, _ := regexp.Compile(flags + "^" + out.String() + "$") // nil for one that is too large
	return glob{expression}
}

var namedClass = regexp.MustCompile(`^\[:[^\]]*:\]`)

// readClass translates what follows a [, and returns its length with the ]. The class is "" if nothing can match it.
func readClass(s string) (class string, length int) {
	var members [256]bool
	i, previous := 0, -1
	negated := strings.HasPrefix(s, "!") || strings.HasPrefix(s, "^")
	if negated {
		i++
	}
	literal := func() int { // reads s[i], which may be escaped
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		return int(s[i])
	}
	for first := i; i < len(s) && (s[i] != ']' || i == first); i++ {
		switch named := namedClass.FindString(s[i:]); {
		case named != "":
			test, err := regexp.Compile("[" + named + "]")
			if err != nil {
				return "", 0
			}
			for c := range 128 {
				members[c] = members[c] || test.MatchString(string(rune(c)))
			}
			i, previous = i+len(named)-1, -1
		case s[i] == '-' && previous >= 0 && i+1 < len(s) && s[i+1] != ']':
			i++
			for c, last := previous, literal(); c <= last; c++ {
				members[c] = true
			}
			previous = -1
		default:
			previous = literal()
			members[previous] = true
		}
	}
	var listed []byte
	for c, member := range members {
		if c == '/' { // no class matches it
			member = negated
		}
		if member {
			listed = fmt.Appendf(listed, `\x%02x`, c)
		}
	}
	switch {
	case i == len(s) || listed == nil:
		return "", 0
	case negated:
		return "[^" + string(listed) + "]", i + 1
	}
	return "[" + string(listed) + "]", i + 1
}

func (g glob) matches(name string) bool {
	characters := make([]rune, len(name))
	for i := range len(name) {
		characters[i] = rune(name[i])
	}
	return g.expression != nil && g.expression.MatchString(string(characters))
}

// pattern is the part of a line of .gitignore or .gitattributes that names files.
type pattern struct {
	glob
	// prefix is the folder of its file: "" or "a/b/".
	prefix                         string
	negated, anchored, onlyFolders bool
}

func newPattern(written, prefix string, fold bool) pattern {
	p := pattern{prefix: prefix}
	written, p.negated = strings.CutPrefix(written, "!")
	written, p.onlyFolders = strings.CutSuffix(written, "/")
	p.anchored = strings.Contains(written, "/")
	p.glob = newGlob(strings.TrimPrefix(written, "/"), fold)
	return p
}

// names takes a path that lies below the pattern's folder.
func (p pattern) names(file string, isFolder bool) bool {
	if p.onlyFolders && !isFolder {
		return false
	}
	if p.anchored {
		return p.matches(file[len(p.prefix):])
	}
	return p.matches(path.Base(file))
}

// ruleLines returns the lines of a file of patterns, less comments.
func ruleLines(file string) []string {
	data, _ := os.ReadFile(file) // like git, go on without a file that cannot be read
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// ignores gives the patterns that hold in a folder. They are read only if an untracked file turns up.
type ignores func() []pattern

// userFile returns the file that a key of the configuration names, or else the usual one.
func (s *Store) userFile(key, usual string) string {
	if name := s.Config(key); name != "" {
		return within(s.root, expandHome(name))
	}
	return filepath.Join(userConfigDir(), usual)
}

func (w *walker) globalIgnores() []pattern {
	return append(w.readIgnores(w.userFile("core.excludesfile", "ignore"), ""),
		w.readIgnores(filepath.Join(w.commonDir, "info", "exclude"), "")...)
}

func (w *walker) ignoresIn(prefix string, inherited ignores) ignores {
	return sync.OnceValue(func() []pattern {
		file := w.workPath(prefix + ".gitignore")
		if now, _ := stampOf(file); !Mode(now[stampMode]).IsFile() { // git follows no link here
			return inherited()
		}
		return slices.Concat(inherited(), w.readIgnores(file, prefix))
	})
}

func (w *walker) readIgnores(file, prefix string) []pattern {
	var patterns []pattern
	for _, line := range ruleLines(file) {
		trimmed := strings.TrimRight(line, " ")
		if escapes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); escapes%2 == 1 && trimmed != line {
			trimmed += " "
		}
		patterns = append(patterns, newPattern(trimmed, prefix, w.foldsCase()))
	}
	return patterns
}

// hold reports whether the last pattern that names a path ignores it.
func (patterns ignores) hold(file string, isFolder bool) bool {
	for _, p := range slices.Backward(patterns()) {
		if p.names(file, isFolder) {
			return !p.negated
		}
	}
	return false
}

// mayHoldDocuments reports whether a folder is looked into whatever the rules say.
// Hidden ones, such as an editor's backups, are not.
func mayHoldDocuments(folder string) bool {
	return strings.HasPrefix(folder+"/", tree.Folder+"/") && !strings.Contains(folder, "/.")
}

// isCorpusFile reports whether a file is part of the corpus, which no rule leaves out of a version.
func isCorpusFile(file string) bool {
	role, _ := tree.Classify(file)
	return role != tree.UserFile && mayHoldDocuments(path.Dir(file))
}
