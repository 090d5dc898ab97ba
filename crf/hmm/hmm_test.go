package hmm_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/hmm"
)

const red, white = 0, 1

var boxes = hmm.Model{
	Pi: []float64{0.2, 0.4, 0.4},
	A:  mat.NewDense(3, 3, []float64{0.5, 0.2, 0.3, 0.3, 0.5, 0.2, 0.2, 0.3, 0.5}),
	B:  mat.NewDense(3, 2, []float64{0.5, 0.5, 0.4, 0.6, 0.7, 0.3}),
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualFunc(got, want, func(g, w float64) bool { return g == w || math.Abs(g-w) <= tolerance*math.Abs(w) }) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func plain(row ...crf.Wide) (values []float64) {
	for _, w := range row {
		values = append(values, w.Float64())
	}
	return values
}

func wantPath(t *testing.T, got []int, fromOne ...int) {
	t.Helper()
	if !slices.EqualFunc(got, fromOne, func(g, w int) bool { return g+1 == w }) {
		t.Errorf("path from 0 = %v, want from 1 %v", got, fromOne)
	}
}

func TestTheBooksFigures(t *testing.T) {
	p := must(boxes.Infer([]int{red, white, red}))
	near(t, "α₃ and P of Example 10.2", 1e-12, append(plain(p.Alpha.Row(3)...), p.Z.Float64()), 0.04187, 0.035512, 0.052836, 0.130218)
	v := must(boxes.Viterbi([]int{red, white, red}))
	near(t, "δ₃ of Example 10.3", 1e-12, plain(v.DeltaWeight(3, 0), v.DeltaWeight(3, 1), v.DeltaWeight(3, 2)), 0.00756, 0.01008, 0.0147)
	wantPath(t, v.Path, 3, 3, 3)

	p = must(boxes.Infer([]int{red, white, red, white}))
	near(t, "β₁ and P of Exercise 10.1", 1e-12, append(plain(p.Beta.Row(1)...), p.Z.Float64()), 0.112462, 0.121737, 0.104881, 0.0600908)
	wantPath(t, must(boxes.Viterbi([]int{red, white, red, white})).Path, 3, 2, 2, 2)

	other := hmm.Model{Pi: []float64{0.2, 0.3, 0.5}, A: mat.NewDense(3, 3, []float64{0.5, 0.1, 0.4, 0.3, 0.5, 0.2, 0.2, 0.2, 0.6}), B: boxes.B}
	p = must(other.Infer([]int{red, white, red, red, white, red, white, white}))
	near(t, "γ₄(3) of Exercise 10.2", 1e-7, plain(p.Gamma(4, 2)), 0.5369518)

	four := hmm.Model{
		Pi: []float64{0.25, 0.25, 0.25, 0.25},
		A:  mat.NewDense(4, 4, []float64{0, 1, 0, 0, 0.4, 0, 0.6, 0, 0, 0.4, 0, 0.6, 0, 0, 0.5, 0.5}),
		B:  mat.NewDense(4, 2, []float64{0.5, 0.5, 0.3, 0.7, 0.6, 0.4, 0.8, 0.2}),
	}
	p = must(four.Infer([]int{red, red, white, white, red}))
	near(t, "P of Example 10.1", 1e-12, plain(p.Z), 0.026862016)
	wantPath(t, must(p.Chain.Viterbi()).Path, 4, 3, 2, 3, 4)
	wantPath(t, p.MarginalPath(), 4, 4, 3, 2, 4)
}

func TestEisnersTable(t *testing.T) {
	model := hmm.Model{
		Pi: []float64{0.5, 0.5}, A: mat.NewDense(2, 2, []float64{0.8, 0.1, 0.1, 0.8}), End: []float64{0.1, 0.1},
		B: mat.NewDense(2, 3, []float64{0.7, 0.2, 0.1, 0.1, 0.2, 0.7}),
	}
	var diary []int
	for _, cones := range "233232322313311121113121112332322" {
		diary = append(diary, int(cones-'1'))
	}
	table := map[int][]float64{
		0:  {9.12756e-19, 0.8, 0.1, 0.7, 0.2, 0.1},
		1:  {1.10414e-16, 0.875741, 0.108960, 0.676502, 0.218819, 0.104678},
		10: {4.51357e-16, 0.933723, 0.0662772, 0.640704, 0.148087, 0.211209},
	}
	for k := range 11 {
		update := must(model.BaumWelch([]hmm.Sequence{{O: diary}}))
		if want, ok := table[k]; ok {
			near(t, "column "+strconv.Itoa(k), 5e-6, slices.Concat([]float64{math.Exp(update.LogLikelihood)}, mat.Row(nil, 0, model.A), mat.Row(nil, 0, model.B)), want...)
		}
		model = update.Next
	}
}

// randomModel has some zeros, and half the time an end.
func randomModel(r *rand.Rand) hmm.Model {
	n, m, ends := 1+r.IntN(3), 1+r.IntN(3), r.IntN(2)
	row := func(size int) []float64 {
		entries := make([]float64, size)
		for k := range entries {
			entries[k] = float64(r.IntN(5))
		}
		entries[r.IntN(size)]++
		floats.Scale(1/floats.Sum(entries), entries)
		return entries
	}
	a, b := mat.NewDense(n, n, nil), mat.NewDense(n, m, nil)
	model := hmm.Model{Pi: row(n), A: a, B: b}
	for i := range n {
		moves := row(n + ends)
		a.SetRow(i, moves[:n])
		b.SetRow(i, row(m))
		model.End = append(model.End, moves[n:]...)
	}
	return model
}

// joint is P(O,I|λ) straight from the definition.
func joint(model hmm.Model, o, states []int) float64 {
	p := model.Pi[states[0]]
	for t, state := range states {
		if p *= model.B.At(state, o[t]); t > 0 {
			p *= model.A.At(states[t-1], state)
		}
	}
	if model.End != nil {
		p *= model.End[states[len(o)-1]]
	}
	return p
}

func entries(table mat.Matrix) []float64 { return mat.DenseCopyOf(table).RawMatrix().Data }

func flat(c hmm.Counts) []float64 {
	return slices.Concat(c.Pi, entries(c.A), entries(c.B), c.End)
}

func TestLawsAgainstEnumeration(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 2))
		model := randomModel(r)
		n, m := model.Size()
		o, x := make([]int, 1+r.IntN(5)), []string{}
		for k := range o {
			o[k] = r.IntN(m)
			x = append(x, strconv.Itoa(o[k]))
		}
		var weighted []hmm.Sequence
		total := 0.0
		for states := range crf.AllPaths(len(o), n) {
			if p := joint(model, o, states); p > 0 {
				weighted, total = append(weighted, hmm.Sequence{O: o, States: states, Count: p}), total+p
			}
		}
		update, err := model.BaumWelch([]hmm.Sequence{{O: o}})
		if total == 0 {
			if _, ok := errors.AsType[*crf.DeadEndError](err); !ok {
				t.Fatalf("seed %d: impossible observations give %v", seed, err)
			}
			continue
		}
		field := must(must(must(model.CRF([]string{"0", "1", "2"}[:m])).Observe(x)).Chain.Infer())
		near(t, "P(O), and the CRF's Z", 1e-12, []float64{math.Exp(update.LogLikelihood), field.Z.Float64()}, total, total)
		q := 0.0
		for k, s := range weighted {
			weighted[k].Count /= total
			near(t, "the CRF's P(y|x)", 1e-12, plain(field.Prob(s.States)), s.Count/total)
			q += s.Count / total * math.Log(joint(update.Next, o, s.States))
		}
		near(t, "expected counts", 1e-12, flat(update.Counts), flat(must(model.Count(weighted)))...)
		near(t, "Q−1", 1e-12, []float64{update.Counts.Q(update.Next).Sum() - 1}, q-1)
		if after := must(update.Next.Infer(o)).Z.Float64(); after < total*(1-1e-12) {
			t.Fatalf("seed %d: an update took P(O) from %v down to %v", seed, total, after)
		}
	}
}

