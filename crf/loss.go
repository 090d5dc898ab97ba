package crf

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
	return against.ln1p()
}
