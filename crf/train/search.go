package train

import (
	"math"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// sufficient is the share of the slope's promise that a step must deliver.
const sufficient = 1e-4

// descend returns the stepper that takes its directions from one of gonum's
// methods, and searches along them until the slope has shrunk to the given share.
func (r *run) descend(method optimize.NextDirectioner, curvature float64) stepper {
	fresh := true
	return func(u *Update) Outcome {
		here := &optimize.Location{X: r.at.w, F: r.at.loss, Gradient: r.at.gradient}
		if !fresh && r.search(u, method.NextDirection(here, r.direction), curvature) {
			return running
		}
		// At the start, or where the curvature gathered so far misleads, go straight downhill.
		fresh = false
		if r.search(u, method.InitDirection(here, r.direction), curvature) {
			return running
		}
		return Stalled
	}
}

// search moves along the direction to a point that meets the strong Wolfe
// conditions, or failing that to any that is lower, and reports whether it found one.
func (r *run) search(u *Update, step, curvature float64) bool {
	const mostTrials = 20
	slope := f64.DotProduct(r.at.gradient, r.direction)
	if !(slope < 0) || !(step > 0) || math.IsInf(slope, 0) {
		return false
	}
	searcher := optimize.MoreThuente{DecreaseFactor: sufficient, CurvatureFactor: curvature}
	searcher.Init(r.at.loss, slope, step)
	first := step
	for range mostTrials {
		floats.AddScaledTo(r.trial.w, r.at.w, step, r.direction)
		if !r.evaluate(r.trial) {
			break
		}
		op, next, err := searcher.Iterate(r.trial.loss, f64.DotProduct(r.trial.gradient, r.direction))
		if op == optimize.MajorIteration && r.trial.loss < r.at.loss {
			r.accept()
			u.Step, u.Direction = step, r.direction
			return true
		}
		if err != nil || op == optimize.MajorIteration {
			break
		}
		step = next
	}
	return r.backtrack(u, first)
}

// backtrack halves the step until it lowers the loss enough, and reports whether
// it did. Under L1, a weight stops at 0 rather than cross it, and leaves 0 only downhill.
func (r *run) backtrack(u *Update, step float64) bool {
	const mostHalvings = 50
	slope := r.steepest(r.at)
	for range mostHalvings {
		promise := 0.0
		for k, w := range r.at.w {
			next := w + step*r.direction[k]
			if r.L1 > 0 && (next*w < 0 || (w == 0 && next*slope[k] >= 0)) {
				next = 0
			}
			r.trial.w[k] = next
			promise += slope[k] * (next - w)
		}
		if r.ctx.Err() != nil || math.Abs(promise) < 1e-16*r.at.loss {
			return false
		}
		if promise < 0 && r.evaluate(r.trial) && r.trial.loss < r.at.loss+sufficient*promise {
			r.accept()
			u.Step, u.Direction = step, r.direction
			return true
		}
		step /= 2
	}
	return false
}

// stride takes a step of the given size along the direction, whatever that does
// to the loss. L1 then draws each weight towards 0, which is the proximal step.
func (r *run) stride(u *Update, step float64) Outcome {
	for k, w := range r.at.w {
		r.trial.w[k] = shrink(w+step*r.direction[k], step*r.L1)
	}
	u.Step, u.Direction = step, r.direction
	return r.move()
}
