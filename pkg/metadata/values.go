package metadata

import (
	"strings"

	"github.com/gild-corpus/gild/pkg/text"
)

// Text returns a key's value on one line, or "".
func (f *File) Text(key string) string { return strings.TrimSpace(Text(f.Get(key))) }

// List returns the items of a key that holds a list, or its one value.
func (f *File) List(key string) []string {
	var list []string
	for _, item := range items(f.Get(key)) {
		if s := Text(item); s != "" {
			list = append(list, s)
		}
	}
	return list
}

// IsFinal reports whether the version is meant for official evaluations.
func (f *File) IsFinal() bool {
	final, _ := boolOf(f.Get(Final))
	return final
}

// MayPassOnText is false where text_redistributable is set to anything but true.
func (f *File) MayPassOnText() bool {
	allowed, _ := boolOf(f.Get(TextRedistributable))
	return allowed || f.Get(TextRedistributable) == nil
}

// Tokenization returns how the corpus's text is cut into tokens.
func (f *File) Tokenization() text.Tokenization {
	if strings.EqualFold(f.Text(Tokenization), string(text.Whitespace)) {
		return text.Whitespace
	}
	return text.Unicode
}

// KnowledgeBase returns the name of the knowledge base, and its version if that is stated apart.
func (f *File) KnowledgeBase() (name, version string) {
	if m, ok := f.Get(KnowledgeBase).(Map); ok {
		return Text(m.Get("name")), Text(m.Get("version"))
	}
	return f.Text(KnowledgeBase), ""
}

// Person is a person or an organisation.
type Person struct {
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
}

// ParsePerson reads "Name <mail>" or "Name".
func ParsePerson(s string) Person {
	name, email, _ := strings.Cut(s, "<")
	return Person{strings.TrimSpace(name), strings.Trim(email, "> ")}
}

func (p Person) String() string {
	if p.Email == "" {
		return p.Name
	}
	return p.Name + " <" + p.Email + ">"
}

// Creators returns the corpus's makers. One string is cut at its commas; the items of a list are not.
func (f *File) Creators() []Person {
	values := items(f.Get(Creator))
	if s, ok := f.Get(Creator).(string); ok {
		values = anyList(strings.Split(s, ","))
	}
	var people []Person
	for _, v := range values {
		p := ParsePerson(Text(v))
		if m, ok := v.(Map); ok {
			p = Person{Text(m.Get("name")), Text(m.Get("email"))}
		}
		if p.Name != "" {
			people = append(people, p)
		}
	}
	return people
}
