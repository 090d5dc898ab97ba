package modeltest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/examples"
	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func table(rows [][]string) string {
	var lists []string
	for _, row := range rows {
		lists = append(lists, list(row))
	}
	return list(lists)
}

func open(t *testing.T, format string, args ...any) *lesson.Model {
	t.Helper()
	return modeltest.Open(t, fmt.Sprintf(format, args...)).Model
}

// enumeration holds every path of two labels with its unnormalised probability.
type enumeration struct {
	paths   [][]int
	weights []exact
	z       exact
}

func enumerate(b bits, n int, weight func(path []int) exact) enumeration {
	e := enumeration{paths: slices.Collect(crf.AllPaths(n, 2)), z: b.of(0)}
	for k, path := range e.paths {
		e.weights = append(e.weights, weight(path))
		e.z = e.z.plus(e.weights[k])
	}
	return e
}

func (e enumeration) mean(of func(path []int) float64) exact {
	sum := e.z.like(0)
	for k, path := range e.paths {
		sum = sum.plus(e.weights[k].times(sum.like(of(path))))
	}
	return sum.over(e.z)
}

func (e enumeration) loss(gold []int) exact {
	return e.z.over(e.weights[slices.IndexFunc(e.paths, func(path []int) bool { return slices.Equal(path, gold) })]).ln()
}

func steps(a, b int) func(path []int) float64 {
	return func(path []int) (times float64) {
		for i := 1; i < len(path); i++ {
			if path[i-1] == a && path[i] == b {
				times++
			}
		}
		return times
	}
}

func has(i, y int) func(path []int) float64 {
	return func(path []int) float64 { return map[bool]float64{true: 1}[path[i-1] == y] }
}

func differs(gold []int) func(path []int) float64 {
	return func(path []int) float64 { return map[bool]float64{false: 1}[slices.Equal(path, gold)] }
}

const confident = "labels: [0, 1]\ny: 0 1 0\nemissions: [[%[1]s, -5], [-5, %[1]s], [%[1]s, -5]]\ntransitions: [[0.1, 0.2], [0.3, 0.4]]\n"

func TestTheLossOfAConfidentLayer(t *testing.T) {
	if got := modeltest.Value(t, open(t, confident, "20"), "loss", 12); got != "4.25997664759e-11" {
		t.Errorf("loss = %s", got)
	}
	const b, n = bits(3200), 4
	for seed := range uint64(15) {
		r, lead := rand.New(rand.NewPCG(seed, 0)), []float64{0, 9, 25, 60, 900}[seed%5]
		score := func(lead float64) string { return strconv.FormatFloat(lead+r.NormFloat64(), 'f', 4, 64) }
		gold, emit, trans := make([]int, n), make([][]string, n), [][]string{{score(0), score(0)}, {score(0), score(0)}}
		for i := range gold {
			gold[i], emit[i] = r.IntN(2), []string{score(0), score(0)}
			emit[i][gold[i]] = score(lead)
		}
		if seed >= 10 { // sure, and wrong
			gold[1] = 1 - gold[1]
		}
		model := open(t, "labels: [0, 1]\ny: %s\nemissions: %s\ntransitions: %s\n", strings.Trim(fmt.Sprint(gold), "[]"), table(emit), table(trans))
		e := enumerate(b, n, func(path []int) exact {
			sum := b.read(emit[0][path[0]])
			for i := 1; i < n; i++ {
				sum = sum.plus(b.read(emit[i][path[i]])).plus(b.read(trans[path[i-1]][path[i]]))
			}
			return sum.exp()
		})
		slope := func(cell string, of func([]int) float64) {
			want := e.mean(func(path []int) float64 { return of(path) - of(gold) })
			printsDownTo(t, model, cell, want, e.mean(differs(gold)).times(b.of(1e-24)))
		}
		prints(t, model, "loss", e.loss(gold))
		for k := range 4 {
			slope(fmt.Sprintf("grad(%d,%d)", k/2, k%2), steps(k/2, k%2))
			slope(fmt.Sprintf("grad%d(%d)", k+1, k%2), has(k+1, k%2))
			prints(t, model, fmt.Sprintf("expected(%d,%d)", k/2, k%2), e.mean(steps(k/2, k%2)))
		}
		slope("grad(start,0)", has(1, 0))
		slope("grad(1,stop)", has(n, 1))
	}
}

