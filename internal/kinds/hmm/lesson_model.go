package hmm

import (
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// modelLesson shows what is hidden and what is seen, then each of the model's tables.
func (h *HMM) modelLesson() lesson.Lesson {
	return chain.ModelLesson(
		lesson.Once(h.overview),
		lesson.Once(h.initialStep),
		lesson.Once(h.transitionStep).Explaining(h.A, h.End),
		lesson.Once(h.observationStep).Explaining(h.B))
}

func (h *HMM) overview(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.S("λ = (A, B, π)"), Knob: h.X,
		Figures: []lesson.Figure{h.sketch(0, 0, false), h.Lambda(0, 0, 0)}, More: []lesson.Figure{jointRule},
		Says: say.T(
			"A chain of hidden states I, each one of {1}, shows the observations O, one from each state. Only O is seen. "+
				"Three tables make the model: π starts the chain, A moves it on, and B says what a state shows.",
			"隐藏的状态序列 I 在 {1} 中取值，每个状态产生一个观测，组成观测序列 O；我们只能看到 O。模型有三要素："+
				"π 决定从哪里开始，A 决定如何转移，B 决定每个状态产生什么观测。", say.List(h.Labels.All)),
	}
}

func (h *HMM) initialStep(v lesson.View) lesson.Step {
	i := v.Among(h.M)
	return lesson.Step{
		Title: say.T("initial probabilities π", "初始状态概率向量 π"), Cells: h.Pi.Cells(),
		Figures: []lesson.Figure{h.sketch(1, 1, false), h.Lambda(i, i, 0)}, More: []lesson.Figure{lesson.Rule{"πᵢ = P(i₁ = i)"}},
		Says: say.T("π says where the chain starts: in state {1} with probability {2}. It is used once, at time 1.",
			"π 说明链从哪里开始：初始处于状态 {1} 的概率是 {2}。它只在时刻 1 用一次。", h.Name(i), v.Val(h.Pi.Of(i))),
	}
}

func (h *HMM) transitionStep(v lesson.View) lesson.Step {
	cells := h.A.Cells()
	if h.ends() {
		cells = cells.Then(h.End.Cells())
	}
	focus := cells.At(v.Among(cells.N))
	move, isMove := h.A.Key(focus)
	says := h.sayMove(move, v)
	if !isMove {
		end, _ := h.End.Key(focus)
		move, says = ws.Entry{Row: end.Row, Col: end.Row}, h.sayEnd(end.Row, v)
	}
	return lesson.Step{
		Title: say.T("transition probabilities A", "状态转移概率矩阵 A"), Cells: cells, Says: say.Sentences(says, h.sayRowsWithEnd()),
		Figures: []lesson.Figure{h.sketch(2, h.N, false), h.Lambda(move.Row, move.Col, 0)},
		More:    []lesson.Figure{lesson.Rule{"aᵢⱼ = P(iₜ₊₁ = j | iₜ = i)"}},
	}
}

func (h *HMM) sayMove(e ws.Entry, v lesson.View) say.Text {
	return say.T(
		"A row of A is the state now and a column the state next: {1} moves to {2} with probability {3}. The same A serves every time.",
		"A 的行是当前状态，列是下一个状态：从 {1} 转移到 {2} 的概率是 {3}。所有时刻用的都是同一个 A。",
		h.Name(e.Row), h.Name(e.Col), v.Val(h.A.At(e.Row, e.Col)))
}

func (h *HMM) sayEnd(i int, v lesson.View) say.Text {
	return say.T("After state {1} the sequence ends with probability {2}.",
		"在状态 {1} 之后，序列以概率 {2} 结束。", h.Name(i), v.Val(h.End.Of(i)))
}

func (h *HMM) sayRowsWithEnd() say.Text {
	if !h.ends() {
		return say.Text{}
	}
	return say.T("Ending is one more way on, so a row of A makes 1 only together with its end.",
		"结束也是一种去向，所以 A 的一行要连同 end 才合计为 1。")
}

func (h *HMM) observationStep(v lesson.View) lesson.Step {
	cells := h.B.Cells()
	e := h.B.Entry(v.Among(cells.N))
	return lesson.Step{
		Title: say.T("observation probabilities B", "观测概率矩阵 B"), Cells: cells,
		Figures: []lesson.Figure{h.sketch(0, 0, true), h.Lambda(e.Row, e.Row, e.Col)},
		More:    []lesson.Figure{lesson.Rule{"bⱼ(k) = P(oₜ = k | iₜ = j)"}},
		Says: say.T(
			"A row of B is a state and a column a symbol: state {1} shows {2} with probability {3}. "+
				"The formulas write bⱼ(oₜ) for row j of whichever column was seen at time t.",
			"B 的行是状态，列是观测：状态 {1} 产生 {2} 的概率是 {3}。公式里的 bⱼ(oₜ)，就是时刻 t 所见观测那一列的第 j 行。",
			h.Name(e.Row), h.symbol(e.Col), v.Val(h.B.At(e.Row, e.Col))),
	}
}
