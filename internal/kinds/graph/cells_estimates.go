package graph

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// work is about how many table entries a round or a sweep reads.
func (g *model) work() int {
	work := g.m.Len()
	for _, f := range g.factors {
		work += len(f.Table) * len(f.Over)
	}
	return work
}

// effort returns the longest of some lengths of run that the model's size allows: the next for each tenfold of work.
func (g *model) effort(lengths ...int) int {
	for work, allowed := g.work(), 1000; len(lengths) > 1 && work > allowed; allowed *= 10 {
		lengths = lengths[1:]
	}
	return lengths[0]
}

func (g *model) loopyRounds() int     { return g.effort(200, 100, 50, 10) }
func (g *model) meanFieldSweeps() int { return g.effort(100, 100, 50, 10) }

// between is the check of a position that counts rounds, sweeps or draws.
func between(first, last int) func(*cell) error {
	return func(c *cell) error {
		if c.pos < first || c.pos > last {
			return say.Fail("the number after its name must be from {1} to {2}", "名字后面的数必须在 {1} 到 {2} 之间", say.N(first), say.N(last))
		}
		return nil
	}
}

// onlyPosition is the check of a family with one cell at each position.
func (g *model) onlyPosition(name string) func(*cell) error {
	return func(c *cell) error { return unless(c.simple(true) && len(c.args) == 0, g.id(name, about().at(1))) }
}

// addDistance adds a family whose cells hold the largest difference between two sets of numbers, which the cells p and q name.
func (g *model) addDistance(name string, check func(*cell) error, phrase func(pos int) say.Text,
	sets func(pos int) (p, q [][]crf.Wide), cells func(pos, row, value int) (p, q ws.ID)) {
	g.add(family{
		name: name, check: all(g.onlyPosition(name), check),
		derive: func(c cell) ws.Expr {
			p, q := sets(c.pos)
			largest, difference := -1.0, ws.Const(0)
			for row := range p {
				for value, w := range p[row] {
					if d := w.Sub(q[row][value]).Float64(); math.Abs(d) > largest*(1+1e-13)+1e-26 {
						first, second := cells(c.pos, row, value)
						if largest = math.Abs(d); d < 0 {
							first, second = second, first
						}
						difference = ws.Apply(ws.OpDifference, ws.Ref(first, ws.Previous), ws.Ref(second, ws.Following))
					}
				}
			}
			return difference
		},
		about: func(c cell) say.Text { return phrase(c.pos) },
	})
}

// addError adds the largest difference between a family's estimates and the exact marginals.
func (g *model) addError(estimate string, check func(*cell) error, estimates func(pos int) [][]crf.Wide) {
	g.addDistance(estimate+"error", all(check, g.exactly),
		func(int) say.Text {
			return say.T("the largest difference between an estimate and the exact probability", "估计值与精确概率之间最大的差")
		},
		func(pos int) (p, q [][]crf.Wide) { return estimates(pos), g.marginals() },
		func(pos, v, value int) (p, q ws.ID) {
			return g.id(estimate, about(term{v, value}).at(pos)), g.marginal(term{v, value})
		})
}

