package graph

import (
	"slices"
	"strconv"
	"strings"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// maximalCliques is for graphs that are drawn whole, which are too small to have too many.
func (g *model) maximalCliques() [][]int {
	cliques, _ := g.cliques()
	return cliques
}

func (g *model) cliquesLesson() lesson.Lesson {
	return lesson.Lesson{Name: "cliques", Title: say.T("Cliques", "团"), Runs: []lesson.Run{
		lesson.Once(g.everyClique).Quoted(),
		{First: 1, Last: len(g.maximalCliques()), Step: g.maximalStep, Locate: lesson.PositionIn("cliques")},
		lesson.Once(g.allMaximal).Filling("cliques"),
	}}
}

func (g *model) drawClique(clique []int) *drawing {
	return g.drawMoral(0).light(clique...).mark(lesson.Subject, say.T("in the clique", "团中的结点"), clique...)
}

func (g *model) everyClique(lesson.View) lesson.Step {
	step := lesson.Step{
		Title: say.T("what a clique is", "团与最大团"), Figures: figures(g.drawMoral(0).Graph),
		Says: say.T("A clique is a set of nodes in which every two are joined. Each edge is one.", "团是任意两个结点之间都有边的结点集，每条边都是一个团。"),
	}
	cliques, err := g.undirected.Cliques()
	if err != nil || len(cliques) == 0 {
		return step
	}
	table := lesson.Table{Head: []say.Text{say.T("clique", "团"), say.T("could add", "还能加入")}, Rows: len(cliques), At: func(k int) []lesson.Entry {
		if more := g.undirected.Extensions(cliques[k]); len(more) > 0 {
			return []lesson.Entry{lesson.Label(g.set(cliques[k])), {Text: g.list(more)}}
		}
		return []lesson.Entry{{Text: say.S(g.set(cliques[k])), Tone: lesson.Lit}, lesson.Remark(say.T("none: maximal", "无：最大团"))}
	}}
	remark := say.T("Here no three nodes are all joined, so no edge can grow.", "这里没有两两相连的三个结点，所以每条边都不能再扩大。")
	if k := slices.IndexFunc(cliques, func(c []int) bool { return len(g.undirected.Extensions(c)) > 0 }); k >= 0 {
		more := g.undirected.Extensions(cliques[k])[:1]
		step.Figures[0] = g.drawClique(cliques[k]).mark(lesson.Object, say.T("could be added", "还能加入"), more...).Graph
		remark = say.T("{1} is not maximal, since {2} is joined to both and could be added.", "{1} 不是最大团，因为 {2} 与两者都相连，还可以加入。", say.S(g.set(cliques[k])), g.list(more))
	}
	step.Figures = append(step.Figures, table)
	step.Says = say.Sentences(step.Says, say.T("It is maximal if no node can be added.", "不能再加入任何结点的团称为最大团。"), remark)
	return step
}

func (g *model) maximalStep(i int, _ lesson.View) lesson.Step {
	cliques := g.maximalCliques()
	clique := cliques[i-1]
	says := say.T("C{1} = {2} is maximal.", "C{1} = {2} 是最大团。", say.S(say.Sub(i)), say.S(g.set(clique)))
	missing := func(v int) []int { return except(clique, g.undirected.Neighbours(v)) }
	var more []lesson.Figure
	if outside := except(upTo(g.m.Len()), clique); len(outside) > 0 {
		more = figures(lesson.Table{Head: []say.Text{say.T("cannot add", "不能加入"), say.T("not joined to", "与它不相连的成员")}, Rows: len(outside), At: func(k int) []lesson.Entry {
			return []lesson.Entry{lesson.Label(g.name(outside[k])), {Text: g.list(missing(outside[k]))}}
		}})
		nearest := slices.MinFunc(outside, func(u, v int) int { return len(missing(u)) - len(missing(v)) })
		says = say.Sentences(says, say.T("Every other node lacks an edge to one of its members: {1}, for one, is not joined to {2}.",
			"其余每个结点都至少与其中一个成员不相连，例如 {1} 与 {2} 之间没有边。", g.say(nearest), g.say(missing(nearest)[0])))
	}
	return lesson.Step{
		Title: say.T("maximal clique {1} of {2}", "第 {1} 个最大团，共 {2} 个", say.N(i), say.N(len(cliques))), Figures: figures(g.drawClique(clique).Graph, g.cliqueTable(i)), More: more, Says: says,
	}
}

// cliqueTable lists the first maximal cliques, with the last of them lit.
func (g *model) cliqueTable(count int) lesson.Table {
	return lesson.Table{Rows: count, Row: count - 1, Title: say.T("found so far", "已找到的最大团"), At: func(k int) []lesson.Entry {
		set := lesson.Label(g.set(g.maximalCliques()[k]))
		if k == count-1 {
			set.Tone = lesson.Lit
		}
		return []lesson.Entry{lesson.Label("C" + say.Sub(k+1)), set}
	}}
}

func (g *model) allMaximal(lesson.View) lesson.Step {
	return lesson.Step{
		Title: say.T("all the maximal cliques", "全部最大团"), Cells: ws.Listed(g.plain("cliques")), Figures: figures(g.drawMoral(0).Graph),
		Says: say.T("Every clique lies inside one of these. Maximal means that it cannot grow, not that it is the largest; and maximal cliques may overlap.",
			"每个团都包含在其中某一个里。“最大”是指不能再扩大，而不是结点最多；最大团之间可以有重叠。"),
	}
}

// factorsLesson is the Hammersley–Clifford factorisation, and the way on from it to the CRF.
func (g *model) factorsLesson() lesson.Lesson {
	runs := slices.Concat([]lesson.Run{lesson.Once(g.theorem).Quoted()}, g.checked(
		lesson.Run{First: 1, Last: len(g.maximalCliques()), Step: g.potentialStep, Locate: lesson.PositionIn("psiC")},
		lesson.Once(g.productStep).Filling("unnorm"), lesson.Once(g.normaliserStep).Filling("Z"), lesson.Once(g.probabilityStep).Filling("P"),
	), []lesson.Run{lesson.Once(g.chainStep)})
	return lesson.Lesson{Name: "factors", Title: say.T("Factors", "因子分解"), Runs: runs}
}

func (g *model) potentialName(k int) string {
	return "ΨC" + say.Sub(k+1) + "(" + strings.Join(g.names(g.maximalCliques()[k]), ",") + ")"
}

func (g *model) theorem(lesson.View) lesson.Step {
	rule := productLines("P(Y) =", g.ruleLines(), len(g.maximalCliques()), g.potentialName)
	rule[len(rule)-1] += " / Z"
	rule = append(rule, productLines("Z = Σ", 1, len(g.maximalCliques()), g.potentialName)...)
	return lesson.Step{
		Title:   say.T("Hammersley–Clifford", "Hammersley–Clifford 定理"),
		Figures: figures(g.drawMoral(0).Graph, lesson.Rule(rule)),
		Says: say.T("The Hammersley–Clifford theorem: a positive distribution has the graph's Markov properties exactly if it is a product of one potential Ψ for each maximal clique. Z sums that product over all values of Y.",
			"Hammersley–Clifford 定理：严格为正的分布满足图的马尔可夫性，当且仅当它能写成各最大团上势函数 Ψ 的乘积。规范化因子 Z 是这个乘积对 Y 的所有取值求和。"),
	}
}

func (g *model) potentialStep(i int, v lesson.View) lesson.Step {
	n, clique := g.numbers(), g.maximalCliques()[i-1]
	table := n.assignmentTable(clique, []say.Text{say.S("ΨC" + say.Sub(i))}, func(row []term) []lesson.Entry {
		return []lesson.Entry{lesson.Value(n.id("psiC", about(row...).at(i)))}
	})
	table.Row = v.Among(table.Rows)
	var parts []string
	for _, k := range n.factorsIn(i - 1) {
		parts = append(parts, strings.TrimSuffix(n.factorName(k), "@"+n.scope))
	}
	says := say.T("The potential of {1} takes in {2}. Each table goes into just one clique, the first that holds all its variables.",
		"{1} 上的势函数由 {2} 得到。每张表只归入一个团，即第一个包含它全部变量的团。", say.S(g.set(clique)), say.List(parts))
	if len(parts) == 0 {
		says = say.T("No table is left for {1}, so its potential is 1 throughout.", "没有剩下的表归入 {1}，所以它的势函数恒为 1。", say.S(g.set(clique)))
	}
	return lesson.Step{
		Title:   say.T("potential {1} of {2}", "第 {1} 个势函数，共 {2} 个", say.N(i), say.N(len(g.maximalCliques()))),
		Cells:   ws.Cells{N: table.Rows, At: func(k int) ws.ID { return n.id("psiC", about(n.row(clique, k)...).at(i)) }},
		Figures: figures(table, g.drawClique(clique).Graph), More: n.factorTables(n.factorsIn(i - 1)), Says: say.Sentences(says, g.invented()),
	}
}

// weightsTable lists the assignments of the free variables with their weights, and with their probabilities if Z is known by then.
func (g *model) weightsTable(row int, normalised bool) lesson.Table {
	head := []say.Text{say.S("Π Ψ")}
	if normalised {
		head = append(head, say.S("P"))
	}
	table := g.assignmentTable(g.free, head, func(row []term) []lesson.Entry {
		line := []lesson.Entry{lesson.Value(g.unnorm(assigning(g.given, row)))}
		if normalised && len(row) > 0 {
			line = append(line, lesson.Value(g.probability(row, nil)), lesson.Entry{Cell: g.probability(row, nil), Bar: 1})
		}
		return line
	})
	if table.Row = row; normalised && len(g.free) > 0 {
		table.Foot = append(slices.Repeat([]lesson.Entry{lesson.Label(" ")}, len(g.free)-1), lesson.Label("Z"), lesson.Value(g.plain("Z")))
	}
	return table
}

func (g *model) productStep(v lesson.View) lesson.Step {
	n := g.numbers()
	count := int(n.m.Count(n.free))
	y, cliques := assigning(n.given, n.row(n.free, v.Among(count))), g.maximalCliques()
	return lesson.Step{
		Title: say.T("multiply", "相乘"),
		Cells: ws.Cells{
			N: count, At: func(k int) ws.ID { return n.unnorm(assigning(n.given, n.row(n.free, k))) },
			Locate: locating("unnorm", func(id ws.ID) int { return n.m.Index(n.free, n.assignmentOf(id)) }),
		},
		Via: ws.Over(ws.OpProduct, len(cliques), func(k int) ws.Expr {
			return ws.Ref(n.id("psiC", about(termsAt(cliques[k], y)...).at(k+1)), ws.Edge)
		}),
		Figures: figures(n.weightsTable(v.Among(count), false)), More: figures(g.drawMoral(0).showing(y).Graph),
		Says: say.T("For each of the {1} assignments, look up one entry in each potential and multiply. That is its unnormalised probability.",
			"对 {1} 种取值组合中的每一种，从每个势函数里查出一项再相乘，就得到它的非规范化概率。", say.N(count)),
	}
}

func (g *model) normaliserStep(v lesson.View) lesson.Step {
	n := g.numbers()
	says := say.T("The weights add up to Z = {1}. This sum is the hard part of an undirected model: it has a term for every assignment, so each new variable multiplies its length.",
		"所有权重之和就是规范化因子 Z = {1}。这个和是无向图模型的难点：每种取值组合占一项，每多一个变量，项数就成倍增加。", v.Val(n.plain("Z")))
	if g.dag != nil {
		says = say.T("The weights add up to Z = {1}. A directed model's tables are probabilities already, so Z is the probability of what is given, and 1 if nothing is.",
			"所有权重之和是 Z = {1}。有向模型的表本来就是概率，所以 Z 就是给定观测的概率；没有观测时为 1。", v.Val(n.plain("Z")))
	}
	return lesson.Step{Title: say.T("add up Z", "求和得 Z"), Cells: ws.Listed(n.plain("Z")), Figures: figures(n.weightsTable(0, false)), Says: says}
}

func (g *model) probabilityStep(v lesson.View) lesson.Step {
	n := g.numbers()
	best := termsAt(n.free, n.best())
	step := lesson.Step{Title: say.T("divide by Z", "除以 Z"), Figures: figures(n.weightsTable(n.m.Index(n.free, n.best()), true)), More: figures(g.drawMoral(0).showing(n.best()).Graph)}
	if step.Says = say.T("Dividing by Z turns weights into probabilities.", "除以 Z，权重就成了概率。"); len(best) > 0 {
		step.Cells = ws.Listed(n.probability(best, nil))
		step.Says = say.Sentences(step.Says, say.T("The likeliest assignment is {1}, with {2}.", "最可能的取值组合是 {1}，概率为 {2}。", v.Val(n.plain("path")), v.Val(step.Cells.At(0))))
	}
	return step
}

// chainStep is the same for every graph: it leads on to the lessons on the linear chain.
func (g *model) chainStep(lesson.View) lesson.Step {
	const length = 5
	chain := lesson.Graph{Work: g.file.Work, Key: map[lesson.Mark]say.Text{lesson.Subject: say.T("one maximal clique", "一个最大团")}}
	for i := range length {
		chain.Nodes = append(chain.Nodes, lesson.Node{Name: "Y" + strconv.Itoa(i+1), Col: i})
		if i > 0 {
			chain.Edges = append(chain.Edges, lesson.Edge{From: i - 1, To: i})
		}
	}
	chain.Nodes[1].Mark, chain.Nodes[2].Mark, chain.Edges[1].Tone = lesson.Subject, lesson.Subject, lesson.Lit
	return lesson.Step{
		Title:   say.T("on to the chain", "走向线性链"),
		Figures: figures(chain, lesson.Rule{"P(y|x) = Πᵢ Ψᵢ(yᵢ₋₁,yᵢ|x) / Z(x)", "Ψᵢ(yᵢ₋₁,yᵢ|x) = Mᵢ(yᵢ₋₁,yᵢ|x) = exp Σₖ wₖ fₖ(yᵢ₋₁,yᵢ,x,i)"}),
		Says: say.T("In a chain no three nodes are all joined, so its maximal cliques are its edges: one potential for each pair of neighbours. Let each depend on the observations x, write it as exp of weighted features, and you have the linear-chain CRF. Its lessons begin with \"crfx 11.1\".",
			"链上没有两两相连的三个结点，所以它的最大团就是它的各条边：每对相邻结点一个势函数。让势函数依赖于观测 x，并写成特征加权和的指数，就得到线性链条件随机场。请接着看 “crfx 11.1”。"),
	}
}
