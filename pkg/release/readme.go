package release

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

// madeByGild ends a README that gild has made, with a hash of the rest, so that an edit shows.
const madeByGild = "<!-- Made by gild from METADATA.yaml, and made anew for each release unless it is edited. "

func signed(readme []byte) []byte {
	return fmt.Appendf(slices.Clip(readme), "%s%s -->\n", madeByGild, corpus.ShortHash(string(readme)))
}

// isWrittenByHand is false for a README that is missing, or that gild wrote and nobody has changed.
func isWrittenByHand(readme []byte) bool {
	body, _, _ := bytes.Cut(readme, []byte(madeByGild))
	return len(bytes.TrimSpace(readme)) > 0 && string(readme) != repo.StubReadme && !bytes.Equal(readme, signed(body))
}

const noTextSection = "\n## The text is not included\n\ncorpus/ has offsets, links and a hash of each text. With your own copy of the texts, spaced in any way,\n" +
	"`gild hydrate ARCHIVE --text YOUR_COPY -o FOLDER` rebuilds this version and proves its fingerprint.\n"

// hydratedReadme is the README of a release whose text is back.
func hydratedReadme(readme []byte) []byte {
	if isWrittenByHand(readme) {
		return readme
	}
	body, _, _ := bytes.Cut(readme, []byte(madeByGild))
	return signed(bytes.Replace(body, []byte(noTextSection), nil, 1))
}

// card returns the release's README, given the version's own, with the front matter of a dataset if it is one.
func (p *Plan) card(r *Release, own []byte) []byte {
	byHand := isWrittenByHand(own)
	if !byHand {
		own, _, _ = bytes.Cut(p.readme(r), []byte(madeByGild))
	}
	if r.dataset != nil {
		own = export.WithCard(own, r.Citation.SPDX(), *r.dataset)
	}
	if byHand {
		return own
	}
	return signed(own)
}

// readme describes a corpus whose maintainer has not.
func (p *Plan) readme(r *Release) []byte {
	c := r.Citation
	out := fmt.Appendf(nil, "# %s, %s\n\n", text.Markdown(c.Title), text.Markdown(c.Version))
	for paragraph := range strings.SplitSeq(c.Description, "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if paragraph != "" {
			out = fmt.Appendf(out, "%s\n\n", text.Markdown(paragraph))
		}
	}
	out = fmt.Appendf(out, "An entity-linking corpus by %s. METADATA.yaml describes it, corpus/ holds one NIF file for each document,\n"+
		"and CHANGES.md lists what has changed.\n\n", text.Markdown(cite.ListNames(c.Creators)))
	out = append(out, text.MarkdownHead("lrrrrr", "Split", "Documents", "Mentions", "Linked", "NIL", "Unlinked")...)
	for _, split := range slices.SortedFunc(maps.Keys(r.Summary.Splits), corpus.CompareSplits) {
		s := r.Summary.Splits[split]
		cells := []string{text.Markdown(split)}
		for _, n := range []int{s.Documents, s.Mentions, s.Linked, s.NIL, s.Unlinked} {
			cells = append(cells, strconv.Itoa(n))
		}
		out = append(out, text.MarkdownRow(cells...)...)
	}
	out = append(out, '\n')
	for _, fact := range [][2]string{
		{"Licence", c.License}, {"Language", r.Meta.Text(metadata.Language)},
		{"Knowledge base", r.Meta.Text(metadata.KnowledgeBase)},
		{"Annotation style", r.Meta.Text(metadata.AnnotationStyle)},
		{"Annotators per document", r.Meta.Text(metadata.AnnotatorsPerDocument)},
		{"Agreement (Fleiss' kappa)", r.Meta.Text(metadata.AnnotatorAgreement)}, {"Parent", c.Parent},
		{"Takes in", strings.Join(c.Considers, ", ")},
		{"Final, for official evaluations", map[bool]string{true: "yes", false: "no"}[r.Meta.IsFinal()]},
	} {
		if fact[1] != "" {
			out = fmt.Appendf(out, "- %s: %s\n", fact[0], text.Markdown(fact[1]))
		}
	}
	if p.NoText {
		out = append(out, noTextSection...)
	}
	return signed(fmt.Appendf(out,
		"\n## How to cite\n\n%s\n\n`gild verify` checks the fingerprint, and `b3sum -c B3SUMS` the files.\n\n",
		text.Markdown(c.Sentence())))
}
