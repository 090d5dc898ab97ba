package graph

import (
	"math"
	"slices"
	"strings"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// The damping that a lesson tries when the file has none, and the most that may be asked for.
const (
	someDamping = 0.5
	mostDamping = 0.95
)

// choices are the inputs that are kept under the key "set".
type choices struct {
	node, root int
	asked      *test // nil if the lesson is to pick a test
	damping    float64
	seed       int
	seedCell   ws.Untyped
	otherChain bool // whether Gibbs sampling starts elsewhere, with other random numbers
}

func (g *model) readChoices() {
	g.choices = choices{node: g.tellingNode(), root: g.naturalRoot()}
	g.seed, g.seedCell = g.file.Seed()
	if node := g.file.Setting("node"); node.Exists() {
		g.node = node.Among(g.variables)
	}
	if node := g.file.Setting("root"); node.Exists() {
		g.root = node.Among(g.variables)
	}
	if node := g.file.Setting("damping"); node.Exists() {
		if g.damping = node.Number().Float64(); g.damping < 0 || g.damping > mostDamping {
			node.Fail("damping lies between 0 and {1}", "阻尼系数必须在 0 与 {1} 之间", say.S(crf.Float(mostDamping).String()))
		}
	}
	if node := g.file.Setting("test"); node.Exists() {
		asked, err := g.parseTest(node.Text())
		node.Refuse(err)
		if asked = g.open(asked); len(asked.a) > 0 && len(asked.b) > 0 {
			g.asked = &asked
		} else { // "given" may have changed since
			node.Notice("one side of this test is all given, so the lessons choose another", "这个检验有一边的变量都已给定，各课将另选一个检验")
		}
	}
}

// tellingNode returns a node whose blanket has most to show: something outside it, and in a directed model a co-parent.
func (g *model) tellingNode() (best int) {
	most := -1
	for _, v := range g.free {
		merit := min(len(g.undirected.Neighbours(v)), 3)
		if len(g.undirected.Neighbours(v)) < g.m.Len()-1 {
			merit += 8
		}
		if g.dag != nil && len(g.dag.Coparents(v)) > 0 {
			merit += 4
		}
		if merit > most {
			best, most = v, merit
		}
	}
	return best
}

// naturalRoot returns the last variable of a chain, so that messages go forward first, and otherwise the best connected.
func (g *model) naturalRoot() int {
	if g.isChain() {
		return g.m.Len() - 1
	}
	return slices.MaxFunc(upTo(g.m.Len()), func(u, v int) int { return len(g.undirected.Neighbours(u)) - len(g.undirected.Neighbours(v)) })
}

// isChain reports whether the edges join each variable to the next, and no others.
func (g *model) isChain() bool {
	edges := g.undirected.Edges()
	return len(edges) > 0 && len(edges) == g.m.Len()-1 && !slices.ContainsFunc(edges, func(e [2]int) bool { return e[1] != e[0]+1 })
}

func (g *model) inputs() ws.Cells {
	ids := []ws.ID{ws.Named("given"), ws.Named("node")}
	if len(g.free) > 1 {
		ids = append(ids, ws.Named("test"))
	}
	if !g.bare() {
		ids = append(ids, ws.Named("root"), ws.Named("damping"), ws.Named("seed"))
	}
	return g.allEntries().Then(ws.Listed(ids...))
}

func (g *model) addChoice(name string, phrase say.Text, value func() ws.Value, input func() *ws.Input) {
	g.add(family{
		name: name, check: g.nothingMore(name),
		value: func(cell) ws.Value { return value() },
		about: func(cell) say.Text { return phrase },
		input: func(cell) *ws.Input { return input() },
	})
}

func (g *model) addChoices() {
	g.addNodeChoice("node", g.node, say.T("the chosen node", "选定的结点"))
	g.addNodeChoice("root", g.root, say.T("the node at which a tree's messages are gathered", "树上汇集消息的根结点"))
	g.addChoice("damping", say.T("the share of its old value that a message keeps in each round", "阻尼系数：每一轮中消息保留旧值的比例"),
		func() ws.Value { return ws.Float(g.damping) },
		func() *ws.Input {
			input := g.file.NumberInput(crf.Float(g.damping), 0.1, 0, "set", "damping")
			input.Nudge = func(direction int) string {
				return crf.Float(min(max(math.Round(g.damping*10)+float64(direction), 0), 9) / 10).String()
			}
			return input
		})
	g.sheet.Families["seed"] = g.seedCell
	g.addChoice("given", say.T("what is observed", "已观测到的取值"),
		func() ws.Value { return ws.Phrase{Plain: "{" + g.spell(termsAt(g.observed, g.given)) + "}"} }, g.givenInput)
	if len(g.free) > 1 {
		g.addChoice("test", say.T("the independence to test", "要检验的独立性"),
			func() ws.Value { return ws.Phrase{Plain: g.typed(g.chosenTest()), Shown: g.claim(g.chosenTest())} }, g.testInput)
	}
}

func (g *model) addNodeChoice(name string, v int, phrase say.Text) {
	g.addChoice(name, phrase, func() ws.Value { return ws.Phrase{Plain: g.name(v)} }, func() *ws.Input {
		return &ws.Input{
			Text: g.name(v), Keys: []string{"set", name}, Line: g.file.At("set", name).Line(), Passing: true,
			Nudge: func(direction int) string { return g.name((v + direction + g.m.Len()) % g.m.Len()) },
			Write: func(typed string) (string, error) {
				chosen, err := g.variables.Find(strings.TrimSpace(typed))
				return modelfile.Scalar(g.name(chosen)), err
			},
		}
	})
}

func (g *model) givenInput() *ws.Input {
	return &ws.Input{
		Text: g.spell(termsAt(g.observed, g.given)), Keys: []string{"given"}, Line: g.file.At("given").Line(),
		Write: func(typed string) (string, error) {
			c, err := g.takeText(strings.Trim(typed, "{} "))
			if err != nil {
				return "", err
			}
			if !c.simple(false) || !hasValues(c.args) {
				return "", say.Fail("give each observed variable a value, as in {1}", "请给每个观测变量一个取值，如 {1}", g.said(term{0, 0}))
			}
			var items []string
			for _, t := range c.args {
				items = append(items, modelfile.Scalar(g.name(t.v))+": "+modelfile.Scalar(g.values[t.v].All[t.value]))
			}
			return "{" + strings.Join(items, ", ") + "}", nil
		},
	}
}

// cycled returns what is observed after a click on v, which goes through its values and back to none.
func (g *model) cycled(v int) string {
	y := slices.Clone(g.given)
	if y[v]++; y[v] == g.m.Size(v) {
		y[v] = graph.Free
	}
	return "{" + g.spell(slices.DeleteFunc(termsAt(sorted(g.observed, []int{v}), y), func(t term) bool { return t.value == graph.Free })) + "}"
}
