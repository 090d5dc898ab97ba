package crf

import (
	"math"
	"slices"
)

// TieTolerance is how close, relative to their size, two candidates must be to tie.
const TieTolerance = 1e-9

// tyingWith returns the lowest score that ties with best.
func tyingWith(best float64) float64 { return best - TieTolerance*max(1, math.Abs(best)) }

// Every rebaseEvery positions, a δ row that has drifted past rebaseBeyond gives
// its whole part to an offset. That subtraction is exact, and keeps the digits
// that decide between candidates however long the chain is.
const (
	rebaseEvery  = 16
	rebaseBeyond = 64
)

// Viterbi holds the tables of the Viterbi algorithm and the best path.
type Viterbi struct {
	// Path is the best path. Where candidates tie, it takes the first label.
	Path []int

	c       *Chain
	delta   Table[float64] // δᵢ(y) less the offset of its block of positions
	offsets []float64
}

// Viterbi finds the best path. If every path is forbidden, the error is a [*DeadEndError].
func (c *Chain) Viterbi() (*Viterbi, error) {
	best := &maxima{c: c, offsets: make([]float64, c.n/rebaseEvery+1)}
	v := &Viterbi{c: c, delta: Sweep(c.n, c.m, best, Forward), offsets: best.offsets, Path: make([]int, c.n)}
	if math.IsInf(v.Score(), -1) {
		return nil, deadEnd(c.n, v.delta, func(delta float64) bool { return !math.IsInf(delta, -1) })
	}
	y, ties := Stop, make([]int, 0, c.m)
	for i := c.n; i >= 1; i-- {
		y = v.appendPsi(ties, i+1, y)[0]
		v.Path[i-1] = y
	}
	return v, nil
}

// Delta returns δᵢ(y), the score of the best path that reaches label y at position i.
func (v *Viterbi) Delta(i, y int) float64 { return v.offsets[i/rebaseEvery] + v.delta.At(i, y) }

// DeltaWeight returns exp δᵢ(y), which is δ as a product of weights.
func (v *Viterbi) DeltaWeight(i, y int) Wide {
	return Exp(v.offsets[i/rebaseEvery]).Mul(Exp(v.delta.At(i, y)))
}

// Score returns the best path's score, with its stop weight.
func (v *Viterbi) Score() float64 {
	return v.offsets[v.c.n/rebaseEvery] + largestSum(v.delta.Row(v.c.n), v.c.p.Stop.scores)
}

// Psi returns ψᵢ(y): the labels at position i−1 from which y is best reached,
// in order. There are several if they tie. Psi(n+1, Stop) gives the best last labels.
func (v *Viterbi) Psi(i, y int) []int { return v.appendPsi(nil, i, y) }

func (v *Viterbi) appendPsi(ties []int, i, y int) []int {
	prev, steps := v.delta.Row(i-1), v.c.p.Stop.scores
	if i <= v.c.n {
		steps = v.c.Edge(i).scoresT[y*v.c.m : (y+1)*v.c.m]
	}
	enough := tyingWith(largestSum(prev, steps))
	for a, delta := range prev {
		if delta+steps[a] >= enough {
			ties = append(ties, a)
		}
	}
	return ties
}

// maxima is the semiring of the Viterbi algorithm:
//
//	δᵢ(b) = maxₐ δᵢ₋₁(a) + Wᵢ(a,b)
type maxima struct {
	c       *Chain
	offsets []float64
}

func (s *maxima) First(row []float64) {
	for y := range row {
		row[y] = s.c.W(1, Start, y)
	}
}

func (s *maxima) Step(next, prev []float64, i int) {
	m, columns, node := len(next), s.c.Edge(i).scoresT, s.c.Node(i).scores
	for b := range next {
		next[b] = largestSum(prev, columns[b*m:(b+1)*m]) + node[b]
	}
	if i%rebaseEvery != 0 {
		return
	}
	whole := math.Floor(slices.Max(next))
	if math.Abs(whole) < rebaseBeyond || math.IsInf(whole, -1) {
		whole = 0
	}
	for b := range next {
		next[b] -= whole
	}
	s.offsets[i/rebaseEvery] = s.offsets[i/rebaseEvery-1] + whole
}

// largestSum returns max over k of x[k] + y[k].
func largestSum(x, y []float64) float64 {
	best := math.Inf(-1)
	y = y[:len(x)]
	for k, first := range x {
		if sum := first + y[k]; sum > best {
			best = sum
		}
	}
	return best
}