func TestCountingRecoversTheModelThatGenerated(t *testing.T) {
	model := hmm.Model{Pi: []float64{0.3, 0.7}, A: mat.NewDense(2, 2, []float64{0.6, 0.3, 0, 0.8}), End: []float64{0.1, 0.2}, B: mat.NewDense(2, 2, []float64{0.4, 0.6, 0.7, 0.3})}
	var data []hmm.Sequence
	for k := range uint64(20000) {
		data = append(data, model.Generate(1000, crf.NewDice(7, k)).Sequence)
	}
	near(t, "estimate", 0.04, flat(hmm.Counts(must(model.Count(data)).Estimate(model, 0))), flat(hmm.Counts(model))...)
}

func TestAStateNeverSeenKeepsItsRowsUnlessSmoothed(t *testing.T) {
	counts := must(boxes.Count([]hmm.Sequence{{O: []int{red, red, white}, States: []int{0, 0, 1}}}))
	model := counts.Estimate(boxes, 0)
	near(t, "A", 0, entries(model.A), 0.5, 0.5, 0, 0.3, 0.5, 0.2, 0.2, 0.3, 0.5)
	near(t, "smoothed B", 1e-15, entries(counts.Estimate(boxes, 1).B), 0.75, 0.25, 1.0/3, 2.0/3, 0.5, 0.5)
}

func TestAMillionObservations(t *testing.T) {
	o := boxes.Generate(1_000_000, crf.NewDice(1, 0)).O
	p := must(boxes.Infer(o))
	near(t, "Σγ", 1e-9, []float64{floats.Sum(plain(p.Gamma(500_000, 0), p.Gamma(500_000, 1), p.Gamma(500_000, 2)))}, 1)
	near(t, "ln P(O)", 1e-9, []float64{p.Z.Log()}, p.Chain.RescaledForward().LogZ)
}

func TestBadInputIsATypedError(t *testing.T) {
	negative, ragged := boxes, boxes
	negative.End, ragged.A = []float64{0, -1, 0}, mat.NewDense(3, 1, []float64{1, 1, 1})
	if bad, ok := errors.AsType[*hmm.ProbabilityError](negative.Validate()); !ok || bad.Table != "end" || bad.Col != 1 {
		t.Errorf("a negative entry gives %v", bad)
	}
	_, unknown := boxes.Chain([]int{2})
	_, empty := boxes.Chain(nil)
	_, unlabelled := boxes.Count([]hmm.Sequence{{O: []int{0}}})
	_, sizeless := hmm.Model{}.Count(nil)
	noA := hmm.Model{Pi: boxes.Pi, B: boxes.B}
	for _, err := range []error{unknown, empty, unlabelled, sizeless, noA.Validate(), ragged.Validate(), hmm.Model{}.Validate()} {
		if _, ok := errors.AsType[*crf.ShapeError](err); !ok {
			t.Errorf("got %v, want a shape error", err)
		}
	}
}

func TestATableMayBeAnyMatrix(t *testing.T) {
	model := boxes
	model.B = mat.NewDense(2, 3, []float64{0.5, 0.4, 0.7, 0.5, 0.6, 0.3}).T()
	near(t, "P of Example 10.2", 1e-12, plain(must(model.Infer([]int{red, white, red})).Z), 0.130218)
}
