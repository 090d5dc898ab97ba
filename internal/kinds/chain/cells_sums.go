package chain

import (
	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// z returns the normaliser.
func (c *Chain) z() ws.Value {
	if c.Symbols != nil {
		return ws.FromPoly(c.expansion.Z)
	}
	return ws.Number{Wide: c.Posterior.Z}
}

// logZ returns ln Z. If one path of weight 1 is nearly all of Z, that is the path's loss, however small.
func (c *Chain) logZ() crf.Wide {
	logZ := c.Numbers.LogOf(c.Posterior.Z)
	if logZ.Abs().Float64() < 1e-9 && c.Numbers.PreciseScore(c.Viterbi().Path).IsZero() {
		return c.Posterior.Loss(c.Viterbi().Path)
	}
	return logZ
}

// sum returns αᵢ(y) or βᵢ(y), or nil for an entry that only typed padding leads to.
func (c *Chain) sum(direction crf.Direction, i, y int) ws.Value {
	outset := 0
	if direction == crf.Backward {
		outset = c.N + 1
	}
	switch {
	case i == outset && y < 0:
		return ws.Float(1)
	case i == outset:
		return ws.Float(0)
	case y < 0:
		return c.z()
	case !c.onPath(i, y) && c.Padding == nil:
		return ws.Float(0)
	case !c.onPath(i, y):
		return nil
	case c.Symbols != nil && direction == crf.Forward:
		return ws.FromPoly(c.expansion.Alpha.At(i, y))
	case c.Symbols != nil:
		return ws.FromPoly(c.expansion.Beta.At(i, y))
	case direction == crf.Forward:
		return ws.Number{Wide: c.Posterior.Alpha.At(i, y)}
	}
	return ws.Number{Wide: c.Posterior.Beta.At(i, y)}
}

// addSums adds α, β and Z, and their logarithms.
func (c *Chain) addSums() {
	for _, g := range []Algebra{Weights, Scores} {
		stem, what := "", say.T("the total weight", "权重之和")
		if g.Log {
			stem, what = "ln ", say.T("the log of the total weight", "权重之和的对数")
		}
		valueOf := func(direction crf.Direction) func(i, y int) ws.Value {
			return func(i, y int) ws.Value {
				if sum := c.sum(direction, i, y); sum != nil {
					return c.in(g, sum)
				}
				return nil
			}
		}
		c.AddNodes(Nodes{
			Name: g.Alpha, Stem: stem + "α", Last: c.N + 1, Value: valueOf(crf.Forward), Vector: say.T("the forward vector", "前向向量"),
			Derive: func(i, b int) ws.Expr { return c.deriveAlpha(g, i, b) },
			About: func(i, y int) say.Text {
				if i == 0 {
					return say.T("by definition, every path sets out from start", "按定义，所有路径都从 start 出发")
				}
				if y == crf.Stop {
					return say.T("{1} of all the paths up to stop", "到 stop 为止的所有路径的{1}", what)
				}
				return say.T("{1} of the paths up to label {2} at position {3}", "到位置 {3} 的标记 {2} 为止，各路径的{1}", what, c.Name(y), say.N(i))
			},
		})
		c.AddNodes(Nodes{
			Name: g.Beta, Stem: stem + "β", Last: c.N + 1, Value: valueOf(crf.Backward), Vector: say.T("the backward vector", "后向向量"),
			Derive: func(i, a int) ws.Expr { return c.deriveBeta(g, i, a) },
			About: func(i, y int) say.Text {
				if i > c.N {
					return say.T("by definition, every path ends at stop", "按定义，所有路径都在 stop 结束")
				}
				if y == crf.Start {
					return say.T("{1} of all the ways on from start", "从 start 出发的所有走法的{1}", what)
				}
				return say.T("{1} of the ways on from label {2} at position {3}", "从位置 {3} 的标记 {2} 往后，各走法的{1}", what, c.Name(y), say.N(i))
			},
		})
	}
	c.Sheet.Families["Z"] = ws.Untyped{
		Resolve: ws.Plainly("Z"),
		Value:   func(ws.ID) ws.Value { return c.z() },
		Derive:  func(ws.ID) ws.Expr { return c.DeriveZ(Weights) },
		About: func(ws.ID) say.Text {
			return say.T("the normaliser, or total weight of all paths", "规范化因子，即所有路径的权重之和")
		},
	}
	c.Sheet.Families["logZ"] = ws.Untyped{
		Stem:    "ln Z",
		Resolve: ws.Plainly("logZ"),
		Value:   func(ws.ID) ws.Value { return ws.Number{Wide: c.logZ()} },
		Derive:  func(ws.ID) ws.Expr { return ws.Apply(ws.OpLn, ws.Ref(ws.Named("Z"), ws.Normaliser)) },
		About: func(ws.ID) say.Text {
			return say.T("the natural log of the normaliser", "规范化因子的自然对数")
		},
	}
}

// deriveAlpha is αᵢ(b) = Σₐ αᵢ₋₁(a) Mᵢ(a,b).
func (c *Chain) deriveAlpha(g Algebra, i, b int) ws.Expr {
	through := func(a int) ws.Expr {
		return ws.Apply(g.Join, ws.Ref(c.Node(g.Alpha, i-1, a), ws.Previous), c.edge(g, i, a, b))
	}
	switch i {
	case 0:
		return ws.Expr{}
	case 1:
		return through(crf.Start)
	}
	return ws.OverLabels(g.Total, c.Labels.All, through)
}

// deriveBeta is βᵢ(a) = Σ_b Mᵢ₊₁(a,b) βᵢ₊₁(b).
func (c *Chain) deriveBeta(g Algebra, i, a int) ws.Expr {
	through := func(b int) ws.Expr {
		return ws.Apply(g.Join, c.edge(g, i+1, a, b), ws.Ref(c.Node(g.Beta, i+1, b), ws.Following))
	}
	switch i {
	case c.N + 1:
		return ws.Expr{}
	case c.N:
		return through(crf.Stop)
	}
	return ws.OverLabels(g.Total, c.Labels.All, through)
}

// DeriveZ is Z = Σₐ αₙ(a) Mₙ₊₁(a,stop), less the stop weights where they are all 1.
func (c *Chain) DeriveZ(g Algebra) ws.Expr {
	return ws.OverLabels(g.Total, c.Labels.All, func(a int) ws.Expr { return c.stopping(g, g.Alpha, a) })
}

// stopping returns a family's last cell for label a, joined to its stop weight if the model has any.
func (c *Chain) stopping(g Algebra, name string, a int) ws.Expr {
	last := ws.Ref(c.Node(name, c.N, a), ws.Previous)
	if !c.Stops {
		return last
	}
	return ws.Apply(g.Join, last, c.edge(g, c.N+1, a, crf.Stop))
}
