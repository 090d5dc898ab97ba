package graph

import (
	"slices"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// listedUpTo is the most assignments that a sum or a maximum lists one by one. A larger one goes by one variable's values.
const listedUpTo = 32

// unnorm returns the cell of a whole assignment's weight.
func (g *model) unnorm(y graph.Assignment) ws.ID {
	return ws.Named("unnorm", g.labels(y)...).In(g.scope)
}

func (g *model) labels(y graph.Assignment) []string {
	labels := make([]string, len(y))
	for v, value := range y {
		labels[v] = g.values[v].All[value]
	}
	return labels
}

// probability returns the cell P(event | given).
func (g *model) probability(event, given []term) ws.ID {
	return g.id("P", cell{pos: ws.NoPos, args: inOrder(event), given: inOrder(given)})
}

func (g *model) marginal(t term) ws.ID { return g.probability([]term{t}, nil) }

// total returns the cell Z(…) or best(…) of the assignments that have the terms' values.
func (g *model) total(name string, lists ...[]term) ws.ID {
	return g.id(name, about(inOrder(lists...)...))
}

// logOf returns the logarithm of a cell, taking what rounding left of 1 for 1.
func (g *model) logOf(weight ws.ID) ws.Value {
	return ws.Number{Wide: crf.Settle(g.sheet.Number(weight).Ln(), crf.Float(1))}
}

func (g *model) exactly(*cell) error { return g.needExact() }

func (g *model) addExact() {
	g.addUnnorm()
	g.addTotal("Z", ws.OpSum, (*graph.Exact).Sum, func(c cell) say.Text {
		switch {
		case len(c.args) > 0:
			return say.T("the total weight of the assignments with {1}", "满足 {1} 的各取值组合的权重之和", g.said(c.args...))
		case len(g.free) < g.m.Len():
			return say.T("the normaliser: the total weight of the assignments that agree with what is given", "规范化因子：与观测一致的所有取值组合的权重之和")
		}
		return say.T("the normaliser: the total weight of all assignments", "规范化因子：所有取值组合的权重之和")
	})
	g.addTotal("best", ws.OpMax, (*graph.Exact).Max, func(c cell) say.Text {
		if len(c.args) > 0 {
			return say.T("the largest weight of an assignment with {1}", "满足 {1} 的取值组合中最大的权重", g.said(c.args...))
		}
		return say.T("the weight of the best assignment", "最优取值组合的权重")
	})
	g.add(family{
		name: "logZ", stem: "ln Z", check: all(g.nothingMore("logZ"), g.exactly),
		value:  func(cell) ws.Value { return g.logOf(g.plain("Z")) },
		derive: func(cell) ws.Expr { return ws.Apply(ws.OpLn, ws.Ref(g.plain("Z"), ws.Normaliser)) },
		about: func(cell) say.Text {
			return say.T("the natural log of the normaliser", "规范化因子的自然对数")
		},
	})
	g.addProbability()
	g.addPath()
}

// assignmentOf returns the assignment that a cell such as unnorm(0,1,1,0) names.
func (g *model) assignmentOf(id ws.ID) graph.Assignment {
	y := make(graph.Assignment, g.m.Len())
	for v, label := range id.List() {
		y[v], _ = g.values[v].Index(label)
	}
	return y
}

func (g *model) addUnnorm() {
	resolve := func(t ws.Typed) (ws.ID, error) {
		c, err := g.take(g.keyed(t, upTo(g.m.Len())))
		if err != nil || !c.simple(false) || len(c.args) != g.m.Len() || !hasValues(c.args) {
			return ws.ID{}, say.Fail("it takes a value for each of {1}, in that order", "它要依次给出 {1} 的取值", g.list(upTo(g.m.Len())))
		}
		return g.unnorm(assigning(g.given, c.args)), nil
	}
	g.sheet.Families["unnorm"] = ws.Untyped{
		Resolve: resolve,
		Value:   func(id ws.ID) ws.Value { return ws.Number{Wide: g.m.Weight(g.assignmentOf(id))} },
		Derive:  func(id ws.ID) ws.Expr { return times(g.weigh(upTo(len(g.factors)), g.assignmentOf(id))...) },
		About: func(id ws.ID) say.Text {
			return say.T("the unnormalised probability of {1}", "{1} 的非规范化概率", g.said(termsAt(upTo(g.m.Len()), g.assignmentOf(id))...))
		},
	}
	g.sheet.Families["score"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			id, err := resolve(t)
			id.Name = "score"
			return id, err
		},
		Value:  func(id ws.ID) ws.Value { return g.logOf(g.unnorm(g.assignmentOf(id))) },
		Derive: func(id ws.ID) ws.Expr { return ws.Apply(ws.OpLn, ws.Ref(g.unnorm(g.assignmentOf(id)), ws.NoRole)) },
		About:  func(ws.ID) say.Text { return say.T("the log of an assignment's weight", "取值组合权重的对数") },
	}
}

