package train

import (
	"math"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/optimize"
)

// corrections is how many of the latest steps L-BFGS remembers.
const corrections = 6

// lbfgs is BFGS with the latest few steps in place of the matrix (Nocedal and
// Wright, Numerical Optimization, section 7.2). It suits any number of weights.
func (r *run) lbfgs() stepper {
	if r.L1 > 0 {
		return r.owlqn(corrections)
	}
	var method optimize.NextDirectioner = &optimize.LBFGS{Store: corrections}
	if r.packed != nil {
		method = &inUnits{run: r, method: method, units: r.units()}
	}
	return r.descend(method, 0.9)
}

// units returns a unit of length for each weight of a large corpus. The loss curves
// far more along a frequent feature than along a rare one, and evening that out saves
// a quarter of the updates. The square root that would do so fully is worse: features
// that overlap also have directions in which only the penalty curves.
func (r *run) units() []float64 {
	units := make([]float64, r.Data.Size())
	for k, observed := range r.Data.observed {
		units[k] = 1 / math.Sqrt(math.Sqrt(1+observed/(50*max(r.L2, 0.2))))
	}
	return units
}

// inUnits lets a method work on w / units in place of w.
type inUnits struct {
	method optimize.NextDirectioner
	units  []float64
	run    *run // whose trial point is free between searches
}

func (u *inUnits) InitDirection(at *optimize.Location, direction []float64) float64 {
	return u.direct(u.method.InitDirection, at, direction)
}

func (u *inUnits) NextDirection(at *optimize.Location, direction []float64) float64 {
	return u.direct(u.method.NextDirection, at, direction)
}

func (u *inUnits) direct(method func(*optimize.Location, []float64) float64, at *optimize.Location, direction []float64) float64 {
	scaled := optimize.Location{X: u.run.trial.w, Gradient: u.run.trial.gradient}
	f64.Div(scaled.X, at.X, u.units)
	f64.Mul(scaled.Gradient, at.Gradient, u.units)
	step := method(&scaled, direction)
	f64.Mul(direction, direction, u.units)
	return step
}
