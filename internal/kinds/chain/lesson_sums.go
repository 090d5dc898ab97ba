package chain

import (
	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// ForwardLesson fills α from left to right and ends on Z.
func (c *Chain) ForwardLesson() lesson.Lesson {
	return lesson.Lesson{Name: "forward", Title: say.T("Forward", "前向"), Runs: []lesson.Run{
		{First: 1, Last: c.N, Step: c.forwardStep}, lesson.Once(c.forwardZ),
	}}
}

// sumSign is what stands between a vector and a matrix: in logs, a product with ln Σ exp for its sum.
func sumSign(g Algebra) string {
	if g.Log {
		return "⊗"
	}
	return "×"
}

func (g Algebra) rule(plain, log string) string {
	if g.Log {
		return log
	}
	return plain
}

var inLogs = say.T("In logs (⊗), × becomes + and + becomes ln Σ exp.", "取对数后（⊗），乘法变成加法，加法变成 ln Σ exp。")

func (c *Chain) forwardStep(i int, v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, Weights)
	b := v.Among(c.M)
	cell := c.Node(g.Alpha, i, b)
	trellis := c.Trellis(g.Alpha, 1, i, i, b)
	says := say.T("α₀ is 1 at start and 0 elsewhere, so α₁ is simply the start row of M₁: one path so far for each label. From here on, αᵢ(y) will be the total weight of all paths that reach label y at position i.",
		"α₀ 在 start 处为 1，其余为 0，所以前向向量 α₁ 就是 M₁ 的 start 行：每个标记暂时只有一条路径。此后，αᵢ(y) 表示到达位置 i 标记 y 的所有路径的权重之和。")
	if i > 1 {
		trellis.Fan = &lesson.Fan{From: i - 1, Sign: g.Sign, Edge: func(a int) ws.ID { return c.Step(g.Edge, i, a, b) }}
		says = say.T("Label {2} at {3} is reached by {1} paths, each through a node of the column before. α adds their weights, so no later position needs to look back further than one column.",
			"到达{3} 标记 {2} 的路径有 {1} 条，每条都经过前一列的某个结点。α 把它们的权重加在一起，后面的位置就只需回看一列。", c.PathCount(i-1), c.Name(b), c.Position(i))
		says = say.Sentences(says, c.largestShare(c.deriveAlpha(Weights, i, b), c.Node("alpha", i, b), v))
	}
	if g.Log {
		says = say.Sentences(say.T("{1} is the log of the total weight of the paths that reach label {2} at {3}.",
			"{1} 是到达{3} 标记 {2} 的所有路径权重之和的对数。", v.Name(cell), c.Name(b), c.Position(i)), inLogs)
	}
	return lesson.Step{
		Title: c.PositionTitle(i), Cells: c.Column(g.Alpha, i), Scale: scale, Says: says,
		Figures: []lesson.Figure{trellis, lesson.Matrices{
			c.RowVector("", g.Alpha, i-1, 0), c.Matrix(sumSign(g), g.Edge, i, 0, b), c.RowVector("=", g.Alpha, i, b),
		}},
		More: c.More(i, g.rule("αᵢᵀ = αᵢ₋₁ᵀ Mᵢ", "ln αᵢ(b) = ln Σₐ exp( ln αᵢ₋₁(a) + Wᵢ(a,b) )")),
	}
}

// largestShare says which label's term gives most of a sum.
func (c *Chain) largestShare(sum ws.Expr, total ws.ID, v lesson.View) say.Text {
	whole := c.Sheet.Number(total)
	if c.Symbols != nil || c.M == 1 {
		return say.Text{}
	}
	if whole.IsZero() {
		return say.T("Here all of them are forbidden.", "这里它们全都被禁止。")
	}
	largest := sum
	largest.Op = ws.OpArgmax
	label := ws.Eval(largest, c.Sheet.Value).(ws.Choice).Tied[0]
	y, _ := c.Labels.Index(label)
	share := ws.Eval(sum.Arg(y), c.Sheet.Value).(ws.Number).Div(whole).Mul(crf.Float(100))
	return say.T("The term for label {3} gives {1}% of the {2}.", "{2} 中有 {1}% 来自标记 {3} 那一项。", say.S(share.Text(3)), v.Val(total), say.S(label))
}

