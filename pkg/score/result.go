package score

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/text"
)

// Report is all that one run finds. Its JSON can be read back.
type Report struct {
	// Results are ordered by gold, then by measure, then by system.
	Results []Result `json:"results"`
	// Rankings has one entry for each gold and measure, if there are several systems.
	Rankings    []Ranking    `json:"rankings,omitempty"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	// Layer is set if only one level of mentions was scored.
	Layer    string   `json:"layer,omitempty"`
	Warnings []Caveat `json:"warnings,omitempty"`
}

// Result is one system's score on one gold standard, by one measure. Its own figures are micro averages.
type Result struct {
	System string `json:"system"`
	Gold   string `json:"gold"`
	// Fingerprint is the gold's.
	Fingerprint string `json:"fingerprint"`
	Measure     string `json:"measure"`
	NILCounted  bool   `json:"nil_counted"`
	Scores
	Macro      Macro             `json:"macro"`
	ByType     map[string]Scores `json:"by_type,omitempty"`
	BySplit    map[string]Scores `json:"by_split,omitempty"`
	Interval   *Interval         `json:"interval,omitempty"`
	MatchTypes []MatchType       `json:"match_types,omitempty"`
	Errors     []Miss            `json:"errors,omitempty"`
}

// Ratio is a share of one. It is NaN, and null in JSON, where there was nothing to count.
type Ratio float64

func undefined() Ratio { return Ratio(math.NaN()) }

// Defined reports whether there was something to count.
func (r Ratio) Defined() bool { return !math.IsNaN(float64(r)) }

// String gives three decimals, or "undefined".
func (r Ratio) String() string {
	if !r.Defined() {
		return "undefined"
	}
	return strconv.FormatFloat(float64(r), 'f', 3, 64)
}

// Cell gives six decimals for a CSV file, or "".
func (r Ratio) Cell() string {
	if !r.Defined() {
		return ""
	}
	return strconv.FormatFloat(float64(r), 'f', 6, 64)
}

// MarshalJSON writes null for a ratio that is undefined.
func (r Ratio) MarshalJSON() ([]byte, error) {
	if !r.Defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(r))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Ratio) UnmarshalJSON(data []byte) error {
	*r = undefined()
	return json.Unmarshal(data, (*float64)(r))
}

// Counts are true positives, false positives and false negatives.
type Counts struct {
	TP int `json:"tp"`
	FP int `json:"fp"`
	FN int `json:"fn"`
}

func (c Counts) plus(o Counts) Counts  { return Counts{c.TP + o.TP, c.FP + o.FP, c.FN + o.FN} }
func (c Counts) minus(o Counts) Counts { return Counts{c.TP - o.TP, c.FP - o.FP, c.FN - o.FN} }

// quotient is 0 for a zero denominator, as in neleval.
func quotient(a, b int) Ratio {
	if b == 0 {
		return 0
	}
	return Ratio(a) / Ratio(b)
}

func (c Counts) precision() Ratio { return quotient(c.TP, c.TP+c.FP) }
func (c Counts) recall() Ratio    { return quotient(c.TP, c.TP+c.FN) }
func (c Counts) f1() Ratio        { return quotient(2*c.TP, 2*c.TP+c.FP+c.FN) }

// Scores are counts with what follows from them.
type Scores struct {
	Counts
	Precision Ratio `json:"precision"`
	Recall    Ratio `json:"recall"`
	F1        Ratio `json:"f1"`
	// Undefined is set where neither side has anything that the measure counts.
	Undefined bool `json:"undefined,omitempty"`
}

func (c Counts) scores() Scores {
	if c == (Counts{}) {
		return Scores{c, undefined(), undefined(), undefined(), true}
	}
	return Scores{c, c.precision(), c.recall(), c.f1(), false}
}

// Macro holds means over documents. F1 is the mean of their F1, and not that of Precision and Recall.
type Macro struct {
	Documents int     `json:"documents"`
	TP        float64 `json:"tp"`
	FP        float64 `json:"fp"`
	FN        float64 `json:"fn"`
	Precision Ratio   `json:"precision"`
	Recall    Ratio   `json:"recall"`
	F1        Ratio   `json:"f1"`
}

// MatchType counts one of exact, exceeding, partial, invalid and missing matches.
type MatchType struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	// Share is of the gold's mentions plus the invalid ones.
	Share Ratio `json:"share"`
	// Accuracy is Correct of Linked: the matches whose gold mention has a link, and those where the system has it too.
	Linked   int   `json:"linked"`
	Correct  int   `json:"correct"`
	Accuracy Ratio `json:"accuracy"`
}

// Miss is a mistake of a system's.
type Miss struct {
	Document string `json:"document"`
	Split    string `json:"split"`
	// Kind is "missed", "spurious", "wrong_link", "wrong_span" or "wrong_type".
	Kind string `json:"kind"`
	// Gold or System is nil where that side has nothing there.
	Gold   *corpus.View `json:"gold"`
	System *corpus.View `json:"system"`
	// Sentence is around the gold's mention, or else the system's. It is empty without a text.
	Sentence text.Excerpt `json:"sentence"`
}

// Ranking orders the systems by F1 on one gold standard and measure.
type Ranking struct {
	Gold    string `json:"gold"`
	Measure string `json:"measure"`
	// Systems are in order, the best first. Ranks holds their places, which are equal for a tie.
	Systems []string `json:"systems"`
	Ranks   []int    `json:"ranks"`
	// Changed is set if two systems stand the other way round than in the report's first ranking.
	Changed bool `json:"changed"`
}
