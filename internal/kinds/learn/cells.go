package learn

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"crfx/crf"
	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var (
	lossID    = ws.Named("loss")
	loglikID  = ws.Named("loglik")
	meanID    = ws.Named("meanloglik")
	penaltyID = ws.Named("penalty")
)

// cell returns a family's cell for feature f after update k.
func (l *learner) cell(name string, k, f int) ws.ID {
	id := ws.Named(name, l.model.Features[f].Name)
	if name == "observed" || name == "Edata" { // which no update changes
		return id
	}
	return l.at(k, id)
}

func (l *learner) term(name string, k, f int) ws.Expr {
	roles := map[string]ws.Role{"w": ws.Feature, "observed": ws.Previous, "expected": ws.Following, "grad": ws.Edge, "dir": ws.Edge, "change": ws.Edge}
	return ws.Ref(l.cell(name, k, f), roles[name])
}

func (l *learner) name(f int) say.Text { return say.S(l.model.Features[f].Name) }

func (l *learner) forbids(f int) bool { return math.IsInf(l.model.Features[f].Weight, -1) }

// each adds a family with a cell for each feature, whose name is {1} in about. Without a value, its derivation is evaluated.
func (s stage) each(name string, about say.Text, value func(f int) float64, derive func(f int) ws.Expr) {
	features := s.Features
	family := ws.Untyped{
		Derive: func(id ws.ID) ws.Expr { return s.outward(derive(features.Of(id))) },
		About:  func(id ws.ID) say.Text { return say.T(about.EN, about.ZH, say.S(id.List()[0])) },
	}
	if value != nil {
		family.Value = func(id ws.ID) ws.Value { return chain.Score(value(features.Of(id))) }
	}
	s.Sheet.Families[name] = features.Family(name, family)
}

// valued gives a family of one cell a value of any size.
func (s stage) valued(name string, value func() crf.Wide) {
	s.Amend(name, func(f *ws.Untyped) { f.Value = func(ws.ID) ws.Value { return ws.Number{Wide: value()} } })
}

// eachValued does the same for a family with a cell for each feature.
func (s stage) eachValued(name string, value func(f int) crf.Wide) {
	s.Amend(name, func(f *ws.Untyped) {
		f.Value = func(id ws.ID) ws.Value { return ws.Number{Wide: value(s.Features.Of(id))} }
	})
}

// solvedAs is solved for a value of any size.
func solvedAs(value crf.Wide, from ...ws.ID) ws.Expr {
	e := solved(0, from...)
	e.Value = ws.Number{Wide: value}
	return e
}

// addCells gives the model's own sheet after update s.k the objective, its parts, and the update that led there.
func (l *learner) addCells(s stage) {
	l.addLoss(s)
	l.addGradient(s)
	l.addCheck(s)
	l.addHessian(s)
	s.guard(l.failure, "loss", "loglik", "meanloglik", "penalty", "observed", "expected", "Edata", "Emodel", "grad", "above", "below", "slope", "H")
	if l.test != nil {
		l.addMargins(s)
		s.guard(l.failure, "margin")
	}
	if s.k > 0 {
		l.addUpdate(s)
		return
	}
	s.Amend("w", func(w *ws.Untyped) {
		w.About = func(id ws.ID) say.Text { return l.describe(s.Features.Of(id)) }
		w.Input = func(id ws.ID) *ws.Input {
			f := s.Features.Of(id)
			if chain.IsAdded(l.model.Features[f]) {
				return nil
			}
			return l.file.NumberInput(crf.Float(l.model.Features[f].Weight), 0.1, math.Inf(-1), l.weightKeys(f)...)
		}
	})
}

