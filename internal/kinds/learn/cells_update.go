package learn

import (
	"strings"

	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var largestTotalID = ws.DeclareCell("S")

// defineUpdate adds the cells of the update that led to a stage.
func (l *learner) defineUpdate(sheet *ws.Sheet, s stage) {
	k, u, method := s.k, l.trace().At(s.k), l.method()
	change := ws.Def[int]{
		Value:  func(f int) ws.Value { return chain.Score(l.moved(k, f)) },
		Derive: func(f int) ws.Expr { return l.deriveChange(k, f) },
	}
	if method.IsScaling() {
		change.Stem = "δ"
		sheet.Aliases = append(sheet.Aliases, l.byDelta)
	} else if s.inner { // on the root, the name is the setting's
		l.defineStepSize(sheet, s)
	}
	l.defineEach(sheet, s, l.change, say.T("how far this update moved the weight of {1}", "这次更新中 {1} 的权值的改变量"), change)
	switch {
	case method == train.GIS:
		largestTotalID.Define(sheet, ws.Cell{
			Value: func() ws.Value { return chain.Score(u.S) },
			About: say.T("the most that all features add up to on any path", "任一路径上所有特征之和的最大值"),
		})
	case method == train.AveragedPerceptron:
		l.defineEach(sheet, s, l.current,
			say.T("the perceptron's own weight of {1}, before averaging", "感知机自己的（平均之前的）{1} 的权值"), ws.Def[int]{
				Value:  func(f int) ws.Value { return chain.Score(u.Current[f]) },
				Derive: func(f int) ws.Expr { return l.deriveCorrected(k, f) },
			})
	case u.Direction != nil && !method.IsScaling():
		l.defineEach(sheet, s, l.dir,
			say.T("the direction of this update, along the weight of {1}", "这次更新的搜索方向在 {1} 上的分量"),
			ws.Def[int]{Derive: func(f int) ws.Expr { return solved(u.Direction[f], l.grad.at(k-1, f)) }})
	}
}

// defineStepSize adds the step that a stage's update took, under the setting's name.
func (l *learner) defineStepSize(sheet *ws.Sheet, s stage) {
	step := l.trace().At(s.k).Step
	derivation := solved(step, l.at(s.k-1, lossID))
	if step == l.step.Value {
		derivation = ref(l.step.ID())
	}
	l.step.ID().Define(sheet, ws.Cell{
		Value:  func() ws.Value { return chain.Score(step) },
		Derive: func() ws.Expr { return s.outward(derivation) },
		About:  say.T("the step size of this update", "这次更新的步长"), Stem: l.step.Stem,
	})
	sheet.Aliases = append(sheet.Aliases, l.byEta)
}

// byDelta resolves the book's δ(t1) of iterative scaling.
func (l *learner) byDelta(t ws.Typed) (ws.ID, bool) {
	id, err := l.change.Resolve(t)
	return id, err == nil && strings.EqualFold(t.Name, "delta")
}

// moved returns how far update k moved feature f's weight.
func (l *learner) moved(k, f int) float64 {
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
	switch observed, expected := l.observed.term(k-1, f), l.expected.term(k-1, f); {
	case l.forbids(f):
		return ws.Const(0)
	case !l.method().IsScaling():
		return minus(l.w.term(k, f), l.w.term(k-1, f))
	case l.method() == train.GIS && !l.penalised() && l.point(k - 1).Expected[f] > 1e-13:
		return over(ln(over(observed, expected)), ws.Ref(l.at(k, largestTotalID), ws.Normaliser))
	default:
		return solved(l.moved(k, f), observed.Ref, expected.Ref)
	}
}

// stepSize refers to the setting if update k used it, and otherwise to the step that the update found.
func (l *learner) stepSize(k int) ws.Expr {
	if l.trace().At(k).Step == l.step.Value {
		return ws.Ref(l.step.ID(), ws.Normaliser)
	}
	return ws.Ref(l.at(k, l.step.ID()), ws.Normaliser)
}

func (l *learner) deriveWeight(k, f int) ws.Expr {
	u, method, before := l.trace().At(k), l.method(), l.w.term(k-1, f)
	var rule ws.Expr
	switch {
	case l.forbids(f):
		return before
	case method.IsScaling():
		return plus(before, l.change.term(k, f))
	case method == train.Perceptron:
		return l.deriveCorrected(k, f)
	case method == train.AveragedPerceptron:
		return l.deriveAverage(k, f)
	case method == train.SGD && !u.detailed:
		return solved(u.Weights[f], before.Ref, l.stepSize(k).Ref)
	case method == train.SGD:
		gradient := sumOver(u.Batches, func(b train.Batch) ws.Expr { return ws.Const(b.Gradient[f]).As(ws.Edge) })
		rule = minus(before, times(l.stepSize(k), gradient))
	case method == train.GD:
		rule = minus(before, times(l.stepSize(k), l.grad.term(k-1, f)))
	default:
		rule = plus(before, times(l.stepSize(k), l.dir.term(k, f)))
	}
	// L1 stops a weight at 0, or slows it as it crosses.
	if l.l1.Value > 0 && !ws.Same(ws.Eval(rule, l.root.Sheet.Value), chain.Score(u.Weights[f]), 1e-11) {
		return solved(u.Weights[f], before.Ref, l.grad.at(k-1, f), l.l1.ID())
	}
	return rule
}

// unaveraged returns a perceptron's own weights after update k, and their family.
func (l *learner) unaveraged(k int) ([]float64, perFeature) {
	if k > 0 && l.method() == train.AveragedPerceptron {
		return l.trace().At(k).Current, l.current
	}
	return l.weights(k), l.w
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
	before, mistakes := family.term(k-1, f), l.corrections(k, f)
	if weights, _ := l.unaveraged(k); !l.trace().At(k).detailed && !l.forbids(f) {
		return solved(weights[f], before.Ref)
	}
	if len(mistakes) == 0 {
		return before
	}
	return plus(before, times(l.stepSize(k), sumOver(mistakes, func(m train.Mistake) ws.Expr {
		it := l.data[m.Example]
		return times(l.countOf(it), minus(ws.Ref(l.total(f, it, it.y), ws.Previous), ws.Ref(l.total(f, it, m.Path), ws.Following)))
	})))
}

// deriveAverage is the mean of the perceptron's weight after every sequence so far.
func (l *learner) deriveAverage(k, f int) ws.Expr {
	u, items := l.trace().At(k), occurring(l.data)
	if !u.detailed {
		return solved(u.Weights[f], l.w.at(k-1, f), l.current.at(k, f))
	}
	var terms []ws.Expr
	if k > 1 {
		terms = append(terms, times(ws.Const(float64((k-1)*len(items))), l.w.term(k-1, f)))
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
