package crf

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// LabelAt returns a path's label at position i: Start before it and Stop after it.
func LabelAt(path []int, i int) int {
	switch {
	case i < 1:
		return Start
	case i > len(path):
		return Stop
	}
	return path[i-1]
}

// Score returns a path's score, Σᵢ Wᵢ(yᵢ₋₁,yᵢ) over i in 1…n+1.
func (c *Chain) Score(path []int) float64 {
	steps := make([]float64, c.n+1)
	for k := range steps {
		steps[k] = c.W(k+1, LabelAt(path, k), LabelAt(path, k+1))
		if math.IsInf(steps[k], -1) {
			return steps[k]
		}
	}
	return floats.SumCompensated(steps)
}

// Weight returns a path's unnormalised probability, Πᵢ Mᵢ(yᵢ₋₁,yᵢ) over i in 1…n+1.
func (c *Chain) Weight(path []int) Wide {
	weight := Float(1)
	for i := 1; i <= c.n+1; i++ {
		weight = weight.Mul(c.M(i, LabelAt(path, i-1), LabelAt(path, i)))
	}
	return weight
}

// Paths yields all mⁿ paths of the chain in dictionary order, forbidden ones too.
func (c *Chain) Paths() iter.Seq[[]int] { return AllPaths(c.n, c.m) }

// AllPaths yields every sequence of n labels out of m in dictionary order, each in a slice of its own.
func AllPaths(n, m int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		path := make([]int, n)
		for yield(slices.Clone(path)) {
			i := n - 1
			for ; i >= 0 && path[i] == m-1; i-- {
				path[i] = 0
			}
			if i < 0 {
				return
			}
			path[i]++
		}
	}
}
