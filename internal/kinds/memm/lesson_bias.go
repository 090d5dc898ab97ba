package memm

import (
	"slices"
	"sync"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// contest is the MEMM's best path against a rival: the CRF's best, or where they agree the runner-up, if there is one.
type contest struct {
	*MEMM
	paths [][]int
	agree bool
}

func (m *MEMM) newContest() contest {
	own, global := m.Viterbi().Path, m.global().Viterbi()
	c := contest{MEMM: m, paths: [][]int{own}, agree: m.raw.numbers.Score(own) >= m.raw.numbers.Score(global.Path)-crf.TieTolerance}
	for _, rival := range slices.Concat([][]int{global.Path}, m.Ranking()) {
		if !slices.Equal(rival, own) {
			c.paths = append(c.paths, rival)
			break
		}
	}
	return c
}

// biasLesson follows two paths through the same weights, normalised locally and globally.
func (m *MEMM) biasLesson() lesson.Lesson {
	contest := sync.OnceValue(m.newContest)
	once := func(step func(lesson.View) lesson.Step) lesson.Run { return lesson.Once(step).Within(crfScope) }
	runs := []lesson.Run{
		once(func(v lesson.View) lesson.Step { return contest().opening(v) }),
		lesson.Run{First: 1, Last: m.N, Step: func(i int, v lesson.View) lesson.Step { return contest().step(i, v) }}.Quoted(),
		once(func(v lesson.View) lesson.Step { return contest().verdict(v) }),
		once(m.hindsight),
	}
	if m.N > longestCompared {
		runs = []lesson.Run{once(func(v lesson.View) lesson.Step { return contest().longOpening(v) }), runs[1], runs[3]}
	}
	m.Model.Warm = append(m.Model.Warm, func() {
		m.Sheet.Value(m.OnPath("P", contest().paths[0]))
		m.Sheet.Value(m.underCRF("P", m.global().Viterbi().Path))
	})
	return lesson.Lesson{Name: "bias", Title: say.T("Label bias", "标注偏置"), Runs: runs}
}

// longestCompared is the longest chain in which one model's best path has a name short enough to look up in the other.
const longestCompared = 12

func (m *MEMM) underCRF(name string, path []int) ws.ID {
	return m.global().OnPath(name, path).In(crfScope)
}

// spell writes as much of a path as a sentence or a table has room for.
func (m *MEMM) spell(path []int) say.Text {
	return m.Sheet.Show(ws.Path{Labels: m.Names(path[:min(len(path), 40)])}, 0, 24)
}

// sideBySide is the columns of a probability under the two models, each with its bar.
func sideBySide(local, global ws.ID, full float64) []lesson.Entry {
	return []lesson.Entry{lesson.Value(local), {Cell: local, Bar: full}, lesson.Value(global), {Cell: global, Bar: full}}
}

var (
	bothModels   = []say.Text{say.S("MEMM"), {}, say.S("CRF"), {}}
	openingTitle = say.T("one set of weights, two models", "同样的权重，两个模型")
	sameWeights  = say.T("The same weights, normalised at each step (MEMM) or once at the end (CRF).", "同一组权重，MEMM 每一步都做规范化，CRF 只在最后做一次。")
)

func (c contest) opening(v lesson.View) lesson.Step {
	paths := slices.Concat(c.paths, slices.DeleteFunc(slices.Clone(c.Ranking()), func(path []int) bool {
		return slices.ContainsFunc(c.paths, func(shown []int) bool { return slices.Equal(shown, path) })
	}))
	cells := ws.Cells{N: 2 * len(c.paths), At: func(k int) ws.ID {
		return []ws.ID{c.OnPath("P", paths[k/2]), c.underCRF("P", paths[k/2])}[k%2]
	}}
	full := max(c.Sheet.Number(cells.At(0)).Float64(), c.global().Posterior.Prob(c.global().Viterbi().Path).Float64())
	says := say.T("Here both pick {1}, which the MEMM gives {2} and the CRF {3}. Follow it, to see what each makes of the same steps.",
		"在这里两者都选 {1}，MEMM 给它的概率是 {2}，CRF 是 {3}。跟着它走一遍，看看两个模型怎样对待同样的每一步。", c.spell(paths[0]), v.Val(cells.At(0)), v.Val(cells.At(1)))
	if !c.agree {
		says = say.T("The MEMM picks {1} and the CRF {2}. Follow both paths, to see where the MEMM loses sight of the weights.",
			"MEMM 选 {1}，CRF 却选 {2}。跟着这两条路径走一遍，看看 MEMM 在哪里丢掉了权重所含的信息。", c.spell(paths[0]), c.spell(paths[1]))
	}
	return lesson.Step{
		Title: openingTitle, Cells: cells, More: c.More(0, rules...),
		Figures: []lesson.Figure{lesson.Table{
			Head: slices.Concat([]say.Text{say.S("P(y|x)")}, bothModels), Rows: len(paths), Row: v.Among(cells.N) / 2,
			At: func(row int) []lesson.Entry {
				return slices.Concat([]lesson.Entry{{Text: c.spell(paths[row])}}, sideBySide(c.OnPath("P", paths[row]), c.underCRF("P", paths[row]), full))
			},
		}, c.branches()},
		Says: say.Sentences(sameWeights, says),
	}
}

// branches lays each model's best path under the words.
func (c contest) branches() lesson.Trellis {
	names := []string{"MEMM", "CRF"}
	if c.agree {
		return decoders.Strip(c.Chain, 1, names, c.paths[0], c.paths[0])
	}
	return decoders.Strip(c.Chain, 1, names, c.paths...)
}

// longOpening gives each model's best path under that model alone.
func (c contest) longOpening(v lesson.View) lesson.Step {
	paths := [][]int{c.paths[0], c.global().Viterbi().Path}
	cells := ws.Listed(c.OnPath("P", paths[0]), c.underCRF("P", paths[1]))
	outcome := say.T("Here their best paths agree.", "在这里两者的最优路径相同。")
	if !c.agree {
		first := 0
		for paths[0][first] == paths[1][first] {
			first++
		}
		outcome = say.T("Their best paths first part at {1}.", "两者的最优路径在{1} 首次分开。", c.Position(first+1))
	}
	return lesson.Step{
		Title: openingTitle, Cells: cells, Says: say.Sentences(sameWeights, outcome), More: c.More(0, rules...),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{{}, say.T("best path", "最优路径"), say.S("P(y|x)")}, Rows: 2, Row: v.Among(2),
			At: func(k int) []lesson.Entry {
				return []lesson.Entry{{Text: bothModels[2*k]}, {Text: c.spell(paths[k])}, lesson.Value(cells.At(k))}
			},
		}},
	}
}