// learner has the features s (label 0 at 1), t (0→1) and u (1→0, of value 0.5), and perhaps one on stopping.
const learner = `kind: %s
labels: [0, 1]
length: 3
features:
  - {name: s, label: 0, at: 1, weight: %s}
  - {name: t, from: 0, to: 1, weight: %s}
  - {name: u, from: 1, to: 0, value: 0.5, weight: %s}
%sdata: [{y: 0 1 0, count: 3}, {y: 1 1 0, count: %s}]
set: {l2: %s}
`

// learnersLoss is that model's objective, by enumeration.
func learnersLoss(kind string, w []exact, stop exact, second, l2 exact) exact {
	b := bits(stop.Prec())
	step := func(i, from, to int) exact {
		switch {
		case i == 0 && to == 0:
			return w[0].exp()
		case i > 0 && from == 0 && to == 1:
			return w[1].exp()
		case i > 0 && from == 1 && to == 0:
			return w[2].over(b.of(2)).exp()
		}
		return b.of(1)
	}
	e := enumerate(b, 3, func(path []int) exact {
		weight := stop.times(b.of(float64(path[2]))).exp()
		for i, y := range path {
			from := crf.LabelAt(path, i)
			weight = weight.times(step(i, from, y))
			if kind == "memm" {
				weight = weight.over(step(i, from, 0).plus(step(i, from, 1)))
			}
		}
		return weight
	})
	loss := b.of(3).times(e.loss([]int{0, 1, 0})).plus(second.times(e.loss([]int{1, 1, 0})))
	for _, weight := range w {
		loss = loss.plus(l2.times(weight).times(weight).over(b.of(2)))
	}
	return loss
}

func TestLearningsLossAndItsDerivatives(t *testing.T) {
	const b = bits(700)
	names, h := []string{"s", "t", "u"}, b.read("1e-40")
	for _, c := range []struct{ kind, weights, stop, second, l2, after string }{
		{"crf", "25.1 24.3 51.7", "0", "0", "0", "0"},
		{"crf", "80.1 81.3 161.7", "0", "0", "0", "0"},
		{"memm", "25.1 24.3 51.7", "0", "0", "0", "0"},
		{"memm", "80.1 81.3 161.7", "0", "0", "0", "0"},
		{"memm", "25.1 24.3 51.7", "-0.7", "0", "0", "0"},
		{"crf", "0 0 0", "0", "0.7", "0.1", "last"},
		{"memm", "0 0 0", "0", "0.7", "0.1", "last"},
		{"memm", "0.3 0.2 0.1", "-0.7", "0.7", "0.1", "0"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			typed, stops := strings.Fields(c.weights), ""
			if c.stop != "0" {
				stops = "  - {name: v, from: 1, to: stop, weight: " + c.stop + "}\n"
			}
			model := open(t, learner, c.kind, typed[0], typed[1], typed[2], stops, c.second, c.l2)
			// moved is the loss with two weights moved.
			moved := func(f int, by exact, g int, also exact) exact {
				var w []exact
				for _, name := range names {
					w = append(w, b.read(fmt.Sprint(modeltest.Number(t, model, "w("+name+")@"+c.after))))
				}
				w[f] = w[f].plus(by)
				w[g] = w[g].plus(also)
				stop := b.read(c.stop)
				return learnersLoss(c.kind, w, stop, b.read(c.second), b.read(c.l2)).plus(b.read(c.l2).times(stop).times(stop).over(b.of(2)))
			}
			slope := func(f int, by exact, g int, also exact) exact {
				return moved(f, by, g, also).minus(moved(f, by.negated(), g, also)).over(by.plus(by))
			}
			loss := moved(0, b.of(0), 0, b.of(0))
			prints(t, model, "loss@"+c.after, loss)
			for f, name := range names {
				curvature := slope(f, h, f, h).minus(slope(f, h, f, h.negated())).over(h.plus(h))
				printsDownTo(t, model, "grad("+name+")@"+c.after, slope(f, h, 0, b.of(0)), loss.times(b.of(1e-24)))
				printsDownTo(t, model, "slope("+name+")@"+c.after, slope(f, b.read("0.01"), 0, b.of(0)), loss.times(b.of(1e-24)))
				printsDownTo(t, model, "H("+name+","+name+")@"+c.after, curvature, loss.times(b.of(1e-14)))
			}
		})
	}
}

