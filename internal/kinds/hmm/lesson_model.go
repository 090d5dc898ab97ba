package hmm

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// modelLesson shows what is hidden and what is seen, then each of the model's tables.
func (h *HMM) modelLesson() lesson.Lesson {
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: []lesson.Run{
		lesson.Once(h.overview), lesson.Once(h.initialStep), lesson.Once(h.transitionStep).Filling("A", "end"), lesson.Once(h.observationStep).Filling("B"),
	}}
}

// layers draws a row of states, linked in a chain up to time last, over a row of observations.
func (h *HMM) layers(length, t, last int, state, observation func(t int) lesson.Entry) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: length, Column: t, Labels: []string{"I", "", "O"}, Bare: true,
		Head: func(t int) (string, string) { heading, _ := h.Head(t); return heading, "" },
		Path: func(t int) int {
			if t > last {
				return -1
			}
			return 0
		},
		Node: func(t, row int) lesson.Entry {
			switch seen := observation(t); {
			case row == 0:
				return state(t)
			case row == 2:
				return seen
			case seen.Cell.IsZero() && seen.Text.IsZero():
				return lesson.Label(" ")
			}
			return lesson.Remark(say.S("↓"))
		},
	}
}

// sketch draws the hidden states over the observations. It lights the states at times first…last, and the observations if asked.
func (h *HMM) sketch(first, last int, observations bool) lesson.Trellis {
	lit := func(text string, on bool) lesson.Entry {
		if on {
			return lesson.Entry{Text: say.S(text), Tone: lesson.Lit}
		}
		return lesson.Label(text)
	}
	hidden := func(t int) lesson.Entry { return lit("( i"+say.Sub(t)+" )", t >= first && t <= last) }
	return h.layers(h.N, 1, h.N, hidden, func(t int) lesson.Entry { return lit(h.Words[t-1], observations) })
}

func (h *HMM) overview(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.S("λ = (A, B, π)"), Knob: ws.Named("x"),
		Figures: []lesson.Figure{h.sketch(0, 0, false), h.Lambda(0, 0, 0)},
		More:    []lesson.Figure{lesson.Rule{jointRule}},
		Says: say.T("A chain of hidden states I, each one of {1}, shows the observations O, one from each state. Only O is seen. Three tables make the model: π starts the chain, A moves it on, and B says what a state shows.",
			"隐藏的状态序列 I 在 {1} 中取值，每个状态产生一个观测，组成观测序列 O；我们只能看到 O。模型有三要素：π 决定从哪里开始，A 决定如何转移，B 决定每个状态产生什么观测。", say.List(h.Labels.All)),
	}
}

func (h *HMM) initialStep(v lesson.View) lesson.Step {
	i := v.Among(h.M)
	return lesson.Step{
		Title: say.T("initial probabilities π", "初始状态概率向量 π"), Cells: ws.Cells{N: h.M, At: h.Pi},
		Figures: []lesson.Figure{h.sketch(1, 1, false), h.Lambda(i, i, 0)}, More: []lesson.Figure{lesson.Rule{"πᵢ = P(i₁ = i)"}},
		Says: say.T("π says where the chain starts: in state {1} with probability {2}. It is used once, at time 1.",
			"π 说明链从哪里开始：初始处于状态 {1} 的概率是 {2}。它只在时刻 1 用一次。", h.Name(i), v.Val(h.Pi(i))),
	}
}

func (h *HMM) transitionStep(v lesson.View) lesson.Step {
	cells := ws.Cells{N: h.M * h.M, At: func(k int) ws.ID { return h.A(k/h.M, k%h.M) }}
	if h.ends() {
		cells = cells.Then(ws.Cells{N: h.M, At: h.End})
	}
	pick := v.Among(cells.N)
	i, j := pick/h.M, pick%h.M
	var says say.Text
	if i < h.M {
		says = say.T("A row of A is the state now and a column the state next: {1} moves to {2} with probability {3}. The same A serves every time.",
			"A 的行是当前状态，列是下一个状态：从 {1} 转移到 {2} 的概率是 {3}。所有时刻用的都是同一个 A。", h.Name(i), h.Name(j), v.Val(h.A(i, j)))
	} else {
		i, says = j, say.T("After state {1} the sequence ends with probability {2}.", "在状态 {1} 之后，序列以概率 {2} 结束。", h.Name(j), v.Val(h.End(j)))
	}
	if h.ends() {
		says = say.Sentences(says, say.T("Ending is one more way on, so a row of A makes 1 only together with its end.", "结束也是一种去向，所以 A 的一行要连同 end 才合计为 1。"))
	}
	return lesson.Step{
		Title: say.T("transition probabilities A", "状态转移概率矩阵 A"), Cells: cells, Says: says,
		Figures: []lesson.Figure{h.sketch(2, h.N, false), h.Lambda(i, j, 0)}, More: []lesson.Figure{lesson.Rule{"aᵢⱼ = P(iₜ₊₁ = j | iₜ = i)"}},
	}
}

func (h *HMM) observationStep(v lesson.View) lesson.Step {
	m := len(h.Alphabet.All)
	pick := v.Among(h.M * m)
	j, k := pick/m, pick%m
	return lesson.Step{
		Title: say.T("observation probabilities B", "观测概率矩阵 B"), Cells: ws.Cells{N: h.M * m, At: func(k int) ws.ID { return h.B(k/m, k%m) }},
		Figures: []lesson.Figure{h.sketch(0, 0, true), h.Lambda(j, j, k)}, More: []lesson.Figure{lesson.Rule{"bⱼ(k) = P(oₜ = k | iₜ = j)"}},
		Says: say.T("A row of B is a state and a column a symbol: state {1} shows {2} with probability {3}. The formulas write bⱼ(oₜ) for row j of whichever column was seen at time t.",
			"B 的行是状态，列是观测：状态 {1} 产生 {2} 的概率是 {3}。公式里的 bⱼ(oₜ)，就是时刻 t 所见观测那一列的第 j 行。", h.Name(j), h.symbol(k), v.Val(h.B(j, k))),
	}
}
