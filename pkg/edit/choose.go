package edit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Choice says which mentions, or which words of a text, an edit is for. All parts that are set must fit.
//
// A choice by Link or Type alone means all that fit. Any other that fits
// several places is refused with an *Ambiguous, unless All or Nth is set.
type Choice struct {
	// Documents are ids or split/ids; with none, the whole corpus is searched.
	Documents []string
	Words     string
	Link      *Pattern
	Type      string
	At        *At
	// Nth picks from the places that fit, counting from 1.
	Nth []int
	All bool
}

// At is a span, or with an End of -1, only its start.
type At corpus.Span

// ParseAt reads "14" or "14-20".
func ParseAt(typed string) (*At, error) {
	begin, end, both := strings.Cut(strings.NewReplacer(",", "-", ":", "-", "–", "-").Replace(typed), "-")
	b, beginErr := strconv.ParseUint(begin, 10, 31)
	e, endErr := strconv.ParseUint(end, 10, 31)
	switch {
	case beginErr != nil || both && endErr != nil:
		return nil, problem.New("%q is no offset or span", typed).Hint("write 14, or 14-20")
	case !both:
		return &At{Begin: int(b), End: -1}, nil
	}
	return &At{Begin: int(b), End: int(e)}, nil
}

func (at *At) fits(s corpus.Span) bool {
	return at == nil || at.Begin == s.Begin && (at.End < 0 || at.End == s.End)
}

// Place is somewhere that a choice fits.
type Place struct {
	Document corpus.Name
	Span     corpus.Span
	Excerpt  text.Excerpt
	// Target says in short what the mention there is linked to; it is "" if there is none.
	Target string
}

// listedPlaces is how many places an Ambiguous holds.
const listedPlaces = 40

// Ambiguous is the error for a choice that fits several places.
type Ambiguous struct {
	Count int
	// Places holds the first of them, in the order that Choice.Nth counts in.
	Places []Place
}

func (a *Ambiguous) Error() string {
	return fmt.Sprintf("%d places fit, and nothing was changed", a.Count)
}

// found is the places that fit in one document.
type found struct {
	entry corpus.Entry
	// whole and partial are the spans that cut no word in two, and those that do.
	whole, partial []corpus.Span
	// similar is words that the user may have meant.
	similar string
}

