package crf

import (
	"cmp"
	"math"
	"slices"
)

// Sorting an edge factor pays from this many labels, and this many positions that share it.
const (
	shortlistLabels    = 20
	shortlistPositions = 200
)

// shortlist holds the steps into each label from the best to the worst, four at
// a time. Viterbi can then stop as soon as no δ could make up for the steps that
// are left, which is mostly after a few. The maxima are exactly the same.
type shortlist struct {
	edge    *Factor
	columns [][]quartet
	always  int                        // how many quartets are tried before testing whether to stop
	costs   [math.MaxUint8 + 1]float64 // scratch: −δ, in an array that needs no bounds checks
}

type quartet struct {
	scores [4]float64
	from   [4]uint8
}

func newShortlist(edge *Factor) *shortlist {
	m := edge.cols
	list := &shortlist{edge: edge, always: int(math.Sqrt(float64(m)) / 2), columns: make([][]quartet, m)}
	order := make([]uint8, m)
	for a := range order {
		order[a] = uint8(a)
	}
	for b := range m {
		steps := edge.into(b)
		slices.SortFunc(order, func(x, y uint8) int { return cmp.Compare(steps[y], steps[x]) })
		column := make([]quartet, (m+3)/4)
		for k := range 4 * len(column) {
			a := order[min(k, m-1)]
			column[k/4].scores[k%4], column[k/4].from[k%4] = steps[a], a
		}
		list.columns[b] = column
	}
	return list
}

// step sets next[b] to maxₐ prev[a] + edge(a,b), plus node[b].
func (list *shortlist) step(next, prev, node []float64) {
	// The leader is tried for every label, so that the runner-up bounds all the rest.
	costs, least, second := &list.costs, math.Inf(1), math.Inf(1)
	for a, delta := range prev {
		costs[uint8(a)] = -delta
		least, second = min(least, -delta), min(second, max(least, -delta))
	}
	fromLeader := list.edge.scores[slices.Index(prev, -least)*len(next):][:len(next)]
	for b, column := range list.columns {
		best := least - fromLeader[b]
		for k := range column {
			q := &column[k]
			if k >= list.always && second-q.scores[0] >= best {
				break
			}
			best = min(best, min(
				min(costs[q.from[0]]-q.scores[0], costs[q.from[1]]-q.scores[1]),
				min(costs[q.from[2]]-q.scores[2], costs[q.from[3]]-q.scores[3])))
		}
		next[b] = node[b] - best
	}
}
