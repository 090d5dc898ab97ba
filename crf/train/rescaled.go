package train

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// rescaled turns the rows from node scores into marginals, adds up the edges'
// expected counts, and returns −ln P(y|x). With E the edge weights, ψᵢ the node
// weights, and cᵢ the sum that brings αᵢ's own to 1:
//
//	αᵢ = (αᵢ₋₁ E) ⊙ ψᵢ / cᵢ      uᵢ = ψᵢ ⊙ βᵢ / cᵢ      βᵢ₋₁ = E uᵢ      Z = Π cᵢ
//	P(yᵢ = b) = αᵢ(b) βᵢ(b)      P(yᵢ₋₁ = a, yᵢ = b) = αᵢ₋₁(a) E(a,b) uᵢ(b)
func (k *worker) rescaled(s int, count float64) (nll float64) {
	m, gold := k.m, k.Data.gold(s)
	first, n := k.Data.seqs.Span(s)
	k.alpha, k.beta, k.weighed = resize(k.alpha, n*m), resize(k.beta, n*m), resize(k.weighed, n*m)
	psi, alpha, beta, u := k.rows, k.alpha, k.beta, k.weighed
	row := func(table []float64, i int) []float64 { return table[i*m : (i+1)*m] }

	for i, y := range gold {
		scores := row(psi, i)
		f64.AddScalar(scores, scores, -f64.Max(scores))
		nll -= scores[y]
	}
	for cell, score := range psi {
		psi[cell] = math.Exp(score)
	}

	z := 1.0
	for i, y := range gold {
		next, node := row(alpha, i), row(psi, i)
		if i == 0 {
			for b := range next {
				next[b] = 1
			}
		} else {
			e := k.edge(first + i)
			f64.VecMat(next, row(alpha, i-1), e.weights, m)
			nll -= e.scores[int(gold[i-1])*m+int(y)] - e.highest
		}
		c := f64.DotProductUnsafe(next, node)
		f64.Scale(node, node, 1/c)
		f64.Mul(next, next, node)
		if z *= c; z < 1e-200 || z > 1e200 {
			nll, z = nll+math.Log(z), 1
		}
	}

	for b := range m {
		beta[(n-1)*m+b] = 1
	}
	for i := n - 1; i > 0; i-- {
		f64.Mul(row(u, i), row(psi, i), row(beta, i))
		f64.VecMat(row(beta, i-1), row(u, i), k.edge(first+i).weightsT, m)
	}
	f64.Mul(k.rows, alpha, beta)

	// Steps in a row that share a table add up their outer products as one matrix product.
	sets := k.Data.seqs.EdgeSet[first : first+n]
	for from, to := 1, 1; from < n; from = to {
		for to < n && sets[to] == sets[from] {
			to++
		}
		k.column = resize(k.column, to-from)
		outer, column := k.edge(first+from).outer, k.column
		for a := range m {
			earlier := alpha[(from-1)*m+a:]
			for i := range column {
				column[i] = earlier[i*m]
			}
			f64.VecMat(k.line, column, u[from*m:], m)
			f64.AddScaled(row(outer, a), count, k.line)
		}
	}
	return nll + math.Log(z)
}
