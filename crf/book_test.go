package crf_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// bookModel is the model of Examples 11.1 and 11.3, with labels 1 and 2 as 0 and 1.
func bookModel(t2 float64) crf.Model {
	return crf.Model{Labels: 2, Features: []crf.Feature{
		crf.Transition("t1", 1, 0, 1, 2, 3),
		crf.Transition("t2", t2, 0, 0, 2),
		crf.Transition("t3", 1, 1, 0, 3),
		crf.Transition("t4", 1, 1, 0, 2),
		crf.Transition("t5", 0.2, 1, 1, 3),
		crf.State("s1", 1, 0, 1),
		crf.State("s2", 0.5, 1, 1, 2),
		crf.State("s3", 0.8, 0, 2, 3),
		crf.State("s4", 0.5, 1, 3),
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantFigures(t *testing.T, what string, got, published []float64) {
	t.Helper()
	if !slices.EqualFunc(got, published, func(g, p float64) bool { return math.Abs(g-p) <= 5e-6*math.Abs(p) }) {
		t.Errorf("%s = %v, want %v", what, got, published)
	}
}

func plain(row ...crf.Wide) []float64 {
	values := make([]float64, len(row))
	for k, w := range row {
		values[k] = w.Float64()
	}
	return values
}

func TestExample11_1ScoresEveryPath(t *testing.T) {
	c := must(bookModel(0.6).Unroll(3)).Chain
	var scores []float64
	for path := range c.Paths() {
		scores = append(scores, c.Score(path))
	}
	wantFigures(t, "scores", scores, []float64{3.2, 3.9, 4.3, 3.2, 3.1, 3.8, 2.8, 1.7})
}

func TestBothPrintingsOfTheBooksModel(t *testing.T) {
	for _, printing := range []struct {
		t2, z                               float64
		alpha, beta, first, expected, delta []float64
		psi2                                []int
	}{
		{
			0.6, 260.9850331,
			[]float64{20.99736, 14.90078, 136.8749, 124.1101}, []float64{63.33681, 53.87068, 6.70723, 8.06340},
			[]float64{0.659683, 0.539625, 0.524455}, []float64{0.736962, 1.06408},
			[]float64{1, 0.5, 2.4, 2.5, 4.3, 3.9}, []int{0},
		},
		{
			0.5, 253.9491896,
			[]float64{19.94836, 14.90078, 134.5403, 119.4088}, []float64{60.74847, 53.87068, 6.70723, 8.06340},
			[]float64{0.650254, 0.526870, 0.529792}, []float64{0.738867, 1.05666},
			[]float64{1, 0.5, 2.3, 2.5, 4.3, 3.8}, []int{0, 1},
		},
	} {
		in := must(bookModel(printing.t2).Unroll(3))
		p, v := must(in.Chain.Infer()), must(in.Chain.Viterbi())
		wantFigures(t, "Z", plain(p.Z), []float64{printing.z})
		wantFigures(t, "α₂, α₃", plain(slices.Concat(p.Alpha.Row(2), p.Alpha.Row(3))...), printing.alpha)
		wantFigures(t, "β₁, β₂", plain(slices.Concat(p.Beta.Row(1), p.Beta.Row(2))...), printing.beta)
		wantFigures(t, "P(yᵢ=1)", mat.Col(nil, 0, p.Marginals()), printing.first)
		wantFigures(t, "E(t1), E(s3)", plain(in.Expectation(p, 0), in.Expectation(p, 7)), printing.expected)
		var delta []float64
		for i := 1; i <= 3; i++ {
			delta = append(delta, v.Delta(i, 0), v.Delta(i, 1))
		}
		wantFigures(t, "δ", delta, printing.delta)
		psi := [][]int{v.Psi(2, 0), v.Psi(2, 1), v.Psi(3, 0), v.Psi(3, 1)}
		if want := [][]int{printing.psi2, {0}, {1}, {0}}; !slices.EqualFunc(psi, want, slices.Equal) {
			t.Errorf("ψ = %v, want %v", psi, want)
		}
		if !slices.Equal(v.Path, []int{0, 1, 0}) {
			t.Errorf("best path = %v", v.Path)
		}
		wantFigures(t, "best score", []float64{v.Score()}, []float64{4.3})
	}
}

func TestExercise11_4(t *testing.T) {
	c := must(crf.FromMatrices([]mat.Matrix{
		mat.NewDense(2, 2, []float64{0, 0, 0.5, 0.5}),
		mat.NewDense(2, 2, []float64{0.3, 0.7, 0.7, 0.3}),
		mat.NewDense(2, 2, []float64{0.5, 0.5, 0.6, 0.4}),
		mat.NewDense(2, 2, []float64{0, 1, 0, 1}),
	}, 1, 1))
	p := must(c.Infer())
	var probabilities []float64
	for path := range c.Paths() {
		probabilities = append(probabilities, p.Prob(path).Float64())
	}
	wantFigures(t, "P(y|x)", probabilities, []float64{0.075, 0.075, 0.21, 0.14, 0.175, 0.175, 0.09, 0.06})
}
