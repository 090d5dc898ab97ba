package crf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A long chain of many labels cannot afford a product of pairs for every entry. So each vector is split
// into a coarse part, which is a whole number of units below 2^coarseBits, and a fine rest. The coarse parts'
// dot product is exact in float64, and the rest is too small for its rounding to matter: at least 19 digits.
const (
	coarseBits      = 21
	splitLabels     = 16
	mostSplit       = 1 << (53 - 2*coarseBits) // labels
	splitWork       = 1 << 24                  // positions × labels²
	usesPerSplit    = 64                       // positions for each edge factor, to repay splitting it
	largestFinePart = 1.0 / 1024               // of the coarse part
)

// splits reports whether a precise chain's passes take split dot products.
func (c *Chain) splits() bool {
	return splitLabels <= c.m && c.m <= mostSplit && c.n*c.m*c.m > splitWork && len(c.p.Edges.Factors)*usesPerSplit < c.n
}

// split is a vector, or several end to end, as coarse + fine.
type split struct{ coarse, fine []float64 }

func newSplit(size int) split { return split{scratch[float64](size), scratch[float64](size)} }

// set splits highs + lows, none of them negative, into the entries from first on.
func (s split) set(first int, highs, lows []float64) {
	_, exp := math.Frexp(slices.Max(highs))
	unit, perUnit := math.Ldexp(1, exp-coarseBits), math.Ldexp(1, coarseBits-exp)
	for k, high := range highs {
		coarse := float64(int64(high*perUnit)) * unit
		s.coarse[first+k], s.fine[first+k] = coarse, high-coarse+lows[k]
	}
}

// splitter multiplies one pass's rows by the lines of its edge factors.
type splitter struct {
	row         split
	highs, lows []float64 // scratch
	edges       map[*Factor]split
}

func newSplitter(m int) *splitter {
	return &splitter{newSplit(m), scratch[float64](m), scratch[float64](m), map[*Factor]split{}}
}

// multiply sets each product to the dot product of in with a line of highs + lows, which are the edge factor's.
func (s *splitter) multiply(products, in []pair, edge *Factor, highs, lows []float64) {
	m := len(in)
	lines, known := s.edges[edge]
	if !known {
		lines = newSplit(m * m)
		for first := 0; first < m*m; first += m {
			lines.set(first, highs[first:][:m], lows[first:])
		}
		s.edges[edge] = lines
	}
	for k, p := range in {
		s.highs[k], s.lows[k] = p.high, p.low
	}
	s.row.set(0, s.highs, s.lows)
	for y := range products {
		coarse := floats.Dot(s.row.coarse, lines.coarse[y*m:][:m])
		fine := floats.Dot(s.row.fine, lines.coarse[y*m:][:m]) + floats.Dot(s.highs, lines.fine[y*m:][:m])
		products[y] = joined(coarse, fine)
		if fine > coarse*largestFinePart {
			products[y] = dot(in, highs[y*m:], lows[y*m:])
		}
	}
}
