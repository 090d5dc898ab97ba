package chain

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// ViterbiLesson fills δ and ψ, picks the last label, backtracks, and lights the best path.
func (c *Chain) ViterbiLesson() lesson.Lesson {
	runs := []lesson.Run{
		{First: 1, Last: c.N, Step: c.deltaStep},
		lesson.Once(c.lastLabel),
		{First: 1, Last: c.N - 1, Backwards: true, Step: c.backtrack},
		lesson.Once(c.bestPath),
	}
	if c.Symbols != nil {
		runs = []lesson.Run{lesson.Once(func(lesson.View) lesson.Step {
			return lesson.Step{
				Title: say.T("needs numbers", "需要数值"), Figures: []lesson.Figure{c.RankingTable(false)}, More: c.More(0),
				Says: say.T("Viterbi keeps the larger of two paths, and symbols cannot be compared. Give every symbol a value, by editing or with --set NAME=VALUE, and this lesson fills in.",
					"维特比算法要在路径之间取较大者，而符号无法比较大小。通过修改或 --set 名字=数值 给每个符号赋值后，这一课就会展开。"),
			}
		})}
	}
	return lesson.Lesson{Name: "viterbi", Title: say.T("Viterbi", "维特比"), Runs: runs}
}

func viterbiRule(g Algebra) []string {
	candidate := g.rule("δᵢ₋₁(a) × Mᵢ(a,b)", "δᵢ₋₁(a) + Wᵢ(a,b)")
	return []string{"δᵢ(b) = maxₐ { " + candidate + " }", "ψᵢ(b) = argmaxₐ { " + candidate + " }"}
}

// Reachable reports whether any path gets to label y at position i.
func (c *Chain) Reachable(i, y int) bool { return !math.IsInf(c.Viterbi().Delta(i, y), -1) }

// DeltaTrellis shows δ and ψ up to position last, with the best path lit from position lit on.
func (c *Chain) DeltaTrellis(g Algebra, last, lit, i, y int) lesson.Trellis {
	trellis := c.Trellis(c.InAlgebra(g, "delta"), 1, last, i, y)
	trellis.Back = func(i, y int) ws.ID {
		if i == 1 || i > last || !c.Reachable(i, y) {
			return ws.ID{}
		}
		return c.Node("psi", i, y)
	}
	if lit <= c.N {
		trellis.Path = func(i int) int {
			if i < lit {
				return -1
			}
			return c.Viterbi().Path[i-1]
		}
	}
	return trellis
}

// candidateTable shows every way into every label at position i: a column's winner is its δ, and the winner's row its ψ.
func (c *Chain) candidateTable(g Algebra, i, b int) lesson.Matrices {
	winners := map[int][]int{}
	candidates := lesson.Matrix{
		Sign: "=", Title: "δ " + g.Sign + " " + g.Edge, Rows: c.M, Cols: c.M, Col: b, Row: c.Viterbi().Psi(i, b)[0],
		At: func(a, b int) lesson.Entry {
			if winners[b] == nil {
				winners[b] = c.Viterbi().Psi(i, b)
			}
			if slices.Contains(winners[b], a) && c.Reachable(i, b) {
				return lesson.Entry{Expr: c.candidate(g, i, a, b), Tone: lesson.Chosen}
			}
			return lesson.Entry{Expr: c.candidate(g, i, a, b)}
		},
	}
	previous := c.ColumnVector("", c.InAlgebra(g, "delta"), i-1, candidates.Row)
	return lesson.Matrices{previous, c.Matrix(g.Sign, g.Edge, i, candidates.Row, b), c.Headed(candidates, i)}
}

