package graph

import (
	"slices"

	"crfx/crf/graph"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// structureLessons go from what a graph says about independence to how it makes a distribution factorise.
func (g *model) structureLessons() []lesson.Lesson {
	lessons := []lesson.Lesson{filling(g.blanketLesson(), "blanket", "P")}
	if g.dag != nil {
		lessons = append(lessons, filling(g.moralLesson(), "marriages", "independent", "gap"))
	}
	if len(g.free) > 1 {
		lessons = append(lessons, filling(g.independenceLesson(), "test", "independent", "gap"), filling(g.markovLesson(), "gap"))
	}
	return append(lessons, g.cliquesLesson(), g.factorsLesson())
}

// filling marks a lesson's single steps as explaining only the named families, so that a search for any other cell builds none of them.
func filling(l lesson.Lesson, names ...string) lesson.Lesson {
	for k, run := range l.Runs {
		if run.First == run.Last && run.Locate == nil {
			l.Runs[k] = run.Filling(names...)
		}
	}
	return l
}

// checked returns the runs if there are numbers to fill them, and otherwise none.
func (g *model) checked(runs ...lesson.Run) []lesson.Run {
	if g.bare() && g.m.Count(upTo(g.m.Len())) > maxChecked || g.m.Count(g.free) > maxChecked {
		return nil
	}
	return runs
}

// invented says, of a graph without numbers, where a step's come from.
func (g *model) invented() say.Text {
	if !g.bare() {
		return say.Text{}
	}
	return say.T("The file has no numbers, so those marked @demo are made up.", "文件没有给出数值，带 @demo 的都是虚构的。")
}

func (g *model) blanketLesson() lesson.Lesson {
	runs := []lesson.Run{lesson.Once(func(lesson.View) lesson.Step { return g.blanketStep(g.node) })}
	if g.given[g.node] == graph.Free {
		runs = append(runs, g.checked(lesson.Once(g.blanketNumbers))...)
	}
	return lesson.Lesson{Name: "blanket", Title: say.T("Blanket", "马尔可夫毯"), Runs: append(runs, lesson.Once(g.everyBlanket))}
}

func (g *model) drawBlanket(v int) lesson.Graph {
	d := g.draw(v).choosing("node", g.name).lightAround(v)
	d.Objects = g.of("blanket", v)
	if g.dag != nil {
		for _, child := range g.dag.Children(v) {
			for _, parent := range g.dag.Parents(child) {
				d.light(parent, child)
			}
		}
	}
	return d.mark(lesson.Subject, say.T("chosen", "选定"), v).mark(lesson.Object, say.T("its blanket", "它的马尔可夫毯"), g.undirected.Neighbours(v)...).Graph
}

func (g *model) blanketStep(v int) lesson.Step {
	says := say.T("A node's Markov blanket is all that it needs to know of the rest. In an undirected graph that is its neighbours, since every path from {1} goes through one.",
		"一个结点的马尔可夫毯，是它需要知道的关于其余变量的全部。在无向图中就是它的邻居，因为从 {1} 出发的每条路径都要经过邻居。", g.say(v))
	if g.dag != nil {
		says = say.T("A node's Markov blanket is all that it needs to know of the rest: its parents, its children, and its children's other parents.",
			"一个结点的马尔可夫毯，是它需要知道的关于其余变量的全部：它的父结点、子结点，以及子结点的其他父结点。")
		if others := g.dag.Coparents(v); len(others) > 0 {
			says = say.Sentences(says, say.T("No arrow joins {1} to {2}, but either could explain a child that they share.", "{1} 与 {2} 之间没有箭头，但两者都可能是共同子结点的成因。", g.say(v), g.list(others)))
		}
	}
	return lesson.Step{
		Title: say.T("the blanket of {1}", "{1} 的马尔可夫毯", g.say(v)), Cells: ws.Listed(g.of("blanket", v)), Knob: ws.Named("node"),
		Figures: figures(g.drawBlanket(v)), Says: says,
	}
}

// blanketNumbers fixes the blanket and lets all else vary, to no effect.
func (g *model) blanketNumbers(view lesson.View) lesson.Step {
	n, v := g.numbers(), g.node
	y := n.best()
	own, blanket := termsAt([]int{v}, y), termsAt(except(g.undirected.Neighbours(v), g.observed), y)
	outside, focus := except(g.free, variablesOf(blanket), []int{v}), n.probability(own, blanket)
	table := n.assignmentTable(outside, []say.Text{say.T("P({1} | all the others)", "P({1} | 其余全部)", g.said(own...))}, func(row []term) []lesson.Entry {
		if given := slices.Concat(blanket, row); !n.impossible(given) {
			return []lesson.Entry{lesson.Value(n.probability(own, given))}
		}
		return []lesson.Entry{lesson.Remark(say.T("cannot happen", "不可能出现"))}
	})
	says := say.T("Hold the blanket still and change {1} as you like: the probability stays {2}. Only the tables that mention {3} are left in it; the others cancel.",
		"固定马尔可夫毯，任意改变 {1}：概率始终是 {2}。式中只剩下含 {3} 的表，其余的都约掉了。", g.list(outside), view.Val(focus), g.say(v))
	if len(outside) == 0 {
		says = say.T("No free node lies outside this blanket. Still, only the tables that mention {1} are needed; any others cancel.",
			"这个马尔可夫毯之外没有自由的结点。不过仍然只需要含 {1} 的表，其余的都会约掉。", g.say(v))
	}
	if len(blanket) > 0 {
		table.Title = say.T("with {1}", "当 {1} 时", g.said(blanket...))
	}
	return lesson.Step{
		Title: byTheNumbers, Cells: ws.Listed(focus), Via: n.conditional(own[0], y), Knob: ws.Named("node"),
		Figures: figures(table, g.drawBlanket(v)), More: n.factorTables(n.m.Touching(v)), Says: say.Sentences(says, g.invented()),
	}
}

var byTheNumbers = say.T("by the numbers", "用数值验证")

func (g *model) everyBlanket(view lesson.View) lesson.Step {
	v := view.Among(g.m.Len())
	table := lesson.Table{
		Head: []say.Text{say.T("node", "结点"), say.T("blanket", "马尔可夫毯")}, Rows: g.m.Len(), Row: v,
		At: func(v int) []lesson.Entry {
			return []lesson.Entry{lesson.Label(g.name(v)), lesson.Value(g.of("blanket", v))}
		},
	}
	return lesson.Step{
		Title: say.T("every blanket", "各结点的马尔可夫毯"), Cells: ws.Cells{N: g.m.Len(), At: func(v int) ws.ID { return g.of("blanket", v) }},
		Figures: figures(g.drawBlanket(v), table),
		Says: say.T("Blankets are mutual: each node is in the blankets of those in its own. They keep a computation local, however large the graph.",
			"马尔可夫毯是相互的：甲在乙的毯中，乙也在甲的毯中。正因为有它，图再大，计算也只涉及局部。"),
	}
}

// moralLesson turns a directed graph into an undirected one, and shows the price.
func (g *model) moralLesson() lesson.Lesson {
	marriages := g.marriages()
	runs := []lesson.Run{
		lesson.Once(g.whyMarry),
		{First: 1, Last: len(marriages), Step: func(i int, _ lesson.View) lesson.Step { return g.marriageStep(marriages, i) }},
		lesson.Once(g.moralGraph),
	}
	if lost, ok := g.lostTest(); ok {
		runs = append(runs, lesson.Once(func(lesson.View) lesson.Step { return g.lostStep(lost) }))
		runs = append(runs, g.checked(lesson.Once(func(v lesson.View) lesson.Step { return g.confirm(lost, g.drawTest(g.draw(0), lost), v) }))...)
	}
	return lesson.Lesson{Name: "moral", Title: say.T("Moral", "道德化"), Runs: runs}
}

func (g *model) whyMarry(lesson.View) lesson.Step {
	var tables []lesson.Figure
	if marriages := g.marriages(); len(marriages) > 0 {
		tables = g.tableOf(marriages[0].Child)
	}
	return lesson.Step{
		Title: say.T("from arrows to edges", "从有向到无向"), Figures: figures(g.draw(0).Graph), More: tables,
		Says: say.T("In an undirected graph, all the variables of one table must be joined to one another. A child's table holds all its parents, so it is not enough to rub out the arrowheads: parents of one child must be joined too.",
			"在无向图中，同一张表里的变量必须两两相连。子结点的表含有它的全部父结点，所以光去掉箭头还不够：同一个子结点的父结点之间也要连上边。"),
	}
}

// tableOf shows a variable's conditional, if the file has numbers.
func (g *model) tableOf(v int) []lesson.Figure {
	return g.factorTables(slices.DeleteFunc(slices.Clone(g.m.Touching(v)), func(k int) bool {
		return g.factors[k].Over[len(g.factors[k].Over)-1] != v
	}))
}

func (g *model) marriageStep(marriages []graph.Marriage, i int) lesson.Step {
	m := marriages[i-1]
	d := g.draw(0).edges(func(edge *lesson.Edge, u, v int) {
		if slices.ContainsFunc(marriages[:i], func(done graph.Marriage) bool { return done.A == u && done.B == v }) {
			edge.Tone = lesson.Normal
		}
	})
	d.light(m.A, m.B, m.Child).mark(lesson.Subject, say.T("parents", "父结点"), m.A, m.B).mark(lesson.Object, say.T("their child", "共同的子结点"), m.Child)
	return lesson.Step{
		Title: say.T("marriage {1} of {2}", "第 {1} 条新边，共 {2} 条", say.N(i), say.N(len(marriages))), Figures: figures(d.Graph), More: g.tableOf(m.Child),
		Says: say.T("{1} and {2} are both parents of {3}, and no arrow joins them. Marry them with a new edge (dashed): hence the name, moralisation.",
			"{1} 和 {2} 都是 {3} 的父结点，它们之间却没有箭头。添一条新边（虚线）让它们“结婚”，“道德化”由此得名。", g.say(m.A), g.say(m.B), g.say(m.Child)),
	}
}

func (g *model) moralGraph(lesson.View) lesson.Step {
	says := say.T("Now drop the arrowheads. This is the moral graph: each table is a factor on one of its cliques, and each node's neighbours are its Markov blanket.",
		"现在去掉箭头，就得到道德图：每张表都成了某个团上的因子，每个结点的邻居正是它的马尔可夫毯。")
	if len(g.marriages()) == 0 {
		says = say.Sentences(says, say.T("No parents needed marrying here, so no independence is lost.", "这里没有需要连接的父结点，所以没有丢失任何独立性。"))
	}
	return lesson.Step{Title: say.T("the moral graph", "道德图"), Cells: ws.Listed(g.plain("marriages")), Figures: figures(g.drawMoral(0).Graph), Says: says}
}

func (g *model) lostStep(lost test) lesson.Step {
	return lesson.Step{
		Title: say.T("what is lost", "丢失了什么"), Cells: ws.Listed(g.id("independent", lost.cell())),
		Figures: figures(g.drawTest(g.drawMoral(0).light(lost.a[0], lost.b[0]), lost)),
		Says: say.T("The directed graph says {1}. In the moral graph an edge joins the two, so nothing can separate them. The independence still holds in the numbers, but the picture no longer shows it.",
			"有向图表明 {1}。而在道德图中两者之间有边，任何结点都分不开它们。这个独立性在数值上依然成立，只是从图上看不出来了。", g.claim(lost)),
	}
}