// move returns the step that the k-th path takes at position i.
func (c contest) move(k, i int) (a, b int) { return crf.LabelAt(c.paths[k], i-1), c.paths[k][i-1] }

// moveCell returns a family's cell for that step.
func (c contest) moveCell(name string, k, i int) ws.ID {
	a, b := c.move(k, i)
	return c.Step(name, i, a, b)
}

func (c contest) step(i int, v lesson.View) lesson.Step {
	pick := v.Among(len(c.paths))
	// Each path has two rows: the weights that the CRF multiplies, and the probabilities that the MEMM does.
	trellis := lesson.Trellis{
		First: 1, Last: c.N, Column: i, Row: 2*pick + 1, Head: c.Head, Bare: true,
		Node: func(at, row int) lesson.Entry {
			if at > i {
				return lesson.Entry{}
			}
			return lesson.Value(c.moveCell([]string{"raw", "M"}[row%2], row/2, at))
		},
	}
	for _, path := range c.paths {
		trellis.Labels = append(trellis.Labels, "CRF  "+c.spell(path).EN, "MEMM "+c.spell(path).EN)
	}
	return lesson.Step{
		Title: c.PositionTitle(i), Cells: ws.Cells{N: len(c.paths), At: func(k int) ws.ID { return c.moveCell("M", k, i) }},
		Says: c.sayStep(i, v), More: c.More(i, rules...),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{
				say.T("path", "路径"), say.T("step", "一步"), say.T("CRF: raw", "CRF：raw"), say.T("ways on", "出路数"), say.S("Z" + say.Sub(i)), say.T("MEMM: raw / Z", "MEMM：raw / Z"),
			},
			Rows: len(c.paths), Row: pick,
			At: func(k int) []lesson.Entry {
				a, b := c.move(k, i)
				return []lesson.Entry{
					{Text: c.spell(c.paths[k])}, lesson.Label(c.Arrow(a, b)), lesson.Value(c.moveCell("raw", k, i)),
					{Text: say.N(c.waysOn(i, a))}, lesson.Value(c.rowSum(i, a)), lesson.Value(c.moveCell("M", k, i)),
				}
			},
		}, trellis},
	}
}

