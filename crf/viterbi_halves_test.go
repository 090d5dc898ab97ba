package crf

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Round scores make ties; forbidden steps make chains that never forget their start, or that die.
func TestViterbiInHalvesEqualsOneSweep(t *testing.T) {
	joined := map[bool]int{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 4))
		n, m := 40+r.IntN(300), []int{1, 2, 3, 5, 22}[r.IntN(5)]
		forbidden := []float64{0, 0.02, 0.6}[r.IntN(3)]
		factor := func(rows int, forbidden float64) *Factor {
			scores := make([]float64, rows*m)
			for k := range scores {
				if scores[k] = float64(r.IntN(200)-80) / 10; r.Float64() < forbidden {
					scores[k] = math.Inf(-1)
				}
			}
			f, _ := Scores(rows, m, scores)
			return f
		}
		p := Potentials{Start: factor(1, forbidden), Stop: factor(1, 0), Edges: Series{Factors: []*Factor{factor(m, forbidden)}}}
		for range n {
			p.Nodes.Factors = append(p.Nodes.Factors, factor(1, forbidden/100))
		}
		c, err := NewChain(n, m, p)
		if err != nil {
			t.Fatal(err)
		}
		halved := newViterbi(c)
		halved.sweepInHalves()
		whole, err := c.Viterbi()
		if err != nil {
			if !math.IsInf(halved.Score(), -1) {
				t.Fatalf("seed %d: no path is possible, yet the best score is %v", seed, halved.Score())
			}
			continue
		}
		joined[halved.joined <= n]++
		if halved.backtrackInHalves(); !slices.Equal(halved.Path, whole.Path) || !Float(halved.Score()).Near(Float(whole.Score()), 1e-12) {
			t.Fatalf("seed %d: the best path or its score differs", seed)
		}
		for k := range n * m {
			if got, want := halved.DeltaWeight(1+k/m, k%m), whole.DeltaWeight(1+k/m, k%m); !got.Near(want, 1e-10) {
				t.Fatalf("seed %d: exp δ%d(%d) = %v, want %v", seed, 1+k/m, k%m, got, want)
			}
		}
	}
	if joined[true] < 10 || joined[false] < 2 {
		t.Errorf("the cases should both join and never join: %v", joined)
	}
}
