package crf

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func randomChain(t *testing.T, r *rand.Rand, n, m int) *Chain {
	table := func(rows int) *mat.Dense {
		scores := mat.NewDense(rows, m, nil)
		scores.Apply(func(int, int, float64) float64 { return 3 * r.NormFloat64() }, scores)
		return scores
	}
	c, err := FromScores(table(n), table(m), table(1).RawRowView(0), table(1).RawRowView(0))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheFastPathsEqualTheTextbookRecurrences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 7))
	for _, size := range [][2]int{{1, 1}, {40, 3}, {40, 7}, {300, 22}, {20_000, 5}} {
		n, m := size[0], size[1]
		c := randomChain(t, r, n, m)
		alpha, beta, delta := Sweep(n, m, forward{c}, Forward), Sweep(n, m, backward{c}, Backward), Sweep(n, m, maxima{c}, Forward)
		p, _ := c.Infer()
		v, _ := c.Viterbi()
		for k := range n * m {
			i, y := 1+k/m, k%m
			if !p.Alpha.At(i, y).Near(alpha.At(i, y), 1e-11) || !p.Beta.At(i, y).Near(beta.At(i, y), 1e-11) {
				t.Fatalf("%d×%d: α or β differs at position %d, label %d", n, m, i, y)
			}
			if want := delta.At(i, y); math.Abs(v.Delta(i, y)-want) > 1e-7 || math.Abs(v.DeltaWeight(i, y).Log()-want) > 1e-7 {
				t.Fatalf("%d×%d: δ%d(%d) = %v, as a weight %v, want %v", n, m, i, y, v.Delta(i, y), v.DeltaWeight(i, y), want)
			}
		}
	}
}
