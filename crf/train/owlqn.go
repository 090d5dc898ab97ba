package train

import (
	"slices"

	"github.com/tphakala/simd/f64"
)

// correction is a step s with the change y that it made in the smooth gradient.
type correction struct {
	s, y     []float64
	sy, coef float64
}

// owlqn is L-BFGS under L1 (Andrew and Gao, 2007). The penalty is linear while
// no weight changes sign, so each update stays within one such orthant, and a
// weight that reaches its border is exactly 0.
func (r *run) owlqn(memory int) stepper {
	var history []correction
	return func(u *Update) Outcome {
		if len(history) == 0 || !r.backtrack(u, r.orthantDirection(history)) {
			history = history[:0]
			if !r.backtrack(u, r.orthantDirection(nil)) {
				return Stalled
			}
		}
		var c correction
		if len(history) == memory {
			c, history = history[0], slices.Delete(history, 0, 1)
		}
		c.s, c.y = resize(c.s, len(r.at.w)), resize(c.y, len(r.at.w))
		f64.Sub(c.s, r.at.w, r.trial.w)
		f64.Sub(c.y, r.at.gradient, r.trial.gradient)
		for k, moved := range c.s {
			if moved == 0 { // the curvature that counts is that among the weights in play
				c.y[k] = 0
			}
		}
		c.sy = f64.DotProduct(c.s, c.y)
		if c.sy > 0 {
			history = append(history, c)
		}
		return running
	}
}

// orthantDirection sets the direction by the two-loop recursion, and returns the step to try first.
func (r *run) orthantDirection(history []correction) float64 {
	d, slope := r.direction, r.steepest(r.at)
	f64.Neg(d, slope)
	if len(history) == 0 {
		return min(1, 1/f64.MaxAbs(d))
	}
	for k := len(history) - 1; k >= 0; k-- {
		c := &history[k]
		c.coef = f64.DotProduct(c.s, d) / c.sy
		f64.AddScaled(d, -c.coef, c.y)
	}
	latest := history[len(history)-1]
	f64.Scale(d, d, latest.sy/f64.DotProduct(latest.y, latest.y))
	for _, c := range history {
		f64.AddScaled(d, c.coef-f64.DotProduct(c.y, d)/c.sy, c.s)
	}
	for k, w := range r.at.w {
		if w == 0 && d[k]*slope[k] >= 0 {
			d[k] = 0
		}
	}
	return 1
}
