package graph

import (
	"slices"
	"strings"
	"sync"

	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// test asks whether the variables a are independent of b given c, and given all that the file observes.
type test struct{ a, b, c []int }

func (t test) cell() cell {
	if len(t.a) == 1 && len(t.b) == 1 {
		return cell{pos: ws.NoPos, args: terms([]int{t.a[0], t.b[0]}, nil), given: terms(t.c, nil)}
	}
	return cell{ws.NoPos, terms(t.a, nil), terms(t.b, nil), terms(t.c, nil)}
}

func testOf(c cell) test {
	if len(c.lead) == 0 {
		c.lead, c.args = c.args[:1], c.args[1:]
	}
	return test{sorted(variablesOf(c.lead)), sorted(variablesOf(c.args)), sorted(variablesOf(c.given))}
}

// checkTest is the check of a name that holds a test.
func (g *model) checkTest(c *cell) error {
	if c.pos != ws.NoPos || !lacksValues(c.lead, c.args, c.given) || len(c.args) == 0 || (len(c.lead) == 0 && len(c.args) != 2) {
		return say.Fail("write two variables, then | and those that are given, with no values: A,C|B,D. To test two sets, put ; between them.",
			"请写两个变量，再写 | 和给定的变量，都不带取值：A,C|B,D。检验两组变量时，用 ; 把两组分开。")
	}
	*c = testOf(*c).cell()
	return nil
}

// open returns the test without the variables that the file observes, which depend on nothing.
func (g *model) open(t test) test {
	observed := g.observed
	return test{except(t.a, observed), except(t.b, observed), except(t.c, observed)}
}

// route returns a path by which a test fails, or nil if it holds.
func (g *model) route(t test) []int {
	t, given := g.open(t), sorted(t.c, g.observed)
	if g.dag != nil {
		return g.dag.Path(t.a, t.b, given)
	}
	return g.undirected.Path(t.a, t.b, given)
}

// claim writes a test as A ⊥ C | B, D.
func (g *model) claim(t test) say.Text {
	side := func(variables []int) string {
		if len(variables) == 1 {
			return g.name(variables[0])
		}
		return g.set(variables)
	}
	text := side(t.a) + " ⊥ " + side(t.b)
	if given := sorted(t.c, g.observed); len(given) > 0 {
		text += " | " + strings.Join(g.names(given), ", ")
	}
	return say.S(text)
}

func (g *model) trail(path []int) say.Text { return say.S(strings.Join(g.names(path), " – ")) }

func (g *model) sets(sets [][]int) ws.Phrase {
	parts := make([]string, len(sets))
	for k, set := range sets {
		parts[k] = g.set(set)
	}
	if len(sets) == 0 {
		return ws.Phrase{Plain: "none", Shown: say.T("none", "无")}
	}
	phrase := ws.Phrase{Plain: strings.Join(parts, " ")}
	const room = 140 // bytes: about two lines
	if shown := max(1, room*len(parts)/len(phrase.Plain)); shown < len(parts)-1 {
		phrase.Shown = say.T("{1} and {2} more", "{1} 等，另有 {2} 个", say.S(strings.Join(parts[:shown], " ")), say.N(len(parts)-shown))
	}
	return phrase
}

// found is the derivation of a value that a method finds from some cells.
func found(method string, value ws.Value, from ...ws.ID) ws.Expr {
	return ws.Expr{Op: ws.OpSolved, Method: method, Value: value, N: len(from), Arg: func(k int) ws.Expr { return ws.Ref(from[k], ws.NoRole) }}
}

func (g *model) addStructure() {
	g.addBlankets()
	g.addCliques()
	g.add(family{
		name: "independent", check: g.checkTest,
		derive: func(c cell) ws.Expr {
			answer, reason := say.T("yes", "是"), say.T("every path is blocked", "所有路径都被阻断")
			if path := g.route(testOf(c)); path != nil {
				answer, reason = say.T("no", "否"), say.T("the path {1} is open", "路径 {1} 是通的", g.trail(path))
			}
			e := ws.Apply(ws.OpSolved, ws.Expr{Op: ws.OpConst, Value: ws.Phrase{Plain: reason.EN, Shown: reason}})
			e.Value = ws.Phrase{Plain: answer.EN, Shown: answer}
			return e
		},
		about: func(c cell) say.Text {
			return say.T("whether the graph promises {1}, yes or no", "图是否保证 {1}（是或否）", g.claim(testOf(c)))
		},
	})
	g.addGap()
}

func (g *model) addBlankets() {
	addSet := func(name string, members func(v int) []int, en, zh string, parts ...string) {
		value := func(c cell) ws.Value { return g.sets([][]int{members(c.last().v)}) }
		f := family{
			name: name, check: g.oneVariable(name), value: value,
			about: func(c cell) say.Text { return say.T(en, zh, g.say(c.last().v)) },
		}
		if parts != nil {
			f.derive = func(c cell) ws.Expr {
				var from []ws.ID
				for _, part := range parts {
					from = append(from, g.id(part, c))
				}
				return found("union", value(c), from...)
			}
		}
		g.add(f)
	}
	if g.dag == nil {
		addSet("blanket", g.undirected.Neighbours, "the Markov blanket of {1}", "{1} 的马尔可夫毯")
		return
	}
	addSet("parents", g.dag.Parents, "the nodes with an arrow to {1}", "有箭头指向 {1} 的结点")
	addSet("children", g.dag.Children, "the nodes with an arrow from {1}", "{1} 的箭头所指向的结点")
	addSet("coparents", g.dag.Coparents, "the other parents of {1}'s children", "{1} 的子结点的其他父结点")
	addSet("blanket", g.dag.Blanket, "the Markov blanket of {1}", "{1} 的马尔可夫毯", "parents", "children", "coparents")
	g.add(family{
		name: "marriages", check: g.nothingMore("marriages"),
		value: func(cell) ws.Value {
			var pairs [][]int
			for _, m := range g.marriages() {
				pairs = append(pairs, []int{m.A, m.B})
			}
			return g.sets(pairs)
		},
		about: func(cell) say.Text {
			return say.T("the edges that moralisation adds", "道德化时添加的边")
		},
	})
}

func (g *model) marriages() []graph.Marriage { return g.dag.Marriages(upTo(g.m.Len())) }

func (g *model) addCliques() {
	addList := func(name string, list func() ([][]int, error), phrase say.Text) {
		g.add(family{
			name: name, about: func(cell) say.Text { return phrase },
			check: all(g.nothingMore(name), func(*cell) error {
				if _, err := list(); err != nil {
					return say.Fail("this graph is so densely connected that its cliques are too many to list", "这个图连接太密，团的数量太多，无法一一列出")
				}
				return nil
			}),
			value: func(cell) ws.Value {
				cliques, _ := list()
				return g.sets(cliques)
			},
		})
	}
	addList("cliques", g.cliques, say.T("the maximal cliques", "全部最大团"))
	addList("allcliques", sync.OnceValues(g.undirected.Cliques), say.T("the cliques of two or more nodes", "至少含两个结点的团"))
	g.add(family{
		name: "psiC", stem: "ΨC",
		check: func(c *cell) error {
			cliques, _ := g.cliques()
			if c.args = inOrder(c.args); !c.simple(true) || c.pos < 1 || c.pos > len(cliques) || !hasValues(c.args) || !slices.Equal(variablesOf(c.args), cliques[c.pos-1]) {
				return say.Fail("it takes the number of a maximal clique, then a value for each of its variables", "它要带最大团的序号，以及团中每个变量的取值")
			}
			return nil
		},
		derive: func(c cell) ws.Expr { return times(g.weigh(g.factorsIn(c.pos-1), assigning(g.given, c.args))...) },
		about: func(c cell) say.Text {
			return say.T("the potential of the maximal clique {1}", "最大团 {1} 上的势函数", say.S(g.set(variablesOf(c.args))))
		},
	})
}

// factorsIn returns the factors that go into a maximal clique's potential: those that fit no earlier one.
func (g *model) factorsIn(clique int) (factors []int) {
	cliques, _ := g.cliques()
	for k, f := range g.factors {
		if slices.IndexFunc(cliques, func(c []int) bool { return len(except(f.Over, c)) == 0 }) == clique {
			factors = append(factors, k)
		}
	}
	return factors
}

// dependence is the library's verdict on a test, by the numbers.
type dependence struct {
	gap float64
	at  graph.Assignment
	err error
}

func (g *model) dependence(t test) dependence {
	key := g.id("gap", t.cell()).Args
	known, ok := g.dependences.Load(key)
	if !ok {
		var d dependence
		d.gap, d.at, d.err = g.m.Dependence(t.a, t.b, t.c)
		known, _ = g.dependences.LoadOrStore(key, d)
	}
	return known.(dependence)
}

// apart is P(a|c) × P(b|c) at y: what P(a,b|c) would be if the test held.
func (g *model) apart(t test, y graph.Assignment) ws.Expr {
	given := termsAt(t.c, y)
	return ws.Apply(ws.OpProduct, ws.Ref(g.probability(termsAt(t.a, y), given), ws.Previous), ws.Ref(g.probability(termsAt(t.b, y), given), ws.Following))
}

func (g *model) together(t test, y graph.Assignment) ws.ID {
	return g.probability(termsAt(sorted(t.a, t.b), y), termsAt(t.c, y))
}

func (g *model) addGap() {
	g.add(family{
		name: "gap",
		check: all(g.checkTest, func(c *cell) error {
			t := g.open(testOf(*c))
			if len(t.a) == 0 || len(t.b) == 0 {
				return say.Fail("one side is all given, so there is nothing to compare", "有一边的变量都已给定，没有可比较的内容")
			}
			*c = t.cell()
			return tooLarge(g.dependence(t).err)
		}, g.exactly),
		value: func(c cell) ws.Value { return ws.Float(g.dependence(testOf(c)).gap) },
		derive: func(c cell) ws.Expr {
			t := testOf(c)
			y := g.dependence(t).at
			return ws.Apply(ws.OpDifference, ws.Ref(g.together(t, y), ws.Edge), g.apart(t, y))
		},
		about: func(c cell) say.Text {
			return say.T("the most by which the joint probability exceeds the product, over all values; 0 exactly if {1}",
				"在所有取值中，联合概率超出乘积的最大幅度；它为 0 当且仅当 {1}", g.claim(testOf(c)))
		},
	})
}
