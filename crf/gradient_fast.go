package crf

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf/internal/summing"
)

// EdgeTotals returns how often each step a → b is expected: Σᵢ P(yᵢ₋₁ = a, yᵢ = b | x) over i in 2…n.
func (p *Posterior) EdgeTotals() *mat.Dense {
	c, m := p.Chain, p.Chain.m
	totals, ahead := make([]float64, m*m), make([]float64, m)
	earlier := make([]float64, m*m)
	for i := 2; i <= c.n; i++ {
		if i%summing.Block == 0 {
			floats.Add(earlier, totals)
			clear(totals)
		}
		alpha, beta, edge, node := p.Alpha.Row(i-1), p.Beta.Row(i), c.Edge(i), c.Node(i)
		exp := alpha[0].Exp + edge.exp + node.exp + beta[0].Exp - p.Z.Exp
		if !edge.narrow || !node.narrow || !sharesExponent(alpha) || !sharesExponent(beta) || max(exp, -exp) > 2*maxSpread {
			for k := range totals {
				totals[k] += p.Edge(i, k/m, k%m).Float64()
			}
			continue
		}
		scale := ldexp(1/p.Z.Frac, exp)
		for b, w := range beta {
			ahead[b] = node.scaled[b] * w.Frac
		}
		for a, w := range alpha {
			behind, row, weights := w.Frac*scale, totals[a*m:][:m], edge.scaled[a*m:][:m]
			for b, rest := range ahead {
				row[b] += behind * (weights[b] * rest)
			}
		}
	}
	floats.Add(totals, earlier)
	return mat.NewDense(m, m, totals)
}

func sharesExponent(row []Wide) bool {
	return !slices.ContainsFunc(row, func(w Wide) bool { return w.Exp != row[0].Exp })
}
