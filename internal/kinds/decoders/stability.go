package decoders

import (
	"math"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// stability holds the forward algorithm as float64 computes it, plainly and with rescaling.
type stability struct {
	*chain.Chain
	plain, scaled *task.Value[*crf.Float64Pass]
}

func newStability(c *chain.Chain) *stability {
	s := &stability{c, task.NewValue(c.File.Work, 2*sweep(c), c.Numbers.PlainForward), task.NewValue(c.File.Work, 2*sweep(c), c.Numbers.RescaledForward)}
	s.addTotal("total", say.T("the true sum of α", "α 之和的真值"), "alpha", nil)
	s.addPlain()
	s.addScaled()
	return s
}

// inFloat64 returns the derivation of x, which float64 made of a formula. Once that has left
// the range, x is no longer what the formula comes to.
func (s *stability) inFloat64(x float64, formula ws.Expr) ws.Expr {
	if !math.IsInf(x, 0) && ws.Same(ws.Eval(formula, s.Sheet.Value), ws.Float(x), 1e-11) {
		return formula
	}
	return found("float64", ws.Float(x), formula)
}

// onward is Σₐ nameᵢ₋₁(a) Mᵢ(a,b), where b may be Stop.
func (s *stability) onward(name string, i, b int) ws.Expr {
	if i == 1 {
		return ws.Ref(s.Step("M", 1, crf.Start, b), ws.Edge)
	}
	return ws.OverLabels(ws.OpSum, s.Labels.All, func(a int) ws.Expr {
		return ws.Apply(ws.OpProduct, ws.Ref(s.Node(name, i-1, a), ws.Previous), ws.Ref(s.Step("M", i, a, b), ws.Edge))
	})
}

// addFloats adds a family of nodes whose values are float64s.
func (s *stability) addFloats(name string, what say.Text, value func(i, y int) float64, formula func(i, y int) ws.Expr) {
	s.AddNodes(chain.NodesByName{
		Name: name, First: 1, Last: s.N, Vector: what,
		Value:  func(i, y int) ws.Value { return ws.Float(value(i, y)) },
		Derive: func(i, y int) ws.Expr { return s.inFloat64(value(i, y), formula(i, y)) },
		About: func(i, y int) say.Text {
			return say.T("{1}, for label {2} at position {3}", "位置 {3} 标记 {2} 的{1}", what, s.Name(y), say.N(i))
		},
	})
}

// addTotal adds the sum of a family's column at each position. With a pass, it is that pass's own, and goes on to stop.
func (s *stability) addTotal(name string, what say.Text, of string, pass *task.Value[*crf.Float64Pass]) {
	column := func(i int) ws.Expr {
		return ws.OverLabels(ws.OpSum, s.Labels.All, func(y int) ws.Expr { return ws.Ref(s.Node(of, i, y), ws.Previous) })
	}
	family := ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return ws.At(name, t.Pos), chain.CheckPosition(t, 1, s.N) },
		Derive:  func(id ws.ID) ws.Expr { return column(id.Pos) },
		About:   func(id ws.ID) say.Text { return say.T("{1} at position {2}", "位置 {2} 上{1}", what, say.N(id.Pos)) },
	}
	if pass != nil {
		family.Value = func(id ws.ID) ws.Value { return ws.Float(pass.Get().Sums[id.Pos-1]) }
		family.Derive = func(id ws.ID) ws.Expr { return s.inFloat64(pass.Get().Sums[id.Pos-1], column(id.Pos)) }
	}
	s.Sheet.Families[name] = family
}

func (s *stability) addPlain() {
	s.addFloats("float", say.T("α in plain float64", "α（直接用 float64 计算）"),
		func(i, y int) float64 { return s.plain.Get().Alpha.At(i, y) },
		func(i, y int) ws.Expr { return s.onward("float", i, y) })
	s.addTotal("floattotal", say.T("the sum of α in plain float64", "α 之和（直接用 float64 计算）"), "float", s.plain)
	z := func() float64 { return s.plain.Get().Sums[s.N] }
	s.Sheet.Families["floatZ"] = ws.Untyped{
		Resolve: ws.Plainly("floatZ"),
		Value:   func(ws.ID) ws.Value { return ws.Float(z()) },
		Derive:  func(ws.ID) ws.Expr { return s.inFloat64(z(), s.onward("float", s.N+1, crf.Stop)) },
		About:   about(say.T("Z in plain float64", "直接用 float64 算出的 Z")),
	}
}

// divides reports whether rescaling could divide position i's column by its sum.
func (s *stability) divides(i int) bool {
	sum := s.scaled.Get().Sums[i-1]
	return sum > 0 && !math.IsInf(sum, 1)
}

// addScaled adds the rescaled pass: grown = scaled × M, scale = Σ grown, scaled = grown / scale, and ln Z = Σ ln scale.
func (s *stability) addScaled() {
	scaled := func(i, y int) float64 { return s.scaled.Get().Alpha.At(i, y) }
	s.addFloats("grown", say.T("rescaled α after one more step", "缩放后的 α 再走一步所得的值"),
		func(i, y int) float64 {
			if !s.divides(i) {
				return scaled(i, y)
			}
			return scaled(i, y) * s.scaled.Get().Sums[i-1]
		},
		func(i, y int) ws.Expr { return s.onward("scaled", i, y) })
	s.addTotal("scale", say.T("the sum by which rescaling divides", "缩放时所除的和"), "grown", s.scaled)
	s.addFloats("scaled", say.T("α rescaled to sum to 1", "α（缩放到和为 1）"), scaled, func(i, y int) ws.Expr {
		grown := ws.Ref(s.Node("grown", i, y), ws.Previous)
		if !s.divides(i) {
			return grown
		}
		return ws.Apply(ws.OpQuotient, grown, ws.Ref(ws.At("scale", i), ws.Normaliser))
	})
	s.Sheet.Families["scaledlogZ"] = ws.Untyped{
		Resolve: ws.Plainly("scaledlogZ"),
		Value:   func(ws.ID) ws.Value { return chain.Score(s.scaled.Get().LogZ) },
		Derive: func(ws.ID) ws.Expr {
			logs := ws.Over(ws.OpSum, s.LastStep(), func(k int) ws.Expr {
				if k == s.N {
					return ws.Apply(ws.OpLn, s.onward("scaled", s.N+1, crf.Stop))
				}
				return ws.Apply(ws.OpLn, ws.Ref(ws.At("scale", k+1), ws.Normaliser))
			})
			if logZ := s.scaled.Get().LogZ; math.IsInf(logZ, 0) {
				return found("float64", ws.Float(logZ), logs)
			}
			return logs
		},
		About: about(say.T("ln Z from the sums that rescaling divided by", "由缩放时所除的各个和求出的 ln Z")),
	}
}
