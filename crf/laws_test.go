package crf_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"crfx/crf"
)

// randomCase draws a small model with every sort of condition, and weights
// that are round (so that ties occur), huge or forbidding.
func randomCase(r *rand.Rand) (crf.Model, []string) {
	m, x := 1+r.IntN(3), make([]string, 1+r.IntN(4))
	word := func() string { return string(rune('a' + r.IntN(3))) }
	for i := range x {
		x[i] = word()
	}
	some := func(extra ...int) []int {
		var labels []int
		for range r.IntN(3) {
			labels = append(labels, append(extra, r.IntN(m), r.IntN(m))[r.IntN(2+len(extra))])
		}
		return labels
	}
	model, size := crf.Model{Labels: m}, []float64{1, 1, 150, 2500}[r.IntN(4)]
	for range r.IntN(12) {
		f := crf.Feature{Weight: size * float64(r.IntN(9)-4) / 2, Value: float64(1 + r.IntN(2)), To: some()}
		if f.Transition = r.IntN(2) == 0; f.Transition {
			f.From, f.To = some(crf.Start), some(crf.Stop)
		}
		if r.IntN(12) == 0 {
			f.Weight = math.Inf(-1)
		}
		for range r.IntN(5) - 2 {
			f.At = append(f.At, 1+r.IntN(5))
		}
		for range r.IntN(4) - 1 {
			f.When = append(f.When, []crf.Test{
				{Words: []string{word(), word()}, Offset: r.IntN(3) - 1},
				{Match: regexp.MustCompile("[ab]"), Offset: r.IntN(3) - 1},
				{Words: []string{word()}, Position: 1 + r.IntN(3)},
			}[r.IntN(3)])
		}
		model.Features = append(model.Features, f)
	}
	return model, x
}

// total is Fₖ(y,x) straight from the definition.
func total(f crf.Feature, x []string, path []int) (sum float64) {
	for i := 1; i <= len(x)+1; i++ {
		fires := f.Accepts(crf.LabelAt(path, i-1), crf.LabelAt(path, i)) && (f.At == nil || slices.Contains(f.At, i))
		for _, test := range f.When {
			fires = fires && test.Holds(x, i)
		}
		if fires {
			sum += f.Value
		}
	}
	return sum
}

func enumerate(model crf.Model, x []string) (all []crf.Ranked, logZ float64) {
	var scores []float64
	for path := range crf.AllPaths(len(x), model.Labels) {
		score := 0.0
		for _, f := range model.Features {
			if count := total(f, x, path); count != 0 {
				score += f.Weight * count
			}
		}
		all, scores = append(all, crf.Ranked{Path: path, Score: score}), append(scores, score)
	}
	return all, floats.LogSumExp(scores)
}

func TestLawsAgainstEnumeration(t *testing.T) {
	for seed := range uint64(1500) {
		model, x := randomCase(rand.New(rand.NewPCG(seed, 1)))
		all, logZ := enumerate(model, x)
		same := func(what string, got, want float64) {
			if got != want && !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
				t.Fatalf("seed %d: %s = %v, but enumeration gives %v", seed, what, got, want)
			}
		}
		mean := func(of func(path []int) float64) (sum float64) {
			for _, ranked := range all {
				sum += math.Exp(ranked.Score-logZ) * of(ranked.Path)
			}
			return sum
		}
		in := must(model.Observe(x))
		if seed%2 == 1 {
			in.Chain = in.Chain.Precise()
		}
		p, inferErr := in.Chain.Infer()
		v, viterbiErr := in.Chain.Viterbi()
		if math.IsInf(logZ, -1) {
			if _, ok := errors.AsType[*crf.DeadEndError](inferErr); !ok || fmt.Sprint(inferErr) != fmt.Sprint(viterbiErr) {
				t.Fatalf("seed %d: no path is possible, yet the errors are %v and %v", seed, inferErr, viterbiErr)
			}
			continue
		}
		same("ln Z", p.Z.Log(), logZ)
		for _, ranked := range all {
			same("score", in.Chain.Score(ranked.Path), ranked.Score)
			same("ln P(y|x)", p.Prob(ranked.Path).Log(), ranked.Score-logZ)
		}
		for k, f := range model.Features {
			same("F", in.Total(k, v.Path), total(f, x, v.Path))
			same("E", in.Expectation(p, k).Float64(), mean(func(path []int) float64 { return total(f, x, path) }))
		}
		marginals := p.Marginals()
		for i := 1; i <= len(x); i++ {
			for b := range model.Labels {
				fires := func(f crf.Feature) func([]int) float64 {
					return func(path []int) float64 { return total(f, x, path) }
				}
				same("node marginal", marginals.At(i-1, b), mean(fires(crf.State("", 0, b, i))))
				for a := range min(model.Labels, (i-1)*model.Labels) {
					same("edge marginal", p.Edge(i, a, b).Float64(), mean(fires(crf.Transition("", 0, a, b, i))))
				}
			}
		}
		all = slices.DeleteFunc(all, func(r crf.Ranked) bool { return math.IsInf(r.Score, -1) })
		slices.SortFunc(all, func(a, b crf.Ranked) int { return cmp.Compare(b.Score, a.Score) })
		same("best score", v.Score(), all[0].Score)
		same("best path's score", in.Chain.Score(v.Path), all[0].Score)
		top := in.Chain.KBest(5)
		same("paths in the 5 best", float64(len(top)), float64(min(5, len(all))))
		for rank, ranked := range top {
			same("k-best score", ranked.Score, all[rank].Score)
			same("k-best path's score", in.Chain.Score(ranked.Path), all[rank].Score)
		}
	}
}

