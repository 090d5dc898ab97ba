package chain

import (
	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// ModelLesson returns a kind's first lesson, which shows the model itself.
func ModelLesson(runs ...lesson.Run) lesson.Lesson {
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: runs}
}

// introduction says what the chain is.
func (f *Frame) introduction() say.Text {
	if f.N == 1 || f.M == 1 {
		positions, labels := say.Count(f.N, "position", "positions", "个位置"), say.Count(f.M, "label", "labels", "个标记")
		return say.T("With {1} and {2}, the number of label sequences, or paths, is {3}.",
			"{1}、{2}，标记序列（也就是路径）共有 {3} 条。", positions, labels, f.PathCount(f.N))
	}
	return say.T("Each of the {1} positions takes one of the labels {2}, so there are {3} label sequences, or paths.",
		"{1} 个位置各取标记 {2} 之一，共有 {3} 个标记序列，也就是 {3} 条路径。", say.N(f.N), say.List(f.Labels.All), f.PathCount(f.N))
}

var overviewTitle = say.T("the chain", "线性链")

// matricesOverview introduces a model that is given by its matrices.
func (c *Chain) matricesOverview(lesson.View) lesson.Step {
	var matrices lesson.Matrices
	for i := 1; i <= min(c.N+1, 4); i++ {
		matrices = append(matrices, c.matrixAround(c.StepWeight, Step{I: i})...)
	}
	rule := lesson.Rule{"P(y|x) = M₁(start,y₁) × M₂(y₁,y₂) × … × Mₙ₊₁(yₙ,stop) / Z(x)"}
	says := say.T(
		"Matrix Mᵢ weighs the step into position i: its row is the earlier label, its column the later. "+
			"Paths set out from start = {1} and end at stop = {2}.",
		"矩阵 Mᵢ 给出进入位置 i 那一步的权重：行是前一个标记，列是后一个标记。路径从 start = {1} 出发，到 stop = {2} 结束。",
		c.Name(c.StartLabel), c.Name(c.StopLabel))
	return lesson.Step{
		Title: overviewTitle, Figures: []lesson.Figure{c.ChainPicture(0), matrices, rule}, Says: say.Sentences(c.introduction(), says),
	}
}

// modelLesson shows the chain, the features that can fire at each position, and the model as w·F(y,x).
func (f *Features) modelLesson() lesson.Lesson {
	return ModelLesson(lesson.Once(f.overview), f.PositionsRun(), lesson.Once(f.asInnerProduct).Quoted())
}

func (f *Features) overview(lesson.View) lesson.Step {
	rule := lesson.Rule{"P(y|x) = exp( Σ λₖ tₖ(yᵢ₋₁,yᵢ,x,i) + Σ μₗ sₗ(yᵢ,x,i) ) / Z(x)"}
	says := say.T(
		"Features vote on them: a transition feature t looks at two neighbouring labels, a state feature s at one, "+
			"and each adds its weight where it fires.",
		"特征给路径打分：转移特征 t 看相邻两个标记，状态特征 s 只看一个标记；特征取 1 时，就把它的权值加到路径上。")
	return lesson.Step{
		Title: overviewTitle, Says: say.Sentences(f.c.introduction(), says),
		Figures: []lesson.Figure{f.c.ChainPicture(0), rule, f.possibleTable(0, 0)},
	}
}

// PositionsRun shows the features that can fire at each position.
func (f *Features) PositionsRun() lesson.Run {
	firstSite := func(id ws.ID) int {
		if k, ok := f.W.Key(id); ok && len(f.sites[k]()) > 0 {
			return f.sites[k]()[0]
		}
		return 0
	}
	return lesson.Run{First: 1, Last: f.c.LastStep(), Step: f.positionStep, Locate: firstSite}
}

func (f *Features) positionStep(i int, v lesson.View) lesson.Step {
	here, focus := f.possibleAt(i), -1
	if len(here) > 0 {
		focus = here[v.Among(len(here))]
	}
	return lesson.Step{
		Title: f.c.PositionTitle(i), Cells: f.W.List(len(here), func(k int) int { return here[k] }),
		Figures: []lesson.Figure{f.c.ChainPicture(i), f.possibleTable(i, focus)}, Says: f.sayPossible(i, here, focus, v),
	}
}

// sayPossible says which features can fire at position i, and what the one in focus does.
func (f *Features) sayPossible(i int, here []int, focus int, v lesson.View) say.Text {
	if len(here) == 0 {
		return say.T("No feature can fire at {1}, so it favours no label.",
			"{1} 上没有任何特征能取 1，所以这里不偏向任何标记。", f.c.Position(i))
	}
	effect := say.T("it adds {1} to the score, which multiplies the path's weight by exp({1}) = {2}",
		"得分加 {1}，路径的非规范化概率变为 exp({1}) = {2} 倍", v.Eval(f.Term(focus)), v.Eval(ws.Apply(ws.OpExp, f.Term(focus))))
	if crf.Exp(f.All[focus].Score()).IsZero() {
		effect = say.T("its weight -inf forbids the path", "它的权值 -inf 禁止这条路径")
	}
	return say.T(
		"At {1} only {2} can fire (●); the labels decide which do. Where {3} fires, {4}.",
		"在{1}，只有 {2} 可能取 1（●），究竟取不取由标记决定。{3} 取 1 时，{4}。",
		f.c.Position(i), f.List(here), say.S(f.All[focus].Name), effect)
}

func (f *Features) asInnerProduct(v lesson.View) lesson.Step {
	path, y := f.c.Chosen(), f.c.ChosenPath.Whole()
	score := f.c.PathScore.At(path)
	return lesson.Step{
		Title: say.T("the model as w·F(y,x)", "简化形式 w·F(y,x)"), Cells: ws.Listed(score), Knob: y,
		Figures: []lesson.Figure{f.Table(0, f.totalColumns(path)...)},
		More:    []lesson.Figure{lesson.Rule{"Fₖ(y,x) = Σᵢ fₖ(yᵢ₋₁,yᵢ,x,i)", "P(y|x) = exp( w·F(y,x) ) / Z(x)"}},
		Says: say.T("Add each feature up along y = {1} and the path becomes a vector F(y,x). Its score is the inner product w·F = {2}.",
			"把每个特征沿 y = {1} 求和，路径就变成了全局特征向量 F(y,x)，它的得分就是内积 w·F = {2}。", v.Val(y), v.Val(score)),
	}
}
