package chain

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// MarginalsLesson finds the probability of each label, then of each step, then each feature's expectation.
func (c *Chain) MarginalsLesson() lesson.Lesson {
	runs := []lesson.Run{{First: 1, Last: c.N, Step: c.nodeMarginals}, {First: 2, Last: c.N, Step: c.edgeMarginals, Locate: lesson.PositionIn("P")}}
	if f := c.Features; f != nil {
		runs = append(runs, lesson.Run{Last: len(f.All) - 1, Step: f.expectation, Locate: f.Of})
	}
	return lesson.Lesson{Name: "marginals", Title: say.T("Marginals", "边缘概率"), Runs: runs}
}

func (c *Chain) nodeMarginals(i int, v lesson.View) lesson.Step {
	y := v.Among(c.M)
	table := lesson.Table{
		Head: []say.Text{say.S("y" + say.Sub(i)), v.Name(ws.At("alpha", i)), v.Name(ws.At("beta", i)), say.S("α × β / Z")}, Rows: c.M, Row: y,
		At: func(y int) []lesson.Entry {
			p := c.Node("P", i, y)
			return []lesson.Entry{lesson.Label(c.Label(y)), lesson.Value(c.Node("alpha", i, y)), lesson.Value(c.Node("beta", i, y)), lesson.Value(p), c.bar(p, 1)}
		},
	}
	step := lesson.Step{
		Title: say.T("labels · {1}", "单个标记 · {1}", c.PositionTitle(i)), Cells: c.Column("P", i),
		Figures: []lesson.Figure{table}, More: c.More(i, "P(yᵢ|x) = αᵢ(yᵢ) βᵢ(yᵢ) / Z(x)"),
		Says: say.T("α × β joins every way of reaching label {1} at {2} to every way on from it: the weight of all paths through that node. Its share of Z is the probability.",
			"α × β 把到达{2} 标记 {1} 的每种走法和从它往后的每种走法接起来，得到经过这个结点的所有路径的权重；它在 Z 中所占的比例就是概率。", c.Name(y), c.Position(i)),
	}
	if c.Symbols == nil {
		step.Figures = []lesson.Figure{c.Trellis("P", 1, i, i, y), table}
		best := c.Posterior.Likeliest(i)
		names, p := say.List(c.Names(best)), v.Val(c.Node("P", i, best[0]))
		likeliest := say.T("The likeliest label here is {1}, with {2}.", "这里概率最大的是标记 {1}，为 {2}。", names, p)
		if len(best) > 1 {
			likeliest = say.T("Here labels {1} tie as likeliest, with {2}.", "这里标记 {1} 的概率并列最大，都是 {2}。", names, p)
		}
		step.Says = say.Sentences(step.Says, likeliest)
	}
	return step
}

func (c *Chain) edgeMarginals(i int, v lesson.View) lesson.Step {
	count, stepAt := c.steps(i)
	row := v.Among(count)
	a, b := stepAt(row)
	step := lesson.Step{
		Title: say.T("pairs · {1}", "相邻标记 · {1}", c.PositionTitle(i)), Cells: c.StepCells("P", i),
		More: c.More(i, "P(yᵢ₋₁,yᵢ|x) = αᵢ₋₁(yᵢ₋₁) Mᵢ(yᵢ₋₁,yᵢ) βᵢ(yᵢ) / Z(x)"),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{say.T("step", "一步"), v.Name(ws.At("alpha", i-1)), v.Name(ws.At("M", i)), v.Name(ws.At("beta", i)), say.S("α × M × β / Z")},
			Rows: count, Row: row,
			At: func(k int) []lesson.Entry {
				a, b := stepAt(k)
				p := c.Step("P", i, a, b)
				return []lesson.Entry{
					lesson.Label(c.Arrow(a, b)), lesson.Value(c.Node("alpha", i-1, a)), lesson.Value(c.Step("M", i, a, b)),
					lesson.Value(c.Node("beta", i, b)), lesson.Value(p), c.bar(p, 1),
				}
			},
		}},
		Says: say.T("A path that takes the step {1} into position {2} has three parts: what comes before (α), the step itself (M) and what comes after (β).",
			"在位置 {2} 走 {1} 这一步的路径分成三段：之前的部分（α）、这一步本身（M）和之后的部分（β）。", say.S(c.Arrow(a, b)), say.N(i)),
	}
	if c.Symbols == nil {
		step.Says = say.Sentences(step.Says, say.T("Together such paths hold {1} of the probability.", "这些路径的概率合计为 {1}。", v.Val(c.Step("P", i, a, b))))
	}
	if i == 2 {
		step.Note = say.T("Some printings have αᵢ(yᵢ₋₁) in this formula. It is αᵢ₋₁(yᵢ₋₁): αᵢ would count Mᵢ twice.", "有的版本把式中的 αᵢ₋₁(yᵢ₋₁) 印成 αᵢ(yᵢ₋₁)，那样就把 Mᵢ 算了两次。")
	}
	return step
}

func (f *Features) expectation(k int, v lesson.View) lesson.Step {
	cell, name := f.Cell("E", k), say.S(f.All[k].Name)
	places := say.Count(len(f.sites[k]()), "position", "positions", "个位置")
	var times say.Text
	if value := f.All[k].Value; value != 1 {
		times = say.T(", times its value {1},", "，再乘以它的取值 {1}，", v.Show(ws.Float(value)))
	}
	says := say.T("{1} can fire at {2}. Adding the probability that it does at each{4} gives {3}: its total on an average path. Learning will compare this with its count in the data.",
		"{1} 可能在 {2}上起作用。把它在各处起作用的概率相加{4}得 {3}，这就是它的期望。学习时要拿这个数和它在数据中出现的次数比较。", name, places, v.Val(cell), times)
	if len(f.sites[k]()) == 0 {
		says = say.T("{1} cannot fire anywhere in this sequence, so its expectation is 0.", "{1} 在这个序列的任何位置都不会取 1，所以期望为 0。", name)
	}
	return lesson.Step{
		Title: say.T("expectation {1} of {2}", "特征期望 {1} / {2}", say.N(k+1), say.N(len(f.All))), Cells: ws.Listed(cell), Says: says,
		More: []lesson.Figure{lesson.Rule{"E[fₖ] = Σᵢ Σ fₖ(a,b,x,i) P(yᵢ₋₁=a,yᵢ=b|x)"}, f.c.Trellis("P", 1, f.c.N, 1, 0)},
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{say.T("feature", "特征"), say.T("fires on", "取 1 的条件"), say.T("expectation", "期望")}, Rows: len(f.All), Row: k,
			At: func(row int) []lesson.Entry {
				entries := []lesson.Entry{lesson.Label(f.All[row].Name), {Text: f.Describe(row)}, {}}
				if row <= k {
					entries[2] = lesson.Value(f.Cell("E", row))
					entries = append(entries, f.c.bar(f.Cell("E", row), float64(f.c.N)))
				}
				return entries
			},
		}},
	}
}
