// Package decoders gives any numeric chain the lessons that follow Viterbi: the
// other ways to choose a path, pinning positions to labels, and numerical stability.
// Nothing here is computed until a cell or a step asks for it.
package decoders

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Add puts the lessons after a chain's Viterbi lesson, unless it has symbols, and returns its model.
func Add(c *chain.Chain) *lesson.Model {
	if c.Numbers == nil {
		return c.Model
	}
	added := []lesson.Lesson{newDecoders(c).lesson(), newPins(c).lesson(), newStability(c).lesson()}
	for k := range added {
		added[k].Elective = true
	}
	viterbi, _ := c.Model.Lesson("viterbi")
	c.Model.Lessons = slices.Insert(c.Model.Lessons, viterbi+1, added...)
	return c.Model
}

// walked is the most positions that a lesson here steps through one by one.
const walked = 24

// sweep is about how many multiplications one pass over a chain takes.
func sweep(c *chain.Chain) int { return c.N * c.M * (c.M + 10) }

// outcome is the path that a decoder found, set against the best one.
type outcome struct {
	// path is cut short if the search got stuck.
	path  []int
	value ws.Value
	p     crf.Wide
	// right is how many of its labels are right on average.
	right float64
	// differs counts the positions where it leaves the best path, and parts is the first of them, or 0.
	differs, parts int
	// fails is the position in 1…n+1 at which it is stuck or takes a forbidden step, or 0.
	fails int
}

func judge(c *chain.Chain, path []int) outcome {
	o, best := outcome{path: path, value: ws.Path{Labels: c.Names(path)}}, c.Viterbi().Path
	for k, y := range path {
		o.right += c.Posterior.Node(k+1, y).Float64()
		if y != best[k] {
			if o.differs++; o.parts == 0 {
				o.parts = k + 1
			}
		}
	}
	if len(path) < c.N {
		o.fails, o.value = len(path)+1, ws.Phrase{Plain: "none", Shown: say.T("none", "无")}
		return o
	}
	o.p = c.Posterior.Prob(path)
	for i := 1; o.p.IsZero() && o.fails == 0; i++ {
		if math.IsInf(c.Numbers.W(i, crf.LabelAt(path, i-1), crf.LabelAt(path, i)), -1) {
			o.fails = i
		}
	}
	return o
}

// row returns the path's label at position i, or −1 where it has none.
func (o outcome) row(i int) int {
	if i < 1 || i > len(o.path) {
		return -1
	}
	return o.path[i-1]
}

// notable returns the position to keep in view: where the path fails, or else leaves the best one.
func (o outcome) notable() int {
	if o.fails > 0 {
		return min(o.fails, len(o.path))
	}
	return max(o.parts, 1)
}

// longestNamed is the longest path whose probability is offered as a cell, whose name spells it out.
const longestNamed = 200

// probability returns the entry that shows a path's P(y|x).
func (o outcome) probability(c *chain.Chain) lesson.Entry {
	if len(o.path) == c.N && c.N <= longestNamed {
		return lesson.Value(c.OnPath("P", o.path))
	}
	return lesson.Entry{Expr: ws.Expr{Op: ws.OpConst, Value: ws.Number{Wide: o.p}}}
}

// Strip lays paths one under another, position by position, lighting the labels that differ from the first one's.
func Strip(c *chain.Frame, at int, names []string, paths ...[]int) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: c.N, Column: at, Labels: names, Bare: true, Head: c.Head,
		Node: func(i, row int) lesson.Entry {
			if i > len(paths[row]) {
				return lesson.Entry{Text: say.S("✗"), Tone: lesson.Dropped}
			}
			entry := lesson.Label(c.Label(paths[row][i-1]))
			if paths[row][i-1] != paths[0][i-1] {
				entry.Tone = lesson.Chosen
			}
			return entry
		},
	}
}

// step returns a reference to the step a → b at position i, in the form in which the model is given.
func step(c *chain.Chain, i, a, b int) ws.Expr {
	return ws.Ref(c.Step(c.Native().Edge.Name(), i, a, b), ws.Edge)
}

// found returns the derivation of a value that a method gives from the operands.
func found(method string, value ws.Value, from ...ws.Expr) ws.Expr {
	e := ws.Apply(ws.OpSolved, from...)
	e.Method, e.Value = method, value
	return e
}

func number(v lesson.View, w crf.Wide) say.Text { return v.Show(ws.Number{Wide: w}) }

func about(text say.Text) func(ws.ID) say.Text { return func(ws.ID) say.Text { return text } }

// AboutPath returns the About of a path and of its label at each position.
func AboutPath(c *chain.Chain, whole say.Text) func(ws.ID) say.Text {
	return func(id ws.ID) say.Text { return c.AboutSequence(whole)(id.Pos) }
}
