package train

import "slices"

// gis is generalised iterative scaling, the book's algorithm S: every path is
// treated as if its features added up to S, so δₖ = ln(observedₖ / expectedₖ) / S.
func (r *run) gis() stepper {
	s := slices.Max(r.totals())
	return r.scale(func(u *Update) ([][]Term, bool) {
		u.S = s
		terms, all := make([][]Term, len(r.expected)), make([]Term, len(r.expected))
		for k, expected := range r.expected {
			all[k] = Term{T: s, Coef: expected}
			terms[k] = all[k : k+1]
		}
		return terms, true
	})
}
