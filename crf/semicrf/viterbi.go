package semicrf

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
)

// Viterbi holds the table of the Viterbi algorithm over segments, and the best segmentation.
type Viterbi struct {
	// Path is the best segmentation. Where candidates tie, it takes the shortest segment and then the first label;
	// see [crf.TieTolerance].
	Path []Segment

	l *Lattice
	// delta[i] is δᵢ less offsets[i], a whole number, so that a long sentence keeps the decimals that tell a tie.
	delta   [][]float64
	offsets []float64
	weights func() [][]crf.Wide // exp δ
}

// Viterbi finds the best segmentation:
//
//	δⱼ(b) = max_i maxₐ δᵢ₋₁(a) + Wᵢ…ⱼ(a,b)
//
// If every one is forbidden, the error is a [*crf.DeadEndError].
func (l *Lattice) Viterbi() (*Viterbi, error) {
	v := &Viterbi{l: l, delta: rows(l, math.Inf(-1)), offsets: make([]float64, l.n+2)}
	v.weights = sync.OnceValue(v.multiply)
	for last := 1; last <= l.n; last++ {
		for b := range l.Model.Labels {
			for first := last; first >= max(1, last-l.Longest()+1); first-- {
				v.delta[last][b] = max(v.delta[last][b], v.through(Segment{first, last, b}))
			}
		}
		v.offsets[last+1] = v.offsetAfter(last)
	}
	if math.IsInf(v.Score(), -1) {
		return nil, deadEnd(v.delta, func(delta float64) bool { return !math.IsInf(delta, -1) })
	}
	for s := l.Stop(); s.First > 1; {
		last, y := s.First-1, v.Before(s)[0]
		s = Segment{last - v.Sizes(last, y)[0] + 1, last, y}
		v.Path = append(v.Path, s)
	}
	slices.Reverse(v.Path)
	return v, nil
}

// offsetAfter returns the whole part of the highest δ from which a segment can reach past position i, or 0 if there is none.
func (v *Viterbi) offsetAfter(i int) float64 {
	best := math.Inf(-1)
	for k := max(1, i-v.l.Longest()+1); k <= i; k++ {
		best = max(best, v.offsets[k]+slices.Max(v.delta[k]))
	}
	if math.IsInf(best, -1) {
		return 0
	}
	return math.Trunc(best)
}

// through returns the score of the best way to cut 1…s.Last that ends with s, counted from offsets[s.Last].
func (v *Viterbi) through(s Segment) float64 {
	if s.First == 1 {
		return v.l.W(crf.Start, s) - v.offsets[s.Last]
	}
	best := math.Inf(-1)
	for a := range v.l.Model.Labels {
		best = max(best, v.after(a, s))
	}
	return best
}

// after is through for the ways in which label a comes before s.
func (v *Viterbi) after(a int, s Segment) float64 {
	return v.delta[s.First-1][a] + (v.offsets[s.First-1] - v.offsets[s.Last]) + v.l.W(a, s)
}

// ties reports whether a score ties with the best, where both are counted from offsets[i].
func (v *Viterbi) ties(i int, score, best float64) bool {
	return score >= best-crf.TieMargin(v.offsets[i]+best)
}

// Delta returns δᵢ(y), the score of the best way to cut 1…i whose last segment has label y.
func (v *Viterbi) Delta(i, y int) float64 { return v.offsets[i] + v.delta[i][y] }

// DeltaWeight returns exp δᵢ(y). The first call multiplies them all out, since a long sum has lost digits.
func (v *Viterbi) DeltaWeight(i, y int) crf.Wide { return v.weights()[i][y] }

func (v *Viterbi) multiply() [][]crf.Wide {
	weights := rows(v.l, crf.Wide{})
	for last := 1; last <= v.l.n; last++ {
		for b, delta := range v.delta[last] {
			s := Segment{last, last, b}
			for v.through(s) < delta {
				s.First--
			}
			if s.First == 1 {
				weights[last][b] = v.l.M(crf.Start, s)
				continue
			}
			a := 0
			for v.after(a, s) < delta {
				a++
			}
			weights[last][b] = weights[s.First-1][a].Mul(v.l.M(a, s))
		}
	}
	return weights
}

// Score returns the best segmentation's score, with its stop weight.
func (v *Viterbi) Score() float64 { return v.offsets[v.l.n+1] + v.through(v.l.Stop()) }

// Sizes returns the sizes of last segment that give δᵢ(y), in order. There are several if they tie.
func (v *Viterbi) Sizes(i, y int) (sizes []int) {
	for size := 1; size <= min(i, v.l.Longest()); size++ {
		if v.ties(i, v.through(Segment{i - size + 1, i, y}), v.delta[i][y]) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// Before returns the labels from which segment s is best reached, in order. There are several if they tie.
func (v *Viterbi) Before(s Segment) (labels []int) {
	if s.First == 1 {
		return []int{crf.Start}
	}
	best := v.through(s)
	for a := range v.l.Model.Labels {
		if v.ties(s.Last, v.after(a, s), best) {
			labels = append(labels, a)
		}
	}
	return labels
}