// find returns the places that a choice means, by document. Words within other
// words count only where no whole words fit. With inText, words need be no mention.
func (c Choice) find(ctx context.Context, all *corpus.Corpus, inText bool) ([]found, error) {
	entries, err := c.entries(all)
	if err != nil {
		return nil, err
	}
	var list []found
	var similar string
	anyWhole := false
	err = corpus.Map(ctx, entries, func(e corpus.Entry) (found, error) {
		f := found{entry: e}
		d, err := e.Load()
		if err == nil && inText {
			c.searchText(d, &f)
		} else if err == nil {
			c.searchMentions(d, &f)
		}
		return f, err
	}, func(f found) error {
		anyWhole = anyWhole || len(f.whole) > 0
		if len(f.whole)+len(f.partial) > 0 {
			list = append(list, f)
		} else if similar == "" {
			similar = f.similar
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(list) == 0 {
		return nil, c.nothingFits(inText, similar)
	}
	for i := 0; !anyWhole && i < len(list); i++ {
		list[i].whole = list[i].partial
	}
	return c.pick(slices.DeleteFunc(list, func(f found) bool { return len(f.whole) == 0 }))
}

func (c Choice) entries(all *corpus.Corpus) ([]corpus.Entry, error) {
	if len(c.Documents) == 0 {
		return all.Entries, nil
	}
	named := map[corpus.Name]bool{}
	for _, name := range c.Documents {
		e, err := all.Find(name)
		if err != nil {
			return nil, err
		}
		named[e.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(all.Entries), func(e corpus.Entry) bool { return !named[e.Name] }), nil
}

func (c Choice) searchText(d *corpus.Document, f *found) {
	if c.Words == "" && c.At != nil && c.At.End >= 0 {
		f.whole = []corpus.Span{corpus.Span(*c.At)}
	}
	for _, s := range occurrences(d.Text, c.Words) {
		if c.At.fits(s) && isWhole(d.Text, s) {
			f.whole = append(f.whole, s)
		} else if c.At.fits(s) {
			f.partial = append(f.partial, s)
		}
	}
	if len(f.whole)+len(f.partial) > 0 || c.Words == "" {
		return
	}
	if spans := occurrences(text.New(strings.ToLower(d.Text.String())), strings.ToLower(c.Words)); len(spans) > 0 {
		f.similar = fmt.Sprintf("document %s has %q at %s", d.Name, d.Words(spans[0]), spans[0])
	}
}

func (c Choice) searchMentions(d *corpus.Document, f *found) {
	lower := strings.ToLower(c.Words)
	for _, m := range d.Mentions {
		if c.At.fits(m.Span) && (c.Words == "" || hasWords(d, m, c.Words)) &&
			slices.ContainsFunc(m.Annotations, c.annotationTest(d)) {
			f.whole = append(f.whole, m.Span)
		} else if f.similar == "" && lower != "" && strings.Contains(strings.ToLower(d.Surface(m)), lower) {
			f.similar = fmt.Sprintf("document %s has %q at %s: %s", d.Name, d.Surface(m), m.Span, d.View(m).Target())
		}
	}
}

// hasWords reports whether a mention has these words, in the text or as its stated anchor.
func hasWords(d *corpus.Document, m corpus.Mention, words string) bool {
	return SameWords(d.Surface(m), words) || slices.ContainsFunc(m.Annotations, func(a corpus.Annotation) bool {
		return slices.ContainsFunc(a.Anchors(), func(anchor string) bool { return SameWords(anchor, words) })
	})
}

// annotationTest returns the test for the annotations of d that Link and Type fit.
func (c Choice) annotationTest(d *corpus.Document) func(corpus.Annotation) bool {
	return func(a corpus.Annotation) bool {
		return (c.Link == nil || c.Link.matchesAnnotation(d, a)) &&
			(c.Type == "" || slices.ContainsFunc(d.Types(a), c.isType))
	}
}

// isType takes a type in full or with its prefix, or by the last part of its name. PER, ORG and LOC stand for the usual names.
func (c Choice) isType(t string) bool {
	if slices.Contains([]string{"PER", "ORG", "LOC", "GEO"}, c.Type) && strings.Contains(t, ":") {
		return metadata.TypeMatches(c.Type, t)
	}
	return c.Type == t || c.Type == corpus.Display(t) || c.Type == t[strings.LastIndexAny(t, "/#")+1:]
}

func (c Choice) nothingFits(inText bool, similar string) error {
	parts := []string{map[bool]string{true: "no text", false: "no mention"}[inText]}
	if len(c.Documents) > 0 {
		parts = append(parts, "in document "+strings.Join(c.Documents, ", "))
	}
	var wanted []string
	if c.Words != "" {
		wanted = append(wanted, fmt.Sprintf("the words %q", c.Words))
	}
	if c.Link != nil {
		wanted = append(wanted, "the link "+c.Link.target.spelt(corpus.Display))
	}
	if c.Type != "" {
		wanted = append(wanted, "the type "+c.Type)
	}
	if c.At != nil && c.At.End < 0 {
		wanted = append(wanted, "the start "+strconv.Itoa(c.At.Begin))
	} else if c.At != nil {
		wanted = append(wanted, "the span "+corpus.Span(*c.At).String())
	}
	err := problem.New("there is %s",
		strings.TrimSuffix(strings.Join(parts, " ")+" with "+strings.Join(wanted, " and "), " with "))
	if similar != "" {
		return err.Hint("%s", similar)
	}
	return err.Hint("`gild show --doc ID` shows a document's text and mentions")
}

// pick applies Nth, or refuses a choice that is ambiguous.
func (c Choice) pick(list []found) ([]found, error) {
	total := 0
	for _, f := range list {
		total += len(f.whole)
	}
	if i := slices.IndexFunc(c.Nth, func(n int) bool { return n < 1 || n > total }); i >= 0 {
		return nil, problem.New("there is no place %d: the choice fits %d", c.Nth[i], total).Hint("--nth counts from 1")
	}
	if len(c.Nth) == 0 {
		if byMeaning := c.Words == "" && c.At == nil && (c.Link != nil || c.Type != ""); total == 1 || c.All || byMeaning {
			return list, nil
		}
		return nil, ambiguous(list, total)
	}
	n := 0
	for i := range list {
		list[i].whole = slices.DeleteFunc(list[i].whole, func(corpus.Span) bool {
			n++
			return !slices.Contains(c.Nth, n)
		})
	}
	return slices.DeleteFunc(list, func(f found) bool { return len(f.whole) == 0 }), nil
}

func ambiguous(list []found, total int) error {
	const width = 40
	a := &Ambiguous{Count: total}
	for i := 0; i < len(list) && len(a.Places) < listedPlaces; i++ {
		d, err := list[i].entry.Load()
		if err != nil {
			return err
		}
		for _, s := range list[i].whole[:min(len(list[i].whole), listedPlaces-len(a.Places))] {
			p := Place{Document: d.Name, Span: s, Excerpt: d.Text.Excerpt(s, width)}
			if j, ok := d.Find(s); ok {
				p.Target, p.Excerpt.Words = d.View(d.Mentions[j]).Target(), text.OneLine(d.Surface(d.Mentions[j]))
			}
			a.Places = append(a.Places, p)
		}
	}
	return problem.New("%w", a).Hint("choose with --nth N, or take them all with --all")
}