// averaged is the book's way with the data's totals.
var averaged = ws.Variant{
	Cause: ws.Rescaled, Alone: true,
	Says: say.T("you divided by N, as the book does with P̃; here it is a total over the data", "你像书中用 P̃ 那样除以了 N，而这里是对全部数据求和"),
	Derive: func(id ws.ID) ws.Expr {
		if !slices.Contains([]string{"loss", "loglik", "observed", "expected", "grad"}, id.Name) {
			return ws.Expr{}
		}
		return over(ref(id), ref(totalID))
	},
}

func (l *learner) penalised() bool { return l.knobs.amount(l2ID) > 0 || l.knobs.amount(l1ID) > 0 }

func (l *learner) addLoss(s stage) {
	k := s.k
	addLikelihood(s, &l.course, func() crf.Wide { return l.assessed(k).Get().misfit.Neg() }, func() ws.Expr {
		return overData(occurring(l.data), func(it *item) ws.Expr { return ln(ws.Ref(l.onPath("P", k, it), ws.Edge)) })
	})
	s.single("penalty", say.T("what the loss charges for large weights", "正则化项：对大权值的惩罚"), nil, func() ws.Expr { return l.derivePenalty(k) })
	s.single("loss", say.T("the training objective, which learning lowers", "损失函数：学习要使它变小"), nil, func() ws.Expr {
		if l.penalised() {
			return minus(ref(l.at(k, penaltyID)), ref(l.at(k, loglikID)))
		}
		return ws.Apply(ws.OpNegate, ref(l.at(k, loglikID)))
	})
	s.valued("loss", sync.OnceValue(func() crf.Wide { return l.loss(k, nudge{}) }))
}

// addLikelihood adds the log-likelihood and its mean.
func addLikelihood(s stage, c *course, value func() crf.Wide, derive func() ws.Expr) {
	s.single(loglikID.Name, say.T("the log-likelihood of the data", "数据的对数似然"), nil, derive)
	s.valued(loglikID.Name, value)
	s.single(meanID.Name, say.T("the log-likelihood of an average sequence", "平均对数似然"), nil, func() ws.Expr {
		return over(ref(c.at(s.k, loglikID)), ws.Ref(totalID, ws.Normaliser))
	})
}

// derivePenalty is (L2/2) Σ w² + L1 Σ |w|, over the weights that are neither 0 nor forbidden.
func (l *learner) derivePenalty(k int) ws.Expr {
	var charged []int
	weights := l.weights(k)
	for f, w := range weights {
		if w != 0 && !l.forbids(f) {
			charged = append(charged, f)
		}
	}
	var parts []ws.Expr
	if l.knobs.amount(l2ID) > 0 {
		parts = append(parts, times(over(ref(l2ID), ws.Const(2)), sumOf(len(charged), func(j int) ws.Expr {
			return times(l.term("w", k, charged[j]), l.term("w", k, charged[j]))
		})))
	}
	if l.knobs.amount(l1ID) > 0 {
		parts = append(parts, times(ref(l1ID), sumOf(len(charged), func(j int) ws.Expr {
			if f := charged[j]; weights[f] < 0 {
				return ws.Apply(ws.OpNegate, l.term("w", k, f))
			}
			return l.term("w", k, charged[j])
		})))
	}
	return plus(parts...)
}

// total returns the cell of the total of feature f, which can fire in an item, along a path. No weight changes it.
func (l *learner) total(f int, it *item, path []int) ws.ID {
	c := l.chainOf(l.shown, it)
	own, _ := l.within(c, f)
	return c.Features.Total(own, path).In(l.plainScope(it))
}

// sites returns the positions of a chain at which feature f can fire.
func (l *learner) sites(c *chain.Chain, f int) []int {
	if own, has := l.within(c, f); has {
		return c.Features.Instance.Sites(own)
	}
	return nil
}

