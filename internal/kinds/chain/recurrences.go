package chain

import (
	"crfx/crf"
	ws "crfx/internal/worksheet"
)

// The recurrences, written once for every notation. For an HMM, read Move as aᵢⱼ and Emission as bⱼ(oₜ).

// Arrival is αᵢ₋₁(a) Move(a,b), or the same with δ for the table.
func (c *Chain) Arrival(g *Algebra, table Nodes, i, a, b int) ws.Expr {
	return g.Joined(table.Ref(i-1, a, ws.Previous), c.notation.Move(g, i, a, b))
}

// Arrivals applies a sum, max or argmax to the ways into label b at position i.
func (c *Chain) Arrivals(op ws.Op, g *Algebra, table Nodes, i, b int) ws.Expr {
	return g.Comparing(ws.OverLabels(op, c.Labels.All, func(a int) ws.Expr { return c.Arrival(g, table, i, a, b) }))
}

// endings applies a sum, max or argmax to the ways to stop. Over α the sum is Z.
func (c *Chain) endings(op ws.Op, g *Algebra, table Nodes) ws.Expr {
	return c.Arrivals(op, g, table, c.N+1, crf.Stop)
}

// onward is αᵢ(b) = [ Σₐ αᵢ₋₁(a) Move(a,b) ] Emission(b), and with a max δᵢ(b).
func (c *Chain) onward(op ws.Op, g *Algebra, table Nodes, i, b int) ws.Expr {
	return g.Joined(c.Arrivals(op, g, table, i, b), c.notation.Emission(g, i, b))
}

// WaysOn is βᵢ(a) = Σ_b Move(a,b) Emission(b) βᵢ₊₁(b).
func (c *Chain) WaysOn(g *Algebra, i, a int) ws.Expr {
	return ws.OverLabels(g.Total, c.Labels.All, func(b int) ws.Expr {
		return g.Joined(c.notation.Move(g, i+1, a, b), c.notation.Emission(g, i+1, b), g.Beta.Ref(i+1, b, ws.Following))
	})
}

// FirstStep is Move(start,b) Emission(b), which is δ₁(b).
func (c *Chain) FirstStep(g *Algebra, b int) ws.Expr {
	return g.Joined(c.notation.Move(g, 1, crf.Start, b), c.notation.Emission(g, 1, b))
}

// Meeting is Z = Σ αᵢ(y) βᵢ(y).
func (c *Chain) Meeting(g *Algebra, i int) ws.Expr {
	return ws.OverLabels(g.Total, c.Labels.All, func(y int) ws.Expr {
		return g.Joined(g.Alpha.Ref(i, y, ws.Previous), g.Beta.Ref(i, y, ws.Following))
	})
}

// deriveAlpha derives αᵢ(y). Only the matrix form has αₙ₊₁, so that is by Mₙ₊₁ in any notation.
func (c *Chain) deriveAlpha(g *Algebra, i, y int) ws.Expr {
	switch i {
	case 0:
		return ws.Expr{}
	case 1:
		return c.notation.FirstAlpha(g, y)
	case c.N + 1:
		return ws.OverLabels(g.Total, c.Labels.All, func(a int) ws.Expr { return alphaTimesM(g, i, a, y) })
	}
	return c.onward(g.Total, g, g.Alpha, i, y)
}

// deriveBeta derives βᵢ(y). Only the matrix form has β₀, so that is by M₁ in any notation.
func (c *Chain) deriveBeta(g *Algebra, i, y int) ws.Expr {
	switch i {
	case c.N + 1:
		return ws.Expr{}
	case c.N:
		return c.notation.LastBeta(g, y)
	case 0:
		return ws.OverLabels(g.Total, c.Labels.All, func(b int) ws.Expr { return mTimesBeta(g, 1, y, b) })
	}
	return c.WaysOn(g, i, y)
}

// alphaTimesM is αᵢ₋₁(a) Mᵢ(a,b).
func alphaTimesM(g *Algebra, i, a, b int) ws.Expr {
	return g.Joined(g.Alpha.Ref(i-1, a, ws.Previous), g.Edge.Ref(i, a, b))
}

// mTimesBeta is Mᵢ(a,b) βᵢ(b).
func mTimesBeta(g *Algebra, i, a, b int) ws.Expr {
	return g.Joined(g.Edge.Ref(i, a, b), g.Beta.Ref(i, b, ws.Following))
}

// deriveDelta derives δᵢ(y).
func (c *Chain) deriveDelta(g *Algebra, i, y int) ws.Expr {
	if i == 1 {
		return c.FirstStep(g, y)
	}
	return c.onward(ws.OpMax, g, g.Delta, i, y)
}

// derivePsi is ψᵢ(y) = argmaxₐ δᵢ₋₁(a) Move(a,y).
func (c *Chain) derivePsi(g *Algebra, i, y int) ws.Expr {
	if i == 1 {
		return ws.Expr{}
	}
	return c.Arrivals(ws.OpArgmax, g, g.Delta, i, y)
}

// deriveBestLabel is yᵢ* = ψᵢ₊₁(yᵢ₊₁*), and at the last position the argmax of δ.
func (c *Chain) deriveBestLabel(i int) ws.Expr {
	if i == c.N {
		return c.derivePsi(c.Native(), c.N+1, crf.Stop)
	}
	return ws.Pick(c.BestPath.Ref(i+1, ws.Following), c.Labels.All, func(y int) ws.Expr { return c.Psi.Ref(i+1, y, ws.Previous) })
}

// deriveNodeP is P(yᵢ|x) = αᵢ(yᵢ) βᵢ(yᵢ) / Z.
func (c *Chain) deriveNodeP(n Node) ws.Expr {
	return c.overZ(c.Alpha.Ref(n.I, n.Y, ws.Previous), c.Beta.Ref(n.I, n.Y, ws.Following))
}

// deriveStepP is P(a,b|x) = αᵢ₋₁(a) Move(a,b) Emission(b) βᵢ(b) / Z. The steps from start and to stop are by M in any notation.
func (c *Chain) deriveStepP(s Step) ws.Expr {
	before, after := c.Alpha.Ref(s.I-1, s.A, ws.Previous), c.Beta.Ref(s.I, s.B, ws.Following)
	if s.I == 1 || s.I > c.N {
		return c.overZ(before, c.StepWeight.Ref(s.I, s.A, s.B), after)
	}
	return c.overZ(before, c.notation.Move(c.Weights, s.I, s.A, s.B), c.notation.Emission(c.Weights, s.I, s.B), after)
}

// derivePathP is P(y|x) = unnorm(y) / Z.
func (c *Chain) derivePathP(path []int) ws.Expr { return c.overZ(c.PathWeight.Ref(path, ws.Edge)) }

func (c *Chain) overZ(factors ...ws.Expr) ws.Expr {
	return ws.Apply(ws.OpQuotient, c.Weights.Joined(factors...), ws.Ref(c.Z, ws.Normaliser))
}