func (g *model) addLoopy() {
	last := g.loopyRounds()
	g.loopy = sync.OnceValue(func() *graph.Loopy { return g.net().Loopy(last, g.damping) })
	g.add(family{
		name: "raw", stem: "raw", vectors: true, message: true, check: all(g.checkPort("raw", 1), between(1, last)),
		derive: func(c cell) ws.Expr { return g.deriveMessage(ws.OpSum, channel{"msg", c.pos - 1}, c) },
		about: func(c cell) say.Text {
			return say.T("round {1}'s message from {2} for {3}, before it is normalised", "第 {1} 轮 {2} 发出的消息，对应 {3}，尚未规范化", say.N(c.pos), g.senders(c), g.said(c.last()))
		},
	})
	g.add(family{
		name: "msg", stem: "m", vectors: true, message: true, check: all(g.checkPort("m", 1), between(0, last)),
		value:  func(c cell) ws.Value { return ws.Number{Wide: g.loopy().Rounds[c.pos][g.portOf(c)][c.last().value]} },
		derive: g.deriveRound,
		about: func(c cell) say.Text {
			return say.T("round {1}'s message from {2} for {3}", "第 {1} 轮 {2} 发出的消息，对应 {3}", say.N(c.pos), g.senders(c), g.said(c.last()))
		},
	})
	exact, inRounds := g.sheet.Families["m"], g.sheet.Families["msg"].Resolve
	onTree := exact.Resolve
	exact.Resolve = func(t ws.Typed) (ws.ID, error) {
		if t.Pos != ws.NoPos {
			return inRounds(t)
		}
		return onTree(t)
	}
	g.sheet.Families["m"] = exact
	g.add(family{
		name: "heard", vectors: true, check: all(g.oneValue("heard", 1), between(0, last)),
		derive: func(c cell) ws.Expr { return times(g.heard(channel{"msg", c.pos}, c.last(), -1)...) },
		about: func(c cell) say.Text {
			return say.T("the product of all that is heard for {1} in round {2}", "第 {2} 轮中，对应 {1} 收到的一切之积", g.said(c.last()), say.N(c.pos))
		},
	})
	g.add(family{
		name: "bp", vectors: true, check: all(g.oneValue("bp", 1), between(0, last)),
		value: func(c cell) ws.Value {
			return ws.Number{Wide: g.net().Marginal(c.last().v, g.loopy().Rounds[c.pos])[c.last().value]}
		},
		derive: func(c cell) ws.Expr {
			return g.share(c.last(), func(t term) ws.Expr { return ws.Ref(g.id("heard", about(t).at(c.pos)), ws.Previous) })
		},
		about: func(c cell) say.Text {
			return say.T("belief propagation's estimate of P({1}) after round {2}", "第 {2} 轮之后，信念传播对 P({1}) 的估计", g.said(c.last()), say.N(c.pos))
		},
	})
	g.addError("bp", between(0, last), func(round int) [][]crf.Wide { return g.net().Marginals(g.loopy().Rounds[round]) })
	g.addDistance("change", between(1, last),
		func(round int) say.Text {
			return say.T("the most that any message moved in round {1}", "第 {1} 轮中消息的最大变化", say.N(round))
		},
		func(round int) (p, q [][]crf.Wide) { return g.loopy().Rounds[round], g.loopy().Rounds[round-1] },
		func(round, port, value int) (p, q ws.ID) {
			return g.message(channel{"msg", round}, port, value), g.message(channel{"msg", round - 1}, port, value)
		})
}

// deriveRound normalises a raw message, and mixes in the share of the old one that damping keeps.
func (g *model) deriveRound(c cell) ws.Expr {
	port, t := g.portOf(c), c.last()
	if c.pos == 0 {
		return ws.Apply(ws.OpQuotient, ws.Const(1), ws.Const(float64(g.m.Size(t.v))))
	}
	fresh := g.share(t, func(t term) ws.Expr { return ws.Ref(g.message(channel{"raw", c.pos}, port, t.value), ws.Edge) })
	if g.damping == 0 {
		return fresh
	}
	damping := ws.Ref(g.plain("damping"), ws.Feature)
	return ws.Apply(ws.OpSum,
		ws.Apply(ws.OpProduct, ws.Apply(ws.OpDifference, ws.Const(1), damping), fresh),
		ws.Apply(ws.OpProduct, damping, ws.Ref(g.message(channel{"msg", c.pos - 1}, port, t.value), ws.Previous)))
}

// outset returns a possible assignment to start from, or nil: every free variable at its first value or its last, or else the best.
func (g *model) outset(lastFirst bool) graph.Assignment {
	first, last := slices.Clone(g.given), slices.Clone(g.given)
	for _, v := range g.free {
		first[v], last[v] = 0, g.m.Size(v)-1
	}
	if lastFirst {
		first, last = last, first
	}
	switch {
	case g.m.Possible(first):
		return first
	case g.solver() != nil:
		return g.best()
	case g.m.Possible(last):
		return last
	}
	return nil
}

var noOutset = say.T("The tables have zeros, and no assignment of positive weight was found to start from.", "表中有 0，而且没有找到权重为正的取值组合作为起点。")