func (l *learner) addGradient(s stage) {
	k := s.k
	s.each("observed", say.T("the total of {1} over the data", "特征 {1} 在数据中的观测计数"),
		func(f int) float64 { return l.survey.Get().objective.Data.Observed()[f] },
		func(f int) ws.Expr {
			return overData(l.survey.Get().firesOn[f], func(it *item) ws.Expr { return ws.Ref(l.total(f, it, it.y), ws.Previous) })
		})
	s.each("expected", say.T("the total of {1} that the model expects over the data", "特征 {1} 在模型下的期望计数"),
		nil, func(f int) ws.Expr { return l.deriveExpected(k, f) })
	s.eachValued("expected", func(f int) crf.Wide { return l.expected(k, f) })
	perSequence := func(name string) func(int) ws.Expr {
		return func(f int) ws.Expr { return over(l.term(name, k, f), ws.Ref(totalID, ws.Normaliser)) }
	}
	s.each("Edata", say.T("the expectation of {1} under the data's P̃(x,y)", "特征 {1} 关于经验分布 P̃(x,y) 的期望"), nil, perSequence("observed"))
	s.each("Emodel", say.T("the expectation of {1} under P̃(x)P(y|x)", "特征 {1} 关于 P̃(x)P(y|x) 的期望"), nil, perSequence("expected"))
	s.each("grad", say.T("the slope of the loss along the weight of {1}", "损失函数对 {1} 的权值的偏导数"), nil, func(f int) ws.Expr { return l.deriveGradient(k, f) })
	s.eachValued("grad", func(f int) crf.Wide { return l.gradient(k, f) })
}

// deriveExpected is Σ count × E[F|x], with the items that share an x taken together.
func (l *learner) deriveExpected(k, f int) ws.Expr {
	s := l.survey.Get()
	firsts := s.reaches[f]
	switch {
	case s.leaky:
		return solvedAs(l.expected(k, f), l.at(k, loglikID))
	case l.local:
		var items []*item
		for _, first := range firsts {
			items = append(items, s.alike[first]...)
		}
		return overData(items, func(it *item) ws.Expr { return l.localExpectation(k, f, it) })
	}
	return sumOf(len(firsts), func(j int) ws.Expr {
		alike := s.alike[firsts[j]]
		count := sumOf(len(alike), func(a int) ws.Expr { return ref(alike[a].countID()) })
		if len(s.alike) == 1 && len(alike) > 1 {
			count = ref(totalID)
		}
		return times(count, ws.Ref(ws.Named("E", l.model.Features[f].Name).In(l.scope(k, firsts[j])), ws.Following))
	})
}

// localExpectation adds up a MEMM's probabilities of the steps that leave an item's true labels and fire feature f.
func (l *learner) localExpectation(k, f int, it *item) ws.Expr {
	c, feature := l.chainOf(k, it), &l.model.Features[f]
	var steps []ws.Expr
	for _, i := range l.sites(c, f) {
		for a, b := crf.LabelAt(it.y, i-1), 0; b < c.M && i <= c.N; b++ {
			if feature.Accepts(a, b) && !c.Numbers.M(i, a, b).IsZero() {
				steps = append(steps, ws.Ref(c.Step("M", i, a, b).In(l.scope(k, it)), ws.Following))
			}
		}
	}
	if feature.Value != 1 {
		return times(ws.Const(feature.Value), plus(steps...))
	}
	return plus(steps...)
}

// deriveGradient is expected − observed + L2 × w ± L1.
func (l *learner) deriveGradient(k, f int) ws.Expr {
	if l.forbids(f) {
		return ws.Const(0)
	}
	gradient := minus(l.term("expected", k, f), l.term("observed", k, f))
	if l.knobs.amount(l2ID) > 0 {
		gradient = plus(gradient, times(ref(l2ID), l.term("w", k, f)))
	}
	// At w = 0 the slope is that of the side towards which the loss falls, or 0 if it rises on both.
	switch w, g := l.weights(k)[f], l.gradient(k, f).Frac; {
	case l.knobs.amount(l1ID) == 0:
		return gradient
	case w > 0 || (w == 0 && g < 0):
		return plus(gradient, ref(l1ID))
	case w < 0 || g > 0:
		return minus(gradient, ref(l1ID))
	}
	return solved(0, l.cell("expected", k, f), l.cell("observed", k, f), l1ID)
}

