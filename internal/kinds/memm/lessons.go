package memm

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var rules = lesson.Rule{"MEMM:  P(y|x) = Πᵢ [ rawᵢ(yᵢ₋₁,yᵢ) / Zᵢ(yᵢ₋₁) ]", "CRF:   P(y|x) = [ Πᵢ rawᵢ(yᵢ₋₁,yᵢ) ] / Z(x)"}

func (m *MEMM) modelLesson() lesson.Lesson {
	if m.Features == nil {
		return chain.ModelLesson(lesson.Once(m.overview))
	}
	return chain.ModelLesson(lesson.Once(m.overview), m.Features.PositionsRun())
}

func (m *MEMM) overview(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("one choice at a time", "一步一步地选"), Figures: []lesson.Figure{m.ChainPicture(0), rules}, More: m.More(0),
		Says: say.T(
			"A maximum-entropy Markov model (MEMM) chooses each label from {1}, "+
				"given the one before and x. It weighs a step as a CRF does. "+
				"But it normalises the steps out of each label on the spot, where a CRF waits for the whole path.",
			"最大熵马尔可夫模型（MEMM）根据前一个标记和 x，从 {1} 中选出下一个标记。"+
				"它给每一步加权的方式与 CRF 相同，但它在每个标记处就地做规范化，而 CRF 要等整条路径走完。", say.List(m.Labels.All)),
	}
}

// matricesLesson divides each row by its sum.
func (m *MEMM) matricesLesson() lesson.Lesson {
	return lesson.Lesson{Name: "matrices", Title: say.T("Matrices", "矩阵"), Runs: []lesson.Run{
		{First: 1, Last: m.N, Step: m.matrixStep, Locate: lesson.PositionAmong(m.RowSum, m.StepWeight, m.Raw)},
	}}
}

func (m *MEMM) matrixStep(i int, v lesson.View) lesson.Step {
	rows, names, from := m.M, m.Labels.All, func(row int) int { return row }
	if i == 1 {
		rows, names, from = 1, []string{m.Label(crf.Start)}, func(int) int { return crf.Start }
	}
	// The cells go row by row, starting with the best path's. A row has its sum, then its m probabilities, then its m raw weights.
	width, first := 2*m.M+1, max(0, crf.LabelAt(m.Viterbi().Path, i-1))
	cells := ws.Cells{N: rows * width, At: func(k int) ws.ID {
		switch a, col := from((first+k/width)%rows), k%width-1; {
		case col < 0:
			return m.rowSum(i, a)
		case col < m.M:
			return m.StepWeight.At(i, a, col)
		default:
			return m.Raw.At(i, a, col-m.M)
		}
	}}
	pick := v.Among(cells.N)
	row, b := (first+pick/width)%rows, max(0, pick%width-1)%m.M
	matrix := func(sign string, family chain.Steps, rowNames []string) lesson.Matrix {
		return lesson.Matrix{
			Sign: sign, Title: m.Sheet.Shown(family.Whole(i)), Rows: rows, Cols: m.M, Row: row, Col: b,
			RowNames: rowNames, ColNames: m.Labels.All,
			At: func(row, b int) lesson.Entry { return lesson.Value(family.At(i, from(row), b)) },
		}
	}
	sums := lesson.Matrix{
		Sign: "÷", Title: "Z" + say.Sub(i), Rows: rows, Cols: 1, Row: row,
		At: func(row, _ int) lesson.Entry { return lesson.Value(m.rowSum(i, from(row))) },
	}
	return lesson.Step{
		Title: m.PositionTitle(i), Cells: cells, Says: m.sayRow(i, from(row), v),
		Figures: []lesson.Figure{lesson.Matrices{matrix("", m.Raw, names), sums, matrix("=", m.StepWeight, nil)}},
		More:    m.More(i, "Zᵢ(a) = Σ rawᵢ(a,b)", "Mᵢ(a,b) = rawᵢ(a,b) / Zᵢ(a)"),
	}
}

func (m *MEMM) sayRow(i, a int, v lesson.View) say.Text {
	sum, ways := v.Val(m.rowSum(i, a)), m.waysOn(i, a)
	switch ways {
	case 0:
		return say.T("Every step from {1} into {2} is forbidden, so its row stays 0. A path that gets to {1} is lost.",
			"从 {1} 进入{2} 的每一步都被禁止，所以这一行仍是 0；走到 {1} 的路径到此就断了。", m.Name(a), m.Position(i))
	case 1:
		return say.T(
			"From {1} there is only one way into {2}. It weighs {3}, but divided by itself any weight gives 1: "+
				"whatever x says about this step is lost.",
			"从 {1} 进入{2} 只有一条路，权重是 {3}。但任何权重除以它自己都得 1：x 对这一步提供的信息全丢了。",
			m.Name(a), m.Position(i), sum)
	}
	return say.T(
		"The {1} ways from {2} into {3} weigh {4} together. Dividing by that turns the row into probabilities: "+
			"it keeps how they compare with each other, and forgets how good they all are.",
		"从 {2} 进入{3} 有 {1} 条路，权重合计 {4}。除以这个和，这一行就成了概率："+
			"它保留了各条路之间的相对大小，却忘掉了它们整体上有多好。", say.N(ways), m.Name(a), m.Position(i), sum)
}

// pathsLesson is the chain's, in words for steps that are probabilities already.
func (m *MEMM) pathsLesson() lesson.Lesson {
	return m.PathsLessonWith(chain.PathsWording{WeightTitle: say.T("the product", "乘积"), Weight: m.sayProduct, Sum: m.sayAllPaths})
}

func (m *MEMM) sayProduct(v lesson.View) say.Text {
	return say.T("The local probabilities along y = {1} multiply to {2}.",
		"沿 y = {1} 把各步的局部概率相乘，得 {2}。", v.Val(m.ChosenPath.Whole()), v.Val(m.PathWeight.At(m.Chosen())))
}

func (m *MEMM) sayAllPaths(v lesson.View) say.Text {
	if m.leaks() {
		return say.T(
			"In a MEMM the paths should add up to 1 by themselves. "+
				"Here they make Z = {1}, because some meet a row of zeros or a stop weight, so P divides by that.",
			"MEMM 中各路径的概率本应自动合计为 1。这里合计为 Z = {1}，因为有些路径遇到了全 0 的行或结束权重，所以 P 还要除以它。",
			v.Val(m.Z))
	}
	return say.T(
		"Each label hands on exactly what it receives, so the paths add up to Z = 1 by themselves. "+
			"A MEMM needs no sum over whole paths, which makes it cheap to train.",
		"每个标记收到多少概率就传出多少，所以各路径自动合计为 Z = 1。MEMM 不需要对整条路径求和，因此训练起来很省事。")
}
