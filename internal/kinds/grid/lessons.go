package grid

import (
	"strconv"

	"crfx/crf/grid"
	"crfx/internal/lesson"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// shownSweeps is how many sweeps a lesson goes through.
const shownSweeps = 5

func (m *model) lessons(weak, strong func() *model) []lesson.Lesson {
	cleaning := func(name string, title say.Text, pick func(*model) *method, pixel func(lesson.View) lesson.Step) lesson.Lesson {
		swept := func(of func() *model) func() bool {
			const variants = 3 // all in one frame
			return task.NewValue(m.file.Work, variants*shownSweeps*pick(m).work, func() grid.Picture { return pick(of()).after(shownSweeps) }).Ready
		}
		own := swept(func() *model { return m })
		return lesson.Lesson{Name: name, Title: title, Runs: []lesson.Run{
			lesson.Once(pixel),
			lesson.Run{First: 1, Last: shownSweeps, Step: func(sweep int, v lesson.View) lesson.Step { return m.sweepStep(pick(m), sweep, v) }, Locate: pick(m).sweepOf}.After(own),
			lesson.Once(func(v lesson.View) lesson.Step { return m.comparison(pick, weak(), strong(), v) }).After(own, swept(weak), swept(strong)),
		}}
	}
	return []lesson.Lesson{
		{Name: "model", Title: say.T("Model", "模型"), Runs: []lesson.Run{lesson.Once(m.pictureStep), lesson.Once(m.gridStep), lesson.Once(m.scoreStep)}},
		cleaning("icm", say.S("ICM"), func(m *model) *method { return m.icm }, m.icmPixel),
		cleaning("meanfield", say.T("Mean field", "平均场"), func(m *model) *method { return m.meanField }, m.meanPixel),
		cleaning("dense", say.T("Fully connected", "全连接"), func(m *model) *method { return m.dense }, m.densePixel),
	}
}

func panel(title say.Text, p grid.Picture) lesson.Panel {
	return lesson.Panel{Title: title, Inked: func(row, col int) bool { return p.Inked(row*p.Cols + col) }}
}

func (m *model) seen() lesson.Panel { return panel(say.T("seen, x", "观测 x"), m.x) }

// pictures shows panels, and the original after them if there is one and room for it.
func (m *model) pictures(panels ...lesson.Panel) lesson.Pictures {
	if m.noisy() {
		panels = append(panels, panel(say.T("original", "原图"), m.clean))
	}
	i := m.focus()
	return lesson.Pictures{
		Rows: m.x.Rows, Cols: m.x.Cols, Row: i / m.x.Cols, Col: i % m.x.Cols, Panels: panels,
		Cell: ws.Named("pixel"), Choose: func(row, col int) string { return m.at("", 0, row*m.x.Cols+col).Args },
	}
}

var smoothing = ws.ID{Name: "smoothing", Pos: ws.NoPos}

func (m *model) pictureStep(v lesson.View) lesson.Step {
	step := lesson.Step{Title: say.T("a noisy picture", "带噪声的图片"), Knob: ws.Named("noise"), Figures: []lesson.Figure{m.pictures(m.seen())}}
	if m.noisy() {
		step.Says = say.T("Noise has flipped {1} of the {2} pixels.", "噪声翻转了 {2} 个像素中的 {1} 个。", v.Val(ws.At("icmwrong", 0)), say.N(len(m.x.Pixels)))
	}
	step.Says = say.Sentences(step.Says, say.T("We see only the noisy picture x, and want a label y for each pixel: 1 for ink, -1 for paper. It is a labelling problem, with a grid in place of a sentence.",
		"我们只看得到带噪声的图片 x，要给每个像素定一个标记 y：1 为笔画，-1 为空白。这也是标注问题，只是把句子换成了网格。"))
	return step
}

func (m *model) gridStep(lesson.View) lesson.Step {
	const side = 3
	patch := lesson.Graph{Work: m.file.Work, Key: map[lesson.Mark]say.Text{lesson.Subject: say.T("a pixel", "一个像素"), lesson.Object: say.T("its blanket", "它的马尔可夫毯")}}
	for i := range side * side {
		node := lesson.Node{Name: "y" + strconv.Itoa(i+1), Row: i / side, Col: i % side}
		if i%2 == 1 {
			node.Mark = lesson.Object
		}
		if patch.Nodes = append(patch.Nodes, node); i%side > 0 {
			patch.Edges = append(patch.Edges, lesson.Edge{From: i - 1, To: i})
		}
		if i >= side {
			patch.Edges = append(patch.Edges, lesson.Edge{From: i - side, To: i})
		}
	}
	patch.Nodes[side*side/2].Mark = lesson.Subject
	return lesson.Step{
		Title: say.T("the grid", "网格"), Cells: ws.Listed(smoothing, ws.Named("trust")),
		Figures: []lesson.Figure{patch, lesson.Rule{"P(y|x) = exp( trust × Σ xᵢyᵢ + smoothing × Σ yᵢyⱼ ) / Z(x)"}}, More: []lesson.Figure{m.pictures(m.seen())},
		Says: say.T("Each label is joined to its four neighbours. A state feature rewards agreeing with what was seen; an edge feature rewards agreeing with a neighbour. The grid is full of loops, so there is no forward pass.",
			"每个标记与上下左右四个邻居相连。状态特征奖励与观测一致，边上的特征奖励与邻居一致。网格里到处是环，所以没有前向算法可用。"),
	}
}

func (m *model) scoreStep(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("a picture's score", "图片的得分"), Cells: ws.Listed(ws.At("score", 0)), Knob: smoothing, Figures: []lesson.Figure{m.pictures(m.seen())},
		Says: say.T("Taking y = x fits perfectly, but each speck disagrees with its neighbours. There are 2{1} pictures, too many to try, so the next lessons improve one pixel at a time.",
			"取 y = x 与观测完全吻合，但每个噪点都与邻居不一致。图片共有 2{1} 种，无法穷举，所以后面几课每次只改进一个像素。", say.S(say.Sup(len(m.x.Pixels)))),
	}
}

