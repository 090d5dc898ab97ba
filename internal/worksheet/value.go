package worksheet

import (
	"slices"
	"strings"

	"crfx/crf"
	"crfx/internal/say"
)

// Value is what a cell holds: a Number, Symbolic, Choice, Path, Grid or Phrase.
type Value interface{ isValue() }

// Number is a real number of any size, or −∞.
type Number struct{ crf.Wide }

// Symbolic is a polynomial, over another if Den is not nil.
type Symbolic struct{ Num, Den crf.Poly }

// Choice is a label picked by an argmax. All that tie are listed; the first is taken.
type Choice struct{ Tied []string }

// Path is a sequence of labels or words.
type Path struct{ Labels []string }

// Grid is a matrix of other cells, or with one row a vector.
type Grid struct {
	Rows, Cols int
	Cell       func(row, col int) ID
}

// Phrase is a value that is only text: a set, yes or no. Scripts get Plain in every language.
type Phrase struct {
	Plain string
	Shown say.Text // if it differs from Plain
}

func (Number) isValue()   {}
func (Symbolic) isValue() {}
func (Choice) isValue()   {}
func (Path) isValue()     {}
func (Grid) isValue()     {}
func (Phrase) isValue()   {}

// Float returns x, as it was written, as a Value.
func Float(x float64) Number { return Number{crf.Written(x)} }

// FromPoly returns p as a Number if it has no symbols, and otherwise as a Symbolic.
func FromPoly(p crf.Poly) Value {
	if w, ok := p.Number(); ok {
		return Number{w}
	}
	return Symbolic{Num: p}
}

// Same reports whether two values agree, numbers to within a relative distance. Grids always do.
func Same(a, b Value, relative float64) bool {
	switch a := a.(type) {
	case Number:
		b, ok := b.(Number)
		return ok && a.Near(b.Wide, relative)
	case Symbolic:
		b, ok := b.(Symbolic)
		return ok && a.Num.Near(b.Num, relative) && a.Den.Near(b.Den, relative)
	case Choice:
		b, ok := b.(Choice)
		return ok && slices.Equal(a.Tied, b.Tied)
	case Path:
		b, ok := b.(Path)
		return ok && slices.Equal(a.Labels, b.Labels)
	case Phrase:
		b, ok := b.(Phrase)
		return ok && a.Plain == b.Plain
	}
	_, ok := b.(Grid)
	return ok
}

// Bare prints a value for scripts: on one line, numbers to the given significant digits, or all that are right.
func (s *Sheet) Bare(v Value, digits int) string {
	switch v := v.(type) {
	case Number:
		return v.Text(min(digits, FullDigits))
	case Symbolic:
		if v.Den != nil {
			return "(" + v.Num.String() + ") / (" + v.Den.String() + ")"
		}
		return v.Num.String()
	case Choice:
		return v.Tied[0]
	case Path:
		return strings.Join(v.Labels, " ")
	case Phrase:
		return v.Plain
	case Grid:
		return s.bareGrid(v, digits)
	}
	return ""
}

func (s *Sheet) bareGrid(g Grid, digits int) string {
	rows, separator := make([][]string, g.Rows), " "
	for r := range rows {
		for c := range g.Cols {
			entry := s.Bare(s.Value(g.Cell(r, c)), digits)
			rows[r] = append(rows[r], entry)
			if strings.Contains(entry, " ") {
				separator = ", "
			}
		}
	}
	lines := make([]string, g.Rows)
	for r, row := range rows {
		lines[r] = strings.Join(row, separator)
	}
	return strings.Join(lines, "; ")
}
