package grid_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

// oracle works out a picture's cells from P(y|x) ∝ exp(trust Σ xᵢyᵢ + smoothing Σ kᵢⱼyᵢyⱼ), with no code of crfx.
type oracle struct {
	t                       *testing.T
	model                   *lesson.Model
	scope                   string
	cols                    int
	original, x             []float64
	trust, smoothing, width float64
}

const sweeps = 3

// forRandomPictures runs a check on oblong pictures whose weights all differ, under each of the three smoothing weights.
func forRandomPictures(t *testing.T, check func(o oracle)) {
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 0))
		o := oracle{t: t, cols: 4 + r.IntN(2), trust: 0.3 + r.Float64(), smoothing: 1.3*r.Float64() - 0.3, width: 0.6 + r.Float64()}
		rows := make([]string, 2+r.IntN(2))
		for i := range len(rows) * o.cols {
			ink := r.IntN(2)
			rows[i/o.cols] += ".#"[ink : ink+1]
			o.original = append(o.original, float64(2*ink-1))
		}
		o.model = modeltest.Open(t, fmt.Sprintf("kind: grid\ntrust: %v\nsmoothing: %v\nwidth: %v\nnoise: 0.2\nseed: %d\npicture: ['%s']",
			o.trust, o.smoothing, o.width, seed, strings.Join(rows, "', '"))).Model
		for i := range o.original {
			o.x = append(o.x, modeltest.Number(t, o.model, "x"+o.place(i)))
		}
		for scope, factor := range map[string]float64{"": 1, "@weak": 0.2, "@strong": 5} {
			variant := o
			variant.scope, variant.smoothing = scope, o.smoothing*factor
			check(variant)
		}
	}
}

func (o oracle) place(i int) string { return fmt.Sprintf("(%d,%d)", i/o.cols+1, i%o.cols+1) }

func (o oracle) expect(want float64, format string, args ...any) {
	o.t.Helper()
	cell := fmt.Sprintf(format, args...) + o.scope
	if got := modeltest.Number(o.t, o.model, cell); !(math.Abs(got-want) < 1e-9) {
		o.t.Fatalf("%s is %v, want %v", cell, got, want)
	}
}

func (o oracle) distance(i, j int) float64 {
	return math.Hypot(float64(i/o.cols-j/o.cols), float64(i%o.cols-j%o.cols))
}

func adjacent(distance float64) float64 {
	if distance == 1 {
		return 1
	}
	return 0
}

func (o oracle) gaussian(distance float64) float64 {
	return math.Exp(-distance * distance / (2 * o.width * o.width))
}

// score returns a picture's score under the edge weights k, and its two sums.
func (o oracle) score(y []float64, k func(distance float64) float64) (score, fit, agree float64) {
	for i := range y {
		fit += o.x[i] * y[i]
		for j := range i {
			agree += k(o.distance(i, j)) * y[i] * y[j]
		}
	}
	return o.trust*fit + o.smoothing*agree, fit, agree
}

// field is half of what the score gains when pixel i turns from paper to ink.
func (o oracle) field(y []float64, i int, k func(distance float64) float64) float64 {
	y = slices.Clone(y)
	y[i] = 1
	ink, _, _ := o.score(y, k)
	y[i] = -1
	paper, _, _ := o.score(y, k)
	return (ink - paper) / 2
}

// sweep checks one sweep of a method, and returns the picture after it.
func (o oracle) sweep(method string, sweep int, before []float64) []float64 {
	after := slices.Clone(before)
	for i := range after {
		var field float64
		switch method {
		case "icm":
			field = o.field(after, i, adjacent)
			after[i] = math.Copysign(1, field)
		case "mean":
			field = o.field(after, i, adjacent)
			after[i] = math.Tanh(field)
		case "dense":
			field = o.field(before, i, o.gaussian)
			after[i] = math.Tanh(field)
			o.expect((field-o.trust*o.x[i])/o.smoothing, "blur%d%s", sweep, o.place(i))
		}
		o.expect(field, "%sfield%d%s", method, sweep, o.place(i))
		o.expect(after[i], "%s%d%s", method, sweep, o.place(i))
	}
	o.expect(opposed(after, before), "%schanged%d", method, sweep)
	o.expect(opposed(after, o.original), "%swrong%d", method, sweep)
	return after
}

func opposed(y, other []float64) (count float64) {
	for i := range y {
		if y[i]*other[i] < 0 {
			count++
		}
	}
	return count
}

func TestICMAndItsScores(t *testing.T) {
	forRandomPictures(t, func(o oracle) {
		y := o.x
		for sweep := range sweeps {
			score, fit, agree := o.score(y, adjacent)
			o.expect(score, "score%d", sweep)
			o.expect(fit, "fit%d", sweep)
			o.expect(agree, "agree%d", sweep)
			y = o.sweep("icm", sweep+1, y)
		}
	})
}

func TestMeanFieldOnTheGridAndFullyConnected(t *testing.T) {
	forRandomPictures(t, func(o oracle) {
		mean, dense := o.x, o.x
		for sweep := 1; sweep <= sweeps; sweep++ {
			mean, dense = o.sweep("mean", sweep, mean), o.sweep("dense", sweep, dense)
		}
	})
}

func TestEdgeWeights(t *testing.T) {
	forRandomPictures(t, func(o oracle) {
		o.expect(o.smoothing, "smoothing")
		for _, squared := range []float64{1, 2, 4, 5} {
			o.expect(o.gaussian(math.Sqrt(squared)), "k%v", squared)
		}
	})
}
