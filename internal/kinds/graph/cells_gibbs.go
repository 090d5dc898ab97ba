package graph

import (
	"slices"
	"sync"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// sampling is a run of Gibbs sampling, kept whole so that every draw can be shown again.
type sampling struct {
	n      int
	states []int16   // the start, then the assignment after each sweep
	random []float64 // each draw's uniform number
}

func (s *sampling) value(sweep, v int) int { return int(s.states[sweep*s.n+v]) }

// count returns after how many of the first sweeps a variable had a value.
func (s *sampling) count(sweeps int, t term) (count int) {
	for sweep := 1; sweep <= sweeps; sweep++ {
		if s.value(sweep, t.v) == t.value {
			count++
		}
	}
	return count
}

func (g *model) gibbsSweeps() int { return g.effort(10_000, 1000, 100) }

func (g *model) sample() *sampling {
	seed := 2 * uint64(g.seed)
	if g.otherChain {
		seed++
	}
	sampler, err := g.m.Gibbs(g.outset(g.otherChain), seed)
	if err != nil {
		return nil
	}
	s := &sampling{n: g.m.Len(), random: make([]float64, 0, g.gibbsSweeps()*len(g.free))}
	keep := func() {
		for _, value := range sampler.State {
			s.states = append(s.states, int16(value))
		}
	}
	keep()
	for range g.gibbsSweeps() {
		sampler.Sweep(func(_ int, u float64) { s.random = append(s.random, u) })
		keep()
	}
	return s
}

// drawn returns the variable of a draw, counted from 1, and the assignment just after it.
func (g *model) drawn(draw int) (v int, y graph.Assignment) {
	sweep, v := (draw-1)/len(g.free)+1, g.free[(draw-1)%len(g.free)]
	for u := range g.m.Len() {
		if u <= v {
			y = append(y, g.gibbs().value(sweep, u))
		} else {
			y = append(y, g.gibbs().value(sweep-1, u))
		}
	}
	return v, y
}

// shares returns each value's share of the first sweeps.
func (g *model) shares(sweeps int) [][]crf.Wide {
	shares := make([][]crf.Wide, g.m.Len())
	for v := range shares {
		counts := make([]int, g.m.Size(v))
		for sweep := 1; sweep <= sweeps; sweep++ {
			counts[g.gibbs().value(sweep, v)]++
		}
		for _, count := range counts {
			shares[v] = append(shares[v], crf.Float(float64(count)/float64(sweeps)))
		}
	}
	return shares
}

func (g *model) addGibbs() {
	g.gibbs = sync.OnceValue(g.sample)
	started := func(*cell) error {
		if g.gibbs() == nil {
			return &say.Error{Text: noOutset}
		}
		return nil
	}
	g.addDraws(all(between(1, g.gibbsSweeps()*len(g.free)), started))
	bySweeps := all(between(1, g.gibbsSweeps()), started)
	g.add(family{
		name: "count", vectors: true, check: all(g.oneValue("count", 10), bySweeps),
		value: func(c cell) ws.Value { return ws.Float(float64(g.gibbs().count(c.pos, c.last()))) },
		derive: func(c cell) ws.Expr {
			counted := found("count", ws.Float(float64(g.gibbs().count(c.pos, c.last()))))
			if turn := slices.Index(g.free, c.last().v); turn >= 0 {
				counted.N, counted.Arg = c.pos, func(sweep int) ws.Expr { return ws.Ref(g.id("draw", about().at(sweep*len(g.free)+turn+1)), ws.NoRole) }
			}
			return counted
		},
		about: func(c cell) say.Text {
			return say.T("how many of the first {1} sweeps ended with {2}", "前 {1} 遍中，以 {2} 结束的遍数", say.N(c.pos), g.said(c.last()))
		},
	})
	g.add(family{
		name: "gibbs", vectors: true, check: all(g.oneValue("gibbs", 10), bySweeps),
		derive: func(c cell) ws.Expr {
			return ws.Apply(ws.OpQuotient, ws.Ref(g.id("count", c), ws.Previous), ws.Const(float64(c.pos)))
		},
		about: func(c cell) say.Text {
			return say.T("the sampler's estimate of P({1}) after {2} sweeps", "采样 {2} 遍之后对 P({1}) 的估计", g.said(c.last()), say.N(c.pos))
		},
	})
	g.addError("gibbs", bySweeps, g.shares)
	if g.scope == "" {
		g.addDistance("spread", bySweeps,
			func(int) say.Text {
				return say.T("the largest difference between the estimates of two chains", "两条链的估计值之间最大的差")
			},
			func(sweeps int) (p, q [][]crf.Wide) { return g.shares(sweeps), g.other().shares(sweeps) },
			func(sweeps, v, value int) (p, q ws.ID) {
				c := about(term{v, value}).at(sweeps)
				return g.id("gibbs", c), g.other().id("gibbs", c)
			})
	}
}

func (g *model) addDraws(check func(*cell) error) {
	g.add(family{
		name: "cond", vectors: true,
		check: all(g.oneValue("cond", 1), check, func(c *cell) error {
			if v, _ := g.drawn(c.pos); v != c.last().v {
				return say.Fail("draw {1} is of {2}", "第 {1} 次抽取的变量是 {2}", say.N(c.pos), g.say(v))
			}
			return nil
		}),
		derive: func(c cell) ws.Expr {
			_, y := g.drawn(c.pos)
			return g.conditional(c.last(), y)
		},
		about: func(c cell) say.Text {
			return say.T("the probability of {1} given all the others, at draw {2}", "第 {2} 次抽取时，给定其余变量，{1} 的概率", g.said(c.last()), say.N(c.pos))
		},
	})
	g.add(family{
		name: "u", check: all(g.onlyPosition("u"), check),
		value: func(c cell) ws.Value { return ws.Float(g.gibbs().random[c.pos-1]) },
		about: func(c cell) say.Text {
			return say.T("the random number of draw {1}, between 0 and 1", "第 {1} 次抽取所用的随机数，在 0 与 1 之间", say.N(c.pos))
		},
	})
	g.add(family{
		name: "draw", check: all(g.onlyPosition("draw"), check),
		derive: func(c cell) ws.Expr {
			v, y := g.drawn(c.pos)
			drawn := ws.Apply(ws.OpDrawn, ws.Ref(g.id("u", c), ws.NoRole), ws.Ref(g.id("cond", about(term{v, graph.Free}).at(c.pos)), ws.NoRole))
			drawn.Value = ws.Choice{Tied: []string{g.values[v].All[y[v]]}}
			return drawn
		},
		about: func(c cell) say.Text {
			v, _ := g.drawn(c.pos)
			return say.T("the value drawn for {1}: the first at which the probabilities add up past u", "为 {1} 抽到的值：累计概率首次超过 u 的那个取值", g.say(v))
		},
	})
}
