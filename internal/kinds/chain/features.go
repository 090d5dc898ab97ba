package chain

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Features is the part of a chain that only a model given by features has.
type Features struct {
	Instance *crf.Instance
	All      []crf.Feature
	Names    *ws.Names

	c     *Chain
	sites []func() []int
}

// FeatureKeys are the top-level keys of a model given by features.
var FeatureKeys = []string{"labels", "x", "length", "y", "features", "data"}

// ReadFeatures reads a CRF given by features.
func ReadFeatures(file *modelfile.File) (*Chain, error) { return ReadFeaturesAs(file, FromFeatures) }

// ReadFeaturesAs reads a file of features and builds any kind of model from them.
func ReadFeaturesAs(file *modelfile.File, build func(*modelfile.File, *ws.Names, []string, int, []crf.Feature) (*Chain, error)) (*Chain, error) {
	file.Root().Only(FeatureKeys...)
	labels := file.Labels()
	x, n := file.Observations(len(labels.All))
	features, constraint := file.Features(labels, n), ReadConstraint(file, labels.All)
	if err := file.Err(); err != nil {
		return nil, err
	}
	c, err := build(file, labels, x, n, append(features, constraint.Features(len(labels.All))...))
	if err == nil {
		constraint.Attach(c)
	}
	return c, err
}

// FromFeatures returns the chain of n positions, or of the words x, under the given features, with all its lessons.
func FromFeatures(file *modelfile.File, labels *ws.Names, x []string, n int, features []crf.Feature) (*Chain, error) {
	f, err := ApplyFeatures(file, labels, x, n, features)
	if err != nil {
		return nil, err
	}
	c, err := New(Spec{File: file, Labels: labels, Words: x, Numbers: f.Instance.Chain, Origin: f.DeriveScore, Reference: f.Reference})
	if err != nil {
		return nil, err
	}
	f.Attach(c)
	c.Amend("W", func(w *ws.Untyped) { w.Misses = f.Misses })
	c.Amend("score", func(score *ws.Untyped) {
		if c.N <= spelledOut {
			score.Derive = func(id ws.ID) ws.Expr { return f.deriveTotalScore(c.PathOf(id)) }
		}
	})
	c.Model.Lessons = append([]lesson.Lesson{f.ModelLesson()}, c.Lessons()...)
	return c, nil
}

// ApplyFeatures finds where features fire in a sentence. Attach then gives a chain their cells.
func ApplyFeatures(file *modelfile.File, labels *ws.Names, x []string, n int, features []crf.Feature) (*Features, error) {
	f := &Features{All: features}
	model := crf.Model{Labels: len(labels.All), Features: features}
	var err error
	if x != nil {
		f.Instance, err = model.Observe(x)
	} else {
		f.Instance, err = model.Unroll(n)
	}
	if err != nil {
		return nil, say.At(file.Name, file.Get("features").Line(), ExplainFeatures(err))
	}
	names := make([]string, len(features))
	for k := range features {
		names[k] = features[k].Name
		f.sites = append(f.sites, sync.OnceValue(func() []int { return f.Instance.Sites(k) }))
	}
	f.Names = ws.NewNames(say.T("feature", "特征"), names)
	return f, nil
}

// ExplainFeatures words an error from applying features to a sentence.
func ExplainFeatures(err error) error {
	if _, outOfRange := errors.AsType[*crf.RangeError](err); outOfRange {
		return say.Fail("the features of one step add up to a score beyond ±1e9", "某一步上各特征的得分之和超出了 ±1e9")
	} else if errors.Is(err, crf.ErrTooLarge) {
		return say.Fail("the transition features differ at so many positions that their matrices would hold over {1} entries, which is the limit",
			"转移特征在太多位置上各不相同，矩阵元素总数将超过 {1} 个的上限", say.N(crf.MaxEntries))
	}
	return err
}

// AddWeights adds the inputs w, which also go by their features' names. It needs only All and Names.
func (f *Features) AddWeights(c *Chain, describe func(k int) say.Text) {
	c.Sheet.Families["w"] = f.Family("w", ws.Untyped{
		Value: func(id ws.ID) ws.Value { return ws.Float(f.All[f.Of(id)].Weight) },
		About: func(id ws.ID) say.Text { return describe(f.Of(id)) },
		Input: func(id ws.ID) *ws.Input {
			k := f.Of(id)
			if IsAdded(f.All[k]) {
				return nil
			}
			return c.File.NumberInput(crf.Float(f.All[k].Weight), 0.1, math.Inf(-1), "features", strconv.Itoa(k), "weight")
		},
	})
	c.Sheet.Aliases = append(c.Sheet.Aliases, f.alias)
	own := make([]int, 0, len(f.All))
	for k := range f.All {
		if !IsAdded(f.All[k]) {
			own = append(own, k)
		}
	}
	c.Model.Inputs = ws.Cells{N: len(own), At: func(k int) ws.ID { return f.Cell("w", own[k]) }}.Then(c.Model.Inputs)
}

