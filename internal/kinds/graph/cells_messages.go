package graph

import (
	"slices"
	"sync"

	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// channel is a family of messages, at one round if it has rounds.
type channel struct {
	name  string
	round int
}

// message returns the cell of a port's message for one value, or with graph.Free for all.
func (g *model) message(ch channel, port, value int) ws.ID {
	return g.id(ch.name, g.messageCell(port, value).at(ch.round))
}

func (g *model) messageCell(port, value int) cell {
	return about(append(terms(sorted(g.net().From(port)), nil), term{g.net().Ports[port].To, value})...)
}

// portOf returns the port that a cell's name points to, or −1.
func (g *model) portOf(c cell) int {
	if len(c.args) < 2 {
		return -1
	}
	return g.net().Port(variablesOf(c.args[:len(c.args)-1]), c.last().v)
}

func (g *model) checkPort(name string, round int) func(*cell) error {
	return func(c *cell) error {
		port := g.portOf(*c)
		switch {
		case len(g.net().Ports) == 0:
			return say.Fail("no factor joins two variables, so there are no messages", "没有连接两个变量的因子，所以没有消息")
		case port < 0 || !c.simple(round != ws.NoPos) || !lacksValues(c.args[:len(c.args)-1]):
			return say.Fail("a message names the variables of a factor, its receiver last, as in {1}", "消息要列出某个因子的各变量，接收者在最后，如 {1}",
				say.S(g.message(channel{name, round}, 1, 0).In("").String()))
		}
		*c = g.messageCell(port, c.last().value).at(c.pos)
		return nil
	}
}

// singles returns the factors over v alone.
func (g *model) singles(v int) []int {
	return slices.DeleteFunc(slices.Clone(g.m.Touching(v)), func(k int) bool { return len(g.factors[k].Over) > 1 })
}

// weighsAlone reports whether φ can be other than 1 for a variable.
func (g *model) weighsAlone(v int) bool { return len(g.singles(v)) > 0 || g.given[v] != graph.Free }

// heard lists φ(t), unless it is 1 for every value, and the messages into t's variable from every link but one.
func (g *model) heard(ch channel, t term, skipped int) (operands []ws.Expr) {
	if g.weighsAlone(t.v) {
		operands = append(operands, ws.Ref(g.id("phi", about(t)), ws.Emission))
	}
	for _, port := range g.net().Into(t.v) {
		if g.net().Ports[port].Link != skipped {
			operands = append(operands, ws.Ref(g.message(ch, port, t.value), ws.Previous))
		}
	}
	return operands
}

// through is a link's weight at y times what some of its variables have heard from elsewhere.
func (g *model) through(ch channel, link int, row []term, y graph.Assignment) ws.Expr {
	var operands []ws.Expr
	for _, t := range row {
		operands = append(operands, g.heard(ch, t, link)...)
	}
	if len(operands) > 2 { // as one operand, so that a formula folds these before the link's own weight
		operands = []ws.Expr{times(operands...)}
	}
	return times(append(operands, g.weigh(g.net().Links[link].Parts, y)...)...)
}

// deriveMessage is m(i→j)(yⱼ) = Σ_yᵢ φ(yᵢ) Π m(k→i)(yᵢ) ψ(yᵢ,yⱼ), with the incoming messages from a channel.
func (g *model) deriveMessage(op ws.Op, ch channel, c cell) ws.Expr {
	port := g.portOf(c)
	return g.overRows(op, g.net().From(port), func(row []term) ws.Expr {
		return g.through(ch, g.net().Ports[port].Link, row, assigning(g.given, row, []term{c.last()}))
	})
}

func (g *model) senders(c cell) say.Text { return g.list(variablesOf(c.args[:len(c.args)-1])) }

// passing is sum-product or max-product.
type passing struct {
	op              ws.Op
	message, belief string
	pass            func(*graph.Network, *graph.Schedule) graph.Messages
	what            say.Text
}

var (
	sumProduct = passing{ws.OpSum, "m", "belief", (*graph.Network).SumProduct, say.Text{EN: "the total weight", ZH: "权重之和"}}
	maxProduct = passing{ws.OpMax, "mu", "maxbelief", (*graph.Network).MaxProduct, say.Text{EN: "the best weight", ZH: "最大权重"}}
)

func (p passing) channel() channel { return channel{p.message, ws.NoPos} }

func (g *model) onTree(*cell) error {
	if g.schedule() == nil {
		return say.Fail("this graph has a loop, so it has no exact messages. Those of loopy belief propagation carry their round, as in m3(A,B=1).",
			"这个图有环，因此没有精确的消息。循环信念传播的消息要带轮数，如 m3(A,B=1)。")
	}
	return nil
}

// oneValue is the check of a family with a cell for each value of each variable, at a position like the example's.
func (g *model) oneValue(name string, pos int) func(*cell) error {
	return func(c *cell) error {
		return unless(c.simple(pos != ws.NoPos) && len(c.args) == 1, g.id(name, about(term{0, 0}).at(pos)))
	}
}

func (g *model) addTree() {
	g.schedule = sync.OnceValue(func() *graph.Schedule {
		schedule, _ := g.net().Schedule(g.root)
		return schedule
	})
	g.add(family{
		name: "phi", stem: "φ", vectors: true, check: g.oneValue("phi", ws.NoPos),
		derive: func(c cell) ws.Expr {
			if t := c.last(); !g.m.Allows(t.v, t.value) {
				return ws.Const(0)
			}
			return times(g.weigh(g.singles(c.last().v), assigning(g.given, c.args))...)
		},
		about: func(c cell) say.Text {
			return say.T("the weight of {1} on its own; 0 if another value is given", "{1} 自身的权重；若已给定别的取值则为 0", g.said(c.last()))
		},
	})
	g.addPassing(sumProduct, "m")
	g.addBacktrack(g.addPassing(maxProduct, "μ"))
}

func (g *model) addPassing(p passing, stem string) func() graph.Messages {
	messages := sync.OnceValue(func() graph.Messages { return p.pass(g.net(), g.schedule()) })
	g.add(family{
		name: p.message, stem: stem, vectors: true, message: true, check: all(g.onTree, g.checkPort(p.message, ws.NoPos)),
		value:  func(c cell) ws.Value { return ws.Number{Wide: messages()[g.portOf(c)][c.last().value]} },
		derive: func(c cell) ws.Expr { return g.deriveMessage(p.op, p.channel(), c) },
		about: func(c cell) say.Text {
			return say.T("{1} of all that lies on the side of {2}, for {3}", "{2} 一侧所有变量的{1}，对应 {3}", p.what, g.senders(c), g.said(c.last()))
		},
	})
	g.add(family{
		name: p.belief, vectors: true, check: all(g.onTree, g.oneValue(p.belief, ws.NoPos)),
		value:  func(c cell) ws.Value { return ws.Number{Wide: g.net().Belief(c.last().v, messages())[c.last().value]} },
		derive: func(c cell) ws.Expr { return times(g.heard(p.channel(), c.last(), -1)...) },
		about: func(c cell) say.Text {
			return say.T("{1} of the tree's assignments with {2}", "树上满足 {2} 的取值组合的{1}", p.what, g.said(c.last()))
		},
	})
	return messages
}

// addBacktrack adds back(A), the value that max-product gives A once the variables nearer the root have theirs.
func (g *model) addBacktrack(messages func() graph.Messages) {
	g.backtracked = sync.OnceValue(func() graph.Assignment { return g.net().Backtrack(g.schedule(), messages()) })
	g.add(family{
		name: "back", check: all(g.onTree, g.oneVariable("back")),
		derive: func(c cell) ws.Expr {
			v, outward := c.last().v, g.schedule().Outward
			at := slices.IndexFunc(outward, func(port int) bool { return g.net().Ports[port].To == v })
			if at < 0 {
				return g.overValues(ws.OpArgmax, v, func(t term) ws.Expr { return ws.Ref(g.id(maxProduct.belief, about(t)), ws.Previous) })
			}
			link := g.net().Ports[outward[at]].Link
			var later []int
			for _, port := range outward[at+1:] {
				if p := g.net().Ports[port]; p.Link == link {
					later = append(later, p.To)
				}
			}
			return g.overValues(ws.OpArgmax, v, func(t term) ws.Expr {
				return g.overRows(ws.OpMax, later, func(row []term) ws.Expr {
					row = append(row, t)
					return g.through(maxProduct.channel(), link, row, assigning(g.backtracked(), row))
				})
			})
		},
		about: func(c cell) say.Text {
			return say.T("the best value of {1}, given those chosen nearer the root", "在更靠近根的变量取定之后，{1} 的最优取值", g.say(c.last().v))
		},
	})
}
