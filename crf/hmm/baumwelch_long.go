package hmm

import (
	"gonum.org/v1/gonum/mat"

	"crfx/crf/internal/summing"
)

// addShownInBlocks adds each symbol's γ a block at a time, which keeps a long sequence's rounding small. It overwrites gamma.
func (c tally) addShownInBlocks(gamma *mat.Dense, s Sequence) {
	type block struct {
		shares []float64
		times  int
	}
	blocks := make([]block, c.b.RawMatrix().Cols)
	flush := func(symbol int) {
		for j, share := range blocks[symbol].shares {
			c.b.RawRowView(j)[symbol] += s.times() * share
		}
		blocks[symbol] = block{}
	}
	for t, symbol := range s.O {
		b := &blocks[symbol]
		b.times++
		if b.shares == nil {
			b.shares = gamma.RawRowView(t)
			continue
		}
		for j, share := range gamma.RawRowView(t) {
			b.shares[j] += share
		}
		if b.times == summing.Block {
			flush(symbol)
		}
	}
	for symbol := range blocks {
		flush(symbol)
	}
}
