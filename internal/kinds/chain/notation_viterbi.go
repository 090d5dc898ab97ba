package chain

import (
	"slices"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func viterbiRule(g *Algebra) lesson.Rule {
	candidate := Either(g.Arithmetic, "δᵢ₋₁(a) × Mᵢ(a,b)", "δᵢ₋₁(a) + Wᵢ(a,b)")
	return lesson.Rule{"δᵢ(b) = maxₐ { " + candidate + " }", "ψᵢ(b) = argmaxₐ { " + candidate + " }"}
}

// GlossDelta implements [Commentary].
func (c MatrixNotation) GlossDelta(g *Algebra, i, y int, v lesson.View) Gloss {
	var figure lesson.Figure
	switch first := (Step{1, crf.Start, y}); {
	case i > 1:
		figure = c.candidateTable(g, i, y)
	case c.scoresByFeatures():
		figure = c.Features.firingTable(first)
	default:
		figure = c.matrixAround(g.Edge, first)
	}
	return Gloss{Says: c.sayDelta(g, i, y, v), Figures: []lesson.Figure{figure}, Rule: viterbiRule(g)}
}

// candidateTable shows every way into every label at position i: a column's winner is its δ, and the winner's row its ψ.
func (c MatrixNotation) candidateTable(g *Algebra, i, y int) lesson.Matrices {
	winners, from := map[int][]int{}, c.Viterbi().Psi(i, y)[0]
	candidates := lesson.Matrix{
		Sign: "=", Title: "δ " + g.Sign + " " + g.Edge.Name(), Rows: c.M, Cols: c.M, Row: from, Col: y,
		At: func(a, b int) lesson.Entry {
			if winners[b] == nil {
				winners[b] = c.Viterbi().Psi(i, b)
			}
			entry := lesson.Entry{Expr: c.Arrival(g, g.Delta, i, a, b)}
			if slices.Contains(winners[b], a) && c.Reachable(i, b) {
				entry.Tone = lesson.Chosen
			}
			return entry
		},
	}
	return lesson.Matrices{c.ColumnVector("", g.Delta, i-1, from), c.Matrix(g.Sign, g.Edge, i, from, y), c.Headed(candidates, i)}
}

func (c MatrixNotation) sayDelta(g *Algebra, i, y int, v lesson.View) say.Text {
	best := v.Val(g.Delta.At(i, y))
	if i == 1 {
		return say.T(
			"Viterbi keeps, for each label at each position, only the best path that reaches it; δ is that path's {1}. "+
				"At position 1 there is no choice yet: {2} is just the first step, {3}.",
			"维特比算法对每个位置的每个标记只保留到达它的最优路径，δ 就是这条路径的{1}。位置 1 还没有可选的：{2} 就是第一步的值 {3}。",
			g.noun(), v.Name(g.Delta.At(i, y)), best)
	}
	winners := c.Viterbi().Psi(i, y)
	switch {
	case !c.Reachable(i, y):
		return say.T("Every way into label {1} at {2} is forbidden, so no path goes on from here.",
			"进入{2} 标记 {1} 的每种走法都被禁止，所以没有路径从这里继续。", c.Name(y), c.Position(i))
	case len(winners) > 1:
		return say.T(
			"Labels {1} tie as the best way into label {2} at {3}, each with {4}. Either would do; ψ takes the first.",
			"进入{3} 标记 {2} 时，来自标记 {1} 的走法并列最优，都是 {4}。任选其一都可以，ψ 取第一个。",
			say.List(c.Names(winners)), c.Name(y), c.Position(i), best)
	case c.M == 1:
		return say.T("With one label there is nothing to choose: δ grows to {1}.", "只有一个标记，无从选择：δ 变为 {1}。", best)
	}
	second := v.Eval(c.Arrival(g, g.Delta, i, c.runnerUp(i, winners[0], y), y))
	return say.T(
		"The best way into label {1} at {2} comes from label {3}: {4} beats {5}. "+
			"Whatever follows treats both alike, so the loser can never catch up. δ keeps the winner, and ψ (←) where it came from.",
		"进入{2} 标记 {1} 的最优走法来自标记 {3}：{4} 大于 {5}。此后的路对两者完全一样，落后的永远追不上。"+
			"δ 记下最大值，ψ（←）记下它来自哪个标记。", c.Name(y), c.Position(i), c.Name(winners[0]), best, second)
}

// runnerUp returns the label, other than the winner, from which the best way into label y at position i comes.
func (c MatrixNotation) runnerUp(i, winner, y int) int {
	second := -1
	value := func(a int) float64 { return c.Viterbi().Delta(i-1, a) + c.Numbers.W(i, a, y) }
	for a := range c.M {
		if a != winner && (second < 0 || value(a) > value(second)) {
			second = a
		}
	}
	return second
}

// GlossLastLabel implements [Commentary].
func (c MatrixNotation) GlossLastLabel(g *Algebra, y int, v lesson.View) Gloss {
	largest := say.T("The largest δ in the last column", "最后一列中最大的 δ ")
	if c.Stops {
		largest = say.T("With the stop weights counted, the largest value in the last column", "计入结束权重后，最后一列中的最大值")
	}
	return Gloss{
		Title:   say.T("the last label", "终止"),
		Figures: []lesson.Figure{c.backtrackTable(c.N)},
		Rule:    viterbiRule(g),
		Says: say.T(
			"{1} is {2}, so that is the {3} of the best path, and it ends on label {4}. The arrows will tell how it got there.",
			"{1}是 {2}，这就是最优路径的{3}，它以标记 {4} 结尾。它是怎么走来的，顺着箭头往回找就知道了。",
			largest, v.Val(g.Best), g.noun(), c.Name(y)),
	}
}

// GlossBacktrack implements [Commentary].
func (c MatrixNotation) GlossBacktrack(i int) Gloss {
	y, next := c.Viterbi().Path[i-1], c.Viterbi().Path[i]
	return Gloss{
		Figures: []lesson.Figure{c.backtrackTable(i)},
		Rule:    lesson.Rule{"yᵢ* = ψᵢ₊₁(yᵢ₊₁*)"},
		Says: say.T(
			"The best path has label {1} at position {2}, and that node's arrow ψ points to label {3}. So the label at {4} is {3}; "+
				"nothing is computed again.",
			"最优路径在位置 {2} 取标记 {1}，这个结点的箭头 ψ 指向标记 {3}，所以{4} 的标记就是 {3}，不需要再做任何计算。",
			c.Name(next), say.N(i+1), c.Name(y), c.Position(i)),
	}
}

// backtrackTable lists the best path's labels in the order in which they are found, as far as position last.
func (c MatrixNotation) backtrackTable(last int) lesson.Table {
	return lesson.Table{
		Head: []say.Text{say.T("position", "位置"), say.T("read from", "依据"), say.T("label", "标记")}, Rows: c.N, Row: c.N - last,
		At: func(row int) []lesson.Entry {
			i, source := c.N-row, say.T("the last column's winner", "最后一列的最大者")
			if i < last {
				return []lesson.Entry{{Text: say.N(i)}, {}, {}}
			}
			if i < c.N {
				source = say.S(c.Sheet.Shown(c.Psi.At(i+1, c.Viterbi().Path[i])))
			}
			return []lesson.Entry{{Text: say.N(i)}, {Text: source}, lesson.Value(c.BestPath.At(i))}
		},
	}
}

// GlossBestPath implements [Commentary].
func (c MatrixNotation) GlossBestPath(g *Algebra, v lesson.View) Gloss {
	best := say.T("The best path is y* = {1}, with {2} {3} and probability {4}.", "最优路径是 y* = {1}，{2}为 {3}，条件概率为 {4}。",
		v.Val(c.BestPath.Whole()), g.noun(), v.Val(g.Best), v.Val(c.PathP.At(c.Viterbi().Path)))
	return Gloss{Says: say.Sentences(best, c.sayMarginalPath(v))}
}

// sayMarginalPath says so if each position's likeliest label makes a worse path than the best.
func (c MatrixNotation) sayMarginalPath(v lesson.View) say.Text {
	if c.N > spelledOut {
		return say.Text{}
	}
	path := c.Posterior.MarginalPath()
	if crf.AsGood(c.Numbers.Score(path), c.Viterbi().Score()) {
		return say.Text{}
	}
	return say.T(
		"Taking each position's likeliest label would give {1} instead, with probability {2}: "+
			"good labels one by one need not make a good path.",
		"若逐个位置取概率最大的标记，得到的却是 {1}，概率只有 {2}：每个标记都最好，连起来未必是最好的路径。",
		v.Show(ws.Path{Labels: c.Names(path)}), v.Val(c.PathP.At(path)))
}
