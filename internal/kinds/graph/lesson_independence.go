package graph

import (
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// independenceLesson decides the chosen test from the graph, checks it, and then changes one thing.
func (g *model) independenceLesson() lesson.Lesson {
	chosen := sync.OnceValue(g.chosenTest)
	changed := sync.OnceValues(func() (test, int) { return g.contrast(chosen()) })
	of := func(build func(test) lesson.Step) lesson.Run {
		return lesson.Once(func(lesson.View) lesson.Step { return build(chosen()) })
	}
	runs := []lesson.Run{of(g.question)}
	if g.dag != nil {
		runs = append(runs, of(g.ancestorsStep), of(g.moraliseStep))
	}
	runs = append(runs, of(g.verdict))
	runs = append(runs, g.checked(lesson.Once(func(v lesson.View) lesson.Step { return g.confirm(chosen(), g.drawVerdict(chosen()), v) }))...)
	if len(except(g.free, chosen().a, chosen().b)) > 0 {
		runs = append(runs, lesson.Once(func(lesson.View) lesson.Step { return g.contrastStep(changed()) }))
		runs = append(runs, g.checked(lesson.Once(func(v lesson.View) lesson.Step {
			other, _ := changed()
			return g.confirm(other, g.drawVerdict(other), v)
		}))...)
	}
	amend(runs, func(step *lesson.Step) {
		if step.Knob = ws.Named("test"); step.More == nil {
			step.More = g.meaning(chosen())
		}
	})
	return lesson.Lesson{Name: "independence", Title: say.T("Independence", "独立性"), Runs: runs}
}

// meaning shows what a test claims of the probabilities.
func (g *model) meaning(t test) []lesson.Figure {
	return figures(lesson.Rule{"U ⊥ V | W :   P(U,V|W) = P(U|W) P(V|W)"}, g.partsTable([3]string{"U", "V", "W"}, t))
}

// contrast gives or withdraws one node, if possible one that turns the answer round. Giving is tried first.
func (g *model) contrast(t test) (test, int) {
	others := append(except(g.free, t.a, t.b, t.c), t.c...)
	holds := g.route(t) == nil
	v := others[max(0, slices.IndexFunc(others, func(v int) bool { return (g.route(t.toggled(v)) == nil) != holds }))]
	return t.toggled(v), v
}

func (g *model) drawTest(d *drawing, t test) lesson.Graph {
	return d.mark(lesson.Observed, givenKey, t.c...).mark(lesson.Subject, say.T("one side", "一方"), t.a...).mark(lesson.Object, say.T("the other", "另一方"), t.b...).Graph
}

// drawAsking returns the graph, with clicks that change the test.
func (g *model) drawAsking(t test) *drawing {
	return g.draw(0).choosing("test", func(v int) string { return g.typed(t.clicked(v)) })
}

func (g *model) mentioned(t test) []int { return sorted(t.a, t.b, t.c, g.observed) }

// drawAncestors rubs out what is neither in a test nor an ancestor of something in it.
func (g *model) drawAncestors(t test) (d *drawing, removed []int) {
	removed = except(upTo(g.m.Len()), g.dag.Ancestors(g.mentioned(t)))
	return g.drawAsking(t).mark(lesson.Removed, say.T("removed", "已去掉"), removed...).edges(func(edge *lesson.Edge, u, v int) {
		if slices.Contains(removed, u) || slices.Contains(removed, v) {
			edge.Tone = lesson.Dropped
		}
	}), removed
}

func (g *model) drawAncestral(t test) *drawing {
	if g.dag == nil {
		return g.drawAsking(t)
	}
	d, _ := g.drawAncestors(t)
	return d.undirect(g.dag.Ancestral(g.mentioned(t)))
}

func (g *model) drawVerdict(t test) lesson.Graph {
	d, path := g.drawAncestral(t), g.route(t)
	for k := 1; k < len(path); k++ {
		d.light(path[k-1], path[k])
	}
	return g.drawTest(d, t)
}

func (g *model) question(t test) lesson.Step {
	asks := say.T("Does {1} tell us nothing about {2}?", "{1} 是否不提供关于 {2} 的任何信息？", g.list(t.a), g.list(t.b))
	if given := sorted(t.c, g.observed); len(given) > 0 {
		asks = say.T("Once we know {3}, does {1} tell us nothing more about {2}?", "已知 {3} 之后，{1} 是否不再提供关于 {2} 的任何信息？", g.list(t.a), g.list(t.b), g.list(given))
	}
	return lesson.Step{
		Title: say.T("the question", "问题"), Cells: ws.Listed(ws.Named("test")), Figures: figures(g.drawTest(g.drawAsking(t), t)),
		Says: say.Sentences(asks, say.T("The graph can answer without any numbers. For another question, click the nodes or edit the test.", "不用任何数值，看图就能回答。想换一个问题，可以点击结点，或修改 test。")),
	}
}

func (g *model) ancestorsStep(t test) lesson.Step {
	d, removed := g.drawAncestors(t)
	outcome := say.T("Here that is every node.", "这里所有结点都要保留。")
	if len(removed) > 0 {
		outcome = say.T("That removes {1}: an effect that nobody observes sums to 1 and tells nothing.", "于是去掉 {1}：没有被观测的结果，求和之后是 1，不提供任何信息。", g.list(removed))
	}
	return lesson.Step{
		Title: say.T("keep the ancestors", "保留祖先"), Figures: figures(g.drawTest(d, t)),
		Says: say.Sentences(say.T("First keep only the nodes in the question and their ancestors: the ancestral graph.", "第一步，只保留问题中的结点和它们的祖先，得到祖先图。"), outcome),
	}
}

func (g *model) moraliseStep(t test) lesson.Step {
	var pairs []string
	for _, m := range g.dag.Marriages(g.dag.Ancestors(g.mentioned(t))) {
		pairs = append(pairs, g.trail([]int{m.A, m.B}).EN)
	}
	outcome := say.T("No child with unmarried parents is left, so no edge is added.", "剩下的结点中，没有哪个的父结点需要连接，所以不添新边。")
	if len(pairs) > 0 {
		outcome = say.T("That adds {1} (dashed).", "于是添上 {1}（虚线）。", say.List(pairs))
	}
	return lesson.Step{
		Title: say.T("moralise", "道德化"), Figures: figures(g.drawTest(g.drawAncestral(t), t)),
		Says: say.Sentences(say.T("Next marry the parents of each child that is left, and drop the arrowheads.", "第二步，把剩下的每个子结点的父结点两两相连，再去掉箭头。"), outcome),
	}
}

// answer says what a search for a path finds.
func (g *model) answer(t test) say.Text {
	if path := g.route(t); path != nil {
		return say.T("The path {1} is open, so the graph does not promise {2}.", "路径 {1} 是通的，所以图不能保证 {2}。", g.trail(path), g.claim(t))
	}
	return say.T("No path is open, so {1} holds, whatever the numbers in the tables.", "没有一条路径是通的，所以无论表中的数是多少，{1} 都成立。", g.claim(t))
}

func (g *model) verdict(t test) lesson.Step {
	return lesson.Step{
		Title: say.T("look for a path", "寻找路径"), Cells: ws.Listed(g.id("independent", t.cell())), Figures: figures(g.drawVerdict(t)),
		Says: say.Sentences(say.T("Look for a path from one side to the other. A given node blocks any path through it.", "寻找从一方到另一方的路径。给定的结点会阻断经过它的路径。"), g.answer(t)),
	}
}

func (g *model) contrastStep(t test, v int) lesson.Step {
	step := g.verdict(t)
	step.More = g.meaning(t)
	step.Title = say.T("without {1}", "不给定 {1}", g.say(v))
	change, given := say.T("Now suppose that {1} is not known.", "现在假设不知道 {1}。", g.say(v)), slices.Contains(t.c, v)
	if given {
		step.Title, change = say.T("with {1} given too", "再给定 {1}", g.say(v)), say.T("Now suppose that {1} is known as well.", "现在假设还知道 {1}。", g.say(v))
	}
	if step.Says = say.Sentences(change, g.answer(t)); given && g.route(t) != nil && g.route(t.toggled(v)) == nil {
		step.Says = say.Sentences(step.Says, say.T("Knowing a common effect ties its causes together: one can explain the other away.", "知道了共同的结果，各个原因就相互关联了：一个原因足以解释结果时，另一个的可能性就变小。"))
	}
	return step
}

// confirm holds the joint probabilities of a test's two sides against the products of their own.
func (g *model) confirm(t test, picture lesson.Graph, v lesson.View) lesson.Step {
	n := g.numbers()
	found, both := n.dependence(t), sorted(t.a, t.b)
	heading := func(otherwise say.Text, variables ...int) say.Text {
		const room = 9
		if names := strings.Join(g.names(variables), ","); ansi.StringWidth(names) <= room {
			return say.S("P(" + names + ")")
		}
		return otherwise
	}
	head := []say.Text{
		heading(say.T("joint", "联合概率"), slices.Concat(t.a, t.b)...),
		heading(say.T("one side", "一方"), t.a...), heading(say.T("the other", "另一方"), t.b...), say.T("product", "乘积"),
	}
	table := n.assignmentTable(both, head, func(row []term) []lesson.Entry {
		y := assigning(found.at, row)
		apart := n.apart(t, y)
		return []lesson.Entry{lesson.Value(n.together(t, y)), lesson.Value(apart.Arg(0).Ref), lesson.Value(apart.Arg(1).Ref), {Expr: apart}}
	})
	if table.Row = n.m.Index(both, found.at); len(t.c) > 0 {
		table.Title = say.T("all given {1}", "均以 {1} 为条件", g.said(termsAt(t.c, found.at)...))
	}
	gap := n.id("gap", t.cell())
	var says say.Text
	switch holds := g.route(t) == nil; {
	case holds && found.gap == 0:
		says = say.T("In every row the joint probability is the product, here and for any other given values. The numbers confirm {1}.",
			"每一行的联合概率都等于乘积，换成别的给定值也一样。数值证实了 {1}。", g.claim(t))
	case holds:
		says = say.T("The graph promises {1}. The gap of {2} is there only because some rows of the tables do not add up to exactly 1.",
			"图保证了 {1}。之所以还有 {2} 的差距，只是因为表中有些行的和不恰好是 1。", g.claim(t), v.Val(gap))
	case found.gap == 0:
		says = say.T("With these very numbers {1} happens to hold. The graph does not promise it: other tables would break it.",
			"在这组数值下，{1} 恰好成立。但图并不保证这一点：换一组表就不成立了。", g.claim(t))
	default:
		says = say.T("The joint probability differs from the product, by as much as {2}. The numbers agree that {1} is false.",
			"联合概率不等于乘积，最多相差 {2}。数值同样表明 {1} 不成立。", g.claim(t), v.Val(gap))
	}
	return lesson.Step{Title: byTheNumbers, Cells: ws.Listed(gap), Figures: figures(table), More: figures(picture), Says: say.Sentences(says, g.invented())}
}
