package train_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomProblem has values, lists of labels, tests, start and stop, counts and,
// for odd seeds, forbidden steps that no example takes.
func randomProblem(seed uint64, positive bool) (crf.Model, []train.Example) {
	r := rand.New(rand.NewPCG(seed, 1))
	words := []string{"a", "b", "c"}
	model := crf.Model{Labels: 3}
	for k := range 9 {
		f := crf.Feature{Weight: r.NormFloat64(), Value: float64(1+r.IntN(4)) / 2, Transition: k%2 == 0, To: r.Perm(3)[:1+r.IntN(2)]}
		if !positive {
			f.Value = r.NormFloat64()
		}
		if f.Transition {
			f.From = r.Perm(3)[:r.IntN(3)]
		}
		if k == 0 {
			f.From = append(f.From, crf.Start)
		} else if k == 2 && seed%4 >= 2 {
			f.To = append(f.To, crf.Stop)
		} else if r.IntN(2) == 0 {
			f.When = []crf.Test{{Offset: r.IntN(3) - 1, Words: words[:1+r.IntN(2)]}}
		}
		model.Features = append(model.Features, f)
	}
	if seed%2 == 1 {
		deadEnd := crf.Feature{Weight: math.Inf(-1), Value: 1, Transition: true, From: []int{2}, At: []int{3}}
		if seed%8 < 4 {
			deadEnd.To = []int{0}
		}
		model.Features = append(model.Features, deadEnd)
	}
	examples := make([]train.Example, 12)
	for s := range examples {
		e := train.Example{Count: float64(1 + r.IntN(3))}
		for i := range 1 + r.IntN(4) {
			e.X, e.Y = append(e.X, words[r.IntN(3)]), append(e.Y, r.IntN(3))
			if i == 1 && seed%2 == 1 {
				e.Y[1] %= 2
			}
		}
		examples[s] = e
	}
	return model, examples
}

// enumerate returns −Σ ln P(y|x) by adding up every path.
func enumerate(model crf.Model, examples []train.Example, local bool) (nll float64) {
	for _, e := range examples {
		c := must(model.Observe(e.X)).Chain
		if local {
			c = must(c.Local())
		}
		var scores []float64
		for path := range c.Paths() {
			scores = append(scores, c.Score(path))
		}
		nll += e.Count * (floats.LogSumExp(scores) - c.Score(e.Y))
	}
	return nll
}

func TestLossAgreesWithEnumeration(t *testing.T) {
	for seed := range uint64(24) {
		model, examples := randomProblem(seed, false)
		w := train.Weights(model)
		floats.Scale([]float64{1, 20, 1000}[seed%3], w) // the last is beyond rescaling
		for _, local := range []bool{false, true} {
			p := must(train.Objective{Data: must(train.FromModel(model, examples)), Local: local}.At(w))
			if want := enumerate(train.WithWeights(model, w), examples, local); math.Abs(p.Loss-want) > 1e-10*want {
				t.Errorf("seed %d, local %v: loss %v, want %v", seed, local, p.Loss, want)
			}
		}
	}
}

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	for seed := range uint64(16) {
		model, examples := randomProblem(seed, false)
		for _, local := range []bool{false, true} {
			o := train.Objective{Data: must(train.FromModel(model, examples)), L2: 0.3, L1: 0.2, Local: local}
			w := train.Weights(model)
			slopes := fd.Gradient(nil, func(w []float64) float64 { return must(o.At(w)).Loss }, w, &fd.Settings{Formula: fd.Central})
			if got := must(o.At(w)).Gradient; !floats.EqualApprox(got, slopes, 1e-6) {
				t.Errorf("seed %d, local %v: gradient %v, want %v", seed, local, got, slopes)
			}
			curvatures := mat.NewDense(len(w), len(w), nil)
			fd.Jacobian(curvatures, func(g, w []float64) { copy(g, must(o.At(w)).Gradient) }, w, &fd.JacobianSettings{Formula: fd.Central})
			if got := must(o.Hessian(w)); !mat.EqualApprox(got, curvatures, 1e-6) {
				t.Errorf("seed %d, local %v: Hessian\n%.4f, want\n%.4f", seed, local, mat.Formatted(got), mat.Formatted(curvatures))
			}
		}
	}
}

func TestAPathThatLagsAndThenWinsIsKept(t *testing.T) {
	model := crf.Model{Labels: 2, Features: []crf.Feature{
		crf.Transition("01", -3000, 0, 1), crf.Transition("10", -3000, 1, 0), crf.State("early", 900, 0, 1), crf.State("late", 1000, 1, 3),
	}}
	o := train.Objective{Data: must(train.FromModel(model, []train.Example{{Y: []int{0, 0, 0}, Count: 1}}))}
	if p := must(o.At(train.Weights(model))); math.Abs(p.Loss-100) > 1e-9 || math.Abs(p.Expected[3]-1) > 1e-9 {
		t.Errorf("got %+v", p)
	}
}

func TestBadDataIsRefused(t *testing.T) {
	model := crf.Model{Labels: 2, Features: []crf.Feature{crf.State("s", 0, 0), crf.Transition("never", math.Inf(-1), 1, 1)}}
	fine := train.Example{Y: []int{0, 1}, Count: 1}
	for _, bad := range []train.Example{{Y: []int{2}}, {}, {X: []string{"a"}, Y: []int{0, 0}}, {Y: []int{0}, Count: -1}} {
		_, err := train.FromModel(model, []train.Example{fine, bad})
		if e, ok := errors.AsType[*train.ExampleError](err); !ok || e.Example != 1 {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	if _, err := train.FromModel(model, nil); !errors.Is(err, train.ErrNoData) {
		t.Errorf("no examples: %v", err)
	}
	_, err := train.Objective{Data: must(train.FromModel(model, []train.Example{fine, {Y: []int{1, 1}, Count: 1}}))}.At(train.Weights(model))
	if e, ok := errors.AsType[*train.ForbiddenError](err); !ok || *e != (train.ForbiddenError{Example: 1, Feature: 1}) {
		t.Errorf("forbidden labels: %v", err)
	}
}
