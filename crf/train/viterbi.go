package train

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// Decoder finds best paths from plain tables of finite scores, many times over
// in the same memory. It keeps no δ to show; [crf.Chain.Viterbi] does. The zero value is ready.
type Decoder struct {
	path, from []int32
}

// Edges is a table of edge scores, with bounds that let a [Decoder] skip most of it.
type Edges struct {
	Scores []float64 // m×m
	// gain[a·m+c] is at least max over b of Scores[c→b] − Scores[a→b]: the most
	// that label c can make up on label a in one step.
	gain []float64
	// Without that table, the difference between the highest and the lowest score serves.
	spread float64
}

// NewEdges prepares a table for one use or a few. It keeps the slice.
func NewEdges(scores []float64) Edges {
	return Edges{Scores: scores, spread: f64.Max(scores) - f64.Min(scores)}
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

// Best returns the best path, which is good until the next call. It overwrites
// the n×m node scores with δ. edge(i) gives the steps into token i, counted from 0.
func (d *Decoder) Best(m int, nodes []float64, edge func(i int) *Edges) []int32 {
	n := len(nodes) / m
	d.path, d.from = resize(d.path, n), resize(d.from, m)
	reach := make([]float64, 0, 64)
	reach = resize(reach, m)
	for i := 1; i < n; i++ {
		e, prev, next := edge(i), nodes[(i-1)*m:i*m], nodes[i*m:(i+1)*m]
		lead := leader(prev)
		ahead := prev[lead]
		f64.AddScalar(reach, e.Scores[lead*m:(lead+1)*m], ahead)
		for c, delta := range prev {
			gain := e.spread
			if e.gain != nil {
				gain = e.gain[lead*m+c]
			}
			if delta+gain > ahead && c != lead {
				for b, score := range e.Scores[c*m:][:len(reach)] {
					reach[b] = max(reach[b], delta+score)
				}
			}
		}
		f64.Add(next, next, reach)
	}
	y := leader(nodes[(n-1)*m:])
	for i := n - 1; i > 0; i-- {
		d.path[i] = int32(y)
		scores, best := edge(i).Scores[y:], math.Inf(-1)
		for a, delta := range nodes[(i-1)*m : i*m] {
			if sum := delta + scores[a*m]; sum > best {
				best, y = sum, a
			}
		}
	}
	d.path[0] = int32(y)
	return d.path
}

// leader returns the first label with the highest score.
func leader(scores []float64) int {
	highest := f64.Max(scores)
	for y, score := range scores {
		if score == highest {
			return y
		}
	}
	return 0
}

// best returns the best path of sequence s under the loaded weights. Hand-written
// features go through [crf.Chain.Viterbi], so that ties fall as they do there.
func (k *worker) best(s int, local bool) (path []int32, ok bool) {
	if k.Data.tie == nil && !local {
		first, n := k.Data.seqs.Span(s)
		k.score(s)
		defer k.forget()
		for i := range n { // the decoder wants no padding
			copy(k.rows[i*k.m:], k.row(k.rows, i)[:k.m])
		}
		var edges Edges
		return k.decoder.Best(k.m, k.rows[:n*k.m], func(i int) *Edges {
			table := k.edge(first + i)
			edges.Scores, edges.spread = table.scores, table.spread
			return &edges
		}), true
	}
	c, err := k.Data.chain(s, k.theta, local)
	if err != nil {
		return nil, false
	}
	v, err := c.Viterbi()
	if err != nil {
		return nil, false
	}
	return convert[int32](v.Path), true
}
