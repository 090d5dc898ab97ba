package learn

import (
	"math"
	"slices"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// lesson goes from a coin to counting, or to Baum–Welch's expected counts.
func (e *estimator) lesson() lesson.Lesson {
	coin := lesson.Once(e.coinStep).Filling("coin", "heads", "tails")
	runs := []lesson.Run{coin, e.once(say.T("the data", "数据"), 0, e.dataStep, "method", "iterations", "smoothing")}
	tallies := []string{"npi", "nA", "nB", "nend"}
	if e.counts() {
		return learnLesson(append(runs,
			e.once(say.T("counting", "计数"), 1, e.tallyStep, tallies...),
			e.once(say.T("from counts to probabilities", "由频数得到概率"), 1, e.estimateStep, tableNames...),
			e.once(say.T("the data again", "再看数据"), 1, e.fitStep, "after"),
		))
	}
	const wideArithmetic = 4 // how much more a pass costs than a CRF's
	count := stepped(&e.course, e.trace, wideArithmetic*e.work()+e.h.Entries.N)
	if count >= 0 {
		runs = append(runs, e.once(say.T("update 1 · E step", "第 1 次更新 · E 步"), 0, e.tallyStep, tallies...))
	}
	if count >= 1 {
		runs = append(runs,
			e.once(say.T("update 1 · the Q function", "第 1 次更新 · Q 函数"), 1, e.qStep, "Q", "Qold"),
			e.once(say.T("update 1 · M step", "第 1 次更新 · M 步"), 1, e.estimateStep, tableNames...),
			updateRun(2, count, e.trace, e.updateStep, e.endStep, tableNames...),
			e.once(say.T("update by update", "历次更新"), count, func(v lesson.View) lesson.Step { return e.historyStep(count, v) }),
		)
	}
	return learnLesson(append(runs, e.once(say.T("to the end", "学到最后"), lastUpdate, e.endStep, "after")))
}

// once is a single step that needs the updates up to k, and fills cells of the given families.
func (e *estimator) once(title say.Text, k int, build func(lesson.View) lesson.Step, families ...string) lesson.Run {
	run := lesson.Once(func(v lesson.View) lesson.Step {
		var step lesson.Step
		switch {
		case !e.trace().Ready(k):
			return waiting(title)
		case e.failure() != nil:
			step = e.cannotBeginStep(e.failure())
		case k == 1 && len(e.trace().UpTo(1)) == 1: // the file's model has converged
			step = lesson.Step{Says: e.explain(e.trace().Ending(), 0)}
		default:
			step = build(v)
		}
		step.Title = title
		return step
	})
	run.Locate = func(id ws.ID) int {
		if slices.Contains(tableNames, id.Name) && id.Scope != "1" {
			return -1
		}
		return filling(func() { e.trace().UpTo(k) }, families...)(id)
	}
	return run
}

func (e *estimator) coinStep(v lesson.View) lesson.Step {
	const points = 101
	heads, tails := e.knobs.amount(headsID), e.knobs.amount(tailsID)
	best := heads / (heads + tails)
	// Relative to the top, so that many tosses do not underflow.
	line := lesson.Series{N: points, Marked: 1 + int(math.Round(best*(points-1))), At: func(k int) (float64, float64) {
		p := float64(k) / (points - 1)
		return p, math.Exp(xLogY(heads, p) + xLogY(tails, 1-p) - xLogY(heads, best) - xLogY(tails, 1-best))
	}}
	formula := say.S("p" + say.Sup(int(heads)) + "(1−p)" + say.Sup(int(tails)))
	return lesson.Step{
		Title: say.T("a coin", "一枚硬币"), Cells: ws.Listed(coinID, headsID, tailsID), Knob: headsID,
		Figures: []lesson.Figure{lesson.Curve{Title: say.T("{1}, as a share of its highest", "{1} 与其最大值之比", formula), XLabel: say.S("p"), Series: []lesson.Series{line}}},
		Says: say.T("A coin shows {1} heads and {2} tails. If heads has the chance p, that has the likelihood {3}, which is highest at p = {4}: count, and divide. Each row of an HMM is such a coin, with more sides.",
			"一枚硬币掷出 {1} 次正面、{2} 次反面。设正面的概率为 p，似然就是 {3}，它在 p = {4} 时最大：先数，再除。HMM 的每一行参数都是这样一枚硬币，只是面数更多。",
			v.Val(headsID), v.Val(tailsID), formula, v.Val(coinID)),
	}
}

// xLogY is x ln y, with 0 ln 0 = 0.
func xLogY(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x * math.Log(y)
}

func (e *estimator) dataStep(v lesson.View) lesson.Step {
	ids := []ws.ID{methodID, iterationsID}
	says := say.T("With the states hidden there is nothing to count. Baum–Welch, an EM algorithm, lets the present model guess them, counts those guesses (E step), divides (M step), and starts again.",
		"状态是隐藏的，没法直接数。Baum–Welch 算法（即 EM 算法）先用当前的模型推测状态，对推测结果计数（E 步），再相除得到新的模型（M 步），如此反复。")
	if e.counts() {
		ids[1] = smoothingID
		says = say.T("Here the states y are known, so every start, move and observation can be counted, like tosses of a coin. This is supervised learning.",
			"这里状态 y 是已知的，每一次开始、转移和观测都可以像掷硬币那样数出来。这就是监督学习方法。")
	}
	step := lesson.Step{Cells: ws.Listed(ids...), Figures: []lesson.Figure{e.dataTable(0), e.settingsTable(ids, v.Among(len(ids)))}, Says: says}
	if !e.counts() {
		step.Figures = append(step.Figures, e.tables(lesson.View{}, "", e.after(0)))
	}
	return step
}

// entries lists the cells that each entry of the model has, from the first move that is used, which tells more than π.
func (e *estimator) entries(cell func(entry ws.ID) ws.ID) ws.Cells {
	all, first := e.h.Entries, e.h.M
	for first < 2*e.h.M-1 && e.used(0, all.At(first)) == 0 {
		first++
	}
	return ws.Cells{N: all.N, At: func(j int) ws.ID { return cell(all.At((j + first) % all.N)) }}
}

func (e *estimator) focus(v lesson.View) ws.ID {
	return e.entries(func(entry ws.ID) ws.ID { return entry }).At(v.Among(e.h.Entries.N))
}

// tables draws a cell for each entry, laid out as the model is, with the picked one in view.
func (e *estimator) tables(v lesson.View, prefix string, cell func(entry ws.ID) ws.ID) lesson.Matrices {
	focus := e.focus(v)
	i, col := e.place(focus)
	tables := e.h.Lambda(i, i, 0)
	for t := range tables {
		at := tables[t].At
		if tables[t].Title == focus.Name {
			tables[t].Col = col
		}
		if prefix != "" {
			tables[t].Title = prefix + at(0, 0).Cell.Name
		}
		tables[t].At = func(row, col int) lesson.Entry { return lesson.Value(cell(at(row, col).Cell)) }
	}
	return tables
}

func (e *estimator) after(k int) func(ws.ID) ws.ID {
	return func(entry ws.ID) ws.ID { return e.at(k, entry) }
}

func (e *estimator) talliesAfter(k int) func(ws.ID) ws.ID {
	return func(entry ws.ID) ws.ID { return e.at(k, tally(entry)) }
}

func (e *estimator) tallyStep(v lesson.View) lesson.Step {
	step := lesson.Step{Cells: e.entries(e.talliesAfter(0)), Figures: []lesson.Figure{e.tables(v, "n", e.talliesAfter(0))}}
	cell := e.talliesAfter(0)(e.focus(v))
	if e.counts() {
		step.More = []lesson.Figure{e.dataTable(0)}
		step.Says = say.T("Go through the data and make a mark for every start, move and observation. {1} is {2}: {3}.",
			"把数据过一遍，每一次开始、转移和观测各记一笔。{1} 是{2}：{3}。", v.Name(cell), v.Sheet.About(cell), v.Val(cell))
		return step
	}
	step.More = []lesson.Figure{lesson.Rule{"npi(i) = γ₁(i)", "nA(i,j) = Σₜ ξₜ(i,j)", "nB(j,k) = Σ γₜ(j), oₜ = k"}, e.tables(v, "", e.after(0))}
	step.Says = say.T("Forward–backward gives the chance γ of each state and ξ of each move at each time. Adding them up counts every possible sequence of states in proportion to its probability, so the counts are fractions.",
		"前向-后向算法给出每个时刻各状态的概率 γ 和各转移的概率 ξ。把它们加起来，就相当于把每个可能的状态序列按其概率计入，所以得到的计数不是整数。")
	return step
}

func (e *estimator) qStep(v lesson.View) lesson.Step {
	before, after := e.trace().At(0), e.trace().At(1)
	old, best := before.counts.Q(before.params), before.counts.Q(after.params)
	parts := [][2]float64{{old.Pi, best.Pi}, {old.A + old.End, best.A + best.End}, {old.B, best.B}}
	names := heads(say.T("starts", "初始状态"), say.T("moves", "状态转移"), say.T("observations", "观测"))
	cells := []ws.ID{e.at(1, qOldID), e.at(1, qID)}
	return lesson.Step{
		Cells: ws.Listed(cells...),
		Figures: []lesson.Figure{lesson.Table{
			Head: heads(say.T("part of Q", "Q 的各部分"), say.T("old model", "原模型"), say.T("at its highest", "最大值")), Rows: len(parts),
			At: func(row int) []lesson.Entry {
				return []lesson.Entry{{Text: names[row]}, number(parts[row][0]), number(parts[row][1])}
			},
			Foot: []lesson.Entry{lesson.Label("Q"), lesson.Value(cells[0]), lesson.Value(cells[1])},
		}, lesson.Rule{"Q(λ) = Σ P(I|O,λold) ln P(O,I|λ) = Σ count × ln entry"}},
		Says: say.T("Q is the log-likelihood that the data would have if the expected counts were real. It falls apart into one coin for each row. Raising Q by {1} raises the true log-likelihood at least as much: here by {2}.",
			"Q 函数就是把期望计数当作真实频数时的对数似然，它分解成每行一枚“硬币”。Q 增加 {1}，真正的对数似然至少增加这么多：这里增加了 {2}。",
			show(v, best.Sum()-old.Sum()), show(v, after.loglik-before.loglik)),
	}
}

func (e *estimator) estimateStep(v lesson.View) lesson.Step {
	entry := e.focus(v)
	step := lesson.Step{
		Cells: e.entries(e.after(1)), Figures: []lesson.Figure{e.tables(v, "", e.after(1))}, More: []lesson.Figure{e.tables(v, "n", e.talliesAfter(0))},
		Says: say.T("As with the coin, divide each count by the total of its row.", "和硬币一样，把每个计数除以它所在那一行的总和。"),
	}
	switch {
	case !e.counts():
		step.Says = say.Sentences(step.Says, say.T("That makes Q as high as it can be, and takes {1} from {2} to {3}.", "这样 Q 就达到最大，{1} 从 {2} 变为 {3}。",
			v.Name(entry), v.Val(e.at(0, entry)), v.Val(e.at(1, entry))), e.likelihoodChange(1, v))
	case e.smoothed():
		step.Knob = smoothingID
		step.Says = say.Sentences(step.Says, say.T("Smoothing first adds {1} to every count, so nothing is impossible just because the data lacks it.",
			"平滑先给每个计数加上 {1}，这样数据中没有的情形也不至于概率为 0。", v.Val(smoothingID)))
	default:
		step.Knob = smoothingID
		step.Says = say.Sentences(step.Says, say.T("No other model makes the data likelier. But what the data lacks gets 0 and becomes impossible; smoothing guards against that.",
			"这就是极大似然估计。不过数据中没有的情形概率会是 0，成为不可能；平滑（smoothing）可以避免这一点。"))
	}
	if !e.smoothed() && e.rowUnused(0, entry) {
		step.Note = say.T("The data never uses this row, so it stays as the file has it.", "数据从未用到这一行，所以它保持文件中的值。")
	}
	return step
}

// likelihood returns the cell that is followed through the updates: P(O|λ) of a lone sequence, or else the log-likelihood.
func (e *estimator) likelihood(k int) ws.ID {
	if items := occurring(e.data); len(items) == 1 {
		return ws.Named("Z").In(e.scope(k, items[0]))
	}
	return e.at(k, loglikID)
}

func (e *estimator) likelihoodChange(k int, v lesson.View) say.Text {
	what := say.T("The log-likelihood", "对数似然")
	if e.likelihood(k).Name == "Z" {
		what = say.T("P(O|λ)", "P(O|λ) ")
	}
	return say.T("{1} goes from {2} to {3}.", "{1}从 {2} 变为 {3}。", what, v.Val(e.likelihood(k-1)), v.Val(e.likelihood(k)))
}

func (e *estimator) curve(k int) lesson.Curve {
	return progressCurve(say.T("log-likelihood", "对数似然"), k, func(k int) float64 { return e.trace().At(k).loglik })
}

func (e *estimator) updateStep(k int, v lesson.View) lesson.Step {
	tables, focus := e.tables(v, "", e.after(k)), e.focus(v).Name
	small := max(e.h.M, len(e.h.Alphabet.All)) <= 3 // so that a second table fits beside the curve
	var picked lesson.Matrices
	for _, table := range tables {
		if name := table.At(0, 0).Cell.Name; name == focus || (small && (name == "B" || (name == "A" && focus == "B"))) {
			table.RowNames = e.labels.All
			picked = append(picked, table)
		}
	}
	return lesson.Step{
		Cells: e.entries(e.after(k)), Figures: []lesson.Figure{picked, e.curve(k)}, Abreast: e.h.M <= 3, Asking: []lesson.Figure{e.tables(v, "n", e.talliesAfter(k-1))},
		More: []lesson.Figure{tables, e.tables(v, "n", e.talliesAfter(k-1)), e.pathsTable(k, occurring(e.data), 0)},
		Says: say.Sentences(say.T("Count again under the new model (E step), and divide again (M step).", "用新模型再计数（E 步），再相除（M 步）。"), e.likelihoodChange(k, v)),
	}
}

// historyStep lists the likelihood and the first state's probabilities after each update.
func (e *estimator) historyStep(count int, v lesson.View) lesson.Step {
	const moves, symbols = 2, 3
	var shown []ws.ID
	for j := range min(moves, e.h.M) {
		shown = append(shown, e.h.A.At(0, j))
	}
	for symbol := range min(symbols, len(e.h.Alphabet.All)) {
		shown = append(shown, e.h.B.At(0, symbol))
	}
	rows := len(e.trace().UpTo(count))
	table := lesson.Table{Head: heads(say.T("after", "更新"), v.Name(e.likelihood(0).In(""))), Rows: rows, At: func(k int) []lesson.Entry {
		entries := []lesson.Entry{lesson.Remark(say.N(k)), lesson.Value(e.likelihood(k))}
		for _, entry := range shown {
			entries = append(entries, lesson.Value(e.at(k, entry)))
		}
		return entries
	}}
	for _, entry := range shown {
		table.Head = append(table.Head, v.Name(entry))
	}
	return lesson.Step{Figures: []lesson.Figure{table}, More: []lesson.Figure{e.curve(rows - 1)}, Says: say.T(
		"Once every row sums to 1, no update can lower the likelihood. A probability that has reached 0 is never counted again, so it stays 0.",
		"只要每一行之和为 1，任何一次更新都不会使似然下降。概率一旦为 0 就不会再被计入，于是永远是 0。")}
}

func (e *estimator) endStep(lesson.View) lesson.Step {
	n, end := lastOf(e.trace()), e.trace().Ending()
	step := lesson.Step{
		Cells: ws.Listed(afterID), Figures: []lesson.Figure{e.tables(lesson.View{}, "", e.after(n))},
		More: []lesson.Figure{e.pathsTable(n, occurring(e.data), 0)}, Says: say.Sentences(e.explain(end, n), e.takeAlong()),
	}
	if n > 0 {
		step.More = append(step.More, e.curve(n))
	}
	return step
}

func (e *estimator) fitStep(lesson.View) lesson.Step {
	return lesson.Step{
		Cells: ws.Listed(afterID), Figures: []lesson.Figure{e.pathsTable(1, occurring(e.data), 0)},
		Says: say.Sentences(say.T("Viterbi labels the data with the counted model. Even here it may err: counting makes the data likely, and does not aim at right labels.",
			"用数出来的模型对数据做维特比标注。即使在训练数据上也可能出错：计数法追求的是似然最大，而不是标得最准。"), e.takeAlong()),
	}
}
