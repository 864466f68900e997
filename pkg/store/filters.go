package store

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// attributeRule is a line of .gitattributes.
type attributeRule struct {
	pattern
	settings []string
}

// attributes finds the files whose bytes git would convert on their way in or out, which gild does not do.
type attributes struct {
	*Store
	macros  map[string][]string
	folders map[string][]attributeRule
	// overriding holds the rules of .git/info/attributes.
	overriding []attributeRule
	// drivers says which filters have a program. git passes over the others.
	drivers map[string]bool
}

func (s *Store) newAttributes() *attributes {
	a := &attributes{Store: s, macros: map[string][]string{}, drivers: map[string]bool{}}
	a.folders = map[string][]attributeRule{".": slices.Concat(a.read(s.userFile("core.attributesfile", "attributes"), ""),
		a.read(s.workPath(".gitattributes"), ""))}
	a.overriding = a.read(filepath.Join(s.commonDir, "info", "attributes"), "")
	return a
}

// read returns the rules of a file that bear on conversion.
func (a *attributes) read(file, prefix string) []attributeRule {
	var rules []attributeRule
	for _, line := range ruleLines(file) {
		line = strings.TrimSpace(line)
		words := strings.Fields(line)
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			name, _ := strconv.Unquote(quoted) // it has just been read
			words = append([]string{name}, strings.Fields(line[len(quoted):])...)
		}
		if len(words) < 2 || strings.HasPrefix(line, "#") {
			continue
		}
		var settings []string
		for _, word := range words[1:] {
			if slices.Contains(converting, attributeName(word)) {
				settings = append(settings, word)
			}
			settings = append(settings, a.macros[word]...)
		}
		if macro, isMacro := strings.CutPrefix(words[0], "[attr]"); isMacro {
			a.macros[macro] = settings
		} else if settings != nil {
			rules = append(rules, attributeRule{newPattern(words[0], prefix, a.isSet("core.ignorecase")), settings})
		}
	}
	return rules
}

var converting = []string{"filter", "working-tree-encoding"}

func attributeName(setting string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(setting, "-!"), "=")
	return name
}

func (a *attributes) rulesIn(folder string) []attributeRule {
	rules, known := a.folders[folder]
	if !known {
		rules = slices.Concat(a.rulesIn(path.Dir(folder)), a.read(a.workPath(folder+"/.gitattributes"), folder+"/"))
		a.folders[folder] = rules
	}
	return rules
}

// conversion returns the setting by which git converts a file, or "".
func (a *attributes) conversion(file string) string {
	last := map[string]string{}
	for _, rule := range slices.Concat(a.rulesIn(path.Dir(file)), a.overriding) {
		if !rule.negated && rule.names(file, false) {
			for _, setting := range rule.settings {
				last[attributeName(setting)] = setting
			}
		}
	}
	if _, driver, set := strings.Cut(last["filter"], "="); set && a.hasProgram(driver) {
		return last["filter"]
	}
	if _, encoding, set := strings.Cut(last["working-tree-encoding"], "="); set && !strings.EqualFold(encoding, "UTF-8") {
		return last["working-tree-encoding"]
	}
	return ""
}

func (a *attributes) hasProgram(driver string) bool {
	has, known := a.drivers[driver]
	if !known {
		key := "filter." + driver + "."
		has = a.Config(key+"clean")+a.Config(key+"smudge")+a.Config(key+"process") != "" || a.isSet(key+"required")
		a.drivers[driver] = has
	}
	return has
}

// CheckUnfiltered refuses to record the last Snapshot if git would pass one of its changed files through a filter.
func (s *Store) CheckUnfiltered() error {
	seen := s.sighting.Load()
	if seen == nil || len(seen.differing) == 0 {
		return nil
	}
	a := s.newAttributes()
	for _, e := range seen.differing {
		if i, tracked := findEntry(seen.index, e.Path); tracked && seen.index[i].ID == e.ID || !e.Mode.IsFile() {
			continue
		}
		if setting := a.conversion(e.Path); setting != "" {
			return problem.At(problem.Place{File: e.Path}, "git converts this file (%s), and gild does not", setting).
				Hint("nothing has changed; stage it with `git add`, then run the command again")
		}
	}
	return nil
}

// checkUnconverted refuses to write working files that git would convert.
func (s *Store) checkUnconverted(changes []Change) error {
	a := s.newAttributes()
	for _, c := range changes {
		if c.Old == c.New || !c.New.Mode.IsFile() {
			continue
		}
		if setting := a.conversion(c.New.Path); setting != "" {
			return problem.At(problem.Place{File: c.New.Path}, "git converts this file (%s), and gild does not", setting).
				Hint("nothing has changed; do this step with git, or take the setting out of .gitattributes")
		}
	}
	return nil
}
