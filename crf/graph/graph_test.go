package graph

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"crfx/crf"
)

func table(weights ...float64) []crf.Wide {
	wide := make([]crf.Wide, len(weights))
	for k, w := range weights {
		wide[k] = crf.Float(w)
	}
	return wide
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func misconception() *Model {
	return must(NewModel([]int{2, 2, 2, 2}, []Factor{
		{[]int{0, 1}, table(30, 5, 1, 10)}, {[]int{1, 2}, table(100, 1, 1, 100)},
		{[]int{2, 3}, table(1, 100, 100, 1)}, {[]int{3, 0}, table(100, 1, 1, 100)},
	}))
}

// randomModel fills the scopes with weights, of which the share zeros are 0.
func randomModel(r *rand.Rand, n int, scopes [][]int, zeros float64) *Model {
	sizes := make([]int, n)
	for v := range sizes {
		sizes[v] = 2 + r.IntN(2)
	}
	var factors []Factor
	for _, over := range scopes {
		f := Factor{Over: over}
		for range int((&Model{sizes: sizes}).Count(over)) {
			w := crf.Exp(r.NormFloat64())
			if r.Float64() < zeros {
				w = crf.Wide{}
			}
			f.Table = append(f.Table, w)
		}
		factors = append(factors, f)
	}
	return must(NewModel(sizes, factors))
}

func randomScopes(r *rand.Rand, n, count int) (scopes [][]int) {
	for range count {
		scopes = append(scopes, r.Perm(n)[:1+r.IntN(min(3, n))])
	}
	return scopes
}

// treeScopes makes a forest with links of two or three variables, some with a factor inside them.
func treeScopes(r *rand.Rand, n int) (scopes [][]int) {
	for v := 1; v < n; v++ {
		switch above := r.IntN(v); {
		case r.IntN(6) == 0:
		case r.IntN(4) == 0 && v+1 < n:
			scopes = append(scopes, []int{v, above}, []int{v, above, v + 1})
			v++
		default:
			scopes = append(scopes, []int{above, v}, []int{v})
		}
	}
	return scopes
}

func observeSome(r *rand.Rand, m *Model) *Model {
	given := slices.Clone(m.given)
	for v := range given {
		if r.IntN(5) == 0 {
			given[v] = r.IntN(m.sizes[v])
		}
	}
	return must(m.Observe(given))
}

// enumerate is the oracle: it visits every assignment.
func enumerate(m *Model) (z, best crf.Wide, marginals [][]crf.Wide) {
	marginals = make([][]crf.Wide, m.Len())
	for v, size := range m.sizes {
		marginals[v] = make([]crf.Wide, size)
	}
	for _, y := range m.rows(upTo(m.Len())) {
		if m.Possible(y) {
			w := m.Weight(y)
			z, best = z.Add(w), larger(best, w)
			for v, value := range y {
				marginals[v][value] = marginals[v][value].Add(w)
			}
		}
	}
	for _, own := range marginals {
		normalised(own)
	}
	return z, best, marginals
}

func lattice(side int, pair []crf.Wide) *Model {
	var factors []Factor
	for v := range side * side {
		if v%side > 0 {
			factors = append(factors, Factor{[]int{v - 1, v}, pair})
		}
		if v >= side {
			factors = append(factors, Factor{[]int{v - side, v}, pair})
		}
	}
	return must(NewModel(slices.Repeat([]int{2}, side*side), factors))
}

func TestMisconception(t *testing.T) {
	e := must(misconception().Exact())
	got := fmt.Sprint(e.Z(), must(e.Best()), must(e.Marginals())[1][1].Text(6))
	if want := "7201840 [0 1 1 0]0.736133"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEliminationAgreesWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 400 {
		n := 1 + r.IntN(6)
		m := observeSome(r, randomModel(r, n, randomScopes(r, n, r.IntN(9)), 0.1))
		z, best, want := enumerate(m)
		e := must(m.Exact())
		r.Shuffle(len(e.order), func(i, j int) { e.order[i], e.order[j] = e.order[j], e.order[i] })
		marginals, err := e.Marginals()
		if z.IsZero() {
			if _, noBest := e.Best(); !errors.Is(err, ErrImpossible) || !errors.Is(noBest, ErrImpossible) {
				t.Fatalf("trial %d: an impossible model gave %v and %v", trial, err, noBest)
			}
			continue
		}
		if !e.Z().Near(z, 1e-12) || !m.Weight(must(e.Best())).Near(best, 1e-9) || !e.Max(m.given).Near(best, 1e-12) || Distance(marginals, want) > 1e-12 {
			t.Fatalf("trial %d: Z %v, want %v; marginals %v, want %v", trial, e.Z(), z, marginals, want)
		}
		if v := r.IntN(n); !e.Sum(m.given.With([]int{v}, []int{1})).Div(z).Near(want[v][1], 1e-12) {
			t.Fatalf("trial %d: a partial sum disagrees with the marginal", trial)
		}
	}
}

func TestTheFirstOfTiedAssignmentsIsBest(t *testing.T) {
	m := lattice(2, table(1, 2, 2, 1))
	if got := must(must(m.Exact()).Best()); !slices.Equal(got, Assignment{0, 1, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestLargeModelsAreSolvedOrRefused(t *testing.T) {
	var star []Factor
	for v := range 3000 {
		star = append(star, Factor{[]int{v, 3000}, table(3, 1, 1, 3)})
	}
	z := must(must(NewModel(slices.Repeat([]int{2}, 3001), star)).Exact()).Z()
	if want := math.Ln2 + 3000*math.Log(4); math.Abs(z.Log()-want) > 1e-9 {
		t.Errorf("ln Z of a star is %v, want %v", z.Log(), want)
	}
	_, err := lattice(30, table(2, 1, 1, 2)).Exact()
	if _, ok := errors.AsType[*TooLargeError](err); !ok {
		t.Errorf("a 30×30 grid gave %v", err)
	}
}

func TestMessagesAreExactOnTrees(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 300 {
		n := 1 + r.IntN(7)
		m := observeSome(r, randomModel(r, n, treeScopes(r, n), 0.05))
		z, best, want := enumerate(m)
		if z.IsZero() {
			continue
		}
		net := m.Network()
		s := must(net.Schedule(r.IntN(n)))
		sums, product := net.SumProduct(s), one
		for _, root := range s.Roots {
			product = product.Mul(total(net.Belief(root, sums)))
		}
		if !product.Near(z, 1e-12) || Distance(net.Marginals(sums), want) > 1e-12 {
			t.Fatalf("trial %d: sum-product gives Z = %v, want %v", trial, product, z)
		}
		if y := net.Backtrack(s, net.MaxProduct(s)); !m.Possible(y) || !m.Weight(y).Near(best, 1e-9) {
			t.Fatalf("trial %d: max-product gives %v", trial, y)
		}
		run := net.Loopy(50, 0)
		if run.Settled == 0 || Distance(net.Marginals(run.Rounds[len(run.Rounds)-1]), want) > 1e-6 {
			t.Fatalf("trial %d: loopy propagation is not exact on a tree", trial)
		}
	}
	if _, err := misconception().Network().Schedule(0); !errors.Is(err, ErrLoop) {
		t.Errorf("a loop gave %v", err)
	}
}

func TestOnAChainMessagesAreAlphaAndBeta(t *testing.T) {
	const n = 5
	r := rand.New(rand.NewPCG(3, 3))
	var edges crf.Series
	var factors []Factor
	for v := 1; v < n; v++ {
		weights := table(r.Float64(), r.Float64(), r.Float64(), r.Float64())
		edges.Factors = append(edges.Factors, must(crf.Weights(2, 2, weights)))
		factors = append(factors, Factor{[]int{v - 1, v}, weights})
	}
	chain := must(crf.NewChain(n, 2, crf.Potentials{Edges: edges}))
	net := must(NewModel(slices.Repeat([]int{2}, n), factors)).Network()
	for port, message := range net.SumProduct(must(net.Schedule(n - 1))) {
		to, want := net.Ports[port].To, chain.Beta()
		if net.From(port)[0] < to {
			want = chain.Alpha()
		}
		for y, w := range message {
			if !w.Near(want.At(to+1, y), 1e-12) {
				t.Errorf("port %d: got %v, want %v", port, w, want.At(to+1, y))
			}
		}
	}
}

func TestLoopyReportsAnOscillation(t *testing.T) {
	factors := []Factor{{[]int{0}, table(2, 1)}}
	for a := range 4 {
		for b := range a {
			factors = append(factors, Factor{[]int{a, b}, table(1, 9, 9, 1)})
		}
	}
	net := must(NewModel([]int{2, 2, 2, 2}, factors)).Network()
	if run := net.Loopy(200, 0); run.Settled != 0 || run.Period != 2 {
		t.Errorf("undamped: settled at %d, period %d", run.Settled, run.Period)
	}
	if run := net.Loopy(500, 0.5); run.Settled == 0 {
		t.Error("damping should settle it")
	}
}

func TestGibbsIsWithinItsStatisticalError(t *testing.T) {
	const chains, sweeps = 20, 500
	r := rand.New(rand.NewPCG(4, 4))
	for trial := range 10 {
		m := observeSome(r, randomModel(r, 4, randomScopes(r, 4, 4), 0))
		_, _, want := enumerate(m)
		sums, squares := make([]float64, 4), make([]float64, 4)
		for seed := range uint64(chains) {
			g := must(m.Gibbs(must(must(m.Exact()).Best()), seed))
			for range sweeps {
				g.Sweep(nil)
			}
			for v, shares := range g.Marginals() {
				p := shares[0].Float64()
				sums[v], squares[v] = sums[v]+p, squares[v]+p*p
			}
		}
		for v := range sums {
			mean := sums[v] / chains
			standardError := math.Sqrt(max(0, squares[v]/chains-mean*mean) / (chains - 1))
			if math.Abs(mean-want[v][0].Float64()) > 4.5*standardError+1e-12 {
				t.Errorf("trial %d, variable %d: %v ± %v, want %v", trial, v, mean, standardError, want[v][0])
			}
		}
	}
}

func TestMeanFieldClimbsABoundOnLogZ(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for trial := range 200 {
		m := observeSome(r, randomModel(r, 4, randomScopes(r, 4, 5), 0.05))
		z, _, _ := enumerate(m)
		if z.IsZero() {
			continue
		}
		run, err := m.MeanField(nil, 20)
		if err != nil {
			run = must(m.MeanField(must(must(m.Exact()).Best()), 20))
		}
		before := math.Inf(-1)
		for _, q := range run.Sweeps {
			bound := m.Bound(q)
			if !(bound >= before-1e-12 && bound <= z.Log()+1e-12) {
				t.Fatalf("trial %d: the bound goes from %v to %v; ln Z is %v", trial, before, bound, z.Log())
			}
			before = bound
		}
	}
	apart := randomModel(r, 3, [][]int{{0}, {1}, {2}}, 0)
	z, _, want := enumerate(apart)
	if q := must(apart.MeanField(nil, 5)).Sweeps[1]; Distance(q, want) > 1e-12 || math.Abs(apart.Bound(q)-z.Log()) > 1e-12 {
		t.Error("mean field should be exact for independent variables")
	}
}

func BenchmarkMarginalsOfA10By10Grid(b *testing.B) {
	m := lattice(10, table(2, 1, 1, 3))
	for b.Loop() {
		must(must(m.Exact()).Marginals())
	}
}

func BenchmarkRefusingA100By100Grid(b *testing.B) {
	m := lattice(100, table(2, 1, 1, 3))
	for b.Loop() {
		if _, err := m.Exact(); err == nil {
			b.Fatal("not refused")
		}
	}
}
