package learn_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"crfx/internal/document"
	ws "crfx/internal/worksheet"
)

// The oracles here list every path, and use nothing of the code under test. Labels are 0 and 1.

func wantNear(t *testing.T, d *document.Document, cell string, want float64) {
	t.Helper()
	if got := number(d, cell); !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s = %v, want %v", cell, got, want)
	}
}

func allPaths(n int) (paths [][]int) {
	for bits := range 1 << n {
		path := make([]int, n)
		for i := range path {
			path[i] = bits >> i & 1
		}
		paths = append(paths, path)
	}
	return paths
}

type sample struct {
	x, y  []int
	count float64
}

// weighted has three features, on the words p and q.
const weighted = `
labels: [a, b]
x: p q p
features:
  - {name: f0, from: a, to: b, weight: 0.7}
  - {name: f1, label: b, word: q, value: 2, weight: -0.4}
  - {name: f2, label: a, word: p, weight: 1.1}
data:
  - {x: p q p, y: a b a, count: 3}
  - {x: p q p, y: b b a}
  - {x: q q, y: a b, count: 0.5}
test:
  - {x: q p q, y: b b b}
`

var (
	weightedData = []sample{{[]int{0, 1, 0}, []int{0, 1, 0}, 3}, {[]int{0, 1, 0}, []int{1, 1, 0}, 1}, {[]int{1, 1}, []int{0, 1}, 0.5}}
	weightedTest = sample{x: []int{1, 0, 1}, y: []int{1, 1, 1}}
)

const weightedSize = 4.5

type vector [3]float64

// totals adds up the features over the places from first to the end of y.
func totals(x, y []int, first int) (sum vector) {
	for i := first; i < len(y); i++ {
		if i > 0 && y[i-1] == 0 && y[i] == 1 {
			sum[0]++
		}
		if y[i] == 1 && x[i] == 1 {
			sum[1] += 2
		}
		if y[i] == 0 && x[i] == 0 {
			sum[2]++
		}
	}
	return sum
}

// choice is one normalised choice: a CRF's of a whole path, or a MEMM's of the next label.
type choice struct {
	taken   vector
	options []vector
}

func choices(kind string, x, y []int) (all []choice) {
	if kind == "crf" {
		whole := choice{taken: totals(x, y, 0)}
		for _, path := range allPaths(len(y)) {
			whole.options = append(whole.options, totals(x, path, 0))
		}
		return []choice{whole}
	}
	for i := range y {
		next := func(label int) vector { return totals(x, append(slices.Clone(y[:i]), label), i) }
		all = append(all, choice{next(y[i]), []vector{next(0), next(1)}})
	}
	return all
}

// probability is exp(w·F) / Z.
func (c choice) probability(w, option vector) float64 {
	weigh := func(f vector) float64 { return math.Exp(w[0]*f[0] + w[1]*f[1] + w[2]*f[2]) }
	z := 0.0
	for _, other := range c.options {
		z += weigh(other)
	}
	return weigh(option) / z
}

func (c choice) mean(w vector, of func(vector) float64) (sum float64) {
	for _, option := range c.options {
		sum += c.probability(w, option) * of(option)
	}
	return sum
}

type oracle struct {
	kind   string
	w      vector
	l2, l1 float64
}

func (o oracle) overData(term func(choice) float64) (sum float64) {
	for _, s := range weightedData {
		for _, c := range choices(o.kind, s.x, s.y) {
			sum += s.count * term(c)
		}
	}
	return sum
}

func (o oracle) loglik() float64 {
	return o.overData(func(c choice) float64 { return math.Log(c.probability(o.w, c.taken)) })
}

func (o oracle) penalty() (sum float64) {
	for _, w := range o.w {
		sum += o.l2/2*w*w + o.l1*math.Abs(w)
	}
	return sum
}

func (o oracle) lossWith(f int, by float64) float64 {
	o.w[f] += by
	return o.penalty() - o.loglik()
}

func (o oracle) observed(f int) float64 {
	return o.overData(func(c choice) float64 { return c.taken[f] })
}

