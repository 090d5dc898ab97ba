package graph

import (
	"slices"

	"crfx/crf/graph"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// sameAnswer is the difference below which an estimate counts as exact.
const sameAnswer = 1e-5

// estimator is an approximation whose estimates are a family of cells, by round or sweep.
type estimator struct {
	g     *model
	name  string
	first int      // the first round to plot
	unit  say.Text // what a round is called
	knob  string
	rival *model // another run of the same, to show beside it
}

// tracked lists the values whose probabilities a table shows. Of two values, one tells all.
func (g *model) tracked() (list []term) {
	for _, v := range g.free {
		for value := range g.m.Size(v) {
			if value > 0 || g.m.Size(v) != 2 {
				list = append(list, term{v, value})
			}
		}
	}
	return list
}

// at is the run that stops at each of the rounds that come before the last.
func (e estimator) at(last int, step func(round int, v lesson.View) lesson.Step, rounds ...int) lesson.Run {
	rounds = slices.DeleteFunc(rounds, func(round int) bool { return round >= last })
	return lesson.Run{
		First: 1, Last: len(rounds),
		Step:   func(i int, v lesson.View) lesson.Step { return step(rounds[i-1], v) },
		Locate: locating(e.name, func(id ws.ID) int { return slices.Index(rounds, id.Pos) + 1 }),
	}
}

// step shows the estimates after a round beside the exact answers, and how the one in focus got there.
func (e estimator) step(round int, v lesson.View, says ...say.Text) lesson.Step {
	g, rows := e.g, e.g.tracked()
	estimate := func(g *model, t term, round int) ws.ID { return g.id(e.name, about(t).at(round)) }
	focus := rows[v.Among(len(rows))]
	table := lesson.Table{Head: []say.Text{{}, say.T("estimate", "估计值")}, Rows: len(rows), Row: v.Among(len(rows))}
	lines := []line{{say.T("estimate", "估计值"), func(round int) ws.ID { return estimate(g, focus, round) }}}
	if e.rival != nil {
		table.Head = append(table.Head, say.T("other chain", "另一条链"))
		lines = append(lines, line{table.Head[2], func(round int) ws.ID { return estimate(e.rival, focus, round) }})
	}
	// The exact answers are the same for every variant of a model, so they go by their plain names.
	exact := func(t term) ws.ID { return g.marginal(t).In("") }
	if g.solver() != nil {
		table.Head = append(table.Head, say.T("exact", "精确值"))
		lines = append(lines, line{say.T("exact", "精确值"), func(int) ws.ID { return exact(focus) }})
	}
	table.At = func(k int) []lesson.Entry {
		entries := []lesson.Entry{{Text: g.said(rows[k])}, lesson.Value(estimate(g, rows[k], round))}
		if e.rival != nil {
			entries = append(entries, lesson.Value(estimate(e.rival, rows[k], round)))
		}
		if g.solver() != nil {
			entries = append(entries, lesson.Value(exact(rows[k])))
		}
		return entries
	}
	step := lesson.Step{
		Title: say.T("{1} {2}", "第 {2} {1}", e.unit, say.N(round)), Says: say.Sentences(says...),
		Cells: ws.Cells{
			N: len(rows), At: func(k int) ws.ID { return estimate(g, rows[k], round) },
			Locate: locating(e.name, func(id ws.ID) int { return slices.Index(rows, g.cellOf(id).last()) }),
		},
		Figures: figures(table, e.curve(say.T("P({1})", "P({1})", g.said(focus)), round, v.Sheet, lines)),
	}
	if e.knob != "" {
		step.Knob = ws.Named(e.knob)
	}
	return step
}

// error returns the cell of the largest error after a round, which exists only where there is an exact answer.
func (e estimator) error(round int) ws.ID { return e.g.id(e.name+"error", about().at(round)) }

func (e estimator) isExact(round int) bool {
	return e.g.solver() != nil && e.g.sheet.Number(e.error(round)).Float64() < sameAnswer
}

// accuracy says how far the estimates are from the truth, if that is known.
func (e estimator) accuracy(round int, v lesson.View) say.Text {
	switch {
	case e.g.solver() == nil:
		return say.T("The graph is too large for an exact answer to compare with.", "这个图太大，没有精确值可供比较。")
	case e.isExact(round):
		return say.T("The estimates match the exact marginals.", "估计值与精确的边缘概率一致。")
	}
	return say.T("The worst estimate is off by {1}.", "误差最大的估计值偏离了 {1}。", v.Val(e.error(round)))
}

func (g *model) loopyEstimator() estimator {
	return estimator{g: g, name: "bp", unit: say.T("round", "轮"), knob: "damping"}
}

func (g *model) loopyLesson() lesson.Lesson {
	e, last := g.loopyEstimator(), g.loopyRounds()
	ports := g.net().Ports
	// The first round is shown message by message, as far as patience goes.
	shown := min(len(ports), 4)
	runs := []lesson.Run{
		lesson.Once(g.loopyPlan),
		{First: 1, Last: shown, Step: func(i int, v lesson.View) lesson.Step { return g.roundMessage(1, i-1, v) }, Locate: locating("raw", func(id ws.ID) int { return g.portOf(g.cellOf(id)) + 1 })},
		lesson.Once(func(v lesson.View) lesson.Step { return g.roundMessages(1, v) }).Filling("msg"),
		lesson.Once(func(v lesson.View) lesson.Step { return g.roundMessages(2, v) }).Filling("msg"),
		e.at(last, func(round int, v lesson.View) lesson.Step {
			return e.step(round, v, say.T("A node's estimate is the product of all that it hears, normalised. In this round a message moved by as much as {1}.",
				"结点的估计值是它收到的一切之积，再规范化。这一轮中消息最多变化了 {1}。", v.Val(g.id("change", about().at(round)))), e.accuracy(round, v))
		}, 2, 3, 5, 10, 30),
		lesson.Once(g.loopyVerdict),
	}
	if g.damping == 0 && g.schedule() == nil {
		runs = append(runs, lesson.Once(func(v lesson.View) lesson.Step {
			step := g.damped().loopyVerdict(v)
			step.Title = say.T("with damping", "加上阻尼")
			step.Says = say.Sentences(say.T("With damping 0.5, each message goes only halfway to its new value.", "阻尼系数取 0.5 时，每条消息只向新值移动一半。"), step.Says)
			return step
		}))
	}
	return lesson.Lesson{Name: "loopy", Title: say.T("Loopy", "循环传播"), Runs: runs}
}

func (g *model) loopyPlan(lesson.View) lesson.Step {
	says := say.T("On a loop every message waits for another, so none can go first. Loopy belief propagation starts them all uniform, and recomputes them all in each round from those of the round before. Nothing promises that they settle, or on the truth.",
		"在环上，每条消息都在等另一条，谁也无法先发。循环信念传播把所有消息初始化为均匀分布，每一轮用上一轮的消息把它们全部重算。既不保证收敛，也不保证收敛到真值。")
	if g.schedule() != nil {
		says = say.T("Loopy belief propagation needs no root or order: all messages start uniform, and each round recomputes them all from the round before. This graph is a tree, so they become exact once news has crossed it.",
			"循环信念传播不需要根，也不讲次序：所有消息从均匀分布开始，每一轮用上一轮的消息把它们全部重算。这个图是树，所以消息传遍全树之后就是精确的。")
	}
	return lesson.Step{
		Title: say.T("the plan", "思路"), Knob: ws.Named("damping"), Says: says,
		Figures: figures(g.drawMoral(g.node).Graph, lesson.Rule{"mₜ(i→j)(yⱼ) ∝ Σ φ(yᵢ) Π mₜ₋₁(k→i)(yᵢ) ψ(yᵢ,yⱼ)"}), More: g.linkTables(0),
	}
}

func (g *model) drawMessage(port int) lesson.Graph {
	from, to := g.net().From(port), g.net().Ports[port].To
	return g.drawMoral(to).flow(from, to, lesson.Lit).mark(lesson.Object, say.T("sends", "发送"), from...).mark(lesson.Subject, say.T("receives", "接收"), to).Graph
}

func (g *model) roundMessage(round, port int, v lesson.View) lesson.Step {
	from, to := g.net().From(port), g.net().Ports[port].To
	cells := g.eachValue("raw", g.messageCell(port, 0).at(round))
	return lesson.Step{
		Title: say.T("round {1}: {2} to {3}", "第 {1} 轮：{2} 到 {3}", say.N(round), g.list(from), g.say(to)), Cells: cells, Knob: ws.Named("damping"), More: g.linkTables(port),
		Figures: figures(g.drawMessage(port), g.valueTable(to, v.Among(cells.N), g.message(channel{"raw", round}, port, graph.Free), g.message(channel{"msg", round}, port, graph.Free))),
		Says: say.T("For each value of {2}, sum over {1}, weighing in the old messages from every other side. Then divide by the total, so that the numbers do not run away.",
			"对 {2} 的每个取值，乘上其他各方向的旧消息，关于 {1} 求和。再除以总和，免得数值越滚越大。", g.list(from), g.say(to)),
	}
}

// roundMessages lists all of a round's messages beside those of the round before, each by its first value.
func (g *model) roundMessages(round int, v lesson.View) lesson.Step {
	count := len(g.net().Ports)
	first := func(round, port int) ws.ID { return g.message(channel{"msg", round}, port, 0) }
	table := lesson.Table{
		Head: []say.Text{{}, say.T("round {1}", "第 {1} 轮", say.N(round-1)), say.T("round {1}", "第 {1} 轮", say.N(round))}, Rows: count, Row: v.Among(count),
		At: func(port int) []lesson.Entry {
			name := g.spell(terms(g.net().From(port), nil)) + "→" + g.spell([]term{{g.net().Ports[port].To, 0}})
			return []lesson.Entry{lesson.Label(name), lesson.Value(first(round-1, port)), lesson.Value(first(round, port))}
		},
	}
	says := say.T("That is one round: all {1} messages, each from the old ones alone. So far a node has heard only of its neighbours.",
		"这就是一轮：全部 {1} 条消息，每条都只用旧消息算出。到目前为止，每个结点只听到了邻居的情况。", say.N(count))
	if round > 1 {
		says = say.T("Each round carries news one edge further. Where there is a loop, a node's own news comes back to it and is counted again.",
			"每过一轮，信息就多传一条边。如果有环，结点自己发出的信息会绕回来，被重复计算。")
	}
	return lesson.Step{
		Title: say.T("round {1}: every message", "第 {1} 轮：全部消息", say.N(round)), Knob: ws.Named("damping"),
		Cells: ws.Cells{
			N: count, At: func(port int) ws.ID { return first(round, port) },
			Locate: locating("msg", func(id ws.ID) int { return g.portOf(g.cellOf(id)) }),
		},
		Figures: figures(table, g.drawMessage(v.Among(count))), Says: says,
	}
}

func (g *model) loopyVerdict(v lesson.View) lesson.Step {
	e, run, last := g.loopyEstimator(), g.loopy(), g.loopyRounds()
	change := v.Val(g.id("change", about().at(last)))
	var step lesson.Step
	switch {
	case run.Settled > 0:
		var remark say.Text
		if g.solver() != nil && !e.isExact(run.Settled) {
			remark = say.T("Settling is not being right: evidence has gone round the loops and been counted again.", "收敛不等于正确：证据绕环传播，被重复计算了。")
		}
		step = e.step(run.Settled, v, say.T("The messages settle in round {1}.", "消息在第 {1} 轮收敛。", say.N(run.Settled)), e.accuracy(run.Settled, v), remark)
		step.Title = say.T("settled", "已收敛")
		return step
	case run.Period > 0:
		e.first = max(0, last-5*run.Period) // few enough rounds for the swings to show
		step = e.step(last, v, say.T("The messages do not settle: they repeat every {1} rounds, moving by {2}. These estimates depend on where you stop, so they are no answer.",
			"消息不收敛：它们每 {1} 轮重复一次，变化幅度为 {2}。估计值取决于在哪一轮停下，因此不能当作答案。", say.N(run.Period), change))
	default:
		step = e.step(last, v, say.T("After {1} rounds the messages have not settled: one still moves by {2}.", "{1} 轮之后消息仍未收敛：还有消息变化了 {2}。", say.N(last), change), e.accuracy(last, v))
	}
	step.Title = say.T("not settled", "未收敛")
	return step
}

// unlessStuck returns the lesson, or one step that explains why its method has nowhere to start.
func (g *model) unlessStuck(l lesson.Lesson) lesson.Lesson {
	if g.hasZeros && g.outset(false) == nil {
		l.Runs = []lesson.Run{lesson.Once(func(lesson.View) lesson.Step {
			return lesson.Step{Title: say.T("no start", "没有起点"), Figures: figures(g.drawMoral(g.node).Graph), Says: noOutset}
		})}
	}
	return l
}