func TestALongChainKeepsItsDigits(t *testing.T) {
	const n = 100_000
	c := must(crf.Model{Labels: 2, Features: []crf.Feature{crf.State("s", 0.1, 0)}}.Unroll(n)).Chain.Precise()
	// (1 + e^0.1)^100000 and e^10000, by arbitrary-precision arithmetic.
	if z := must(c.Infer()).Z.String(); z != "5.44730529754e+32328" {
		t.Errorf("Z = %s", z)
	}
	v := must(c.Viterbi())
	if score, weight := crf.Float(v.Score()).String(), v.DeltaWeight(n, 0).String(); score != "10000" || weight != "8.80681822566e+4342" {
		t.Errorf("best = %s, as a weight %s", score, weight)
	}
}

func TestAPathThatLagsAndThenWins(t *testing.T) {
	c := must(crf.Model{Labels: 2, Features: []crf.Feature{
		crf.Transition("no switch", math.Inf(-1), 0, 1),
		crf.Transition("none back", math.Inf(-1), 1, 0),
		crf.State("early lead", 100, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30),
		crf.State("late win", 3002, 1, 40),
	}}.Unroll(40)).Chain
	if got, want := must(c.Infer()).Node(1, 1).Float64(), 1/(1+math.Exp(-2)); math.Abs(got-want) > 1e-12 {
		t.Errorf("P(y₁=1) = %v, want %v", got, want)
	}
	if path := must(c.Viterbi()).Path; slices.Contains(path, 0) {
		t.Errorf("best path = %v", path)
	}
}

func TestADeadEndNamesItsPosition(t *testing.T) {
	c := must(crf.Model{Labels: 2, Features: []crf.Feature{
		crf.State("", math.Inf(-1), 0, 2), crf.State("", math.Inf(-1), 1, 3), crf.Transition("", math.Inf(-1), 1, 0),
	}}.Unroll(5)).Chain
	_, err := c.Infer()
	if dead, ok := errors.AsType[*crf.DeadEndError](err); !ok || dead.Position != 3 {
		t.Errorf("error = %v, want a dead end at position 3", err)
	}
}

func TestBadModelsAreErrors(t *testing.T) {
	for name, model := range map[string]crf.Model{
		"no labels":      {},
		"unknown label":  {Labels: 2, Features: []crf.Feature{crf.State("s", 1, 2)}},
		"state on stop":  {Labels: 2, Features: []crf.Feature{crf.State("s", 1, crf.Stop)}},
		"NaN weight":     {Labels: 2, Features: []crf.Feature{crf.State("s", math.NaN(), 0)}},
		"infinite score": {Labels: 2, Features: []crf.Feature{crf.State("s", math.Inf(1), 0)}},
	} {
		if _, err := model.Unroll(2); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestASymbolicChainPastTheLimitIsRefused(t *testing.T) {
	chainOf := func(n int) (s crf.Symbolic) {
		for i := range n + 1 {
			entry := func(k int) crf.Poly { return crf.Symbol(fmt.Sprintf("m%d_%d", i, k)) }
			s.Matrices = append(s.Matrices, [][]crf.Poly{{entry(0), entry(1)}, {entry(2), entry(3)}})
		}
		return s
	}
	if terms := len(must(chainOf(14).Expand()).Z); terms != 1<<14 {
		t.Errorf("Z has %d terms", terms)
	}
	if _, err := chainOf(60).Expand(); !errors.Is(err, crf.ErrTooManyTerms) {
		t.Errorf("error = %v", err)
	}
}

func TestWideText(t *testing.T) {
	for want, w := range map[string]crf.Wide{
		"2.96762838402e+2171": crf.Exp(5000),
		"3.36969414831e-2172": crf.Exp(-5000),
		"-inf":                crf.Float(math.Inf(-1)),
		"0":                   crf.Exp(math.Inf(-1)),
		"0.14":                crf.Float(0.7).Mul(crf.Float(0.2)),
		"1e+600":              crf.Float(1e300).Mul(crf.Float(1e300)),
	} {
		if w.String() != want {
			t.Errorf("got %s, want %s", w, want)
		}
	}
}