// Attach adds the cells w, F and E, and the input x, to the features' chain.
func (f *Features) Attach(c *Chain) {
	f.c, c.Features = c, f
	f.AddWeights(c, f.Describe)
	c.Sheet.Families["E"] = f.Family("E", ws.Untyped{
		Value: c.remembered(func(id ws.ID) ws.Value {
			return ws.Number{Wide: f.Instance.Expectation(c.Posterior, f.Of(id))}
		}),
		Derive: func(id ws.ID) ws.Expr { return f.deriveExpectation(f.Of(id)) },
		About: func(id ws.ID) say.Text {
			return say.T("the expectation of {1} under P(y|x)", "特征 {1} 关于 P(y|x) 的期望", say.S(id.List()[0]))
		},
	})
	f.addTotals()
	c.AddSentence()
	if c.N > spelledOut {
		c.Model.Warm = append(c.Model.Warm, func() {
			for k := range min(len(f.All), warmFeatures) {
				c.Sheet.Value(f.Cell("E", k))
				c.Sheet.Value(f.Total(k, c.Chosen()))
			}
		})
	}
}

// warmFeatures is how many features' totals over a long chain are computed ahead.
const warmFeatures = 500

// Cell returns a family's cell for feature k: w(t1).
func (f *Features) Cell(name string, k int) ws.ID { return ws.Named(name, f.All[k].Name) }

// Cells returns a family's cells, one for each feature.
func (f *Features) Cells(name string) ws.Cells {
	return ws.Cells{N: len(f.All), At: func(k int) ws.ID { return f.Cell(name, k) }}
}

// Of returns the feature that an ID's first argument names, or −1.
func (f *Features) Of(id ws.ID) int {
	if args := id.List(); len(args) > 0 {
		if k, ok := f.Names.Index(args[0]); ok {
			return k
		}
	}
	return -1
}

// Family completes a family that has one cell for each feature.
func (f *Features) Family(name string, family ws.Untyped) ws.Untyped {
	family.Resolve = func(t ws.Typed) (ws.ID, error) {
		if t.Pos != ws.NoPos || len(t.Args) == 0 {
			return ws.ID{}, say.Fail("it takes a feature's name, as in {1}(t1)", "它要带特征名，如 {1}(t1)", say.S(name))
		}
		typed := strings.Join(t.Values(), " ")
		// A template's feature, such as word[-1]=in/LOC, needs no quotation marks.
		if open, shut := strings.Index(t.Text, "("), strings.LastIndex(t.Text, ")"); open >= 0 && shut > open {
			inside := t.Text[open+1 : shut]
			if _, exact := f.Names.Index(inside); exact || (strings.Contains(inside, "=") && strings.Contains(inside, "/") && !strings.ContainsAny(inside, `"'`)) {
				typed = inside
				t.Understood(ws.Brackets)
			}
		}
		t.Understood(ws.Arguments)
		k, err := f.Names.Find(typed)
		if err != nil {
			return ws.ID{}, err
		}
		return f.Cell(name, k), nil
	}
	return family
}

// alias resolves a feature's bare name, and the book's λₖ and μₗ for the k-th transition and l-th state feature.
func (f *Features) alias(t ws.Typed) (ws.ID, bool) {
	if k, err := f.Names.Find(t.Text); err == nil {
		t.Understood(ws.WholeText)
		return f.Cell("w", k), true
	}
	t.Understood(ws.Position)
	name, count := strings.ToLower(t.Name), 0
	if k, ok := f.Names.Index(map[string]string{"lambda": "λ", "mu": "μ"}[name] + t.Digits); ok && (name == "lambda" || name == "mu") {
		return f.Cell("w", k), true
	}
	for k := 0; k < len(f.All) && (name == "lambda" || name == "mu"); k++ {
		if f.All[k].Transition == (name == "lambda") {
			if count++; count == t.Pos {
				return f.Cell("w", k), true
			}
		}
	}
	return ws.ID{}, false
}

// Term is what feature k adds to a score where it fires.
func (f *Features) Term(k int) ws.Expr {
	weight := ws.Ref(f.Cell("w", k), ws.Feature)
	if value := f.All[k].Value; value != 1 {
		return ws.Apply(ws.OpProduct, weight, ws.Const(value)).As(ws.Feature)
	}
	return weight
}

// DeriveScore is Wᵢ(a,b) = Σₖ wₖ fₖ(a,b,x,i), over the features that fire.
func (f *Features) DeriveScore(i, a, b int) ws.Expr {
	firing := f.Instance.Firing(i, a, b)
	return ws.Over(ws.OpSum, len(firing), func(k int) ws.Expr { return f.Term(firing[k]) })
}

