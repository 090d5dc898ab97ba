package memm

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// rowSum returns the ID of Zᵢ(a), the local normaliser of the steps from label a into position i.
func (m *MEMM) rowSum(i, a int) ws.ID {
	id := m.Node("Z", i-1, a)
	id.Pos = i
	return id
}

// deriveStep is Mᵢ(a,b) = rawᵢ(a,b) / Zᵢ(a). A row of zeros and the step to stop are not divided.
func (m *MEMM) deriveStep(i, a, b int) ws.Expr {
	raw := ws.Ref(m.Step("raw", i, a, b), ws.Edge)
	if i > m.N || m.Sheet.Number(m.rowSum(i, a)).IsZero() {
		return raw
	}
	return ws.Apply(ws.OpQuotient, raw, ws.Ref(m.rowSum(i, a), ws.Normaliser))
}

func (m *MEMM) addWeights() {
	m.Sheet.Families["raw"] = m.StepFamily(chain.Steps{
		Name: "raw", Matrix: say.T("the weights before normalising", "规范化之前的权重"),
		About: m.AboutStep(say.T("the unnormalised weight", "非规范化权重")),
		Value: func(i, a, b int) ws.Value {
			switch {
			case m.raw.padding != nil:
				return m.raw.padding(i, a, b)
			case m.IsPadding(i, a, b):
				return ws.Float(0)
			}
			return ws.Number{Wide: m.raw.numbers.M(i, a, b)}
		},
		Derive: func(i, a, b int) ws.Expr {
			if m.raw.padding == nil && m.IsPadding(i, a, b) {
				return ws.Expr{}
			}
			return m.raw.derive(i, a, b)
		},
	})
	local := m.StepFamily(chain.Steps{Matrix: say.T("the local probabilities", "局部概率"), About: m.AboutStep(say.T("the local probability", "局部概率"))})
	m.Amend("M", func(f *ws.Untyped) { f.About = local.About })
}

// addRowSums gives Z a position and a label for the local normalisers.
func (m *MEMM) addRowSums() {
	m.Amend("Z", func(f *ws.Untyped) {
		whole := *f
		f.Resolve = func(t ws.Typed) (ws.ID, error) {
			if t.Pos == ws.NoPos {
				return whole.Resolve(t)
			}
			if err := chain.CheckPosition(t, 1, m.N); err != nil {
				return ws.ID{}, err
			}
			t.Pos--
			id, err := m.ResolveNode("Z", 0, m.N)(t)
			if id.Pos++; err != nil || id.Args != "" {
				return id, err
			}
			return ws.ID{}, say.Fail("it takes the label that the steps leave, as in {1}", "它要带出发的标记，如 {1}", say.S(m.rowSum(id.Pos, 0).String()))
		}
		f.Derive = func(id ws.ID) ws.Expr {
			if id.Pos == ws.NoPos {
				return whole.Derive(id)
			}
			a := m.LabelsOf(id)[0]
			return ws.OverLabels(ws.OpSum, m.Labels.All, func(b int) ws.Expr { return ws.Ref(m.Step("raw", id.Pos, a, b), ws.Edge) })
		}
		f.Value = func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return whole.Value(id)
			}
			if a := m.LabelsOf(id)[0]; id.Pos > 1 || a == crf.Start {
				return ws.Number{Wide: m.raw.numbers.RowSum(id.Pos, a)}
			}
			return ws.Eval(m.Sheet.Derive(id), m.Sheet.Value)
		}
		f.About = func(id ws.ID) say.Text {
			if id.Pos == ws.NoPos {
				return say.T("the total of all paths: 1, unless some are lost on the way", "所有路径之和：除非有路径中途走不通，否则为 1")
			}
			return say.T("the local normaliser of the steps from {1} into position {2}", "从 {1} 进入位置 {2} 的各步的局部规范化因子", m.Name(m.LabelsOf(id)[0]), say.N(id.Pos))
		}
	})
}

// waysOn returns how many labels may follow label a at position i.
func (m *MEMM) waysOn(i, a int) (ways int) {
	for b := range m.M {
		if !m.raw.numbers.M(i, a, b).IsZero() {
			ways++
		}
	}
	return ways
}

// leaks reports whether the paths' probabilities fail to add up to 1 by themselves.
func (m *MEMM) leaks() bool { return !m.Posterior.Z.Near(crf.Float(1), 1e-9) }
