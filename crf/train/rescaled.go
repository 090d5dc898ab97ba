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
	m, width, gold := k.m, k.width, k.Data.gold(s)
	first, n := k.Data.seqs.Span(s)
	k.alpha, k.beta, k.weighed = resize(k.alpha, n*width), resize(k.beta, n*width), resize(k.weighed, n*width)
	psi, alpha, beta, u := k.rows, k.alpha, k.beta, k.weighed
	row := func(table []float64, i int) []float64 { return table[i*width : (i+1)*width] }

	for i, y := range gold {
		scores := row(psi, i)
		f64.AddScalar(scores, scores, -f64.Max(scores))
		nll -= scores[y]
	}
	k.exp(psi)

	z := 1.0
	for i, y := range gold {
		next, node := row(alpha, i), row(psi, i)
		if i == 0 {
			k.ones(next)
		} else {
			e := k.edge(first + i)
			f64.VecMat(next, row(alpha, i-1)[:m], e.weights, width)
			nll -= e.scores[int(gold[i-1])*m+int(y)] - e.highest
		}
		c := f64.DotProductUnsafe(next, node)
		f64.Scale(node, node, 1/c)
		f64.Mul(next, next, node)
		z *= c
		if z < 1e-200 || z > 1e200 {
			nll, z = nll+math.Log(z), 1
		}
	}

	k.ones(row(beta, n-1))
	for i := n - 1; i > 0; i-- {
		f64.Mul(row(u, i), row(psi, i), row(beta, i))
		f64.VecMat(row(beta, i-1), row(u, i)[:m], k.edge(first+i).weightsT, width)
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
			earlier := alpha[(from-1)*width+a:]
			for i := range column {
				column[i] = earlier[i*width]
			}
			f64.VecMat(k.line, column, u[from*width:], width)
			f64.AddScaled(row(outer, a), count, k.line)
		}
	}
	return nll + math.Log(z)
}

func (k *worker) ones(row []float64) {
	clear(row)
	for y := range k.m {
		row[y] = 1
	}
}

// exp replaces scores of 0 or less by their exps. For a large corpus it takes the
// vector routine, which is quick but good to only six digits except near 0. So it
// asks for exp(x/256) and squares that eight times: the result is within 10⁻¹³ of the truth.
func (k *worker) exp(scores []float64) {
	if k.packed == nil {
		for cell, score := range scores {
			scores[cell] = math.Exp(score)
		}
		return
	}
	const squarings, lowest = 8, -3 * widestSpread // lower ones cannot matter, and subnormal numbers are slow
	f64.Clamp(scores, scores, lowest, 0)
	f64.Scale(scores, scores, 1.0/(1<<squarings))
	f64.ExpInPlace(scores)
	for range squarings {
		f64.Mul(scores, scores, scores)
	}
}
