package chain

import (
	"strings"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

const zRule = "Z(x) = [ M₁ M₂ ⋯ Mₙ₊₁ ](start,stop)"

// ZLesson multiplies the matrices one at a time.
func (c *Chain) ZLesson() lesson.Lesson {
	rows := c.productRows()
	return lesson.Lesson{Name: "z", Title: say.S("Z"), Runs: []lesson.Run{
		lesson.Run{First: 1, Last: 1, Step: func(_ int, v lesson.View) lesson.Step { return c.firstFactor(v) }}.Quoted(),
		{First: 2, Last: c.N + 1, Step: func(i int, v lesson.View) lesson.Step { return c.nextFactor(i, rows, v) }},
		lesson.Once(func(v lesson.View) lesson.Step { return c.readOffZ(rows, v) }),
	}}
}

func (c *Chain) productTitle(i int) say.Text {
	return say.T("factor {1} of {2}", "因子 {1} / {2}", say.N(i), say.N(c.N+1))
}

func (c *Chain) productFigure(sign string, i int, rows []int, b int) lesson.Matrix {
	return lesson.Matrix{
		Sign: sign, Title: productName(i), Rows: len(rows), Cols: c.M, Row: min(c.StartLabel, len(rows)-1), Col: c.place(b),
		At: func(r, b int) lesson.Entry { return lesson.Value(c.product(i, rows[r], b)) },
	}
}

// terms writes entry (start,b) of M₁⋯Mᵢ as one term for each path, if they are few enough to count through.
func (c *Chain) terms(cell ws.ID, i, b int) []lesson.Figure {
	count, few := c.FewPaths(i-1, 1<<16)
	if !few || i > spelledOut+1 {
		return nil
	}
	path := func(k int) []int {
		labels := make([]int, i-1, i)
		for at := i - 2; at >= 0; at, k = at-1, k/c.M {
			labels[at] = k % c.M
		}
		if b == crf.Stop {
			return labels
		}
		return append(labels, b)
	}
	sum := ws.Over(ws.OpSum, count, func(k int) ws.Expr { return c.Along(Weights, path(k), i) })
	sum.Tag = func(k int) string { return strings.Join(c.Names(path(k)), " ") }
	return []lesson.Figure{lesson.Terms{Cell: cell, Sum: sum, Caption: say.T("path", "路径")}}
}

func (c *Chain) firstFactor(v lesson.View) lesson.Step {
	b := v.Among(c.M)
	first := c.Step("M", 1, crf.Start, b)
	return lesson.Step{
		Title: c.productTitle(1), Cells: c.StepCells("M", 1),
		Figures: []lesson.Figure{lesson.Rule{zRule}, lesson.Matrices{c.Headed(c.Matrix("", "M", 1, crf.Start, b), 1)}}, More: c.More(1),
		Says: say.T("Z adds the weights of all {1} paths, and multiplying the matrices does just that. The start row of M₁ holds the paths of one step: {2} is the one to label {3}.",
			"规范化因子 Z 是全部 {1} 条路径的权重之和，而矩阵连乘做的正是这件事。M₁ 的 start 行是只走了一步的路径：{2} 就是走到标记 {3} 的那一条。",
			c.PathCount(c.N), v.Val(first), c.Name(b)),
	}
}

func (c *Chain) nextFactor(i int, rows []int, v lesson.View) lesson.Step {
	cells := ws.Cells{N: c.M, At: func(b int) ws.ID { return c.product(i, crf.Start, b) }}
	b := v.Among(c.M)
	says := say.T("Row times column extends every path so far by one step to label {1}, and adds them up. So this entry has one term for each of the {2} paths that reach label {1} at position {3}.",
		"行乘列，就是让已有的每条路径再走一步到标记 {1}，然后相加。所以到达位置 {3} 标记 {1} 的 {2} 条路径，在这个元素里各占一项。", c.Name(b), c.PathCount(i-1), say.N(i))
	if i > c.N {
		cells, b = ws.Listed(c.product(i, crf.Start, crf.Stop)), crf.Stop
		says = say.T("The stop column of the last matrix gathers the paths, whatever label they ended on, into one entry.", "最后一个矩阵的 stop 列把以各个标记结尾的路径汇总到同一个元素里。")
	}
	picture := lesson.Matrices{c.productFigure("", i-1, rows, 0), c.Matrix("×", "M", i, 0, b)}
	if c.Symbols == nil || i == 2 { // later polynomials are too wide, and stand below as terms
		picture = append(picture, c.productFigure("=", i, rows, b))
	}
	figures := append([]lesson.Figure{picture}, c.terms(c.product(i, crf.Start, b), i, b)...)
	if c.Symbols != nil && i > 3 {
		figures[0] = c.rowTimesColumn(i, b)
	}
	return lesson.Step{Title: c.productTitle(i), Cells: cells, Says: says, More: c.More(i, zRule), Figures: figures}
}

// rowTimesColumn stands the product's start row on end, for polynomials too long to stand side by side.
func (c *Chain) rowTimesColumn(i, b int) lesson.Table {
	return lesson.Table{
		Head: []say.Text{{}, say.T("row start of {1}", "{1} 的 start 行", say.S(productName(i-1))), {}, say.T("column {1} of {2}", "{2} 的 {1} 列", c.Name(b), say.S("M"+say.Sub(i)))},
		Rows: c.M,
		At: func(y int) []lesson.Entry {
			return []lesson.Entry{lesson.Remark(c.Name(y)), lesson.Value(c.product(i-1, crf.Start, y)), lesson.Label("×"), lesson.Value(c.Step("M", i, y, b))}
		},
	}
}

func (c *Chain) readOffZ(rows []int, v lesson.View) lesson.Step {
	z, last := ws.Named("Z"), c.N+1
	product := c.productFigure("", last, rows, crf.Stop)
	if product.ColNames = c.axis(last); len(rows) == c.M {
		product.RowNames = c.axis(0)
	}
	if entry := product.At; c.Symbols != nil { // the polynomial stands in full below
		product.At = func(r, b int) lesson.Entry {
			if rows[r] == c.StartLabel && b == c.StopLabel {
				return lesson.Entry{Cell: z, Text: say.S("Z")}
			}
			return entry(r, b)
		}
	}
	step := lesson.Step{
		Title: say.T("the normaliser", "规范化因子"), Cells: ws.Listed(z), Via: ws.Ref(c.product(last, crf.Start, crf.Stop), ws.Previous),
		Figures: append([]lesson.Figure{lesson.Matrices{product}}, c.terms(z, last, crf.Stop)...), More: c.More(0, zRule),
		Says: say.T("Z is entry (start, stop) of the product: a term for each path, {1} in all, from only {2}.",
			"Z 就是乘积的 (start, stop) 元素：共 {1} 项，每条路径一项，却只做了 {2}。", c.PathCount(c.N), say.Count(c.N, "matrix multiplication", "matrix multiplications", "次矩阵乘法")),
		Note: say.T("Z is often said to be entry (1,1). That holds only while start and stop are both the first label, as here.",
			"常有人说 Z 是第 1 行第 1 列的元素。这只在 start 和 stop 都是第一个标记时才成立，本例正是如此。"),
	}
	if c.StartLabel != 0 || c.StopLabel != 0 {
		step.Note = say.T("Z is often said to be entry (1,1), but here start = {1} and stop = {2}.", "常有人说 Z 是第 1 行第 1 列的元素，但这里 start = {1}，stop = {2}。", c.Name(c.StartLabel), c.Name(c.StopLabel))
		if len(rows) == c.M {
			step.Note = say.Sentences(step.Note, say.T("Entry (1,1) would give {1}.", "第 1 行第 1 列的元素是 {1}。", v.Val(c.product(last, 0, 0))))
		}
	}
	return step
}
