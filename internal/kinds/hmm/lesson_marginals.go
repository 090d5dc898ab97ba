package hmm

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// marginalsLesson finds γ and the path that it suggests, then ξ, then the expected counts.
func (h *HMM) marginalsLesson() lesson.Lesson {
	verdict := sync.OnceValue(h.judgeApproximation)
	h.Model.Warm = append(h.Model.Warm, func() { verdict() }, func() { h.Sheet.Value(ws.Named("path")) })
	return lesson.Lesson{Name: "marginals", Title: say.T("γ and ξ", "γ 与 ξ"), Runs: []lesson.Run{
		{First: 1, Last: h.N, Step: h.gammaStep},
		lesson.Once(func(v lesson.View) lesson.Step { return h.approximationStep(verdict(), v) }),
		{First: 2, Last: h.N, Step: h.xiStep, Locate: lesson.PositionIn("P")},
		lesson.Once(h.visitsStep), lesson.Once(h.movesStep).Filling("moves", "departures"), lesson.Once(h.showsStep).Filling("shows"),
	}}
}

func (h *HMM) gammaStep(t int, v lesson.View) lesson.Step {
	cells := h.Column("P", t).Then(ws.Listed(ws.At("approx", t)))
	likeliest, i := h.Posterior.Likeliest(t), v.Among(cells.N)
	if i == h.M {
		i = likeliest[0]
	}
	return lesson.Step{
		Title: say.T("γ · {1}", "γ · {1}", h.PositionTitle(t)), Cells: cells, More: h.More(t, "γₜ(i) = αₜ(i) βₜ(i) / P(O|λ)"),
		Figures: []lesson.Figure{h.Trellis("P", 1, t, t, i), lesson.Table{
			Head: []say.Text{say.T("state", "状态"), v.Name(ws.At("alpha", t)), v.Name(ws.At("beta", t)), v.Name(ws.At("P", t))}, Rows: h.M, Row: i,
			At: func(i int) []lesson.Entry {
				gamma := h.Gamma(t, i)
				return []lesson.Entry{
					lesson.Label(h.Label(i)), lesson.Value(h.Node("alpha", t, i)), lesson.Value(h.Node("beta", t, i)), lesson.Value(gamma), {Cell: gamma, Bar: 1},
				}
			},
		}},
		Says: say.T("α × β is the probability of all of O with state {1} at time {2}. γ is its share of P(O|λ), so γ heeds later observations too. The likeliest state here: {3}.",
			"α × β 是整个 O 出现、且时刻 {2} 处于状态 {1} 的概率，它在 P(O|λ) 中所占的比例就是 γ，所以 γ 也用到了此后的观测。这里最可能的状态是 {3}。",
			h.Name(i), say.N(t), say.List(h.Names(likeliest))),
	}
}

// verdict is how the approximate path compares with the best.
type verdict struct {
	differs    int // at how many times
	impossible int // the first time in 1…T+1 whose step has probability 0, or 0
	asGood     bool
}

func (h *HMM) judgeApproximation() (v verdict) {
	path, best := h.approximation(), h.Viterbi().Path
	for t := h.N + 1; t >= 1; t-- {
		if crf.LabelAt(path, t) != crf.LabelAt(best, t) {
			v.differs++
		}
		if math.IsInf(h.Numbers.W(t, crf.LabelAt(path, t-1), crf.LabelAt(path, t)), -1) {
			v.impossible = t
		}
	}
	v.asGood = h.Numbers.Score(path) >= h.Numbers.Score(best)-crf.TieTolerance
	return v
}

func (h *HMM) approximationStep(verdict verdict, v lesson.View) lesson.Step {
	path, at := h.approximation(), min(max(verdict.impossible, 1), h.N)
	trellis := h.Trellis("P", 1, h.N, at, path[at-1])
	unmarked := trellis
	trellis.Path = func(t int) int { return path[t-1] }
	var outcome say.Text
	switch t := verdict.impossible; {
	case t > 0: // every state on the path has γ > 0, so only a move can be impossible
		outcome = say.T("But it moves {1} at time {2}, and {3} = 0: the path is impossible. Viterbi finds {4}.", "可是它在时刻 {2} 的转移是 {1}，而 {3} = 0：这条路径不可能发生。维特比算法得到的是 {4}。",
			say.S(h.Arrow(path[t-2], path[t-1])), say.N(t), v.Name(h.A(path[t-2], path[t-1])), v.Val(ws.Named("path")))
	case verdict.asGood:
		outcome = say.T("Here that is also a likeliest path, but it need not be: it can even take a move of probability 0.", "在这里它恰好也是最优路径，但一般不一定：它甚至可能含有概率为 0 的转移。")
	default:
		outcome = say.T("But it ignores how neighbours fit together: the likeliest path, {1}, differs at {2}.", "但它不考虑相邻状态是否搭配：最优路径 {1} 与它有 {2}不同。",
			v.Val(ws.Named("path")), say.Count(verdict.differs, "time", "times", "个时刻"))
	}
	return lesson.Step{
		Title: say.T("the approximate algorithm", "近似算法"), Cells: ws.Listed(ws.Named("approx")),
		Figures: []lesson.Figure{trellis}, Asking: []lesson.Figure{unmarked}, More: h.More(0, "approxₜ = argmaxᵢ γₜ(i)"),
		Says: say.Sentences(say.T("Taking the largest γ at each time gets the most states right on average.", "每个时刻都取 γ 最大的状态，平均而言猜对的状态最多。"), outcome),
	}
}

