package graph

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/crf/graph"
	ws "crfx/internal/worksheet"
)

func (g *model) addVariants() {
	if g.bare() && g.isCheckable() {
		g.demo = g.variant("demo", g.choices, func() (*spec, *solved) {
			invented := g.madeUp()
			return invented, solve(invented)
		})
	}
	sameNumbers := func() (*spec, *solved) { return g.spec, g.solved }
	damped, other := g.choices, g.choices
	damped.damping.Value, other.otherChain = someDamping, true
	g.damped, g.other = g.variant("damped", damped, sameNumbers), g.variant("other", other, sameNumbers)
}

// variant puts a model with other choices or numbers behind @scope, to be built when it is first asked for.
func (g *model) variant(scope string, c choices, numbers func() (*spec, *solved)) func() *model {
	variant := sync.OnceValue(func() *model {
		s, r := numbers()
		other := &model{spec: s, solved: r, choices: c, scope: scope}
		other.define()
		other.sheet.AddScope(scope, func() *ws.Sheet { return other.sheet }) // since its handles name the scope
		return other
	})
	g.sheet.AddScope(scope, func() *ws.Sheet { return variant().sheet })
	return variant
}

// madeUp invents numbers for a graph that came without any. Along
// every edge they favour equal values, so that no independence arises by cancellation.
func (g *model) madeUp() *spec {
	s := *g.spec
	fill := func(over []int, weight func(values []int) float64) {
		f := graph.Factor{Over: over}
		for k := range int(g.m.Count(over)) {
			f.Table = append(f.Table, crf.Float(weight(g.m.Values(over, k))))
		}
		s.factors = append(s.factors, f)
	}
	if s.dag == nil {
		for k, edge := range g.undirected.Edges() {
			fill(edge[:], func(values []int) float64 {
				if values[0] != values[1] {
					return 1
				}
				return float64(2 + (k+values[0])%3)
			})
		}
	}
	for v := 0; s.dag != nil && v < g.m.Len(); v++ {
		// A noisy or: each parent away from its first value halves the chance that v stays at its own.
		fill(append(slices.Clone(s.dag.Parents(v)), v), func(values []int) float64 {
			own, stays := values[len(values)-1], 0.8
			for _, value := range values[:len(values)-1] {
				stays /= math.Pow(2, float64(min(value, 1)))
			}
			if own == 0 {
				return stays
			}
			return (1 - stays) / float64(g.m.Size(v)-1)
		})
	}
	return &s
}

// maxChecked is the most assignments over which a lesson checks a claim by the numbers.
const maxChecked = 1 << 14

// isCheckable reports whether there are few enough assignments for that.
func (g *model) isCheckable() bool {
	if g.bare() {
		return g.m.Count(upTo(g.m.Len())) <= maxChecked
	}
	return g.m.Count(g.free) <= maxChecked
}

// numbers returns the model whose numbers confirm what a checkable graph says.
func (g *model) numbers() *model {
	if g.bare() {
		return g.demo()
	}
	return g
}