func TestLogarithmsNearZeroAndScoresThatCancel(t *testing.T) {
	const b = bits(600)
	one := b.of(1)
	softplus := func(x string) exact { return one.plus(b.read(x).exp()).ln() }
	features := "labels: [a, b]\nlength: 1\nfeatures: [{name: f, label: b, weight: %s}, {name: g, label: b, weight: %s}]\n"
	hmm := "kind: hmm\nlabels: [a, b]\nsymbols: [o, p]\npi: [%s]\nA: [[1/3, 2/3], [0.1, 0.9]]\nB: [[%[2]s], [%[2]s]]\nx: o o o\n"
	graph := "kind: graph\nvariables: [A]\nfactors: [{over: [A], table: [%s]}]\n"
	sure := fmt.Sprintf(hmm, "0.3, 0.7", "0.999999999999, 1e-12")
	for _, c := range []struct {
		text, cell string
		want       exact
	}{
		{fmt.Sprintf(features, "-25", "0"), "logZ", softplus("-25")},
		{fmt.Sprintf(features, "-90", "0"), "logZ", softplus("-90")},
		{fmt.Sprintf(features, "1000.0000001", "-1000"), "W1(start,b)", b.read("1e-7")},
		{fmt.Sprintf(features, "1000.0000001", "-1000"), "best", b.read("1e-7")},
		{fmt.Sprintf(features, "1e-20", "0"), "score(b)", b.read("1e-20")},
		{fmt.Sprintf(features, "ln(6)", "-ln(2)") + "y: b\n", "unnorm(b)", b.of(3)},
		{"kind: memm\n" + fmt.Sprintf(features, "-90", "0"), "W1(start,a)", softplus("-90").negated()},
		{"kind: memm\n" + fmt.Sprintf(features, "-25", "0"), "logbest", softplus("-25").negated()},
		{"kind: memm\n" + fmt.Sprintf(features, "0.7", "0.1"), "logZ", b.of(0)},
		{"kind: semicrf\nlongest: 1\n" + fmt.Sprintf(features, "-25", "0"), "logZ", softplus("-25")},
		{"kind: semicrf\nlongest: 1\n" + fmt.Sprintf(features, "1000.0000001", "-1000"), "best", b.read("1e-7")},
		{"labels: [a, b]\nlength: 1\nfeatures: [{name: f, label: a, weight: ln(0.3)}, {name: g, label: b, weight: ln(0.7)}]", "logZ", b.of(0)},
		{"labels: [a, b]\nmatrices: [[[1 - 1e-13, 0], [0, 0]], [[1, 0], [1, 0]]]", "logZ", one.minus(b.read("1e-13")).ln()},
		{"labels: [a, b]\nmatrices: [[[1 - 0.7 - 0.3, 1], [0, 0]], [[1, 0], [1, 0]]]", "P1(a)", b.of(0)},
		{"labels: [a]\nemissions: [[300000000.1], [600000000.7], [-900000000.8]]\ntransitions: [[0]]", "logZ", b.of(0)},
		{sure, "logZ", b.of(3).times(b.read("0.999999999999").ln())},
		{sure, "loglik", b.of(3).times(b.read("0.999999999999").ln())},
		{fmt.Sprintf(hmm, "1/3, 2/3", "1, 0"), "logZ", b.of(0)},
		{fmt.Sprintf(graph, "0.3, 0.700000000001"), "logZ", b.read("1.000000000001").ln()},
		{fmt.Sprintf(graph, "0.3, 0.7"), "logZ", b.of(0)},
		{"kind: grid\npicture: ['#.']\ntrust: 0.5000000001\nsmoothing: 1\n", "score0", b.read("2e-10")},
	} {
		t.Run(c.text, func(t *testing.T) { prints(t, open(t, "%s", c.text), c.cell, c.want) })
	}
}

