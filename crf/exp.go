package crf

import "math"

// An exponent is split into a multiple of ln 2 / octaveSteps and a rest of at most smallRest.
const (
	octaveSteps = 256
	smallRest   = math.Ln2 / octaveSteps / 2
)

var (
	octaveStep = pair{ln2.high / octaveSteps, ln2.low / octaveSteps}
	sixth      = pair{high: 1}.div(pair{high: 6})
	// octave holds 2^(k / octaveSteps).
	octave = func() (powers [octaveSteps]pair) {
		for k := range powers {
			x := octaveStep.mul(pair{high: float64(k)})
			for term := 27.0; term > 0; term-- {
				powers[k] = powers[k].mul(x).div(pair{high: term}).add(pair{high: 1})
			}
		}
		return powers
	}()
)

// expm1 returns e^x − 1 for |x| ≤ smallRest by Taylor's series, whose tail needs only a float64.
func expm1(x pair) pair {
	r := x.high
	series := pair{sixth.high / 4, sixth.low / 4}.add(pair{high: r * (1.0/120 + r*(1.0/720+r*(1.0/5040+r*(1.0/40320+r/362880))))})
	for _, coefficient := range [...]pair{sixth, {high: 0.5}, {high: 1}} {
		series = series.mul(x).add(coefficient)
	}
	return series.mul(x)
}

// ExpOf is [Exp] to all of a Wide's digits.
func ExpOf(score Wide) Wide { return exp(score.pair()) }

func exp(x pair) Wide {
	if x.high == 0 || !(math.Abs(x.high) < 1e15) {
		return Exp(x.high)
	}
	steps := math.Round(x.high / octaveStep.high)
	power := octave[int64(steps)&(octaveSteps-1)]
	rest := expm1(x.sub(octaveStep.mul(pair{high: steps})))
	return wide(power.add(power.mul(rest)), int64(math.Floor(steps/octaveSteps))).normal()
}

// Ln is [Wide.Log] to all of a Wide's digits.
func (w Wide) Ln() Wide {
	guess := w.Log()
	switch {
	case math.IsNaN(guess) || math.Abs(guess) > 1e12:
		return Float(guess)
	case math.Abs(guess) < smallRest/2:
		return w.Sub(one).ln1p()
	}
	return Float(guess).Add(w.Div(exp(pair{high: guess})).Sub(one).ln1p())
}

// ln1p returns ln(1 + w), however small w is.
func (w Wide) ln1p() Wide {
	x := w.pair()
	switch size := math.Abs(x.high); {
	case size < 1e-32:
		return w
	case !(size < smallRest):
		return one.Add(w).Ln()
	}
	// One step of Newton's method doubles the digits of the guess.
	guess := pair{high: math.Log1p(x.high)}
	return wide(guess.add(pair{high: x.sub(expm1(guess)).high / (1 + x.high)}), 0).normal()
}
