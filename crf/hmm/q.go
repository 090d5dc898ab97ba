package hmm

import (
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// QTerms is the Q function in its parts, each of which the M step maximises on its own.
type QTerms struct{ Pi, A, B, End float64 }

// Sum returns Q itself.
func (q QTerms) Sum() float64 { return q.Pi + q.A + q.B + q.End }

// Q returns Σ count × ln entry over a model's tables. For the counts that λ̄ expects it is
//
//	Q(λ, λ̄) = Σ_I P(I|O,λ̄) ln P(O,I|λ),
//
// which the book writes without its constant factor 1/P(O|λ̄). For plain counts it is the log-likelihood.
func (c Counts) Q(model Model) QTerms {
	term := func(counts, entries []float64) (sum float64) {
		for k, p := range entries {
			if counts[k] > 0 {
				sum += counts[k] * crf.Written(p).Log()
			}
		}
		return sum
	}
	q := QTerms{Pi: term(c.Pi, model.Pi), End: term(c.End, model.End)}
	for i := range model.Pi {
		q.A += term(mat.Row(nil, i, c.A), mat.Row(nil, i, model.A))
		q.B += term(mat.Row(nil, i, c.B), mat.Row(nil, i, model.B))
	}
	return q
}