func TestDigitsThatCancellationSpoilsAreLeftOff(t *testing.T) {
	model := open(t, "kind: graph\nvariables: [A]\nfactors: [{over: [A], table: [0.3, 0.7 + exp(-50)]}]\n")
	if got, want := modeltest.Value(t, model, "logZ", 12), bits(200).of(-50).exp().Text('g', 4); got != want {
		t.Errorf("ln Z = %s, want %s", got, want)
	}
}

// longChain is the oracle's forward and Viterbi passes over two labels.
type longChain struct{ z, best, lastAlpha exact }

func sweep(n int, weight func(i, from, to int) exact) longChain {
	alpha := [2]exact{weight(1, 0, 0), weight(1, 0, 1)}
	delta := alpha
	larger := func(x, y exact) exact {
		return slices.MaxFunc([]exact{x, y}, func(x, y exact) int { return x.Cmp(y.Float) })
	}
	for i := 2; i <= n; i++ {
		sums, maxima := alpha, delta
		for to := range 2 {
			first, second := weight(i, 0, to), weight(i, 1, to)
			sums[to] = alpha[0].times(first).plus(alpha[1].times(second))
			maxima[to] = larger(delta[0].times(first), delta[1].times(second))
		}
		alpha, delta = sums, maxima
	}
	return longChain{alpha[0].plus(alpha[1]), larger(delta[0], delta[1]), alpha[0]}
}

