package chain

import (
	"math"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Score returns a float64 sum of scores as a value, taking what is left of a cancellation such as 0.1 + 0.2 − 0.3 for 0.
func Score(sum float64) ws.Value {
	if math.Abs(sum) < 1e-14 {
		return ws.Float(0)
	}
	return ws.Float(sum)
}

// IsPadding reports whether no path takes the step a → b at position i.
func (c *Chain) IsPadding(i, a, b int) bool { return !c.onPath(i-1, a) || !c.onPath(i, b) }

// weight returns Mᵢ(a,b).
func (c *Chain) weight(i, a, b int) ws.Value {
	switch {
	case c.IsPadding(i, a, b) && c.Padding != nil:
		return c.Padding(i, a, b)
	case c.IsPadding(i, a, b):
		return ws.Float(0)
	case c.Symbols != nil:
		return ws.FromPoly(c.Symbols.M(i, a, b))
	}
	return ws.Number{Wide: c.Numbers.M(i, a, b)}
}

// addSteps adds W and M.
func (c *Chain) addSteps() {
	origin := func(i, a, b int) ws.Expr {
		if c.IsPadding(i, a, b) && c.Padding == nil {
			return ws.Expr{}
		}
		return c.Origin(i, a, b)
	}
	scores := Steps{
		Name: "W", Derive: origin, Matrix: say.T("the scores of all steps", "各步得分"),
		About: c.AboutStep(say.T("the score", "得分")),
		Value: func(i, a, b int) ws.Value {
			if c.IsPadding(i, a, b) {
				return ws.Number{Wide: c.weight(i, a, b).(ws.Number).Ln()}
			}
			return ws.Number{Wide: c.Numbers.PreciseW(i, a, b)}
		},
	}
	weights := Steps{
		Name: "M", Value: c.weight, Derive: origin, Matrix: say.T("the matrix", "矩阵"),
		About: c.AboutStep(say.T("the weight", "权重")),
	}
	if c.Multiplies {
		scores.Derive = func(i, a, b int) ws.Expr { return ws.Apply(ws.OpLn, ws.Ref(c.Step("M", i, a, b), ws.Edge)) }
	} else {
		weights.Derive = func(i, a, b int) ws.Expr { return ws.Apply(ws.OpExp, ws.Ref(c.Step("W", i, a, b), ws.Edge)) }
	}
	c.Sheet.Families["W"], c.Sheet.Families["M"] = c.StepFamily(scores), c.StepFamily(weights)
}

// AboutStep returns the About of a family of steps, given what its cells are.
func (c *Chain) AboutStep(what say.Text) func(i, a, b int) say.Text {
	return func(i, a, b int) say.Text {
		switch {
		case c.IsPadding(i, a, b):
			return say.T("padding: no path uses this entry", "补位元素：没有路径会用到它")
		case a == crf.Start:
			return say.T("{1} of starting with label {2}", "以标记 {2} 开头的{1}", what, c.Name(b))
		case b == crf.Stop:
			return say.T("{1} of stopping after label {2}", "在标记 {2} 之后结束的{1}", what, c.Name(a))
		}
		return say.T("{1} of the step {2} at position {3}", "位置 {3} 上 {2} 这一步的{1}", what, say.S(c.Arrow(a, b)), say.N(i))
	}
}

// Algebra is one of the two ways to write a recurrence: over weights, or over their logarithms.
type Algebra struct {
	Log         bool
	Edge        string // the family of a step: M or W
	Join, Total ws.Op  // along a path, and across paths
	Sign        string // Join, as drawn
	Alpha, Beta string // the names of the families
	Z           string
}

// The two algebras.
var (
	Weights = Algebra{Edge: "M", Join: ws.OpProduct, Total: ws.OpSum, Sign: "×", Alpha: "alpha", Beta: "beta", Z: "Z"}
	Scores  = Algebra{Log: true, Edge: "W", Join: ws.OpSum, Total: ws.OpLogSumExp, Sign: "+", Alpha: "logalpha", Beta: "logbeta", Z: "logZ"}
)

// Native returns the algebra in which the model is given.
func (c *Chain) Native() Algebra {
	if c.Multiplies {
		return Weights
	}
	return Scores
}

// in returns one of the chain's weights in an algebra.
func (c *Chain) in(g Algebra, weight ws.Value) ws.Value {
	if g.Log {
		return ws.Number{Wide: c.Numbers.LogOf(weight.(ws.Number).Wide)}
	}
	return weight
}

// edge returns a reference to the step a → b at position i.
func (c *Chain) edge(g Algebra, i, a, b int) ws.Expr {
	if i > c.N {
		return ws.Ref(c.Step(g.Edge, i, a, b), ws.Boundary)
	}
	return ws.Ref(c.Step(g.Edge, i, a, b), ws.Edge)
}
