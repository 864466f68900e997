package store

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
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
		if value := configValue(name, key, 0); value != "" {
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

func configValue(file, key string, depth int) string {
	config, err := readConfig(file)
	if err != nil || depth > maxIncludeDepth {
		return ""
	}
	section, subsection, option := splitKey(key)
	value := config.Section(section).Option(option)
	if subsection != "" {
		value = config.Section(section).Subsection(subsection).Option(option)
	}
	for _, included := range config.Section("include").OptionAll("path") {
		value = cmp.Or(value, configValue(within(filepath.Dir(file), expandHome(included)), key, depth+1))
	}
	return value
}

// splitKey takes "remote.origin.url" apart.
func splitKey(key string) (section, subsection, option string) {
	section, rest, _ := strings.Cut(key, ".")
	dot := strings.LastIndexByte(rest, '.')
	return section, rest[:max(dot, 0)], rest[dot+1:]
}