func (c *Chain) forwardZ(v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, Weights)
	ends := say.T("Every path ends on some label, so the last column adds up to Z.", "每条路径总要以某个标记结尾，所以最后一列相加就是规范化因子 Z。")
	if c.Stops {
		ends = say.T("Every path ends on some label and then stops, so the last column, times the stop weights, adds up to Z.",
			"每条路径总要以某个标记结尾再走向 stop，所以最后一列乘上结束权重再相加，就是规范化因子 Z。")
	}
	return lesson.Step{
		Title: say.T("Z from α", "由 α 求 Z"), Cells: ws.Listed(ws.Named(g.Z)), Via: c.DeriveZ(g), Scale: scale,
		Figures: []lesson.Figure{c.Trellis(g.Alpha, 1, c.N, c.N, 0)}, More: c.More(0, "Z(x) = αₙᵀ βₙ"),
		Says: say.Sentences(ends, say.T("That covers all {1} paths in {2} multiplications, and the work grows only in step with the length.",
			"只用 {2} 次乘法就算遍了全部 {1} 条路径，而且计算量只随长度线性增长。", c.PathCount(c.N), say.N((c.N-1)*c.M*c.M))),
	}
}

// BackwardLesson fills β from right to left, and finds Z again at every position.
func (c *Chain) BackwardLesson() lesson.Lesson {
	return lesson.Lesson{Name: "backward", Title: say.T("Backward", "后向"), Runs: []lesson.Run{
		{First: 1, Last: c.N, Backwards: true, Step: c.backwardStep}, lesson.Once(c.backwardZ), lesson.Once(c.everyRoute),
	}}
}

func (c *Chain) backwardPicture(g Algebra, i, a int) lesson.Matrices {
	return lesson.Matrices{c.ColumnVector("", g.Beta, i, a), c.Matrix("=", g.Edge, i+1, a, 0), c.ColumnVector(sumSign(g), g.Beta, i+1, 0)}
}

func (c *Chain) backwardStep(i int, v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, Weights)
	a := v.Among(c.M)
	trellis := c.Trellis(g.Beta, i, c.N, i, a)
	step := lesson.Step{
		Title: c.PositionTitle(i), Cells: c.Column(g.Beta, i), Scale: scale,
		More: c.More(i+1, g.rule("βᵢ = Mᵢ₊₁ βᵢ₊₁", "ln βᵢ(a) = ln Σ exp( Wᵢ₊₁(a,b) + ln βᵢ₊₁(b) )")),
		Says: say.T("βᵢ(y) is the total weight of all ways to finish from label y at position i. From the last position only the step to stop is left, so {1} = {2}.",
			"后向向量的分量 βᵢ(y) 表示从位置 i 的标记 y 出发走到终点的所有走法的权重之和。在最后一个位置只剩下走向 stop 这一步，所以 {1} = {2}。",
			v.Name(c.Node(g.Beta, i, a)), v.Val(c.Node(g.Beta, i, a))),
	}
	if i < c.N {
		trellis.Fan = &lesson.Fan{From: i + 1, Sign: g.Sign, Edge: func(b int) ws.ID { return c.Step(g.Edge, i+1, a, b) }}
		step.Says = say.T("From label {1} at {2} there are {3} ways to finish. β adds their weights, counting only what comes after this position.",
			"从{2} 的标记 {1} 出发，有 {3} 种走法到达终点。β 把它们的权重相加，只计这个位置之后的部分。", c.Name(a), c.Position(i), c.PathCount(c.N-i))
		if g.Log {
			step.Says = say.Sentences(step.Says, inLogs)
		} else if i < c.N-1 {
			step.Says = say.Sentences(step.Says, c.largestShare(c.deriveBeta(g, i, a), c.Node("beta", i, a), v))
		}
	}
	if i == c.N-1 {
		step.Note = say.T("Some printings have βᵢ = Mᵢ βᵢ₋₁. It is βᵢ = Mᵢ₊₁ βᵢ₊₁: β looks ahead, through the next matrix.",
			"有的版本印成 βᵢ = Mᵢ βᵢ₋₁。应为 βᵢ = Mᵢ₊₁ βᵢ₊₁：β 往后看，用的是下一个矩阵。")
	}
	step.Figures = []lesson.Figure{trellis, c.backwardPicture(g, i, a)}
	return step
}

