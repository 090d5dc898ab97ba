package graph

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// shownUpdates is the most single updates that a lesson goes through before it moves on by whole sweeps.
const shownUpdates = 6

var sweepUnit = say.Text{EN: "sweep", ZH: "遍"}

func (g *model) gibbsLesson() lesson.Lesson {
	e, last := estimator{g: g, name: "gibbs", first: 1, unit: sweepUnit, knob: "seed"}, g.gibbsSweeps()
	return g.unlessStuck(lesson.Lesson{Name: "gibbs", Title: say.T("Gibbs", "吉布斯采样"), Runs: []lesson.Run{
		lesson.Once(func(lesson.View) lesson.Step {
			return lesson.Step{
				Title: say.T("the start", "起点"), Knob: ws.Named("seed"),
				Figures: figures(g.drawMoral(g.free[0]).showing(g.outset(false)).Graph, lesson.Rule{"P(yᵢ | …) ∝ Π ψ(yᵢ, …)"}), More: g.factorTables(g.m.Touching(g.free[0])),
				Says: say.T("Gibbs sampling starts from any possible assignment, and redraws one variable at a time given all the others. That needs only its own tables, and no Z. In the long run each assignment turns up as often as its probability says.",
					"吉布斯采样从任意一种可能的取值组合出发，每次在给定其余变量的条件下重新抽取一个变量。这只用到它自己的表，不需要 Z。时间一长，每种取值组合出现的频率就趋于它的概率。"),
			}
		}),
		{First: 1, Last: min(shownUpdates, 2*len(g.free)), Step: g.drawStep},
		e.at(last, func(sweeps int, v lesson.View) lesson.Step {
			return e.step(sweeps, v, say.T("A sweep redraws every variable once. Count how many of the {1} sweeps end on each value.", "每个变量都重抽一次，称为一遍。数一数 {1} 遍中各个取值出现了多少次。", say.N(sweeps)), e.accuracy(sweeps, v))
		}, 10, 100, 1000),
		lesson.Once(func(v lesson.View) lesson.Step { return g.gibbsVerdict(e, v) }),
	}})
}

func (g *model) drawStep(draw int, view lesson.View) lesson.Step {
	v, y := g.drawn(draw)
	whole := about(term{v, graph.Free}).at(draw)
	cells := g.eachValue("cond", whole)
	d := g.drawMoral(v).showing(y).lightAround(v).mark(lesson.Subject, say.T("redrawn", "重新抽取"), v).mark(lesson.Object, say.T("its blanket", "它的马尔可夫毯"), g.undirected.Neighbours(v)...)
	return lesson.Step{
		Title: say.T("draw {1}: {2}", "第 {1} 次抽取：{2}", say.N(draw), g.say(v)), Knob: ws.Named("seed"),
		Cells:   cells.Then(ws.Listed(g.id("draw", about().at(draw)))),
		Figures: figures(d.Graph, g.valueTable(v, view.Among(cells.N), g.id("cond", whole))), More: g.factorTables(g.m.Touching(v)),
		Says: say.T("Weigh each value of {1} with the others held still. The random number is {2}; adding up the probabilities in order, they pass it at {3}.",
			"固定其余变量，算出 {1} 各个取值的概率。随机数是 {2}；把概率依次累加，到 {3} 时超过了它。", g.say(v), view.Val(g.id("u", about().at(draw))), g.said(term{v, y[v]})),
	}
}

func (g *model) gibbsVerdict(e estimator, v lesson.View) lesson.Step {
	last := g.gibbsSweeps()
	spread := g.id("spread", about().at(last))
	e.rival, e.first = g.other(), last/100 // the first few sweeps would set the plot's scale
	// Ten standard errors of independent samples, which leaves room for those of a chain to be alike.
	unmixed := 5 / math.Sqrt(float64(last))
	title, verdict := say.T("two chains agree", "两条链一致"), say.T("Chance explains that much, so both may well have mixed.", "这个差距在随机误差之内，两条链很可能都已充分混合。")
	switch {
	case g.sheet.Number(spread).Float64() > unmixed:
		title, verdict = say.T("not mixed", "未充分混合"), say.T("So the sampler has not mixed: one change at a time, it seldom or never gets from one likely region to another.",
			"可见采样尚未充分混合：每次只改一个变量，很难甚至无法从一个高概率区域走到另一个。")
	case g.solver() != nil && g.sheet.Number(e.error(last)).Float64() > unmixed:
		title, verdict = say.T("not mixed", "未充分混合"), say.T("They agree only because both are stuck in the same region.", "它们之所以一致，只是因为困在了同一个区域里。")
	}
	step := e.step(last, v, say.T("After {1} sweeps, a second chain with other random numbers differs by up to {2}.", "{1} 遍之后，用另一组随机数的第二条链与它最多相差 {2}。", say.N(last), v.Val(spread)), verdict, e.accuracy(last, v))
	step.Title = title
	return step
}

