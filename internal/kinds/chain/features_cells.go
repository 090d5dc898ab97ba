package chain

import (
	"slices"
	"strconv"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// DeriveScore is Wᵢ(a,b) = Σₖ wₖ fₖ(a,b,x,i), over the features that fire.
func (f *Features) DeriveScore(i, a, b int) ws.Expr { return f.Terms(f.Instance.Firing(i, a, b)) }

var (
	otherPosition = say.T("the right labels, another position", "标记相符，位置不符")
	otherWords    = say.T("the right labels, other words", "标记相符，词不符")
	otherLabels   = say.T("the right place, other labels", "位置相符，标记不符")
)

// Misses lists the features that nearly fire on a step, first those that accept its labels.
func (f *Features) Misses(s Step) []ws.Miss {
	const most = 40
	if f.c.IsPadding(s) {
		return nil
	}
	active := f.Instance.Active(s.I)
	var rightLabels, rightPlace []ws.Miss
	for k := 0; k < len(f.All) && len(rightLabels) < most; k++ {
		feature := &f.All[k]
		_, here := slices.BinarySearch(active, k)
		switch accepts := feature.Accepts(s.A, s.B); {
		case accepts && !here && len(feature.At) > 0 && !slices.Contains(feature.At, s.I):
			rightLabels = append(rightLabels, ws.Miss{Term: f.Term(k), Why: otherPosition})
		case accepts && !here:
			rightLabels = append(rightLabels, ws.Miss{Term: f.Term(k), Why: otherWords})
		case here && !accepts && len(rightPlace) < most:
			rightPlace = append(rightPlace, ws.Miss{Term: f.Term(k), Why: otherLabels})
		}
	}
	return append(rightLabels, rightPlace...)
}

// FeatureOn is feature K along a whole path, which is a P.
type FeatureOn[P any] struct {
	K    int
	Path P
}

// FeatureOnPath is a feature along a path of labels.
type FeatureOnPath = FeatureOn[[]int]

// FeatureOnIndex is the index of F(t1;1,2,2).
type FeatureOnIndex[P any] struct {
	Features *ws.Names
	Paths    ws.Index[P]
}

// Parse implements [ws.Index]. A comma may stand for the semicolon.
func (ix FeatureOnIndex[P]) Parse(t ws.Typed) (FeatureOn[P], error) {
	if t.Lead == "" && len(t.Args) > 0 && t.Args[0].Key == "" {
		t.Lead, t.Args = t.Args[0].Value, t.Args[1:]
	}
	t.Understood(ws.Lead)
	k, err := ix.Features.Find(t.Lead)
	if err != nil {
		return FeatureOn[P]{}, err
	}
	path, err := ix.Paths.Parse(t)
	return FeatureOn[P]{k, path}, err
}

// Spell implements [ws.Index].
func (ix FeatureOnIndex[P]) Spell(key FeatureOn[P]) ws.ID {
	return ws.ID{Pos: ws.NoPos, Args: ws.Quote(ix.Features.All[key.K]) + ";" + ix.Paths.Spell(key.Path).Args}
}

// Key implements [ws.Index].
func (ix FeatureOnIndex[P]) Key(id ws.ID) (FeatureOn[P], bool) {
	args := id.List()
	if len(args) == 0 {
		return FeatureOn[P]{}, false
	}
	k, isFeature := ix.Features.Index(args[0])
	path, isPath := ix.Paths.Key(ws.ID{Pos: ws.NoPos, Args: ws.JoinArgs(args[1:])})
	return FeatureOn[P]{k, path}, isFeature && isPath
}

// Total returns the cell of Fₖ(y,x).
func (f *Features) Total(k int, path []int) ws.ID { return f.F.At(FeatureOnPath{k, path}) }

func (f *Features) defineTotals() {
	f.F = ws.Define(f.c.Sheet, "F", FeatureOnIndex[[]int]{f.Names, PathIndex{f.c}}, ws.Def[FeatureOnPath]{
		Value:  func(key FeatureOnPath) ws.Value { return ws.Float(f.Instance.Total(key.K, key.Path)) },
		Derive: f.deriveTotal,
		About: func(key FeatureOnPath) say.Text {
			return say.T("how often {1} fires along this path", "特征 {1} 在这条路径上的取值之和", say.S(f.All[key.K].Name))
		},
		Remember: f.c.isCostly(),
	})
}

// deriveTotal is Fₖ(y,x) = Σᵢ fₖ(yᵢ₋₁,yᵢ,x,i), over the positions at which the feature can fire.
func (f *Features) deriveTotal(key FeatureOnPath) ws.Expr {
	feature, sites := &f.All[key.K], f.sites[key.K]()
	sum := ws.Over(ws.OpSum, len(sites), func(site int) ws.Expr {
		if s := StepOf(key.Path, sites[site]); feature.Accepts(s.A, s.B) {
			return ws.Const(feature.Value)
		}
		return ws.Const(0)
	})
	sum.Tag = func(site int) string { return "i=" + strconv.Itoa(sites[site]) }
	return sum
}

// contribution is wₖ Fₖ(y,x).
func (f *Features) contribution(k int, path []int) ws.Expr {
	return ws.Apply(ws.OpProduct, f.W.Ref(k, ws.Feature), ws.Ref(f.Total(k, path), ws.NoRole)).As(ws.Feature)
}

// deriveInnerProduct is w·F(y,x), less the features that never fire on y.
func (f *Features) deriveInnerProduct(path []int) ws.Expr {
	firing := f.firingOn(path)
	return ws.Over(ws.OpSum, len(firing), func(k int) ws.Expr { return f.contribution(firing[k], path) })
}

func (f *Features) defineExpectations() {
	f.E = ws.Define(f.c.Sheet, "E", f.FeatureSet, ws.Def[int]{
		Value:  func(k int) ws.Value { return ws.Number{Wide: f.Instance.Expectation(f.c.Posterior, k)} },
		Derive: f.deriveExpectation,
		About: func(k int) say.Text {
			return say.T("the expectation of {1} under P(y|x)", "特征 {1} 关于 P(y|x) 的期望", say.S(f.All[k].Name))
		},
		Remember: f.c.isCostly(),
	})
}

// deriveExpectation sums, over the places where feature k can fire, the marginals of the labels that it asks for.
func (f *Features) deriveExpectation(k int) ws.Expr {
	feature, sites := &f.All[k], f.sites[k]()
	sum := ws.Over(ws.OpSum, len(sites), func(site int) ws.Expr {
		i := sites[site]
		pairs := f.Instance.Pairs(k, i)
		marginal := func(p int) ws.Expr {
			if feature.Transition {
				return ws.Ref(f.c.StepP.At(i, pairs[p][0], pairs[p][1]), ws.Edge)
			}
			return f.c.NodeP.Ref(i, pairs[p][1], ws.Emission)
		}
		if len(pairs) == 1 {
			return marginal(0)
		}
		return ws.Over(ws.OpSum, len(pairs), marginal)
	})
	return f.TimesValue(k, sum)
}
