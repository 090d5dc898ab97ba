package crf

import (
	"math"
	"strconv"
)

// The share of its terms' size to which a result is trusted. Precise arithmetic keeps 32
// digits, less what a long chain wears away. An input that was rounded brings only 16.
const (
	preciseGrain = 1e-26
	roundedGrain = 1e-14
)

// allButSure is the probability p above which 1 − p is summed from the other outcomes, since subtracting would lose its digits.
const allButSure = 1 - 1e-6

// Settle returns what is left of terms of the given size, without the digits that
// rounding could have made: what is left of 0.1 + 0.2 − 0.3 is 0.
func Settle(left, size Wide) Wide { return settle(left, size, false) }

func settle(left, size Wide, rounded bool) Wide {
	if left.IsZero() || size.IsZero() || !left.IsFinite() || !size.IsFinite() {
		return left
	}
	share := left.Div(size).Abs().Float64()
	switch {
	case share < 10*preciseGrain || (rounded && share < roundedGrain):
		return Wide{}
	case share > 1e12*preciseGrain || !left.FitsFloat64():
		return left
	}
	kept, _ := strconv.ParseFloat(left.Text(int(math.Log10(share/preciseGrain))), 64)
	return Written(kept)
}

// Tally is a sum whose terms may cancel, such as a score or a gradient. The zero value is 0.
type Tally struct {
	// Whole counts are kept apart, so that 1 − 10⁻⁴⁰ less 1 is still −10⁻⁴⁰.
	counts, parts running
	rounded       bool // whether some term comes from an input that was rounded
}

// running is a sum, with the sum of its terms' sizes.
type running struct{ sum, size Wide }

func (r *running) add(sum, size Wide) { r.sum, r.size = r.sum.Add(sum), r.size.Add(size.Abs()) }

// Add adds a term.
func (t *Tally) Add(term Wide) { t.parts.add(term, term) }

// Count adds a number of times, which may be negative.
func (t *Tally) Count(times float64) { t.counts.add(Float(times), Float(times)) }

// addChance adds a probability. One that is all but 1 goes in as 1 less the probability of anything else.
func (t *Tally) addChance(p Wide, otherwise func() Wide) {
	if p.Float64() < allButSure {
		t.Add(p)
		return
	}
	t.Count(1)
	t.Add(otherwise().Neg())
}

// AddTimes adds a multiple of another tally.
func (t *Tally) AddTimes(factor Wide, other Tally) {
	t.counts.add(other.counts.sum.Mul(factor), other.counts.size.Mul(factor))
	t.parts.add(other.parts.sum.Mul(factor), other.parts.size.Mul(factor))
	t.rounded = t.rounded || other.rounded
}

// Sum returns the total, less any digits that cancellation has spoiled.
func (t Tally) Sum() Wide {
	return settle(Settle(t.counts.sum, t.counts.size).Add(t.parts.sum), t.parts.size, t.rounded)
}

// Change returns t less an earlier tally of the same terms. Rounded inputs err alike in both, so they cost it nothing.
func (t Tally) Change(earlier Tally) Wide {
	t.AddTimes(one.Neg(), earlier)
	t.rounded = false
	return t.Sum()
}
