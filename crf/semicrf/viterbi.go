package semicrf

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
)

// tieScale caps the size against which ties are judged. On a long sentence δ
// grows without bound, while the differences that decide between candidates do not.
const tieScale = 64

// Viterbi holds the table of the Viterbi algorithm over segments, and the best segmentation.
type Viterbi struct {
	// Path is the best segmentation. Where candidates tie, it takes the shortest segment and then the first label.
	Path []Segment

	l       *Lattice
	delta   [][]float64
	weights func() [][]crf.Wide // exp δ
}

// Viterbi finds the best segmentation:
//
//	δⱼ(b) = max_i maxₐ δᵢ₋₁(a) + Wᵢ…ⱼ(a,b)
//
// If every one is forbidden, the error is a [*crf.DeadEndError].
func (l *Lattice) Viterbi() (*Viterbi, error) {
	v := &Viterbi{l: l, delta: rows(l, math.Inf(-1))}
	v.weights = sync.OnceValue(v.multiply)
	for last := 1; last <= l.n; last++ {
		for b := range l.Model.Labels {
			for first := last; first >= max(1, last-l.Longest()+1); first-- {
				v.delta[last][b] = max(v.delta[last][b], v.through(Segment{first, last, b}))
			}
		}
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

// through returns the score of the best way to cut 1…s.Last that ends with s.
func (v *Viterbi) through(s Segment) float64 {
	if s.First == 1 {
		return v.l.W(crf.Start, s)
	}
	best := math.Inf(-1)
	for a, delta := range v.delta[s.First-1] {
		best = max(best, delta+v.l.W(a, s))
	}
	return best
}

// Delta returns δᵢ(y), the score of the best way to cut 1…i whose last segment has label y.
func (v *Viterbi) Delta(i, y int) float64 { return v.delta[i][y] }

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
			for v.delta[s.First-1][a]+v.l.W(a, s) < delta {
				a++
			}
			weights[last][b] = weights[s.First-1][a].Mul(v.l.M(a, s))
		}
	}
	return weights
}

// Score returns the best segmentation's score, with its stop weight.
func (v *Viterbi) Score() float64 { return v.through(v.l.Stop()) }

// Sizes returns the sizes of last segment that give δᵢ(y), in order. There are several if they tie.
func (v *Viterbi) Sizes(i, y int) (sizes []int) {
	for size := 1; size <= min(i, v.l.Longest()); size++ {
		if ties(v.through(Segment{i - size + 1, i, y}), v.delta[i][y]) {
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
	for a, delta := range v.delta[s.First-1] {
		if ties(delta+v.l.W(a, s), best) {
			labels = append(labels, a)
		}
	}
	return labels
}

func ties(score, best float64) bool {
	return score >= best-crf.TieTolerance*min(max(1, math.Abs(best)), tieScale)
}
