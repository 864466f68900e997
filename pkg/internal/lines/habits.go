package lines

import (
	"slices"
	"strings"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

// Habits is what only some of a file's documents show, and a fix in any other should follow:
// the unit of its offsets, and Wikidata ids with no IRI.
type Habits struct {
	mutex  sync.Mutex
	unseen int
	// proven has the units that a document's anchors proved, and refuted those that another was not read in.
	proven, refuted map[text.Unit]bool
	bare, long      bool
}

// Watch has each of a corpus's documents surveyed when it is first loaded.
func Watch(c *corpus.Corpus, f format.Format) *Habits {
	h := &Habits{unseen: len(c.Entries), proven: map[text.Unit]bool{}}
	h.refuted = map[text.Unit]bool{text.Bytes: f.Passages, text.UTF16: f.Passages}
	seen := make([]sync.Once, len(c.Entries))
	for i, e := range c.Entries {
		c.Entries[i].Load = func() (*corpus.Document, error) {
			d, err := e.Load()
			if err == nil {
				seen[i].Do(func() { h.see(d) })
			}
			return d, err
		}
	}
	return h
}

func (h *Habits) see(d *corpus.Document) {
	own, last := text.Unit(d.Note(unitNote)), corpus.Span{}
	for _, m := range d.Mentions {
		last.End = max(last.End, m.End)
	}
	bare, long := hasRef(d, isBareItem), hasRef(d, isLongItem)
	counted := own.Ruler(d.Text).Count(last)
	refutes := func(unit text.Unit) bool { return own != unit && unit.Ruler(d.Text).Count(last) != counted }
	notBytes, notUTF16 := refutes(text.Bytes), refutes(text.UTF16)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unseen--
	h.proven[own] = true
	h.refuted[text.Bytes] = h.refuted[text.Bytes] || notBytes
	h.refuted[text.UTF16] = h.refuted[text.UTF16] || notUTF16
	h.bare, h.long = h.bare || bare, h.long || long
}

func hasRef(d *corpus.Document, fits func(ref string) bool) bool {
	for _, a := range d.Anchored() {
		if slices.ContainsFunc(a.Refs, fits) {
			return true
		}
	}
	return false
}

func isBareItem(ref string) bool { return Long(ref) != ref }

func isLongItem(ref string) bool { return strings.HasPrefix(ref, rdf.WD) && Short(ref, "") != ref }

// AddTo states the habits in a style, if all documents have been loaded.
func (h *Habits) AddTo(style *format.Style) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.unseen > 0 {
		return
	}
	style.BareItems = h.bare && !h.long
	for _, unit := range []text.Unit{text.Bytes, text.UTF16} {
		if h.proven[unit] && !h.refuted[unit] {
			style.Offsets = unit
		}
	}
}

// InStyle returns a corpus in which every document has the habits that a style states. The style may be nil.
func InStyle(c *corpus.Corpus, style *format.Style) *corpus.Corpus {
	if style == nil || !style.BareItems && style.Offsets == text.CodePoints {
		return c
	}
	return c.Transform(func(d *corpus.Document) (*corpus.Document, error) {
		lacksUnit := style.Offsets != text.CodePoints && d.Note(unitNote) == ""
		if !lacksUnit && (!style.BareItems || !hasRef(d, isLongItem)) {
			return d, nil
		}
		d = d.Clone()
		if lacksUnit {
			d.SetNote(unitNote, string(style.Offsets))
		}
		for _, a := range d.Anchored() {
			if style.BareItems && slices.ContainsFunc(a.Refs, isLongItem) {
				a.SetRefs(withBareItems(a.Refs)...)
			}
		}
		return d, nil
	})
}

func withBareItems(refs []string) []string {
	refs = slices.Clone(refs)
	for i, ref := range refs {
		if isLongItem(ref) {
			refs[i] = Short(ref, "")
		}
	}
	return refs
}
