package semicrf

import (
	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// covering returns the segments with a label that hold all of first…last.
func (m *model) covering(first, last, y int) (segments []semicrf.Segment) {
	for end := last; end <= min(m.N, first+m.lattice.Longest()-1); end++ {
		for start := first; start >= max(1, end-m.lattice.Longest()+1); start-- {
			segments = append(segments, semicrf.Segment{First: start, Last: end, Label: y})
		}
	}
	return segments
}

// addMarginals adds P: of a segment, of a position's label or two neighbours', and of a whole segmentation.
func (m *model) addMarginals() {
	m.Sheet.Families["P"] = ws.Untyped{
		Resolve: m.resolveProbability,
		Value: func(id ws.ID) ws.Value {
			if id.Args == "" {
				return m.wholeVector(id)
			}
			if id.Pos != ws.NoPos && id.End == 0 && len(id.List()) == 1 {
				return number(m.byPosition.Get()[id.Pos][m.LabelsOf(id)[0]])
			}
			if id.End == 0 {
				return ws.Eval(m.deriveProbability(id), m.Sheet.Value)
			}
			s, a := m.segmentOf(id)
			if len(id.List()) == 2 {
				return number(m.posterior.Step(a, s))
			}
			return number(m.posterior.Segment(s))
		},
		Derive: m.deriveProbability,
		About:  m.aboutProbability,
	}
}

func (m *model) resolveProbability(t ws.Typed) (ws.ID, error) {
	switch {
	case t.Pos == ws.NoPos:
		return m.resolvePath("P")(t)
	case t.End != 0:
		return m.resolveSegment("P", t, 1, 2)
	}
	if err := chain.CheckPosition(t, 1, m.N); err != nil {
		return ws.ID{}, err
	}
	id, err := m.resolveSegment("P", t, 1, 2)
	id.End = 0
	return id, err
}

func (m *model) wholeVector(id ws.ID) ws.Grid {
	return ws.Grid{Rows: 1, Cols: m.M, Cell: func(_, y int) ws.ID {
		own := id
		own.Args = ws.Quote(m.Label(y))
		return own
	}}
}

func (m *model) deriveProbability(id ws.ID) ws.Expr {
	if id.Args == "" {
		return ws.GridExpr(m.wholeVector(id))
	}
	if id.Pos == ws.NoPos {
		id.Name = "unnorm"
		return ws.Apply(ws.OpQuotient, ws.Ref(id, ws.Previous), normaliser)
	}
	s, a := m.segmentOf(id)
	pair := len(id.List()) == 2
	if id.End != 0 {
		arriving := m.arriving(chain.WeightsByName, s)
		if pair {
			arriving = m.extend(chain.WeightsByName, "alpha", a, s)
		}
		return ws.Apply(ws.OpQuotient, ws.Apply(ws.OpProduct, arriving, ws.Ref(m.Node("beta", s.Last, s.Label), ws.Following)), normaliser)
	}
	// Two neighbours' labels meet at a cut, or lie in one segment.
	var begun, over []semicrf.Segment
	first := s.First
	if pair {
		begun, first = m.beginning(first, s.Label), first-1
	}
	if a == s.Label {
		over = m.covering(first, s.Last, s.Label)
	}
	return ws.Over(ws.OpSum, len(begun)+len(over), func(k int) ws.Expr {
		if k < len(begun) {
			return ws.Ref(m.on("P", begun[k], a), ws.Previous)
		}
		return ws.Ref(m.on("P", over[k-len(begun)]), ws.Previous)
	})
}

func (m *model) aboutProbability(id ws.ID) say.Text {
	switch {
	case id.Pos == ws.NoPos:
		return say.T("the probability of this segmentation", "这种切分的概率")
	case id.Args == "":
		return say.T("the probability of each label on {1}", "{1}取各个标记的概率", m.stretch(id.Pos, max(id.Pos, id.End)))
	}
	s, a := m.segmentOf(id)
	switch pair := len(id.List()) == 2; {
	case id.End == 0 && pair:
		return say.T("the probability that position {1} has label {2} and the one before it {3}", "位置 {1} 标为 {2}、前一位置标为 {3} 的概率", say.N(s.First), m.Name(s.Label), m.Name(a))
	case id.End == 0:
		return say.T("the probability that {1} lies in a segment with label {2}", "{1} 落在标为 {2} 的片段里的概率", m.Position(s.First), m.Name(s.Label))
	case pair:
		return say.T("the probability that {1} is one segment with label {2}, after {3}", "{1}恰好成为一个片段、标为 {2} 且前接 {3} 的概率", m.stretch(s.First, s.Last), m.Name(s.Label), m.Name(a))
	}
	return say.T("the probability that {1} is one segment with label {2}", "{1}恰好成为一个片段且标为 {2} 的概率", m.stretch(s.First, s.Last), m.Name(s.Label))
}

// addFeatures adds the weights, the sentence, and each feature's expectation.
func (m *model) addFeatures() {
	f := m.features
	f.DefineWeights(m.Base, m.describe, chain.Source[int]{})
	m.DefineSentence("x", nil)
	m.Sheet.Families["E"] = f.Family("E", ws.Untyped{
		Value: func(id ws.ID) ws.Value { return number(m.posterior.Expectation(f.Of(id))) },
		Derive: func(id ws.ID) ws.Expr {
			feature, sites := &f.All[f.Of(id)], m.lattice.Sites(f.Of(id))
			sum := ws.Over(ws.OpSum, len(sites), func(k int) ws.Expr {
				switch site := sites[k]; {
				case site.Label == crf.Stop:
					return ws.Ref(m.Node("P", m.N, site.From), ws.Edge)
				case feature.Transition:
					return ws.Ref(m.on("P", site.Segment, site.From), ws.Edge)
				default:
					return ws.Ref(m.on("P", site.Segment), ws.Emission)
				}
			})
			if feature.Value != 1 {
				return ws.Apply(ws.OpProduct, ws.Const(feature.Value), sum)
			}
			return sum
		},
		About: func(id ws.ID) say.Text {
			return say.T("the expectation of {1} over all segmentations", "特征 {1} 在所有切分上的期望", say.S(id.List()[0]))
		},
	})
}
