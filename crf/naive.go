package crf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// smallestNormal is the size below which a float64 starts to lose digits.
const smallestNormal = 0x1p-1022

// Float64Pass is the forward algorithm as it comes out in plain float64s. It is
// there to show what goes wrong; [Chain.Infer] gives the right numbers.
type Float64Pass struct {
	// Alpha holds α, or after rescaling α̂. It may hold +Inf, but never NaN: a forbidden step adds nothing.
	Alpha Table[float64]
	// Sums holds at i−1 the sum of position i's row before any rescaling, and at n the sum with the stop weights.
	Sums []float64
	// LogZ is what the pass takes ln Z to be. It is +Inf after an overflow, and −Inf after vanishing.
	LogZ float64
	// Overflows, Fades and Vanishes are the first positions in 1…n+1, or 0, at which that sum
	// is infinite, is so small that it has lost digits, and is 0.
	Overflows, Fades, Vanishes int
}

// PlainForward runs αᵢ(b) = Σₐ αᵢ₋₁(a) Mᵢ(a,b) with no care for range. Z is the last of its Sums.
func (c *Chain) PlainForward() *Float64Pass { return c.float64Pass(false) }

// RescaledForward divides each row by its sum cᵢ as it goes, so that ln Z = Σ ln cᵢ.
// It fails only where a single Mᵢ is out of range, or a path that lags by over 1e308 catches up.
func (c *Chain) RescaledForward() *Float64Pass { return c.float64Pass(true) }

func (c *Chain) float64Pass(rescale bool) *Float64Pass {
	s := &naive{c: c, rescale: rescale, sums: make([]float64, c.n+1), matrix: make([]float64, c.m*c.m)}
	pass := &Float64Pass{Alpha: Sweep(c.n, c.m, s, Forward), Sums: s.sums}
	for a, alpha := range pass.Alpha.Row(c.n) {
		pass.Sums[c.n] += plainProduct(alpha, c.M(c.n+1, a, Stop).Float64())
	}
	pass.Overflows = 1 + slices.Index(pass.Sums, math.Inf(1))
	pass.Fades = 1 + slices.IndexFunc(pass.Sums, func(sum float64) bool { return sum < smallestNormal })
	pass.Vanishes = 1 + slices.Index(pass.Sums, 0)
	switch {
	case !rescale:
		pass.LogZ = math.Log(pass.Sums[c.n])
	case pass.Overflows > 0:
		pass.LogZ = math.Inf(1)
	case pass.Vanishes > 0:
		pass.LogZ = math.Inf(-1)
	default:
		for _, sum := range pass.Sums {
			pass.LogZ += math.Log(sum)
		}
	}
	return pass
}

// naive is the semiring of both passes.
type naive struct {
	c       *Chain
	rescale bool
	sums    []float64
	matrix  []float64 // scratch: the latest edge factor, column by column
	of      *Factor   // that factor
}

func (s *naive) First(row []float64) {
	for y := range row {
		row[y] = s.c.M(1, Start, y).Float64()
	}
	s.finish(row, 1)
}

func (s *naive) Step(next, prev []float64, i int) {
	m, edge := len(next), s.c.Edge(i)
	if edge != s.of {
		for k := range s.matrix {
			s.matrix[k] = edge.Weight(k%m, k/m).Float64()
		}
		s.of = edge
	}
	for b := range next {
		node := s.c.Node(i).weight(b).Float64()
		for a, alpha := range prev {
			next[b] += plainProduct(alpha, plainProduct(s.matrix[b*m+a], node))
		}
	}
	s.finish(next, i)
}

func (s *naive) finish(row []float64, i int) {
	sum := floats.Sum(row)
	s.sums[i-1] = sum
	if s.rescale && sum > 0 && !math.IsInf(sum, 1) {
		for y := range row {
			row[y] /= sum
		}
	}
}

// plainProduct is x × y, rounded at once so that no platform fuses it with a sum, and with 0 × ∞ = 0.
func plainProduct(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	return float64(x * y)
}
