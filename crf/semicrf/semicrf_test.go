package semicrf

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crfx/crf"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomWords(r *rand.Rand, n int) []string {
	x := make([]string, n)
	for k := range x {
		x[k] = string(rune('a' + r.IntN(2)))
	}
	return x
}

func randomModel(r *rand.Rand, longest int, sized bool) Model {
	model := Model{Labels: 1 + r.IntN(3), Longest: longest}
	for range 8 {
		f := Feature{Feature: crf.State("", r.NormFloat64(), r.IntN(model.Labels))}
		if r.IntN(2) == 0 {
			f.Transition, f.From = true, []int{r.IntN(model.Labels+1) - 1}
			if f.From[0] != crf.Start && r.IntN(4) == 0 {
				f.To = []int{crf.Stop}
			}
		}
		switch r.IntN(8) {
		case 0:
			f.At = []int{1 + r.IntN(5)}
		case 1:
			f.When = []crf.Test{{Words: []string{strings.Join(randomWords(r, 1+r.IntN(2)), " ")}}}
		case 2:
			f.When = []crf.Test{{Words: []string{"a"}, Offset: r.IntN(5) - 2}}
		case 3:
			f.When = []crf.Test{{Match: regexp.MustCompile("b$")}, {Words: []string{"a"}, Position: 1}}
		case 4:
			if sized {
				f.Sizes = []int{1 + r.IntN(2)}
			}
		}
		if r.IntN(20) == 0 {
			f.Weight = math.Inf(-1)
		}
		model.Features = append(model.Features, f)
	}
	return model
}

// fires restates the meaning of a feature from scratch, as the tests' oracle.
func fires(f Feature, x []string, step Step) bool {
	ok := f.Accepts(step.From, step.Label) && (f.At == nil || f.At[0] == step.First) &&
		(f.Sizes == nil || (f.Sizes[0] == step.Size() && step.Label != crf.Stop))
	for _, test := range f.When {
		first, last := step.First, step.Last
		switch {
		case test.Position != 0:
			first, last = test.Position, test.Position
		case test.Offset < 0:
			first, last = first+test.Offset, first+test.Offset
		case test.Offset > 0:
			first, last = last+test.Offset, last+test.Offset
		}
		if first < 1 || last > len(x) {
			return false
		}
		text := strings.Join(x[first-1:last], " ")
		ok = ok && (test.Words == nil || test.Words[0] == text) && (test.Match == nil || test.Match.MatchString(text))
	}
	return ok
}

func TestAgainstEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 400 {
		model, x := randomModel(r, 1+r.IntN(4), true), randomWords(r, 1+r.IntN(5))
		l := must(model.Observe(x))
		z, best, count := 0.0, math.Inf(-1), 0.0
		segments, totals := map[Segment]float64{}, make([]float64, len(model.Features))
		for path := range l.Paths() {
			score, fired := 0.0, []int{}
			for _, step := range l.Steps(path) {
				for k, f := range model.Features {
					if fires(f, x, step) {
						score, fired = score+f.Weight, append(fired, k)
					}
				}
			}
			z, best, count = z+math.Exp(score), max(best, score), count+1
			for _, s := range path {
				segments[s] += math.Exp(score)
			}
			for _, k := range fired {
				totals[k] += math.Exp(score)
			}
		}
		p, err := l.Infer()
		v, noBest := l.Viterbi()
		if z == 0 {
			if _, dead := errors.AsType[*crf.DeadEndError](err); !dead || noBest == nil || err.Error() != noBest.Error() {
				t.Fatalf("trial %d: a dead end gave %v and %v", trial, err, noBest)
			}
			continue
		}
		near := func(what string, got crf.Wide, want float64) {
			if !(math.Abs(got.Float64()-want) <= 1e-10*max(1, want)) {
				t.Fatalf("trial %d: %s is %v, want %v", trial, what, got, want)
			}
		}
		near("Z", p.Z(), z)
		near("the count", l.Count(), count)
		near("the best score", crf.Float(v.Score()), best)
		near("the best path's score", crf.Float(l.Score(v.Path)), best)
		for s, weight := range segments {
			near("a segment's probability", p.Segment(s), weight/z)
		}
		for k, total := range totals {
			near("an expectation", p.Expectation(k), total/z)
		}
	}
}

func TestSegmentsOfOneWordAreTheChain(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 100 {
		model, x := randomModel(r, 1, false), randomWords(r, 1+r.IntN(2000))
		plain := crf.Model{Labels: model.Labels}
		for _, f := range model.Features {
			plain.Features = append(plain.Features, f.Feature)
		}
		chain, l := must(plain.Observe(x)).Chain, must(model.Observe(x))
		want, err := chain.Viterbi()
		if err != nil {
			continue
		}
		var labels []int
		for _, s := range must(l.Viterbi()).Path {
			labels = append(labels, s.Label)
		}
		p, i := must(l.Infer()), 1+r.IntN(len(x))
		if !slices.Equal(labels, want.Path) || !p.Alpha(i, 0).Near(chain.Alpha().At(i, 0), 1e-10) || !p.Beta(i, 0).Near(chain.Beta().At(i, 0), 1e-10) {
			t.Fatalf("trial %d: it differs from the chain", trial)
		}
	}
}

func TestTooManySegmentsAreRefused(t *testing.T) {
	if _, err := (Model{Labels: 2, Longest: 100_000}).Unroll(100_000); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTenThousandWords(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 3))
	model, x := Model{Labels: 4, Longest: 4}, randomWords(r, 10_000)
	for y := range 4 {
		model.Features = append(model.Features, Feature{crf.State("", r.NormFloat64(), y), []int{y + 1}}, Feature{Feature: crf.Transition("", 1, y, 3-y)})
	}
	for b.Loop() {
		l := must(model.Observe(x))
		must(l.Infer())
		must(l.Viterbi())
	}
}
