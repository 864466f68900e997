package store

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/gild-corpus/gild/pkg/problem"
)

func readConfig(name string) (*gitconfig.Config, error) {
	data, err := readOptional(name)
	config := gitconfig.New()
	if err == nil {
		err = gitconfig.NewDecoder(bytes.NewReader(data)).Decode(config)
	}
	if err != nil {
		return nil, problem.At(problem.Place{File: name}, "cannot read git's configuration: %w", err).
			Hint("correct that file")
	}
	return config, nil
}

func (s *Store) configPath() string { return filepath.Join(s.commonDir, "config") }

// checkExtensions refuses by name the kinds of repository that gild cannot work in.
func (s *Store) checkExtensions() error {
	config, err := readConfig(s.configPath())
	if err != nil {
		return err
	}
	refuse := func(what, next string) error {
		return problem.At(problem.Place{File: s.commonDir}, "gild cannot work in %s", what).Hint("%s", next)
	}
	extensions := config.Section("extensions")
	partial := extensions.HasOption("partialclone")
	for _, remote := range config.Section("remote").Subsections {
		partial = partial || remote.Option("promisor") == "true"
	}
	switch {
	case strings.EqualFold(extensions.Option("objectformat"), "sha256"):
		return refuse("a SHA-256 repository", "import its corpus/ folder into a new repository from `gild init`")
	case strings.EqualFold(extensions.Option("refstorage"), "reftable"):
		return refuse("a repository that keeps its refs in a reftable", "run `git refs migrate --ref-format=files`")
	case partial:
		return refuse("a partial clone", "clone it again without --filter")
	}
	return nil
}

// Config returns a value of git's configuration, such as user.name: the
// repository's, else the user's, else the system's. It is "" where none is set.
func (s *Store) Config(key string) string {
	home, _ := os.UserHomeDir() // with no home, only the other files count
	files := []string{s.configPath(), filepath.Join(home, ".gitconfig"), filepath.Join(userConfigDir(), "config")}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		files = append(files[:1], global)
	}
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	for _, name := range files {
		if value := s.configValue(name, key, 0); value != "" {
			return value
		}
	}
	return ""
}

func userConfigDir() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git")
}

func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}

// maxIncludeDepth is git's own limit.
const maxIncludeDepth = 10

// configValue returns the last value of a key in a file. What the file includes comes after its own sections
// if the first include stands after the key's section, and else before them.
func (s *Store) configValue(file, key string, depth int) (value string) {
	config, err := readConfig(file)
	if err != nil || depth > maxIncludeDepth {
		return ""
	}
	name, subsection, option := splitKey(key)
	include := func(options gitconfig.Options) {
		for _, included := range options.GetAll("path") {
			value = cmp.Or(s.configValue(within(filepath.Dir(file), expandHome(included)), key, depth+1), value)
		}
	}
	for _, section := range config.Sections {
		switch {
		case section.IsName(name) && subsection != "":
			value = cmp.Or(section.Subsection(subsection).Option(option), value)
		case section.IsName(name):
			value = cmp.Or(section.Option(option), value)
		case section.IsName("include"):
			include(section.Options)
		case section.IsName("includeIf"):
			for _, conditional := range section.Subsections {
				if s.meets(conditional.Name, file) {
					include(conditional.Options)
				}
			}
		}
	}
	return value
}

// meets reports whether the condition of an includeIf in a file holds.
func (s *Store) meets(condition, file string) bool {
	test, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch test {
	case "onbranch":
		head, _ := s.rawRef("HEAD") // with no branch, it does not hold
		branch, onBranch := strings.CutPrefix(head, "ref: "+BranchPrefix)
		return onBranch && newGlob(pattern, false).matches(branch)
	case "gitdir", "gitdir/i":
		if strings.HasPrefix(pattern, "./") {
			pattern = filepath.Join(filepath.Dir(file), pattern)
		}
		if pattern = expandHome(pattern); !filepath.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		g := newGlob(filepath.ToSlash(pattern), test == "gitdir/i")
		resolved, _ := filepath.EvalSymlinks(s.gitDir) // the other spelling is tried too
		return g.matches(filepath.ToSlash(s.gitDir)) || g.matches(filepath.ToSlash(resolved))
	case "hasconfig":
		pattern, ofURL := strings.CutPrefix(pattern, "remote.*.url:")
		config, err := readConfig(s.configPath())
		return ofURL && err == nil && slices.ContainsFunc(config.Section("remote").Subsections,
			func(remote *gitconfig.Subsection) bool { return newGlob(pattern, false).matches(remote.Option("url")) })
	}
	return false
}

func (s *Store) isSet(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.Config(key)))
}

// splitKey takes "remote.origin.url" apart.
func splitKey(key string) (section, subsection, option string) {
	section, rest, _ := strings.Cut(key, ".")
	dot := strings.LastIndexByte(rest, '.')
	return section, rest[:max(dot, 0)], rest[dot+1:]
}
