package graph

import (
	"errors"
	"fmt"

	"crfx/crf"
)

var (
	// ErrImpossible reports that every assignment in question has weight 0.
	ErrImpossible = errors.New("graph: every assignment has weight 0")
	// ErrLoop reports a loop among the factors, where an algorithm needs a tree.
	ErrLoop = errors.New("graph: the factors form a loop")
	// ErrTooManyCliques reports a graph too dense for its cliques to be listed.
	ErrTooManyCliques = errors.New("graph: too many cliques to list")
)

// CycleError reports arrows that lead back to where they began.
type CycleError struct {
	// Nodes all lie on cycles with one another.
	Nodes []int
}

func (e *CycleError) Error() string {
	return fmt.Sprintf("graph: a cycle runs through nodes %v", e.Nodes)
}

// TooLargeError reports a model whose variable elimination would pass [MaxWork].
type TooLargeError struct {
	// Width is how many variables the widest table had when the limit was passed.
	Width int
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("graph: exact inference needs more than %d table entries, in tables over %d variables or more", MaxWork, e.Width)
}

func shapeError(format string, index int) error {
	return &crf.ShapeError{Problem: fmt.Sprintf(format, index)}
}
