package semicrf

import (
	"strconv"

	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func number(w crf.Wide) ws.Value { return ws.Number{Wide: w} }

// before returns the labels that can stand before a position.
func (m *model) before(first int) []int {
	if first == 1 {
		return []int{crf.Start}
	}
	labels := make([]int, m.M)
	for y := range labels {
		labels[y] = y
	}
	return labels
}

// overBefore applies op to one operand for each label that can stand before a position, or gives the one for start.
func (m *model) overBefore(op ws.Op, first int, arg func(a int) ws.Expr) ws.Expr {
	if first == 1 {
		return arg(crf.Start)
	}
	return ws.OverLabels(op, m.Labels.All, arg)
}

// overSegments applies op to one operand for each segment, tagged with its size.
func overSegments(op ws.Op, segments []semicrf.Segment, arg func(s semicrf.Segment) ws.Expr) ws.Expr {
	if len(segments) == 1 && op != ws.OpArgmax {
		return arg(segments[0])
	}
	e := ws.Over(op, len(segments), func(k int) ws.Expr { return arg(segments[k]) })
	e.Tag = func(k int) string { return strconv.Itoa(segments[k].Size()) }
	return e
}

// extend joins a table's cell before a segment to the segment's own weight or score: αᵢ₋₁(a) Mᵢ…ⱼ(a,b).
func (m *model) extend(g chain.AlgebraByName, table string, a int, s semicrf.Segment) ws.Expr {
	own := ws.Ref(m.on(g.Edge, s, a), ws.Edge)
	if s.First == 1 {
		return own
	}
	previous := ws.Ref(m.Node(table, s.First-1, a), ws.Previous)
	if s.Label == crf.Stop {
		if !m.Stops {
			return previous
		}
		own.Role = ws.Boundary
	}
	return ws.Apply(g.Join, previous, own)
}

// arriving is the total weight of the ways to cut 1…s.Last that end with s.
func (m *model) arriving(g chain.AlgebraByName, s semicrf.Segment) ws.Expr {
	return m.overBefore(g.Total, s.First, func(a int) ws.Expr { return m.extend(g, g.Alpha, a, s) })
}

// leaving is the total weight of the ways to finish after label a that begin with the positions of s.
func (m *model) leaving(g chain.AlgebraByName, a int, s semicrf.Segment) ws.Expr {
	return ws.OverLabels(g.Total, m.Labels.All, func(b int) ws.Expr {
		s := semicrf.Segment{First: s.First, Last: s.Last, Label: b}
		return ws.Apply(g.Join, ws.Ref(m.on(g.Edge, s, a), ws.Edge), ws.Ref(m.Node(g.Beta, s.Last, b), ws.Following))
	})
}

// finishing is βᵢ(a), and from position 0 it is Z.
func (m *model) finishing(g chain.AlgebraByName, i, a int) ws.Expr {
	if i == m.N {
		return ws.Ref(m.on(g.Edge, m.lattice.Stop(), a), ws.Boundary)
	}
	return overSegments(g.Total, m.beginning(i+1, 0), func(s semicrf.Segment) ws.Expr { return m.leaving(g, a, s) })
}

// addSums adds α, β and Z in one algebra.
func (m *model) addSums(g chain.AlgebraByName) {
	stem, value, of := "", number, func(what say.Text) say.Text { return what }
	if g.Log {
		stem, value, of = "ln ", func(w crf.Wide) ws.Value { return number(m.lattice.LogOf(w)) }, logOf
	}
	m.AddNodes(chain.NodesByName{
		Name: g.Alpha, Stem: stem + "α", First: 1, Last: m.N, Vector: of(say.T("the forward vector", "前向向量")),
		Value: func(i, y int) ws.Value { return value(m.posterior.Alpha(i, y)) },
		Derive: func(i, y int) ws.Expr {
			return overSegments(g.Total, m.ending(i, y), func(s semicrf.Segment) ws.Expr { return m.arriving(g, s) })
		},
		About: func(i, y int) say.Text {
			return of(say.T("the total weight of the ways to cut up to position {1} whose last segment has label {2}", "切到位置 {1} 为止、最后一段标为 {2} 的所有切法的权重之和", say.N(i), m.Name(y)))
		},
	})
	m.AddNodes(chain.NodesByName{
		Name: g.Beta, Stem: stem + "β", First: 1, Last: m.N, Vector: of(say.T("the backward vector", "后向向量")),
		Value:  func(i, y int) ws.Value { return value(m.posterior.Beta(i, y)) },
		Derive: func(i, y int) ws.Expr { return m.finishing(g, i, y) },
		About: func(i, y int) say.Text {
			return of(say.T("the total weight of the ways on after a segment with label {2} ends at position {1}", "标为 {2} 的片段在位置 {1} 结束之后，其余部分所有切法的权重之和", say.N(i), m.Name(y)))
		},
	})
	m.Sheet.Families[g.Z] = ws.Untyped{
		Stem: stem + "Z", Resolve: ws.Plainly(g.Z),
		Value: func(ws.ID) ws.Value { return value(m.posterior.Z()) },
		Derive: func(ws.ID) ws.Expr {
			if g.Log {
				return ws.Apply(ws.OpLn, normaliser)
			}
			return m.arriving(g, m.lattice.Stop())
		},
		About: func(ws.ID) say.Text {
			return of(say.T("the normaliser, which is the total weight of all segmentations", "规范化因子（所有切分的权重之和）"))
		},
	}
}

var normaliser = ws.Expr{Op: ws.OpRef, Ref: ws.ID{Name: "Z", Pos: ws.NoPos}, Role: ws.Normaliser}

func logOf(what say.Text) say.Text { return say.T("the log of {1}", "{1}的对数", what) }
