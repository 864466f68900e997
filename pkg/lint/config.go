package lint

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// ConfigName is the file in a version that switches rules and silences findings.
const ConfigName = "lint.yaml"

// maxConfigSize is the size in bytes past which that file is refused.
const maxConfigSize = 16 << 20

// On switches a rule on: at its own severity, or as a warning if it is off by default.
const On Severity = "on"

// Config says which rules run, and which findings have been judged. The zero Config has the defaults.
type Config struct {
	severities map[string]Severity
	silenced   map[string]bool
}

// Severity returns the severity that a rule has under c.
func (c Config) Severity(rule Rule) Severity { return cmp.Or(c.severities[rule.Name], rule.Severity) }

func (c Config) groupOff(group Group) bool {
	return !slices.ContainsFunc(Rules(), func(rule Rule) bool { return rule.Group == group && c.Severity(rule) != Off })
}

func (c Config) with(rule string, severity Severity) Config {
	severities := map[string]Severity{}
	maps.Copy(severities, c.severities)
	severities[rule] = severity
	return Config{severities, c.silenced}
}

// Switch returns c with a severity for the named rules or groups; "all" names every rule.
// A group's name does not switch on those of its rules that are off by default.
func (c Config) Switch(to Severity, names ...string) (Config, error) {
	for _, name := range names {
		rules, err := named(name)
		if err != nil {
			return c, err
		}
		for _, rule := range rules {
			if name == string(rule.Group) && rule.Severity == Off && to != Off {
				continue
			}
			severity := to
			if to == On {
				options := []Severity{c.Severity(rule), rule.Severity, Warning}
				severity = options[slices.IndexFunc(options, func(s Severity) bool { return s != Off })]
			}
			c = c.with(rule.Name, severity)
		}
	}
	return c, nil
}

// Only returns c with the named rules or groups on, and all others off.
func (c Config) Only(names ...string) (Config, error) {
	on, err := c.Switch(On, names...)
	if err != nil {
		return c, err
	}
	for _, rule := range Rules() {
		if !slices.ContainsFunc(names, rule.answersTo) {
			on = on.with(rule.Name, Off)
		}
	}
	return on, nil
}

func (rule Rule) answersTo(name string) bool {
	return name == rule.Name || name == string(rule.Group) || name == "all"
}

func named(name string) ([]Rule, *problem.Error) {
	var rules []Rule
	var known []string
	for _, rule := range Rules() {
		known = append(known, rule.Name, string(rule.Group))
		if rule.answersTo(name) {
			rules = append(rules, rule)
		}
	}
	if len(rules) > 0 {
		return rules, nil
	}
	err := problem.New("there is no rule or group %q", name).Hint("`gild lint --list` lists them")
	if meant := problem.Nearest(name, known); meant != "" {
		return nil, err.Hint("did you mean %s?", meant)
	}
	return nil, err
}

func placeOf(n *yaml.Node) problem.Place { return problem.Place{File: ConfigName, Line: n.Line} }

// configRoot returns the file's top map, with its comments.
func configRoot(data []byte) (*yaml.Node, error) {
	file := problem.Place{File: ConfigName}
	if len(data) > maxConfigSize {
		return nil, problem.At(file, "it is larger than %d MiB", maxConfigSize>>20).
			Hint("switch a rule off instead of silencing all its findings")
	}
	content, _, err := text.Decode(data)
	var document yaml.Node
	if err == nil {
		err = yaml.Unmarshal([]byte(content), &document)
	}
	switch {
	case err != nil:
		return nil, problem.At(file, "%w", err).Hint("correct the YAML")
	case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		return &yaml.Node{Kind: yaml.MappingNode, HeadComment: comments(content)}, nil
	case document.Content[0].Kind != yaml.MappingNode:
		return nil, problem.At(file, "it is not a map").Hint("its keys are rules and silenced")
	}
	root := document.Content[0]
	root.HeadComment = strings.TrimSpace(document.HeadComment + "\n" + root.HeadComment)
	root.FootComment = strings.TrimSpace(root.FootComment + "\n" + document.FootComment)
	return root, nil
}

func comments(content string) string {
	lines := slices.DeleteFunc(strings.Split(content, "\n"),
		func(line string) bool { return !strings.HasPrefix(line, "#") })
	return strings.Join(lines, "\n")
}

// ParseConfig reads a lint.yaml. A rule's own line wins over its group's, wherever it stands.
func ParseConfig(data []byte) (Config, error) {
	root, err := configRoot(data)
	if err != nil {
		return Config{}, err
	}
	c := Config{silenced: map[string]bool{}}
	for pair := range slices.Chunk(root.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.Value != "rules" && key.Value != "silenced":
			err = problem.At(placeOf(key), "%q is no key of this file", key.Value).Hint("its keys are rules and silenced")
		case value.Tag == "!!null":
		case value.Kind != yaml.MappingNode:
			err = problem.At(placeOf(key), "%s is not a map", key.Value).
				Hint("write one `name: value` on each line below it")
		case key.Value == "rules":
			c, err = c.withRules(value)
		default:
			for entry := range slices.Chunk(value.Content, 2) {
				c.silenced[entry[0].Value] = true
			}
		}
		if err != nil {
			return Config{}, err
		}
	}
	return c, nil
}

func (c Config) withRules(rules *yaml.Node) (Config, error) {
	pairs := slices.Collect(slices.Chunk(rules.Content, 2))
	breadth := map[string]int{}
	for _, pair := range pairs {
		matched, err := named(pair[0].Value)
		if err != nil {
			err.Place = placeOf(pair[0])
			return c, err
		}
		breadth[pair[0].Value] = len(matched)
	}
	slices.SortStableFunc(pairs, func(a, b []*yaml.Node) int { return breadth[b[0].Value] - breadth[a[0].Value] })
	spellings := map[string]Severity{"error": Error, "warning": Warning, "warn": Warning, "on": On, "true": On,
		"yes": On, "off": Off, "false": Off, "no": Off}
	for _, pair := range pairs {
		severity, ok := spellings[strings.ToLower(pair[1].Value)]
		if !ok {
			return c, problem.At(placeOf(pair[1]), "%s cannot be %q", pair[0].Value, pair[1].Value).
				Hint("write error, warning, on or off")
		}
		c, _ = c.Switch(severity, pair[0].Value) // the name was checked above
	}
	return c, nil
}

// Silence returns a lint.yaml that also silences these findings, each with a line that says what it was.
func Silence(data []byte, findings []Finding, reason string) ([]byte, error) {
	config, err := ParseConfig(data)
	if err != nil {
		return nil, err
	}
	root, err := configRoot(data)
	if err != nil {
		return nil, err
	}
	list := &yaml.Node{}
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value == "silenced" {
			list = pair[1]
		}
	}
	scalar := func(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }
	if list.Kind == 0 {
		root.Content = append(root.Content, scalar("silenced"), list)
	}
	root.Style, list.Kind, list.Tag, list.Value, list.Style = 0, yaml.MappingNode, "", "", 0
	for _, f := range findings {
		note := strings.TrimSpace(f.Rule + " " + f.Name().String())
		if f.Sentence != nil {
			note += " " + f.Span.String() // and not the words, which a release without text must not carry
		}
		if reason != "" {
			note += "; " + text.OneLine(reason)
		}
		if !config.silenced[f.ID] {
			config.silenced[f.ID], list.Content = true, append(list.Content, scalar(f.ID), scalar(note))
		}
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = cmp.Or(encoder.Encode(root), encoder.Close())
	return out.Bytes(), err
}
