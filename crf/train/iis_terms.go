package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// gridFor returns how many points of a grid for T lie in one unit. Where the
// features' values fit no grid of a workable size, each step's T is rounded up
// to one; the bound holds for any larger T.
func gridFor(values []float64, largestT float64) float64 {
	const mostPoints = 4096
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	for perUnit := 1.0; perUnit <= 1000 && perUnit*largestT <= mostPoints; perUnit++ {
		if !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v*perUnit-math.Round(v*perUnit)) > 1e-9*v }) {
			return perUnit
		}
	}
	return mostPoints / 4 / max(largestT, 1e-300)
}

// tally is a mass at each of the grid's points from low on.
type tally struct {
	low  int
	mass []float64
}

// add adds another tally, shifted along the grid and scaled.
func (t *tally) add(other tally, shift int, factor float64) {
	if len(other.mass) == 0 || factor == 0 {
		return
	}
	low := other.low + shift
	if len(t.mass) == 0 {
		t.low = low
	}
	if low < t.low {
		t.low, t.mass = low, append(make([]float64, t.low-low), t.mass...)
	}
	end := low - t.low + len(other.mass)
	t.mass = append(t.mass, make([]float64, max(0, end-len(t.mass)))...)
	floats.AddScaled(t.mass[low-t.low:end], factor, other.mass)
}

// talliedArc is a step with the features that fire on it, and their total in points of the grid.
type talliedArc struct {
	arc
	fires []firing
	t     int
}

// remainders returns the distribution of T from the step into token i on, given the label a before it, at [i][a].
func remainders(edges [][]talliedArc, m int) [][]tally {
	after := make([][]tally, len(edges)+1)
	after[len(edges)] = []tally{{mass: []float64{1}}}
	for i, steps := range slices.Backward(edges) {
		after[i] = make([]tally, m)
		leaving := make([]float64, m)
		for _, e := range steps {
			leaving[e.a] += e.p
		}
		for _, e := range steps {
			if e.p > 0 {
				after[i][e.a].add(after[i+1][e.b], e.t, e.p/leaving[e.a])
			}
		}
	}
	return after
}

// tallyExample adds example s to each feature's expected total, sorted by T.
// Given a step's labels, the T before it and the T after it are independent,
// so the distribution of the whole is the convolution of theirs.
func (r *run) tallyExample(sums []tally, s int, perUnit float64) bool {
	p, err := r.posterior(s)
	if err != nil {
		return false
	}
	d, gold := r.Data, r.Data.gold(s)
	n, m, count := len(gold), d.layout.Labels, d.counts[s]
	edges := make([][]talliedArc, n+1)
	for i := range edges {
		for _, step := range arcs(p, i, gold, r.Local) {
			fires, t := d.firings(nil, s, i, step), 0.0
			for _, f := range fires {
				t += f.value
			}
			edges[i] = append(edges[i], talliedArc{step, fires, int(math.Ceil(t * perUnit * (1 - 1e-9)))})
		}
	}
	certain := tally{mass: []float64{1}}
	credit := func(e talliedArc, whole tally, probability float64) {
		for _, f := range e.fires {
			sums[f.k].add(whole, e.t, count*probability*f.value)
		}
	}
	if r.Local {
		for i := range n {
			for _, e := range edges[i] {
				if i == 0 || e.a == int(gold[i-1]) {
					credit(e, certain, e.q)
				}
			}
		}
		return true
	}

	after := remainders(edges, m)
	before := []tally{certain} // jointly with the label reached
	var whole tally
	for i := range edges {
		next := make([]tally, m)
		for _, e := range edges[i] {
			reached := floats.Sum(before[e.a].mass)
			if e.p == 0 || reached == 0 {
				continue
			}
			next[e.b].add(before[e.a], e.t, e.p/reached)
			whole.mass = whole.mass[:0]
			if len(e.fires) > 0 {
				for j, mass := range before[e.a].mass {
					whole.add(after[i+1][e.b], before[e.a].low+j, mass/reached)
				}
				credit(e, whole, e.p)
			}
		}
		before = next
	}
	return true
}
