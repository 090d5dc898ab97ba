package learn

import (
	"strings"

	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var largestTotalID = ws.Named("S")

// addUpdate derives the weights after update s.k from those before, and adds that update's own cells.
func (l *learner) addUpdate(s stage) {
	k, u, method := s.k, l.trace().At(s.k), l.method()
	s.Amend("w", func(w *ws.Untyped) {
		w.Input = nil
		w.About = func(id ws.ID) say.Text {
			return say.T("the weight of {1} after {2}", "{1} 在 {2}之后的权值", say.S(id.List()[0]), updates(k))
		}
		w.Derive = func(id ws.ID) ws.Expr { return s.outward(l.deriveWeight(k, s.Features.Of(id))) }
	})
	s.each("change", say.T("how far this update moved the weight of {1}", "这次更新中 {1} 的权值的改变量"),
		func(f int) float64 { return l.change(k, f) }, func(f int) ws.Expr { return l.deriveChange(k, f) })
	if s.inner && !method.IsScaling() {
		s.single(stepID.Name, say.T("the step size of this update", "这次更新的步长"), func() float64 { return u.Step }, func() ws.Expr {
			if u.Step == l.knobs.amount(stepID) {
				return ref(stepID)
			}
			return solved(u.Step, l.at(k-1, lossID))
		})
		s.Amend(stepID.Name, func(f *ws.Untyped) { f.Stem = "η" })
		s.Sheet.Aliases = append(s.Sheet.Aliases, eta)
	}
	switch {
	case method.IsScaling():
		s.Amend("change", func(f *ws.Untyped) { f.Stem = "δ" })
		s.Sheet.Aliases = append(s.Sheet.Aliases, s.delta)
		if method == train.GIS {
			s.single("S", say.T("the most that all features add up to on any path", "任一路径上所有特征之和的最大值"), func() float64 { return u.S }, func() ws.Expr { return ws.Expr{} })
		}
	case method == train.AveragedPerceptron:
		s.each("current", say.T("the perceptron's own weight of {1}, before averaging", "感知机自己的（平均之前的）{1} 的权值"),
			func(f int) float64 { return u.Current[f] }, func(f int) ws.Expr { return l.deriveCorrected(k, f) })
	case u.Direction != nil:
		s.each("dir", say.T("the direction of this update, along the weight of {1}", "这次更新的搜索方向在 {1} 上的分量"),
			func(f int) float64 { return u.Direction[f] }, func(f int) ws.Expr { return solved(u.Direction[f], l.cell("grad", k-1, f)) })
	}
}

// delta resolves the book's δ(t1) of iterative scaling.
func (s stage) delta(t ws.Typed) (ws.ID, bool) {
	id, err := s.Sheet.Families["change"].Resolve(t)
	return id, err == nil && strings.EqualFold(t.Name, "delta")
}

func (l *learner) change(k, f int) float64 {
	switch u := l.trace().At(k); {
	case l.forbids(f):
		return 0
	case l.method().IsScaling():
		return u.Direction[f]
	default:
		return u.Weights[f] - l.weights(k - 1)[f]
	}
}

func (l *learner) deriveChange(k, f int) ws.Expr {
	switch observed, expected := l.term("observed", k-1, f), l.term("expected", k-1, f); {
	case l.forbids(f):
		return ws.Const(0)
	case !l.method().IsScaling():
		return minus(l.term("w", k, f), l.term("w", k-1, f))
	case l.method() == train.GIS && !l.penalised() && l.point(k - 1).Expected[f] > 1e-13:
		return over(ln(over(observed, expected)), ws.Ref(l.at(k, largestTotalID), ws.Normaliser))
	default:
		return solved(l.change(k, f), observed.Ref, expected.Ref)
	}
}

// stepSize refers to the setting if update k used it, and otherwise to the step that the update found.
func (l *learner) stepSize(k int) ws.Expr {
	if l.trace().At(k).Step == l.knobs.amount(stepID) {
		return ws.Ref(stepID, ws.Normaliser)
	}
	return ws.Ref(l.at(k, stepID), ws.Normaliser)
}

func (l *learner) deriveWeight(k, f int) ws.Expr {
	u, method, before := l.trace().At(k), l.method(), l.term("w", k-1, f)
	var rule ws.Expr
	switch {
	case l.forbids(f):
		return before
	case method.IsScaling():
		return plus(before, l.term("change", k, f))
	case method == train.Perceptron:
		return l.deriveCorrected(k, f)
	case method == train.AveragedPerceptron:
		return l.deriveAverage(k, f)
	case method == train.SGD && !u.detailed:
		return solved(u.Weights[f], before.Ref, l.stepSize(k).Ref)
	case method == train.SGD:
		rule = minus(before, times(l.stepSize(k), sumOf(len(u.Batches), func(b int) ws.Expr { return ws.Const(u.Batches[b].Gradient[f]).As(ws.Edge) })))
	case method == train.GD:
		rule = minus(before, times(l.stepSize(k), l.term("grad", k-1, f)))
	default:
		rule = plus(before, times(l.stepSize(k), l.term("dir", k, f)))
	}
	// L1 stops a weight at 0, or slows it as it crosses.
	if l.knobs.amount(l1ID) > 0 && !ws.Same(ws.Eval(rule, l.root.Sheet.Value), chain.Score(u.Weights[f]), 1e-11) {
		return solved(u.Weights[f], before.Ref, l.cell("grad", k-1, f), l1ID)
	}
	return rule
}

// unaveraged returns a perceptron's own weights after update k, and their family.
func (l *learner) unaveraged(k int) ([]float64, string) {
	if k > 0 && l.method() == train.AveragedPerceptron {
		return l.trace().At(k).Current, "current"
	}
	return l.weights(k), "w"
}

// corrections returns the mistakes of pass k that moved feature f's weight.
func (l *learner) corrections(k, f int) (moved []train.Mistake) {
	weights, _ := l.unaveraged(k - 1)
	for _, mistake := range l.trace().At(k).Mistakes {
		if chain.Score(mistake.Weights[f]-weights[f]) != ws.Float(0) && !l.forbids(f) {
			moved = append(moved, mistake)
		}
		weights = mistake.Weights
	}
	return moved
}

// deriveCorrected is w + η Σ count × (F(right) − F(wrong)), over the mistakes of pass k.
func (l *learner) deriveCorrected(k, f int) ws.Expr {
	_, family := l.unaveraged(k - 1)
	before, mistakes := l.term(family, k-1, f), l.corrections(k, f)
	if weights, _ := l.unaveraged(k); !l.trace().At(k).detailed && !l.forbids(f) {
		return solved(weights[f], before.Ref)
	}
	if len(mistakes) == 0 {
		return before
	}
	return plus(before, times(l.stepSize(k), sumOf(len(mistakes), func(m int) ws.Expr {
		it := l.data[mistakes[m].Example]
		return it.weighed(minus(ws.Ref(l.total(f, it, it.y), ws.Previous), ws.Ref(l.total(f, it, mistakes[m].Path), ws.Following)))
	})))
}

// deriveAverage is the mean of the perceptron's weight after every sequence so far.
func (l *learner) deriveAverage(k, f int) ws.Expr {
	u, items := l.trace().At(k), occurring(l.data)
	if !u.detailed {
		return solved(u.Weights[f], l.cell("w", k-1, f), l.cell("current", k, f))
	}
	var terms []ws.Expr
	if k > 1 {
		terms = append(terms, times(ws.Const(float64((k-1)*len(items))), l.term("w", k-1, f)))
	}
	weights, _ := l.unaveraged(k - 1)
	mistakes := u.Mistakes
	for _, it := range items {
		if len(mistakes) > 0 && l.data[mistakes[0].Example] == it {
			weights, mistakes = mistakes[0].Weights, mistakes[1:]
		}
		terms = append(terms, ws.Const(weights[f]))
	}
	return over(plus(terms...), ws.Const(float64(k*len(items))))
}
