package hmm

import (
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
)

// viterbiRule is the book's Algorithm 10.5.
var viterbiRule = lesson.Rule{"δ₁(i) = πᵢ bᵢ(o₁)", "δₜ(i) = maxⱼ [ δₜ₋₁(j) aⱼᵢ ] bᵢ(oₜ)", "ψₜ(i) = argmaxⱼ [ δₜ₋₁(j) aⱼᵢ ]"}

// GlossDelta implements [chain.Commentary].
func (h notation) GlossDelta(g *chain.Algebra, t, i int, v lesson.View) chain.Gloss {
	from := 0
	if t > 1 {
		from = h.Viterbi().Psi(t, i)[0]
	}
	says := say.Sentences(h.sayDelta(g, t, i, v), inLogs(g, say.T("max stays max", "max 不变")))
	return chain.Gloss{Says: says, Figures: []lesson.Figure{h.ingredients(t, from, i)}, Rule: viterbiRule}
}

func (h notation) sayDelta(g *chain.Algebra, t, i int, v lesson.View) say.Text {
	if t == 1 {
		return say.T(
			"δₜ(i) is the probability of the single best path to state i at time t, with its observations. "+
				"At time 1 there is only one path to each state, so δ₁ is the same as α₁.",
			"δₜ(i) 是时刻 t 到达状态 i 的所有单条路径（连同其观测）中的最大概率。时刻 1 到每个状态只有一条路径，所以 δ₁ 与 α₁ 相同。")
	}
	winners := h.Viterbi().Psi(t, i)
	best := v.Eval(h.Arrival(g, g.Delta, t, winners[0], i))
	switch {
	case h.Sheet.Number(h.Emit.At(t, i)).IsZero():
		return say.T("State {1} never shows {2}, so no path passes through here.",
			"状态 {1} 不会产生 {2}，所以没有路径经过这里。", h.Name(i), h.seen(t))
	case !h.Reachable(t, i):
		return say.T("No state that is possible at time {1} moves to state {2}, so no path passes through here.",
			"时刻 {1} 可能的状态都不会转移到状态 {2}，所以没有路径经过这里。", say.N(t-1), h.Name(i))
	case len(winners) > 1:
		return say.T(
			"States {1} tie as the best way into state {2}, each with {3}. Either will do; ψ takes the first.",
			"进入状态 {2} 时，来自状态 {1} 的走法并列最优，都是 {3}。任选其一都可以，ψ 取第一个。",
			say.List(h.Names(winners)), h.Name(i), best)
	}
	return say.T(
		"Where α adds, δ keeps only the best way into state {1}: {2}, from state {3}, which ψ (←) records. "+
			"Showing {4} costs every way the same, so b plays no part in the choice.",
		"α 求和，δ 则只留下进入状态 {1} 的最优走法：来自状态 {3} 的 {2}，由 ψ（←）记下。"+
			"产生 {4} 的概率对各种走法都一样，所以 b 不影响选择。", h.Name(i), best, h.Name(winners[0]), h.seen(t))
}

// GlossLastLabel implements [chain.Commentary].
func (h notation) GlossLastLabel(g *chain.Algebra, i int, v lesson.View) chain.Gloss {
	largest := say.T("The largest δ in the last column", "最后一列中最大的 δ ")
	if h.ends() {
		largest = say.T("With each state's end counted, the largest value in the last column", "计入各状态的结束概率后，最后一列中的最大值")
	}
	return chain.Gloss{
		Title: say.T("the last state", "终止"),
		Rule:  viterbiRule,
		Says: say.T(
			"{1} is the best path's, {2}, so that path ends in state {3}. The arrows will tell how it got there.",
			"{1}是 {2}，它属于最优路径，所以最优路径的终点是状态 {3}。它是怎么走来的，顺着箭头往回找就知道了。",
			largest, v.Val(g.Best), h.Name(i)),
	}
}

// GlossBacktrack implements [chain.Commentary].
func (h notation) GlossBacktrack(t int) chain.Gloss {
	state, next := h.Viterbi().Path[t-1], h.Viterbi().Path[t]
	return chain.Gloss{
		Rule: lesson.Rule{"iₜ* = ψₜ₊₁(iₜ₊₁*)"},
		Says: say.T(
			"At time {1} the best path is in state {2}, whose arrow ψ points to state {3}. So that is its state at time {4}; "+
				"nothing is computed again.",
			"最优路径在时刻 {1} 处于状态 {2}，它的箭头 ψ 指向状态 {3}，所以时刻 {4} 的状态就是 {3}，不需要再做任何计算。",
			say.N(t+1), h.Name(next), h.Name(state), say.N(t)),
	}
}

// GlossBestPath implements [chain.Commentary].
func (h notation) GlossBestPath(_ *chain.Algebra, v lesson.View) chain.Gloss {
	says := say.T(
		"The best path is I* = {1}. P* = {2} is its probability together with O; given O, its probability is P* / P(O|λ) = {3}.",
		"最优路径是 I* = {1}。P* = {2} 是它与 O 的联合概率；在给定 O 的条件下，它的概率是 P* / P(O|λ) = {3}。",
		v.Val(h.BestPath.Whole()), v.Val(h.Weights.Best), v.Val(h.PathP.At(h.Viterbi().Path)))
	return chain.Gloss{Says: says}
}
