package crf

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// FromScores returns the chain of a network's CRF layer. Row i−1 of the n×m emissions scores the labels
// at position i, and the m×m transitions score every step. Start and stop score the first and the last label.
// All but the emissions may be nil, for scores of 0. It copies what it is given.
func FromScores(emissions, transitions mat.Matrix, start, stop []float64) (*Chain, error) {
	if emissions == nil {
		return nil, shapeError("a chain of scores needs emissions")
	}
	n, m := emissions.Dims()
	var p Potentials
	for k := range n {
		node, err := Scores(1, m, mat.Row(nil, k, emissions))
		if err != nil {
			return nil, fmt.Errorf("the emissions of position %d: %w", k+1, err)
		}
		p.Nodes.Factors = append(p.Nodes.Factors, node)
	}
	if transitions != nil {
		rows, cols := transitions.Dims()
		scores := make([]float64, rows*cols)
		for k := range scores {
			scores[k] = transitions.At(k/cols, k%cols)
		}
		edge, err := Scores(rows, cols, scores)
		if err != nil {
			return nil, fmt.Errorf("the transitions: %w", err)
		}
		p.Edges.Factors = []*Factor{edge}
	}
	var err error
	p.Start, err = endScores(start)
	if err != nil {
		return nil, fmt.Errorf("the start scores: %w", err)
	}
	p.Stop, err = endScores(stop)
	if err != nil {
		return nil, fmt.Errorf("the stop scores: %w", err)
	}
	return NewChain(n, m, p)
}

func endScores(scores []float64) (*Factor, error) {
	if scores == nil {
		return nil, nil
	}
	return Scores(1, len(scores), slices.Clone(scores))
}
