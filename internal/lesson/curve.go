package lesson

import "crfx/internal/say"

// Curve plots one or more series on shared axes.
type Curve struct {
	Title, XLabel say.Text
	Series        []Series
	// LogY plots the logarithm of y, and leaves out points that have none.
	LogY bool
}

// Series is one line of a Curve.
type Series struct {
	Name say.Text
	N    int
	At   func(k int) (x, y float64) // in order of x
	// Marked is 1 + the index of the point to mark as the present one, or 0.
	Marked int
}

func (Curve) isFigure() {}