// lossWith returns the loss after update k with one weight moved.
func (l *learner) lossWith(k, f int, by float64) (float64, error) {
	weights := slices.Clone(l.weights(k))
	weights[f] += by
	p, err := l.survey.Get().objective.At(weights)
	return p.Loss, err
}

// addCheck adds the central difference that checks a gradient.
func (l *learner) addCheck(s stage) {
	for side, name := range []string{"above", "below"} {
		value := func(f int) crf.Wide { return l.around([2]int{s.k, f}).Get()[side] }
		about := say.T("the loss with the weight of {1} raised by ε", "把 {1} 的权值增加 ε 后的损失")
		if name == "below" {
			about = say.T("the loss with the weight of {1} lowered by ε", "把 {1} 的权值减少 ε 后的损失")
		}
		s.each(name, about, nil, func(f int) ws.Expr { return solvedAs(value(f), l.cell("w", s.k, f), epsilonID) })
	}
	s.each("slope", say.T("the slope along the weight of {1}, measured by finite differences", "用有限差分量出的、损失沿 {1} 的权值的斜率"), nil, func(f int) ws.Expr {
		return over(minus(l.term("above", s.k, f), l.term("below", s.k, f)), times(ws.Const(2), ref(epsilonID)))
	})
}

// addHessian adds H(t1,t2).
func (l *learner) addHessian(s stage) {
	names := s.Features.Names
	pair := func(id ws.ID) (f, g int) {
		f, _ = names.Index(id.List()[0])
		g, _ = names.Index(id.List()[1])
		return f, g
	}
	s.Sheet.Families["H"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if len(names.All) > train.MaxNewton {
				return ws.ID{}, say.Fail("the Hessian is computed for at most {1} weights", "权值不超过 {1} 个时才计算海塞矩阵", say.N(train.MaxNewton))
			}
			if t.Pos != ws.NoPos || len(t.Args) != 2 {
				return ws.ID{}, say.Fail("it takes two features' names, as in H(t1,t2)", "它要带两个特征名，如 H(t1,t2)")
			}
			f, err := names.Find(t.Args[0].Value)
			if err != nil {
				return ws.ID{}, err
			}
			g, err := names.Find(t.Args[1].Value)
			return ws.Named("H", names.All[f], names.All[g]), err
		},
		Derive: func(id ws.ID) ws.Expr {
			f, g := pair(id)
			return s.outward(solvedAs(l.curvatures([2]int{s.k, g}).Get()[f], l.cell("grad", s.k, f), l.cell("w", s.k, g)))
		},
		About: func(id ws.ID) say.Text {
			f, g := pair(id)
			return say.T("an entry of the Hessian: how fast the gradient of {1} grows with the weight of {2}", "海塞矩阵的元素：{1} 的梯度随 {2} 的权值变化的速率", l.name(f), l.name(g))
		},
	}
}

// addMargins adds margin(1): how far a test sequence's best path outscores its true one.
func (l *learner) addMargins(s stage) {
	s.Sheet.Families["margin"] = ws.Untyped{
		Resolve: numbered("margin", len(l.test)),
		Derive: func(id ws.ID) ws.Expr {
			number, _ := strconv.Atoi(id.Args)
			it := l.test[number-1]
			c := l.chainOf(s.k, it)
			best := c.OnPath("score", c.Viterbi().Path).In(l.scope(s.k, it))
			return s.outward(minus(ws.Ref(best, ws.Following), ws.Ref(l.onPath("score", s.k, it), ws.Previous)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("how far the best path of test sequence {1} outscores its true labels", "第 {1} 个测试序列的最优路径比正确标记高出多少分", say.S(id.Args))
		},
	}
}
