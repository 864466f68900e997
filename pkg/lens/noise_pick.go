package lens

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
)

// pick is the number of tokens by which each edge of a mention moves. The zero value is a mention that was not picked.
type pick struct {
	left, right int
}

// pickOf reads a hash: its second eight bytes choose the sides, and the last sixteen how far each moves.
func pickOf(sum []byte, tokens int) pick {
	number := func(at, n int) int { return 1 + int(binary.BigEndian.Uint64(sum[at:])%uint64(n)) }
	sides := number(8, 3)
	return pick{(sides & 1) * number(16, tokens), (sides >> 1) * number(24, tokens)}
}

// documentSpans is all that ranking needs of a document.
type documentSpans struct {
	name   corpus.Name
	iri    string
	noText bool
	spans  []corpus.Span
}

// mentionSpans reads the parent once, for all the levels and instances of a grid.
func (p *Parent) mentionSpans(ctx context.Context) ([]documentSpans, error) {
	p.spansOnce.Do(func() {
		p.spansErr = p.Corpus.Each(ctx, func(d *corpus.Document) error {
			found := documentSpans{name: d.Name, noText: d.NoText, iri: strings.Clone(d.IRI())}
			for _, m := range d.Mentions {
				if d.KindOf(m) != corpus.NonEntity {
					found.spans = append(found.spans, m.Span)
				}
			}
			p.spans = append(p.spans, found)
			return nil
		})
	})
	return p.spans, p.spansErr
}

// picker chooses the mentions with the lowest ranks. A rank is a keyed hash of
// the mention's document and span, so it is the same on every platform, and a
// fix in one document moves only the threshold.
type picker struct {
	hashers sync.Pool
	tokens  int
	// highest is the highest rank that is picked in each split that has a pick.
	highest map[string]uint64
}

func newPicker(ctx context.Context, n Noise, parent *Parent) (*picker, error) {
	documents, err := parent.mentionSpans(ctx)
	if err != nil {
		return nil, err
	}
	key := blake3.Sum256(fmt.Appendf(nil, "gild noise 1\nseed %d\nlevel %d\ninstance %d\n", n.Seed, n.Level, n.Instance))
	p := &picker{tokens: max(n.Tokens, 1), highest: map[string]uint64{}}
	p.hashers.New = func() any {
		h, _ := blake3.NewKeyed(key[:]) // the key has the right size
		return h
	}
	ranks := map[string][]uint64{}
	for _, d := range documents {
		if n.skips(d.name.Split) {
			continue
		}
		if d.noText {
			return nil, problem.New("document %s has no text, and noise moves mentions by its tokens", d.name).
				Hint("use a version that has its text")
		}
		split := ranks[d.name.Split]
		p.rank(d.iri, d.spans, func(_ int, rank uint64, _ []byte) { split = append(split, rank) })
		ranks[d.name.Split] = split
	}
	for split, all := range ranks {
		if picks := (len(all)*n.Level + 50) / 100; picks > 0 {
			slices.Sort(all)
			p.highest[split] = all[picks-1]
		}
	}
	return p, nil
}

func (p *picker) rank(iri string, spans []corpus.Span, use func(i int, rank uint64, sum []byte)) {
	h, _ := p.hashers.Get().(*blake3.Hasher)
	defer p.hashers.Put(h)
	buffer := append(make([]byte, 0, len(iri)+48), iri...)
	for i, s := range spans {
		message := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(buffer, uint64(s.Begin)), uint64(s.End))
		h.Reset()
		_, _ = h.Write(message) // a hash takes all that it is given
		sum := h.Sum(message[len(message):])
		use(i, binary.BigEndian.Uint64(sum), sum)
	}
}

// of returns how each mention of d moves.
func (p *picker) of(d *corpus.Document) []pick {
	picks, spans := make([]pick, len(d.Mentions)), make([]corpus.Span, len(d.Mentions))
	for i, m := range d.Mentions {
		spans[i] = m.Span
	}
	if highest, ok := p.highest[d.Split]; ok {
		p.rank(d.IRI(), spans, func(i int, rank uint64, sum []byte) {
			if rank <= highest {
				picks[i] = pickOf(sum, p.tokens)
			}
		})
	}
	return picks
}
