package scores

import (
	"slices"

	"crfx/crf"
	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// modelLesson shows the two tables, how they add up to a step's score, and what the labels' scheme forbids.
func (l *layer) modelLesson() lesson.Lesson {
	runs := []lesson.Run{
		lesson.Once(l.emissionsStep).Filling("emit"), lesson.Once(l.transitionsStep).Filling("trans"), lesson.Once(l.sumStep).Filling("W"),
	}
	if l.constraint.Scheme != "" {
		paths := task.NewValue(l.file.Work, 2*l.N*l.M*l.M, l.bothPaths)
		runs = append(runs, lesson.Once(func(lesson.View) lesson.Step { return l.constraintStep(paths.Get()) }).After(paths.Ready).Filling("legal"))
	}
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: runs}
}

// byPosition lays a family of nodes out as the emissions are, with a row for each position, filled as far as last.
func (l *layer) byPosition(name string, title say.Text, last, i, y int) lesson.Table {
	// Where the labels are too many for a row, those around the one in focus are shown.
	const most = 6
	first := max(0, min(y-most/2, l.M-most))
	labels := l.Labels.All[first:min(first+most, l.M)]
	table := lesson.Table{Title: title, Head: []say.Text{{}}, Rows: l.N, Row: i - 1}
	for _, label := range labels {
		table.Head = append(table.Head, say.S(label))
	}
	table.At = func(row int) []lesson.Entry {
		entries := make([]lesson.Entry, 1+len(labels))
		entries[0] = l.rowHeading(row + 1)
		for k := 0; k < len(labels) && row < last; k++ {
			entries[1+k] = lesson.Value(l.Node(name, row+1, first+k))
		}
		return entries
	}
	return table
}

func (l *layer) rowHeading(i int) lesson.Entry {
	heading, word := l.Head(i)
	return lesson.Remark(say.Join(say.S(" "), say.S(heading), say.S(word)))
}

// namedOnce is the most labels whose rows are sure to be all in view, and so in line with those of the matrix beside them.
const namedOnce = 5

// byTransition lays a family of transitions out as the file has them, with a → b in view.
func (l *layer) byTransition(name string, a, b int) lesson.Matrices {
	label := func(place, end, inside int) (int, bool) {
		y := slices.Index(l.places, place)
		if place == inside {
			return end, true
		}
		return y, y >= 0
	}
	size, title := len(l.listed.All), name+"[from][to]"
	if l.toFrom {
		title = name + "[to][from]"
	}
	matrix := lesson.Matrix{Title: title, Rows: size, Cols: size, RowNames: l.listed.All, ColNames: l.listed.All, At: func(from, to int) lesson.Entry {
		if l.toFrom {
			from, to = to, from
		}
		a, leaves := label(from, crf.Start, l.start)
		b, enters := label(to, crf.Stop, l.stop)
		if !leaves || !enters || (a < 0 && b < 0) {
			return lesson.Remark(say.S("–"))
		}
		return l.transitionEntry(name, a, b)
	}}
	if e := l.transition(a, b); e.table == l.transitions {
		matrix.Row, matrix.Col = e.k/size, e.k%size
	}
	matrices := lesson.Matrices{matrix}
	beside := func(title string, row int, at func(y int) lesson.Entry) {
		column := lesson.Matrix{Title: title, Rows: l.M, Cols: 1, Row: max(row, 0), At: func(y, _ int) lesson.Entry { return at(y) }}
		if size != l.M || l.M > namedOnce {
			column.RowNames = l.Labels.All
		}
		matrices = append(matrices, column)
	}
	if l.start < 0 && (l.starts != nil || a == crf.Start) {
		beside("start", b, func(y int) lesson.Entry { return l.transitionEntry(name, crf.Start, y) })
	}
	if l.stop < 0 && (l.ends != nil || b == crf.Stop) {
		beside("end", a, func(y int) lesson.Entry { return l.transitionEntry(name, y, crf.Stop) })
	}
	return matrices
}

func (l *layer) transitionEntry(name string, a, b int) lesson.Entry {
	entry := lesson.Value(l.pair(name, a, b))
	if name == "trans" && l.constraint.Forbids(a, b) {
		entry.Tone = lesson.Dropped
	}
	return entry
}

const scoreRule = "score(y) = Σᵢ [ trans(yᵢ₋₁,yᵢ) + emitᵢ(yᵢ) ]"

var emissionsTitle = say.T("emissions", "发射得分")

func (l *layer) reference(i int) []lesson.Figure {
	return []lesson.Figure{l.byPosition("emit", emissionsTitle, l.N, min(max(i, 1), l.N), 0), l.byTransition("trans", 0, 0)}
}

// pickable is the most emissions that one step offers to pick from; any other is reached by its name.
const pickable = 10_000

