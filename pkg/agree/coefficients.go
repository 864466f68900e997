package agree

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// Pair is the agreement of two annotators, on the items of the documents that both have.
type Pair struct {
	A         string   `json:"a"`
	B         string   `json:"b"`
	Documents int      `json:"documents"`
	Items     int      `json:"items"`
	Cohen     *float64 `json:"cohen_kappa"`
	Undefined string   `json:"undefined,omitempty"`
	// F1 takes one's marked items for the gold of the other's. It is nil if neither marked any.
	F1 *float64 `json:"f1"`
}

// Interval is a 95% percentile bootstrap interval of Fleiss' kappa.
type Interval struct {
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	Resamples int     `json:"resamples"`
	// Over is what was drawn: "documents", or "items" if there are few documents.
	Over string `json:"over"`
}

// maxResamples is the size of the largest bootstrap.
const maxResamples = 100_000

// fewDocuments is the number below which drawing documents gives too few different samples.
const fewDocuments = 10

// unmarked is the number of the category of that name.
const unmarked = 0

// cluster is what some items that are drawn together add to Fleiss' kappa.
type cluster struct {
	items int
	// agreement sums, over the items, the share of pairs of raters that agree.
	agreement float64
	shares    []share
}

// share sums, over the items, the share of raters that chose a category.
type share struct {
	category int
	sum      float64
}

type pairTally struct {
	documents, items, same, bothMarked int
	a, b                               map[int]int
}

// tally holds all that the coefficients need, and not the items.
type tally struct {
	byItem   bool
	numbers  map[string]int
	clusters []cluster
	// values counts the ratings of each category, and coincidences sums the diagonal of Krippendorff's matrix.
	values       map[int]int
	coincidences float64
	pairs        map[[2]int]*pairTally
}

func newTally(byItem bool) *tally {
	return &tally{byItem: byItem, numbers: map[string]int{"": unmarked}, values: map[int]int{},
		pairs: map[[2]int]*pairTally{}}
}

func (t *tally) number(c category) int {
	n, ok := t.numbers[c.key]
	if !ok {
		n = len(t.numbers)
		t.numbers[strings.Clone(c.key)] = n
	}
	return n
}

func (t *tally) add(r *ratings) {
	rows := make([][]int, len(r.rows))
	for i, row := range r.rows {
		rows[i] = make([]int, len(row))
		for j, c := range row {
			rows[i][j] = t.number(c)
		}
	}
	size := max(1, len(rows))
	if t.byItem {
		size = 1
	}
	for part := range slices.Chunk(rows, size) {
		t.addCluster(part, len(r.raters))
	}
	for a := range r.raters {
		for b := a + 1; b < len(r.raters); b++ {
			t.addPair([2]int{r.raters[a], r.raters[b]}, rows, a, b)
		}
	}
}

func (t *tally) addCluster(rows [][]int, raters int) {
	counts, agreeing := map[int]int{}, 0 // ordered pairs of raters
	for _, row := range rows {
		for j, c := range row {
			counts[c]++
			for _, other := range row[:j] {
				if other == c {
					agreeing += 2
				}
			}
		}
	}
	c := cluster{items: len(rows), agreement: float64(agreeing) / float64(raters*(raters-1))}
	for _, category := range slices.Sorted(maps.Keys(counts)) {
		c.shares = append(c.shares, share{category, float64(counts[category]) / float64(raters)})
		t.values[category] += counts[category]
	}
	t.clusters, t.coincidences = append(t.clusters, c), t.coincidences+float64(agreeing)/float64(raters-1)
}

func (t *tally) addPair(who [2]int, rows [][]int, a, b int) {
	p := t.pairs[who]
	if p == nil {
		p = &pairTally{a: map[int]int{}, b: map[int]int{}}
		t.pairs[who] = p
	}
	p.documents, p.items = p.documents+1, p.items+len(rows)
	for _, row := range rows {
		p.a[row[a]]++
		p.b[row[b]]++
		if row[a] == row[b] {
			p.same++
			if row[a] != unmarked {
				p.bothMarked++
			}
		}
	}
}

