package crf

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Gradient is the loss −ln P(y|x) of a gold path, with its derivative by every
// score of the chain. Each is what the model expects less what the path has.
type Gradient struct {
	Loss        float64    // +Inf if the gold path is forbidden
	Emissions   *mat.Dense // n×m: row i−1 is by the scores of position i's labels
	Transitions *mat.Dense // m×m: by an edge score that positions 2…n share
	Start, Stop []float64
}

// Gradient returns the loss of a gold path and its gradient.
func (p *Posterior) Gradient(gold []int) (*Gradient, error) {
	n, m := p.Chain.n, p.Chain.m
	if len(gold) != n || slices.Min(gold) < 0 || slices.Max(gold) >= m {
		return nil, shapeError(fmt.Sprintf("the gold path must be %d labels out of %d", n, m))
	}
	g := &Gradient{Loss: p.Loss(gold).Float64(), Emissions: p.Marginals(), Transitions: mat.NewDense(m, m, nil)}
	for k, y := range gold {
		// P − 1 is minus the other labels' probability, which no subtraction spoils.
		row := g.Emissions.RawRowView(k)
		row[y] = 0
		row[y] -= floats.Sum(row)
	}
	_, slopes := p.EdgeSlopes(gold)
	for k, slope := range slopes {
		g.Transitions.Set(k/m, k%m, slope.Float64())
	}
	g.Start, g.Stop = mat.Row(nil, 0, g.Emissions), mat.Row(nil, n-1, g.Emissions)
	return g, nil
}

// SumBlock is how many positions' terms are added up before they join a long chain's total.
// Rounding then grows with the number of blocks, not of positions.
const SumBlock = 256

// EdgeTotals returns how often each step a → b is expected: Σᵢ P(yᵢ₋₁ = a, yᵢ = b | x) over i in 2…n.
func (p *Posterior) EdgeTotals() *mat.Dense {
	c, m := p.Chain, p.Chain.m
	totals, ahead := make([]float64, m*m), make([]float64, m)
	earlier := make([]float64, m*m)
	for i := 2; i <= c.n; i++ {
		if i%SumBlock == 0 {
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
