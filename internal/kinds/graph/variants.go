package graph

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/crf/graph"
	ws "crfx/internal/worksheet"
)

// variant puts another model behind @scope, to be built when it is first asked for.
func (g *model) variant(scope string, build func() *model) func() *model {
	variant := sync.OnceValue(func() *model {
		other := build()
		if other != nil {
			other.scope = scope
			other.define()
			other.sheet.Scopes = g.sheet.Scopes // its derivations name their scope
		}
		return other
	})
	g.sheet.Scopes = append(g.sheet.Scopes, func(name string) (*ws.Sheet, error) {
		if name != scope || variant() == nil {
			return nil, nil
		}
		return variant().sheet, nil
	})
	return variant
}

func (g *model) choosing(change func(*choices)) *model {
	other := &model{spec: g.spec, solved: g.solved, choices: g.choices}
	change(&other.choices)
	return other
}

// madeUp returns a small graph that came without numbers with some invented, or nil. Along
// every edge they pull the same way, so that no independence arises by cancellation.
func (g *model) madeUp() *model {
	if !g.bare() || g.m.Count(upTo(g.m.Len())) > maxChecked {
		return nil
	}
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
	other := newModel(&s)
	other.choices = g.choices
	return other
}

// maxChecked is the most assignments over which a lesson checks a claim by the numbers.
const maxChecked = 1 << 14

// numbers returns the model whose numbers confirm what the graph says, or nil if there are too many.
func (g *model) numbers() *model {
	switch {
	case g.bare():
		return g.demo()
	case g.m.Count(g.free) > maxChecked:
		return nil
	}
	return g
}
