package crf

import (
	"fmt"
	"slices"
)

// MaxTerms bounds the work of a symbolic sweep: the terms written down, counted
// once for every symbol in them. Fourteen positions of two labels, each entry its own symbol, fit.
const MaxTerms = 1 << 20

// Symbolic is a chain given by matrices whose entries are polynomials, as in the book's Example 11.2.
type Symbolic struct {
	Matrices    [][][]Poly // M₁…Mₙ₊₁, each m×m
	Start, Stop int        // the row of M₁ and the column of Mₙ₊₁ that count
}

// Expansion holds a symbolic chain's sums over paths.
type Expansion struct {
	Alpha, Beta Table[Poly]
	Z           Poly
}

// M returns entry (a,b) of Mᵢ. It takes Start and Stop for the row and the column that they name.
func (s Symbolic) M(i, a, b int) Poly {
	if a == Start {
		a = s.Start
	}
	if b == Stop {
		b = s.Stop
	}
	return s.Matrices[i-1][a][b]
}

// Weight returns a path's term of Z.
func (s Symbolic) Weight(path []int) Poly {
	weight := Constant(Float(1))
	for i := 1; i <= len(s.Matrices); i++ {
		weight = weight.Mul(s.M(i, LabelAt(path, i-1), LabelAt(path, i)))
	}
	return weight
}

// Expand multiplies the matrices out, from both ends. The error is
// [ErrTooManyTerms], a [*DeadEndError] or a [*ShapeError].
func (s Symbolic) Expand() (*Expansion, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	n, m := len(s.Matrices)-1, len(s.Matrices[0])
	forward, backward := &polynomials{s: s, direction: Forward}, &polynomials{s: s, direction: Backward}
	e := &Expansion{Alpha: Sweep(n, m, forward, Forward), Beta: Sweep(n, m, backward, Backward)}
	e.Z = forward.dot(e.Alpha.Row(n), func(y int) Poly { return s.M(n+1, y, Stop) })
	if max(forward.written, backward.written) > MaxTerms {
		return nil, ErrTooManyTerms
	}
	if len(e.Z) == 0 {
		return nil, deadEnd(n, e.Alpha, func(p Poly) bool { return len(p) > 0 })
	}
	return e, nil
}

func (s Symbolic) validate() error {
	if len(s.Matrices) < 2 {
		return shapeError("a chain of n positions needs n+1 matrices, so at least two")
	}
	m := len(s.Matrices[0])
	for _, matrix := range s.Matrices {
		if len(matrix) != m || slices.ContainsFunc(matrix, func(row []Poly) bool { return len(row) != m }) {
			return shapeError(fmt.Sprintf("every matrix must be %d×%d", m, m))
		}
	}
	if min(s.Start, s.Stop) < 0 || max(s.Start, s.Stop) >= m {
		return shapeError("start and stop must be labels")
	}
	return nil
}

// polynomials is the semiring of the forward and backward algorithms over symbols.
type polynomials struct {
	s         Symbolic
	direction Direction
	written   int
}

func (p *polynomials) First(row []Poly) {
	for y := range row {
		if p.direction == Forward {
			row[y] = p.s.M(1, Start, y)
		} else {
			row[y] = p.s.M(len(p.s.Matrices), y, Stop)
		}
	}
}

func (p *polynomials) Step(next, prev []Poly, i int) {
	for y := range next {
		next[y] = p.dot(prev, func(other int) Poly {
			if p.direction == Forward {
				return p.s.M(i, other, y)
			}
			return p.s.M(i+1, y, other)
		})
	}
}

// dot returns Σ row[y] × entry(y), or nothing once the sweep is past its limit.
func (p *polynomials) dot(row []Poly, entry func(y int) Poly) Poly {
	var terms Poly
	for y, sofar := range row {
		factor := entry(y)
		if len(sofar) > 0 {
			p.written += len(sofar) * len(factor) * (1 + len(sofar[len(sofar)/2].Symbols))
		}
		if p.written > MaxTerms {
			return nil
		}
		terms = append(terms, sofar.Mul(factor)...)
	}
	return collect(terms)
}