func (c *Chain) deltaStep(i int, v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, c.Native())
	delta := c.InAlgebra(g, "delta")
	step := lesson.Step{Title: c.PositionTitle(i), Cells: c.Column(delta, i), Scale: scale, More: c.More(i, viterbiRule(g)...)}
	if i > 1 {
		step.Cells = step.Cells.Then(c.Column("psi", i))
	}
	pick := v.Among(step.Cells.N)
	b := pick % c.M
	trellis := c.DeltaTrellis(g, i, c.N+1, i, b)
	if i == 1 {
		step.Figures = []lesson.Figure{trellis, lesson.Matrices{c.Headed(c.Matrix("", g.Edge, 1, crf.Start, b), 1)}}
		if c.Features != nil && !c.Multiplies {
			step.Figures[1] = c.Features.firingTable(1, crf.Start, b)
		}
		step.Says = say.T("Viterbi keeps, for each label at each position, only the best path that reaches it; δ is that path's {1}. At position 1 there is no choice yet: {2} is just the first step, {3}.",
			"维特比算法对每个位置的每个标记只保留到达它的最优路径，δ 就是这条路径的{1}。位置 1 还没有可选的：{2} 就是第一步的值 {3}。",
			g.noun(), v.Name(c.Node(delta, 1, b)), v.Val(c.Node(delta, 1, b)))
		return step
	}
	winners := c.Viterbi().Psi(i, b)
	trellis.Fan = &lesson.Fan{
		From: i - 1, Sign: g.Sign,
		Edge:  func(a int) ws.ID { return c.Step(g.Edge, i, a, b) },
		Total: func(a int) ws.Expr { return c.candidate(g, i, a, b) },
		Wins:  func(a int) bool { return c.Reachable(i, b) && slices.Contains(winners, a) },
	}
	step.Figures = []lesson.Figure{trellis, c.candidateTable(g, i, b)}
	if step.Says = c.sayWinner(g, i, b, v); pick >= c.M {
		step.Via = c.Candidates(ws.OpArgmax, g, i, b)
	} else {
		step.Beside = c.Node("psi", i, b)
	}
	return step
}

func (g Algebra) noun() say.Text {
	if g.Log {
		return say.T("score", "得分")
	}
	return say.T("weight", "权重")
}

func (c *Chain) sayWinner(g Algebra, i, b int, v lesson.View) say.Text {
	winners, best := c.Viterbi().Psi(i, b), v.Val(c.Node(c.InAlgebra(g, "delta"), i, b))
	switch {
	case !c.Reachable(i, b):
		return say.T("Every way into label {1} at {2} is forbidden, so no path goes on from here.", "进入{2} 标记 {1} 的每种走法都被禁止，所以没有路径从这里继续。", c.Name(b), c.Position(i))
	case len(winners) > 1:
		return say.T("Labels {1} tie as the best way into label {2} at {3}, each with {4}. Either would do; ψ takes the first.",
			"进入{3} 标记 {2} 时，来自标记 {1} 的走法并列最优，都是 {4}。任选其一都可以，ψ 取第一个。", say.List(c.Names(winners)), c.Name(b), c.Position(i), best)
	case c.M == 1:
		return say.T("With one label there is nothing to choose: δ grows to {1}.", "只有一个标记，无从选择：δ 变为 {1}。", best)
	}
	second := -1
	value := func(a int) float64 { return c.Viterbi().Delta(i-1, a) + c.Numbers.W(i, a, b) }
	for a := range c.M {
		if a != winners[0] && (second < 0 || value(a) > value(second)) {
			second = a
		}
	}
	return say.T("The best way into label {1} at {2} comes from label {3}: {4} beats {5}. Whatever follows treats both alike, so the loser can never catch up. δ keeps the winner, and ψ (←) where it came from.",
		"进入{2} 标记 {1} 的最优走法来自标记 {3}：{4} 大于 {5}。此后的路对两者完全一样，落后的永远追不上。δ 记下最大值，ψ（←）记下它来自哪个标记。",
		c.Name(b), c.Position(i), c.Name(winners[0]), best, v.Eval(c.candidate(g, i, second, b)))
}

func (c *Chain) lastLabel(v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, c.Native())
	best, last := ws.Named(c.InAlgebra(g, "best")), ws.At("path", c.N)
	ties := c.Viterbi().Psi(c.N+1, crf.Stop)
	column := say.T("The largest δ in the last column", "最后一列中最大的 δ ")
	if c.Stops {
		column = say.T("With the stop weights counted, the largest value in the last column", "计入结束权重后，最后一列中的最大值")
	}
	step := lesson.Step{
		Title: say.T("the last label", "终止"), Cells: ws.Listed(best, last), Scale: scale, More: c.More(0, viterbiRule(g)...),
		Figures: []lesson.Figure{c.DeltaTrellis(g, c.N, c.N, c.N, ties[0]), c.backtrackTable(c.N)},
		Says: say.T("{1} is {2}, so that is the {3} of the best path, and it ends on label {4}. The arrows will tell how it got there.",
			"{1}是 {2}，这就是最优路径的{3}，它以标记 {4} 结尾。它是怎么走来的，顺着箭头往回找就知道了。", column, v.Val(best), g.noun(), c.Name(ties[0])),
	}
	if step.Says = say.Sentences(step.Says, c.SayTie(ties)); v.Among(2) == 0 {
		step.Beside = last
	} else {
		step.Via = c.Candidates(ws.OpArgmax, g, c.N+1, crf.Stop)
	}
	return step
}

