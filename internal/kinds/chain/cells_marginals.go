package chain

import (
	"slices"
	"sync"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// addMarginals adds P, which names the probability of a label, a step or a whole path.
func (c *Chain) addMarginals() {
	overZ := func(factors ...ws.Expr) ws.Expr {
		numerator := factors[0]
		if len(factors) > 1 {
			numerator = ws.Apply(ws.OpProduct, factors...)
		}
		return ws.Apply(ws.OpQuotient, numerator, ws.Ref(ws.Named("Z"), ws.Normaliser))
	}
	alpha := func(i, y int) ws.Expr { return ws.Ref(c.Node("alpha", i, y), ws.Previous) }
	beta := func(i, y int) ws.Expr { return ws.Ref(c.Node("beta", i, y), ws.Following) }
	evaluated := func(e ws.Expr) ws.Value { return ws.Eval(e, c.Sheet.Value) }

	c.AddNodes(Nodes{
		Name: "P", First: 1, Last: c.N, Vector: say.T("the labels' probabilities", "各标记的概率"),
		Derive: func(i, y int) ws.Expr { return overZ(alpha(i, y), beta(i, y)) },
		Value: func(i, y int) ws.Value {
			if c.Symbols != nil {
				return nil
			}
			return ws.Number{Wide: c.Posterior.Node(i, y)}
		},
		About: func(i, y int) say.Text {
			return say.T("the probability of label {1} at position {2}", "位置 {2} 取标记 {1} 的概率", c.Name(y), say.N(i))
		},
	})
	node := c.Sheet.Families["P"]

	deriveStep := func(i, a, b int) ws.Expr { return overZ(alpha(i-1, a), c.edge(Weights, i, a, b), beta(i, b)) }
	step := c.StepFamily(Steps{
		Name: "P", Derive: deriveStep, About: c.AboutStep(say.T("the probability", "概率")),
		Value: func(i, a, b int) ws.Value {
			if c.Symbols != nil || c.IsPadding(i, a, b) {
				return evaluated(deriveStep(i, a, b))
			}
			return ws.Number{Wide: c.Posterior.Edge(i, a, b)}
		},
	})

	derivePath := func(path []int) ws.Expr { return overZ(ws.Ref(c.OnPath("unnorm", path), ws.Edge)) }
	path := c.PathFamily("P", say.T("this path's probability, P(y|x)", "这条路径的条件概率 P(y|x)"),
		func(path []int) ws.Value {
			if c.Symbols != nil {
				return evaluated(derivePath(path))
			}
			return ws.Number{Wide: c.Posterior.Prob(path)}
		}, derivePath)

	of := func(id ws.ID) ws.Untyped {
		switch {
		case id.Pos == ws.NoPos:
			return path
		case len(id.List()) == 2:
			return step
		}
		return node
	}
	value := func(id ws.ID) ws.Value { return of(id).Value(id) }
	if c.Symbols != nil {
		value = c.remembered(value)
	}
	c.Sheet.Families["P"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if err := c.readConditions(&t); err != nil {
				return ws.ID{}, err
			}
			switch {
			case t.Pos == ws.NoPos:
				return path.Resolve(t)
			case len(c.args(t, len(t.Args))) == 2:
				return step.Resolve(t)
			}
			return node.Resolve(t)
		},
		Value:  value,
		Derive: func(id ws.ID) ws.Expr { return of(id).Derive(id) },
		About:  func(id ws.ID) say.Text { return of(id).About(id) },
		Shown:  showProbability,
	}
}

// readConditions finds the position in P(y₂=1|x) and P(y₁=1,y₂=2|x), and refuses conditions on labels.
func (c *Chain) readConditions(t *ws.Typed) error {
	for _, given := range t.Given {
		if _, isLabel := keyedPosition(given); isLabel {
			return say.Fail("a probability here is conditional on x alone", "这里的概率只以 x 为条件")
		}
	}
	slices.SortStableFunc(t.Args, func(a, b ws.Arg) int {
		i, keyedA := keyedPosition(a)
		if j, keyedB := keyedPosition(b); keyedA && keyedB {
			return i - j
		}
		return 0
	})
	if last := len(t.Args) - 1; t.Pos == ws.NoPos && (last == 0 || last == 1) {
		if i, keyed := keyedPosition(t.Args[last]); keyed {
			t.Pos = i
		}
	}
	return nil
}

// showProbability writes a marginal as the book does.
func showProbability(id ws.ID) string {
	labels := id.List()
	if id.Pos == ws.NoPos || len(labels) == 0 {
		return id.Spelled("P")
	}
	shown := "y" + say.Sub(id.Pos) + "=" + ws.Quote(labels[len(labels)-1])
	if len(labels) == 2 {
		shown = "y" + say.Sub(id.Pos-1) + "=" + ws.Quote(labels[0]) + "," + shown
	}
	return "P(" + shown + "|x)"
}

// AddMarginalPath adds, under a name, the path that takes each position's likeliest label, and returns what finds it.
func (c *Chain) AddMarginalPath(name string, about func(ws.ID) say.Text) func() []int {
	path := sync.OnceValue(c.Posterior.MarginalPath)
	names := sync.OnceValue(func() []string { return c.Names(path()) })
	c.Sheet.Families[name] = ws.Untyped{
		Resolve: WholeOrAt(name, c.N),
		Value: func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return ws.Path{Labels: names()}
			}
			return ws.Choice{Tied: c.Names(c.Posterior.Likeliest(id.Pos))}
		},
		Derive: func(id ws.ID) ws.Expr {
			if id.Pos == ws.NoPos {
				return ws.Over(ws.OpList, c.N, func(k int) ws.Expr { return ws.Ref(ws.At(name, k+1), ws.NoRole) })
			}
			return ws.OverLabels(ws.OpArgmax, c.Labels.All, func(y int) ws.Expr { return ws.Ref(c.Node("P", id.Pos, y), ws.Emission) })
		},
		About: about,
	}
	return path
}
