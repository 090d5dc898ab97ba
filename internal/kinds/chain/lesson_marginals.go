package chain

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// MarginalsLesson finds the probability of each label, then of each step, then each feature's expectation.
func (c *Chain) MarginalsLesson() lesson.Lesson {
	runs := []lesson.Run{
		{First: 1, Last: c.N, Step: c.nodeMarginals},
		{First: 2, Last: c.N, Step: c.stepMarginals, Locate: lesson.PositionAmong(c.StepP)},
	}
	if f := c.Features; f != nil {
		runs = append(runs, lesson.Run{Last: len(f.All) - 1, Step: f.expectationStep, Locate: f.E.Locating(itself)})
	}
	return lesson.Lesson{Name: "marginals", Title: say.T("Marginals", "边缘概率"), Runs: runs}
}

func (c *Chain) nodeMarginals(i int, v lesson.View) lesson.Step {
	y := v.Among(c.M)
	figures := []lesson.Figure{c.MarginalsTable(say.S("y"+say.Sub(i)), say.S("α × β / Z"), i, y)}
	if c.Symbols == nil {
		figures = []lesson.Figure{c.Trellis(c.NodeP, 1, i, i, y), figures[0]}
	}
	return lesson.Step{
		Title: say.T("labels · {1}", "单个标记 · {1}", c.PositionTitle(i)), Cells: c.NodeP.Column(i),
		Figures: figures, More: c.More(i, "P(yᵢ|x) = αᵢ(yᵢ) βᵢ(yᵢ) / Z(x)"), Says: c.sayNodeMarginal(i, y, v),
	}
}

// MarginalsTable lists α, β and the probability of each label at position i, under the given headings for the first and last column.
func (c *Chain) MarginalsTable(labels, probabilities say.Text, i, y int) lesson.Table {
	p := CellColumn(probabilities, func(y int) ws.ID { return c.NodeP.At(i, y) })
	p.Bar = func(y int) lesson.Entry { return c.bar(c.NodeP.At(i, y), 1) }
	return c.LabelsTable(labels, y, c.NodeColumn(c.Alpha, i), c.NodeColumn(c.Beta, i), p)
}

func (c *Chain) sayNodeMarginal(i, y int, v lesson.View) say.Text {
	meaning := say.T(
		"α × β joins every way of reaching label {1} at {2} to every way on from it: the weight of all paths through that node. "+
			"Its share of Z is the probability.",
		"α × β 把到达{2} 标记 {1} 的每种走法和从它往后的每种走法接起来，得到经过这个结点的所有路径的权重；它在 Z 中所占的比例就是概率。",
		c.Name(y), c.Position(i))
	if c.Symbols != nil {
		return meaning
	}
	best := c.Posterior.Likeliest(i)
	names, p := say.List(c.Names(best)), v.Val(c.NodeP.At(i, best[0]))
	likeliest := say.T("The likeliest label here is {1}, with {2}.", "这里概率最大的是标记 {1}，为 {2}。", names, p)
	if len(best) > 1 {
		likeliest = say.T("Here labels {1} tie as likeliest, with {2}.", "这里标记 {1} 的概率并列最大，都是 {2}。", names, p)
	}
	return say.Sentences(meaning, likeliest)
}

func (c *Chain) stepMarginals(i int, v lesson.View) lesson.Step {
	row := v.Among(c.stepCount(i))
	p := CellColumn(say.S("α × M × β / Z"), c.StepP.Of)
	p.Bar = func(s Step) lesson.Entry { return c.bar(c.StepP.Of(s), 1) }
	table := c.stepsTable(i, row,
		CellColumn(v.Name(c.Alpha.Whole(i-1)), func(s Step) ws.ID { return c.Alpha.At(i-1, s.A) }),
		CellColumn(v.Name(c.StepWeight.Whole(i)), c.StepWeight.Of),
		CellColumn(v.Name(c.Beta.Whole(i)), func(s Step) ws.ID { return c.Beta.At(i, s.B) }),
		p)
	step := lesson.Step{
		Title: say.T("pairs · {1}", "相邻标记 · {1}", c.PositionTitle(i)), Cells: c.StepP.Taken(i),
		Figures: []lesson.Figure{table}, More: c.More(i, "P(yᵢ₋₁,yᵢ|x) = αᵢ₋₁(yᵢ₋₁) Mᵢ(yᵢ₋₁,yᵢ) βᵢ(yᵢ) / Z(x)"),
		Says: c.sayStepMarginal(c.stepAt(i, row), v),
	}
	if i == 2 {
		step.Note = say.T("Some printings have αᵢ(yᵢ₋₁) in this formula. It is αᵢ₋₁(yᵢ₋₁): αᵢ would count Mᵢ twice.",
			"有的版本把式中的 αᵢ₋₁(yᵢ₋₁) 印成 αᵢ(yᵢ₋₁)，那样就把 Mᵢ 算了两次。")
	}
	return step
}

func (c *Chain) sayStepMarginal(s Step, v lesson.View) say.Text {
	parts := say.T(
		"A path that takes the step {1} into position {2} has three parts: "+
			"what comes before (α), the step itself (M) and what comes after (β).",
		"在位置 {2} 走 {1} 这一步的路径分成三段：之前的部分（α）、这一步本身（M）和之后的部分（β）。",
		c.StepName(s), say.N(s.I))
	if c.Symbols != nil {
		return parts
	}
	together := say.T("Together such paths hold {1} of the probability.", "这些路径的概率合计为 {1}。", v.Val(c.StepP.Of(s)))
	return say.Sentences(parts, together)
}

func (f *Features) expectationStep(k int, v lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("expectation {1} of {2}", "特征期望 {1} / {2}", say.N(k+1), say.N(len(f.All))), Cells: ws.Listed(f.E.At(k)),
		Figures: []lesson.Figure{f.expectationsTable(k)},
		More:    []lesson.Figure{lesson.Rule{"E[fₖ] = Σᵢ Σ fₖ(a,b,x,i) P(yᵢ₋₁=a,yᵢ=b|x)"}, f.c.Trellis(f.c.NodeP, 1, f.c.N, 1, 0)},
		Says:    f.sayExpectation(k, v),
	}
}

func (f *Features) sayExpectation(k int, v lesson.View) say.Text {
	name, sites := say.S(f.All[k].Name), len(f.sites[k]())
	if sites == 0 {
		return say.T("{1} cannot fire anywhere in this sequence, so its expectation is 0.",
			"{1} 在这个序列的任何位置都不会取 1，所以期望为 0。", name)
	}
	var times say.Text
	if value := f.All[k].Value; value != 1 {
		times = say.T(", times its value {1},", "，再乘以它的取值 {1}，", v.Show(ws.Float(value)))
	}
	return say.T(
		"{1} can fire at {2}. Adding the probability that it does at each{4} gives {3}: its total on an average path. "+
			"Learning will compare this with its count in the data.",
		"{1} 可能在 {2}上起作用。把它在各处起作用的概率相加{4}得 {3}，这就是它的期望。学习时要拿这个数和它在数据中出现的次数比较。",
		name, say.Count(sites, "position", "positions", "个位置"), v.Val(f.E.At(k)), times)
}
