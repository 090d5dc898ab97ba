package graph

import (
	"math"
	"math/rand/v2"
	"slices"

	"crfx/crf"
)

// Gibbs is a Gibbs sampler: it redraws one variable at a time, given all the others.
type Gibbs struct {
	// State is the current assignment.
	State Assignment
	// Sweeps counts the calls of Sweep, and Counts[v][value] those after which v had that value.
	Sweeps int
	Counts [][]int

	m       *Model
	random  *rand.Rand
	logs    [][]float64 // the factors' tables as logarithms
	weights []float64   // scratch
}

// Gibbs starts a sampler at a whole assignment. If that has weight 0 or
// disagrees with what is observed, the error is [ErrImpossible].
func (m *Model) Gibbs(start Assignment, seed uint64) (*Gibbs, error) {
	if !m.Possible(start) {
		return nil, ErrImpossible
	}
	g := &Gibbs{State: slices.Clone(start), Counts: make([][]int, m.Len()), m: m, random: rand.New(rand.NewPCG(seed, 0))}
	for v, size := range m.sizes {
		g.Counts[v] = make([]int, size)
	}
	for _, f := range m.factors {
		logs := make([]float64, len(f.Table))
		for k, w := range f.Table {
			logs[k] = w.Log()
		}
		g.logs = append(g.logs, logs)
	}
	return g, nil
}

// Possible reports whether y is a whole assignment that agrees with what is observed and has some weight.
func (m *Model) Possible(y Assignment) bool {
	for v, size := range m.sizes {
		if len(y) != m.Len() || y[v] < 0 || y[v] >= size || !m.Allows(v, y[v]) {
			return false
		}
	}
	return !m.Weight(y).IsZero()
}

// Redraw samples the free variable v from P(yᵥ | the rest) ∝ the product of the factors over v.
// It returns the uniform number u that it drew: v takes the first value at which the probabilities add up past u.
func (g *Gibbs) Redraw(v int) (u float64) {
	g.weights = g.weights[:0]
	for range g.m.sizes[v] {
		g.weights = append(g.weights, 0)
	}
	for _, k := range g.m.touching[v] {
		over := g.m.factors[k].Over
		g.State[v] = 1
		stride := g.m.Index(over, g.State)
		g.State[v] = 0
		first := g.m.Index(over, g.State)
		stride -= first
		for value := range g.weights {
			g.weights[value] += g.logs[k][first+value*stride]
		}
	}
	largest, sum := slices.Max(g.weights), 0.0
	for value, score := range g.weights {
		g.weights[value] = math.Exp(score - largest)
		sum += g.weights[value]
	}
	u = g.random.Float64()
	reached := 0.0
	for value, w := range g.weights {
		if w == 0 {
			continue
		}
		g.State[v] = value
		reached += w
		if reached > u*sum {
			break
		}
	}
	return u
}

// Sweep redraws every free variable in order, then counts the state. If drawn is not nil, it is told of each draw.
func (g *Gibbs) Sweep(drawn func(v int, u float64)) {
	for v, given := range g.m.given {
		if given != Free {
			continue
		}
		if u := g.Redraw(v); drawn != nil {
			drawn(v, u)
		}
	}
	g.Sweeps++
	for v, value := range g.State {
		g.Counts[v][value]++
	}
}

// Marginals returns the share of the sweeps so far after which each variable had each value.
func (g *Gibbs) Marginals() [][]crf.Wide {
	shares := make([][]crf.Wide, len(g.Counts))
	for v, counts := range g.Counts {
		for _, count := range counts {
			shares[v] = append(shares[v], crf.Float(float64(count)/float64(max(g.Sweeps, 1))))
		}
	}
	return shares
}
