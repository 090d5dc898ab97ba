// Package decode is the Viterbi algorithm for tagging and training on a corpus, where only the path is wanted, and quickly.
package decode

import (
	"slices"

	"github.com/tphakala/simd/f64"

	"crfx/crf"
)

// Decoder finds best paths from plain tables of finite scores, many times over
// in the same memory. It keeps no δ to show; [crf.Chain.Viterbi] does. The zero value is ready.
type Decoder struct {
	path    []int32
	offsets []float64 // by token: what its δ is counted from
}

// Edges is a table of edge scores, with bounds that let a [Decoder] skip most of it.
type Edges struct {
	Scores []float64 // m×m
	// gain[a·m+c] is at least max over b of Scores[c→b] − Scores[a→b]: the most
	// that label c can make up on label a in one step.
	gain []float64
	// Spread is the highest score less the lowest, which serves as that bound until [Edges.Tighten].
	Spread float64
}

// NewEdges prepares a table for one use or a few. It keeps the slice.
func NewEdges(scores []float64) Edges {
	return Edges{Scores: scores, Spread: f64.Max(scores) - f64.Min(scores)}
}

// Tighten spends m³ steps on better bounds, for a table that will be used often.
func (e *Edges) Tighten(m int) {
	e.gain = make([]float64, m*m)
	difference := make([]float64, m)
	for a := range m {
		for c := range m {
			f64.Sub(difference, e.Scores[c*m:(c+1)*m], e.Scores[a*m:(a+1)*m])
			e.gain[a*m+c] = f64.Max(difference)
		}
	}
}

// Best returns the best path, which is good until the next call. Ties go by [crf.TieTolerance].
// It overwrites the n×m node scores. edge(i) gives the steps into token i, counted from 0.
func (d *Decoder) Best(m int, nodes []float64, edge func(i int) *Edges) []int32 {
	n := len(nodes) / m
	d.path, d.offsets = slices.Grow(d.path[:0], n)[:n], append(d.offsets[:0], 0)
	reach := slices.Grow(make([]float64, 0, 64), m)[:m] // on the stack, for up to 64 labels
	// δᵢ(b) = maxₐ [δᵢ₋₁(a) + edge(a,b)] + node(b), counted from the leader of δᵢ₋₁ and skipping each a that cannot catch it.
	for i := 1; i < n; i++ {
		e, prev, next := edge(i), nodes[(i-1)*m:i*m], nodes[i*m:(i+1)*m]
		lead := leader(prev)
		ahead := prev[lead]
		d.offsets = append(d.offsets, d.offsets[i-1]+ahead)
		copy(reach, e.Scores[lead*m:])
		for a, delta := range prev {
			gain := e.Spread
			if e.gain != nil {
				gain = e.gain[lead*m+a]
			}
			if lag := ahead - delta; gain > lag && a != lead {
				for b, score := range e.Scores[a*m:][:len(reach)] {
					reach[b] = max(reach[b], score-lag)
				}
			}
		}
		f64.Add(next, next, reach)
	}
	y := firstBest(nodes[(n-1)*m:], d.offsets[n-1])
	for i := n - 1; i > 0; i-- {
		d.path[i] = int32(y)
		into := edge(i).Scores[y:]
		for a, delta := range nodes[(i-1)*m:][:len(reach)] {
			reach[a] = delta + into[a*m]
		}
		y = firstBest(reach, d.offsets[i-1])
	}
	d.path[0] = int32(y)
	return d.path
}

// firstBest returns the first label whose score ties for the highest. The scores are counted from an offset.
func firstBest(scores []float64, offset float64) int {
	best := f64.Max(scores)
	return firstReaching(scores, best-crf.TieMargin(offset+best))
}

// leader returns a label with exactly the highest score.
func leader(scores []float64) int { return firstReaching(scores, f64.Max(scores)) }

func firstReaching(scores []float64, enough float64) int {
	for y, score := range scores {
		if score >= enough {
			return y
		}
	}
	return 0
}
