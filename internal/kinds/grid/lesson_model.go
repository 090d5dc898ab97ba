package grid

import (
	"strconv"

	"crfx/crf/grid"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (m *model) modelLesson() lesson.Lesson {
	runs := []lesson.Run{lesson.Once(m.pictureStep), lesson.Once(m.gridStep), lesson.Once(m.scoreStep)}
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: runs}
}

func panel(title say.Text, p grid.Picture) lesson.Panel {
	return lesson.Panel{Title: title, Inked: func(row, col int) bool { return p.Inked(row*p.Cols + col) }}
}

// pictures shows panels, and the original after them if there is one and room for it.
func (m *model) pictures(panels ...lesson.Panel) []lesson.Figure {
	if m.noisy() {
		panels = append(panels, panel(say.T("original", "原图"), m.clean))
	}
	i := m.focus.Value
	return []lesson.Figure{lesson.Pictures{
		Rows: m.x.Rows, Cols: m.x.Cols, Row: i / m.x.Cols, Col: i % m.x.Cols, Panels: panels,
		Cell: m.cells.focus, Choose: func(row, col int) string { return spellPixel(m.x, row*m.x.Cols+col) },
	}}
}

func (m *model) seen() []lesson.Figure { return m.pictures(panel(say.T("seen, x", "观测 x"), m.x)) }

func (m *model) pictureStep(v lesson.View) lesson.Step {
	var flipped say.Text
	if m.noisy() {
		flipped = say.T("Noise has flipped {1} of the {2} pixels.",
			"噪声翻转了 {2} 个像素中的 {1} 个。", v.Val(m.icm.wrong.At(0)), say.N(len(m.x.Pixels)))
	}
	return lesson.Step{
		Title: say.T("a noisy picture", "带噪声的图片"), Knob: m.cells.noise, Figures: m.seen(),
		Says: say.Sentences(flipped, theTask),
	}
}

// patch draws a pixel with the eight around it.
func (m *model) patch() lesson.Graph {
	const side = 3
	patch := lesson.Graph{Work: m.file.Work, Key: map[lesson.Mark]say.Text{
		lesson.Subject: say.T("a pixel", "一个像素"),
		lesson.Object:  say.T("its blanket", "它的马尔可夫毯"),
	}}
	for i := range side * side {
		node := lesson.Node{Name: "y" + strconv.Itoa(i+1), Row: i / side, Col: i % side}
		if i%2 == 1 {
			node.Mark = lesson.Object
		}
		patch.Nodes = append(patch.Nodes, node)
		if i%side > 0 {
			patch.Edges = append(patch.Edges, lesson.Edge{From: i - 1, To: i})
		}
		if i >= side {
			patch.Edges = append(patch.Edges, lesson.Edge{From: i - side, To: i})
		}
	}
	patch.Nodes[side*side/2].Mark = lesson.Subject
	return patch
}

func (m *model) gridStep(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("the grid", "网格"), Cells: ws.Listed(m.cells.smoothing, m.cells.trust),
		Figures: []lesson.Figure{m.patch(), lesson.Rule{"P(y|x) = exp( trust × Σ xᵢyᵢ + smoothing × Σ yᵢyⱼ ) / Z(x)"}}, More: m.seen(),
		Says: theGrid,
	}
}

func (m *model) scoreStep(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("a picture's score", "图片的得分"), Cells: ws.Listed(m.cells.score.At(0)), Knob: m.cells.smoothing, Figures: m.seen(),
		Says: tooManyPictures(say.S(say.Sup(len(m.x.Pixels)))),
	}
}

var (
	theTask = say.T(
		"We see only the noisy picture x, and want a label y for each pixel: 1 for ink, -1 for paper. "+
			"It is a labelling problem, with a grid in place of a sentence.",
		"我们只看得到带噪声的图片 x，要给每个像素定一个标记 y：1 为笔画，-1 为空白。这也是标注问题，只是把句子换成了网格。")
	theGrid = say.T(
		"Each label is joined to its four neighbours. A state feature rewards agreeing with what was seen; "+
			"an edge feature rewards agreeing with a neighbour. The grid is full of loops, so there is no forward pass.",
		"每个标记与上下左右四个邻居相连。状态特征奖励与观测一致，边上的特征奖励与邻居一致。网格里到处是环，所以没有前向算法可用。")
)

func tooManyPictures(exponent say.Text) say.Text {
	return say.T(
		"Taking y = x fits perfectly, but each speck disagrees with its neighbours. "+
			"There are 2{1} pictures, too many to try, so the next lessons improve one pixel at a time.",
		"取 y = x 与观测完全吻合，但每个噪点都与邻居不一致。图片共有 2{1} 种，无法穷举，所以后面几课每次只改进一个像素。", exponent)
}
