package learn

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"crfx/crf/train"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (l *learner) ended() bool {
	return l.trace().Ready(lastUpdate) && l.isAssessed(max(0, lastOf(l.trace())))
}

// resultRuns show where learning ends, and what the model then does.
func (l *learner) resultRuns() []lesson.Run {
	runs := []lesson.Run{
		l.once(say.T("to the end", "学到最后"), l.ended, l.endStep, "after"),
		l.once(say.T("observed meets expected", "两种计数相遇"), l.ended, l.meetingStep),
		l.once(say.T("the data again", "再看数据"), l.ended, l.fitStep),
	}
	if l.experiment != nil {
		return runs
	}
	return append(runs, lesson.Run{Last: len(l.test) - 1, Step: func(j int, v lesson.View) lesson.Step {
		title := say.T("unseen sequence {1} of {2}", "未见过的序列 {1} / {2}", say.N(j+1), say.N(len(l.test)))
		return l.guarded(title, l.ended, v, func(v lesson.View) lesson.Step { return l.unseenStep(l.test[j], v) })
	}}.Quoted())
}

func (l *learner) endStep(lesson.View) lesson.Step {
	n, end := l.lastUpdate(), l.trace().Ending()
	step := lesson.Step{Cells: ws.Listed(afterID), Says: say.Sentences(l.explain(end, n), l.takeAlong())}
	if n > 0 {
		step.Figures = []lesson.Figure{l.lossCurve(n)}
		step.More = []lesson.Figure{l.featureTable(l.order(), 0, l.values(say.T("at the start", "开始时"), "w", 0), l.values(say.T("at the end", "结束时"), "w", n))}
	}
	if end.err != nil || (end.outcome != train.Converged && end.outcome != train.Exhausted) {
		step.Says, step.Note = l.takeAlong(), l.explain(end, n)
	}
	return step
}

// gap returns the most that a feature's two counts differ after update k.
func (l *learner) gap(k int) float64 {
	return floats.Distance(l.survey.Get().objective.Data.Observed(), l.point(k).Expected, math.Inf(1))
}

func (l *learner) meetingStep(v lesson.View) lesson.Step {
	n := l.lastUpdate()
	gap := l.gap(n)
	says := say.T("The counts still differ by up to {1}, so these are not the likeliest weights. At those, every feature is expected exactly as often as it is observed.",
		"两种计数最多还相差 {1}，所以这还不是似然最大的权值。似然最大时，每个特征的期望计数都恰好等于观测计数。", rough(gap))
	switch {
	case gap < 1e-4*total(l.data):
		says = say.T("The two counts have met, to within {1}. That is the maximum-entropy condition: of all models that expect each feature as often as the data has it, this one assumes the least.",
			"两种计数相遇了，相差不超过 {1}。这正是最大熵模型的约束条件：在所有使期望计数等于观测计数的模型中，这一个的熵最大，假设最少。", rough(gap))
	case l.penalised() && l.trace().Ending().outcome == train.Converged && !l.method().IsPerceptron():
		says = say.T("Without a penalty the two counts would meet, which is the maximum-entropy condition. With one they stop up to {1} apart, where the data's pull on a weight equals the penalty's pull back to 0.",
			"没有正则化时两种计数会相等，这就是最大熵模型的约束条件。有了正则化，它们最多相差 {1}：此时数据对权值的拉力，恰与正则化项把它拉回 0 的力相抵。", rough(gap))
	}
	return lesson.Step{
		Cells: l.cells("expected", n), Knob: l2ID, Says: says, More: []lesson.Figure{lesson.Rule{"Σ P̃(x) P(y|x) Fₖ(y,x) = Σ P̃(x,y) Fₖ(y,x)"}},
		Figures: []lesson.Figure{l.table(v, append([]column{l.values(say.S("w"), "w", n)}, l.counts(n)...)...)},
	}
}

func (l *learner) fitStep(v lesson.View) lesson.Step {
	n, items := l.lastUpdate(), occurring(l.data)
	row := v.Among(len(items))
	it := items[row]
	step := lesson.Step{Cells: ws.Cells{N: len(items), At: func(j int) ws.ID { return l.onPath("P", n, items[j]) }}}
	alike := l.survey.Get().alike
	if len(alike) == len(items) {
		step.Figures, step.More = []lesson.Figure{l.pathsTable(n, items, row)}, []lesson.Figure{l.chanceTable(n)}
		step.Says = say.T("The labels of sequence {1} had the probability {2} at the start, and now have {3}. Doing well on what it has seen is easy for a model; unseen sequences are the test.",
			"第 {1} 个序列的标记，开始时的概率是 {2}，现在是 {3}。在见过的数据上表现好并不难，真正的考验是没见过的序列。", say.N(it.number), v.Val(l.onPath("P", 0, it)), v.Val(l.onPath("P", n, it)))
		return step
	}
	head := heads(say.T("share in the data", "数据中的比例"), say.Text{}, say.S("P(y|x)"))
	step.Figures = []lesson.Figure{l.itemTable(items, row, head, func(it *item) []lesson.Entry {
		share, p := ws.Const(it.count/total(alike[it.first])), l.onPath("P", n, it)
		entries := []lesson.Entry{{Expr: share}, {Expr: share, Bar: 1}, lesson.Value(p), {Cell: p, Bar: 1}}
		if slices.Equal(l.chainOf(n, it).Viterbi().Path, it.y) {
			entries = append(entries, lesson.Entry{Text: say.T("best", "最优"), Cell: l.bestPath(n, it), Tone: lesson.Lit})
		}
		return entries
	})}
	step.Says = say.T("Where one x comes with different labels, P(y|x) tries to match their shares. It need not succeed: learning matches the features' totals, and sees no difference that the features cannot express.",
		"同一个 x 有不同的标记时，P(y|x) 会尽量接近它们在数据中的比例，但未必相等：学习只让各特征的计数吻合，特征表达不了的差别，模型也学不到。")
	return step
}

