package graph

import (
	"slices"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// sending is the run that sends some ports' messages, one a step.
func (g *model) sending(p passing, ports []int, step func(port int, v lesson.View) lesson.Step) lesson.Run {
	return lesson.Run{
		First: 1, Last: len(ports),
		Step:   func(i int, v lesson.View) lesson.Step { return step(ports[i-1], v) },
		Locate: locating(p.message, func(id ws.ID) int { return slices.Index(ports, g.portOf(g.cellOf(id))) + 1 }),
	}
}

// byVariable is the run with a step for each of some variables, which fills their cells of the named families.
func (g *model) byVariable(variables []int, step func(v int, view lesson.View) lesson.Step, names ...string) lesson.Run {
	return lesson.Run{
		First: 1, Last: len(variables),
		Step: func(i int, view lesson.View) lesson.Step { return step(variables[i-1], view) },
		Locate: func(id ws.ID) int {
			if !slices.Contains(names, id.Name) {
				return 0
			}
			return slices.Index(variables, g.cellOf(id).last().v) + 1
		},
	}
}

func (g *model) sumLesson() lesson.Lesson {
	s := g.schedule()
	send := func(port int, v lesson.View) lesson.Step { return g.messageStep(sumProduct, port, v) }
	runs := []lesson.Run{
		lesson.Once(func(lesson.View) lesson.Step {
			return g.plan("m(i→j)(yⱼ) = Σ φ(yᵢ) Π m(k→i)(yᵢ) ψ(yᵢ,yⱼ)", say.T(
				"Cut any edge of a tree and it falls in two. So all that lies on one side can be summed up in a message, one number for each value of the node across the edge. Messages go in to the root, {1}, and then out again. φ is a node's own table, and ψ an edge's.",
				"树上任意一条边都把树分成两半，所以一侧的全部变量可以汇总成一条消息：边另一端的结点每个取值对应一个数。消息先向根 {1} 汇集，再向外传回。φ 是结点自己的表，ψ 是边上的表。", g.say(g.root)))
		}),
		g.sending(sumProduct, s.Inward, send), lesson.Once(g.rootStep), g.sending(sumProduct, s.Outward, send),
		g.byVariable(g.free, g.marginalStep, "P"),
	}
	if g.isChain() {
		runs = append(runs, lesson.Once(g.alphaAndBeta))
	}
	return lesson.Lesson{Name: "sumproduct", Title: say.T("Sum-product", "和积"), Runs: runs}
}

func (g *model) drawTree(centre int, sent []int) *drawing {
	d := g.drawMoral(centre).choosing("root", g.name)
	for _, port := range sent {
		if to := g.net().Ports[port].To; slices.Contains(d.variables, to) {
			d.flow(g.net().From(port), to, lesson.Normal)
		}
	}
	return d
}

func (g *model) plan(rule string, says say.Text) lesson.Step {
	d := g.drawTree(g.root, g.schedule().Inward).mark(lesson.Subject, say.T("root", "根"), g.root)
	step := lesson.Step{Title: say.T("the plan", "思路"), Knob: ws.Named("root"), Figures: figures(d.Graph, lesson.Rule{rule}), More: g.linkTables(0), Says: says}
	if slices.ContainsFunc(g.net().Links, func(link graph.Link) bool { return len(link.Over) > 2 }) {
		step.Note = say.T("A table over three or more variables counts as one edge here: all the others send together.", "含三个以上变量的表在这里算作一条边：其余变量一起发送消息。")
	}
	return step
}

// incoming returns the vectors that a variable hears, but for one link's, and the ports that they come by.
func (g *model) incoming(ch channel, v, skipped int) (vectors []ws.ID, ports []int) {
	const most = 4 // columns
	if g.weighsAlone(v) {
		vectors = append(vectors, g.of("phi", v))
	}
	ports = slices.DeleteFunc(slices.Clone(g.net().Into(v)), func(port int) bool { return g.net().Ports[port].Link == skipped })
	for _, port := range ports[:min(len(ports), most-len(vectors))] {
		vectors = append(vectors, g.message(ch, port, graph.Free))
	}
	return vectors, ports
}

func (g *model) messageStep(p passing, port int, v lesson.View) lesson.Step {
	from, to := g.net().From(port), g.net().Ports[port].To
	cells, whole := g.eachValue(p.message, g.messageCell(port, 0)), g.message(p.channel(), port, graph.Free)
	var used, sources []int
	for _, sender := range from {
		_, ports := g.incoming(p.channel(), sender, g.net().Ports[port].Link)
		used = append(used, ports...)
	}
	for _, earlier := range used {
		sources = append(sources, g.net().From(earlier)...)
	}
	d := g.drawTree(to, used).flow(from, to, lesson.Lit).mark(lesson.Object, say.T("sends", "发送"), from...).mark(lesson.Subject, say.T("receives", "接收"), to)
	hears := say.T("{1} has no other neighbour to wait for.", "{1} 没有别的邻居，不必等待。", g.list(from))
	if len(sources) > 0 {
		hears = say.T("The message multiplies in what came from {1}, but nothing from {2} itself, which would count twice.",
			"这条消息要乘上来自 {1} 的消息，但不含 {2} 自己发来的，否则就重复计算了。", g.list(sources), g.say(to))
	}
	does := say.T("For each value of {2}, it sums over the values of {1}.", "对 {2} 的每个取值，关于 {1} 求和。", g.list(from), g.say(to))
	if p.op == ws.OpMax {
		does = say.T("For each value of {2}, it keeps only the best choice for {1}.", "对 {2} 的每个取值，只保留 {1} 的最优选择。", g.list(from), g.say(to))
	}
	title := say.T("outward: {1} to {2}", "向外：{1} 到 {2}", g.list(from), g.say(to))
	if slices.Contains(g.schedule().Inward, port) {
		title = say.T("inward: {1} to {2}", "向内：{1} 到 {2}", g.list(from), g.say(to))
	}
	step := lesson.Step{
		Title: title, Cells: cells, Knob: ws.Named("root"), Says: say.Sentences(hears, does),
		Figures: figures(d.Graph, g.valueTable(to, v.Among(cells.N), whole)),
	}
	if vectors, _ := g.incoming(p.channel(), from[0], g.net().Ports[port].Link); len(vectors) > 0 {
		step.More = figures(g.valueTable(from[0], 0, vectors...))
	}
	step.More = append(step.More, g.linkTables(port)...)
	return step
}

func (g *model) linkTables(port int) []lesson.Figure {
	return g.factorTables(g.net().Links[g.net().Ports[port].Link].Parts)
}

// gathering shows whence a variable hears, and what comes of it.
func (g *model) gathering(p passing, v, row int, results ...ws.ID) []lesson.Figure {
	_, ports := g.incoming(p.channel(), v, -1)
	d := g.drawTree(v, ports).lightAround(v).mark(lesson.Subject, say.Text{}, v)
	return figures(d.Graph, g.valueTable(v, row, results...))
}

// heardTable shows the first few vectors whose product is a variable's belief.
func (g *model) heardTable(p passing, v int) []lesson.Figure {
	if vectors, _ := g.incoming(p.channel(), v, -1); len(vectors) > 0 {
		return figures(g.valueTable(v, 0, vectors...))
	}
	return nil
}

func (g *model) rootStep(lesson.View) lesson.Step {
	var sums []ws.Expr
	for _, root := range g.schedule().Roots {
		sums = append(sums, g.overValues(ws.OpSum, root, func(t term) ws.Expr { return ws.Ref(g.id("belief", about(t)), ws.Previous) }))
	}
	says := say.T("The root has now heard from the whole tree. Its belief, the product of all that reached it, is the total weight of the assignments with each of its values. So the beliefs add up to Z.",
		"根已经收到整棵树的消息。它的信念（收到的一切之积）就是它取每个值时所有取值组合的权重之和，所以各信念相加就是 Z。")
	if len(sums) > 1 {
		says = say.Sentences(says, say.T("The graph has separate parts, whose sums multiply.", "这个图分成互不相连的几部分，各部分的和要相乘。"))
	}
	return lesson.Step{
		Title: say.T("Z at the root", "在根上求 Z"), Cells: ws.Listed(g.plain("Z")), Via: times(sums...), Knob: ws.Named("root"),
		Figures: g.gathering(sumProduct, g.root, 0, g.of("belief", g.root)), More: g.heardTable(sumProduct, g.root), Says: says,
	}
}

func (g *model) marginalStep(v int, view lesson.View) lesson.Step {
	t := term{v, view.Among(g.m.Size(v))}
	likeliest := term{v, slices.Index(g.marginals()[v], slices.MaxFunc(g.marginals()[v], crf.Wide.Cmp))}
	return lesson.Step{
		Title: say.T("the marginal of {1}", "{1} 的边缘概率", g.say(v)), Cells: g.eachValue("P", about(t)), Knob: ws.Named("root"),
		Via:     g.share(t, func(t term) ws.Expr { return ws.Ref(g.id("belief", about(t)), ws.Previous) }),
		Figures: g.gathering(sumProduct, v, t.value, g.of("belief", v), g.of("P", v)), More: g.heardTable(sumProduct, v),
		Says: say.T("{1} has heard from every side. Normalising its belief gives its exact marginal, with no more messages: {2} is likeliest, at {3}.",
			"{1} 已收到各个方向的消息。把它的信念规范化就是精确的边缘概率，不必再传消息：最可能的是 {2}，概率为 {3}。", g.say(v), g.said(likeliest), view.Val(g.marginal(likeliest))),
	}
}

func (g *model) alphaAndBeta(lesson.View) lesson.Step {
	passed := func(from, to int) lesson.Entry {
		if from < 0 || from >= g.m.Len() {
			return lesson.Label("1")
		}
		return lesson.Value(g.id("m", about(term{from, graph.Free}, term{to, graph.Free})))
	}
	table := lesson.Table{
		Head: []say.Text{{}, say.S("φ"), say.T("from the left", "来自左边"), say.T("from the right", "来自右边")}, Rows: g.m.Len(),
		At: func(v int) []lesson.Entry {
			return []lesson.Entry{lesson.Label(g.name(v)), lesson.Value(g.of("phi", v)), passed(v-1, v), passed(v+1, v)}
		},
	}
	return lesson.Step{
		Title: say.T("messages are α and β", "消息就是 α 和 β"), Figures: figures(table, lesson.Rule{"αᵢ = φᵢ × m(i−1→i)      βᵢ = m(i+1→i)"}),
		Says: say.T("This tree is a chain. The message from the left, times a node's own weight φ, is its forward vector α; the message from the right is its backward vector β. Forward–backward is sum-product on a chain.",
			"这棵树是一条链。来自左边的消息乘上结点自身的权重 φ，就是前向向量 α；来自右边的消息就是后向向量 β。前向-后向算法就是链上的和积算法。"),
	}
}

func (g *model) maxLesson() lesson.Lesson {
	s := g.schedule()
	order := slices.Clone(s.Roots)
	for _, port := range s.Outward {
		order = append(order, g.net().Ports[port].To)
	}
	return lesson.Lesson{Name: "maxproduct", Title: say.T("Max-product", "最大积"), Runs: []lesson.Run{
		lesson.Once(func(lesson.View) lesson.Step {
			return g.plan("μ(i→j)(yⱼ) = max φ(yᵢ) Π μ(k→i)(yᵢ) ψ(yᵢ,yⱼ)", say.T(
				"Put max for each sum, and a message gives the best that its side of the tree can do. The root, {1}, then picks its best value, and the choices are read back outwards. On a chain this is the Viterbi algorithm.",
				"把求和换成取最大，消息就表示它那一侧能达到的最大权重。根 {1} 选出自己的最优取值，再向外逐个回溯。在链上，这就是维特比算法。", g.say(g.root)))
		}),
		g.sending(maxProduct, s.Inward, func(port int, v lesson.View) lesson.Step { return g.messageStep(maxProduct, port, v) }),
		g.byVariable(order, func(v int, view lesson.View) lesson.Step { return g.backStep(order[:slices.Index(order, v)+1], view) }, "back"),
		lesson.Once(g.bestStep),
	}}
}

// backStep chooses the value of the last of the variables, the others having theirs.
func (g *model) backStep(done []int, view lesson.View) lesson.Step {
	v, s := done[len(done)-1], g.schedule()
	back := g.of("back", v)
	d := g.drawTree(v, nil).showing(assigning(g.given, termsAt(done, g.backtracked()))).mark(lesson.Subject, say.Text{}, v)
	step := lesson.Step{Title: say.T("back to {1}", "回溯到 {1}", g.say(v)), Cells: ws.Listed(back), Knob: ws.Named("root")}
	if at := len(done) - len(s.Roots) - 1; at >= 0 {
		above := slices.DeleteFunc(g.net().From(s.Outward[at]), func(u int) bool { return !slices.Contains(done, u) })
		step.Figures, step.More = figures(d.flow(above, v, lesson.Lit).Graph), g.linkTables(s.Outward[at])
		if vectors, _ := g.incoming(maxProduct.channel(), v, g.net().Ports[s.Outward[at]].Link); len(vectors) > 0 {
			step.More = append(step.More, g.valueTable(v, 0, vectors...))
		}
		step.Says = say.T("With {1} settled, {2} takes the value that won in the message it sent: {3}.", "{1} 已经取定，{2} 就取当初在它的消息中胜出的那个值：{3}。",
			g.said(termsAt(above, g.backtracked())...), g.say(v), view.Val(back))
	} else {
		step.Title, step.Figures = say.T("the root chooses", "根先取值"), figures(d.Graph, g.valueTable(v, 0, g.of("maxbelief", v)))
		step.Says = say.T("For each of its values, the root now knows the weight of the best assignment of its whole tree. It takes the largest: {1}.",
			"根已经知道自己取每个值时，整棵树的最优取值组合有多大权重。它选最大的那个：{1}。", view.Val(back))
	}
	if tied := g.sheet.Value(back).(ws.Choice).Tied; len(tied) > 1 {
		step.Note = say.T("{1} tie; the first is taken.", "{1} 并列，取第一个。", say.List(tied))
	}
	return step
}

func (g *model) bestStep(view lesson.View) lesson.Step {
	y := g.backtracked()
	step := lesson.Step{
		Title: say.T("the best assignment", "最优取值组合"), Cells: ws.Listed(g.plain("path"), g.plain("best")), Knob: ws.Named("root"),
		Figures: figures(g.drawTree(g.root, nil).showing(y).Graph),
		Says:    say.T("Together these values have the weight {1}, and no assignment has more. It took one message for each edge.", "这组取值的权重是 {1}，没有更大的了。每条边只传了一条消息。", view.Val(g.plain("best"))),
	}
	if !slices.Equal(y, g.best()) {
		step.Note = say.T("Several assignments tie: the messages led to the one drawn, and y* is another.", "有几种取值组合并列最优：消息回溯得到的是图中这一种，y* 是另一种。")
	} else if view.Among(2) == 0 {
		step.Via = g.eachVariable("back")
	}
	return step
}
