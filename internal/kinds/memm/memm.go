// Package memm gives a maximum-entropy Markov model its cells and lessons. It
// takes a CRF's weights and normalises each step on its own; the CRF stays beside
// it, under @crf, to show what that costs.
package memm

import (
	"errors"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// crfScope is where the globally normalised model's cells are: Z@crf.
const crfScope = "crf"

// MEMM is a locally normalised chain's worksheet and lessons.
type MEMM struct {
	*chain.Chain
	raw weights
	// global returns the CRF with the same weights.
	global func() *chain.Chain
}

// weights are a model's steps before they are normalised.
type weights struct {
	numbers *crf.Chain
	derive  func(i, a, b int) ws.Expr
	// padding, if set, gives the entries of the first and last matrix that no path uses.
	padding func(i, a, b int) ws.Value
}

// localPadding divides an entry that no path uses by its row's sum, as the others are, unless it is in the last matrix.
func (raw weights) localPadding(i, a, b int) ws.Value {
	var sum crf.Wide
	for y := 0; y < raw.numbers.Labels() && i == 1; y++ {
		sum = sum.Add(raw.padding(i, a, y).(ws.Number).Wide)
	}
	if sum.IsZero() {
		return raw.padding(i, a, b)
	}
	return ws.Number{Wide: raw.padding(i, a, b).(ws.Number).Div(sum)}
}

// Read reads a file of kind memm, given by features or by matrices.
func Read(file *modelfile.File) (*chain.Chain, error) {
	if file.Get("matrices").Exists() {
		return readMatrices(file)
	}
	return chain.ReadFeaturesAs(file, FromFeatures)
}

// FromFeatures returns the MEMM of n positions, or of the words x, under the given features, with all its lessons.
func FromFeatures(file *modelfile.File, labels *ws.Names, x []string, n int, features []crf.Feature) (*chain.Chain, error) {
	f, err := chain.ApplyFeatures(file, labels, x, n, features)
	if err != nil {
		return nil, err
	}
	m, err := build(chain.Spec{File: file, Labels: labels, Words: x, Reference: f.Reference}, weights{
		numbers: f.Instance.Chain,
		derive:  func(i, a, b int) ws.Expr { return ws.Apply(ws.OpExp, f.DeriveScore(i, a, b)) },
	})
	if err != nil {
		return nil, err
	}
	f.Attach(m.Chain)
	m.Amend("raw", func(raw *ws.Untyped) { raw.Misses = f.Misses })
	m.addLessons()
	return m.Chain, nil
}

func readMatrices(file *modelfile.File) (*chain.Chain, error) {
	file.Root().Only(slices.Concat(chain.MatrixKeys, []string{"data"})...)
	if data := file.Get("data"); data.Exists() {
		data.Notice("matrices have no weights to learn, so \"data\" is not used", "矩阵里没有可学习的权值，“data” 不会被用到")
	}
	typed, err := chain.ReadTyped(file)
	if err != nil {
		return nil, err
	}
	if typed.Factors == nil {
		file.Get("matrices").Fail("a MEMM divides each row by its sum, which needs numbers. Give every symbol a value under \"set\".",
			"MEMM 要把每一行除以它的和，这需要具体数值。请在 “set” 下给每个符号赋值。")
		return nil, file.Err()
	}
	numbers, err := crf.FromFactors(typed.Factors, typed.Start, typed.Stop)
	if err != nil {
		return nil, say.At(file.Name, 0, err)
	}
	spec := chain.Spec{File: file, Labels: typed.Labels, StartLabel: typed.Start, StopLabel: typed.Stop}
	m, err := build(spec, weights{numbers: numbers, derive: typed.Derive, padding: typed.Entry})
	if err != nil {
		return nil, err
	}
	m.Reference = m.NearbyMatrices
	typed.Attach(m.Chain, "raw")
	m.addLessons()
	return m.Chain, nil
}

// build completes a spec with the normalised weights, and adds the cells that lead to them.
func build(spec chain.Spec, raw weights) (*MEMM, error) {
	raw.numbers = raw.numbers.Precise()
	m := &MEMM{raw: raw}
	var err error
	switch spec.Numbers, err = raw.numbers.Local(); {
	case errors.Is(err, crf.ErrTooManyEntries):
		return nil, say.At(spec.File.Name, 0, say.Fail("a MEMM needs a matrix for each distinct position, and these would hold over {1} entries, which is the limit",
			"MEMM 要为每个不同的位置各存一个矩阵，这里的元素总数将超过 {1} 个的上限", say.N(crf.MaxLocalEntries)))
	case err != nil:
		return nil, say.At(spec.File.Name, 0, say.Fail("the scores of one step's choices lie more than 1e9 apart", "同一步的各个去向之间，得分相差超过了 1e9"))
	}
	spec.Multiplies, spec.Origin = true, m.deriveStep
	if raw.padding != nil {
		spec.Padding = raw.localPadding
	}
	if m.Chain, err = chain.New(spec); err != nil {
		return nil, err
	}
	m.addWeights()
	m.addRowSums()
	m.addGlobal()
	return m, nil
}

// addGlobal puts the CRF under @crf. Its M is the MEMM's raw.
func (m *MEMM) addGlobal() {
	m.global = sync.OnceValue(func() *chain.Chain {
		spec := m.Spec
		spec.Numbers, spec.Padding = m.raw.numbers, m.raw.padding
		spec.Origin = func(i, a, b int) ws.Expr { return ws.Ref(m.Step("raw", i, a, b).In(ws.Outer), ws.Edge) }
		c, _ := chain.New(spec) // it forbids the same paths as the MEMM, which has been built
		c.Sheet.Condition = say.T("in the CRF with the same weights", "在权重相同的 CRF 中")
		return c
	})
	m.Sheet.AddScope(crfScope, func() *ws.Sheet { return m.global().Sheet })
}

func (m *MEMM) addLessons() {
	m.Model.Lessons = []lesson.Lesson{
		m.modelLesson(), m.matricesLesson(), m.biasLesson(), m.pathsLesson(),
		m.ForwardLesson(), m.BackwardLesson(), m.MarginalsLesson(), m.ViterbiLesson(),
	}
}
