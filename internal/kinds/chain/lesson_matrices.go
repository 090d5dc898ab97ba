package chain

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
)

// MatricesLesson builds each Wᵢ and Mᵢ.
func (c *Chain) MatricesLesson() lesson.Lesson {
	return lesson.Lesson{Name: "matrices", Title: say.T("Matrices", "矩阵"), Runs: []lesson.Run{
		{First: 1, Last: c.N + 1, Step: c.matrixStep, Locate: lesson.PositionAmong(c.StepWeight, c.StepScore)},
	}}
}

func (c *Chain) matrixStep(i int, v lesson.View) lesson.Step {
	given, other, conversion := c.StepScore, c.StepWeight, "── exp ─▸"
	if c.Multiplies {
		given, other, conversion = c.StepWeight, c.StepScore, "── ln ─▸"
	}
	cells := given.Taken(i)
	if c.Symbols == nil {
		cells = cells.Then(other.Taken(i))
	}
	row := v.Among(cells.N) % c.stepCount(i)
	s := c.stepAt(i, row)
	picture := c.matrixAround(given, s)
	if c.Symbols == nil {
		picture = append(picture, c.Headed(c.Matrix(conversion, other, i, s.A, s.B), i))
	}
	step := lesson.Step{
		Title: say.T("matrix {1} of {2}", "矩阵 {1} / {2}", say.N(i), say.N(c.N+1)), Cells: cells, Says: c.sayMatrix(s, v),
		Figures: []lesson.Figure{picture}, More: c.More(i, "Wᵢ(a,b) = Σₖ wₖ fₖ(a,b,x,i)", "Mᵢ(a,b) = exp Wᵢ(a,b)"),
	}
	if c.scoresByFeatures() {
		step.Figures = append(step.Figures, c.Features.firingByStep(i, row))
	}
	return step
}

func (c *Chain) sayMatrix(s Step, v lesson.View) say.Text {
	name, arrow, weight := v.Name(c.StepWeight.Whole(s.I)), c.StepName(s), v.Val(c.StepWeight.Of(s))
	switch {
	case s.I == 1:
		return say.T(
			"No label comes before position 1, so the book adds y₀ = start, written as label {1}. Only that row of M₁ is ever used; "+
				"the rest is padding that keeps the matrix square.",
			"位置 1 之前没有标记，所以书中引入 y₀ = start，用标记 {1} 来代表。M₁ 只有这一行会被用到，其余只是为了凑成方阵。",
			c.Name(c.StartLabel))
	case s.I > c.N && !c.Stops:
		return say.T(
			"After the last position every path steps to stop, written as label {1}. "+
				"That step weighs 1 from every label, so {2} changes no path: its column of ones only gathers them into one entry.",
			"最后一个位置之后，每条路径都走向 stop，用标记 {1} 来代表。"+
				"这一步的权重都是 1，所以 {2} 不改变任何路径，它那一列 1 只是把所有路径汇总到一个元素里。", c.Name(c.StopLabel), name)
	case s.I > c.N:
		return say.T(
			"After the last position every path steps to stop, written as label {1}, so only that column of {2} is used. "+
				"Stopping after label {3} weighs {4}.",
			"最后一个位置之后，每条路径都走向 stop，用标记 {1} 来代表，所以 {2} 只有这一列会被用到。在标记 {3} 之后结束的权重是 {4}。",
			c.Name(c.StopLabel), name, c.Name(s.A), weight)
	case c.Multiplies:
		return say.T(
			"In {1} the row is the label at position {2} and the column the label at position {3}: the step {4} weighs {5}. "+
				"Rows need not add up to 1, since Z normalises whole paths.",
			"{1} 的行是位置 {2} 的标记，列是位置 {3} 的标记：{4} 这一步的权重是 {5}。每行之和不必为 1，因为 Z 是对整条路径做规范化。",
			name, say.N(s.I-1), say.N(s.I), arrow, weight)
	}
	return say.T(
		"The row is the label at position {1}, the column the label at position {2}. "+
			"The step {3} scores {4}, so it weighs exp({4}) = {5}: scores add along a path, and weights multiply.",
		"行是位置 {1} 的标记，列是位置 {2} 的标记。{3} 这一步得分 {4}，所以权重是 exp({4}) = {5}：沿路径得分相加，权重相乘。",
		say.N(s.I-1), say.N(s.I), arrow, v.Val(c.StepScore.Of(s)), weight)
}
