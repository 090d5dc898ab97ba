package graph

import (
	"slices"
	"strings"
	"sync"

	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// family describes cells whose names hold variables.
type family struct {
	name, stem string
	// check refuses a name that is no cell, and puts the others in their one order.
	check  func(c *cell) error
	value  func(c cell) ws.Value // if nil, the derivation is evaluated
	derive func(c cell) ws.Expr
	about  func(c cell) say.Text
	input  func(c cell) *ws.Input
	// vectors says that leaving out the last variable's value names the cells for all its values.
	vectors bool
	// message says that the last variable is shown after an arrow.
	message bool
}

func (g *model) add(f family) {
	var known sync.Map
	grid := func(c cell) (ws.Grid, bool) {
		if !f.vectors || c.last().value != graph.Free {
			return ws.Grid{}, false
		}
		cells := g.eachValue(f.name, c)
		return ws.Grid{Rows: 1, Cols: cells.N, Cell: func(_, value int) ws.ID { return cells.At(value) }}, true
	}
	derive := func(c cell) ws.Expr {
		if whole, ok := grid(c); ok {
			return ws.GridExpr(whole)
		} else if f.derive == nil {
			return ws.Expr{}
		}
		return f.derive(c)
	}
	compute := func(c cell) ws.Value {
		if whole, ok := grid(c); ok {
			return whole
		} else if f.value == nil {
			return ws.Eval(derive(c), g.sheet.Value)
		}
		return f.value(c)
	}
	added := ws.Untyped{
		Stem: f.stem,
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if f.message {
				t = g.withoutArrow(t)
			}
			c, err := g.take(t)
			if err == nil {
				err = f.check(&c)
			}
			if err != nil {
				return ws.ID{}, err
			}
			return g.id(f.name, c), nil
		},
		Value: func(id ws.ID) ws.Value {
			value, ok := known.Load(id)
			if !ok {
				value, _ = known.LoadOrStore(id, compute(g.cellOf(id)))
			}
			return value.(ws.Value)
		},
		Derive: func(id ws.ID) ws.Expr { return derive(g.cellOf(id)) },
		About:  func(id ws.ID) say.Text { return f.about(g.cellOf(id)) },
	}
	if f.input != nil {
		added.Input = func(id ws.ID) *ws.Input { return f.input(g.cellOf(id)) }
	}
	if f.message {
		added.Shown = func(id ws.ID) string {
			// Beside a quoted name, or one with an arrow of its own, the arrow's ASCII form could not be read back.
			if args := g.cellOf(id).args; !strings.ContainsAny(id.Args, `">`) {
				id.Args = g.spell(args[:len(args)-1]) + "→" + g.spell(args[len(args)-1:])
			}
			return id.Spelled(f.stem)
		}
	}
	g.sheet.Families[f.name] = added
}

// withoutArrow parts the two variables that a typed -> has run together.
func (s *spec) withoutArrow(t ws.Typed) ws.Typed {
	var args []ws.Arg
	for _, arg := range t.Args {
		name := &arg.Key
		if arg.Key == "" {
			name = &arg.Value
		}
		if _, own := s.variables.Index(*name); !own {
			if from, to, found := strings.Cut(*name, "->"); found {
				if *name = to; from != "" {
					args = append(args, ws.Arg{Value: from})
				}
			}
		}
		if arg != (ws.Arg{}) {
			args = append(args, arg)
		}
	}
	t.Args = args
	return t
}

// eachValue returns a family's cells for every value of the cell's last variable.
func (g *model) eachValue(name string, c cell) ws.Cells {
	return ws.Cells{N: g.m.Size(c.last().v), At: func(value int) ws.ID {
		own := c
		own.args = slices.Clone(c.args)
		own.args[len(c.args)-1].value = value
		return g.id(name, own)
	}}
}

// overValues applies op to one operand for each value of a variable, tagged with it.
func (g *model) overValues(op ws.Op, v int, arg func(t term) ws.Expr) ws.Expr {
	return ws.OverLabels(op, g.values[v].All, func(value int) ws.Expr { return arg(term{v, value}) })
}

// share divides one value's operand by the sum over all the variable's values.
func (g *model) share(t term, weight func(t term) ws.Expr) ws.Expr {
	return ws.Apply(ws.OpQuotient, weight(t), g.overValues(ws.OpSum, t.v, weight).As(ws.Normaliser))
}

// overRows applies op to one operand for each assignment of the variables, or gives the only one.
func (g *model) overRows(op ws.Op, variables []int, arg func(row []term) ws.Expr) ws.Expr {
	count := int(g.m.Count(variables))
	if count == 1 {
		return arg(g.row(variables, 0))
	}
	e := ws.Over(op, count, func(k int) ws.Expr { return arg(g.row(variables, k)) })
	e.Tag = func(k int) string { return g.spell(g.row(variables, k)) }
	return e
}

func (g *model) row(variables []int, k int) []term { return terms(variables, g.m.Values(variables, k)) }

// times multiplies operands, and leaves a single one as it is.
func times(operands ...ws.Expr) ws.Expr {
	switch len(operands) {
	case 0:
		return ws.Const(1)
	case 1:
		return operands[0]
	}
	return ws.Apply(ws.OpProduct, operands...)
}

func hasValues(lists ...[]term) bool {
	return !slices.ContainsFunc(slices.Concat(lists...), func(t term) bool { return t.value == graph.Free })
}

func lacksValues(lists ...[]term) bool {
	return !slices.ContainsFunc(slices.Concat(lists...), func(t term) bool { return t.value != graph.Free })
}

// unless returns the error that shows a family's form by an example, unless the name has that form.
func unless(ok bool, example ws.ID) error {
	if ok {
		return nil
	}
	return say.Fail("it is written like {1}", "它的写法形如 {1}", say.S(example.In("").String()))
}

// simple reports whether a name has nothing but a position, if it needs one, and some arguments.
func (c cell) simple(positioned bool) bool {
	return len(c.lead)+len(c.given) == 0 && positioned == (c.pos != ws.NoPos)
}

// nothingMore is the check of a family's only cell.
func (g *model) nothingMore(name string) func(*cell) error {
	return func(c *cell) error { return unless(c.simple(false) && len(c.args) == 0, g.plain(name)) }
}

// oneVariable is the check of a family with a cell for each variable.
func (g *model) oneVariable(name string) func(*cell) error {
	return func(c *cell) error {
		return unless(c.simple(false) && len(c.args) == 1 && lacksValues(c.args), g.id(name, about(term{0, graph.Free})))
	}
}

// all joins checks, and stops at the first that refuses.
func all(checks ...func(*cell) error) func(*cell) error {
	return func(c *cell) error {
		for _, check := range checks {
			if err := check(c); err != nil {
				return err
			}
		}
		return nil
	}
}

// locating returns the Locate of a list of one family's cells.
func locating(name string, place func(ws.ID) int) func(ws.ID) int {
	return func(id ws.ID) int {
		if id.Name != name {
			return -1
		}
		return place(id)
	}
}
