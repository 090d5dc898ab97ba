package train

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// widestSpread is how far apart an edge's scores may lie for the rescaled
// recursions. Within it, a label whose share of α has underflowed cannot
// make that up in one step, so nothing that matters is lost.
const widestSpread = 100

// edgeTable is what the steps with one set of edge attributes share. Each table has m rows.
type edgeTable struct {
	set               int32
	scores            []float64
	highest, spread   float64
	weights, weightsT []float64 // exp(score − highest) and its transpose, once weighed
	weighed           bool
	outer             []float64 // Σ αᵢ₋₁ uᵢᵀ; times the weights, it is the steps' expected counts
	counts            []float64 // expected counts found in other ways
}

// edgeTables keeps the tables in use since the latest flush, and spare ones after them.
type edgeTables struct {
	bySet []*edgeTable
	all   []*edgeTable
	used  int
}

// edge returns the table of the step into token t.
func (k *worker) edge(t int) *edgeTable {
	set := k.Data.seqs.EdgeSet[t]
	if k.edges.used > 0 && k.edges.bySet[set] != nil {
		return k.edges.bySet[set]
	}
	return k.newEdge(set)
}

func (k *worker) newEdge(set int32) *edgeTable {
	tables, sets := &k.edges, k.Data.seqs.EdgeSets
	if tables.bySet == nil {
		tables.bySet = make([]*edgeTable, len(sets))
	}
	if tables.used == len(tables.all) {
		table := func(width int) []float64 { return make([]float64, k.m*width) }
		tables.all = append(tables.all, &edgeTable{
			scores: table(k.m), counts: table(k.m),
			weights: table(k.width), weightsT: table(k.width), outer: table(k.width),
		})
	}
	e := tables.all[tables.used]
	tables.bySet[set] = e
	tables.used++
	clear(e.scores)
	k.Data.layout.Add(e.scores, sets[set], k.theta)
	f64.Scale(e.scores, e.scores, k.scale)
	e.set, e.weighed, e.highest = set, false, f64.Max(e.scores)
	e.spread = e.highest - f64.Min(e.scores)
	return e
}

// narrow reports whether the rescaled recursions can serve a sequence, and readies its tables if so.
func (k *worker) narrow(first, n int) bool {
	for t := first + 1; t < first+n; t++ {
		e := k.edge(t)
		if e.weighed {
			continue
		}
		if !(e.spread < widestSpread) {
			return false
		}
		for a := range k.m {
			for b := range k.m {
				weight := math.Exp(e.scores[a*k.m+b] - e.highest)
				e.weights[a*k.width+b], e.weightsT[b*k.width+a] = weight, weight
			}
		}
		e.weighed = true
	}
	return true
}

// flush adds the edges' expected counts to their slots, and forgets the tables.
func (k *worker) flush() {
	for _, e := range k.edges.all[:k.edges.used] {
		if e.weighed {
			f64.Mul(e.outer, e.outer, e.weights)
			for a := range k.m {
				counts := e.counts[a*k.m : (a+1)*k.m]
				f64.Add(counts, counts, k.row(e.outer, a))
			}
			clear(e.outer)
		}
		k.round(e.counts)
		k.Data.layout.Spread(k.counts, k.Data.seqs.EdgeSets[e.set], e.counts)
		clear(e.counts)
	}
	k.forget()
}

// forget drops the tables, whose weights have changed.
func (k *worker) forget() {
	for _, e := range k.edges.all[:k.edges.used] {
		k.edges.bySet[e.set] = nil
	}
	k.edges.used = 0
}
