package chain

import (
	"sync"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// InAlgebra returns the name of delta or best in an algebra. The bare name is the book's
// form for this model; the other form is logdelta or expdelta.
func (c *Chain) InAlgebra(g Algebra, name string) string {
	switch {
	case g.Log == c.Native().Log:
		return name
	case g.Log:
		return "log" + name
	}
	return "exp" + name
}

// candidate is δᵢ₋₁(a) + Wᵢ(a,b), or in weights δᵢ₋₁(a) Mᵢ(a,b).
func (c *Chain) candidate(g Algebra, i, a, b int) ws.Expr {
	if i > c.N {
		return c.stopping(g, c.InAlgebra(g, "delta"), a)
	}
	return ws.Apply(g.Join, ws.Ref(c.Node(c.InAlgebra(g, "delta"), i-1, a), ws.Previous), c.edge(g, i, a, b))
}

// Candidates applies max or argmax to the ways into label b at position i, or with i = n+1 to the ways to stop.
func (c *Chain) Candidates(op ws.Op, g Algebra, i, b int) ws.Expr {
	return ws.OverLabels(op, c.Labels.All, func(a int) ws.Expr { return c.candidate(g, i, a, b) })
}

// addViterbi adds δ, ψ, best and path.
func (c *Chain) addViterbi() {
	for _, g := range []Algebra{Weights, Scores} {
		c.addDelta(g)
	}
	// The name with the prefix of the model's own form is the bare name again.
	own := map[bool]string{true: "exp", false: "log"}[c.Multiplies]
	for _, name := range []string{"delta", "best"} {
		c.Sheet.Families[own+name] = c.Sheet.Families[name]
	}
	c.AddNodes(Nodes{
		Name: "psi", Stem: "ψ", First: 1, Last: c.N, Vector: say.T("the back pointers", "回溯指针"),
		Value: func(i, b int) ws.Value {
			if i == 1 {
				return ws.Choice{Tied: []string{"start"}}
			}
			return ws.Choice{Tied: c.Names(c.Viterbi().Psi(i, b))}
		},
		Derive: func(i, b int) ws.Expr {
			if i == 1 {
				return ws.Expr{}
			}
			return c.Candidates(ws.OpArgmax, c.Native(), i, b)
		},
		About: func(i, b int) say.Text {
			return say.T("where the best path to label {1} at position {2} comes from", "到位置 {2} 标记 {1} 的最优路径来自哪个标记", c.Name(b), say.N(i))
		},
	})
	c.addBestPath()
}

func (c *Chain) addDelta(g Algebra) {
	prefix, what := "", g.noun()
	if g.Log != c.Native().Log {
		prefix = map[bool]string{true: "ln ", false: "exp "}[g.Log]
	}
	c.AddNodes(Nodes{
		Name: c.InAlgebra(g, "delta"), Stem: prefix + "δ", First: 1, Last: c.N, Vector: say.T("the best paths' values", "各最优路径的值"),
		Value: func(i, y int) ws.Value { return c.in(g, ws.Number{Wide: c.Viterbi().DeltaWeight(i, y)}) },
		Derive: func(i, b int) ws.Expr {
			if i == 1 {
				return c.edge(g, 1, crf.Start, b)
			}
			return c.Candidates(ws.OpMax, g, i, b)
		},
		About: func(i, y int) say.Text {
			return say.T("the {1} of the best path up to label {2} at position {3}", "到位置 {3} 标记 {2} 为止的最优路径的{1}", what, c.Name(y), say.N(i))
		},
	})
	c.Sheet.Families[c.InAlgebra(g, "best")] = ws.Untyped{
		Stem:    prefix + "best",
		Resolve: ws.Plainly(c.InAlgebra(g, "best")),
		Value:   func(ws.ID) ws.Value { return c.in(g, ws.Number{Wide: c.Viterbi().Weight()}) },
		Derive:  func(ws.ID) ws.Expr { return c.Candidates(ws.OpMax, g, c.N+1, crf.Stop) },
		About:   func(ws.ID) say.Text { return say.T("the {1} of the best path", "最优路径的{1}", what) },
	}
}

func (c *Chain) addBestPath() {
	names := sync.OnceValue(func() []string { return c.Names(c.Viterbi().Path) })
	c.Sheet.Families["path"] = ws.Untyped{
		Resolve: WholeOrAt("path", c.N),
		Shown:   func(id ws.ID) string { return id.Spelled("y") + "*" },
		Value: func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return ws.Path{Labels: names()}
			}
			return ws.Choice{Tied: c.Names(c.Viterbi().Psi(id.Pos+1, crf.LabelAt(c.Viterbi().Path, id.Pos+1)))}
		},
		Derive: func(id ws.ID) ws.Expr {
			switch i := id.Pos; i {
			case ws.NoPos:
				return ws.Over(ws.OpList, c.N, func(k int) ws.Expr { return ws.Ref(ws.At("path", k+1), ws.NoRole) })
			case c.N:
				return c.Candidates(ws.OpArgmax, c.Native(), c.N+1, crf.Stop)
			default: // yᵢ* = ψᵢ₊₁(yᵢ₊₁*)
				return ws.Pick(ws.Ref(ws.At("path", i+1), ws.Following), c.Labels.All, func(y int) ws.Expr { return ws.Ref(c.Node("psi", i+1, y), ws.Previous) })
			}
		},
		About: func(id ws.ID) say.Text {
			if id.Pos == ws.NoPos {
				return say.T("the best path", "最优路径")
			}
			return say.T("the best path's label at position {1}", "最优路径在位置 {1} 的标记", say.N(id.Pos))
		},
	}
}

// WholeOrAt is the Resolve of a sequence of n labels that has a cell of its own and one for each position.
func WholeOrAt(name string, n int) func(ws.Typed) (ws.ID, error) {
	return func(t ws.Typed) (ws.ID, error) {
		if t.Pos == ws.NoPos || len(t.Args) > 0 {
			return ws.Plainly(name)(t)
		}
		return ws.At(name, t.Pos), CheckPosition(t, 1, n)
	}
}
