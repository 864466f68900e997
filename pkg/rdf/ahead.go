package rdf

import (
	"cmp"
	"context"
	"io"

	"golang.org/x/sync/errgroup"
)

const (
	// parcelSize is how many triples go from one goroutine to the other at a time.
	parcelSize = 1024
	parcels    = 4
)

// parcel is the triples of some statements, and where each statement ends.
type parcel struct {
	triples []Triple
	ends    []int
}

// ReadAhead is Read, but it parses on while emit works. emit is called in order, from one goroutine.
func ReadAhead(ctx context.Context, r io.Reader, opts Options, emit func([]Triple) error) error {
	full, free := make(chan *parcel, parcels), make(chan *parcel, parcels)
	for range parcels - 1 {
		free <- new(parcel)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for p := range full {
			if err := p.unpack(emit); err != nil {
				return err
			}
			free <- p
		}
		return nil
	})
	p := new(parcel)
	err := Read(r, opts, func(triples []Triple) error {
		p.triples = append(p.triples, triples...)
		p.ends = append(p.ends, len(p.triples))
		if len(p.triples) < parcelSize {
			return nil
		}
		select {
		case next := <-free:
			full <- p
			p = next
		case <-ctx.Done():
		}
		return ctx.Err()
	})
	full <- p
	close(full)
	return cmp.Or(group.Wait(), err)
}

// unpack emits each statement, and leaves the parcel empty.
func (p *parcel) unpack(emit func([]Triple) error) error {
	start := 0
	for _, end := range p.ends {
		if err := emit(p.triples[start:end]); err != nil {
			return err
		}
		start = end
	}
	p.triples, p.ends = p.triples[:0], p.ends[:0]
	return nil
}
