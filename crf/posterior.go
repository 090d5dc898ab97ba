package crf

import (
	"slices"

	"crfx/crf/internal/together"

	"gonum.org/v1/gonum/mat"
)

// Posterior is the distribution P(y|x) over the paths of a chain.
type Posterior struct {
	Chain       *Chain
	Alpha, Beta Table[Wide]
	Z           Wide
}

// Infer runs the forward and backward algorithms. If every path is forbidden,
// the error is a [*DeadEndError].
func (c *Chain) Infer() (*Posterior, error) {
	p := &Posterior{Chain: c}
	c.both(func() { p.Alpha = c.Alpha() }, func() { p.Beta = c.Beta() })
	for y := range c.m {
		p.Z = p.Z.Add(p.Alpha.At(c.n, y).Mul(p.Beta.At(c.n, y)))
	}
	if p.Z.IsZero() {
		return nil, deadEnd(c.n, p.Alpha, func(w Wide) bool { return !w.IsZero() })
	}
	return p, nil
}

// both runs two passes over the chain, side by side if it is long enough for that to pay.
func (c *Chain) both(one, other func()) {
	var done together.Group
	if worthAGoroutine := c.n*c.m*c.m > 1<<16; worthAGoroutine {
		done.Go(other)
	} else {
		other()
	}
	one()
	done.Wait()
}

func deadEnd[T any](n int, forward Table[T], reached func(T) bool) error {
	return &DeadEndError{Position: firstUnreached(n, forward, reached)}
}

func firstUnreached[T any](n int, forward Table[T], reached func(T) bool) int {
	i := 1
	for i <= n && slices.ContainsFunc(forward.Row(i), reached) {
		i++
	}
	return i
}

// Node returns P(yᵢ = y | x) = αᵢ(y) βᵢ(y) / Z.
func (p *Posterior) Node(i, y int) Wide {
	return p.Alpha.At(i, y).Mul(p.Beta.At(i, y)).Div(p.Z)
}

// Edge returns P(yᵢ₋₁ = a, yᵢ = b | x) = αᵢ₋₁(a) Mᵢ(a,b) βᵢ(b) / Z, for i in 1…n+1.
func (p *Posterior) Edge(i, a, b int) Wide {
	switch i {
	case 1:
		return p.Node(1, b)
	case p.Chain.n + 1:
		return p.Node(i-1, a)
	}
	return p.Alpha.At(i-1, a).Mul(p.Chain.M(i, a, b)).Mul(p.Beta.At(i, b)).Div(p.Z)
}

// Prob returns P(y|x) for a whole path.
func (p *Posterior) Prob(path []int) Wide {
	chance := p.Chain.Weight(path).Div(p.Z)
	if chance.Float64() > allButSure { // what it lacks of 1 is its logarithm's leading digits
		return ExpOf(p.Loss(path).Neg())
	}
	return chance
}

// Likeliest returns, in order, the labels with the largest marginal at position i. There are several if they tie.
func (p *Posterior) Likeliest(i int) []int {
	return p.appendLikeliest(nil, make([]float64, p.Chain.m), i)
}

func (p *Posterior) appendLikeliest(ties []int, marginals []float64, i int) []int {
	p.fillMarginals(marginals, (i-1)*p.Chain.m)
	enough := slices.Max(marginals) * (1 - TieTolerance)
	for y, marginal := range marginals {
		if marginal >= enough {
			ties = append(ties, y)
		}
	}
	return ties
}

// MarginalPath returns each position's likeliest label. That gets the most labels
// right on average, but taken together they may be a forbidden path.
func (p *Posterior) MarginalPath() []int {
	path, ties, marginals := make([]int, p.Chain.n), make([]int, 0, p.Chain.m), make([]float64, p.Chain.m)
	for k := range path {
		path[k] = p.appendLikeliest(ties, marginals, k+1)[0]
	}
	return path
}

// Marginals returns every node marginal: row i−1 is the distribution of yᵢ.
func (p *Posterior) Marginals() *mat.Dense {
	marginals := make([]float64, len(p.Alpha.cells))
	p.fillMarginals(marginals, 0)
	return mat.NewDense(p.Chain.n, p.Chain.m, marginals)
}

// fillMarginals computes the marginals of the cells from the given one on, counted row by row.
func (p *Posterior) fillMarginals(marginals []float64, first int) {
	alphas, betas := p.Alpha.cells[first:][:len(marginals)], p.Beta.cells[first:][:len(marginals)]
	// Neighbours mostly share their exponents, and then one scale serves them all.
	var exp int64
	scale := 1 / p.Z.Frac
	for k, alpha := range alphas {
		beta := betas[k]
		if own := alpha.Exp + beta.Exp - p.Z.Exp; own != exp {
			if own < -3*maxSpread || own > 3*maxSpread {
				marginals[k] = alpha.Mul(beta).Div(p.Z).Float64()
				continue
			}
			exp, scale = own, ldexp(1/p.Z.Frac, own)
		}
		marginals[k] = alpha.Frac * beta.Frac * scale
	}
}
