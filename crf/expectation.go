package crf

// Expectation returns E[Fₖ] under P(y|x): the sum, over the places where feature
// k can fire, of its value times the marginal of the labels it asks for.
func (in *Instance) Expectation(p *Posterior, k int) Wide {
	return in.TallyFirings(p, k).Sum().Mul(Written(in.Model.Features[k].Value))
}

// TallyFirings returns how often feature k is expected to fire, as a tally from which a count can be taken.
func (in *Instance) TallyFirings(p *Posterior, k int) Tally {
	f, n, t := &in.Model.Features[k], in.Chain.n, p.Chain.NewTally()
	inner := in.Pairs(k, 2)
	for i := range in.sites(k) {
		switch {
		case i > n:
			p.TallyNode(&t, n, func(a int) bool { return f.Accepts(a, Stop) })
		case i == 1 || !f.Transition:
			p.TallyNode(&t, i, func(b int) bool { return f.Accepts(Start, b) })
		default:
			var chance Wide
			for _, step := range inner {
				chance = chance.Add(p.Edge(i, step[0], step[1]))
			}
			t.addChance(chance, func() Wide { return p.otherSteps(i, f.Accepts) })
		}
	}
	return t
}

// TallyLocalFirings is TallyFirings for the MEMM that p is the posterior of, where each step is
// expected to leave the gold path's label. Set leaks if its Z can differ from 1, as with stop weights.
func (in *Instance) TallyLocalFirings(p *Posterior, k int, gold []int, leaks bool) Tally {
	f, c, t := &in.Model.Features[k], p.Chain, p.Chain.NewTally()
	leaving := func(i, a int, fires bool) (sum Wide) {
		for b := range c.m {
			if f.Accepts(a, b) == fires {
				sum = sum.Add(c.M(i, a, b))
			}
		}
		return sum
	}
	if leaks {
		t = in.TallyFirings(p, k)
	}
	for i := range in.sites(k) {
		if i > c.n || (leaks && i == 1) {
			continue
		}
		own := LabelAt(gold, i-1)
		if !leaks {
			t.addChance(leaving(i, own, true), func() Wide { return leaving(i, own, false) })
			continue
		}
		// Each row a adds (1 if a is the gold label, less P(a)) × the chance that the feature fires on leaving a.
		for a := range c.m {
			surplus := c.NewTally()
			p.TallyNode(&surplus, i-1, func(y int) bool { return y == a })
			if a == own {
				surplus.Count(-1)
			}
			t.Add(surplus.Sum().Mul(leaving(i, a, true)).Neg())
		}
	}
	return t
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
	t.addChance(total(true), func() Wide { return total(false) })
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
		t.addChance(p.Edge(i, a, b), func() Wide {
			return p.otherSteps(i, func(from, to int) bool { return from == a && to == b })
		})
	}
	return t
}