// fleiss returns kappa and the observed agreement for the clusters, each taken as often as weight says. sums is scratch space.
func (t *tally) fleiss(weight func(cluster int) int, sums []float64) (kappa, observed float64, defined bool) {
	clear(sums)
	items := 0.0
	for i := range t.clusters {
		if c, w := &t.clusters[i], float64(weight(i)); w > 0 {
			items, observed = items+w*float64(c.items), observed+w*c.agreement
			for _, s := range c.shares {
				sums[s.category] += w * s.sum
			}
		}
	}
	chance, used := 0.0, 0
	for _, sum := range sums {
		chance += (sum / items) * (sum / items)
		if sum > 0 {
			used++
		}
	}
	observed /= items
	return (observed - chance) / (1 - chance), observed, used > 1
}

const oneCategory = "every item got the same category from everyone, so chance alone would agree fully"

func (t *tally) fill(r *Result) {
	r.Categories = len(t.values)
	for _, c := range t.clusters {
		r.Items += c.items
	}
	kappa, observed, defined := t.fleiss(func(int) int { return 1 }, make([]float64, len(t.numbers)))
	switch {
	case r.Documents.Compared == 0:
		r.Undefined = "no two annotators have a document in common, by id or by text"
	case r.Items == 0:
		r.Undefined = "there are no items: nobody marked anything in the shared documents"
	case !defined:
		r.Undefined, r.Observed = oneCategory, &observed
	default:
		n, squares := 0, 0
		for _, count := range t.values {
			n, squares = n+count, squares+count*count
		}
		alpha := 1 - float64(n-1)*(float64(n)-t.coincidences)/float64(n*n-squares)
		r.Fleiss, r.Observed, r.Alpha = &kappa, &observed, &alpha
	}
	for _, who := range slices.SortedFunc(maps.Keys(t.pairs),
		func(x, y [2]int) int { return cmp.Or(x[0]-y[0], x[1]-y[1]) }) {
		r.Pairs = append(r.Pairs, t.pairs[who].pair(r.Names[who[0]], r.Names[who[1]]))
	}
}

func (p *pairTally) pair(a, b string) Pair {
	pair, chance := Pair{A: a, B: b, Documents: p.documents, Items: p.items}, 0
	for category, n := range p.a {
		chance += n * p.b[category]
	}
	switch all := p.items * p.items; {
	case all == 0:
		pair.Undefined = "they share no item"
	case chance == all:
		pair.Undefined = "both gave every item the same category"
	default:
		pair.Cohen = new(float64(p.same*p.items-chance) / float64(all-chance))
	}
	if marked := 2*p.items - p.a[unmarked] - p.b[unmarked]; marked > 0 {
		pair.F1 = new(2 * float64(p.bothMarked) / float64(marked))
	}
	return pair
}

// bootstrap draws whole documents, since the items of one are not independent. A sample with no kappa is passed over.
func (t *tally) bootstrap(ctx context.Context, opts Options) (*Interval, error) {
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	weights, sums := make([]int, len(t.clusters)), make([]float64, len(t.numbers))
	var kappas []float64
	for i := 0; i < opts.Resamples && ctx.Err() == nil; i++ {
		clear(weights)
		for range weights {
			weights[random.IntN(len(weights))]++
		}
		if kappa, _, defined := t.fleiss(func(i int) int { return weights[i] }, sums); defined {
			kappas = append(kappas, kappa)
		}
	}
	if len(kappas) == 0 || len(t.clusters) < 2 {
		return nil, ctx.Err()
	}
	slices.Sort(kappas)
	at := func(quantile float64) float64 { return kappas[int(math.Round(quantile*float64(len(kappas)-1)))] }
	interval := &Interval{Low: at(0.025), High: at(0.975), Resamples: len(kappas), Over: "documents"}
	if t.byItem {
		interval.Over = "items"
	}
	return interval, ctx.Err()
}
