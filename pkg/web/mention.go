package web

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/text"
)

// mention is a mention as pages show it. All of a document's words reach a page
// through mentionOf, excerptOf or markUp, which is how they are left out.
type mention struct {
	corpus.Span
	ID, Words string
	// Class gives its colour and outline, and Tag says the same in words.
	Class, Tag string
	// State is "NIL", "unlinked" or "non-entity", and "" for a link.
	State string
	Coref bool
	// Flagged is set if lint has a finding on it.
	Flagged bool
	Links   []link
	Types   []string
	NILs    []string
}

func mentionOf(v corpus.View, noText bool) *mention {
	m := &mention{Span: v.Span, ID: mentionID(v.Span), Coref: v.Coref, Class: "h0"}
	for _, ref := range v.Links {
		m.Links = append(m.Links, knowledgeBaseLink(ref))
	}
	for _, t := range v.Types {
		m.Types = append(m.Types, typeLabel(t))
	}
	m.Types = slices.Compact(m.Types)
	if len(m.Types) > 0 {
		m.Class = hueOf(v.Types[0])
	}
	if !noText {
		m.Words = v.Text
		for _, name := range entitiesOf(corpus.View{NILs: v.NILs}, noText) {
			m.NILs = append(m.NILs, name.label())
		}
	}
	tags := slices.Clone(m.Types[:min(len(m.Types), 1)])
	if len(v.Links) == 0 {
		m.State = v.Target()
		m.Class += " " + strings.ToLower(m.State)
	}
	if v.NIL || v.NonEntity {
		tags = append(tags, m.State)
	}
	if v.Coref {
		tags, m.Class = append(tags, "coref"), m.Class+" coref"
	}
	if len(tags) == 0 {
		tags = []string{map[bool]string{true: "link", false: "?"}[len(v.Links) > 0]}
	}
	m.Tag = shortened(strings.Join(tags, " · "), 32)
	return m
}

// typeLabel returns the last part of a type's IRI.
func typeLabel(t string) string {
	if last := t[strings.LastIndexAny(t, "/#")+1:]; last != "" && strings.Contains(t, "://") {
		return last
	}
	return t
}

// hueOf returns the class of a type's colour, which is the same in every document.
func hueOf(entityType string) string {
	const hues = 8
	usual := []string{"PER", "ORG", "GEO"}
	if i := slices.IndexFunc(usual, func(key string) bool { return metadata.TypeMatches(key, entityType) }); i >= 0 {
		return "h" + strconv.Itoa(1+i)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(typeLabel(entityType))) // a hash takes all that it is given
	return "h" + strconv.Itoa(1+len(usual)+int(hash.Sum32()%uint32(hues-len(usual))))
}

// excerpt is a span in its sentence.
type excerpt struct {
	text.Excerpt
	Class, Language string
}

// excerptWidth is how many characters are shown on each side of a span.
const excerptWidth = 90

// excerptOf returns nil where there is no text to show.
func excerptOf(d *corpus.Document, s corpus.Span, class, language string, noText bool) *excerpt {
	if noText || d.NoText {
		return nil
	}
	return &excerpt{d.Text.Excerpt(s, excerptWidth), class, language}
}
