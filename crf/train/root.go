package train

import "math"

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
