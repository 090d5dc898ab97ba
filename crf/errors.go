package crf

import (
	"errors"
	"fmt"
)

// ErrTooManyTerms reports a polynomial that would outgrow [MaxTerms].
var ErrTooManyTerms = errors.New("crf: the polynomial has too many terms")

// ErrTooLarge reports features that would need more than [MaxEntries] entries of matrices.
var ErrTooLarge = errors.New("crf: the model's matrices are too large")

// DeadEndError reports a model that forbids every path.
type DeadEndError struct {
	// Position is the first position that no path reaches; n+1 if none may stop.
	Position int
}

func (e *DeadEndError) Error() string {
	return fmt.Sprintf("crf: no path is possible: the last one dies at position %d", e.Position)
}

// ShapeError reports parts of a model whose sizes or indices do not fit together.
type ShapeError struct{ Problem string }

func (e *ShapeError) Error() string { return "crf: " + e.Problem }

func shapeError(problem string) error { return &ShapeError{Problem: problem} }

// RangeError reports a score that is NaN or beyond ±[MaxScore] without being −∞,
// which is also what a negative weight comes to.
type RangeError struct {
	Row, Col int
	Score    float64
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("crf: entry (%d,%d) has the score %g, which is out of range", e.Row, e.Col, e.Score)
}
