package train

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// gd is gradient descent: w ← w − η × gradient, with η given or searched for.
func (r *run) gd() stepper {
	switch {
	case r.Step > 0:
		return func(u *Update) Outcome {
			floats.ScaleTo(r.direction, -1, r.at.gradient)
			return r.stride(u, r.Step)
		}
	case r.L1 == 0:
		return r.descend(&optimize.GradientDescent{StepSizer: &optimize.QuadraticStepSize{}}, 0.5)
	}
	step := 0.5
	return func(u *Update) Outcome {
		floats.ScaleTo(r.direction, -1, r.steepest(r.at))
		if !r.backtrack(u, 2*step) {
			return Stalled
		}
		step = u.Step
		return running
	}
}