// pixelStep works out the first update of the pixel in view.
func (m *model) pixelStep(w *method, rule string, says say.Text) lesson.Step {
	i := m.focus()
	return lesson.Step{
		Title: say.T("one pixel, {1}", "一个像素 {1}", m.place(i)), Cells: ws.Listed(m.at(w.name+"field", 1, i), m.at(w.name, 1, i)), Knob: smoothing,
		Figures: []lesson.Figure{m.pictures(m.seen())}, More: []lesson.Figure{lesson.Rule{rule}}, Says: says,
	}
}

func (m *model) icmPixel(v lesson.View) lesson.Step {
	return m.pixelStep(m.icm, "hᵢ = trust × xᵢ + smoothing × Σ yⱼ", say.T(
		"Iterated conditional modes gives each pixel in turn its best label, the others held still. That is the sign of its field, here {1}; at 0 it stays.",
		"迭代条件众数（ICM）固定其余像素，轮流给每个像素取最优标记，也就是它的场的正负号，这里是 {1}；场为 0 时保持不变。", v.Val(m.at("icm", 1, m.focus()))))
}

func (m *model) meanPixel(v lesson.View) lesson.Step {
	return m.pixelStep(m.meanField, "yᵢ = tanh( trust × xᵢ + smoothing × Σ yⱼ )", say.T(
		"Mean field does not commit. A pixel keeps a mean between -1 and 1, the tanh of its field, here {1}; so an unsure neighbour pulls less.",
		"平均场不急于定论：每个像素保留一个 -1 到 1 之间的均值，即它的场的 tanh，这里是 {1}；没把握的邻居，拉力也小。", v.Val(m.at("mean", 1, m.focus()))))
}

