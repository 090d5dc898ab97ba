package scores

import (
	"sync"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// loss is −ln P(y|x) of the gold path, with its gradient.
type loss struct {
	*layer
	totals *task.Value[totals]
}

// totals holds, for each step a → b between labels, how often the model expects it how often the gold path has it, and the difference.
type totals struct {
	expected, slopes []crf.Wide
	observed         []float64
}

func newLoss(l *layer) *loss {
	s := &loss{layer: l}
	s.totals = task.NewValue(l.file.Work, l.N*l.M*l.M, func() totals {
		t, gold := totals{observed: make([]float64, l.M*l.M)}, l.Chosen()
		t.expected, t.slopes = l.Posterior.EdgeSlopes(gold)
		for k, b := range gold[1:] {
			t.observed[gold[k]*l.M+b]++
		}
		return t
	})
	s.addLoss()
	s.addGradient()
	for _, name := range []string{"loss", "grad", "observed"} {
		if !s.hasGold() {
			l.Sheet.Families[name] = ws.Untyped{Resolve: func(ws.Typed) (ws.ID, error) {
				return ws.ID{}, say.Fail("this needs the gold labels. Give them as \"y\" in the file, or with --set y='…'.", "这需要正确的标记序列。请在文件中用 “y” 给出，或使用 --set y='…'。")
			}}
		}
	}
	return s
}

func (s *loss) hasGold() bool { return s.file.Get("y").Exists() }

func (s *loss) goldScore() ws.ID { return s.OnPath("score", s.Chosen()) }

func (s *loss) addLoss() {
	value := sync.OnceValue(func() ws.Value { return ws.Number{Wide: s.Posterior.Loss(s.Chosen())} })
	if s.hasGold() {
		s.Model.Warm = append(s.Model.Warm, func() { value() })
	}
	s.Sheet.Families["loss"] = ws.Untyped{
		Resolve: ws.Plainly("loss"),
		Value:   func(ws.ID) ws.Value { return value() },
		Derive: func(ws.ID) ws.Expr {
			return ws.Apply(ws.OpDifference, ws.Ref(ws.Named("logZ"), ws.Normaliser), ws.Ref(s.goldScore(), ws.Edge))
		},
		About: func(ws.ID) say.Text {
			return say.T("−ln P(y|x) of the gold path", "正确路径的负对数似然 −ln P(y|x)")
		},
	}
}

// isGold is 1 if the gold path has label y at position i, and otherwise 0.
func (s *loss) isGold(i, y int) float64 {
	if s.Chosen()[i-1] == y {
		return 1
	}
	return 0
}

// end returns the node that a step from start or to stop amounts to.
func (s *loss) end(a, b int) (i, y int) {
	if a == crf.Start {
		return 1, b
	}
	return s.N, a
}

func (s *loss) expected(a, b int) ws.Value {
	if a < 0 || b < 0 {
		return ws.Number{Wide: s.Posterior.Node(s.end(a, b))}
	}
	return ws.Number{Wide: s.totals.Get().expected[a*s.M+b]}
}

func (s *loss) deriveExpected(a, b int) ws.Expr {
	if a < 0 || b < 0 {
		i, y := s.end(a, b)
		return ws.Ref(s.Node("P", i, y), ws.Emission)
	}
	return ws.Over(ws.OpSum, s.N-1, func(k int) ws.Expr { return ws.Ref(s.Step("P", k+2, a, b), ws.Edge) })
}

func (s *loss) observed(a, b int) ws.Value {
	if a < 0 || b < 0 {
		return ws.Float(s.isGold(s.end(a, b)))
	}
	return ws.Float(s.totals.Get().observed[a*s.M+b])
}

func (s *loss) byEmission(i, y int) ws.Value {
	slope := s.Numbers.NewTally()
	s.Posterior.TallyNode(&slope, i, func(b int) bool { return b == y })
	slope.Count(-s.isGold(i, y))
	return ws.Number{Wide: slope.Sum()}
}

func (s *loss) byTransitionScore(a, b int) ws.Value {
	if a < 0 || b < 0 {
		return s.byEmission(s.end(a, b))
	}
	return ws.Number{Wide: s.totals.Get().slopes[a*s.M+b]}
}

// addGradient adds gradᵢ(b) = P(yᵢ=b|x) − [yᵢ=b], and grad(a,b) = expected(a,b) − observed(a,b).
func (s *loss) addGradient() {
	s.Sheet.Families["expected"] = s.pairFamily("expected", say.T("how often the model expects each transition", "各种转移的期望次数"),
		func(arrow say.Text) say.Text {
			return say.T("how often the model expects {1}", "转移 {1} 的期望次数", arrow)
		}, s.expected, s.deriveExpected)
	s.Sheet.Families["observed"] = s.pairFamily("observed", say.T("how often the gold path takes each transition", "各种转移在正确路径中出现的次数"),
		func(arrow say.Text) say.Text {
			return say.T("how often the gold path takes {1}", "转移 {1} 在正确路径中出现的次数", arrow)
		},
		s.observed, func(int, int) ws.Expr { return ws.Expr{} })
	derive := func(a, b int) ws.Expr {
		return ws.Apply(ws.OpDifference, ws.Ref(s.pair("expected", a, b), ws.Edge), ws.Ref(s.pair("observed", a, b), ws.Feature))
	}
	transitions := s.pairFamily("grad", say.T("∂loss by each transition; a row is the earlier label", "损失对各转移得分的偏导数，行是前一个标记"),
		func(arrow say.Text) say.Text {
			return say.T("∂loss by the transition score of {1}", "损失对 {1} 的转移得分的偏导数", arrow)
		},
		s.byTransitionScore, derive)
	s.AddNodes(chain.NodesByName{
		Name: "grad", First: 1, Last: s.N, Vector: say.T("∂loss by the emissions", "损失对发射得分的偏导数"),
		Value: s.byEmission,
		Derive: func(i, y int) ws.Expr {
			return ws.Apply(ws.OpDifference, ws.Ref(s.Node("P", i, y), ws.Emission), ws.Const(s.isGold(i, y)))
		},
		About: func(i, y int) say.Text {
			return say.T("∂loss by the emission score of label {1} at {2}", "损失对{2} 标记 {1} 的发射得分的偏导数", s.Name(y), s.Position(i))
		},
	})
	emissions := s.Sheet.Families["grad"]
	of := func(position int) ws.Untyped {
		if position == ws.NoPos {
			return transitions
		}
		return emissions
	}
	s.Sheet.Families["grad"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return of(t.Pos).Resolve(t) },
		Value:   func(id ws.ID) ws.Value { return of(id.Pos).Value(id) },
		Derive:  func(id ws.ID) ws.Expr { return of(id.Pos).Derive(id) },
		About:   func(id ws.ID) say.Text { return of(id.Pos).About(id) },
	}
}
