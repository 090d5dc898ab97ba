package graph

import (
	"slices"
	"sync"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// strangers returns the free variables that no edge joins to v.
func (g *model) strangers(v int) []int { return except(g.free, g.undirected.Neighbours(v), []int{v}) }

// markovLesson states the three Markov properties of the undirected graph, and checks an instance of each.
func (g *model) markovLesson() lesson.Lesson {
	l := lesson.Lesson{Name: "markov", Title: say.T("Markov", "马尔可夫性")}
	candidates := g.free
	if slices.Contains(g.free, g.node) {
		candidates = append([]int{g.node}, g.free...)
	}
	at := slices.IndexFunc(candidates, func(v int) bool { return len(g.strangers(v)) > 0 })
	if at < 0 {
		l.Runs = []lesson.Run{lesson.Once(func(lesson.View) lesson.Step {
			return lesson.Step{Title: say.T("a complete graph", "完全图"), Figures: figures(g.drawMoral(0).Graph), Says: say.T(
				"Every two free nodes are joined, so the Markov properties claim nothing: any distribution fits this graph.", "任意两个自由结点之间都有边，马尔可夫性没有作出任何断言：任何分布都符合这个图。")}
		})}
		return l
	}
	v := candidates[at]
	far := g.strangers(v)
	pairwise := test{[]int{v}, far[len(far)-1:], except(g.free, []int{v}, far[len(far)-1:])}
	local := test{[]int{v}, far, except(g.free, []int{v}, far)}
	for k, p := range []struct {
		test        func() test
		title, says say.Text
		rule        string
		parts       [3]string // what the rule calls the two sides and what is given
	}{
		{func() test { return pairwise }, say.T("pairwise", "成对马尔可夫性"), say.T(
			"The pairwise Markov property: two nodes u and v with no edge between them are independent, given all the other nodes O.",
			"成对马尔可夫性：没有边相连的两个结点 u 和 v，在给定其余所有结点 O 时条件独立。"), "P(Yu,Yv|YO) = P(Yu|YO) P(Yv|YO)", [3]string{"u", "v", "O"}},
		{func() test { return local }, say.T("local", "局部马尔可夫性"), say.T(
			"The local Markov property: given its neighbours W, a node v is independent of all the other nodes O.",
			"局部马尔可夫性：给定结点 v 的所有邻居 W，v 与其余结点 O 条件独立。"), "P(Yv,YO|YW) = P(Yv|YW) P(YO|YW)", [3]string{"v", "O", "W"}},
		{sync.OnceValue(func() test { return g.widestCut(local) }), say.T("global", "全局马尔可夫性"), say.T(
			"The global Markov property: if a set C lies across every path between the sets A and B, they are independent given C.",
			"全局马尔可夫性：若结点集 C 把结点集 A 和 B 分开，则给定 C 时 A 与 B 条件独立。"), "P(YA,YB|YC) = P(YA|YC) P(YB|YC)", [3]string{"A", "B", "C"}},
	} {
		picture := func() lesson.Graph { return g.drawTest(g.drawMoral(0).choosing("node", g.name), p.test()) }
		l.Runs = append(l.Runs, lesson.Once(func(lesson.View) lesson.Step {
			var same say.Text
			if k > 0 && g.claim(p.test()) == g.claim(pairwise) {
				same = say.T("In so small a graph, that is the pairwise statement again.", "图太小，所以它与成对马尔可夫性说的是同一件事。")
			}
			return lesson.Step{
				Title: p.title, Knob: ws.Named("node"), Figures: figures(picture(), lesson.Rule{p.rule}), More: figures(g.partsTable(p.parts, p.test())),
				Says: say.Sentences(p.says, say.T("Here: {1}.", "这里就是 {1}。", g.claim(p.test())), same),
			}
		}))
		l.Runs = append(l.Runs, g.checked(lesson.Once(func(view lesson.View) lesson.Step {
			step := g.confirm(p.test(), picture(), view)
			step.Title, step.Knob = say.T("{1}, by the numbers", "{1}：数值验证", p.title), ws.Named("node")
			return step
		}))...)
	}
	l.Runs = append(l.Runs, lesson.Once(g.equivalence))
	return l
}

// partsTable says which nodes stand for the letters of a rule.
func (g *model) partsTable(letters [3]string, t test) lesson.Table {
	sets := [3][]int{t.a, t.b, sorted(t.c, g.observed)}
	return lesson.Table{Head: []say.Text{say.T("in the rule", "公式中的"), say.T("here", "这里是")}, Rows: len(sets), At: func(k int) []lesson.Entry {
		return []lesson.Entry{lesson.Label(letters[k]), lesson.Label(g.set(sets[k]))}
	}}
}

// widestCut returns a separation of the undirected graph with as much as possible on its smaller side, or the fallback.
func (g *model) widestCut(fallback test) test {
	best, observed := fallback, g.observed
	merit := func(t test) int { return 2*wholeUpTo*min(len(t.a), len(t.b)) - len(t.c) }
	for _, u := range g.free {
		for _, v := range g.strangers(u) {
			// The nodes next to v's side of u's neighbours are a smallest part of them that will do.
			near := g.undirected.Neighbours(u)
			side := g.undirected.Around(v, slices.Concat(near, observed), g.m.Len())
			cut := slices.DeleteFunc(except(near, observed), func(w int) bool {
				return !slices.ContainsFunc(side, func(s int) bool { return g.undirected.Adjacent(s, w) })
			})
			if t := (test{except(g.free, side, cut), sorted(side), cut}); merit(t) > merit(best) || (merit(t) == merit(best) && slices.Equal(best.a, fallback.a) && !slices.Equal(t.b, fallback.a)) {
				best = t
			}
		}
	}
	return best
}

func (g *model) equivalence(lesson.View) lesson.Step {
	step := lesson.Step{
		Title: say.T("all three are one", "三者等价"), Figures: figures(g.drawMoral(0).Graph),
		Says: say.T("The global property gives the local one, and that the pairwise one. If no assignment has probability 0, the pairwise one gives back the global. A distribution with these properties is a Markov random field.",
			"全局马尔可夫性蕴含局部的，局部的蕴含成对的；若所有取值组合的概率都大于 0，成对的又蕴含全局的。满足这些性质的联合分布称为概率无向图模型，或马尔可夫随机场。"),
	}
	if g.hasZeros {
		step.Note = say.T("This model has zeros. It still has all three properties, as any product of factors on cliques does.", "这个模型里有 0。不过三条性质仍然成立，因为团上因子的乘积总是满足它们。")
	}
	return step
}
