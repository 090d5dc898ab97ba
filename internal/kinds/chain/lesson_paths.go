package chain

import (
	"slices"
	"sync"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// mostRanked is how many paths are listed.
const mostRanked = 256

// rank lists paths, best first: all that are possible if they are few. A long
// chain's are too long to read, so it lists only the best and the chosen one.
func (c *Chain) rank() (paths [][]int) {
	_, few := c.FewPaths(c.N, mostRanked)
	switch {
	case c.Symbols != nil && few:
		paths = slices.Collect(crf.AllPaths(c.N, c.M))
	case c.Symbols != nil:
	case c.N > spelledOut || c.M > 64:
		paths = [][]int{c.Viterbi().Path}
	default:
		ranked := c.Numbers.KBest(mostRanked)
		slices.SortStableFunc(ranked, func(a, b crf.Ranked) int {
			if crf.Exp(a.Score).Near(crf.Exp(b.Score), crf.TieTolerance) {
				return slices.Compare(a.Path, b.Path)
			}
			return crf.Float(b.Score).Cmp(crf.Float(a.Score))
		})
		for _, r := range ranked {
			paths = append(paths, r.Path)
		}
	}
	if c.rankOf(paths, c.Chosen()) < 0 {
		paths = append(paths, c.Chosen())
	}
	return paths
}

func (c *Chain) rankOf(paths [][]int, path []int) int {
	return slices.IndexFunc(paths, func(other []int) bool { return slices.Equal(other, path) })
}

// PathsLesson follows the chosen path step by step, then sets it among all paths.
func (c *Chain) PathsLesson() lesson.Lesson {
	running := sync.OnceValue(c.RunningTotals)
	c.Model.Warm = append(c.Model.Warm, func() { running() })
	runs := []lesson.Run{lesson.Run{First: 1, Last: c.LastStep(), Step: func(i int, v lesson.View) lesson.Step {
		return c.pathStep(i, running(), v)
	}}.Quoted()}
	if !c.Multiplies {
		runs = append(runs, lesson.Once(c.pathScore))
	}
	runs = append(runs, lesson.Once(c.pathWeight), lesson.Once(c.AllPaths).Quoted(), lesson.Once(c.pathProbability))
	return lesson.Lesson{Name: "paths", Title: say.T("Paths", "路径"), Runs: runs}
}

// RunningTotals returns the chosen path's score after each step; nothing for symbols.
func (c *Chain) RunningTotals() []float64 {
	totals, path := []float64{0}, c.Chosen()
	for i := 1; i <= c.N+1 && c.Symbols == nil; i++ {
		totals = append(totals, totals[i-1]+c.Numbers.W(i, crf.LabelAt(path, i-1), crf.LabelAt(path, i)))
	}
	return totals
}

// PathTrellis lights the chosen path, with its steps' values up to position last. A click on a node reroutes it.
func (c *Chain) PathTrellis(last int) lesson.Trellis {
	path, at := c.Chosen(), min(last, c.N)
	return lesson.Trellis{
		First: 1, Last: c.N, Column: at, Row: path[at-1], Labels: c.Labels.All, Head: c.Head, FromStart: true, Bare: c.Timed,
		Path: func(i int) int { return path[i-1] },
		Node: func(i, y int) lesson.Entry {
			node := lesson.Entry{Cell: ws.At("y", i), Choose: ws.Quote(c.Label(y)), Text: say.S("○"), Tone: lesson.Quiet}
			if y == path[i-1] {
				node.Text, node.Tone = say.S("●"), lesson.Lit
			}
			return node
		},
		Link: func(i int) lesson.Entry {
			if i > last {
				return lesson.Entry{}
			}
			return lesson.Value(c.Step(c.Native().Edge, i, crf.LabelAt(path, i-1), path[i-1]))
		},
	}
}

func (c *Chain) pathStep(i int, running []float64, v lesson.View) lesson.Step {
	path := c.Chosen()
	a, b := crf.LabelAt(path, i-1), crf.LabelAt(path, i)
	cell := c.Step(c.Native().Edge, i, a, b)
	step := lesson.Step{
		Title: c.PositionTitle(i), Cells: ws.Listed(cell), Knob: ws.At("y", min(i, c.N)),
		Figures: []lesson.Figure{c.PathTrellis(i)}, More: c.More(i),
	}
	takes := say.T("At {1} the path y = {2} takes the step {3}.", "在{1}，路径 y = {2} 走的是 {3} 这一步。", c.Position(i), v.Val(ws.Named("y")), say.S(c.Arrow(a, b)))
	switch {
	case c.Multiplies:
		var sofar say.Text
		if c.Symbols != nil {
			sofar = v.Eval(c.Along(Weights, path, i))
		} else {
			sofar = v.Show(ws.Number{Wide: crf.Exp(running[i])})
		}
		step.Figures = append(step.Figures, lesson.Matrices{c.Headed(c.Matrix("", "M", i, a, b), i)})
		step.Says = say.Sentences(takes, say.T("It picks up row {1}, column {2} of {3}, and its product so far is {4}.",
			"它取到 {3} 中第 {1} 行、第 {2} 列的元素，至此乘积为 {4}。", c.Name(a), c.Name(b), v.Name(ws.At("M", i)), sofar))
	case c.Features != nil:
		step.Figures = append(step.Figures, c.Features.firingTable(i, a, b))
		step.Says = say.Sentences(takes, c.Features.sayFiring(i, a, b, v), say.T("The score so far is {1}.", "至此得分为 {1}。", v.Show(Score(running[i]))))
	default:
		step.Says = say.Sentences(takes, say.T("That adds {1}, and the score so far is {2}.", "这一步加 {1}，至此得分为 {2}。", v.Val(cell), v.Show(Score(running[i]))))
	}
	return step
}

// firingTable lists the features that can fire at position i, and ticks those that do on a → b.
func (f *Features) firingTable(i, a, b int) lesson.Table {
	here := f.possibleAt(i)
	if len(here) > listedInFull {
		here = f.Instance.Firing(i, a, b)
	}
	return lesson.Table{
		Head: []say.Text{{}, say.T("feature", "特征"), say.T("weight", "权值"), say.T("fires on", "取 1 的条件")},
		Rows: len(here), Row: max(0, slices.IndexFunc(here, func(k int) bool { return f.All[k].Accepts(a, b) })),
		At: func(row int) []lesson.Entry {
			k, mark, tone := here[row], " ", lesson.Quiet
			if f.All[k].Accepts(a, b) {
				mark, tone = "✓", lesson.Lit
			}
			return []lesson.Entry{
				{Text: say.S(mark), Tone: tone}, {Text: say.S(f.All[k].Name), Tone: tone}, {Cell: f.Cell("w", k), Tone: tone}, {Text: f.Describe(k), Tone: tone},
			}
		},
	}
}

func (f *Features) sayFiring(i, a, b int, v lesson.View) say.Text {
	score := v.Val(f.c.Step("W", i, a, b))
	switch firing := f.Instance.Firing(i, a, b); len(firing) {
	case 0:
		return say.T("No feature fires on it, so it adds 0.", "这一步没有特征取 1，所以加 0。")
	case 1:
		return say.T("Only {1} fires on it, adding {2}.", "这一步只有 {1} 取 1，加 {2}。", f.list(firing), score)
	default:
		return say.T("On it {1} fire, adding {2}.", "这一步 {1} 取 1，共加 {2}。", f.list(firing), score)
	}
}

func (c *Chain) pathScore(v lesson.View) lesson.Step {
	path := c.Chosen()
	score := c.OnPath("score", path)
	step := lesson.Step{
		Title: say.T("the score", "得分"), Cells: ws.Listed(score), Knob: ws.Named("y"),
		Figures: []lesson.Figure{c.PathTrellis(c.N)}, More: c.More(0),
		Says: say.T("The path's steps add up to its score, {1}.", "把路径上各步相加，就是它的得分 {1}。", v.Val(score)),
	}
	if f := c.Features; f != nil && c.N <= spelledOut {
		firing := f.firingOn(path)
		step.Figures = append(step.Figures, f.totalsTable(path, len(firing), func(row int) int { return firing[row] }))
		step.Says = say.T("Feature by feature the total is the same, {1}: each weight is multiplied by F, its feature's total along the path.",
			"按特征来加，总分同样是 {1}：每个权值乘以 F，即该特征沿路径的取值之和。", v.Val(score))
	}
	return step
}

func (c *Chain) pathWeight(v lesson.View) lesson.Step {
	weight := c.OnPath("unnorm", c.Chosen())
	step := lesson.Step{
		Title: say.T("unnormalised probability", "非规范化概率"), Cells: ws.Listed(weight), Knob: ws.Named("y"),
		Figures: []lesson.Figure{c.PathTrellis(c.N), lesson.Rule{"P(y|x) ∝ Πᵢ Mᵢ(yᵢ₋₁,yᵢ)"}}, More: c.More(0),
		Says: say.T("The entries along y = {1} multiply to {2}, its unnormalised probability, or weight.",
			"沿 y = {1} 把各元素相乘得 {2}，这就是它的非规范化概率，简称权重。", v.Val(ws.Named("y")), v.Val(weight)),
	}
	if !c.Multiplies {
		step.Figures[1] = lesson.Rule{"P(y|x) ∝ exp( w·F(y,x) )"}
		step.Says = say.T("The unnormalised probability, or weight, of y = {1} is exp({2}) = {3}: exp turns any score into a positive number.",
			"y = {1} 的非规范化概率（简称权重）是 exp({2}) = {3}：取指数能把任何得分变成正数。",
			v.Val(ws.Named("y")), v.Val(c.OnPath("score", c.Chosen())), v.Val(weight))
	}
	step.Says = say.Sentences(step.Says, say.T("It means little until it is set against the other paths.", "它要和其他路径比较才有意义。"))
	return step
}

// RankingTable lists the paths with their weights as bars, and with their probabilities if asked.
func (c *Chain) RankingTable(withProbability bool) lesson.Table {
	paths := c.Ranking()
	chosen := c.rankOf(paths, c.Chosen())
	table := lesson.Table{Rows: len(paths), Row: chosen, Head: []say.Text{{}, say.T("path", "路径")}}
	var columns []string
	add := func(name string, heading say.Text) {
		columns, table.Head = append(columns, name), append(table.Head, heading)
	}
	if !c.Multiplies {
		add("score", say.T("score", "得分"))
	}
	add("unnorm", say.T("weight", "权重"))
	if withProbability {
		add("P", say.S("P(y|x)"))
	}
	full := c.Sheet.Number(c.OnPath("P", paths[0])).Float64()
	table.At = func(row int) []lesson.Entry {
		path := paths[row]
		name := lesson.Entry{Text: c.Sheet.Show(ws.Path{Labels: c.Names(path[:min(len(path), 40)])}, 0, 36)}
		entries := []lesson.Entry{lesson.Label(" "), name}
		if row == chosen {
			entries[0], entries[1].Tone = lesson.Entry{Text: say.S("▸"), Tone: lesson.Lit}, lesson.Lit
		} else if c.N <= spelledOut {
			entries[1].Cell, entries[1].Choose = ws.Named("y"), ws.JoinArgs(c.Names(path))
		}
		for _, column := range columns {
			entries = append(entries, lesson.Value(c.OnPath(column, path)))
		}
		return append(entries, c.bar(c.OnPath("P", path), full))
	}
	return table
}

// AllPaths is the step that finds Z by listing the paths. Its Via is set if they are few enough.
func (c *Chain) AllPaths(v lesson.View) lesson.Step {
	z := ws.Named("Z")
	step := lesson.Step{
		Title: say.T("all paths", "全部路径"), Cells: ws.Listed(z), Knob: ws.Named("y"),
		Figures: []lesson.Figure{c.RankingTable(false)}, More: c.More(0, "Z(x) = Σ unnorm(y)"),
		Says: say.T("Z is the sum of the weights of all {1} paths. They are too many to list, but the forward algorithm adds them all the same.",
			"规范化因子 Z 是全部 {1} 条路径的权重之和。路径多得列不完，但前向算法照样能把它们加起来。", c.PathCount(c.N)),
	}
	if count, few := c.FewPaths(c.N, mostRanked); few && c.N <= spelledOut && c.M <= 64 {
		paths := c.Ranking()
		step.Via = ws.Over(ws.OpSum, len(paths), func(k int) ws.Expr { return ws.Ref(c.OnPath("unnorm", paths[k]), ws.Edge) })
		var forbidden say.Text
		if len(paths) < count {
			forbidden = say.T(" (the {1} not listed are forbidden)", "（未列出的 {1} 条被禁止）", say.N(count-len(paths)))
		}
		step.Says = say.T("The normaliser Z is just the sum of all {1} weights{2}. Each further position multiplies the paths by {3}, so later lessons find Z without listing them.",
			"规范化因子 Z 就是全部 {1} 条路径的权重之和{2}。每多一个位置，路径数就乘以 {3}，所以后面几课不再逐条列举。", say.N(count), forbidden, say.N(c.M))
	}
	return step
}

func (c *Chain) pathProbability(v lesson.View) lesson.Step {
	paths, p := c.Ranking(), c.OnPath("P", c.Chosen())
	step := lesson.Step{
		Title: say.T("probability", "条件概率"), Cells: ws.Listed(p), Knob: ws.Named("y"),
		Figures: []lesson.Figure{c.RankingTable(true)}, More: c.More(0, "P(y|x) = unnorm(y) / Z(x)"),
		Says: say.T("Dividing every weight by Z makes them add up to 1.", "每个权重都除以 Z，它们的和就是 1。"),
	}
	switch {
	case c.Symbols != nil:
	case c.rankOf(paths, c.Chosen()) == 0:
		step.Says = say.Sentences(step.Says, say.T("The path {1} has probability {2}, and no path has more.", "路径 {1} 的概率是 {2}，没有比它更大的。", v.Val(ws.Named("y")), v.Val(p)))
	default:
		step.Says = say.Sentences(step.Says, say.T("The path {1} has probability {2}; the likeliest, {3}, has {4}.", "路径 {1} 的概率是 {2}；概率最大的是 {3}，为 {4}。",
			v.Val(ws.Named("y")), v.Val(p), v.Val(ws.Named("path")), v.Val(c.OnPath("P", c.Viterbi().Path))))
	}
	return step
}
