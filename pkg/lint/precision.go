package lint

// Precision estimates the share of a rule's findings that are real, from the samples in
// fixtures/lint/judged.tsv. It adds one right and one wrong to each, since many are tiny.
func Precision(rule string) float64 {
	sample := map[string][2]float64{
		"anchor-mismatch": {15, 15}, "fragment-mismatch": {1, 1}, "context-length": {2, 2}, "missing-context": {1, 1},
		"two-anchors": {1, 1}, "name-split": {18, 19}, "name-whole": {24, 30}, "crossing": {1, 1}, "adjacent": {1, 30},
		"inside-word": {18, 19}, "edge-space": {5, 5}, "edge-punctuation": {3, 3}, "unmarked-repeat": {15, 17},
		"unmarked-name": {23, 30}, "unmarked-form": {26, 30}, "linked-and-nil": {1, 1}, "entity-spelling": {2, 2},
		"two-links":  {4, 4},
		"redirected": {10, 10}, "nil-has-entry": {1, 1}, "no-noun": {1, 1}, "unmarked-proper-noun": {11, 30},
	}[rule]
	return (sample[0] + 1) / (sample[1] + 2)
}
