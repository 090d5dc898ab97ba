package chain

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// This file names cells by strings, for the kinds that hold no handles. Nothing in chain, hmm or memm uses it.

// AlgebraByName is an [Algebra] with names for its handles.
type AlgebraByName struct {
	Arithmetic
	Edge, Alpha, Beta, Z string
}

// The two algebras.
var (
	WeightsByName = AlgebraByName{OfWeights, "M", "alpha", "beta", "Z"}
	ScoresByName  = AlgebraByName{OfScores, "W", "logalpha", "logbeta", "logZ"}
)

// AlgebraForByName is [Chain.AlgebraFor] by name.
func (c *Chain) AlgebraForByName(v lesson.View, book AlgebraByName) (AlgebraByName, lesson.Scale) {
	_, scale := c.AlgebraFor(v, &Algebra{Arithmetic: book.Arithmetic})
	if scale == lesson.Log {
		return ScoresByName, scale
	}
	return WeightsByName, scale
}

// InAlgebra returns the name of an [Algebra]'s Delta or Best.
func (c *Chain) InAlgebra(g AlgebraByName, name string) string {
	if g.Log != c.Multiplies {
		return name
	}
	return Either(g.Arithmetic, "exp", "log") + name
}

func named(name string, id ws.ID) ws.ID {
	id.Name = name
	return id
}

// Node is [Nodes.At] by name.
func (c *Chain) Node(name string, i, y int) ws.ID {
	return named(name, NodeIndex{Frame: c.Frame}.Spell(Node{i, y}))
}

// Step is [Steps.At] by name.
func (c *Chain) Step(name string, i, a, b int) ws.ID {
	return named(name, StepIndex{Frame: c.Frame}.Spell(Step{i, a, b}))
}

// OnPath is the At of [Paths] by name.
func (c *Chain) OnPath(name string, path []int) ws.ID { return named(name, PathIndex{c}.Spell(path)) }

// LabelsOf returns the labels that an ID's arguments name.
func (c *Chain) LabelsOf(id ws.ID) (labels []int) {
	for _, arg := range id.List() {
		labels = append(labels, c.spelledLabel(arg))
	}
	return labels
}

// scratch returns an empty model, on which to define a family only for its handle.
func (c *Chain) scratch() *Base { return NewBase(c.File, c.Frame) }

// Column is [Nodes.Column] by name.
func (c *Chain) Column(name string, i int) ws.Cells {
	return ws.Cells{N: c.M, At: func(y int) ws.ID { return c.Node(name, i, y) }}
}

// TrellisByName is [Frame.Trellis] by name.
func (c *Chain) TrellisByName(name string, first, last, i, y int) lesson.Trellis {
	return c.Trellis(c.scratch().DefineNodes(name, 1, c.N, ws.Def[Node]{}), first, last, i, y)
}

// NodesByName describes a family for [Chain.AddNodes].
type NodesByName struct {
	Name, Stem  string
	First, Last int
	Value       func(i, y int) ws.Value // if nil, or where it returns nil, the derivation is evaluated
	Derive      func(i, y int) ws.Expr
	About       func(i, y int) say.Text
	Vector      say.Text // what a whole position's cells are
}

// AddNodes is [Base.DefineNodes] for a family whose traits go by its name.
func (c *Chain) AddNodes(f NodesByName) {
	def := ws.Def[Node]{
		Derive: func(n Node) ws.Expr { return f.Derive(n.I, n.Y) },
		About:  func(n Node) say.Text { return f.About(n.I, n.Y) },
		Whole:  AboutVector(f.Vector),
	}
	if f.Value != nil {
		def.Value = func(n Node) ws.Value { return f.Value(n.I, n.Y) }
	}
	scratch := c.scratch()
	scratch.DefineNodes(f.Name, f.First, f.Last, def)
	typed := scratch.Sheet.Families[f.Name]
	c.Sheet.Families[f.Name] = ws.Untyped{
		Stem: f.Stem, Resolve: typed.Resolve, Value: typed.Value, Derive: typed.Derive, About: typed.About,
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
	c.AddInputs(ws.Named(name))
}

// CheckPosition is [ws.Typed.CheckPosition].
func CheckPosition(t ws.Typed, first, last int) error { return t.CheckPosition(first, last) }

// WholeOrAt is the Resolve of a [Sequence] by name.
func WholeOrAt(name string, n int) func(ws.Typed) (ws.ID, error) {
	return ws.Define(ws.NewSheet(), name, ws.Sequence{N: n}, ws.Def[int]{}).Resolve
}

// Cell returns a family's cell for feature k: w(t1).
func (f *FeatureSet) Cell(name string, k int) ws.ID { return named(name, f.Spell(k)) }

// Cells returns a family's cells, one for each feature.
func (f *FeatureSet) Cells(name string) ws.Cells {
	return ws.Cells{N: len(f.All), At: func(k int) ws.ID { return f.Cell(name, k) }}
}

// Of returns the feature that an ID's first argument names, or −1.
func (f *FeatureSet) Of(id ws.ID) int {
	if args := id.List(); len(args) > 0 {
		if k, ok := f.Names.Index(args[0]); ok {
			return k
		}
	}
	return -1
}

// Family completes a family that has one cell for each feature.
func (f *FeatureSet) Family(name string, family ws.Untyped) ws.Untyped {
	family.Resolve = ws.Define(ws.NewSheet(), name, f, ws.Def[int]{}).Resolve
	return family
}
