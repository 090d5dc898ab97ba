package crf

import (
	"math"
	"slices"
)

// TieTolerance defines a tie, for every decoder in the library.
//
// Two candidates tie if their weights differ by at most this share of the larger, which is to say that their
// scores differ by at most this much. So 0.1 + 0.2 ties with 0.3. Scores beyond ±10⁵ have too few
// decimals for that, and tie within 10⁻¹⁴ of their size; see [TieMargin].
//
// Of the candidates that tie with the best, the first wins. Decoders choose from the end of a path
// backwards, so of tying paths they take the one with the first last label, then the first label before that, and so on.
const TieTolerance = 1e-9

// TieMargin returns how far a score may lie below the best one and still tie with it.
func TieMargin(best float64) float64 {
	if rounding := roundedGrain * math.Abs(best); rounding > TieTolerance {
		return rounding
	}
	return TieTolerance
}

// AsGood reports whether a score ties with the best one, or beats it.
func AsGood(score, best float64) bool { return score >= best-TieMargin(best) }

// Ties reports whether two weights or probabilities tie.
func (w Wide) Ties(v Wide) bool {
	if w.IsZero() || v.IsZero() {
		return w.IsZero() && v.IsZero()
	}
	return w.Near(v, TieMargin(w.Abs().Log()))
}

// lowestTyingWeight returns the lowest weight or probability that ties with the best.
func lowestTyingWeight(best float64) float64 { return best * (1 - TieTolerance) }

// lowestTyingScore returns the lowest score that ties with the best, where both are counted from an offset.
func lowestTyingScore(best, offset float64) float64 { return best - TieMargin(offset+best) }

// firstBest returns the first of the scores that tie for the highest, or −1 if all are −∞. They are counted from an offset.
func firstBest(scores []float64, offset float64) int {
	best := math.Inf(-1)
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	if math.IsInf(best, -1) {
		return -1
	}
	enough := lowestTyingScore(best, offset)
	return slices.IndexFunc(scores, func(score float64) bool { return score >= enough })
}

// wholePart returns what a row of scores, of which best is the highest, can hand over to its offset. Scores
// that grew with the chain would lose the decimals that tell a tie, and taking off a whole number is exact.
func wholePart(best float64) float64 {
	if math.IsInf(best, -1) {
		return 0
	}
	return math.Trunc(best)
}