func (m *model) densePixel(v lesson.View) lesson.Step {
	step := m.pixelStep(m.dense, "hᵢ = trust × xᵢ + smoothing × Σ kᵢⱼ yⱼ,   kᵢⱼ = exp( −d² / 2σ² )", say.T(
		"Now every pixel is joined to every other, by a weight k that fades with distance: {1} next door, {2} two away. The sum of k times y over all of them is a Gaussian blur, which is why it is quick.",
		"现在每个像素与其余所有像素相连，权重 k 随距离衰减：相邻为 {1}，隔一格为 {2}。对所有像素求 k 乘 y 之和，就是一次高斯模糊（blur），所以算得很快。", v.Val(ws.At("k", 1)), v.Val(ws.At("k", 4))))
	step.Knob, step.Cells = ws.Named("width"), step.Cells.Then(ws.Listed(m.at("blur", 1, m.focus())))
	return step
}

// result is a method's picture after a sweep, with how many pixels are wrong if that is known.
func (m *model) result(w *method, sweep int, title say.Text, v lesson.View) lesson.Panel {
	if m.noisy() {
		title = say.T("{1}: {2} wrong", "{1}：错 {2} 个", title, v.Val(ws.At(w.name+"wrong", sweep).In(m.scope)))
	}
	return panel(title, w.after(sweep))
}

func (m *model) sweepStep(w *method, sweep int, v lesson.View) lesson.Step {
	i, changed := m.focus(), ws.At(w.name+"changed", sweep)
	title := say.T("sweep {1}", "第 {1} 遍", say.N(sweep))
	says := say.T("With smoothing {1}, this sweep turned over {2}.", "平滑权值为 {1} 时，这一遍翻转了 {2}。", v.Val(smoothing), say.Count(int(m.sheet.Number(changed).Float64()), "pixel", "pixels", "个像素"))
	switch still := m.sheet.Number(changed).IsZero(); {
	case w == m.icm && still:
		says = say.Sentences(says, say.T("No single change raises the score of {1}: a local best, though maybe not the best.", "单独改动任何一个像素都不能使得分超过 {1}：这是局部最优，未必是全局最优。", v.Val(ws.At("score", sweep))))
	case w == m.icm:
		says = say.Sentences(says, say.T("The score rose from {1} to {2}.", "得分从 {1} 升到 {2}。", v.Val(ws.At("score", sweep-1)), v.Val(ws.At("score", sweep))))
	default:
		says = say.Sentences(says, say.T("A pixel is drawn as ink where its mean is above 0.", "均值大于 0 的像素画成笔画。"))
	}
	return lesson.Step{
		Title: title, Cells: ws.Listed(m.at(w.name+"field", sweep, i), m.at(w.name, sweep, i)), Knob: smoothing, Says: says,
		Figures: []lesson.Figure{m.pictures(m.result(w, 0, say.T("seen", "观测"), v), m.result(w, sweep, title, v))},
	}
}

// comparison shows what much less and much more smoothing would have made of the picture.
func (m *model) comparison(pick func(*model) *method, weak, strong *model, v lesson.View) lesson.Step {
	var panels []lesson.Panel
	for _, other := range []*model{weak, strong, m} {
		panels = append(panels, other.result(pick(other), shownSweeps, say.T("smoothing {1}", "平滑权值 {1}", v.Val(smoothing.In(other.scope))), v))
	}
	effect := func(other *model, same, differs say.Text) say.Text {
		if pick(other).after(shownSweeps).Differences(pick(m).after(shownSweeps)) == 0 {
			return same
		}
		return differs
	}
	return lesson.Step{
		Title: say.T("less and more smoothing", "平滑太弱与太强"), Cells: ws.Listed(smoothing), Figures: []lesson.Figure{m.pictures(panels...)},
		Says: say.Sentences(
			effect(weak, say.T("A fifth of the smoothing gives the same picture.", "平滑权值取五分之一，结果不变。"),
				say.T("With a fifth of the smoothing, labels cling to what was seen, specks and all.", "平滑权值取五分之一时，标记紧跟观测，连噪点也留下了。")),
			effect(strong, say.T("Five times as much changes nothing: it decides no vote differently.", "取五倍时结果不变：每个像素的取舍都没有改变。"),
				say.T("With five times as much they follow the crowd, which wears away corners and thin strokes.", "取五倍时，标记一味随大流，棱角和细笔画会被磨掉。")),
			say.T("Training would learn the balance from data.", "训练就是从数据中学到这个平衡。")),
	}
}
