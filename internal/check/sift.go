package check

import (
	"math"
	"slices"

	ws "crfx/internal/worksheet"
)

// A rounded answer is not put down to a far-fetched slip if an arbitrary number would find one
// as good more often than tooLikely, nor to a second slip more often than tooLikelyAgain,
// nor to one that misses its last digit more often than tooLikelyLoosely.
const (
	tooLikely        = 0.3
	tooLikelyAgain   = 0.1
	tooLikelyLoosely = 0.01
)

// sift returns the outcomes that are the answer, the likeliest first, one for each cause.
func (a *answer) sift(outcomes []outcome) (found []outcome) {
	var fitting []outcome
	for _, o := range outcomes {
		if a.fitsAsWritten(a.asWritten(o), o.slack) {
			fitting = append(fitting, o)
		}
	}
	// Rounding along the way may leave the last of four or five digits one out. That is forgiven the plainest slips.
	n, isNumber := a.written.(*number)
	mayBeOneOut := isNumber && (n.digits == 4 || n.digits == 5)
	if fitting == nil && mayBeOneOut && !a.fitsAsWritten(apply(a.scale, a.cell.truth()), 10*n.reach()) {
		for _, o := range outcomes {
			o.slack += 2 * n.reach()
			if o.rank <= 1 && a.fitsAsWritten(a.asWritten(o), o.slack) &&
				a.chance(o, outcomes) <= tooLikelyLoosely {
				fitting = append(fitting, o)
			}
		}
	}
	slices.SortStableFunc(fitting, func(x, y outcome) int { return a.likelihood(x) - a.likelihood(y) })
	for _, o := range fitting {
		if _, isLabel := a.written.(labels); isLabel && o.cause == ws.ZeroBased {
			return []outcome{o} // with so few labels, anything else fits by chance
		}
		switch {
		case slices.ContainsFunc(found, func(known outcome) bool { return known.cause == o.cause }):
		case a.isExactly(o) && (o.rank <= 3 || o.cause == ws.MissingFeature || o.cause == ws.ExtraFeature),
			a.isOneDigit() && o.rank == 0:
			found = append(found, o)
		case a.isOneDigit():
		case len(found) == 0 && (o.slip == nil || o.rank == 0 || a.chance(o, outcomes) <= tooLikely),
			a.chance(o, outcomes) <= tooLikelyAgain:
			found = append(found, o)
		}
	}
	return found
}

func (a *answer) isOneDigit() bool {
	n, ok := a.written.(*number)
	return ok && n.digits == 1 && n.tolerance == 0
}

func (a *answer) asWritten(o outcome) ws.Value {
	if o.asWritten {
		return o.value
	}
	return apply(a.scale, o.value)
}

// chance estimates how often an arbitrary number of the answer's size and digits would fit an outcome
// that is no more far-fetched than the given one, from how thickly such outcomes lie around it.
func (a *answer) chance(given outcome, outcomes []outcome) float64 {
	n, isNumber := a.written.(*number)
	if !isNumber {
		return 0
	}
	width := n.width() + 2*given.slack
	nearby := max(0.05, 5*width)
	rivals := map[float32]bool{}
	for _, o := range outcomes {
		if x, ok := a.asWritten(o).(ws.Number); ok && o.rank <= given.rank && !ws.Same(x, a.asWritten(given), exactly) {
			if ratio := n.ratio(x.Wide); math.Abs(ratio-1) < nearby {
				rivals[float32(ratio)] = true
			}
		}
	}
	return (0.5 + float64(len(rivals))) * width / (2 * nearby)
}

func (a *answer) isExactly(o outcome) bool {
	return ws.Same(a.asWritten(o), a.written.value(), exactly)
}

// likelihood orders outcomes: those that give the answer exactly first, and then by rank.
func (a *answer) likelihood(o outcome) int {
	order := 2 * o.rank
	if _, isNumber := a.written.(*number); !isNumber && (o.cause == ws.Greedy || o.cause == ws.ZeroBased) {
		order -= 3
	}
	if !a.isExactly(o) {
		order += 100
	}
	return order
}
