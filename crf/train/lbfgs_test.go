package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"crfx/crf/corpus"
	"crfx/crf/train"
)

// largeCorpus has enough tokens for L-BFGS to rescale its weights, and words from the very frequent to the rare.
func largeCorpus() *train.Data {
	r := rand.New(rand.NewPCG(1, 8))
	words := rand.NewZipf(r, 1.2, 1, 300)
	sentences := make([]corpus.Sentence, 1200)
	for k := range sentences {
		s := corpus.Sentence{Width: 1}
		for range 10 {
			word := words.Uint64()
			s.Cells = append(s.Cells, fmt.Sprint("w", word))
			s.Labels = append(s.Labels, []string{"x", "y", "z"}[(word+r.Uint64N(5)/3)%3])
		}
		sentences[k] = s
	}
	templates := []corpus.Template{{Kind: corpus.Word}, {Kind: corpus.Bias}, {Kind: corpus.Transitions}}
	_, data, err := corpus.Build(sentences, corpus.Design{Templates: templates})
	return must(data, err)
}

// twoLoop returns the direction from the last of the updates by Algorithm 7.4 of Nocedal and
// Wright, over the latest six steps, with a first inverse Hessian in proportion to the diagonal.
func twoLoop(updates []train.Update, diagonal []float64) []float64 {
	less := func(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }
	var s, y [][]float64 // the latest first
	for k := len(updates) - 1; k > 0 && len(s) < 6; k-- {
		s, y = append(s, less(updates[k].Weights, updates[k-1].Weights)), append(y, less(updates[k].Gradient, updates[k-1].Gradient))
	}
	d, alpha := slices.Clone(updates[len(updates)-1].Gradient), make([]float64, len(s))
	floats.Scale(-1, d)
	for k := range s {
		alpha[k] = floats.Dot(s[k], d) / floats.Dot(s[k], y[k])
		floats.AddScaled(d, -alpha[k], y[k])
	}
	floats.Mul(d, diagonal)
	if len(s) > 0 {
		floats.Scale(floats.Dot(s[0], y[0])/floats.Dot(y[0], floats.MulTo(slices.Clone(diagonal), diagonal, y[0])), d)
	}
	for k := range slices.Backward(s) {
		floats.AddScaled(d, alpha[k]-floats.Dot(y[k], d)/floats.Dot(s[k], y[k]), s[k])
	}
	return d
}

func TestLBFGSOnALargeCorpusIsPreconditionedByHowOftenEachFeatureIsSeen(t *testing.T) {
	data := largeCorpus()
	for _, l2 := range []float64{0.05, 2} {
		diagonal := make([]float64, data.Size())
		for k, seen := range data.Observed() {
			diagonal[k] = math.Pow(1+seen/(50*max(l2, 0.2)), -0.5)
		}
		updates, _ := trace(t, train.Objective{Data: data, L2: l2}, make([]float64, data.Size()), train.Settings{Iterations: 12})
		if len(updates) != 13 {
			t.Fatalf("λ₂ = %g: the run ended after %d updates", l2, len(updates)-1)
		}
		for k := 1; k < len(updates); k++ {
			want := twoLoop(updates[:k], diagonal)
			if gap := floats.Distance(updates[k].Direction, want, 2) / floats.Norm(want, 2); !(gap < 1e-8) {
				t.Fatalf("λ₂ = %g: the direction of update %d is off by %g of its length", l2, k, gap)
			}
		}
	}
}

func TestPreconditionedLBFGSReachesNewtonsOptimum(t *testing.T) {
	o := train.Objective{Data: largeCorpus(), L2: 1}
	start := make([]float64, o.Data.Size())
	got := must(train.Run(t.Context(), o, start, train.Settings{}, nil))
	want := must(train.Run(t.Context(), o, start, train.Settings{Method: train.Newton}, nil))
	if gap := floats.Distance(got.Weights, want.Weights, math.Inf(1)); got.Outcome != train.Converged || !(gap < 1e-3) {
		t.Errorf("L-BFGS is %s, with a weight %g from Newton's", got.Outcome, gap)
	}
}
