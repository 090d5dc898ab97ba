package crf

import "gonum.org/v1/gonum/mat"

// Matrix returns Mᵢ for i in 1…n+1, padded to m×m as the book does: the first label stands in for
// start and stop. The entries are plain float64s, so large scores overflow here; [Chain.M] does not.
func (c *Chain) Matrix(i int) *mat.Dense {
	matrix := mat.NewDense(c.m, c.m, nil)
	matrix.Apply(func(a, b int, _ float64) float64 {
		if (i == 1 && a != 0) || (i == c.n+1 && b != 0) {
			return 0
		}
		return c.M(i, a, b).Float64()
	}, matrix)
	return matrix
}

// Product returns the product of the first i of the [Chain.Matrix], for i in 1…n+1. That of them all holds Z at (0,0):
//
//	Z = [M₁ M₂ ⋯ Mₙ₊₁](start,stop)
func (c *Chain) Product(i int) *mat.Dense {
	product := c.Matrix(1)
	for k := 2; k <= i; k++ {
		product.Mul(product, c.Matrix(k))
	}
	return product
}

// z finds Z from αₙ. Only row start of the product counts, and that row of M₁⋯Mₙ is αₙ, so
//
//	Z = Σₐ αₙ(a) Mₙ₊₁(a,stop)
func (c *Chain) z(alpha []Wide) (z Wide) {
	for a := range alpha {
		z = z.Add(alpha[a].Mul(c.M(c.n+1, a, Stop)))
	}
	return z
}
