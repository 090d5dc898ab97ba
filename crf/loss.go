package crf

import "math"

// odds returns the odds against a path's label at position i, given its labels before:
//
//	Σ_{b≠yᵢ} Mᵢ(yᵢ₋₁,b) βᵢ(b) / Mᵢ(yᵢ₋₁,yᵢ) βᵢ(yᵢ)
//
// They are infinite if the path cannot go on through that label.
func (p *Posterior) odds(path []int, i int) Wide {
	var own, others Wide
	for b, beta := range p.Beta.Row(i) {
		onward := p.Chain.M(i, LabelAt(path, i-1), b).Mul(beta)
		if b == path[i-1] {
			own = onward
		} else {
			others = others.Add(onward)
		}
	}
	if own.IsZero() {
		return one.Div(own)
	}
	return others.Div(own)
}

// Loss returns −ln P(y|x) = ln Πᵢ (1 + oddsᵢ). Unlike ln Z − score(y), that subtracts
// nothing, and so keeps its digits however sure of the path the model is.
func (p *Posterior) Loss(path []int) Wide {
	var against Wide // the product so far, less 1
	for i := range path {
		odds := p.odds(path, i+1)
		if !odds.IsFinite() {
			return odds
		}
		against = against.Add(odds).Add(against.Mul(odds))
	}
	return against.Ln1p()
}

// TallyNode adds the probability of a set of labels at position i.
func (p *Posterior) TallyNode(t *Tally, i int, among func(y int) bool) {
	total := func(inside bool) (sum Wide) {
		for y := range p.Chain.m {
			if among(y) == inside {
				sum = sum.Add(p.Node(i, y))
			}
		}
		return sum
	}
	t.AddChance(total(true), func() Wide { return total(false) })
}

// otherSteps returns the probability that the step into position i, in 2…n, is none of those accepted.
func (p *Posterior) otherSteps(i int, accepts func(a, b int) bool) (sum Wide) {
	for a := range p.Chain.m {
		for b := range p.Chain.m {
			if !accepts(a, b) {
				sum = sum.Add(p.Edge(i, a, b))
			}
		}
	}
	return sum
}

// tallyEdge returns how often the step a → b is expected, as a tally from which a count can be taken.
func (p *Posterior) tallyEdge(a, b int) Tally {
	t := p.Chain.NewTally()
	for i := 2; i <= p.Chain.n; i++ {
		t.AddChance(p.Edge(i, a, b), func() Wide {
			return p.otherSteps(i, func(from, to int) bool { return from == a && to == b })
		})
	}
	return t
}

// EdgeSlopes returns, row by row, how often each step is expected, and that less how often the gold path takes it.
func (p *Posterior) EdgeSlopes(gold []int) (expected, slopes []Wide) {
	m := p.Chain.m
	taken := make([]float64, m*m)
	for k, b := range gold[1:] {
		taken[gold[k]*m+b]++
	}
	for k, total := range p.EdgeTotals().RawMatrix().Data {
		// A float64 will do unless it has underflowed, or the count cancels its leading digits.
		if total > 1e-200 && math.Abs(total-taken[k]) > total/8 {
			expected, slopes = append(expected, Float(total)), append(slopes, Float(total-taken[k]))
			continue
		}
		t := p.tallyEdge(k/m, k%m)
		expected = append(expected, t.Sum())
		t.Count(-taken[k])
		slopes = append(slopes, t.Sum())
	}
	return expected, slopes
}
