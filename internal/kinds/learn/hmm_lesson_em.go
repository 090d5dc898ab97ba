package learn

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (e *estimator) qStep(v lesson.View) lesson.Step {
	before, after := e.trace().At(0), e.trace().At(1)
	old, best := before.counts.Q(before.params), before.counts.Q(after.params)
	parts := [][2]float64{{old.Pi, best.Pi}, {old.A + old.End, best.A + best.End}, {old.B, best.B}}
	names := heads(say.T("starts", "初始状态"), say.T("moves", "状态转移"), say.T("observations", "观测"))
	cells := []ws.ID{e.at(1, qOldID), e.at(1, qID)}
	return lesson.Step{
		Cells: ws.Listed(cells...),
		Figures: []lesson.Figure{lesson.Table{
			Head: heads(say.T("part of Q", "Q 的各部分"), say.T("old model", "原模型"), say.T("at its highest", "最大值")),
			Rows: len(parts),
			At: func(row int) []lesson.Entry {
				return []lesson.Entry{{Text: names[row]}, number(parts[row][0]), number(parts[row][1])}
			},
			Foot: []lesson.Entry{lesson.Label("Q"), lesson.Value(cells[0]), lesson.Value(cells[1])},
		}, lesson.Rule{"Q(λ) = Σ P(I|O,λold) ln P(O,I|λ) = Σ count × ln entry"}},
		Says: say.T(
			"Q is the log-likelihood that the data would have if the expected counts were real. "+
				"It falls apart into one coin for each row. Raising Q by {1} raises the true log-likelihood at least as much: here by {2}.",
			"Q 函数就是把期望计数当作真实频数时的对数似然，它分解成每行一枚“硬币”。"+
				"Q 增加 {1}，真正的对数似然至少增加这么多：这里增加了 {2}。",
			show(v, best.Sum()-old.Sum()), show(v, after.loglik-before.loglik)),
	}
}

// likelihood returns the cell that is followed through the updates: P(O|λ) of a lone sequence, or else the log-likelihood.
func (e *estimator) likelihood(k int) ws.ID {
	if items := occurring(e.data); len(items) == 1 {
		return e.root.Z.In(e.scope(k, items[0]))
	}
	return e.at(k, loglikID)
}

func (e *estimator) likelihoodChange(k int, v lesson.View) say.Text {
	what := say.T("The log-likelihood", "对数似然")
	if e.root.Z.Contains(e.likelihood(k)) {
		what = say.T("P(O|λ)", "P(O|λ) ")
	}
	return say.T("{1} goes from {2} to {3}.", "{1}从 {2} 变为 {3}。", what, v.Val(e.likelihood(k-1)), v.Val(e.likelihood(k)))
}

func (e *estimator) updateStep(k int, v lesson.View) lesson.Step {
	tallies := e.matrices(v, e.tallies, k-1)
	return lesson.Step{
		Cells: e.cells(e.h.Tables, k), Figures: []lesson.Figure{e.pickedMatrices(v, k), e.curve(k)}, Abreast: e.h.M <= 3,
		Asking: []lesson.Figure{tallies},
		More:   []lesson.Figure{e.matrices(v, e.h.Tables, k), tallies, e.pathsTable(k, occurring(e.data), 0)},
		Says: say.Sentences(say.T("Count again under the new model (E step), and divide again (M step).",
			"用新模型再计数（E 步），再相除（M 步）。"), e.likelihoodChange(k, v)),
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
	rows := e.reached(count) + 1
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
		"Once every row sums to 1, no update can lower the likelihood. "+
			"A probability that has reached 0 is never counted again, so it stays 0.",
		"只要每一行之和为 1，任何一次更新都不会使似然下降。概率一旦为 0 就不会再被计入，于是永远是 0。")}
}

func (e *estimator) endStep(lesson.View) lesson.Step {
	n, end := e.finalUpdate(), e.trace().Ending()
	step := lesson.Step{
		Cells: ws.Listed(e.after.ID()), Figures: []lesson.Figure{e.matrices(lesson.View{}, e.h.Tables, n)},
		More: []lesson.Figure{e.pathsTable(n, occurring(e.data), 0)}, Says: say.Sentences(e.explain(end, n), e.takeAlong()),
	}
	if n > 0 {
		step.More = append(step.More, e.curve(n))
	}
	return step
}
