package crf

import (
	"math"
	"runtime"
	"slices"
)

// TieTolerance is how close, relative to their size, two candidates must be to tie.
const TieTolerance = 1e-9

// tyingWith returns the lowest score that ties with best.
func tyingWith(best float64) float64 { return min(best-TieTolerance, best-TieTolerance*math.Abs(best)) }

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
	// From position joined on, the table is also short by shift.
	joined int
	shift  float64

	products products
}

// Viterbi finds the best path. If every path is forbidden, the error is a [*DeadEndError].
func (c *Chain) Viterbi() (*Viterbi, error) {
	v := &Viterbi{c: c, Path: make([]int, c.n), joined: c.n + 1}
	inHalves := c.n >= halvedPositions && runtime.GOMAXPROCS(0) > 1
	if inHalves {
		v.sweepInHalves()
	} else {
		best := newMaxima(c)
		v.delta, v.offsets = Sweep(c.n, c.m, best, Forward), best.offsets
	}
	if math.IsInf(v.Score(), -1) {
		return nil, deadEnd(c.n, v.delta, func(delta float64) bool { return !math.IsInf(delta, -1) })
	}
	if inHalves {
		v.backtrackInHalves()
	} else {
		v.backtrack(c.n, 1, c.p.Stop.scores)
	}
	return v, nil
}

// backtrack fills the path from position last down to first by yᵢ₋₁ = ψᵢ(yᵢ), taking the
// first label that ties. Steps are the scores of going on from each label at last.
func (v *Viterbi) backtrack(last, first int, steps []float64) {
	m := v.c.m
	for i := last; i >= first; i-- {
		prev, y := v.delta.Row(i), 0
		for enough := tyingWith(largestSum(prev, steps)); prev[y]+steps[y] < enough; {
			y++
		}
		v.Path[i-1] = y
		if i > 1 {
			steps = v.c.Edge(i).scoresT[y*m : (y+1)*m]
		}
	}
}

// whole and rest together give δᵢ from a value in the table. They are kept apart, since their sum has fewer digits.
func (v *Viterbi) whole(i int) float64 { return v.offsets[i/rebaseEvery] }

func (v *Viterbi) rest(i int, stored float64) float64 {
	if i >= v.joined {
		return stored + v.shift
	}
	return stored
}

// Delta returns δᵢ(y), the score of the best path that reaches label y at position i.
func (v *Viterbi) Delta(i, y int) float64 { return v.whole(i) + v.rest(i, v.delta.At(i, y)) }

// DeltaWeight returns exp δᵢ(y), which is δ as a product of weights. The first
// call multiplies them all out, since the exp of a long sum has lost digits.
func (v *Viterbi) DeltaWeight(i, y int) Wide { return v.products.table(v.c, v.from).At(i, y) }

// from returns a label at position i−1 that gives δᵢ(b), with no tolerance for ties.
func (v *Viterbi) from(i, b int) (a int) {
	deltas, steps := v.delta.Row(i-1), v.c.Edge(i).scoresT[b*v.c.m:]
	for best := largestSum(deltas, steps); deltas[a]+steps[a] < best; {
		a++
	}
	return a
}

// Weight returns the best path's weight, with its stop weight.
func (v *Viterbi) Weight() (best Wide) {
	for y, w := range v.products.table(v.c, v.from).Row(v.c.n) {
		w = w.Mul(v.c.M(v.c.n+1, y, Stop))
		if w.Cmp(best) > 0 {
			best = w
		}
	}
	return best
}

// Score returns the best path's score, with its stop weight.
func (v *Viterbi) Score() float64 {
	return v.whole(v.c.n) + v.rest(v.c.n, largestSum(v.delta.Row(v.c.n), v.c.p.Stop.scores))
}

// Psi returns ψᵢ(y): the labels at position i−1 from which y is best reached,
// in order. There are several if they tie. Psi(n+1, Stop) gives the best last labels.
func (v *Viterbi) Psi(i, y int) (ties []int) {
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
	sorted  *shortlist // of the one edge factor, where that pays
}

func newMaxima(c *Chain) *maxima {
	s := &maxima{c: c, offsets: make([]float64, c.n/rebaseEvery+1)}
	if edges := c.p.Edges.Factors; len(edges) == 1 && c.m >= shortlistLabels && c.m <= math.MaxUint8+1 && c.n >= shortlistPositions {
		s.sorted = newShortlist(edges[0])
	}
	return s
}

func (s *maxima) First(row []float64) {
	for y := range row {
		row[y] = s.c.W(1, Start, y)
	}
}

func (s *maxima) Step(next, prev []float64, i int) {
	switch m, edge, node := len(next), s.c.Edge(i), s.c.Node(i).scores; {
	case s.sorted != nil:
		s.sorted.step(next, prev, node)
	case m >= 4:
		stepByFours(next, prev, edge.scores, node)
	default:
		for b := range next {
			next[b] = largestSum(prev, edge.scoresT[b*m:(b+1)*m]) + node[b]
		}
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

// The loops below take the least of negated scores. On amd64 a float min is a few
// instructions, a max twice as many, and an if a branch that is often mispredicted.

// largestSum returns max over k of x[k] + y[k].
func largestSum(x, y []float64) float64 {
	least := math.Inf(1)
	y = y[:len(x)]
	for k, first := range x {
		least = min(least, -first-y[k])
	}
	return 0 - least // never −0
}

// stepByFours is a step for four labels at a time, whose maxima do not wait for
// each other. The last four overlap those before, unless m is a multiple of four.
func stepByFours(next, prev, edge, node []float64) {
	m := len(next)
	for b := 0; b < m; b += 4 {
		b = min(b, m-4)
		w, x, y, z := math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)
		at := b
		for _, delta := range prev {
			steps, cost := edge[at:at+4:at+4], -delta
			w, x, y, z = min(w, cost-steps[0]), min(x, cost-steps[1]), min(y, cost-steps[2]), min(z, cost-steps[3])
			at += m
		}
		next[b], next[b+1], next[b+2], next[b+3] = node[b]-w, node[b+1]-x, node[b+2]-y, node[b+3]-z
	}
}
