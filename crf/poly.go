package crf

import (
	"slices"
	"strings"
)

// Term is a coefficient times a product of symbols. The symbols are sorted, and a power repeats one.
type Term struct {
	Coef    Wide
	Symbols []string
}

// Poly is a polynomial: a sum of terms in dictionary order, no two alike and
// none zero. The zero value is 0.
type Poly []Term

// Constant returns the polynomial that is the number w.
func Constant(w Wide) Poly {
	if w.IsZero() {
		return nil
	}
	return Poly{{Coef: w}}
}

// Symbol returns the polynomial that is one symbol.
func Symbol(name string) Poly { return Poly{{Coef: Float(1), Symbols: []string{name}}} }

// Number returns p's value if it has no symbols.
func (p Poly) Number() (Wide, bool) {
	if len(p) == 0 {
		return Wide{}, true
	}
	return p[0].Coef, len(p) == 1 && len(p[0].Symbols) == 0
}

// Sum adds polynomials.
func Sum(addends ...Poly) Poly { return collect(slices.Concat(addends...)) }

// Mul returns p × q.
func (p Poly) Mul(q Poly) Poly {
	product := make(Poly, 0, len(p)*len(q))
	for _, s := range p {
		for _, t := range q {
			symbols := slices.Concat(s.Symbols, t.Symbols)
			slices.Sort(symbols)
			product = append(product, Term{s.Coef.Mul(t.Coef), symbols})
		}
	}
	return collect(product)
}

// Bind returns p with numbers in place of some of its symbols.
func (p Poly) Bind(values map[string]Wide) Poly {
	bound := make(Poly, len(p))
	for k, t := range p {
		bound[k].Coef = t.Coef
		for _, name := range t.Symbols {
			if value, ok := values[name]; ok {
				bound[k].Coef = bound[k].Coef.Mul(value)
			} else {
				bound[k].Symbols = append(bound[k].Symbols, name)
			}
		}
	}
	return collect(bound)
}

// Near reports whether p and q have the same terms, with coefficients within the given relative distance.
func (p Poly) Near(q Poly, relative float64) bool {
	return slices.EqualFunc(p, q, func(s, t Term) bool {
		return slices.Equal(s.Symbols, t.Symbols) && s.Coef.Near(t.Coef, relative)
	})
}

// collect sorts the terms in place and adds up those alike.
func collect(terms Poly) Poly {
	slices.SortStableFunc(terms, func(s, t Term) int { return slices.Compare(s.Symbols, t.Symbols) })
	collected := terms[:0]
	for _, t := range terms {
		if last := len(collected) - 1; last >= 0 && slices.Equal(collected[last].Symbols, t.Symbols) {
			collected[last].Coef = Settle(collected[last].Coef.Add(t.Coef), t.Coef)
		} else {
			collected = append(collected, t)
		}
	}
	return slices.DeleteFunc(collected, func(t Term) bool { return t.Coef.IsZero() })
}

// String prints p as a sum of products: a01*b11 + 0.5*a02.
func (p Poly) String() string {
	if len(p) == 0 {
		return "0"
	}
	terms := make([]string, len(p))
	for k, t := range p {
		terms[k] = strings.Join(append([]string{t.Coef.String()}, t.Symbols...), "*")
		if rest, unit := strings.CutPrefix(terms[k], "1*"); unit {
			terms[k] = rest
		} else if rest, unit := strings.CutPrefix(terms[k], "-1*"); unit {
			terms[k] = "-" + rest
		}
	}
	return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
}
