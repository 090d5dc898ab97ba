package learn

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"crfx/crf/train"
	"crfx/internal/lesson"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// updateRun has a step for each update from first to last. They fill cells of the given families.
// A large model's steps are counted before it has learned, so any past its last update show the end.
func updateRun[T any](first, last int, run func() *task.Stream[T, ending], build func(k int, v lesson.View) lesson.Step, end func(lesson.View) lesson.Step, families ...string) lesson.Run {
	return lesson.Run{
		First: first, Last: last,
		Step: func(k int, v lesson.View) lesson.Step {
			title := say.T("update {1} of {2}", "第 {1} / {2} 次更新", say.N(k), say.N(last))
			if !run().Ready(k) {
				return waiting(title)
			}
			var step lesson.Step
			if made := len(run().UpTo(k)) - 1; made < k {
				step, title = end(v), say.T("ended after {1}", "{1}后已结束", updates(max(0, made)))
			} else {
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

func (l *learner) lossCurve(k int) lesson.Curve {
	return progressCurve(lossHead, k, func(k int) float64 { return l.point(k).Loss })
}

// detailedUpdates is how many updates are told in full; after them the curve takes the room.
const detailedUpdates = 2

func (l *learner) updateStep(k int, v lesson.View) lesson.Step {
	u, method := l.trace().At(k), l.method()
	step := lesson.Step{Cells: l.cells("w", k), Knob: l2ID, Abreast: true}
	if l.uses(stepID) {
		step.Knob = stepID
	}
	if method.IsPerceptron() {
		return l.passStep(step, k, v)
	}
	if l.work() > nextToNothing && (!l.paths(k-1).Ready() || !l.paths(k).Ready() || !l.isAssessed(k-1) || !l.isAssessed(k)) {
		return waiting(say.Text{})
	}
	f, after := l.focus(v), l.values(say.T("w after", "新权值"), "w", k)
	columns, workings, how := l.workings(k, f, v)
	row, paths := l.pathsChange(k)
	if k <= detailedUpdates {
		step.Figures, step.More = append([]lesson.Figure{l.table(v, append(columns, after)...)}, workings...), []lesson.Figure{l.lossCurve(k)}
		step.Says = say.Sentences(how, l.lossChange(k, v), paths)
	} else {
		counts := l.counts(k)
		step.Figures = []lesson.Figure{l.table(v, after, counts[0], counts[2]), l.lossCurve(k)}
		step.More = append(workings, l.table(v, counts...))
		step.Says = say.Sentences(l.lossChange(k, v), l.wayLeft(k), paths)
	}
	switch {
	case k <= detailedUpdates && workings != nil && method.IsScaling():
		step.Figures, step.Under = step.Figures[:1], workings[0]
	case len(l.survey.Get().alike) > 1 && (k > detailedUpdates || workings == nil):
		step.Under = l.pathsTable(k, occurring(l.data), row)
	}
	step.Asking = []lesson.Figure{l.table(v, columns[0], l.values(observedHead, "observed", k-1), l.values(expectedHead, "expected", k-1), after)}
	step.More = append(step.More, l.recipe().rule)
	if change := l.deriveChange(k, f); change.Op == ws.OpQuotient { // algorithm S, whose δ is the whole story
		step.Via = plus(l.term("w", k-1, f), change)
	}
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

// workings returns the columns that lead up to the weights of update k, and figures and words that explain feature f's.
func (l *learner) workings(k, f int, v lesson.View) (columns []column, figures []lesson.Figure, how say.Text) {
	before, counts, gradient := l.values(say.T("w before", "原权值"), "w", k-1), l.counts(k-1), l.values(gradientHead, "grad", k-1)
	switch method := l.method(); {
	case method.IsScaling():
		figures, how = l.scalingWorkings(k, f, v)
		return slices.Concat([]column{before}, counts, []column{l.values(say.S("δ"), "change", k)}), figures, how
	case method == train.SGD:
		return []column{before}, l.batchWorkings(k, f), say.T("Each batch moves {1} at once, so the next already sees new weights.", "每一批都立即改变 {1} 的权值，下一批用的已是新权值。", l.name(f))
	case method == train.GD:
		return slices.Concat([]column{before}, counts, []column{gradient}), nil, l.urge(v, k-1, f)
	case k == 1 && method != train.Newton:
		how = say.T("No curvature is known yet, so the first direction is straight downhill.", "此时还不知道曲率，所以第一个方向就是负梯度方向。")
	default:
		how = say.T("The direction is −grad bent by the curvature.", "搜索方向是经曲率修正的负梯度。")
	}
	return []column{before, counts[0], counts[2], gradient, l.values(say.T("direction", "方向"), "dir", k)}, nil, how
}

// wayLeft says how far the weights after update k are from the best. Under a penalty the two counts never meet, so the gradient tells.
func (l *learner) wayLeft(k int) say.Text {
	if l.penalised() {
		return say.T("The steepest gradient is now {1}.", "现在梯度的绝对值最大为 {1}。", rough(floats.Norm(l.point(k).Gradient, math.Inf(1))))
	}
	return say.T("Observed and expected now differ by at most {1}.", "现在观测计数与期望计数最多相差 {1}。", rough(l.gap(k)))
}

// pathsChange sums up the data's best paths after update k, and picks the row of their table most worth seeing.
func (l *learner) pathsChange(k int) (row int, says say.Text) {
	items, before, now := occurring(l.data), l.paths(k-1).Get(), l.paths(k).Get()
	if before == nil || now == nil {
		return 0, says
	}
	differs := func(it *item) bool { return !slices.Equal(now[it.number-1], before[it.number-1]) }
	wrong := func(it *item) bool { return !slices.Equal(now[it.number-1], it.y) }
	if len(l.survey.Get().alike) == 1 {
		return 0, say.T("The best path is {1}.", "最优路径是 {1}。", l.labelled(now[items[0].number-1]).Text)
	}
	if row = slices.IndexFunc(items, wrong); row < 0 {
		row = max(0, slices.IndexFunc(items, differs))
	}
	right := len(slices.DeleteFunc(slices.Clone(items), wrong))
	return row, say.T("Best paths: {1} of {2} right.", "最优路径 {1}/{2} 正确。", say.N(right), say.N(len(items)))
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
	u, delta := l.trace().At(k), l.cell("change", k, f)
	observed := v.Val(l.cell("observed", k, f))
	switch {
	case l.forbids(f):
		return nil, l.urge(v, k-1, f)
	case l.method() == train.GIS && !l.penalised():
		return nil, say.T("δ = ln(observed / expected) / S, where S = {1} is the most features that fire on one path.", "δ = ln(观测计数 / 期望计数) / S，其中 S = {1} 是一条路径上特征总数的最大值。", v.Val(l.at(k, largestTotalID)))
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
		return []lesson.Figure{table}, say.T("δ = {1} scales the parts until, with the penalty's slope, they make the observed {2}.", "δ = {1} 使各份额缩放后，连同正则化项的斜率，恰好等于观测计数 {2}。", v.Val(delta), observed)
	}
	return []lesson.Figure{table}, say.T("δ = {1} scales the parts so that they add up to the observed {2}.", "δ = {1} 使各份额缩放后之和恰好等于观测计数 {2}。", v.Val(delta), observed)
}

// batchWorkings follows feature f through the batches of pass k.
func (l *learner) batchWorkings(k, f int) []lesson.Figure {
	batches := l.trace().At(k).Batches
	if batches == nil {
		return nil
	}
	return []lesson.Figure{lesson.Table{
		Head: heads(say.T("sequences", "序列"), gradientHead, say.T("w then", "随后的权值")), Rows: len(batches),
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
	u := l.trace().At(k)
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
		return float64(l.trace().At(pass).Wrong)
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
