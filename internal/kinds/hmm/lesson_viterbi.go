package hmm

import (
	"slices"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var viterbiRule = []string{"δ₁(i) = πᵢ bᵢ(o₁)", "δₜ(i) = maxⱼ [ δₜ₋₁(j) aⱼᵢ ] bᵢ(oₜ)", "ψₜ(i) = argmaxⱼ [ δₜ₋₁(j) aⱼᵢ ]"}

// viterbiLesson is the book's Algorithm 10.5.
func (h *HMM) viterbiLesson() lesson.Lesson {
	return lesson.Lesson{Name: "viterbi", Title: say.T("Viterbi", "维特比"), Runs: []lesson.Run{
		{First: 1, Last: h.N, Step: h.deltaStep},
		lesson.Once(h.lastState),
		{First: 1, Last: h.N - 1, Backwards: true, Step: h.backtrack},
		lesson.Once(h.bestPath),
	}}
}

func (h *HMM) deltaStep(t int, v lesson.View) lesson.Step {
	g, scale := h.AlgebraFor(v, chain.Weights)
	delta := h.InAlgebra(g, "delta")
	step := lesson.Step{Title: h.PositionTitle(t), Cells: h.Column(delta, t), Scale: scale, More: h.More(t, viterbiRule...)}
	if t > 1 {
		step.Cells = step.Cells.Then(h.Column("psi", t))
	}
	pick := v.Among(step.Cells.N)
	i, from := pick%h.M, 0
	trellis := h.DeltaTrellis(g, t, h.N+1, t, i)
	step.Says = say.T("δₜ(i) is the probability of the single best path to state i at time t, with its observations. At time 1 there is only one path to each state, so δ₁ is the same as α₁.",
		"δₜ(i) 是时刻 t 到达状态 i 的所有单条路径（连同其观测）中的最大概率。时刻 1 到每个状态只有一条路径，所以 δ₁ 与 α₁ 相同。")
	if t > 1 {
		winners := h.Viterbi().Psi(t, i)
		trellis.Fan = h.fanIn(g, t, i)
		trellis.Fan.Total = func(j int) ws.Expr { return h.arrival(g, delta, t, j, i) }
		trellis.Fan.Wins = func(j int) bool { return h.Reachable(t, i) && slices.Contains(winners, j) }
		if from, step.Says = winners[0], h.sayWinner(g, t, i, v); pick >= h.M {
			step.Via = h.arrivals(ws.OpArgmax, g, delta, t, i)
		} else {
			step.Beside = h.Node("psi", t, i)
		}
	}
	step.Says = say.Sentences(step.Says, inLogs(g, say.T("max stays max", "max 不变")))
	step.Figures = []lesson.Figure{trellis, h.ingredients(t, from, i)}
	return step
}

func (h *HMM) sayWinner(g chain.Algebra, t, i int, v lesson.View) say.Text {
	winners, seen := h.Viterbi().Psi(t, i), h.symbol(h.O[t-1])
	best := v.Eval(h.arrival(g, h.InAlgebra(g, "delta"), t, winners[0], i))
	switch {
	case h.Params.B.At(i, h.O[t-1]) == 0:
		return say.T("State {1} never shows {2}, so no path passes through here.", "状态 {1} 不会产生 {2}，所以没有路径经过这里。", h.Name(i), seen)
	case !h.Reachable(t, i):
		return say.T("No state that is possible at time {1} moves to state {2}, so no path passes through here.", "时刻 {1} 可能的状态都不会转移到状态 {2}，所以没有路径经过这里。", say.N(t-1), h.Name(i))
	case len(winners) > 1:
		return say.T("States {1} tie as the best way into state {2}, each with {3}. Either will do; ψ takes the first.",
			"进入状态 {2} 时，来自状态 {1} 的走法并列最优，都是 {3}。任选其一都可以，ψ 取第一个。", say.List(h.Names(winners)), h.Name(i), best)
	}
	return say.T("Where α adds, δ keeps only the best way into state {1}: {2}, from state {3}, which ψ (←) records. Showing {4} costs every way the same, so b plays no part in the choice.",
		"α 求和，δ 则只留下进入状态 {1} 的最优走法：来自状态 {3} 的 {2}，由 ψ（←）记下。产生 {4} 的概率对各种走法都一样，所以 b 不影响选择。", h.Name(i), best, h.Name(winners[0]), seen)
}

func (h *HMM) lastState(v lesson.View) lesson.Step {
	g, scale := h.AlgebraFor(v, chain.Weights)
	best, last, ties := ws.Named(h.InAlgebra(g, "best")), ws.At("path", h.N), h.Viterbi().Psi(h.N+1, crf.Stop)
	column := say.T("The largest δ in the last column", "最后一列中最大的 δ ")
	if h.ends() {
		column = say.T("With each state's end counted, the largest value in the last column", "计入各状态的结束概率后，最后一列中的最大值")
	}
	step := lesson.Step{
		Title: say.T("the last state", "终止"), Cells: ws.Listed(best, last), Scale: scale, Beside: last,
		Figures: []lesson.Figure{h.DeltaTrellis(g, h.N, h.N, h.N, ties[0])}, More: h.More(0, viterbiRule...),
		Says: say.Sentences(say.T("{1} is the best path's, {2}, so that path ends in state {3}. The arrows will tell how it got there.",
			"{1}是 {2}，它属于最优路径，所以最优路径的终点是状态 {3}。它是怎么走来的，顺着箭头往回找就知道了。", column, v.Val(best), h.Name(ties[0])), h.SayTie(ties)),
	}
	if v.Among(2) == 1 {
		step.Beside, step.Via = ws.ID{}, h.arrivals(ws.OpArgmax, g, h.InAlgebra(g, "delta"), h.N+1, crf.Stop)
	}
	return step
}

func (h *HMM) backtrack(t int, v lesson.View) lesson.Step {
	g, scale := h.AlgebraFor(v, chain.Weights)
	state, next := h.Viterbi().Path[t-1], h.Viterbi().Path[t]
	says := say.T("At time {1} the best path is in state {2}, whose arrow ψ points to state {3}. So that is its state at time {4}; nothing is computed again.",
		"最优路径在时刻 {1} 处于状态 {2}，它的箭头 ψ 指向状态 {3}，所以时刻 {4} 的状态就是 {3}，不需要再做任何计算。", say.N(t+1), h.Name(next), h.Name(state), say.N(t))
	if rival := h.LargerDelta(t, state); rival >= 0 {
		says = say.Sentences(says, say.T("State {1} has a larger δ here, but a worse way on.", "状态 {1} 在这里的 δ 更大，但它往后的路更差。", h.Name(rival)))
	}
	return lesson.Step{
		Title: say.T("backtrack · {1}", "回溯 · {1}", h.PositionTitle(t)), Cells: ws.Listed(ws.At("path", t)), Scale: scale,
		Figures: []lesson.Figure{h.DeltaTrellis(g, h.N, t, t, state)}, More: h.More(0, "iₜ* = ψₜ₊₁(iₜ₊₁*)"),
		Says: say.Sentences(says, h.SayTie(h.Viterbi().Psi(t+1, next))),
	}
}

func (h *HMM) bestPath(v lesson.View) lesson.Step {
	g, scale := h.AlgebraFor(v, chain.Weights)
	path := h.Viterbi().Path
	return lesson.Step{
		Title: say.T("the best path", "最优路径"), Cells: ws.Listed(ws.Named("path")), Scale: scale,
		Figures: []lesson.Figure{h.DeltaTrellis(g, h.N, 1, 1, path[0])}, More: append([]lesson.Figure{h.ranking(true)}, h.More(0)...),
		Says: say.T("The best path is I* = {1}. P* = {2} is its probability together with O; given O, its probability is P* / P(O|λ) = {3}.",
			"最优路径是 I* = {1}。P* = {2} 是它与 O 的联合概率；在给定 O 的条件下，它的概率是 P* / P(O|λ) = {3}。",
			v.Val(ws.Named("path")), v.Val(ws.Named("best")), v.Val(h.OnPath("P", path))),
	}
}
