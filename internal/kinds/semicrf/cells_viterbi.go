package semicrf

import (
	"slices"
	"strconv"
	"sync"

	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// bestThrough is the score of the best way to cut 1…s.Last that ends with s.
func (m *model) bestThrough(op ws.Op, g chain.AlgebraByName, s semicrf.Segment) ws.Expr {
	return m.overBefore(op, s.First, func(a int) ws.Expr { return m.extend(g, m.InAlgebra(g, "delta"), a, s) })
}

// winner returns the last segment of the best way to cut 1…i that ends on label y.
func (m *model) winner(i, y int) semicrf.Segment {
	return semicrf.Segment{First: i - m.viterbi.Sizes(i, y)[0] + 1, Last: i, Label: y}
}

func (m *model) addViterbi() {
	bySize := func(op ws.Op, g chain.AlgebraByName) func(i, y int) ws.Expr {
		return func(i, y int) ws.Expr {
			return overSegments(op, m.ending(i, y), func(s semicrf.Segment) ws.Expr { return m.bestThrough(ws.OpMax, g, s) })
		}
	}
	for _, f := range []chain.NodesByName{{
		Name: "delta", Stem: "δ", Vector: say.T("the best scores", "各最优切法的得分"),
		Value: func(i, y int) ws.Value { return number(m.lattice.LogOf(m.viterbi.DeltaWeight(i, y))) }, Derive: bySize(ws.OpMax, chain.ScoresByName),
		About: func(i, y int) say.Text {
			return say.T("the score of the best way to cut up to position {1} whose last segment has label {2}", "切到位置 {1} 为止、最后一段标为 {2} 的最优切法的得分", say.N(i), m.Name(y))
		},
	}, {
		Name: "expdelta", Stem: "exp δ", Vector: say.T("the best weights", "各最优切法的权重"),
		Value: func(i, y int) ws.Value { return number(m.viterbi.DeltaWeight(i, y)) }, Derive: bySize(ws.OpMax, chain.WeightsByName),
		About: func(i, y int) say.Text {
			return say.T("the weight of the best way to cut up to position {1} whose last segment has label {2}", "切到位置 {1} 为止、最后一段标为 {2} 的最优切法的权重", say.N(i), m.Name(y))
		},
	}, {
		Name: "size", Vector: say.T("the last segments' sizes", "各最后一段的长度"), Derive: bySize(ws.OpArgmax, chain.ScoresByName),
		Value: func(i, y int) ws.Value {
			var tied []string
			for _, size := range m.viterbi.Sizes(i, y) {
				tied = append(tied, strconv.Itoa(size))
			}
			return ws.Choice{Tied: tied}
		},
		About: func(i, y int) say.Text {
			return say.T("the size of the last segment behind {1}", "{1} 对应的切法中最后一段的长度", say.S(m.Sheet.Shown(m.Node("delta", i, y))))
		},
	}, {
		Name: "psi", Stem: "ψ", Vector: say.T("the back pointers", "回溯指针"),
		Value: func(i, y int) ws.Value { return ws.Choice{Tied: m.Names(m.viterbi.Before(m.winner(i, y)))} },
		Derive: func(i, y int) ws.Expr {
			if s := m.winner(i, y); s.First > 1 {
				return m.bestThrough(ws.OpArgmax, chain.ScoresByName, s)
			}
			return ws.Expr{}
		},
		About: func(i, y int) say.Text {
			return say.T("the label before the last segment behind {1}", "{1} 对应的切法中最后一段之前的标记", say.S(m.Sheet.Shown(m.Node("delta", i, y))))
		},
	}} {
		f.First, f.Last = 1, m.N
		m.AddNodes(f)
	}
	m.Sheet.Families["best"] = ws.Untyped{
		Resolve: ws.Plainly("best"),
		Derive:  func(ws.ID) ws.Expr { return m.bestThrough(ws.OpMax, chain.ScoresByName, m.lattice.Stop()) },
		About:   func(ws.ID) say.Text { return say.T("the score of the best segmentation", "最优切分的得分") },
	}
	m.Sheet.Families["expbest"] = ws.Untyped{
		Stem: "exp best", Resolve: ws.Plainly("expbest"),
		Derive: func(ws.ID) ws.Expr { return m.bestThrough(ws.OpMax, chain.WeightsByName, m.lattice.Stop()) },
		About:  func(ws.ID) say.Text { return say.T("the weight of the best segmentation", "最优切分的权重") },
	}
	m.addBestPath()
}

// bestAt returns the place in the best segmentation of the segment that holds a position.
func (m *model) bestAt(i int) int { return holding(m.viterbi.Path, i) }

func holding(path []semicrf.Segment, i int) int {
	at, _ := slices.BinarySearchFunc(path, i, func(s semicrf.Segment, i int) int { return s.Last - i })
	return at
}

func (m *model) addBestPath() {
	best := m.viterbi.Path
	m.Model.Warm = append(m.Model.Warm, func() { m.viterbi.DeltaWeight(1, 0) })
	whole := sync.OnceValue(func() ws.Value { return ws.Path{Labels: m.tokens(best)} })
	m.Sheet.Families["path"] = ws.Untyped{
		Resolve: chain.WholeOrAt("path", m.N),
		Shown:   func(id ws.ID) string { return id.Spelled("y") + "*" },
		Value: func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return whole()
			}
			next := m.lattice.Stop()
			if at := m.bestAt(id.Pos); at+1 < len(best) {
				next = best[at+1]
			}
			return ws.Choice{Tied: m.Names(m.viterbi.Before(next))}
		},
		Derive: func(id ws.ID) ws.Expr {
			if id.Pos == ws.NoPos {
				return ws.Expr{Op: ws.OpSolved, Method: "backtrack", Value: whole(), N: 2 * len(best), Arg: func(k int) ws.Expr {
					s := best[k/2]
					return ws.Ref([]ws.ID{ws.At("path", s.Last), m.Node("size", s.Last, s.Label)}[k%2], ws.NoRole)
				}}
			}
			switch at := m.bestAt(id.Pos); {
			case id.Pos < best[at].Last:
				return ws.Ref(ws.At("path", best[at].Last), ws.Following)
			case id.Pos == m.N:
				return m.bestThrough(ws.OpArgmax, chain.ScoresByName, m.lattice.Stop())
			default:
				end := best[at+1].Last
				return ws.Pick(ws.Ref(ws.At("path", end), ws.Following), m.Labels.All, func(y int) ws.Expr { return ws.Ref(m.Node("psi", end, y), ws.Previous) })
			}
		},
		About: func(id ws.ID) say.Text {
			if id.Pos == ws.NoPos {
				return say.T("the best segmentation, each segment as label:size", "最优切分，每段写作 标记:长度")
			}
			return say.T("the label of the best segmentation at position {1}", "最优切分在位置 {1} 的标记", say.N(id.Pos))
		},
	}
}