// addTotal adds a sum or a maximum over the assignments that have some values.
func (g *model) addTotal(name string, op ws.Op, solve func(*graph.Exact, graph.Assignment) crf.Wide, phrase func(cell) say.Text) {
	g.add(family{
		name: name, about: phrase,
		check: all(func(c *cell) error {
			c.args = inOrder(c.args)
			return unless(c.simple(false) && hasValues(c.args), g.total(name, []term{{0, 0}}))
		}, g.exactly),
		value: func(c cell) ws.Value { return ws.Number{Wide: solve(g.solver(), assigning(g.given, c.args))} },
		derive: func(c cell) ws.Expr {
			if slices.ContainsFunc(c.args, func(t term) bool { return !g.m.Allows(t.v, t.value) }) {
				return ws.Const(0)
			}
			open := except(g.free, variablesOf(c.args))
			if g.m.Count(open) > listedUpTo && len(open) > 1 {
				return g.overRows(op, open[:1], func(row []term) ws.Expr { return ws.Ref(g.total(name, c.args, row), ws.Previous) })
			}
			return g.overRows(op, open, func(row []term) ws.Expr { return ws.Ref(g.unnorm(assigning(g.given, c.args, row)), ws.Previous) })
		},
	})
}

func (g *model) addProbability() {
	derive := func(c cell) ws.Expr {
		above := g.total("Z", c.args, c.given)
		if len(g.free) == g.m.Len() && len(c.args)+len(c.given) == g.m.Len() {
			above = g.unnorm(assigning(g.given, c.args, c.given))
		}
		return ws.Apply(ws.OpQuotient, ws.Ref(above, ws.Previous), ws.Ref(g.total("Z", c.given), ws.Normaliser))
	}
	g.add(family{
		name: "P", vectors: true, derive: derive,
		check: all(func(c *cell) error {
			c.args, c.given = inOrder(c.args), inOrder(c.given)
			fits := c.pos == ws.NoPos && len(c.lead) == 0 && len(c.args) > 0 && hasValues(c.given) && (len(c.args) == 1 || hasValues(c.args))
			return unless(fits, g.probability([]term{{0, 0}}, terms(upTo(min(2, g.m.Len()))[1:], []int{0})))
		}, g.exactly, func(c *cell) error {
			if len(c.given) > 0 && g.impossible(c.given) {
				return say.Fail("the condition {1} has probability 0, so nothing can be conditioned on it", "条件 {1} 的概率为 0，不能以它为条件", g.said(c.given...))
			}
			return nil
		}),
		value: func(c cell) ws.Value {
			if t := c.last(); len(c.args) == 1 && len(c.given) == 0 {
				return ws.Number{Wide: g.marginals()[t.v][t.value]}
			}
			return ws.Eval(derive(c), g.sheet.Value)
		},
		about: func(c cell) say.Text {
			if given := inOrder(c.given, termsAt(except(g.observed, variablesOf(c.given)), g.given)); len(given) > 0 {
				return say.T("the exact probability of {1} given {2}", "给定 {2} 时 {1} 的精确概率", g.said(c.args...), g.said(given...))
			}
			return say.T("the exact probability of {1}", "{1} 的精确概率", g.said(c.args...))
		},
	})
	g.readingBareValues("P", func(ws.Typed) []int { return upTo(g.m.Len()) })
}

func (g *model) impossible(condition []term) bool {
	return g.sheet.Number(g.total("Z", condition)).IsZero()
}

// addPath adds the best assignment, and pick(A), by which it is read off one variable at a time.
func (g *model) addPath() {
	// settled returns the best values of the variables that are picked before v.
	settled := func(v int) []term {
		order := g.solver().Order()
		return termsAt(order[slices.Index(order, v)+1:], g.best())
	}
	g.add(family{
		name: "pick", check: all(g.oneVariable("pick"), g.exactly),
		derive: func(c cell) ws.Expr {
			v, before := c.last().v, []term(nil)
			if g.given[v] == graph.Free {
				before = settled(v)
			}
			return g.overValues(ws.OpArgmax, v, func(t term) ws.Expr { return ws.Ref(g.total("best", before, []term{t}), ws.Previous) })
		},
		about: func(c cell) say.Text {
			return say.T("the value of {1} in the best assignment", "{1} 在最优取值组合中的取值", g.say(c.last().v))
		},
	})
	g.add(family{
		name: "path", stem: "y*", check: all(g.nothingMore("path"), g.exactly),
		value:  func(cell) ws.Value { return ws.Path{Labels: g.labels(g.best())} },
		derive: func(cell) ws.Expr { return g.eachVariable("pick") },
		about: func(cell) say.Text {
			return say.T("the best assignment, in the order {1}", "最优取值组合，依次为 {1}", g.list(upTo(g.m.Len())))
		},
	})
}

// eachVariable lists a family's choices, one for each variable.
func (g *model) eachVariable(name string) ws.Expr {
	return ws.Over(ws.OpList, g.m.Len(), func(v int) ws.Expr { return ws.Ref(g.of(name, v), ws.NoRole) })
}

// of returns a family's cell for a variable: blanket(A).
func (g *model) of(name string, v int) ws.ID { return g.id(name, about(term{v, graph.Free})) }
