package bioc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/jsonl"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
	"github.com/gild-corpus/gild/pkg/internal/standoff"
	"github.com/gild-corpus/gild/pkg/problem"
)

// JSON is BioC JSON. Its documents are held as the elements that they would be in XML.
var JSON = format.Format{
	Name: "bioc-json", Summary: "BioC JSON", Extensions: []string{".json"}, Read: readJSON, Write: writeJSON,
	Offsets: true, Passages: true,
	Detect: func(_, head string) int {
		if strings.HasPrefix(strings.TrimSpace(head), "{") && strings.Contains(head, `"passages"`) &&
			strings.Contains(head, `"infons"`) {
			return 96
		}
		return 0
	},
}

// shapeAttribute keeps the object that an element was, with null for each member that the element holds.
// On an infon it keeps a value that is no string.
const shapeAttribute = "json"

// members lists what each kind of object has, in the order of the XML. Those that end in s are lists, but for infons.
// An @ marks an attribute, and a # a number.
var members = map[string][]string{
	"document":   {"id", "infons", "passages", "annotations", "relations"},
	"passage":    {"infons", "#offset", "text", "sentences", "annotations", "relations"},
	"sentence":   {"infons", "#offset", "text", "annotations", "relations"},
	"annotation": {"@id", "infons", "locations", "text"},
	"location":   {"@#offset", "@#length"},
	"relation":   {"@id", "infons", "nodes"},
	"node":       {"@refid", "@role"},
}

// object is a JSON object whose members keep their order.
type object struct {
	keys   []string
	values map[string]string
}

// objectOf reads valid JSON. What is no object has no members.
func objectOf(value string) object {
	o := object{values: map[string]string{}}
	for key, member := range jsonl.Members(value) {
		o.set(key, member)
	}
	return o
}

func (o *object) set(key, value string) {
	if _, known := o.values[key]; !known {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

func (o object) String() string {
	spelt := make([]string, len(o.keys))
	for i, key := range o.keys {
		spelt[i] = jsonl.Quote(key) + ":" + o.values[key]
	}
	return "{" + strings.Join(spelt, ",") + "}"
}

func elementOf(name, value string) *markup.Node {
	element, o := markup.New(name), objectOf(value)
	for _, member := range members[name] {
		key := strings.TrimLeft(member, "@#")
		value, stated := o.values[key]
		switch {
		case !stated || value == "null":
			continue
		case member[0] == '@':
			element.Set(key, jsonl.Unquote(value))
		case key == "infons":
			for key, value := range jsonl.Members(value) {
				n := element.Add(markup.New("infon", "key", key).SetText(jsonl.Unquote(value)), nil)
				if value[0] != '"' {
					n.Set(shapeAttribute, value)
				}
			}
		case strings.HasSuffix(key, "s"):
			for _, item := range jsonl.Elements(value) {
				element.Add(elementOf(strings.TrimSuffix(key, "s"), item), nil)
			}
		default:
			element.Add(markup.New(key).SetText(jsonl.Unquote(value)), nil)
		}
		o.set(key, "0")
	}
	element.Set(shapeAttribute, o.String())
	return element
}

// valueOf is the inverse of elementOf.
func valueOf(element *markup.Node) string {
	o, own := objectOf(element.Get(shapeAttribute)), element.Get(shapeAttribute) != ""
	for _, member := range members[element.Name] {
		key := strings.TrimLeft(member, "@#")
		value := cmp.Or(element.Get(key), element.Child(key).Text())
		switch _, isNumber := lines.Number(strings.TrimSpace(value)); {
		case key == "infons":
			infons := objectOf("")
			for _, n := range element.Elements("infon") {
				infons.set(n.Get("key"), jsonl.Quote(n.Text()))
				if stated := n.Get(shapeAttribute); stated != "" && jsonl.Unquote(stated) == n.Text() {
					infons.set(n.Get("key"), stated)
				}
			}
			value = infons.String()
		case strings.HasSuffix(key, "s"):
			var items []string
			for _, child := range element.Elements(strings.TrimSuffix(key, "s")) {
				items = append(items, valueOf(child))
			}
			value = "[" + strings.Join(items, ",") + "]"
		case !isNumber || !strings.Contains(member, "#"):
			value = jsonl.Quote(value)
		}
		if !own || o.values[key] == "0" || !slices.Contains([]string{`""`, "[]", "{}"}, value) {
			o.set(key, value)
		}
	}
	return o.String()
}

var (
	indented = regexp.MustCompile(`\A\s*\{\r?\n([ \t]+)`)
	spaced   = regexp.MustCompile(`\A\s*\{\s*"[^"]*": `)
	// documentKeys are those of a collection's list, in the standard and in the answers of PubTator 3.
	documentKeys = []string{"documents", "PubTator3"}
)

func listKey(collection object) string {
	return documentKeys[max(0, slices.IndexFunc(documentKeys,
		func(key string) bool { return collection.values[key] != "" }))]
}

func readJSON(_ context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	shelf := &standoff.Shelf{Options: opts}
	for _, f := range files {
		content, err := standoff.ReadText(f, opts.Warnings)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(content), new(json.RawMessage)); err != nil {
			return nil, problem.At(problem.Place{File: f.Name}, "this is not one JSON object: %w", err).
				Hint(`BioC JSON is one collection, with its "documents" in a list`)
		}
		collection := objectOf(jsonl.Restyle(content, format.Style{}))
		for _, value := range jsonl.Elements(collection.values[listKey(collection)]) {
			element := elementOf("document", value)
			if err := shelf.Add(dialect, f, element.Child("id").Text(), element, nil); err != nil {
				return nil, err
			}
		}
		collection.set(listKey(collection), "[]")
		shelf.Style = styleOf(content)
		shelf.Style.Head = []string{collection.String()}
	}
	return shelf.Done(), nil
}

func styleOf(content string) format.Style {
	style := format.Style{CRLF: strings.Contains(content, "\r\n"),
		ASCII: strings.Contains(content, `\u`) && len([]rune(content)) == len(content)}
	if found := indented.FindStringSubmatch(content); found != nil {
		style.Indent = found[1]
	} else if spaced.MatchString(content) {
		style.Separator = ", "
	}
	if strings.HasSuffix(content, "\n") {
		style.Ending = 1
	}
	return style
}

func writeJSON(ctx context.Context, w io.Writer, c *corpus.Corpus, opts format.WriteOptions) error {
	var documents []string
	if err := each(ctx, c, opts, func(root *markup.Node) { documents = append(documents, valueOf(root)) }); err != nil {
		return err
	}
	style := format.Style{Head: []string{`{"source":"gild","date":"","key":"","infons":{}}`}, Indent: "  ", Ending: 1}
	if opts.Style != nil && len(opts.Style.Head) == 1 {
		style = *opts.Style
	}
	collection := objectOf(style.Head[0])
	collection.set(listKey(collection), "["+strings.Join(documents, ",")+"]")
	content := jsonl.Restyle(collection.String(), style)
	if style.Indent != "" {
		var out bytes.Buffer
		if err := json.Indent(&out, []byte(content), "", style.Indent); err != nil {
			return err
		}
		content = out.String()
	}
	_, err := w.Write(lines.Joined(strings.Split(content, "\n"), style))
	return err
}