func (c contest) sayStep(i int, v lesson.View) say.Text {
	a, b := c.move(0, i)
	if len(c.paths) == 1 {
		return c.sayRow(i, a, v)
	}
	otherA, otherB := c.move(1, i)
	raw, otherRaw, local, otherLocal := c.moveCell("raw", 0, i), c.moveCell("raw", 1, i), c.moveCell("M", 0, i), c.moveCell("M", 1, i)
	own, other := say.S(c.Arrow(a, b)), say.S(c.Arrow(otherA, otherB))
	switch {
	case a == otherA && b == otherB:
		return say.T("Both paths take {1} here, so neither gains under either model.", "两条路径在这里都走 {1}，在哪个模型里都拉不开差距。", own)
	case a == otherA:
		return say.T("Both paths leave {1}, so both are divided by the same {2}. Between steps from one label, the MEMM and the CRF see the same odds.",
			"两条路径都从 {1} 出发，除以的是同一个 {2}。对于从同一个标记出发的两步，MEMM 和 CRF 看到的比例相同。", c.Name(a), v.Val(c.rowSum(i, a)))
	case c.Sheet.Number(c.rowSum(i, a)).Near(c.Sheet.Number(c.rowSum(i, otherA)), crf.TieTolerance):
		return say.T("The rows of {1} and {2} have the same sum here, {3}, so normalising changes nothing between the two paths.",
			"{1} 和 {2} 这两行的和在这里相同，都是 {3}，所以规范化不改变两条路径的对比。", c.Name(a), c.Name(otherA), v.Val(c.rowSum(i, a)))
	}
	weighs := say.T("At {1} the weights give {2} to {3} and {4} to {5}.", "在{1}，{3} 的权重是 {2}，{5} 的权重是 {4}。", c.Position(i), v.Val(raw), own, v.Val(otherRaw), other)
	if c.waysOn(i, a) == 1 && c.waysOn(i, otherA) == 1 {
		return say.Sentences(weighs, say.T("But each is the only way on from its label, so the MEMM gives both 1. The evidence is ignored: this is label bias.",
			"但它们各自都是唯一的出路，所以 MEMM 给两者的概率都是 1。证据被完全忽略了，这就是标注偏置。"))
	}
	return say.Sentences(weighs, say.T("But each competes only within its own row, {1} out of label {2} and {3} out of label {4}, so the MEMM makes them {5} and {6}. A step with weak or few rivals gains: this is label bias.",
		"但每一步只和本行的对手竞争（标记 {2} 有 {1}，标记 {4} 有 {3}），于是 MEMM 把它们变成 {5} 和 {6}。对手少或弱的一步占了便宜，这就是标注偏置。",
		say.Count(c.waysOn(i, a), "way", "ways", "条出路"), c.Name(a), say.Count(c.waysOn(i, otherA), "way", "ways", "条出路"), c.Name(otherA), v.Val(local), v.Val(otherLocal)))
}

