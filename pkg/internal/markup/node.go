package markup

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Node is an element, or with no Name a text, a comment or a declaration. Methods that only read accept nil.
type Node struct {
	Name     string
	Line     int
	Parent   *Node
	Children []*Node
	// raw is the start tag or the whole text as it is spelt, and end is the end tag, if there is one.
	raw, end string
}

// New makes an empty element with attributes, given as names and values in turn. Those with no value are left out.
func New(name string, attributes ...string) *Node {
	n := &Node{Name: name, raw: "<" + name + "/>"}
	for ; len(attributes) > 1; attributes = attributes[2:] {
		n.Set(attributes[0], attributes[1])
	}
	return n
}

func (n *Node) String() string {
	var out strings.Builder
	n.Walk(func(n *Node) { out.WriteString(n.raw) }, func(n *Node) { out.WriteString(n.end) })
	return out.String()
}

// Walk visits a node and all below it, before their children and, unless leave is nil, after them.
func (n *Node) Walk(enter, leave func(*Node)) {
	enter(n)
	for _, child := range n.Children {
		child.Walk(enter, leave)
	}
	if leave != nil {
		leave(n)
	}
}

// Elements returns the child elements with a name, or for "" all.
func (n *Node) Elements(name string) (found []*Node) {
	for i := 0; n != nil && i < len(n.Children); i++ {
		if child := n.Children[i]; child.Name != "" && (name == "" || child.Name == name) {
			found = append(found, child)
		}
	}
	return found
}

// Child returns the first child element with one of some names, or nil.
func (n *Node) Child(names ...string) *Node {
	for i := 0; n != nil && i < len(n.Children); i++ {
		if slices.Contains(names, n.Children[i].Name) {
			return n.Children[i]
		}
	}
	return nil
}

// Text returns the text that stands directly in an element.
func (n *Node) Text() string {
	var out strings.Builder
	for i := 0; n != nil && i < len(n.Children); i++ {
		if raw := n.Children[i].raw; strings.HasPrefix(raw, cdata) {
			out.WriteString(strings.TrimSuffix(raw[len(cdata):], "]]>"))
		} else if !strings.HasPrefix(raw, "<") {
			out.WriteString(unescape(raw))
		}
	}
	return out.String()
}

// SetText makes a text all that an element holds, unless it holds just that. It returns the element.
func (n *Node) SetText(content string) *Node {
	if n.Text() != content {
		n.open()
		n.Children = []*Node{{raw: escape(content, "")}}
	}
	return n
}

func (n *Node) open() {
	if n.end == "" && n.Name != "" {
		n.raw, n.end = strings.TrimRight(strings.TrimSuffix(n.raw, "/>"), " ")+">", "</"+n.Name+">"
	}
}

// attribute is a name, with where it starts in the tag and where its value stands there.
type attribute struct {
	name            string
	start, from, to int
}

func (n *Node) attributes(yield func(attribute) bool) {
	if n == nil || n.Name == "" {
		return
	}
	for at := 1 + len(n.Name); ; {
		opening := strings.IndexAny(n.raw[at:], `"'`)
		if opening < 0 {
			return
		}
		from := at + opening + 1
		length := strings.IndexByte(n.raw[from:], n.raw[from-1])
		if length < 0 || !yield(attribute{strings.Trim(n.raw[at:from-1], " \t\n="), at, from, from + length}) {
			return
		}
		at = from + length + 1
	}
}

// Names returns the names of an element's attributes.
func (n *Node) Names() (names []string) {
	for a := range n.attributes {
		names = append(names, a.name)
	}
	return names
}

// Get returns the value of an attribute, or "".
func (n *Node) Get(name string) string {
	for a := range n.attributes {
		if a.name == name {
			return n.valueOf(a)
		}
	}
	return ""
}

// Attributes yields the name and the value of each attribute.
func (n *Node) Attributes(yield func(name, value string) bool) {
	for a := range n.attributes {
		if !yield(a.name, n.valueOf(a)) {
			return
		}
	}
}