// xiStep fills ξₜ for the moves into time t+1.
func (h *HMM) xiStep(next int, v lesson.View) lesson.Step {
	t, pick := next-1, v.Among(h.M*h.M)
	i, j := pick/h.M, pick%h.M
	xi := func(i, j int) ws.ID { return h.Xi(t, i, j) }
	gamma := h.ColumnFigure("── Σⱼ ─▸", "γ"+say.Sub(t), i, func(i int) ws.ID { return h.Gamma(t, i) })
	return lesson.Step{
		Title: say.T("ξ · {1}", "ξ · {1}", h.PositionTitle(t)), Cells: h.StepCells("P", next),
		Figures: []lesson.Figure{lesson.Matrices{h.TableFigure("", "ξ"+say.Sub(t), h.Labels, i, j, xi), gamma}, h.ingredients(next, i, j)},
		More:    h.More(next, "ξₜ(i,j) = αₜ(i) aᵢⱼ bⱼ(oₜ₊₁) βₜ₊₁(j) / P(O|λ)"),
		Says: say.T("A path with the move {1} from time {2} has four parts: what came before (α), the move (a), the observation {3} (b) and what follows (β). Each row of ξ adds up to γ.",
			"从时刻 {2} 起发生转移 {1} 的路径分成四段：之前的部分（α）、这次转移（a）、观测 {3}（b）和之后的部分（β）。ξ 的每一行相加就是 γ。",
			say.S(h.Arrow(i, j)), say.N(t), h.symbol(h.O[t])),
	}
}

// counted returns the function that names an expected count by state.
func (h *HMM) counted(name string) func(i int) ws.ID {
	return func(i int) ws.ID { return ws.Named(name, h.Label(i)) }
}

func (h *HMM) visitsStep(v lesson.View) lesson.Step {
	i, visits := v.Among(h.M), h.counted("visits")
	totals := h.ColumnFigure("", "visits", i, visits)
	totals.RowNames = h.Labels.All
	return lesson.Step{
		Title: say.T("expected visits", "状态出现的期望"), Cells: ws.Cells{N: h.M, At: visits},
		Figures: []lesson.Figure{h.Trellis("P", 1, h.N, 1, i), lesson.Matrices{totals}}, More: h.More(0, "visits(i) = Σₜ γₜ(i)"),
		Says: say.T("Hidden states cannot be counted, but each time can count for as much as it is likely. Adding γ along its row, state {1} is expected {2} times out of {3}.",
			"隐藏的状态没法直接数，但每个时刻可以按它的概率计入。把 γ 沿一行相加可知，{3} 个时刻中状态 {1} 平均出现 {2} 次。", h.Name(i), v.Val(visits(i)), say.N(h.N)),
	}
}

// countsStep fills a table of expected counts, and then the sums of its rows.
func (h *HMM) countsStep(name string, columns *ws.Names, sums string, v lesson.View) (step lesson.Step, i, col int) {
	width, total := len(columns.All), h.counted(sums)
	cell := func(i, col int) ws.ID { return ws.Named(name, h.Label(i), columns.All[col]) }
	step.Cells = ws.Cells{N: h.M * width, At: func(k int) ws.ID { return cell(k/width, k%width) }}.Then(ws.Cells{N: h.M, At: total})
	pick := v.Among(step.Cells.N)
	if i, col = pick/width, pick%width; i >= h.M {
		i, col = pick-h.M*width, 0
	}
	step.Figures = []lesson.Figure{lesson.Matrices{h.TableFigure("", name, columns, i, col, cell), h.ColumnFigure("── Σ ─▸", sums, i, total)}}
	return step, i, col
}

func (h *HMM) movesStep(v lesson.View) lesson.Step {
	step, i, j := h.countsStep("moves", h.Labels, "departures", v)
	step.Title, step.More = say.T("expected moves", "转移的期望"), h.More(0, "moves(i,j) = Σₜ ξₜ(i,j)", "departures(i) = Σⱼ moves(i,j)")
	step.Says = say.T("Adding ξ over time, the move {1} is expected {2} times, out of {3} moves from state {4}. That leaves out the last time, from which there is no move. Baum–Welch estimates A from these.",
		"把 ξ 对时间求和可知，转移 {1} 平均发生 {2} 次，而由状态 {4} 出发的转移共 {3} 次（不含最后一个时刻，那之后没有转移）。Baum-Welch 算法就用它们来估计 A。",
		say.S(h.Arrow(i, j)), v.Val(ws.Named("moves", h.Label(i), h.Label(j))), v.Val(h.counted("departures")(i)), h.Name(i))
	return step
}

func (h *HMM) showsStep(v lesson.View) lesson.Step {
	step, j, k := h.countsStep("shows", h.Alphabet, "visits", v)
	step.Title, step.More = say.T("expected observations", "观测的期望"), h.More(0, "shows(j,k) = Σ γₜ(j),  oₜ = k")
	step.Says = say.T("Adding γ only over the times that show {1}, state {2} is expected to show it {3} times in its {4} visits. Baum–Welch estimates B from these.",
		"只对观测为 {1} 的时刻把 γ 相加可知，状态 {2} 平均出现 {4} 次，其中 {3} 次产生 {1}。Baum-Welch 算法就用它们来估计 B。",
		h.symbol(k), h.Name(j), v.Val(ws.Named("shows", h.Label(j), h.Alphabet.All[k])), v.Val(h.counted("visits")(j)))
	if !slices.Contains(h.O, k) {
		step.Says = say.T("{1} is not among the observations, so no state is expected to show it.", "观测序列里没有 {1}，所以任何状态产生它的期望次数都是 0。", h.symbol(k))
	}
	return step
}
