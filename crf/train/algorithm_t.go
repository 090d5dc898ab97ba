package train

import (
	"cmp"
	"slices"
)

// algorithmT is the book's algorithm T: every path of an example is treated as
// if its features added up to T(x), the most that any of them has. Short examples
// then allow longer steps than under algorithm S.
func (r *run) algorithmT() stepper {
	totals, k := r.totals(), r.workers[0]
	alike := map[float64][]int{}
	for s, t := range totals {
		alike[t] = append(alike[t], s)
	}
	return r.scale(func(u *Update) ([][]Term, bool) {
		u.T = totals
		terms := make([][]Term, r.Data.Size())
		for t, examples := range alike {
			clear(k.counts)
			for _, s := range examples {
				k.visit(s)
				k.flush()
			}
			for slot, count := range k.counts {
				if feature, value := r.Data.feature(slot); count > 0 {
					terms[feature] = addTerm(terms[feature], t, value*count)
				}
			}
		}
		return terms, true
	})
}

// addTerm adds to the term with the given T, keeping the terms in order.
func addTerm(terms []Term, t, coef float64) []Term {
	place, found := slices.BinarySearchFunc(terms, t, func(term Term, t float64) int { return cmp.Compare(term.T, t) })
	if !found {
		terms = slices.Insert(terms, place, Term{T: t})
	}
	terms[place].Coef += coef
	return terms
}