func (c *Chain) backwardZ(v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, Weights)
	return lesson.Step{
		Title: say.T("Z from β", "由 β 求 Z"), Cells: ws.Listed(c.Node(g.Beta, 0, crf.Start)), Scale: scale,
		Figures: []lesson.Figure{c.Trellis(g.Beta, 1, c.N, 1, 0), c.backwardPicture(g, 0, crf.Start)}, More: c.More(1, "Z(x) = β₀(start)"),
		Says: say.T("One more step back reaches start, from which the ways to finish are all the paths. So β₀(start) is Z again.",
			"再往回一步就到了 start，从这里出发的走法就是全部路径。所以 β₀(start) 又是 Z。"),
		Note: say.T("Some printings have Z = 1ᵀβ₁, which leaves out M₁ and would give {1} here.", "有的版本印成 Z = 1ᵀβ₁，漏掉了 M₁，在这里会得到 {1}。", v.Eval(c.columnSum("beta", 1))),
	}
}

// Meeting is Z = Σ αᵢ(y) βᵢ(y).
func (c *Chain) Meeting(g Algebra, i int) ws.Expr {
	return ws.OverLabels(g.Total, c.Labels.All, func(y int) ws.Expr {
		return ws.Apply(g.Join, ws.Ref(c.Node(g.Alpha, i, y), ws.Previous), ws.Ref(c.Node(g.Beta, i, y), ws.Following))
	})
}

func (c *Chain) everyRoute(v lesson.View) lesson.Step {
	g, scale := c.AlgebraFor(v, Weights)
	middle := (c.N + 1) / 2
	routes := lesson.Table{
		Head: []say.Text{say.T("route", "途径"), {}, v.Name(ws.Named(g.Z))}, Rows: c.N + 2, Row: middle,
		At: func(i int) []lesson.Entry {
			switch i {
			case 0:
				return []lesson.Entry{{Text: say.T("backward", "后向")}, lesson.Label("β₀(start)"), lesson.Value(c.Node(g.Beta, 0, crf.Start))}
			case c.N + 1:
				return []lesson.Entry{{Text: say.T("forward", "前向")}, lesson.Label("α" + say.Sub(i) + "(stop)"), lesson.Value(c.Node(g.Alpha, i, crf.Stop))}
			}
			return []lesson.Entry{
				{Text: say.T("meeting at position {1}", "在位置 {1} 会合", say.N(i))}, lesson.Label("α" + say.Sub(i) + "ᵀβ" + say.Sub(i)), {Expr: c.Meeting(g, i)},
			}
		},
	}
	if z, symbolic := c.z().(ws.Symbolic); symbolic && len(z.Num) > mostRanked { // multiplying out every row would take longer than a frame
		both := routes.At
		routes.Rows, routes.Row, routes.At = 2, 0, func(row int) []lesson.Entry { return both(row * (c.N + 1)) }
	}
	return lesson.Step{
		Title: say.T("Z by every route", "殊途同归的 Z"), Cells: ws.Listed(ws.Named(g.Z)), Via: c.Meeting(g, middle), Scale: scale,
		Figures: []lesson.Figure{routes}, More: c.More(0, "Z(x) = αᵢᵀ βᵢ"),
		Says: say.T("Every path crosses position {1} at exactly one label: α holds its first part and β the rest. So αᵢᵀβᵢ is Z at every position, which is a good check on a hand calculation.",
			"每条路径在位置 {1} 恰好经过一个标记：前半段算在 α 里，后半段算在 β 里。所以在任何位置 αᵢᵀβᵢ 都等于 Z，手算时可以用它来验算。", say.N(middle)),
	}
}