// Misses lists the features that nearly fire on the step that an ID names.
func (f *Features) Misses(id ws.ID) (misses []ws.Miss) {
	const most = 40
	pair := f.c.LabelsOf(id)
	if len(pair) != 2 || f.c.IsPadding(id.Pos, pair[0], pair[1]) {
		return nil
	}
	active := f.Instance.Active(id.Pos)
	var others []ws.Miss
	for k := 0; k < len(f.All) && len(misses) < most; k++ {
		feature := &f.All[k]
		_, here := slices.BinarySearch(active, k)
		switch accepts := feature.Accepts(pair[0], pair[1]); {
		case accepts && !here && (len(feature.At) > 0 && !slices.Contains(feature.At, id.Pos)):
			misses = append(misses, ws.Miss{Term: f.Term(k), Why: say.T("the right labels, another position", "标记相符，位置不符")})
		case accepts && !here:
			misses = append(misses, ws.Miss{Term: f.Term(k), Why: say.T("the right labels, other words", "标记相符，词不符")})
		case here && !accepts && len(others) < most:
			others = append(others, ws.Miss{Term: f.Term(k), Why: say.T("the right place, other labels", "位置相符，标记不符")})
		}
	}
	return append(misses, others...)
}

// Total returns the ID of Fₖ(y,x).
func (f *Features) Total(k int, path []int) ws.ID {
	return ws.ID{Name: "F", Pos: ws.NoPos, Args: ws.Quote(f.All[k].Name) + ";" + f.c.pathArgs(path)}
}

func (f *Features) addTotals() {
	c := f.c
	pathOf := func(id ws.ID) []int {
		id.Args = id.Args[len(ws.Quote(id.List()[0]))+1:]
		return c.PathOf(id)
	}
	c.Sheet.Families["F"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if t.Lead == "" && len(t.Args) > 0 && t.Args[0].Key == "" {
				t.Lead, t.Args = t.Args[0].Value, t.Args[1:]
			}
			t.Understood(ws.Lead)
			k, err := f.Names.Find(t.Lead)
			if err != nil {
				return ws.ID{}, err
			}
			path, err := c.ReadPath(t)
			if err != nil {
				return ws.ID{}, err
			}
			return f.Total(k, path), nil
		},
		Value: c.remembered(func(id ws.ID) ws.Value { return ws.Float(f.Instance.Total(f.Of(id), pathOf(id))) }),
		Derive: func(id ws.ID) ws.Expr {
			feature, path, sites := &f.All[f.Of(id)], pathOf(id), f.sites[f.Of(id)]()
			sum := ws.Over(ws.OpSum, len(sites), func(k int) ws.Expr {
				if feature.Accepts(crf.LabelAt(path, sites[k]-1), crf.LabelAt(path, sites[k])) {
					return ws.Const(feature.Value)
				}
				return ws.Const(0)
			})
			sum.Tag = func(k int) string { return "i=" + strconv.Itoa(sites[k]) }
			return sum
		},
		About: func(id ws.ID) say.Text {
			return say.T("how often {1} fires along this path", "特征 {1} 在这条路径上的取值之和", say.S(id.List()[0]))
		},
	}
}

// firingOn returns, in order, the features that fire somewhere on a path.
func (f *Features) firingOn(path []int) (features []int) {
	for i := 1; i <= len(path)+1; i++ {
		features = append(features, f.Instance.Firing(i, crf.LabelAt(path, i-1), crf.LabelAt(path, i))...)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// contribution is wₖ Fₖ(y,x).
func (f *Features) contribution(k int, path []int) ws.Expr {
	return ws.Apply(ws.OpProduct, ws.Ref(f.Cell("w", k), ws.Feature), ws.Ref(f.Total(k, path), ws.NoRole)).As(ws.Feature)
}

// deriveTotalScore is w·F(y,x), less the features that never fire on y.
func (f *Features) deriveTotalScore(path []int) ws.Expr {
	firing := f.firingOn(path)
	return ws.Over(ws.OpSum, len(firing), func(k int) ws.Expr { return f.contribution(firing[k], path) })
}

// deriveExpectation sums, over the places where feature k can fire, the marginals of the labels that it asks for.
func (f *Features) deriveExpectation(k int) ws.Expr {
	feature, sites := &f.All[k], f.sites[k]()
	sum := ws.Over(ws.OpSum, len(sites), func(site int) ws.Expr {
		i := sites[site]
		pairs := f.Instance.Pairs(k, i)
		marginal := func(p int) ws.Expr {
			if feature.Transition {
				return ws.Ref(f.c.Step("P", i, pairs[p][0], pairs[p][1]), ws.Edge)
			}
			return ws.Ref(f.c.Node("P", i, pairs[p][1]), ws.Emission)
		}
		if len(pairs) == 1 {
			return marginal(0)
		}
		return ws.Over(ws.OpSum, len(pairs), marginal)
	})
	if feature.Value != 1 {
		return ws.Apply(ws.OpProduct, ws.Const(feature.Value), sum)
	}
	return sum
}
