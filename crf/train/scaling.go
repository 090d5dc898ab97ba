package train

import (
	"math"
	"slices"
)

// MaxScaling is the most weights for which IIS and algorithm T keep their equations.
const MaxScaling = 100_000

// scale returns the stepper of a kind of iterative scaling. Each maximises a lower
// bound on the gain in likelihood, in which the weights do not interact, so the
// likelihood never falls. They differ in the bound's terms, which equations returns:
//
//	wₖ ← wₖ + δₖ,  where Σ Coef·exp(δₖ·T) = observedₖ
func (r *run) scale(equations func(u *Update) (terms [][]Term, ok bool)) stepper {
	return func(u *Update) Outcome {
		if u.Iteration == 1 {
			if outcome := r.unscalable(); outcome != running {
				return outcome
			}
		}
		r.load(r.at.w)
		terms, ok := equations(u)
		if !ok {
			return Diverged
		}
		for k, w := range r.at.w {
			r.direction[k] = 0
			if !r.isForbidden(k) {
				r.direction[k] = r.solve(terms[k], r.Data.observed[k], w)
			}
			r.trial.w[k] = w + r.direction[k]
		}
		u.Step, u.Direction = 1, r.direction
		if r.Explain {
			u.Equations = terms
		}
		return r.move()
	}
}

// unscalable finds the features that iterative scaling cannot handle.
func (r *run) unscalable() Outcome {
	for slot, value := range r.Data.value {
		if value < 0 {
			r.features = append(r.features, int(r.Data.owner[slot]))
		}
	}
	r.features = slices.Compact(r.features)
	if r.features != nil {
		return NegativeFeature
	}
	for k, observed := range r.Data.observed {
		if observed == 0 && r.expected[k] > 0 && r.unpenalised() {
			r.features = append(r.features, k)
		}
	}
	if r.features != nil {
		return NeverObserved
	}
	return running
}

// solve returns the δ for which Σ Coef·exp(δ·T) + λ₂(w+δ) + λ₁·sign(w+δ) = observed.
func (r *run) solve(terms []Term, observed, w float64) float64 {
	const least = 1e-300 // stands in for an expectation that has underflowed
	excess := func(delta float64) (value, slope float64) {
		value, slope = r.L2*(w+delta)-observed, r.L2
		for _, t := range terms {
			part := math.Exp(math.Log(max(t.Coef, least)) + delta*t.T)
			value, slope = value+part, slope+t.T*part
		}
		return value, slope
	}
	switch {
	case r.unpenalised() && (observed == 0 || len(terms) == 0):
		return 0
	case r.unpenalised() && len(terms) == 1:
		return math.Log(observed/max(terms[0].Coef, least)) / terms[0].T
	case r.L1 > 0:
		atZero, _ := excess(-w)
		if math.Abs(atZero) <= r.L1 {
			return -w
		}
		observed += math.Copysign(r.L1, atZero)
	}
	return root(excess)
}