func (g *model) meanFieldLesson() lesson.Lesson {
	e, last := estimator{g: g, name: "q", unit: sweepUnit}, g.meanFieldSweeps()
	return g.unlessStuck(lesson.Lesson{Name: "meanfield", Title: say.T("Mean field", "平均场"), Runs: []lesson.Run{
		lesson.Once(g.meanFieldPlan),
		g.byVariable(g.free[:min(len(g.free), shownUpdates)], g.updateStep, "field"),
		e.at(last, func(sweep int, v lesson.View) lesson.Step {
			return e.step(sweep, v, say.T("No update can lower the bound on ln Z, which this sweep took from {1} to {2}.", "每次更新都不会降低 ln Z 的下界，这一遍使它从 {1} 变为 {2}。",
				v.Val(g.id("bound", about().at(sweep-1))), v.Val(g.id("bound", about().at(sweep)))), e.accuracy(sweep, v))
		}, 1, 2, 5),
		lesson.Once(func(v lesson.View) lesson.Step { return g.meanFieldVerdict(e, v) }),
	}})
}

func (g *model) meanFieldPlan(lesson.View) lesson.Step {
	step := lesson.Step{
		Title: say.T("the plan", "思路"), Figures: figures(g.drawMoral(g.node).Graph, lesson.Rule{"P(y) ≈ Πᵢ qᵢ(yᵢ)      qᵢ(yᵢ) ∝ exp Σ E[ ln ψ(yᵢ, …) ]"}),
		More: g.factorTables(g.m.Touching(g.free[0])),
		Says: say.T("Mean field pretends that there are no edges, and gives each variable a distribution q of its own. Each in turn is fitted to the average pull of its neighbours, which brings the product of the q closer to P.",
			"平均场假装图中没有边，给每个变量一个自己的分布 q。轮流让每个变量适应邻居的平均作用，各个 q 的乘积就逐步接近 P。"),
	}
	if slices.ContainsFunc(g.free, func(v int) bool { return slices.ContainsFunc(g.meanField().Sweeps[0][v], crf.Wide.IsZero) }) {
		step.Note = say.T("A uniform q would meet ln 0 in these tables, so q starts certain of one possible assignment.", "均匀的 q 会在这些表里遇到 ln 0，所以 q 从一种可能的取值组合出发。")
	}
	return step
}

func (g *model) updateStep(v int, view lesson.View) lesson.Step {
	whole := about(term{v, graph.Free})
	cells := g.eachValue("field", whole.at(1))
	d := g.drawMoral(v).lightAround(v).mark(lesson.Subject, say.T("updated", "更新"), v).mark(lesson.Object, say.T("averaged over", "取平均"), g.undirected.Neighbours(v)...)
	return lesson.Step{
		Title: say.T("sweep 1: {1}", "第 1 遍：{1}", g.say(v)), Cells: cells.Then(g.eachValue("q", whole.at(1))),
		Figures: figures(d.Graph, g.valueTable(v, view.Among(2*cells.N)%cells.N, g.id("field", whole.at(1)), g.id("q", whole.at(1)))), More: g.factorTables(g.m.Touching(v)),
		Says: say.T("For each value of {1}, average ln ψ over its neighbours' latest q. Taking exp and normalising gives its new q.",
			"对 {1} 的每个取值，按邻居最新的 q 求 ln ψ 的平均。取指数再规范化，就是它的新 q。", g.say(v)),
	}
}

func (g *model) meanFieldVerdict(e estimator, v lesson.View) lesson.Step {
	sweep := g.meanField().Settled
	title, says := say.T("settled", "已收敛"), say.T("q settles in sweep {1}.", "q 在第 {1} 遍收敛。", say.N(sweep))
	if sweep == 0 {
		sweep = g.meanFieldSweeps()
		title, says = say.T("not settled", "未收敛"), say.T("After {1} sweeps q is still moving.", "{1} 遍之后 q 仍在变化。", say.N(sweep))
	}
	var bound say.Text
	if g.solver() != nil && !e.isExact(sweep) {
		bound = say.T("Its bound {1} falls short of ln Z = {2}: a product cannot hold the ties between variables.",
			"它的下界 {1} 达不到 ln Z = {2}：乘积形式表达不了变量之间的关联。", v.Val(g.id("bound", about().at(sweep))), v.Val(g.plain("logZ")))
	}
	step := e.step(sweep, v, says, e.accuracy(sweep, v), bound)
	step.Title = title
	return step
}