// SayTie says, if there are several, that the best path could have taken any of these labels.
func (c *Chain) SayTie(ties []int) say.Text {
	if len(ties) < 2 {
		return say.Text{}
	}
	noun := say.T("Labels", "标记")
	if c.Timed {
		noun = say.T("States", "状态")
	}
	return say.T("{1} {2} tie here, so there is more than one best path; we take the first.", "{1} {2} 在这里并列，所以最优路径不止一条；这里取第一个。", noun, say.List(c.Names(ties)))
}

// LargerDelta returns a label whose δ at position i beats label y's, or −1.
func (c *Chain) LargerDelta(i, y int) int {
	for other := range c.M {
		if c.Viterbi().Delta(i, other) > c.Viterbi().Delta(i, y)+crf.TieTolerance {
			return other
		}
	}
	return -1
}

// backtrackTable lists the best path's labels in the order in which they are found, as far as position i.
func (c *Chain) backtrackTable(i int) lesson.Table {
	return lesson.Table{
		Head: []say.Text{say.T("position", "位置"), say.T("read from", "依据"), say.T("label", "标记")}, Rows: c.N, Row: c.N - i,
		At: func(row int) []lesson.Entry {
			at := c.N - row
			entries := []lesson.Entry{{Text: say.N(at)}, {}, {}}
			if at == c.N {
				entries[1], entries[2] = lesson.Entry{Text: say.T("the last column's winner", "最后一列的最大者")}, lesson.Value(ws.At("path", at))
			} else if at >= i {
				entries[1], entries[2] = lesson.Label(c.Sheet.Shown(c.Node("psi", at+1, c.Viterbi().Path[at]))), lesson.Value(ws.At("path", at))
			}
			return entries
		},
	}
}

func (c *Chain) backtrack(i int, v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, c.Native())
	path := c.Viterbi().Path
	y, next := path[i-1], path[i]
	says := say.T("The best path has label {1} at position {2}, and that node's arrow ψ points to label {3}. So the label at {4} is {3}; nothing is computed again.",
		"最优路径在位置 {2} 取标记 {1}，这个结点的箭头 ψ 指向标记 {3}，所以{4} 的标记就是 {3}，不需要再做任何计算。", c.Name(next), say.N(i+1), c.Name(y), c.Position(i))
	if other := c.LargerDelta(i, y); other >= 0 {
		says = say.Sentences(says, say.T("Label {1} has a larger δ here, but a worse way on.", "标记 {1} 在这里的 δ 更大，但它往后的路更差。", c.Name(other)))
	}
	return lesson.Step{
		Title: say.T("backtrack · {1}", "回溯 · {1}", c.PositionTitle(i)), Cells: ws.Listed(ws.At("path", i)), Scale: scale,
		Figures: []lesson.Figure{c.DeltaTrellis(g, c.N, i, i, y), c.backtrackTable(i)}, More: c.More(0, "yᵢ* = ψᵢ₊₁(yᵢ₊₁*)"),
		Says: say.Sentences(says, c.SayTie(c.Viterbi().Psi(i+1, next))),
	}
}

func (c *Chain) bestPath(v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, c.Native())
	path := c.Viterbi().Path
	trellis := c.DeltaTrellis(g, c.N, 1, 1, path[0])
	step := lesson.Step{
		Title: say.T("the best path", "最优路径"), Cells: ws.Listed(ws.Named("path")), Scale: scale, Figures: []lesson.Figure{trellis},
		More: append([]lesson.Figure{c.RankingTable(true)}, c.More(0)...),
		Says: say.T("The best path is y* = {1}, with {2} {3} and probability {4}.", "最优路径是 y* = {1}，{2}为 {3}，条件概率为 {4}。",
			v.Val(ws.Named("path")), g.noun(), v.Val(ws.Named(c.InAlgebra(g, "best"))), v.Val(c.OnPath("P", path))),
	}
	if c.N <= spelledOut {
		if likeliest := c.Posterior.MarginalPath(); c.Numbers.Score(likeliest) < c.Viterbi().Score()-crf.TieTolerance {
			step.Says = say.Sentences(step.Says, say.T("Taking each position's likeliest label would give {1} instead, with probability {2}: good labels one by one need not make a good path.",
				"若逐个位置取概率最大的标记，得到的却是 {1}，概率只有 {2}：每个标记都最好，连起来未必是最好的路径。",
				v.Show(ws.Path{Labels: c.Names(likeliest)}), v.Val(c.OnPath("P", likeliest))))
		}
	}
	return step
}
