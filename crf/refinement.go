package crf

import "math"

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
