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

// sides says where a mention grows. The zero value is a mention that was not picked.
type sides byte

const (
	left sides = 1 << iota
	right
)

// documentSpans is all that ranking needs of a document.
type documentSpans struct {
	split, iri string
	spans      []corpus.Span
}

// mentionSpans reads the parent once, for all the levels and instances of a grid.
func (p *Parent) mentionSpans(ctx context.Context) ([]documentSpans, error) {
	p.spansOnce.Do(func() {
		p.spansErr = p.Corpus.Each(ctx, func(d *corpus.Document) error {
			if d.NoText && !corpus.IsTestSplit(d.Split) {
				return problem.New("document %s has no text, and noise grows mentions by its tokens", d.Name).Hint("use a version that has its text")
			}
			found := documentSpans{split: d.Split, iri: strings.Clone(d.IRI())}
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
	// highest is the highest rank that is picked in each split that has a pick.
	highest map[string]uint64
}

func newPicker(ctx context.Context, n Noise, parent *Parent) (*picker, error) {
	documents, err := parent.mentionSpans(ctx)
	if err != nil {
		return nil, err
	}
	key := blake3.Sum256(fmt.Appendf(nil, "gild noise 1\nseed %d\nlevel %d\ninstance %d\n", n.Seed, n.Level, n.Instance))
	p := &picker{highest: map[string]uint64{}}
	p.hashers.New = func() any {
		h, _ := blake3.NewKeyed(key[:]) // the key has the right size
		return h
	}
	ranks := map[string][]uint64{}
	for _, d := range documents {
		if !corpus.IsTestSplit(d.split) {
			split := ranks[d.split]
			p.rank(d.iri, d.spans, func(_ int, rank uint64, _ sides) { split = append(split, rank) })
			ranks[d.split] = split
		}
	}
	for split, all := range ranks {
		if picks := (len(all)*n.Level + 50) / 100; picks > 0 {
			slices.Sort(all)
			p.highest[split] = all[picks-1]
		}
	}
	return p, nil
}

func (p *picker) rank(iri string, spans []corpus.Span, use func(i int, rank uint64, grows sides)) {
	h, _ := p.hashers.Get().(*blake3.Hasher)
	defer p.hashers.Put(h)
	buffer := append(make([]byte, 0, len(iri)+48), iri...)
	for i, s := range spans {
		message := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(buffer, uint64(s.Begin)), uint64(s.End))
		h.Reset()
		_, _ = h.Write(message) // a hash takes all that it is given
		sum := h.Sum(message[len(message):])
		use(i, binary.BigEndian.Uint64(sum), sides(1+binary.BigEndian.Uint64(sum[8:])%3))
	}
}

// of returns where each mention of d grows.
func (p *picker) of(d *corpus.Document) []sides {
	picks, spans := make([]sides, len(d.Mentions)), make([]corpus.Span, len(d.Mentions))
	for i, m := range d.Mentions {
		spans[i] = m.Span
	}
	if highest, ok := p.highest[d.Split]; ok {
		p.rank(d.IRI(), spans, func(i int, rank uint64, grows sides) {
			if rank <= highest {
				picks[i] = grows
			}
		})
	}
	return picks
}