func (n *Node) valueOf(a attribute) string {
	return unescape(strings.ReplaceAll(strings.ReplaceAll(n.raw[a.from:a.to], "\n", " "), "\t", " "))
}

// Set changes an attribute where it stands, adds it at the end, or for "" removes it.
func (n *Node) Set(name, value string) {
	if n.Get(name) == value {
		return
	}
	for a := range n.attributes {
		if a.name == name && value == "" {
			n.raw = n.raw[:a.start] + n.raw[a.to+1:]
			return
		} else if a.name == name {
			n.raw = n.raw[:a.from] + escape(value, n.raw[a.to:a.to+1]+"\n\t") + n.raw[a.to:]
			return
		}
	}
	end := len(strings.TrimRight(n.raw, " \n/>"))
	n.raw = n.raw[:end] + " " + name + `="` + escape(value, "\"\n\t") + `"` + n.raw[end:]
}

// Lead returns the white space before an element.
func (n *Node) Lead() string {
	if i := slices.Index(n.Parent.Children, n); i > 0 && strings.TrimSpace(n.Parent.Children[i-1].raw) == "" {
		return n.Parent.Children[i-1].raw
	}
	return ""
}

// Remove takes an element out, with the white space before it.
func (n *Node) Remove() {
	if i := slices.Index(n.Parent.Children, n); i >= 0 {
		n.Parent.Children = slices.Delete(n.Parent.Children, i-min(1, len(n.Lead())), i+1)
	}
}

// Add puts an element after a child, or for nil after the last, on a line like that one's. It returns the element.
func (n *Node) Add(child, after *Node) *Node {
	n.open()
	child.Parent = n
	for i := len(n.Children) - 1; after == nil && i >= 0; i-- {
		if n.Children[i].Name != "" {
			after = n.Children[i]
		}
	}
	if after == nil {
		n.Children = []*Node{{raw: "\n"}, child, {raw: "\n"}}
	} else {
		n.Children = slices.Insert(n.Children, slices.Index(n.Children, after)+1, &Node{raw: after.Lead()}, child)
	}
	return child
}

// Last returns the last child element with one of some names, or nil.
func (n *Node) Last(names ...string) *Node {
	for _, child := range slices.Backward(n.Children) {
		if slices.Contains(names, child.Name) {
			return child
		}
	}
	return nil
}

// Around returns what stands before one child, less its Lead, and after another, in the whole file.
func Around(first, last *Node) (head, foot string) {
	top := first
	for top.Parent != nil {
		top = top.Parent
	}
	var out strings.Builder
	top.Walk(func(n *Node) {
		if n == first {
			head = strings.TrimSuffix(out.String(), first.Lead())
		}
		out.WriteString(n.raw)
	}, func(n *Node) {
		out.WriteString(n.end)
		if n == last {
			out.Reset()
		}
	})
	return head, out.String()
}

var entities = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

// unescape leaves an & that starts no reference as it is.
func unescape(raw string) string {
	parts := strings.Split(raw, "&")
	for i := 1; i < len(parts); i++ {
		name, rest, closed := strings.Cut(parts[i], ";")
		value := entities[name]
		if digits, numeric := strings.CutPrefix(name, "#"); numeric {
			digits, hex := strings.CutPrefix(digits, "x")
			base := 10
			if hex {
				base = 16
			}
			if code, err := strconv.ParseInt(digits, base, 32); err == nil && utf8.ValidRune(rune(code)) {
				value = string(rune(code))
			}
		}
		parts[i] = "&" + parts[i]
		if closed && value != "" {
			parts[i] = value + rest
		}
	}
	return strings.Join(parts, "")
}

// escape spells a text, with a reference for each of some further characters.
func escape(content, further string) string {
	var out strings.Builder
	for _, r := range content {
		switch i := strings.IndexRune("&<>", r); {
		case i >= 0:
			out.WriteString([]string{"&amp;", "&lt;", "&gt;"}[i])
		case r < ' ' && r != '\n' && r != '\t' || r >= 0x7F && r <= 0x9F || r == '\u2028' ||
			strings.ContainsRune(further, r):
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
