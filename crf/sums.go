package crf

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The bounds within which the fractions of a row may drift while sharing an exponent.
const (
	smallestFrac = 1.0 / (1 << maxSpread)
	largestFrac  = 1 << maxSpread
)

// shortRow is the length up to which a loop beats a call to floats.Dot.
const shortRow = 6

// Alpha returns the forward vectors α₁…αₙ.
func (c *Chain) Alpha() Table[Wide] { return c.sum(Forward) }

// Beta returns the backward vectors β₁…βₙ. βₙ holds the stop weights.
func (c *Chain) Beta() Table[Wide] { return c.sum(Backward) }

func (c *Chain) sum(direction Direction) Table[Wide] {
	return Sweep(c.n, c.m, newSums(c, direction), direction)
}

func newSums(c *Chain, direction Direction) *sums {
	s := &sums{c: c, direction: direction, in: scratch[float64](c.m)}
	if c.precise {
		s.pairs, s.products = scratch[pair](c.m), scratch[pair](c.m)
	}
	if c.precise && c.splits() {
		s.splitter = newSplitter(c.m)
	}
	return s
}

// scratch returns a row that shares no cache line with another goroutine's.
func scratch[T any](m int) []T { return make([]T, m+32)[16:][:m] }

// sums is the semiring of the forward and backward algorithms:
//
//	αᵢ(b) = Σₐ αᵢ₋₁(a) Mᵢ(a,b)      βᵢ(a) = Σ_b Mᵢ₊₁(a,b) βᵢ₊₁(b)
//
// While a row's entries lie close enough to share an exponent, a step is plain
// dot products. Otherwise each entry keeps its own, so that a path which lags
// far behind is still there when it catches up.
type sums struct {
	c         *Chain
	direction Direction
	shared    bool      // whether the latest row shares one exponent
	in        []float64 // scratch: that row's fractions

	pairs, products []pair // scratch in a precise chain
	splitter        *splitter
}

func (s *sums) First(row []Wide) {
	for y := range row {
		if s.direction == Forward {
			row[y] = s.c.M(1, Start, y)
		} else {
			row[y] = s.c.M(s.c.n+1, y, Stop)
		}
	}
	s.shared = shareExponent(row)
}

func (s *sums) Step(next, prev []Wide, i int) {
	if s.direction == Backward {
		i++
	}
	edge, node := s.c.Edge(i), s.c.Node(i)
	within := false
	switch {
	case !s.shared || !edge.narrow || !node.narrow:
		s.stepApart(next, prev, edge, node)
	case s.c.precise:
		within = s.stepPrecisely(next, prev, edge, node)
	default:
		within = s.stepShared(next, prev, edge, node)
	}
	s.shared = within || shareExponent(next)
}

func outOfBounds(frac float64) bool { return (frac < smallestFrac && frac != 0) || frac > largestFrac }

// stepShared reports whether the new fractions are still within bounds.
func (s *sums) stepShared(next, prev []Wide, edge, node *Factor) bool {
	m, in, forward := len(next), s.in, s.direction == Forward
	lines := edge.scaledT
	for y, w := range prev {
		in[y] = w.Frac
	}
	if !forward {
		lines = edge.scaled
		for y, w := range node.scaled {
			in[y] *= w
		}
	}
	exp, within := prev[0].Exp+edge.exp+node.exp, true
	for y := range next {
		frac, line := 0.0, lines[y*m:][:len(in)]
		if m > shortRow {
			frac = floats.Dot(in, line)
		} else {
			for k, w := range in {
				frac += w * line[k]
			}
		}
		if forward {
			frac *= node.scaled[y]
		}
		next[y] = Wide{Frac: frac, Exp: exp}
		if outOfBounds(frac) {
			within = false
		}
	}
	return within
}

// stepPrecisely is stepShared in pairs.
func (s *sums) stepPrecisely(next, prev []Wide, edge, node *Factor) bool {
	m, in, forward := len(next), s.pairs, s.direction == Forward
	highs, lows := edge.scaledT, edge.lowsT
	for y, w := range prev {
		in[y] = w.frac()
	}
	if !forward {
		highs, lows = edge.scaled, edge.lows
		for y, w := range node.scaled {
			in[y] = in[y].mul(pair{w, node.lows[y]})
		}
	}
	if s.splitter != nil {
		s.splitter.multiply(s.products, in, edge, highs, lows)
	} else {
		for y := range s.products {
			s.products[y] = dot(in, highs[y*m:], lows[y*m:])
		}
	}
	exp, within := prev[0].Exp+edge.exp+node.exp, true
	for y, frac := range s.products {
		if forward {
			frac = frac.mul(pair{node.scaled[y], node.lows[y]})
		}
		next[y] = wide(frac, exp)
		if outOfBounds(frac.high) {
			within = false
		}
	}
	return within
}

func (s *sums) stepApart(next, prev []Wide, edge, node *Factor) {
	for y := range next {
		var total Wide
		for other, w := range prev {
			switch {
			case w.IsZero():
			case s.direction == Forward:
				total = total.Add(w.Mul(edge.Weight(other, y)))
			default:
				total = total.Add(w.Mul(edge.Weight(y, other)).Mul(node.weight(other)))
			}
		}
		if s.direction == Forward {
			total = total.Mul(node.weight(y))
		}
		next[y] = total
	}
}

// shareExponent gives the row one exponent if that loses nothing, and reports whether it did.
func shareExponent(row []Wide) bool {
	highest, lowest := int64(math.MinInt64), int64(math.MaxInt64)
	for y, w := range row {
		row[y] = w.normal()
		if !w.IsZero() {
			highest, lowest = max(highest, row[y].Exp), min(lowest, row[y].Exp)
		}
	}
	if highest < lowest {
		return true
	}
	if highest-lowest >= maxSpread {
		return false
	}
	for y, w := range row {
		row[y] = wide(w.shifted(-highest).pair(), highest)
	}
	return true
}
