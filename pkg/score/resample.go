package score

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Resampling is the settings of intervals and tests, whose unit is the document.
type Resampling struct {
	Trials int    `json:"trials"`
	Seed   uint64 `json:"seed"`
}

// Interval holds 95% percentile bootstrap intervals of the micro averages, each as its two ends.
type Interval struct {
	Resampling
	Level     int      `json:"level"`
	Precision [2]Ratio `json:"precision"`
	Recall    [2]Ratio `json:"recall"`
	F1        [2]Ratio `json:"f1"`
}

// Comparison is a paired permutation test of two systems' micro F1.
type Comparison struct {
	Gold    string `json:"gold"`
	Measure string `json:"measure"`
	// Better is the system with the higher F1, and Difference is its lead.
	Better     string `json:"better"`
	Worse      string `json:"worse"`
	Difference Ratio  `json:"difference"`
	// P is two-sided. POneSided, in the observed direction, is what neleval reports.
	P         Ratio `json:"p"`
	POneSided Ratio `json:"p_one_sided"`
	Resampling
}

func (r Resampling) random() *rand.Rand { return rand.New(rand.NewPCG(r.Seed, 0)) }

func (r Resampling) bootstrap(documents []Counts) *Interval {
	const level = 95
	random := r.random()
	var samples [3][]Ratio
	for range r.Trials {
		var total Counts
		for range documents {
			total = total.plus(documents[random.IntN(len(documents))])
		}
		for i, value := range []Ratio{total.precision(), total.recall(), total.f1()} {
			samples[i] = append(samples[i], value)
		}
	}
	ends := func(values []Ratio) [2]Ratio {
		slices.Sort(values)
		const tail = (100 - level) / 200.0
		return [2]Ratio{percentile(values, tail), percentile(values, 1-tail)}
	}
	return &Interval{r, level, ends(samples[0]), ends(samples[1]), ends(samples[2])}
}

// percentile interpolates at rank p(n+1).
func percentile(sorted []Ratio, p float64) Ratio {
	whole, part := math.Modf(max(p*float64(len(sorted)+1)-1, 0))
	low, high := sorted[min(int(whole), len(sorted)-1)], sorted[min(int(whole)+1, len(sorted)-1)]
	return low + Ratio(part)*(high-low)
}

// permute swaps two systems' counts for each document with chance 1/2. Both lists
// are in one order of documents, and the first is that of the better system.
func (r Resampling) permute(better, worse []Counts) (twoSided, oneSided Ratio) {
	const tolerance = 1e-12
	var a, b Counts
	var differences []Counts
	for i := range better {
		a, b = a.plus(better[i]), b.plus(worse[i])
		if better[i] != worse[i] {
			differences = append(differences, better[i].minus(worse[i]))
		}
	}
	random, observed := r.random(), a.f1()-b.f1()
	ahead, apart := 0, 0
	for range r.Trials {
		var swapped Counts
		for _, d := range differences {
			if random.Uint64()&1 == 1 {
				swapped = swapped.plus(d)
			}
		}
		lead := a.minus(swapped).f1() - b.plus(swapped).f1()
		if lead >= observed-tolerance {
			ahead++
		}
		if max(lead, -lead) >= observed-tolerance {
			apart++
		}
	}
	return quotient(apart+1, r.Trials+1), quotient(ahead+1, r.Trials+1)
}
