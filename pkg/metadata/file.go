// Package metadata reads, checks and edits METADATA.yaml.
//
// An edit replaces the lines of one key and leaves all others as they are, so
// order, comments and unknown keys survive, and the bytes of a derived version
// do not depend on a YAML library's layout.
package metadata

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Name is the file's name in a version.
const Name = "METADATA.yaml"

// FormatVersion is the version of the stored form that this gild writes.
const FormatVersion = 1

// Limits past which a file is refused.
const (
	MaxSize = 1 << 20
	// maxValues bounds what aliases may expand to.
	maxValues = 100_000
)

// File is the content of a METADATA.yaml. The zero File is empty, and a nil *File reads as empty.
type File struct {
	name    string
	entries []entry
	head    string // comments before the first key
}

// entry is a top-level key with its lines.
type entry struct {
	key, spelling string
	value         any
	line          int
	// source is the key's own lines, and comment what follows its value on the first.
	source, comment string
	// after is the blank lines and comments up to the next key.
	after string
}

// Field is a key with its value. A value is a string, bool, int, float64, nil, []any or Map.
type Field struct {
	Key   string
	Value any
}

// Map is a YAML map that keeps its order.
type Map []Field

// Get returns the value of a key, or nil.
func (m Map) Get(key string) any {
	if i := slices.IndexFunc(m, func(f Field) bool { return f.Key == key }); i >= 0 {
		return m[i].Value
	}
	return nil
}

// Parse reads a file, which messages call name. It checks the syntax; Check judges the values.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, problem.At(problem.Place{File: name}, "the file is larger than 1 MiB").
			Hint("keep long texts in README.md")
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return nil, problem.At(problem.Place{File: name}, "%w", err).Hint("save it as UTF-8")
	}
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	f := &File{name: name}
	root, err := f.parseYAML(content)
	if err != nil {
		mended := quoteColons(content)
		root, _ = f.parseYAML(mended)
		if root == nil {
			return nil, err
		}
		content = mended
	}
	return f, f.split(content, root)
}

func (f *File) parseYAML(content string) (*yaml.Node, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(content))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	if err != nil {
		place, cause := problem.Place{File: f.name}, strings.TrimPrefix(err.Error(), "yaml: ")
		if m := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(cause); m != nil {
			place.Line, _ = strconv.Atoi(m[1]) // the pattern lets only digits through
			cause = m[2]
		}
		return nil, problem.At(place, "this is not valid YAML: %s", cause).
			Hint("write one `key: value` on each line, indent with spaces, and put odd values in straight quotes")
	}
	var second yaml.Node
	if decoder.Decode(&second) == nil && second.Content[0].Tag != "!!null" {
		return nil, problem.At(problem.Place{File: f.name, Line: second.Line}, "a second YAML document starts here").
			Hint("remove the `---` line")
	}
	if root := document.Content[0]; root.Kind == yaml.ScalarNode && root.Tag == "!!null" {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	} else if root.Kind != yaml.MappingNode {
		return nil, problem.At(problem.Place{File: f.name, Line: root.Line}, "expected keys with values").
			Hint("start with a line such as `corpus_name: My corpus`, with a plain space after the colon")
	}
	return document.Content[0], nil
}

// quoteColons quotes values such as `PER: NOMIN, GEO: OMAX`, which the paper
// prints bare and YAML takes for a misplaced map.
func quoteColons(content string) string {
	pattern := regexp.MustCompile(`(?m)^(\w+: +)([^\s"'\[{|>#&*][^#\n]*: [^#\n]*?) *$`)
	return pattern.ReplaceAllStringFunc(content, func(line string) string {
		m := pattern.FindStringSubmatch(line)
		return m[1] + quote(m[2])
	})
}

