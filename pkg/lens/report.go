package lens

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/metadata"
)

// Report says what a lens changed, dropped and could not decide. A nil *Report takes no notes.
type Report struct {
	Counts map[string]int `json:"counts"`
	Items  []Item         `json:"items,omitempty"`
	// CountOnly leaves Items empty.
	CountOnly bool `json:"-"`
}

// Item is one thing that happened to a mention of the parent.
type Item struct {
	What     string `json:"what"`
	Document string `json:"document"`
	corpus.Span
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	// Review marks what the lens could not decide, or decided on weak grounds.
	Review bool `json:"review,omitempty"`
}

// DropText takes out the words, and the detail, which quotes others.
func (i *Item) DropText() { i.Text, i.Detail = "", "" }

// Count adds to a count.
func (r *Report) Count(what string, n int) {
	if r == nil || n == 0 {
		return
	}
	if r.Counts == nil {
		r.Counts = map[string]int{}
	}
	r.Counts[what] += n
}

// Note counts and lists what happened to a mention of d.
func (r *Report) Note(what string, d *corpus.Document, m corpus.Mention, detail string) {
	r.note(what, d, m, detail, false)
}

// doubt is Note for what a person should look at.
func (r *Report) doubt(what string, d *corpus.Document, m corpus.Mention, detail string) {
	r.note(what, d, m, detail, true)
}

func (r *Report) note(what string, d *corpus.Document, m corpus.Mention, detail string, review bool) {
	r.Count(what, 1)
	if r != nil && !r.CountOnly {
		r.Items = append(r.Items,
			Item{what, d.String(), m.Span, strings.Clone(d.Surface(m)), strings.Clone(detail), review})
	}
}

// NewReport returns the report to which those on the parent's documents are added.
func (l *Lens) NewReport() Report {
	report := Report{Counts: map[string]int{}}
	report.Add(Report{Counts: l.Totals})
	return report
}

// Add takes in the report on further documents.
func (r *Report) Add(other Report) {
	for what, n := range other.Counts {
		r.Count(what, n)
	}
	r.Items = append(r.Items, other.Items...)
}

// FingerprintURN starts the parent_corpus_url of a derived version.
const FingerprintURN = "urn:blake3:"

// Metadata returns what is true of the result without looking at it: the
// parent's metadata, less what belongs to the parent's publication and lineage.
func (l *Lens) Metadata(parent *metadata.File) *metadata.File {
	meta := parent.Clone()
	for _, key := range append(slices.Clone(metadata.PublicationKeys), metadata.ParentCorpusURL,
		metadata.ConsidersCorpusURL, metadata.Derivation) {
		meta.Set(key, nil)
	}
	if l.Describe != nil {
		l.Describe(meta)
	}
	return meta
}

// agreementOf is the key of the derivation block that names the version on which annotator_agreement was measured.
const agreementOf = "annotator_agreement_of"

func derivationOf(meta *metadata.File) metadata.Map {
	block, _ := meta.Get(metadata.Derivation).(metadata.Map)
	return block
}

// RecordedStep returns the name of the step that made a version, or "" if it is not derived.
func RecordedStep(meta *metadata.File) string { return metadata.Text(derivationOf(meta).Get("name")) }

// Derivation returns the derived version's whole METADATA.yaml.
func (l *Lens) Derivation(parent *metadata.File, parentFingerprint string, report Report) *metadata.File {
	block := metadata.Map{{Key: "name", Value: l.Name}, {Key: "lens", Value: l.Kind},
		{Key: "algorithm", Value: l.Algorithm}}
	if len(l.Settings) > 0 {
		block = append(block, metadata.Field{Key: "settings", Value: l.Settings})
	}
	block = append(block, metadata.Field{Key: "parent_fingerprint", Value: parentFingerprint})
	if parent.Get(metadata.AnnotatorAgreement) != nil {
		block = append(block, metadata.Field{Key: agreementOf,
			Value: cmp.Or(metadata.Text(derivationOf(parent).Get(agreementOf)), FingerprintURN+parentFingerprint)})
	}
	var inputs, changes metadata.Map
	for _, path := range slices.Sorted(maps.Keys(l.Inputs)) {
		sum := blake3.Sum256(l.Inputs[path])
		inputs = append(inputs, metadata.Field{Key: path, Value: hex.EncodeToString(sum[:])})
	}
	if len(inputs) > 0 {
		block = append(block, metadata.Field{Key: "inputs", Value: inputs})
	}
	for _, what := range slices.Sorted(maps.Keys(report.Counts)) {
		changes = append(changes, metadata.Field{Key: what, Value: report.Counts[what]})
	}
	meta := l.Metadata(parent)
	meta.Set(metadata.ParentCorpusURL, FingerprintURN+parentFingerprint)
	meta.Set(metadata.Derivation, append(block, metadata.Field{Key: "changes", Value: changes}))
	return meta
}

// RecordedCounts returns the counts of changes in a derived version's metadata.
func RecordedCounts(meta *metadata.File) map[string]int {
	changes, _ := derivationOf(meta).Get("changes").(metadata.Map)
	counts := map[string]int{}
	for _, f := range changes {
		counts[f.Key], _ = f.Value.(int)
	}
	return counts
}
