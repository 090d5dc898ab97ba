// Package graph gives a graphical model its cells and lessons: first what the
// graph says about independence and factorisation, then inference, exact and approximate.
package graph

import (
	"errors"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// wholeUpTo is the most variables that are drawn whole, and given the lessons on structure.
const wholeUpTo = 20

// model is a graph's worksheet while it is put together, and what its lessons read afterwards.
type model struct {
	*spec
	*solved
	choices
	sheet *ws.Sheet
	// scope is what follows @ in the names of this sheet's cells, if it is a variant of the file's model.
	scope string

	schedule    func() *graph.Schedule // nil if the graph has a loop
	backtracked func() graph.Assignment
	loopy       func() *graph.Loopy
	meanField   func() *graph.MeanField
	gibbs       func() *sampling
	// The variants: with made-up numbers, with damping, and with another Gibbs chain.
	demo, damped, other func() *model
}

// solved is what follows from the factors alone, each part computed when it is first needed.
type solved struct {
	m              *graph.Model
	undirected     *graph.Graph // for a directed model, its moral graph
	free, observed []int        // the variables that the file leaves open, and those that it gives
	windows        sync.Map     // by variable: those drawn around it
	hasZeros       bool
	exact          func() (*graph.Exact, error)
	marginals      func() [][]crf.Wide
	best           func() graph.Assignment
	net            func() *graph.Network
	cliques        func() ([][]int, error)
	dependences    sync.Map // by test
}

func newModel(s *spec) *model {
	sizes := make([]int, len(s.values))
	r := &solved{}
	for v, values := range s.values {
		if sizes[v] = len(values.All); s.given[v] == graph.Free {
			r.free = append(r.free, v)
		} else {
			r.observed = append(r.observed, v)
		}
	}
	// Reading has checked all that these check.
	r.m, _ = graph.NewModel(sizes, s.factors)
	r.m, _ = r.m.Observe(s.given)
	switch {
	case s.dag != nil:
		r.undirected = s.dag.Moral()
	case s.bare():
		r.undirected, _ = graph.NewGraph(len(sizes), s.pairs)
	default:
		r.undirected = r.m.Graph()
	}
	r.hasZeros = slices.ContainsFunc(s.factors, func(f graph.Factor) bool { return slices.ContainsFunc(f.Table, crf.Wide.IsZero) })
	r.exact, r.net, r.cliques = sync.OnceValues(r.m.Exact), sync.OnceValue(r.m.Network), sync.OnceValues(r.undirected.MaximalCliques)
	// A model with no possible assignment is refused before either of these is asked for.
	r.marginals = sync.OnceValue(func() [][]crf.Wide {
		marginals, _ := r.solver().Marginals()
		return marginals
	})
	r.best = sync.OnceValue(func() graph.Assignment {
		best, _ := r.solver().Best()
		return best
	})
	return &model{spec: s, solved: r}
}

// solver returns the exact solver, or nil if the model is too large for one.
func (r *solved) solver() *graph.Exact {
	exact, _ := r.exact()
	return exact
}

// needExact explains why exact answers cannot be had, if they cannot.
func (r *solved) needExact() error {
	_, err := r.exact()
	return tooLarge(err)
}

func tooLarge(err error) error {
	if large, ok := errors.AsType[*graph.TooLargeError](err); ok {
		return say.Fail("this graph is too densely connected for an exact answer: variable elimination would need tables over {1} variables or more, past the limit of {2} entries in all. The lessons loopy, gibbs and meanfield give estimates.",
			"这个图连接太密，无法精确求解：变量消去需要含 {1} 个以上变量的表，超过了总共 {2} 项的上限。loopy、gibbs 和 meanfield 三课可以给出近似值。", say.N(large.Width), say.N(graph.MaxWork))
	}
	return err
}

// isImpossible reports whether Z = 0. Where Z cannot be had, it sees only a table that what is given leaves no weight in.
func (g *model) isImpossible() bool {
	if g.solver() != nil {
		return g.solver().Z().IsZero()
	}
	return slices.ContainsFunc(g.factors, func(f graph.Factor) bool {
		for e, w := range f.Table {
			if !w.IsZero() && !slices.ContainsFunc(g.row(f.Over, e), func(t term) bool { return !g.m.Allows(t.v, t.value) }) {
				return false
			}
		}
		return true
	})
}

// complete checks that the model is possible, and gives it its cells and lessons.
func (g *model) complete() (*lesson.Model, error) {
	if g.hasZeros && !g.file.Outline && g.isImpossible() {
		if len(g.free) < g.m.Len() {
			g.file.Get("given").Fail("no assignment that agrees with \"given\" is possible: each has weight 0. Observe something else, or change a 0 in the tables.",
				"与 “given” 一致的取值组合都不可能出现：它们的权重全为 0。请改变观测值，或修改表中的 0。")
		}
		g.file.Get(g.way).Fail("no assignment is possible: each meets a 0 in some table, so Z = 0", "没有任何可能的取值组合：每一种都会在某张表里遇到 0，因此 Z = 0")
	}
	if g.readChoices(); g.file.Err() != nil {
		return nil, g.file.Err()
	}
	g.define()
	g.demo = g.variant("demo", g.madeUp)
	g.damped = g.variant("damped", func() *model { return g.choosing(func(c *choices) { c.damping = someDamping }) })
	g.other = g.variant("other", func() *model { return g.choosing(func(c *choices) { c.otherChain = true }) })
	built := &lesson.Model{Sheet: g.sheet, Inputs: g.inputs(), Lessons: []lesson.Lesson{g.modelLesson()}}
	if g.m.Len() <= wholeUpTo {
		built.Lessons = append(built.Lessons, g.structureLessons()...)
	}
	if !g.bare() && len(g.free) > 0 {
		built.Lessons = append(built.Lessons, g.inferenceLessons()...)
	}
	for _, l := range built.Lessons {
		amend(l.Runs, func(step *lesson.Step) { step.Abreast = !slices.ContainsFunc(step.Figures, isRule) })
	}
	return built, nil
}

func isRule(figure lesson.Figure) bool {
	_, is := figure.(lesson.Rule)
	return is
}

// amend changes every step of some runs as it is built.
func amend(runs []lesson.Run, change func(*lesson.Step)) {
	for k := range runs {
		build := runs[k].Step
		runs[k].Step = func(i int, v lesson.View) lesson.Step {
			step := build(i, v)
			change(&step)
			return step
		}
	}
}

func (g *model) define() {
	g.sheet = ws.NewSheet()
	g.addFactors()
	g.addExact()
	g.addStructure()
	g.addChoices()
	g.addTree()
	g.addLoopy()
	g.addGibbs()
	g.addMeanField()
}

func upTo(n int) []int {
	all := make([]int, n)
	for k := range all {
		all[k] = k
	}
	return all
}

// except returns the variables that are in none of the other lists.
func except(variables []int, others ...[]int) []int {
	dropped := map[int]bool{}
	for _, v := range slices.Concat(others...) {
		dropped[v] = true
	}
	return slices.DeleteFunc(slices.Clone(variables), func(v int) bool { return dropped[v] })
}

func sorted(variables ...[]int) []int {
	all := slices.Concat(variables...)
	slices.Sort(all)
	return slices.Compact(all)
}