// split cuts the content into entries.
func (f *File) split(content string, root *yaml.Node) error {
	lines := slices.Collect(strings.Lines(content))
	end := len(lines)
	f.entries = make([]entry, len(root.Content)/2)
	budget := maxValues
	// Lines cannot be replaced one key at a time where keys share a line, are indented or share anchors.
	rewrite := root.Style&yaml.FlowStyle != 0 || root.Column > 1 || hasAlias(root) ||
		strings.ContainsAny(content, "\u0085\u2028\u2029")
	for i := len(f.entries) - 1; i >= 0; i-- {
		key, node := root.Content[2*i], root.Content[2*i+1]
		e := entry{key: CanonicalKey(key.Value), spelling: key.Value, line: key.Line, comment: node.LineComment}
		e.value = valueOf(node, isText(e.key), &budget)
		if budget < 0 {
			return problem.At(problem.Place{File: f.name, Line: key.Line}, "aliases expand to more than %d values",
				maxValues).Hint("write the values out")
		}
		e.value = unquoted(e.key, e.value)
		if rewrite {
			e.source, end = render(e.spelling, e.value, e.comment), 0
		} else {
			own := end
			for own > key.Line && isFiller(lines[own-1]) {
				own--
			}
			e.source, e.after, end = strings.Join(lines[key.Line-1:own], ""), strings.Join(lines[own:end], ""), key.Line-1
		}
		f.entries[i] = e
	}
	if len(f.entries) == 0 { // no key could follow what stands for nothing: null, ~ or a document's end
		started := false
		lines = slices.DeleteFunc(lines, func(line string) bool {
			if line == "---\n" && !started {
				started = true
				return false
			}
			rest := strings.TrimLeft(line, " ")
			return rest != "\n" && rest[0] != '#'
		})
		end = len(lines)
	}
	if !rewrite {
		f.head = strings.Join(lines[:end], "")
	}
	for i, e := range f.entries {
		if first := f.find(e.key); first < i {
			return problem.At(problem.Place{File: f.name, Line: e.line}, "%s is already set on line %d", e.key,
				f.entries[first].line).Hint("keep one of the two")
		}
	}
	return nil
}

func isFiller(line string) bool {
	return strings.TrimSpace(line) == "" || line[0] == '#' || line == "...\n" || line == "---\n"
}

func hasAlias(n *yaml.Node) bool {
	return n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasAlias)
}

// valueOf converts a node. With asText, numbers stay as they are spelt, so that version 1.10 is not 1.1.
func valueOf(n *yaml.Node, asText bool, budget *int) any {
	*budget--
	if *budget < 0 {
		return nil
	}
	switch n.Kind {
	case yaml.AliasNode:
		return valueOf(n.Alias, asText, budget)
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = valueOf(item, asText, budget)
		}
		return list
	case yaml.MappingNode:
		m := make(Map, len(n.Content)/2)
		for i := range m {
			m[i] = Field{n.Content[2*i].Value, valueOf(n.Content[2*i+1], asText, budget)}
		}
		return m
	}
	var value any
	if n.Decode(&value) == nil {
		switch value.(type) {
		case nil:
			return nil
		case bool, int, float64:
			if !asText {
				return value
			}
		}
	}
	return n.Value
}

func (f *File) find(key string) int {
	if f == nil {
		return -1
	}
	key = CanonicalKey(key)
	return slices.IndexFunc(f.entries, func(e entry) bool { return e.key == key })
}

// Clone returns a copy that can be edited.
func (f *File) Clone() *File {
	if f == nil {
		return &File{}
	}
	return &File{f.name, slices.Clone(f.entries), f.head}
}

// Bytes returns the file's content.
func (f *File) Bytes() []byte {
	if f == nil {
		return nil
	}
	data := []byte(f.head)
	for _, e := range f.entries {
		data = append(append(data, e.source...), e.after...)
	}
	return data
}

// Fields returns the keys, in their canonical spelling, and their values in the file's order.
func (f *File) Fields() Map {
	fields := Map{}
	for _, e := range f.Clone().entries {
		fields = append(fields, Field{e.key, e.value})
	}
	return fields
}

// Get returns the value of a key, or nil.
func (f *File) Get(key string) any {
	if i := f.find(key); i >= 0 {
		return f.entries[i].value
	}
	return nil
}

// Set gives a key a value, in its place or at the end; nil removes it. Beside
// the types that Field lists it takes a []string.
func (f *File) Set(key string, value any) {
	if list, ok := value.([]string); ok {
		value = anyList(list)
	}
	i := f.find(key)
	switch {
	case value == nil && i < 0:
	case value == nil:
		if i == 0 {
			f.head += f.entries[i].after
		} else {
			f.entries[i-1].after += f.entries[i].after
		}
		f.entries = slices.Delete(f.entries, i, i+1)
	case i < 0:
		if last := len(f.entries) - 1; last >= 0 {
			f.entries[last].after = strings.NewReplacer("...\n", "", "---\n", "").Replace(f.entries[last].after)
		}
		key = CanonicalKey(key)
		f.entries = append(f.entries, entry{key: key, spelling: key, value: value, source: render(key, value, "")})
	case !Equal(f.entries[i].value, value):
		e := &f.entries[i]
		e.value, e.source = value, render(e.spelling, value, e.comment)
	}
}

func anyList(list []string) []any {
	values := make([]any, len(list))
	for i, s := range list {
		values[i] = s
	}
	return values
}