// vote is a feature that fires more on one path than on another, with what that adds to the first's lead.
type vote struct {
	feature int
	lead    float64
}

func (l *learner) unseenStep(it *item, v lesson.View) lesson.Step {
	n := l.lastUpdate()
	c := l.chainOf(n, it)
	best := c.Viterbi().Path
	wrong := differences(best, it.y)
	step := lesson.Step{Figures: []lesson.Figure{l.comparison(it, best, wrong)}}
	if wrong == nil {
		step.Cells, step.More = ws.Listed(l.onPath("P", n, it)), []lesson.Figure{inScope(c.TrellisByName("P", 1, c.N, 1, it.y[0]), l.scope(n, it))}
		step.Says = say.T("Right, with the probability {1}.", "全部标对，概率为 {1}。", v.Val(step.Cells.At(0)))
		if fresh := l.unseenWords(it.x); fresh != nil {
			step.Says = say.Sentences(step.Says, say.T("The data never had {1}, but other features carried over from similar places: that is what features are for.",
				"数据中从未出现过 {1}，但其他特征把相似位置上学到的东西迁移了过来，这正是特征的用处。", say.List(fresh)))
		}
		return step
	}
	i := wrong[0]
	step.Cells = ws.Listed(l.at(n, ws.Named("margin", strconv.Itoa(it.number))))
	step.Says = say.T("At {1} it says {2} for {3}.", "{1}应标 {3}，却标成了 {2}。", c.Position(i+1), c.Name(best[i]), c.Name(it.y[i]))
	if it.x != nil && l.unseenWords(it.x[i:i+1]) != nil {
		step.Says = say.Sentences(step.Says, l.unit(say.T("The data never had that word.", "这个词在数据中从未出现。")))
	}
	if l.local { // whose scores are not sums of weights
		return step
	}
	var votes []vote
	for _, f := range l.survey.Get().active[it.first] {
		own, _ := l.within(c, f)
		if more, w := c.Features.Instance.Total(own, best)-c.Features.Instance.Total(own, it.y), l.weights(n)[f]; more != 0 && w != 0 {
			votes = append(votes, vote{f, w * more})
		}
	}
	slices.SortStableFunc(votes, func(a, b vote) int { return cmp.Compare(math.Abs(b.lead), math.Abs(a.lead)) })
	if leader := slices.IndexFunc(votes, func(v vote) bool { return v.lead > 0 }); leader >= 0 {
		step.Says = say.Sentences(step.Says, say.T("The strongest vote for the wrong path comes from {1}. More data, or a template that sees the difference, could mend it.",
			"最偏向错误路径的特征是 {1}。增加数据，或加一个能看出差别的模板，有望纠正。", l.name(votes[leader].feature)))
	} else {
		step.Says = say.Sentences(step.Says, say.T("No weight tells the two paths apart, so they tie.", "没有任何权值能区分这两条路径，它们得分相同。"))
	}
	step.Figures = append(step.Figures, l.votesTable(n, it, best, votes))
	return step
}

// inScope returns a trellis that shows the cells of a scope.
func inScope(t lesson.Trellis, scope string) lesson.Trellis {
	node := t.Node
	t.Node = func(i, y int) lesson.Entry { return lesson.Value(node(i, y).Cell.In(scope)) }
	return t
}

// comparison sets the best path under the true one, around the first mistake.
func (l *learner) comparison(it *item, best, wrong []int) lesson.Table {
	const most = 9
	first := 0
	if wrong != nil {
		first = max(0, min(wrong[0]-most/2, len(best)-most))
	}
	names := heads(say.S("x"), say.T("true", "正确"), say.T("best", "最优"))
	return lesson.Table{Rows: len(names), At: func(row int) []lesson.Entry {
		entries := []lesson.Entry{lesson.Remark(names[row])}
		for i := first; i < min(first+most, len(best)); i++ {
			entry := lesson.Label(l.labels.All[it.y[i]])
			switch {
			case row == 0 && it.x == nil:
				entry = lesson.Remark(say.N(i + 1))
			case row == 0:
				entry = lesson.Label(it.x[i])
			case row == 2 && best[i] != it.y[i]:
				entry = lesson.Entry{Text: say.S(l.labels.All[best[i]] + " ✗"), Tone: lesson.Lit}
			}
			entries = append(entries, entry)
		}
		return entries
	}}
}

func (l *learner) votesTable(k int, it *item, best []int, votes []vote) lesson.Table {
	features := make([]int, len(votes))
	for j := range votes {
		features[j] = votes[j].feature
	}
	along := func(head say.Text, path []int) column {
		return column{head, func(f int) lesson.Entry { return lesson.Value(l.total(f, it, path)) }}
	}
	lead := column{say.T("for the wrong path", "偏向错误路径"), func(f int) lesson.Entry {
		return lesson.Entry{Expr: times(l.term("w", k, f), minus(ref(l.total(f, it, best)), ref(l.total(f, it, it.y))))}
	}}
	return l.featureTable(features, 0, l.values(say.S("w"), "w", k), along(say.T("on best", "最优路径上"), best), along(say.T("on true", "正确路径上"), it.y), lead)
}

// unseenWords returns those of some words that the data lacks.
func (l *learner) unseenWords(x []string) (fresh []string) {
	known := map[string]bool{}
	for _, it := range l.data {
		for _, word := range it.x {
			known[word] = true
		}
	}
	for _, word := range x {
		if !known[word] {
			fresh, known[word] = append(fresh, word), true
		}
	}
	return fresh
}
