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

// refinement is what a factor of a precise chain has besides its float64s.
type refinement struct {
	exact       []pair    // the scores, unless the factor was given by weights
	lows, lowsT []float64 // what each scaled weight lacks, if it is narrow
	weights     []Wide    // if it is not
	rounded     bool      // whether some entry was rounded before it came here
}

func (f *Factor) refined() *Factor {
	if f.refinement != nil {
		return f
	}
	r, refined := &refinement{}, *f
	refined.refinement = r
	weight := r.ofScores
	if f.typed != nil {
		weight = r.ofWeights
	}
	if !f.narrow {
		r.weights = weight(f)
		return &refined
	}
	r.lows = make([]float64, len(f.scores))
	for k, w := range weight(f) {
		r.lows[k] = w.shifted(-f.exp).pair().sub(pair{high: f.scaled[k]}).high
	}
	r.lowsT = f.transposed(r.lows)
	return &refined
}

func (r *refinement) ofScores(f *Factor) []Wide {
	r.exact = make([]pair, len(f.scores))
	if f.terms == nil {
		for k, score := range f.scores {
			r.exact[k] = r.written(score)
		}
	} else {
		r.addFeatures(f)
	}
	weights := make([]Wide, len(f.scores))
	for k, score := range f.scores {
		if math.IsInf(score, -1) {
			r.exact[k] = pair{high: score}
		}
		weights[k] = exp(r.exact[k])
	}
	return weights
}

func (r *refinement) addFeatures(f *Factor) {
	var latest *Feature
	var score pair
	sizes := make([]float64, len(f.scores))
	f.terms(func(k int, feature *Feature) {
		if feature != latest {
			latest, score = feature, r.written(feature.Weight).mul(r.written(feature.Value))
		}
		r.exact[k], sizes[k] = r.exact[k].add(score), sizes[k]+math.Abs(score.high)
	})
	for k, sum := range r.exact {
		if math.Abs(sum.high) < roundedGrain*sizes[k] {
			r.exact[k] = settle(wide(sum, 0), Float(sizes[k]), r.rounded).pair()
		}
	}
}

// written returns an input as it was written, and notes if it was rounded.
func (r *refinement) written(x float64) pair {
	p, rounded := written(x)
	r.rounded = r.rounded || rounded
	return p
}

func (r *refinement) ofWeights(f *Factor) []Wide {
	weights := make([]Wide, len(f.typed))
	for k, w := range f.typed {
		weights[k] = w
		if w.low == 0 && w.FitsFloat64() {
			weights[k] = wide(r.written(w.Float64()), 0).normal()
		}
	}
	return weights
}

// preciseScore returns entry k's score, with all the digits that the factor has.
func (f *Factor) preciseScore(k int) Wide {
	switch {
	case f.typed != nil:
		return f.weight(k).Ln()
	case f.refinement != nil:
		return wide(f.exact[k], 0)
	}
	return Float(f.scores[k])
}

// TallyStep adds Wᵢ(a,b) to a tally.
func (c *Chain) TallyStep(t *Tally, i, a, b int) {
	t.rounded = t.rounded || c.Rounded()
	switch i {
	case 1:
		t.Add(c.p.Start.preciseScore(b))
	case c.n + 1:
		t.Add(c.p.Stop.preciseScore(a))
		return
	default:
		t.Add(c.Edge(i).preciseScore(a*c.m + b))
	}
	t.Add(c.Node(i).preciseScore(b))
}

// PreciseScore is [Chain.Score] with all the digits that the chain has.
func (c *Chain) PreciseScore(path []int) Wide {
	var t Tally
	for i := 1; i <= c.n+1; i++ {
		c.TallyStep(&t, i, LabelAt(path, i-1), LabelAt(path, i))
	}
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

// LogOf returns the logarithm of a weight that comes from this chain, taking what rounding left of 1 for 1.
func (c *Chain) LogOf(weight Wide) Wide {
	const spare = 1e4 // a score of this size errs within the grain
	return settle(weight.Ln(), Float(max(1, c.largest/spare)), c.Rounded())
}
