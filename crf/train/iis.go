package train

import (
	"slices"
)

// iis is improved iterative scaling with the book's exact equation,
//
//	Σₓ Σ_y P(y|x) Fₖ(y,x) exp(δₖ T(x,y)) = observedₖ,
//
// where T(x,y) = Σₖ Fₖ(y,x). Paths with the same T share a term, which leaves Σ_T Coef·exp(δₖ T) = observedₖ.
// iis_terms.go finds each Coef by a forward–backward over the distribution of T, and scaling.go solves for δₖ.
func (r *run) iis() stepper {
	perUnit := gridFor(r.Data.value, slices.Max(r.totals()))
	return r.scale(func(*Update) ([][]Term, bool) {
		sums := make([]tally, r.Data.Size())
		for s, count := range r.Data.counts {
			if count > 0 && (r.ctx.Err() != nil || !r.tallyExample(sums, s, perUnit)) {
				return nil, false
			}
		}
		terms := make([][]Term, len(sums))
		for k, sum := range sums {
			for j, coef := range sum.mass {
				if coef > 0 {
					terms[k] = append(terms[k], Term{T: float64(sum.low+j) / perUnit, Coef: coef})
				}
			}
		}
		return terms, true
	})
}
