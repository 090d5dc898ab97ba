package crf_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

func TestWrittenNumbersAreExact(t *testing.T) {
	for _, c := range []struct{ x, times, want float64 }{
		{0.1, 10, 1}, {1.0 / 3, 3, 1}, {-22.0 / 7, 7, -22}, {1234.5678, 1e4, 12345678}, {1e-22, 1e22, 1},
		{0.1234567890123456, 1e16, 1234567890123456},
	} {
		if got := crf.Written(c.x).Mul(crf.Float(c.times)); !got.Near(crf.Float(c.want), 1e-30) {
			t.Errorf("%v × %v misses %v by %s", c.x, c.times, c.want, got.Sub(crf.Float(c.want)))
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		x := math.Float64frombits(r.Uint64())
		if r.IntN(2) == 0 {
			x = r.NormFloat64()
		}
		if got := crf.Written(x).Float64(); got != x && !math.IsNaN(x) {
			t.Fatalf("%v came back as %v", x, got)
		}
	}
}

func TestExpAndLnKeepThirtyDigits(t *testing.T) {
	// e = 2.718281828459045 235360287471352 662…, and ln 10 = 2.302585092994045 684017991454684 364…
	digits := func(first, next float64) crf.Wide {
		scale := crf.Float(1e15)
		return crf.Float(first).Add(crf.Float(next).Div(scale)).Div(scale)
	}
	e, ln10 := digits(2718281828459045, 235360287471352.66), digits(2302585092994045, 684017991454684.36)
	for name, c := range map[string][2]crf.Wide{
		"e":          {crf.ExpOf(crf.Float(1)), e},
		"e⁻³":        {crf.ExpOf(crf.Float(-3)), e.Pow(-3)},
		"ln 10":      {crf.Float(10).Ln(), ln10},
		"ln 10⁻⁵⁰⁰⁰": {crf.Float(10).Pow(-5000).Ln(), ln10.Mul(crf.Float(-5000))},
	} {
		if !c[0].Near(c[1], 1e-30) {
			t.Errorf("%s is off by %s", name, c[0].Sub(c[1]))
		}
	}
}

func TestTheGradientOfAConfidentChain(t *testing.T) {
	// Two positions that do not interact, each with odds of e⁻⁵⁰ against label 0.
	c := must(crf.Model{Labels: 2, Features: []crf.Feature{crf.State("s", 50, 0)}}.Unroll(2)).Chain
	g, odds := must(must(c.Infer()).Gradient([]int{0, 0})), math.Exp(-50)
	for name, c := range map[string][2]float64{
		"loss": {g.Loss, 2 * odds}, "emission": {g.Emissions.At(0, 0), -odds}, "transition": {g.Transitions.At(0, 0), -2 * odds},
	} {
		if math.Abs(c[0]/c[1]-1) > 1e-14 {
			t.Errorf("%s: %v, want %v", name, c[0], c[1])
		}
	}
}

func TestALongChainOfManyLabelsKeepsFifteenDigits(t *testing.T) {
	// Each row of the matrix is the one above moved on by a label, so all add up to the same, and Z = m × sumⁿ⁻¹.
	const n, m = 70_000, 16
	for _, spread := range []float64{1, 1e-9} {
		weights, sum := make([]crf.Wide, m*m), crf.Wide{}
		for k := range m {
			w := crf.Written(0.1).Mul(crf.Float(float64(1 + k*k))).Mul(crf.Written(spread).Pow(int64(k % 3)))
			for a := range m {
				weights[a*m+(a+k)%m] = w
			}
			sum = sum.Add(w)
		}
		start := make([]crf.Wide, m) // all on one label, so that the first rows are uneven
		start[0] = crf.Float(m)
		edges := crf.Series{Factors: []*crf.Factor{must(crf.Weights(m, m, weights))}}
		p := must(must(crf.NewChain(n, m, crf.Potentials{Start: must(crf.Weights(1, m, start)), Edges: edges})).Precise().Infer())
		if want := sum.Pow(n - 1); !p.Z.Near(want.Mul(crf.Float(m)), 1e-15) || !p.Beta.At(1, 3).Near(want, 1e-15) {
			t.Errorf("Z / m = %s and β₁ = %s, want %s", p.Z.Div(crf.Float(m)).Text(16), p.Beta.At(1, 3).Text(16), want.Text(16))
		}
	}
}

func TestAPreciseScoreIsThatOfTheNumbersAsWritten(t *testing.T) {
	emissions := mat.NewDense(3, 3, []float64{0.1, 1e8, math.Inf(-1), 0.2, 1e-7, 0, -0.3, -1e8, 0})
	c := must(crf.FromScores(emissions, nil, nil, nil)).Precise()
	for y, want := range []string{"0", "1e-07", "-inf"} {
		if got := c.PreciseScore([]int{y, y, y}).String(); got != want {
			t.Errorf("label %d throughout scores %s, want %s", y, got, want)
		}
	}
}
