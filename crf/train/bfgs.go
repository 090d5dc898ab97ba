package train

import "gonum.org/v1/gonum/optimize"

// MaxBFGS is the most weights for which BFGS keeps its matrix.
const MaxBFGS = 5000

// bfgs is the book's Algorithm 11.2: it solves Bₖpₖ = −gₖ, searches along pₖ for
// the lowest point, and corrects B by what the step showed of the curvature.
// B₀ is the identity, scaled to that curvature before the first correction.
func (r *run) bfgs() stepper {
	if r.L1 > 0 {
		const everything = 200 // corrections to keep; with all of them, L-BFGS is BFGS
		return r.owlqn(everything)
	}
	const nearlyExact = 1e-3
	return r.descend(&optimize.BFGS{}, nearlyExact)
}