func TestTwelveDigitsAtAHundredThousandPositions(t *testing.T) {
	const b, n = bits(128), 100_000
	r, words := rand.New(rand.NewPCG(1, 0)), make([]int, n)
	for i := range words {
		words[i] = r.IntN(2)
	}
	x := strings.Trim(fmt.Sprint(words), "[]")
	// weights is start × emission at position 1, and transition × emission after it.
	weights := func(read func(string) exact, start []string, trans, emit [][]string) func(i, from, to int) exact {
		var first, later [2][2][2]exact
		for k := range 8 {
			word, from, to := k/4, k/2%2, k%2
			first[word][from][to] = read(start[to]).times(read(emit[word][to]))
			later[word][from][to] = read(trans[from][to]).times(read(emit[word][to]))
		}
		return func(i, from, to int) exact {
			if i == 1 {
				return first[words[0]][from][to]
			}
			return later[words[i-1]][from][to]
		}
	}
	exp := func(score string) exact { return bits(300).read(score).exp().rounded(b) }
	trans, emit := [][]string{{"2.3", "-0.7"}, {"1.9", "8.1"}}, [][]string{{"17.3", "0.1"}, {"-1.1", "4.6"}}
	byScores := weights(exp, []string{"0", "0"}, trans, emit)
	features := "labels: [a, b]\nx: " + x + "\nfeatures:\n  - {name: up, label: [a, b], weight: 0.7}\n  - {name: down, label: [a, b], weight: -0.7}\n"
	for k := range 4 {
		features += fmt.Sprintf("  - {name: t%d, from: %c, to: %c, weight: %s}\n", k, 'a'+k/2, 'a'+k%2, trans[k/2][k%2])
		features += fmt.Sprintf("  - {name: s%d, word: %d, label: %c, weight: %s}\n", k, k/2, 'a'+k%2, emit[k/2][k%2])
	}
	moves, ones := [][]string{{"1/3", "2/3"}, {"0.1", "0.9"}}, [][]string{{"1", "1"}, {"1", "1"}}
	matrix := [][]string{{"1.1", "0.3"}, {"0.7", "2.3"}}
	for name, c := range map[string]struct {
		text   string
		weight func(i, from, to int) exact
		best   string
	}{
		"features": {features, byScores, "expbest"},
		"segments": {"kind: semicrf\nlongest: 1\n" + features, byScores, "expbest"},
		"scores": {fmt.Sprintf("labels: [a, b]\nx: %s\nemissions: {0: %s, 1: %s}\ntransitions: %s\n", x, list(emit[0]), list(emit[1]), table(trans)),
			byScores, "expbest"},
		"matrices": {"labels: [a, b]\nmatrices:\n  - &m " + table(matrix) + "\n" + strings.Repeat("  - *m\n", n-1) + "  - [[1, 0], [1, 0]]\n",
			weights(b.read, matrix[0], matrix, ones), "best"},
		"hmm": {"kind: hmm\nlabels: [a, b]\nsymbols: [0, 1]\npi: [0.6, 0.4]\nA: " + table(moves) + "\nB: [[0.3, 0.7], [0.9, 0.1]]\nx: " + x + "\n",
			weights(b.read, []string{"0.6", "0.4"}, moves, [][]string{{"0.3", "0.9"}, {"0.7", "0.1"}}), "best"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model, want := open(t, "%s", c.text), sweep(n, c.weight)
			prints(t, model, "Z", want.z)
			prints(t, model, "logZ", want.z.rounded(300).ln())
			prints(t, model, "alpha100000(a)", want.lastAlpha)
			prints(t, model, "P100000(a)", want.lastAlpha.over(want.z))
			prints(t, model, c.best, want.best)
			prints(t, model, "score(y*)", want.best.rounded(300).ln())
			prints(t, model, "P(y*)", want.best.over(want.z))
		})
	}
}

func TestExpectedCountsOfALongSequence(t *testing.T) {
	// Every state is equally likely to show o, and the chain starts in its stationary distribution, so each γ is that.
	model := open(t, "kind: hmm\nlabels: [a, b]\nsymbols: [o]\npi: [1/7, 6/7]\nA: [[0.4, 0.6], [0.1, 0.9]]\nB: [[1], [1]]\nx: %s\n", strings.Repeat("o ", 100_000))
	const b = bits(100)
	prints(t, model, "visits(a)", b.read("100000/7"))
	prints(t, model, "moves(b,b)", b.read("99999").times(b.read("54/70")))
	prints(t, model, "logZ", b.of(0))
}

func TestAFormulaShowsTheGapThatRoundingWouldHide(t *testing.T) {
	learn, _ := examples.Text("learn")
	for _, c := range []struct{ text, cell, want string }{
		{fmt.Sprintf(confident, "20"), "loss", "(60.5 + 4.2600e-11) − 60.5"},
		{fmt.Sprintf(confident, "20"), "grad1(0)", "(1 − 1.6963e-11) − 1"},
		{"labels: [a, b]\nlength: 1\nfeatures: [{name: f, label: b, weight: -90}]", "logZ", "ln(1 + 8.1940e-40)"},
		{"labels: [a, b]\nlength: 1\nfeatures: [{name: f, label: b, weight: -90}]\ndata: [{y: a, count: 2}]", "loglik", "2 × ln(1 − 8.1940e-40)"},
		{learn, "grad(t1)", "7 − 9"},
	} {
		sheet := open(t, "%s", c.text).Sheet
		id, _ := sheet.Resolve(c.cell)
		stages := draw.Pen{Style: draw.Style{Digits: 5}, Sheet: sheet}.Stages(id, sheet.Derive(id), 8, 80)
		if got := stages[1].Line().String(); got != c.want {
			t.Errorf("%s = %s, want %s", c.cell, got, c.want)
		}
	}
}