func (o oracle) expected(f int) float64 {
	return o.overData(func(c choice) float64 { return c.mean(o.w, func(v vector) float64 { return v[f] }) })
}

func (o oracle) gradient(f int) float64 {
	return o.expected(f) - o.observed(f) + o.l2*o.w[f] + math.Copysign(o.l1, o.w[f])
}

// hessian is the covariance of two features, with L2 on the diagonal.
func (o oracle) hessian(f, g int) float64 {
	h := o.overData(func(c choice) float64 {
		both := c.mean(o.w, func(v vector) float64 { return v[f] * v[g] })
		return both - c.mean(o.w, func(v vector) float64 { return v[f] })*c.mean(o.w, func(v vector) float64 { return v[g] })
	})
	if f == g {
		h += o.l2
	}
	return h
}

// margin is ln P(best|x) − ln P(y|x).
func (o oracle) margin(s sample) float64 {
	lnP := func(y []int) (sum float64) {
		for _, c := range choices(o.kind, s.x, y) {
			sum += math.Log(c.probability(o.w, c.taken))
		}
		return sum
	}
	best := math.Inf(-1)
	for _, path := range allPaths(len(s.y)) {
		best = max(best, lnP(path))
	}
	return best - lnP(s.y)
}

func (o oracle) check(t *testing.T, d *document.Document, scope string) {
	const epsilon = 0.25
	wantNear(t, d, "penalty"+scope, o.penalty())
	wantNear(t, d, "loss"+scope, o.lossWith(0, 0))
	wantNear(t, d, "meanloglik"+scope, o.loglik()/weightedSize)
	wantNear(t, d, "margin(1)"+scope, o.margin(weightedTest))
	for f := range o.w {
		above, below := o.lossWith(f, epsilon), o.lossWith(f, -epsilon)
		for family, want := range map[string]float64{
			"w": o.w[f], "Edata": o.observed(f) / weightedSize, "Emodel": o.expected(f) / weightedSize, "grad": o.gradient(f),
			"above": above, "below": below, "slope": (above - below) / (2 * epsilon),
		} {
			wantNear(t, d, fmt.Sprintf("%s(f%d)%s", family, f, scope), want)
		}
		for g := range o.w {
			wantNear(t, d, fmt.Sprintf("H(f%d,f%d)%s", f, g, scope), o.hessian(f, g))
		}
	}
}

var weightedStart = vector{0.7, -0.4, 1.1}

func TestTheObjectiveByEnumeration(t *testing.T) {
	const settings = "method=gd step=0.02 l2=0.3 l1=0.2 epsilon=0.25"
	for _, kind := range []string{"crf", "memm"} {
		t.Run(kind, func(t *testing.T) {
			start := oracle{kind, weightedStart, 0.3, 0.2}
			next := start
			for f := range next.w {
				next.w[f] -= 0.02 * start.gradient(f)
			}
			d, later := open("kind: "+kind+weighted, settings), open("kind: "+kind+weighted, settings+" after=1")
			wantNear(t, d, "N", weightedSize)
			start.check(t, d, "")
			next.check(t, d, "@1")
			start.check(t, later, "@0")
			next.check(t, later, "")
		})
	}
}

func TestNewtonsDirectionSolvesItsEquation(t *testing.T) {
	o, d := oracle{kind: "crf", w: weightedStart, l2: 0.3}, open(weighted, "method=newton l2=0.3")
	for f := range o.w {
		residue := o.gradient(f)
		for g := range o.w {
			residue += o.hessian(f, g) * number(d, fmt.Sprintf("dir(f%d)@1", g))
		}
		if !(math.Abs(residue) < 1e-9) {
			t.Errorf("row %d of H × dir + grad is %v", f, residue)
		}
	}
}

// hidden has an end, and a sequence one longer than its own x.
const hidden = `
kind: hmm
labels: [a, b]
symbols: [p, q]
pi: [0.6, 0.4]
A: [[0.5, 0.3], [0.2, 0.7]]
end: [0.2, 0.1]
B: [[0.9, 0.1], [0.25, 0.75]]
x: p q
data:
  - {x: p q p, y: a a b, count: 2}
  - {x: q q, y: b a}
`

