package learn

import (
	"math"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// lesson goes from a coin to counting, or to Baum–Welch's expected counts.
func (e *estimator) lesson() lesson.Lesson {
	runs := []lesson.Run{
		lesson.Once(e.coinStep).Explaining(e.coin, e.heads.ID(), e.tails.ID()),
		e.once(say.T("the data", "数据"), 0, e.dataStep, e.chosenMethod.ID(), e.iterations.ID(), e.smoothing.ID()),
	}
	tallies := cellSets(e.tallies)
	if e.counts() {
		return learnLesson(append(runs,
			e.once(say.T("counting", "计数"), 1, e.tallyStep, tallies...),
			e.once(say.T("from counts to probabilities", "由频数得到概率"), 1, e.estimateStep).Within(e.scope(1, nil)),
			e.once(say.T("the data again", "再看数据"), 1, e.fitStep, e.after.ID()),
		))
	}
	const wideArithmetic = 4 // how much more a pass costs than a CRF's
	count := e.stepped(wideArithmetic*e.work() + e.h.Entries.N)
	if count >= 0 {
		runs = append(runs, e.once(say.T("update 1 · E step", "第 1 次更新 · E 步"), 0, e.tallyStep, tallies...))
	}
	if count >= 1 {
		runs = append(runs,
			e.once(say.T("update 1 · the Q function", "第 1 次更新 · Q 函数"), 1, e.qStep, qID, qOldID),
			e.once(say.T("update 1 · M step", "第 1 次更新 · M 步"), 1, e.estimateStep).Within(e.scope(1, nil)),
			e.updateRun(2, count, e.updateStep, e.endStep, cellSets(e.h.Tables)...),
			e.once(say.T("update by update", "历次更新"), count, func(v lesson.View) lesson.Step { return e.historyStep(count, v) }),
		)
	}
	return learnLesson(append(runs, e.once(say.T("to the end", "学到最后"), lastUpdate, e.endStep, e.after.ID())))
}

// once is a single step that fills the given cells. It is pending until update k is made.
func (e *estimator) once(title say.Text, k int, build stepBuilder, fills ...ws.Set) lesson.Run {
	return lesson.Once(func(v lesson.View) lesson.Step {
		switch {
		case !e.trace().Ready(k):
			return waiting(title)
		case e.failure() != nil:
			return titled(title, e.cannotBeginStep(e.failure()))
		case k == 1 && e.reached(1) == 0: // the file's model has converged
			return lesson.Step{Title: title, Says: e.explain(e.trace().Ending(), 0)}
		}
		return titled(title, build(v))
	}).Explaining(fills...)
}

func (e *estimator) coinStep(v lesson.View) lesson.Step {
	const points = 101
	heads, tails := float64(e.heads.Value), float64(e.tails.Value)
	best := heads / (heads + tails)
	// Relative to the top, so that many tosses do not underflow.
	line := lesson.Series{N: points, Marked: 1 + int(math.Round(best*(points-1))), At: func(k int) (float64, float64) {
		p := float64(k) / (points - 1)
		return p, math.Exp(xLogY(heads, p) + xLogY(tails, 1-p) - xLogY(heads, best) - xLogY(tails, 1-best))
	}}
	formula := say.S("p" + say.Sup(e.heads.Value) + "(1−p)" + say.Sup(e.tails.Value))
	return lesson.Step{
		Title: say.T("a coin", "一枚硬币"), Cells: ws.Listed(e.coin, e.heads.ID(), e.tails.ID()), Knob: e.heads.ID(),
		Figures: []lesson.Figure{lesson.Curve{Title: say.T("{1}, as a share of its highest",
			"{1} 与其最大值之比", formula), XLabel: say.S("p"), Series: []lesson.Series{line}}},
		Says: e.sayCoin(v, formula),
	}
}

func (e *estimator) sayCoin(v lesson.View, formula say.Text) say.Text {
	return say.T(
		"A coin shows {1} heads and {2} tails. "+
			"If heads has the chance p, that has the likelihood {3}, which is highest at p = {4}: count, and divide. "+
			"Each row of an HMM is such a coin, with more sides.",
		"一枚硬币掷出 {1} 次正面、{2} 次反面。设正面的概率为 p，似然就是 {3}，它在 p = {4} 时最大：先数，再除。"+
			"HMM 的每一行参数都是这样一枚硬币，只是面数更多。",
		v.Val(e.heads.ID()), v.Val(e.tails.ID()), formula, v.Val(e.coin))
}

// xLogY is x ln y, with 0 ln 0 = 0.
func xLogY(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x * math.Log(y)
}

func (e *estimator) dataStep(v lesson.View) lesson.Step {
	ids := []ws.ID{e.chosenMethod.ID(), e.iterations.ID()}
	says := saysHidden
	if e.counts() {
		ids[1] = e.smoothing.ID()
		says = saysSupervised
	}
	step := lesson.Step{
		Cells: ws.Listed(ids...), Figures: []lesson.Figure{e.dataTable(0), e.settingsTable(ids, v.Among(len(ids)))}, Says: says,
	}
	if !e.counts() {
		step.Figures = append(step.Figures, e.matrices(lesson.View{}, e.h.Tables, 0))
	}
	return step
}

var saysHidden = say.T(
	"With the states hidden there is nothing to count. "+
		"Baum–Welch, an EM algorithm, lets the present model guess them, counts those guesses (E step), divides (M step), "+
		"and starts again.",
	"状态是隐藏的，没法直接数。Baum–Welch 算法（即 EM 算法）先用当前的模型推测状态，对推测结果计数（E 步），"+
		"再相除得到新的模型（M 步），如此反复。")

var saysSupervised = say.T(
	"Here the states y are known, so every start, move and observation can be counted, like tosses of a coin. This is supervised learning.",
	"这里状态 y 是已知的，每一次开始、转移和观测都可以像掷硬币那样数出来。这就是监督学习方法。")

func (e *estimator) tallyStep(v lesson.View) lesson.Step {
	step := lesson.Step{Cells: e.cells(e.tallies, 0), Figures: []lesson.Figure{e.matrices(v, e.tallies, 0)}}
	cell := e.cell(e.tallies, 0, e.focus(v))
	if e.counts() {
		step.More = []lesson.Figure{e.dataTable(0)}
		step.Says = say.T("Go through the data and make a mark for every start, move and observation. {1} is {2}: {3}.",
			"把数据过一遍，每一次开始、转移和观测各记一笔。{1} 是{2}：{3}。", v.Name(cell), v.Sheet.About(cell), v.Val(cell))
		return step
	}
	step.More = []lesson.Figure{
		lesson.Rule{"npi(i) = γ₁(i)", "nA(i,j) = Σₜ ξₜ(i,j)", "nB(j,k) = Σ γₜ(j), oₜ = k"}, e.matrices(v, e.h.Tables, 0),
	}
	step.Says = saysEStep
	return step
}

var saysEStep = say.T(
	"Forward–backward gives the chance γ of each state and ξ of each move at each time. "+
		"Adding them up counts every possible sequence of states in proportion to its probability, so the counts are fractions.",
	"前向-后向算法给出每个时刻各状态的概率 γ 和各转移的概率 ξ。"+
		"把它们加起来，就相当于把每个可能的状态序列按其概率计入，所以得到的计数不是整数。")

func (e *estimator) estimateStep(v lesson.View) lesson.Step {
	p := e.focus(v)
	step := lesson.Step{
		Cells: e.cells(e.h.Tables, 1), Figures: []lesson.Figure{e.matrices(v, e.h.Tables, 1)},
		More: []lesson.Figure{e.matrices(v, e.tallies, 0)},
		Says: say.Sentences(say.T("As with the coin, divide each count by the total of its row.",
			"和硬币一样，把每个计数除以它所在那一行的总和。"),
			e.sayEstimate(v, e.h.Tables[p.Part].At(p.Row, p.Col))),
	}
	if e.counts() {
		step.Knob = e.smoothing.ID()
	}
	if !e.smoothed() && e.isUnused(0, e.row(p)) {
		step.Note = say.T("The data never uses this row, so it stays as the file has it.", "数据从未用到这一行，所以它保持文件中的值。")
	}
	return step
}

func (e *estimator) sayEstimate(v lesson.View, entry ws.ID) say.Text {
	switch {
	case !e.counts():
		return say.Sentences(say.T("That makes Q as high as it can be, and takes {1} from {2} to {3}.",
			"这样 Q 就达到最大，{1} 从 {2} 变为 {3}。",
			v.Name(entry), v.Val(e.at(0, entry)), v.Val(e.at(1, entry))), e.likelihoodChange(1, v))
	case e.smoothed():
		return say.T("Smoothing first adds {1} to every count, so nothing is impossible just because the data lacks it.",
			"平滑先给每个计数加上 {1}，这样数据中没有的情形也不至于概率为 0。", v.Val(e.smoothing.ID()))
	}
	return say.T(
		"No other model makes the data likelier. But what the data lacks gets 0 and becomes impossible; smoothing guards against that.",
		"这就是极大似然估计。不过数据中没有的情形概率会是 0，成为不可能；平滑（smoothing）可以避免这一点。")
}

func (e *estimator) fitStep(lesson.View) lesson.Step {
	return lesson.Step{
		Cells: ws.Listed(e.after.ID()), Figures: []lesson.Figure{e.pathsTable(1, occurring(e.data), 0)},
		Says: say.Sentences(say.T(
			"Viterbi labels the data with the counted model. "+
				"Even here it may err: counting makes the data likely, and does not aim at right labels.",
			"用数出来的模型对数据做维特比标注。即使在训练数据上也可能出错：计数法追求的是似然最大，而不是标得最准。"), e.takeAlong()),
	}
}
