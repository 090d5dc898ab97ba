package crf

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// FromMatrices returns the chain whose weights are the book's M₁…Mₙ₊₁, each m×m.
// Row start of the first matrix and column stop of the last are the ones used.
func FromMatrices(matrices []mat.Matrix, start, stop int) (*Chain, error) {
	factors := make([]*Factor, len(matrices))
	for i, matrix := range matrices {
		rows, cols := matrix.Dims()
		weights := make([]Wide, rows*cols)
		for k := range weights {
			weights[k] = Float(matrix.At(k/cols, k%cols))
		}
		var err error
		factors[i], err = Weights(rows, cols, weights)
		if err != nil {
			return nil, fmt.Errorf("matrix %d: %w", i+1, err)
		}
	}
	return FromFactors(factors, start, stop)
}

// FromFactors is [FromMatrices] for matrices held as factors.
func FromFactors(factors []*Factor, start, stop int) (*Chain, error) {
	n := len(factors) - 1
	if n < 1 {
		return nil, shapeError("a chain of n positions needs n+1 matrices, so at least two")
	}
	m := factors[0].cols
	for _, f := range factors {
		if f.rows != m || f.cols != m {
			return nil, shapeError(fmt.Sprintf("every matrix must be %d×%d", m, m))
		}
	}
	if min(start, stop) < 0 || max(start, stop) >= m {
		return nil, shapeError("start and stop must be labels")
	}
	first, last := make([]Wide, m), make([]Wide, m)
	for y := range m {
		first[y], last[y] = factors[0].Weight(start, y), factors[n].Weight(y, stop)
	}
	p := Potentials{Edges: Series{Factors: factors[1:n]}}
	var err error
	p.Start, err = Weights(1, m, first)
	if err != nil {
		return nil, err
	}
	p.Stop, err = Weights(1, m, last)
	if err != nil {
		return nil, err
	}
	return NewChain(n, m, p)
}