var (
	hiddenData  = []sample{{[]int{0, 1, 0}, []int{0, 0, 1}, 2}, {[]int{1, 1}, []int{1, 0}, 1}}
	hiddenStart = map[string]float64{
		"pi(a)": 0.6, "pi(b)": 0.4, "A(a,a)": 0.5, "A(a,b)": 0.3, "end(a)": 0.2, "A(b,a)": 0.2, "A(b,b)": 0.7, "end(b)": 0.1,
		"B(a,p)": 0.9, "B(a,q)": 0.1, "B(b,p)": 0.25, "B(b,q)": 0.75,
	}
	hiddenRows = [][]string{
		{"pi(a)", "pi(b)"}, {"A(a,a)", "A(a,b)", "end(a)"}, {"A(b,a)", "A(b,b)", "end(b)"}, {"B(a,p)", "B(a,q)"}, {"B(b,p)", "B(b,q)"},
	}
)

// factors names the entries whose product is P(x,y).
func factors(x, y []int) []string {
	names := []string{fmt.Sprintf("pi(%c)", "ab"[y[0]]), fmt.Sprintf("end(%c)", "ab"[y[len(y)-1]])}
	for t := range y {
		names = append(names, fmt.Sprintf("B(%c,%c)", "ab"[y[t]], "pq"[x[t]]))
		if t > 0 {
			names = append(names, fmt.Sprintf("A(%c,%c)", "ab"[y[t-1]], "ab"[y[t]]))
		}
	}
	return names
}

// tally returns the data's log-likelihood, and each entry's uses over the paths that each sequence may have taken.
func tally(model map[string]float64, paths func(sample) [][]int) (loglik float64, uses map[string]float64) {
	uses = map[string]float64{}
	for _, s := range hiddenData {
		joint := func(y []int) float64 {
			p := 1.0
			for _, name := range factors(s.x, y) {
				p *= model[name]
			}
			return p
		}
		total := 0.0
		for _, y := range paths(s) {
			total += joint(y)
		}
		loglik += s.count * math.Log(total)
		for _, y := range paths(s) {
			for _, name := range factors(s.x, y) {
				uses[name] += s.count * joint(y) / total
			}
		}
	}
	return loglik, uses
}

func TestAnHMMsUpdateByEnumeration(t *testing.T) {
	for _, c := range []struct {
		settings  string
		smoothing float64
		paths     func(sample) [][]int
	}{
		{"method=baum-welch", 0, func(s sample) [][]int { return allPaths(len(s.x)) }},
		{"method=count smoothing=0.5", 0.5, func(s sample) [][]int { return [][]int{s.y} }},
	} {
		t.Run(c.settings, func(t *testing.T) {
			d, next := open(hidden, c.settings), map[string]float64{}
			before, uses := tally(hiddenStart, c.paths)
			for _, row := range hiddenRows {
				total := 0.0
				for _, name := range row {
					total += uses[name] + c.smoothing
				}
				for _, name := range row {
					next[name] = (uses[name] + c.smoothing) / total
					wantNear(t, d, "n"+name, uses[name])
					wantNear(t, d, name+"@1", next[name])
					checkCell(t, d.Model.Sheet, must(d.Model.Sheet.Resolve(name+"@1")), 2, map[ws.ID]bool{})
				}
			}
			after, _ := tally(next, c.paths)
			for scope, loglik := range map[string]float64{"": before, "@1": after} {
				wantNear(t, d, "loss"+scope, -loglik)
				wantNear(t, d, "meanloglik"+scope, loglik/3)
			}
		})
	}
}

func TestTheCoinMaximisesItsLikelihood(t *testing.T) {
	likelihood := func(p float64) float64 { return p * p * p * math.Pow(1-p, 5) }
	best := 0.0
	for k := range 1000 {
		if p := float64(k) / 1000; likelihood(p) > likelihood(best) {
			best = p
		}
	}
	wantNear(t, open(hidden, "heads=3 tails=5"), "coin", best)
}