func (c contest) verdict(v lesson.View) lesson.Step {
	columns := func(k int) []ws.ID {
		path := c.paths[k]
		return []ws.ID{c.underCRF("unnorm", path), c.underCRF("P", path), c.OnPath("unnorm", path), c.OnPath("P", path)}
	}
	cells := ws.Cells{N: 4 * len(c.paths), At: func(k int) ws.ID { return columns(k / 4)[k%4] }}
	says := say.T("The CRF divides every path by the same Z, so the weights decide. The MEMM divides each path by the sums of the rows that it passes through.",
		"CRF 把每条路径都除以同一个 Z，所以胜负由权重决定。MEMM 却把每条路径除以它沿途各行的和。")
	outcome := say.T("Here that leaves the winner unchanged.", "在这里，这没有改变胜者。")
	if !c.agree {
		outcome = say.T("So {1} goes from {2} to {3}, and {4} wins instead.", "于是 {1} 的概率从 {2} 变成 {3}，反而让 {4} 胜出。",
			c.spell(c.paths[1]), v.Val(columns(1)[1]), v.Val(columns(1)[3]), c.spell(c.paths[0]))
	}
	var via ws.Expr
	if pick := v.Among(cells.N); pick%4 == 0 {
		via = c.Along(chain.Weights, c.paths[pick/4], c.LastStep()).Rewrite(func(step ws.Expr) ws.Expr {
			step.Ref.Name = "raw"
			return step
		})
	}
	return lesson.Step{
		Title: say.T("the totals", "整条路径"), Cells: cells, Via: via, Says: say.Sentences(says, outcome), More: c.More(0, rules...),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{say.T("path", "路径"), say.S("Π raw"), say.T("CRF: P", "CRF：P"), say.S("Π M"), say.T("MEMM: P", "MEMM：P")},
			Rows: len(c.paths), Row: v.Among(cells.N) / 4,
			At: func(k int) []lesson.Entry {
				entries := []lesson.Entry{{Text: c.spell(c.paths[k])}}
				for _, id := range columns(k) {
					entries = append(entries, lesson.Value(id))
				}
				return entries
			},
		}},
	}
}

// hindsight shows that later evidence moves the CRF's first label, and not the MEMM's.
func (m *MEMM) hindsight(v lesson.View) lesson.Step {
	global := func(y int) ws.ID { return m.Node("P", 1, y).In(crfScope) }
	likeliest := m.global().Posterior.Likeliest(1)[0]
	order := func(k int) int { return (likeliest + k) % m.M }
	y := order(v.Among(m.M))
	stays := say.T("In the MEMM it stays there, since every later row adds up to 1 whatever x says.", "在 MEMM 中它就此定局，因为无论 x 是什么，后面每一行的和都是 1。")
	if m.leaks() {
		stays = say.T("In the MEMM only paths that are lost on the way can move it, to {1}.", "在 MEMM 中，只有中途走不通的路径才能改变它，结果是 {1}。", v.Val(m.Node("P", 1, y)))
	}
	return lesson.Step{
		Title: say.T("can later evidence reach back?", "后面的证据能影响前面吗？"), More: m.More(0, rules...),
		Cells: ws.Cells{N: m.M, At: func(k int) ws.ID { return global(order(k)) }},
		Figures: []lesson.Figure{lesson.Table{
			Head: slices.Concat([]say.Text{say.S("y₁"), say.T("first step", "只看第一步")}, bothModels), Rows: m.M, Row: y,
			At: func(y int) []lesson.Entry {
				return slices.Concat([]lesson.Entry{lesson.Label(m.Label(y)), lesson.Value(m.Step("M", 1, crf.Start, y))}, sideBySide(m.Node("P", 1, y), global(y), 1))
			},
		}},
		Says: say.Sentences(say.T("The first step alone gives label {1} the probability {2}.", "只看第一步，标记 {1} 的概率是 {2}。", m.Name(y), v.Val(m.Step("M", 1, crf.Start, y))),
			stays, say.T("In the CRF β carries the later weights back, and makes it {1}.", "在 CRF 中，β 把后面的权重传了回来，使它成为 {1}。", v.Val(global(y)))),
	}
}
