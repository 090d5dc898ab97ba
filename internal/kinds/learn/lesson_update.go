package learn

import (
	"math"
	"slices"
	"strconv"

	"crfx/crf/train"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// updateRun has a step for each update from first to last. They fill cells of the given families.
func updateRun[T any](first, last int, run func() *trace[T], build func(k int, v lesson.View) lesson.Step, families ...string) lesson.Run {
	return lesson.Run{
		First: first, Last: last,
		Step: func(k int, v lesson.View) lesson.Step {
			title := say.T("update {1} of {2}", "第 {1} / {2} 次更新", say.N(k), say.N(last))
			if !run().ready(k) {
				return waiting(title)
			}
			step := lesson.Step{Says: say.T("Learning has ended before this update; the steps that follow tell why.", "学习在这次更新之前已经结束，原因见后面的步骤。")}
			if k < len(run().upTo(k)) {
				step = build(k, v)
			}
			step.Title = title
			return step
		},
		Locate: func(id ws.ID) int {
			k, err := strconv.Atoi(id.Scope)
			if err != nil || !slices.Contains(families, id.Name) {
				return first - 1
			}
			return k
		},
	}
}

// recipe is how a method makes an update.
type recipe struct {
	rule lesson.Rule
	idea say.Text
}

func (l *learner) recipe() recipe {
	switch l.method() {
	case train.GD:
		return recipe{lesson.Rule{"w ← w − η × grad"}, say.T(
			"Gradient descent steps straight downhill: each weight moves by η × (what the data has − what the model expects).",
			"梯度下降法沿最陡的方向下坡：每个权值改变 η ×（数据中的计数 − 模型的期望计数）。")}
	case train.SGD:
		return recipe{lesson.Rule{"w ← w − η × grad(batch)"}, say.T(
			"Stochastic gradient descent steps after every batch of sequences, on their gradient alone. One pass over the data counts as an update.",
			"随机梯度下降法每看完一小批序列，就只按这一批的梯度走一步。把数据过一遍算作一次更新。")}
	case train.GIS:
		return recipe{lesson.Rule{"δₖ = ln(observedₖ / expectedₖ) / S", "w ← w + δ"}, say.T(
			"Generalised iterative scaling, the book's algorithm S, needs no step size: it corrects each ratio of observed to expected, slowed by S because up to S features fire together.",
			"通用迭代尺度法即书中的算法 S，不需要步长：按观测计数与期望计数之比修正权值；一条路径上最多有 S 个特征同时起作用，所以要除以 S。")}
	case train.IIS:
		return recipe{lesson.Rule{"Σ count × P(y|x) Fₖ(y,x) exp(δₖ T(x,y)) = observedₖ", "w ← w + δ"}, say.T(
			"Improved iterative scaling (Algorithm 11.1) solves one equation for each weight. T(x,y) counts the features that fire on a path; using it in place of S allows longer steps.",
			"改进的迭代尺度法（算法 11.1）为每个权值解一个方程。T(x,y) 是一条路径上的特征总数；用它代替 S，步子可以迈得更大。")}
	case train.AlgorithmT:
		return recipe{lesson.Rule{"Σ count × E[Fₖ|x] exp(δₖ T(x)) = observedₖ", "w ← w + δ"}, say.T(
			"Algorithm T is iterative scaling with T(x), the most features that fire on any path of x. With a single x it is algorithm S.",
			"算法 T 是用 T(x) 的迭代尺度法，T(x) 是 x 的各条路径上特征总数的最大值。只有一个 x 时，它就是算法 S。")}
	case train.Newton:
		return recipe{lesson.Rule{"H × dir = −grad", "w ← w + η × dir"}, say.T(
			"Newton's method fits a bowl to the loss and jumps to its bottom. The Hessian H, the covariance of the features, gives the bowl's shape.",
			"牛顿法用一个二次曲面近似损失，直接跳到它的最低点。曲面的形状由海塞矩阵 H（各特征的协方差）给出。")}
	case train.BFGS:
		return recipe{lesson.Rule{"B × dir = −grad", "w ← w + η × dir", "B ← B + yyᵀ/(yᵀδ) − BδδᵀB/(δᵀBδ)"}, say.T(
			"BFGS (Algorithm 11.2) is Newton's method without the Hessian: B learns the curvature from how the gradient changes (y) over each step (δ). A line search finds η.",
			"BFGS（算法 11.2）是不用海塞矩阵的拟牛顿法：B 根据每一步的位移 δ 和梯度的变化 y 逐渐学到曲率，η 由一维搜索确定。")}
	case train.Perceptron:
		return recipe{lesson.Rule{"w ← w + η × count × ( F(y,x) − F(y*,x) )"}, say.T(
			"The perceptron needs no probabilities, only Viterbi. Where the best path y* is wrong, it adds the true path's features and takes away the wrong one's.",
			"感知机不用概率，只用维特比算法：最优路径 y* 错了，就加上正确路径的特征，减去错误路径的特征。")}
	case train.AveragedPerceptron:
		return recipe{lesson.Rule{"current ← current + η × count × ( F(y,x) − F(y*,x) )", "w = mean(current)"}, say.T(
			"The averaged perceptron corrects wrong paths as the plain one does, but answers with the mean of its weights after every sequence so far, which swings less.",
			"平均感知机和普通感知机一样纠正错误路径，但最后用的是至今每个序列之后权值的平均，因而摆动较小。")}
	}
	return recipe{lesson.Rule{"dir ≈ −H⁻¹ × grad", "w ← w + η × dir"}, say.T(
		"L-BFGS bends the downhill direction by the curvature that its last six steps showed. It keeps no matrix, so real taggers use it. A line search finds η.",
		"L-BFGS 根据最近六步反映出的曲率修正下坡方向。它不保存矩阵，所以实用的标注器都用它。η 由一维搜索确定。")}
}

func (l *learner) methodStep(v lesson.View) lesson.Step {
	ids := slices.DeleteFunc([]ws.ID{methodID, stepID, batchID, l2ID, l1ID, iterationsID}, func(id ws.ID) bool { return !l.uses(id) })
	recipe := l.recipe()
	return lesson.Step{
		Cells: ws.Listed(ids...), Figures: []lesson.Figure{l.settingsTable(ids, v.Among(len(ids))), recipe.rule},
		Says: say.Sentences(recipe.idea, say.T("Change any of these settings, and the steps that follow are learned afresh.", "这些设置都可以修改，后面各步会随之重新学习。")),
	}
}

func (l *learner) lossCurve(k int) lesson.Curve {
	return progressCurve(lossHead, k, func(k int) float64 { return l.point(k).Loss })
}

// detailedUpdates is how many updates are told in full; after them the curve takes the room.
const detailedUpdates = 2

func (l *learner) updateStep(k int, v lesson.View) lesson.Step {
	u, method, f := l.trace().at(k), l.method(), l.focus(v)
	step := lesson.Step{Cells: l.cells("w", k), Knob: l2ID, Abreast: true}
	if l.uses(stepID) {
		step.Knob = stepID
	}
	columns := append([]column{l.values(say.T("w before", "原权值"), "w", k-1)}, l.counts(k-1)...)
	var workings []lesson.Figure
	var how say.Text
	switch {
	case method.IsPerceptron():
		return l.passStep(step, k, v)
	case method.IsScaling():
		columns = append(columns, l.values(say.S("δ"), "change", k))
		workings, how = l.scalingWorkings(k, f, v)
	case method == train.SGD:
		columns = append(columns, l.values(say.T("change", "改变量"), "change", k))
		workings, how = l.batchWorkings(k, f), say.T("Each batch moves {1} at once, so the next already sees new weights.", "每一批都立即改变 {1}，下一批看到的已是新的权值。", l.name(f))
	case method == train.GD:
		columns, how = append(columns, l.values(gradientHead, "grad", k-1)), l.urge(v, k-1, f)
	default:
		columns = append(columns[:2], columns[3], l.values(gradientHead, "grad", k-1), l.values(say.T("direction", "方向"), "dir", k))
		how = say.T("The direction is −grad bent by the curvature, so one weight may even move against its own gradient.", "搜索方向是经曲率修正的负梯度，所以个别权值甚至会逆着自己的梯度走。")
		if k == 1 && method != train.Newton {
			how = say.T("No curvature is known yet, so the first direction is straight downhill.", "此时还不知道曲率，所以第一个方向就是负梯度方向。")
		}
	}
	after := l.values(say.T("w after", "新权值"), "w", k)
	if k <= detailedUpdates {
		step.Figures, step.More = append([]lesson.Figure{l.table(v, append(columns, after)...)}, workings...), []lesson.Figure{l.lossCurve(k)}
		step.Says = say.Sentences(how, l.lossChange(k, v))
	} else {
		counts := l.counts(k - 1)
		step.Figures = []lesson.Figure{l.table(v, counts[0], counts[2], after), l.lossCurve(k)}
		step.More = append(workings, l.table(v, counts...))
		step.Says = say.Sentences(say.T("Before this update, observed and expected differ by at most {1}.", "这次更新之前，观测计数与期望计数最多相差 {1}。", rough(l.gap(k-1))), l.lossChange(k, v))
	}
	step.More = append(step.More, l.pathsTable(k, occurring(l.data), 0), l.recipe().rule)
	if method == train.Newton && len(l.order()) <= 12 {
		step.More = append(step.More, l.hessianFigure(k-1))
	}
	switch {
	case u.Loss > l.point(k-1).Loss*(1+1e-9) && method != train.SGD:
		step.Note = say.T("The step jumped over the lowest point and up the other side: η is too large.", "这一步跨过最低点，走到了对面的坡上：η 太大了。")
	case u.Rank < u.Free && k == 1:
		step.Note = say.T("H is singular, of rank {1} for {2} weights: some features add up to others. Newton takes the shortest of the many solutions.",
			"H 是奇异的，{2} 个权值而秩只有 {1}：有的特征是其他特征的组合。牛顿法在众多解中取最短的一个。", say.N(u.Rank), say.N(u.Free))
	case l.knobs.amount(l1ID) > 0 && u.Weights[f] == 0 && k <= detailedUpdates:
		step.Note = say.T("L1 holds this weight at exactly 0.", "L1 使这个权值恰好为 0。")
	}
	return step
}

func (l *learner) lossChange(k int, v lesson.View) say.Text {
	before, after := l.point(k-1).Loss, l.point(k).Loss
	from, to := v.Val(l.at(k-1, lossID)), v.Val(l.at(k, lossID))
	switch {
	case after > before*(1+1e-9):
		return say.T("The loss rises from {1} to {2}.", "损失从 {1} 升到 {2}。", from, to)
	case from == to:
		return say.T("The loss falls by only {1}, and stays at {2}.", "损失只降低了 {1}，仍是 {2}。", rough(max(0, before-after)), to)
	}
	return say.T("The loss falls from {1} to {2}.", "损失从 {1} 降到 {2}。", from, to)
}

func (l *learner) hessianFigure(k int) lesson.Figure {
	names := l.root.Features.Names.All
	return lesson.Matrices{{Title: "H", Rows: len(names), Cols: len(names), RowNames: names, ColNames: names, At: func(f, g int) lesson.Entry {
		return lesson.Value(l.at(k, ws.Named("H", names[f], names[g])))
	}}}
}

// scalingWorkings writes out the equation that gives δ for feature f.
func (l *learner) scalingWorkings(k, f int, v lesson.View) ([]lesson.Figure, say.Text) {
	u, delta := l.trace().at(k), l.cell("change", k, f)
	observed := v.Val(l.cell("observed", k, f))
	switch {
	case l.forbids(f):
		return nil, l.urge(v, k-1, f)
	case l.method() == train.GIS && !l.penalised():
		return nil, say.T("δ = ln({1} / {2}) / {3} = {4}, where S = {3} is the most features that fire on one path.", "δ = ln({1} / {2}) / {3} = {4}，其中 S = {3} 是一条路径上特征总数的最大值。",
			observed, v.Val(l.cell("expected", k-1, f)), v.Val(l.at(k, largestTotalID)), v.Val(delta))
	case !u.detailed:
		return nil, say.Text{}
	}
	terms := u.Equations[f]
	grown := func(j int) ws.Expr {
		return times(ws.Const(terms[j].Coef), ws.Apply(ws.OpExp, times(ref(delta), ws.Const(terms[j].T))))
	}
	sum := sumOf(len(terms), grown)
	table := lesson.Table{
		Head: heads(say.S("T"), say.T("its part of expected", "期望计数中的份额"), say.S("× exp(δT)")), Rows: len(terms),
		At: func(j int) []lesson.Entry {
			return []lesson.Entry{number(terms[j].T), number(terms[j].Coef), {Expr: grown(j)}}
		},
		Foot: []lesson.Entry{lesson.Label("Σ"), lesson.Value(l.cell("expected", k-1, f)), {Expr: sum}},
	}
	if l.penalised() {
		return []lesson.Figure{table}, say.T("δ = {1} grows the parts until, with the penalty's slope, they make the observed {2}.", "δ = {1} 使各份额缩放后，连同正则化项的斜率，恰好等于观测计数 {2}。", v.Val(delta), observed)
	}
	return []lesson.Figure{table}, say.T("δ = {1} scales the parts so that they add up to the observed {2}.", "δ = {1} 使各份额缩放后之和恰好等于观测计数 {2}。", v.Val(delta), observed)
}

// batchWorkings follows feature f through the batches of pass k.
func (l *learner) batchWorkings(k, f int) []lesson.Figure {
	batches := l.trace().at(k).Batches
	if batches == nil {
		return nil
	}
	return []lesson.Figure{lesson.Table{
		Head: heads(say.T("sequences", "序列"), say.T("their gradient", "这一批的梯度"), say.T("{1} after them", "之后 {1} 的权值", l.name(f))), Rows: len(batches),
		At: func(b int) []lesson.Entry {
			in := batches[b].Examples
			span := strconv.Itoa(in[0] + 1)
			if len(in) > 1 {
				span += "…" + strconv.Itoa(in[len(in)-1]+1)
			}
			return []lesson.Entry{lesson.Label(span), number(batches[b].Gradient[f]), number(batches[b].Weights[f])}
		},
	}}
}

// passStep shows a perceptron's pass: each wrong path against the right one, and the weights that they moved.
func (l *learner) passStep(step lesson.Step, k int, v lesson.View) lesson.Step {
	u := l.trace().at(k)
	// The weights that moved come first.
	moved := slices.DeleteFunc(slices.Clone(l.order()), func(f int) bool { return l.change(k, f) == 0 })
	features := append(moved, slices.DeleteFunc(slices.Clone(l.order()), func(f int) bool { return l.change(k, f) != 0 })...)
	step.Cells.At = func(row int) ws.ID { return l.cell("w", k, features[row]) }
	columns := []column{l.values(say.T("w before", "原权值"), "w", k-1), l.values(say.T("change", "改变量"), "change", k), l.values(say.T("w after", "新权值"), "w", k)}
	if l.method() == train.AveragedPerceptron {
		columns = append(columns, l.values(say.T("not averaged", "未平均的权值"), "current", k))
	}
	table := l.featureTable(features, v.Among(len(features)), columns...)
	step.More = []lesson.Figure{l.recipe().rule, progressCurve(say.T("mistakes", "出错的序列数"), k, func(pass int) float64 {
		if pass == 0 {
			return math.NaN() // which a curve leaves out
		}
		return float64(l.trace().at(pass).Wrong)
	})}
	if u.Wrong == 0 {
		step.Figures = []lesson.Figure{l.pathsTable(k, occurring(l.data), 0)}
		step.Says = say.T("This pass finds every best path right, so there is nothing to correct.", "这一遍中每条最优路径都是对的，没有需要纠正的。")
		return step
	}
	wrong, paths := make([]*item, len(u.Mistakes)), map[*item][]int{}
	for m, mistake := range u.Mistakes {
		wrong[m], paths[l.data[mistake.Example]] = l.data[mistake.Example], mistake.Path
	}
	row := 0
	if first := l.corrections(k, features[v.Among(len(features))]); first != nil {
		row = slices.Index(wrong, l.data[first[0].Example])
	}
	step.Figures = []lesson.Figure{l.itemTable(wrong, row, heads(say.T("wrong best path", "错误的最优路径")), func(it *item) []lesson.Entry {
		return []lesson.Entry{l.labelled(paths[it])}
	}), table}
	step.Says = say.T("This pass gets {1} wrong. Each time, the features of y gain and those of the wrong path lose.", "这一遍标错了 {1}。每错一次，y 上的特征加分，错误路径上的特征减分。", sequences(u.Wrong))
	return step
}