func (l *layer) emissionsStep(v lesson.View) lesson.Step {
	cells := ws.Cells{N: min(l.N*l.M, pickable), At: func(k int) ws.ID { return l.Node("emit", 1+k/l.M, k%l.M) }}
	pick := v.Among(cells.N)
	return lesson.Step{
		Title: emissionsTitle, Cells: cells,
		Figures: []lesson.Figure{l.byPosition("emit", say.Text{}, l.N, 1+pick/l.M, pick%l.M)}, More: []lesson.Figure{lesson.Rule{scoreRule}, l.byTransition("trans", 0, 0)},
		Says: say.T("A network, such as a BiLSTM or BERT, reads the sentence and scores every label at every position. These emissions are not probabilities: they do the work of all the state features.",
			"BiLSTM、BERT 等网络读入句子，给每个位置的每个标记打一个分。这些发射得分不是概率，它们起的是全部状态特征的作用。"),
	}
}

// layout says how to read the matrix of transitions.
func (l *layer) layout() say.Text {
	if l.toFrom {
		return say.T("As in the file, a row is the later label and a column the earlier.", "和文件里一样，行是后一个标记，列是前一个标记。")
	}
	return say.T("A row is the earlier label and a column the later.", "行是前一个标记，列是后一个标记。")
}

func (l *layer) transitionsStep(v lesson.View) lesson.Step {
	cells := l.pairs("trans")
	a, b := l.pairAt(v.Among(cells.N))
	return lesson.Step{
		Title: say.T("transitions", "转移得分"), Cells: cells,
		Figures: []lesson.Figure{l.byTransition("trans", a, b)}, More: l.reference(1)[:1],
		Says: say.Sentences(say.T("The CRF layer's own parameters are the transitions: one score for each pair of neighbouring labels, the same at every position.",
			"CRF 层自己的参数是转移得分：每一对相邻标记一个，在所有位置都相同。"), l.layout()),
	}
}

func (l *layer) sumStep(v lesson.View) lesson.Step {
	i := min(2, l.N)
	cells := l.StepScore.Taken(i)
	pair := l.LabelsOf(cells.At(v.Among(cells.N)))
	return lesson.Step{
		Title: say.T("a step's score", "一步的得分"), Cells: cells, More: l.More(i, "Wᵢ(a,b) = trans(a,b) + emitᵢ(b)"),
		Figures: []lesson.Figure{append(l.byTransition("trans", pair[0], pair[1])[:1], l.Headed(l.Matrix("", l.StepScore, i, pair[0], pair[1]), i)), l.byPosition("emit", emissionsTitle, l.N, i, pair[1])},
		Says: say.T("A step scores its transition plus the emission of the label that it enters. That is the book's W, so from here on the layer is an ordinary linear-chain CRF.",
			"一步的得分等于转移得分加上它所进入的标记的发射得分。这就是书中的 W，所以从这里起，CRF 层就是一个普通的线性链条件随机场。"),
	}
}

// bestPaths are the best path of all and the best legal one, which is nil if there is none.
type bestPaths struct {
	free, legal []int
	// illegal is the position in 1…n+1 of the free path's first illegal step, or 0.
	illegal int
}

func (l *layer) bothPaths() (paths bestPaths) {
	free, _ := l.free.Viterbi() // it allows all that the model does
	if legal, err := l.free.Allow(l.constraint.Legal).Viterbi(); err == nil {
		paths.legal = legal.Path
	}
	paths.free = free.Path
	for i := l.N + 1; i >= 1; i-- {
		if !l.constraint.Legal(crf.LabelAt(free.Path, i-1), crf.LabelAt(free.Path, i)) {
			paths.illegal = i
		}
	}
	return paths
}

func (l *layer) constraintStep(paths bestPaths) lesson.Step {
	const named = 3
	var illegal []string
	count := 0
	for k := range l.pairs("trans").N {
		if a, b := l.pairAt(k); !l.constraint.Legal(a, b) {
			if count++; count <= named {
				illegal = append(illegal, l.Arrow(a, b))
			}
		}
	}
	steps := say.List(illegal)
	if count > named {
		steps = say.T("{1} steps, such as {2},", "{2} 等 {1} 种转移", say.N(count), say.S(illegal[0]))
	}
	effect := say.T("The best path takes none of them anyway.", "最优路径本来就没有走这些转移。")
	if i := paths.illegal; i > 0 {
		effect = say.T("Left free, the best path takes {1}.", "不加约束时，最优路径走了 {1}。", say.S(l.Arrow(crf.LabelAt(paths.free, i-1), crf.LabelAt(paths.free, i))))
	}
	state := say.T("Switch legal to yes (key b, or --legal) and they score -inf in every lesson.", "把 legal 改为 yes（按 b，或用 --legal），它们在每一课中的得分就都是 -inf。")
	if l.constraint.On {
		state = say.T("legal is yes, so they score -inf in every lesson.", "legal 现在是 yes，所以它们在每一课中的得分都是 -inf。")
	}
	return lesson.Step{
		Title: say.T("illegal steps", "不合法的转移"), Cells: ws.Listed(ws.Named("legal")),
		Figures: []lesson.Figure{decoders.Strip(l.Frame, min(max(paths.illegal, 1), l.N), []string{"legal = no", "legal = yes"}, paths.free, paths.legal), l.byTransition("trans", 0, 0)},
		Says:    say.Sentences(say.T("In the {1} scheme {2} make no sense.", "在 {1} 标注体系中，{2} 是没有意义的。", say.S(l.constraint.Scheme), steps), effect, state),
	}
}
