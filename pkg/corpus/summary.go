package corpus

import (
	"bytes"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/blake3"
)

// Counts says how much a corpus holds. Each span counts once, under the first
// kind that fits, and Mentions is the sum of Linked, NIL and Unlinked.
type Counts struct {
	Documents int `json:"documents"`
	Mentions  int `json:"mentions"`
	Linked    int `json:"linked"`
	NIL       int `json:"nil"`
	Unlinked  int `json:"unlinked"`
	NonEntity int `json:"non_entity"`
}

// Add adds o to c.
func (c *Counts) Add(o Counts) {
	*c = Counts{c.Documents + o.Documents, c.Mentions + o.Mentions, c.Linked + o.Linked, c.NIL + o.NIL,
		c.Unlinked + o.Unlinked, c.NonEntity + o.NonEntity}
}

// Counts counts the mentions of d.
func (d *Document) Counts() Counts {
	var kinds [NonEntity + 1]int
	for _, m := range d.Mentions {
		kinds[d.KindOf(m)]++
	}
	return Counts{1, len(d.Mentions) - kinds[NonEntity], kinds[Linked], kinds[NIL], kinds[Unlinked], kinds[NonEntity]}
}

// Digest is what one canonical file adds to a Summary.
type Digest struct {
	Hash [32]byte
	Counts
}

// DigestOf hashes a canonical file that holds these counts.
func DigestOf(canonical []byte, counts Counts) Digest {
	return Digest{blake3.Sum256(canonical), counts}
}

// Summary is the counts and the fingerprint of a corpus or of one split.
type Summary struct {
	Counts
	Fingerprint string             `json:"fingerprint"`
	Splits      map[string]Summary `json:"splits,omitempty"`
}

// Summarize sums up the digests of each split's files.
func Summarize(splits map[string][]Digest) Summary {
	sums := make(map[string]Sums, len(splits))
	for split, digests := range splits {
		part := Sums{Hashes: make([][32]byte, len(digests))}
		for i, d := range digests {
			part.Hashes[i] = d.Hash
			part.Add(d.Counts)
		}
		sums[split] = part
	}
	return SummarizeSums(sums)
}

// Sums is the digests of one split's files, with their counts added up.
type Sums struct {
	Counts
	Hashes [][32]byte
}

// SummarizeSums is Summarize for Sums. It sorts their hashes in place.
func SummarizeSums(splits map[string]Sums) Summary {
	total, whole := Summary{Splits: map[string]Summary{}}, blake3.New()
	lines := make([]byte, 0, 1<<16)
	for _, split := range slices.Sorted(maps.Keys(splits)) {
		hashes, own := splits[split].Hashes, blake3.New()
		slices.SortFunc(hashes, func(a, b [32]byte) int { return bytes.Compare(a[:], b[:]) })
		for some := range slices.Chunk(hashes, 512) {
			lines = lines[:0]
			for _, h := range some {
				lines = append(hex.AppendEncode(append(append(lines, split...), '\t'), h[:]), '\n')
			}
			_, _ = whole.Write(lines) // a hash takes all that it is given
			_, _ = own.Write(lines)
		}
		total.Add(splits[split].Counts)
		total.Splits[split] = Summary{Counts: splits[split].Counts, Fingerprint: hex.EncodeToString(own.Sum(nil))}
	}
	total.Fingerprint = hex.EncodeToString(whole.Sum(nil))
	return total
}

// Expects reports whether one of some fingerprints starts with the digits that a user expects.
func Expects(digits string, fingerprints ...string) bool {
	return digits != "" && slices.ContainsFunc(fingerprints, func(f string) bool {
		return strings.HasPrefix(f, strings.ToLower(digits))
	})
}
