package chain

import (
	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// steps returns how many steps a path can take at position i, and the k-th of them.
func (c *Chain) steps(i int) (count int, step func(k int) (a, b int)) {
	switch i {
	case 1:
		return c.M, func(b int) (int, int) { return crf.Start, b }
	case c.N + 1:
		return c.M, func(a int) (int, int) { return a, crf.Stop }
	}
	return c.M * c.M, func(k int) (int, int) { return k / c.M, k % c.M }
}

// StepCells returns a family's cells for the steps that a path can take at position i.
func (c *Chain) StepCells(name string, i int) ws.Cells {
	count, step := c.steps(i)
	return ws.Cells{N: count, At: func(k int) ws.ID {
		a, b := step(k)
		return c.Step(name, i, a, b)
	}, Locate: func(id ws.ID) int {
		if id.Name != name || id.Pos != i || len(id.List()) != 2 {
			return -1
		}
		switch pair := c.LabelsOf(id); i {
		case 1:
			return pair[1]
		case c.N + 1:
			return pair[0]
		default:
			return pair[0]*c.M + pair[1]
		}
	}}
}

// MatricesLesson builds each Wᵢ and Mᵢ.
func (c *Chain) MatricesLesson() lesson.Lesson {
	return lesson.Lesson{Name: "matrices", Title: say.T("Matrices", "矩阵"), Runs: []lesson.Run{{First: 1, Last: c.N + 1, Step: c.matrixStep, Locate: lesson.PositionIn("M", "W")}}}
}

func (c *Chain) matrixStep(i int, v lesson.View) lesson.Step {
	step := lesson.Step{Title: say.T("matrix {1} of {2}", "矩阵 {1} / {2}", say.N(i), say.N(c.N+1)), Cells: c.StepCells("M", i)}
	switch {
	case c.Symbols != nil:
	case c.Multiplies:
		step.Cells = step.Cells.Then(c.StepCells("W", i))
	default:
		step.Cells = c.StepCells("W", i).Then(step.Cells)
	}
	count, stepAt := c.steps(i)
	row := v.Among(step.Cells.N) % count
	a, b := stepAt(row)
	weights := c.Headed(c.Matrix("", "M", i, a, b), i)
	picture := lesson.Matrices{weights}
	if c.Symbols == nil {
		scores := c.Headed(c.Matrix("── ln ─▸", "W", i, a, b), i)
		if picture = append(picture, scores); !c.Multiplies {
			scores.Sign, weights.Sign = "", "── exp ─▸"
			picture = lesson.Matrices{scores, weights}
		}
	}
	step.Figures = []lesson.Figure{picture}
	if c.Features != nil && !c.Multiplies {
		step.Figures = append(step.Figures, c.Features.stepsTable(i, row))
	}
	step.More = c.More(i, "Wᵢ(a,b) = Σₖ wₖ fₖ(a,b,x,i)", "Mᵢ(a,b) = exp Wᵢ(a,b)")
	step.Says = c.sayMatrix(i, a, b, v)
	return step
}

// stepsTable lists each step at position i with the features that fire on it.
func (f *Features) stepsTable(i, row int) lesson.Table {
	c := f.c
	count, stepAt := c.steps(i)
	return lesson.Table{
		Head: []say.Text{say.T("step", "一步"), say.T("features that fire", "取 1 的特征"), say.S("W"), say.S("M")},
		Rows: count, Row: row,
		At: func(k int) []lesson.Entry {
			a, b := stepAt(k)
			firing := f.Instance.Firing(i, a, b)
			names := lesson.Label(abridged(len(firing), " + ", func(k int) string { return f.All[firing[k]].Name }))
			if len(firing) == 0 {
				names = lesson.Remark(say.T("none", "无"))
			}
			return []lesson.Entry{lesson.Label(c.Arrow(a, b)), names, lesson.Value(c.Step("W", i, a, b)), lesson.Value(c.Step("M", i, a, b))}
		},
	}
}

func (c *Chain) sayMatrix(i, a, b int, v lesson.View) say.Text {
	name, weight := v.Name(ws.At("M", i)), c.Step("M", i, a, b)
	switch {
	case i == 1:
		return say.T("No label comes before position 1, so the book adds y₀ = start, written as label {1}. Only that row of M₁ is ever used; the rest is padding that keeps the matrix square.",
			"位置 1 之前没有标记，所以书中引入 y₀ = start，用标记 {1} 来代表。M₁ 只有这一行会被用到，其余只是为了凑成方阵。", c.Name(c.StartLabel))
	case i > c.N && !c.Stops:
		return say.T("After the last position every path steps to stop, written as label {1}. That step weighs 1 from every label, so {2} changes no path: its column of ones only gathers them into one entry.",
			"最后一个位置之后，每条路径都走向 stop，用标记 {1} 来代表。这一步的权重都是 1，所以 {2} 不改变任何路径，它那一列 1 只是把所有路径汇总到一个元素里。", c.Name(c.StopLabel), name)
	case i > c.N:
		return say.T("After the last position every path steps to stop, written as label {1}, so only that column of {2} is used. Stopping after label {3} weighs {4}.",
			"最后一个位置之后，每条路径都走向 stop，用标记 {1} 来代表，所以 {2} 只有这一列会被用到。在标记 {3} 之后结束的权重是 {4}。", c.Name(c.StopLabel), name, c.Name(a), v.Val(weight))
	case c.Multiplies:
		return say.T("In {1} the row is the label at position {2} and the column the label at position {3}: the step {4} weighs {5}. Rows need not add up to 1, since Z normalises whole paths.",
			"{1} 的行是位置 {2} 的标记，列是位置 {3} 的标记：{4} 这一步的权重是 {5}。每行之和不必为 1，因为 Z 是对整条路径做规范化。", name, say.N(i-1), say.N(i), say.S(c.Arrow(a, b)), v.Val(weight))
	}
	return say.T("The row is the label at position {1}, the column the label at position {2}. The step {3} scores {4}, so it weighs exp({4}) = {5}: scores add along a path, and weights multiply.",
		"行是位置 {1} 的标记，列是位置 {2} 的标记。{3} 这一步得分 {4}，所以权重是 exp({4}) = {5}：沿路径得分相加，权重相乘。",
		say.N(i-1), say.N(i), say.S(c.Arrow(a, b)), v.Val(c.Step("W", i, a, b)), v.Val(weight))
}
