package crf

import "math"

// Precise returns the same chain with its inputs as they were [Written], and its weights,
// α, β, Z and marginals to about 30 digits. Twelve of them then outlast a long chain, or
// a difference of nearly equal numbers. Its forward and backward passes take longer.
func (c *Chain) Precise() *Chain {
	if c.precise {
		return c
	}
	precise, done := *c, map[*Factor]*Factor{}
	refine := func(f *Factor) *Factor {
		if done[f] == nil {
			done[f] = f.refined()
			precise.rounded = precise.rounded || done[f].rounded
			for _, score := range f.scores {
				if !math.IsInf(score, -1) {
					precise.largest = max(precise.largest, math.Abs(score))
				}
			}
		}
		return done[f]
	}
	p := &precise.p
	p.Start, p.Stop = refine(p.Start), refine(p.Stop)
	for _, series := range []*Series{&p.Edges, &p.Nodes} {
		factors := make([]*Factor, len(series.Factors))
		for k, f := range series.Factors {
			factors[k] = refine(f)
		}
		series.Factors = factors
	}
	precise.precise, precise.rounded = true, precise.rounded || c.splits()
	return &precise
}

// eachTerm visits the entries of the factors whose scores add up to Wᵢ(a,b).
func (c *Chain) eachTerm(i, a, b int, visit func(f *Factor, k int)) {
	switch i {
	case 1:
		visit(c.p.Start, b)
	case c.n + 1:
		visit(c.p.Stop, a)
		return
	default:
		visit(c.Edge(i), a*c.m+b)
	}
	visit(c.Node(i), b)
}

// TallyStep adds Wᵢ(a,b) to a tally.
func (c *Chain) TallyStep(t *Tally, i, a, b int) {
	t.rounded = t.rounded || c.Rounded()
	c.eachTerm(i, a, b, func(f *Factor, k int) { t.Add(f.preciseScore(k)) })
}

// PreciseScore is [Chain.Score] with all the digits that the chain has.
func (c *Chain) PreciseScore(path []int) Wide {
	// Scores that were given as scores need no exponent of their own, and add up faster as pairs.
	t, sum, size := c.NewTally(), pair{}, 0.0
	add := func(f *Factor, k int) {
		if f.refinement == nil || f.exact == nil {
			t.Add(f.preciseScore(k))
			return
		}
		sum, size = sum.add(f.exact[k]), size+math.Abs(f.exact[k].high)
	}
	for i := 1; i <= c.n+1; i++ {
		c.eachTerm(i, LabelAt(path, i-1), LabelAt(path, i), add)
	}
	t.parts.add(wide(sum, 0), Float(size))
	return t.Sum()
}

// NewTally returns an empty tally for terms that come from this chain.
func (c *Chain) NewTally() Tally { return Tally{rounded: c.Rounded()} }

// Rounded reports whether the chain has fewer than 30 digits: some input had been rounded, or it is too large to keep them.
func (c *Chain) Rounded() bool { return c.rounded || !c.precise }

// PreciseW is [Chain.W] with all the digits that the chain has.
func (c *Chain) PreciseW(i, a, b int) Wide {
	var score Tally
	c.TallyStep(&score, i, a, b)
	return score.Sum()
}

// LogOf returns the logarithm of a weight that comes from this chain, or 0 if the weight is 1 but for rounding.
func (c *Chain) LogOf(weight Wide) Wide {
	const spare = 1e4 // scores up to this size round no worse than settle allows for a term of 1
	return settle(weight.Ln(), Float(max(1, c.largest/spare)), c.Rounded())
}
