package train

import (
	"cmp"
	"math"
	"slices"
)

// MaxScaling is the most weights for which IIS and algorithm T keep their equations.
const MaxScaling = 100_000

// scale returns the stepper of a kind of iterative scaling. Each maximises a lower
// bound on the gain in likelihood, in which the weights do not interact, so the
// likelihood never falls. They differ in the bound's terms, which equations returns.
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
			r.features = append(r.features, int(r.Data.tie[slot]))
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

// root finds where a rising convex function is 0, by Newton's method kept within a bracket.
func root(f func(x float64) (value, slope float64)) float64 {
	low, high, x, reach := math.Inf(-1), math.Inf(1), 0.0, 1.0
	for range 200 {
		value, slope := f(x)
		if value > 0 {
			high = x
		} else {
			low = x
		}
		next := x - value/slope
		if value == 0 || math.Abs(next-x) <= 1e-15*max(1, math.Abs(x)) {
			break
		}
		// Far from the root, an exponential makes Newton's steps much too long or too short.
		if bracketed := high-low < math.Inf(1); bracketed && (!(next > low && next < high) || high-low > 1) {
			next = (low + high) / 2
		} else if !bracketed && (!(math.Abs(next-x) < reach) || reach > 256) {
			next = x - math.Copysign(reach, value)
		}
		x, reach = next, 2*reach
	}
	return x
}

// totals returns each example's T(x), the largest T(x,y) = Σₖ Fₖ(y,x) of any path
// that is allowed. A MEMM's steps are separate problems, so there it is the largest of any step.
func (r *run) totals() []float64 {
	d := r.Data
	r.load(slices.Repeat([]float64{1}, d.Size()))
	totals := make([]float64, len(d.counts))
	for s := range totals {
		if d.counts[s] == 0 {
			continue
		}
		gold := d.gold(s)
		if !r.Local {
			if path, ok := r.workers[0].best(s, false); ok {
				d.fire(s, path, nil, func(_ int, value float64) { totals[s] += value })
			}
			continue
		}
		for i := range gold {
			for b := range d.layout.Labels {
				total := 0.0
				d.fireStep(s, i, gold[max(i-1, 0)], int32(b), func(k int, value float64) {
					total += value
					if r.isForbidden(k) {
						total = math.Inf(-1)
					}
				})
				totals[s] = max(totals[s], total)
			}
		}
	}
	return totals
}

// addTerm adds to the term with the given T, keeping the terms in order.
func addTerm(terms []Term, t, coef float64) []Term {
	place, found := slices.BinarySearchFunc(terms, t, func(term Term, t float64) int { return cmp.Compare(term.T, t) })
	if !found {
		terms = slices.Insert(terms, place, Term{T: t})
	}
	terms[place].Coef += coef
	return terms
}
