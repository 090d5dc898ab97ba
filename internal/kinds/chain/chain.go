// Package chain gives a linear chain its cells and lessons: M, α, β, Z, the
// marginals and Viterbi. It reads CRFs given by features and by matrices; other
// kinds reduce to a chain, call [New], and add or replace families and lessons.
package chain

import (
	"errors"
	"strconv"
	"sync"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Spec is what a kind knows about its chain.
type Spec struct {
	File   *modelfile.File
	Labels *ws.Names
	Words  []string // x, if the model has words
	// Vocabulary lists words that the model knows, apart from those in its features.
	Vocabulary []string
	Gold       []int // the chosen path, if set and the file has no y
	// ReadY, if set, reads the file's y in place of [modelfile.Node.Path].
	ReadY func(modelfile.Node) []int
	// Exactly one of Numbers and Symbols is set.
	Numbers *crf.Chain
	Symbols *crf.Symbolic
	// StartLabel and StopLabel are the labels that stand in for start and stop when M₁ and Mₙ₊₁ are padded to m×m.
	StartLabel, StopLabel int
	// Multiplies says that the model is given by weights, so W = ln M and δ is a
	// product. Otherwise it is given by scores, M = exp W and δ is a sum.
	Multiplies bool
	// Origin derives the one of W and M by which the model is given. A is Start at position 1 and b is Stop at n+1.
	Origin func(i, a, b int) ws.Expr
	// Padding, if set, gives the entries of M₁ and Mₙ₊₁ that no path uses. They are otherwise 0.
	Padding func(i, a, b int) ws.Value
	// Reference, if set, gives the figures that show the model itself beside a step at position i, or 0.
	Reference func(i int) []lesson.Figure
	// Timed says that positions are times t, as in an HMM.
	Timed bool
	// DeadEnd, if set, explains in the kind's own words that no path reaches position i.
	DeadEnd func(i int) error
}

// Chain is a chain's worksheet and lessons while a kind is putting them together.
type Chain struct {
	Spec
	Model *lesson.Model
	Sheet *ws.Sheet
	N, M  int
	// Posterior and Viterbi are nil while the model has symbols.
	Posterior *crf.Posterior
	Viterbi   func() *crf.Viterbi
	// Ranking lists paths, best first: all that are possible if they are few.
	Ranking func() [][]int
	// Stops says whether any stop weight is other than 1.
	Stops bool
	// Features is set if the model is given by them.
	Features *Features

	expansion *crf.Expansion
	chosen    func() []int
}

// New computes a chain and gives it the cells that all chains share. The caller adds the lessons.
func New(spec Spec) (*Chain, error) {
	c := &Chain{Spec: spec, Sheet: ws.NewSheet(), M: len(spec.Labels.All)}
	c.Model, c.Sheet.Implies = &lesson.Model{Sheet: c.Sheet}, c.Implies
	err := c.compute()
	if err != nil && c.File.Outline {
		c.Symbols = nil
		c.Numbers, _ = crf.NewChain(c.N, c.M, crf.Potentials{}) // every step weighs 1
		err = c.compute()
	}
	if err != nil {
		return nil, c.explain(err)
	}
	for y := range c.M {
		c.Stops = c.Stops || !ws.Same(c.weight(c.N+1, y, crf.Stop), ws.Float(1), 0)
	}
	c.addSteps()
	c.addSums()
	c.addProducts()
	c.addPaths()
	c.addMarginals()
	c.addViterbi()
	c.addVariants()
	if c.Symbols != nil {
		c.needNumbers("W", "logalpha", "logbeta", "logZ", "score", "delta", "logdelta", "expdelta", "psi", "best", "logbest", "expbest", "path")
	}
	return c, spec.File.Err()
}

func (c *Chain) compute() (err error) {
	if c.Symbols != nil {
		c.N = len(c.Symbols.Matrices) - 1
		c.expansion, err = c.Symbols.Expand()
		return err
	}
	c.N, c.Numbers = c.Numbers.Len(), c.Numbers.Precise()
	c.Viterbi = sync.OnceValue(func() *crf.Viterbi {
		best, _ := c.Numbers.Viterbi() // Infer has found that some path is possible
		return best
	})
	c.Model.Warm = append(c.Model.Warm, func() { c.Viterbi().Weight() })
	c.Posterior, err = c.Numbers.Infer()
	return err
}

func (c *Chain) explain(err error) error {
	dead, isDeadEnd := errors.AsType[*crf.DeadEndError](err)
	switch {
	case isDeadEnd && c.DeadEnd != nil:
		err = c.DeadEnd(dead.Position)
	case isDeadEnd && dead.Position > c.N:
		err = say.Fail("no path is possible: every path that reaches the last position, {1}, is forbidden to stop there",
			"没有任何可能的路径：到达最后一个位置 {1} 的路径都不允许在那里结束", say.N(c.N))
	case isDeadEnd:
		err = say.Fail("no path is possible: the last one dies at {1}, where every step is forbidden. Allow at least one label there.",
			"没有任何可能的路径：最后一条路径止于{1}，进入该位置的每一步都被禁止。请在那里至少允许一个标记。", c.Position(dead.Position))
	case errors.Is(err, crf.ErrTooManyTerms):
		err = say.Fail("Z has too many terms to write out in symbols (the limit is about 14 positions of 2 labels). Shorten the chain, or give some symbols values under \"set\".",
			"Z 的项数太多，无法用符号写出（上限约为 2 个标记、14 个位置）。请缩短链，或在 “set” 下给一些符号赋值。")
	}
	line := max(c.File.At("features").Line(), c.File.At("matrices").Line(), c.File.At("transitions").Line())
	if isDeadEnd {
		line = max(line, c.File.At("matrices", strconv.Itoa(dead.Position-1)).Line())
	}
	return say.At(c.File.Name, line, err)
}

// needNumbers makes families refuse their cells until the symbols have values.
func (c *Chain) needNumbers(names ...string) {
	for _, name := range names {
		c.Sheet.Families[name] = ws.Untyped{Resolve: func(ws.Typed) (ws.ID, error) {
			return ws.ID{}, say.Fail("this needs numbers. Give every symbol a value with --set NAME=VALUE.", "这需要具体数值。请用 --set 名字=数值 给每个符号赋值。")
		}}
	}
}

// Amend changes a family that the chain already has.
func (c *Chain) Amend(name string, change func(*ws.Untyped)) {
	family := c.Sheet.Families[name]
	change(&family)
	c.Sheet.Families[name] = family
}

// AddInput adds a family whose one cell is an input.
func (c *Chain) AddInput(name string, family ws.Untyped) {
	c.Sheet.Families[name] = family
	c.Model.Inputs = c.Model.Inputs.Then(ws.Listed(ws.Named(name)))
}

// Lessons returns the lessons that follow a kind's own Model lesson.
func (c *Chain) Lessons() []lesson.Lesson {
	return []lesson.Lesson{
		c.PathsLesson(), c.MatricesLesson(), c.ZLesson(), c.ForwardLesson(), c.BackwardLesson(), c.MarginalsLesson(), c.ViterbiLesson(),
	}
}
