package graph

import (
	"slices"
	"strings"

	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// term is a variable as a cell's name mentions it: with a value, or with graph.Free for none.
type term struct{ v, value int }

// terms pairs variables with values. Without values, they are only mentioned.
func terms(variables, values []int) []term {
	list := make([]term, len(variables))
	for k, v := range variables {
		if list[k] = (term{v, graph.Free}); values != nil {
			list[k].value = values[k]
		}
	}
	return list
}

// termsAt gives variables the values that they have in y.
func termsAt(variables []int, y graph.Assignment) []term {
	list := make([]term, len(variables))
	for k, v := range variables {
		list[k] = term{v, y[v]}
	}
	return list
}

func variablesOf(list []term) []int {
	variables := make([]int, len(list))
	for k, t := range list {
		variables[k] = t.v
	}
	return variables
}

func inOrder(lists ...[]term) []term {
	return slices.SortedFunc(slices.Values(slices.Concat(lists...)), func(a, b term) int { return a.v - b.v })
}

// assigning returns y with the terms' values put in.
func assigning(y graph.Assignment, lists ...[]term) graph.Assignment {
	y = slices.Clone(y)
	for _, t := range slices.Concat(lists...) {
		y[t.v] = t.value
	}
	return y
}

// cell is what a cell's name holds, as in name3(lead;args|given).
type cell struct {
	pos               int
	lead, args, given []term
}

func about(args ...term) cell { return cell{pos: ws.NoPos, args: args} }

func (c cell) at(pos int) cell {
	c.pos = pos
	return c
}

// last returns the term that the cell is about, where it has one.
func (c cell) last() term { return c.args[len(c.args)-1] }

func (s *spec) spell(list []term) string {
	parts := make([]string, len(list))
	for k, t := range list {
		if parts[k] = ws.Quote(s.name(t.v)); t.value != graph.Free {
			parts[k] += "=" + ws.Quote(s.values[t.v].All[t.value])
		}
	}
	return strings.Join(parts, ",")
}

// said spells terms for use in a sentence.
func (s *spec) said(list ...term) say.Text {
	parts := make([]string, len(list))
	for k := range list {
		parts[k] = s.spell(list[k : k+1])
	}
	return say.List(parts)
}

func (g *model) id(name string, c cell) ws.ID {
	args := g.spell(c.args)
	if len(c.lead) > 0 {
		args = g.spell(c.lead) + ";" + args
	}
	if len(c.given) > 0 {
		args += "|" + g.spell(c.given)
	}
	return ws.ID{Name: name, Pos: c.pos, Args: args, Scope: g.scope}
}

// plain returns the ID of a cell with nothing after its name.
func (g *model) plain(name string) ws.ID { return g.id(name, about()) }

// variableParts are the parts of a name that hold variables.
const variableParts = ws.Lead | ws.Split | ws.Arguments | ws.Keys | ws.Conditions

// take finds the variables and values in a typed name.
func (s *spec) take(t ws.Typed) (c cell, err error) {
	if t.End != 0 {
		return c, say.Fail("a graph has no segments", "图模型里没有片段")
	}
	t.Understood(variableParts)
	lead, args, seen := t.Args[:t.Split], t.Args[t.Split:], map[int]bool{}
	if t.Lead != "" {
		lead = []ws.Arg{{Value: t.Lead}}
	}
	read := func(args []ws.Arg) (list []term) {
		for _, arg := range args {
			if _, own := s.variables.Index(arg.Value); !own && ws.IsObservation(arg) {
				if _, unknown := s.variables.Find(arg.Value); unknown != nil {
					continue // the x of Z(x)
				}
			}
			next, problem := s.term(arg)
			if problem == nil && seen[next.v] {
				problem = say.Fail("the variable {1} is named twice", "变量 {1} 出现了两次", s.say(next.v))
			}
			if list, seen[next.v] = append(list, next), true; err == nil {
				err = problem
			}
		}
		return list
	}
	c = cell{t.Pos, read(lead), read(args), read(t.Given)}
	return c, err
}

func (s *spec) term(arg ws.Arg) (t term, err error) {
	if arg.Key == "" {
		t.v, err = s.variables.Find(arg.Value)
		return term{t.v, graph.Free}, err
	}
	if t.v, err = s.variables.Find(arg.Key); err == nil {
		t.value, err = s.values[t.v].Find(arg.Value)
	}
	return t, err
}

// takeText reads what would stand between a cell's brackets.
func (s *spec) takeText(text string) (cell, error) {
	t, err := ws.Parse("c(" + text + ")")
	if err != nil || !t.HasOnly(variableParts) {
		return cell{}, say.Fail("cannot read {1}", "无法识别 {1}", say.Quote(text))
	}
	return s.take(t)
}

// cellOf takes apart an ID that this package made.
func (s *spec) cellOf(id ws.ID) cell {
	c, _ := s.takeText(id.Args)
	return c.at(id.Pos)
}

// keyed names bare values by their places, where a name lists one for each of the variables: P(0,1,1,0).
func (s *spec) keyed(t ws.Typed, variables []int) ws.Typed {
	if len(t.Args) != len(variables) {
		return t
	}
	args := slices.Clone(t.Args)
	for k, v := range variables {
		if _, err := s.values[v].Find(args[k].Value); err != nil || args[k].Key != "" {
			return t
		}
		args[k].Key = s.name(v)
	}
	t.Args = args
	return t
}

func (s *spec) name(v int) string  { return s.variables.All[v] }
func (s *spec) say(v int) say.Text { return say.S(s.name(v)) }

func (s *spec) names(variables []int) []string {
	names := make([]string, len(variables))
	for k, v := range variables {
		names[k] = s.name(v)
	}
	return names
}

// list names variables in a sentence.
func (s *spec) list(variables []int) say.Text { return say.List(s.names(variables)) }

// set spells variables as {A,B}.
func (s *spec) set(variables []int) string { return "{" + strings.Join(s.names(variables), ",") + "}" }
