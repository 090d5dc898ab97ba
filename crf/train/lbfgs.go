package train

import "gonum.org/v1/gonum/optimize"

// corrections is how many of the latest steps L-BFGS remembers.
const corrections = 6

// lbfgs is BFGS with the latest few steps in place of the matrix (Nocedal and
// Wright, Numerical Optimization, section 7.2). It suits any number of weights.
func (r *run) lbfgs() stepper {
	if r.L1 > 0 {
		return r.owlqn(corrections)
	}
	return r.descend(&optimize.LBFGS{Store: corrections}, 0.9)
}
