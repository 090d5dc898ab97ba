package graph

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExercise11_1(t *testing.T) {
	g := must(NewGraph(4, [][]int{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}}))
	if got := fmt.Sprint(must(g.MaximalCliques()), len(must(g.Cliques()))); got != "[[0 1 2] [1 2 3]] 7" {
		t.Errorf("got %s", got)
	}
}

func TestCliquesAgreeWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for trial := range 200 {
		n := 1 + r.IntN(7)
		g := must(NewGraph(n, randomScopes(r, n, r.IntN(10))))
		complete := func(mask int) bool {
			for u := range n {
				for v := range u {
					if (mask>>u)&(mask>>v)&1 == 1 && !g.Adjacent(u, v) {
						return false
					}
				}
			}
			return true
		}
		var maximal [][]int
		count := 0
		for mask := 1; mask < 1<<n; mask++ {
			if !complete(mask) {
				continue
			}
			set := slices.DeleteFunc(upTo(n), func(v int) bool { return mask>>v&1 == 0 })
			if len(set) > 1 {
				count++
			}
			if !slices.ContainsFunc(without(upTo(n), set), func(v int) bool { return complete(mask | 1<<v) }) {
				maximal = append(maximal, set)
			}
		}
		slices.SortFunc(maximal, slices.Compare)
		if got := must(g.MaximalCliques()); fmt.Sprint(got) != fmt.Sprint(maximal) || len(must(g.Cliques())) != count {
			t.Fatalf("trial %d: got %v, want %v", trial, got, maximal)
		}
	}
}

// Random tables have no independence but what the graph forces, so graph and numbers must agree both ways.
func TestIndependenceAgreesWithTheNumbers(t *testing.T) {
	const n = 6
	r := rand.New(rand.NewPCG(7, 7))
	answers := map[bool]int{}
	for trial := range 600 {
		m := randomModel(r, n, randomScopes(r, n, 5), 0)
		path, blanket := m.Graph().Path, m.Graph().Neighbours
		if trial%2 == 0 {
			var d *DAG
			m, d = randomNetwork(r, n)
			path, blanket = d.Path, d.Blanket
			if !slices.Equal(d.Moral().Edges(), m.Graph().Edges()) {
				t.Fatalf("trial %d: the moral graph is not that of the factors", trial)
			}
		}
		order, split := r.Perm(n), 2+r.IntN(2)
		a, b, c := order[:1], order[1:split], order[split:split+r.IntN(3)]
		gap, _, err := m.Dependence(a, b, c)
		if separated := path(a, b, c) == nil; err != nil || separated != (gap == 0) {
			t.Fatalf("trial %d: separated %v, but the gap is %v (%v)", trial, separated, gap, err)
		}
		answers[gap == 0]++
		if gap, _, _ := m.Dependence(a, without(order[1:], blanket(a[0])), blanket(a[0])); gap != 0 {
			t.Fatalf("trial %d: the blanket leaks %v", trial, gap)
		}
	}
	if answers[true] < 50 || answers[false] < 50 {
		t.Errorf("the trials are one-sided: %v", answers)
	}
}

func randomNetwork(r *rand.Rand, n int) (*Model, *DAG) {
	parents, families := make([][]int, n), make([][]int, n)
	for v := range n {
		parents[v] = r.Perm(v)[:r.IntN(min(v, 2)+1)]
		families[v] = append(slices.Clone(parents[v]), v)
	}
	m := randomModel(r, n, families, 0)
	for v, f := range m.factors {
		for row := range slices.Chunk(f.Table, m.sizes[v]) {
			normalised(row)
		}
	}
	return m, must(NewDAG(parents))
}

func TestBadStructureIsRefused(t *testing.T) {
	_, err := NewDAG([][]int{{}, {0, 3}, {1}, {2}})
	if cycle, ok := errors.AsType[*CycleError](err); !ok || !slices.Equal(cycle.Nodes, []int{1, 2, 3}) {
		t.Errorf("a cycle gave %v", err)
	}
	if _, err := NewGraph(2, [][]int{{1, 1}}); err == nil {
		t.Error("an edge from a node to itself was taken")
	}
	for _, f := range []Factor{{[]int{0}, table(1)}, {[]int{1}, table(1, 1)}, {[]int{0}, table(1, -1)}} {
		if _, err := NewModel([]int{2}, []Factor{f}); err == nil {
			t.Errorf("%v was taken", f)
		}
	}
	var edges [][]int // 20 triples, joined to everything but themselves: 3²⁰ maximal cliques
	for u := range 60 {
		for v := range u / 3 * 3 {
			edges = append(edges, []int{u, v})
		}
	}
	g := must(NewGraph(60, edges))
	_, err = g.MaximalCliques()
	if _, all := g.Cliques(); !errors.Is(err, ErrTooManyCliques) || !errors.Is(all, ErrTooManyCliques) {
		t.Errorf("got %v and %v", err, all)
	}
}