func (g *model) addMeanField() {
	last := g.meanFieldSweeps()
	g.meanField = sync.OnceValue(func() *graph.MeanField {
		run, err := g.m.MeanField(nil, last)
		if err != nil {
			run, _ = g.m.MeanField(g.outset(false), last)
		}
		return run
	})
	started := func(*cell) error {
		if g.meanField() == nil {
			return &say.Error{Text: noOutset}
		}
		return nil
	}
	q := func(sweep int, t term) ws.Expr { return ws.Ref(g.id("q", about(t).at(sweep)), ws.Previous) }
	g.add(family{
		name: "field", vectors: true, check: all(g.oneValue("field", 1), between(1, last), started),
		derive: func(c cell) ws.Expr {
			t, touching := c.last(), g.m.Touching(c.last().v)
			return ws.Over(ws.OpSum, len(touching), func(k int) ws.Expr {
				return g.expectedLog(touching[k], c.args, func(other term) ws.Expr {
					if other.v < t.v { // it has had its turn in this sweep
						return q(c.pos, other)
					}
					return q(c.pos-1, other)
				})
			})
		},
		about: func(c cell) say.Text {
			return say.T("the mean of ln ψ over the others' q, for {1} in sweep {2}", "第 {2} 遍中，{1} 时 ln ψ 关于其他变量的 q 的期望", g.said(c.last()), say.N(c.pos))
		},
	})
	g.add(family{
		name: "q", vectors: true, check: all(g.oneValue("q", 1), between(0, last), started),
		value: func(c cell) ws.Value { return ws.Number{Wide: g.meanField().Sweeps[c.pos][c.last().v][c.last().value]} },
		derive: func(c cell) ws.Expr {
			if c.pos == 0 || g.given[c.last().v] != graph.Free {
				return ws.Expr{}
			}
			return g.share(c.last(), func(t term) ws.Expr { return ws.Apply(ws.OpExp, ws.Ref(g.id("field", about(t).at(c.pos)), ws.Edge)) })
		},
		about: func(c cell) say.Text {
			return say.T("mean field's estimate of P({1}) after sweep {2}", "第 {2} 遍之后，平均场对 P({1}) 的估计", g.said(c.last()), say.N(c.pos))
		},
	})
	g.addError("q", all(between(0, last), started), func(sweep int) [][]crf.Wide { return g.meanField().Sweeps[sweep] })
	g.addBound(all(between(0, last), started), q)
}

// expectedLog is Σ Π q × ln ψ over a factor's variables, but for the fixed ones.
func (g *model) expectedLog(k int, fixed []term, q func(term) ws.Expr) ws.Expr {
	over := g.factors[k].Over
	return g.overRows(ws.OpSum, except(over, variablesOf(fixed)), func(row []term) ws.Expr {
		var operands []ws.Expr
		for _, t := range row {
			operands = append(operands, q(t))
		}
		known := slices.Concat(row, fixed)
		slices.SortFunc(known, func(a, b term) int { return slices.Index(over, a.v) - slices.Index(over, b.v) })
		return times(append(operands, ws.Apply(ws.OpLn, ws.Ref(g.entryAt(k, known), ws.Edge)))...)
	})
}

func (g *model) addBound(check func(*cell) error, q func(sweep int, t term) ws.Expr) {
	g.add(family{
		name: "meanlog", check: all(g.onlyPosition("meanlog"), check),
		derive: func(c cell) ws.Expr {
			return ws.Over(ws.OpSum, len(g.factors), func(k int) ws.Expr { return g.expectedLog(k, nil, func(t term) ws.Expr { return q(c.pos, t) }) })
		},
		about: func(cell) say.Text { return say.T("the mean of Σ ln ψ under q", "Σ ln ψ 关于 q 的期望") },
	})
	g.add(family{
		name: "entropy", check: all(g.onlyPosition("entropy"), check),
		derive: func(c cell) ws.Expr {
			return ws.Apply(ws.OpNegate, ws.Over(ws.OpSum, len(g.free), func(k int) ws.Expr {
				return g.overValues(ws.OpSum, g.free[k], func(t term) ws.Expr { return times(q(c.pos, t), ws.Apply(ws.OpLn, q(c.pos, t))) })
			}))
		},
		about: func(cell) say.Text { return say.T("the entropy of q", "q 的熵") },
	})
	g.add(family{
		name: "bound", check: all(g.onlyPosition("bound"), check),
		value: func(c cell) ws.Value { return ws.Float(g.m.Bound(g.meanField().Sweeps[c.pos])) },
		derive: func(c cell) ws.Expr {
			return ws.Apply(ws.OpSum, ws.Ref(g.id("meanlog", c), ws.Edge), ws.Ref(g.id("entropy", c), ws.Previous))
		},
		about: func(c cell) say.Text {
			return say.T("mean field's lower bound on ln Z after sweep {1}", "第 {1} 遍之后，平均场给出的 ln Z 的下界", say.N(c.pos))
		},
	})
}
