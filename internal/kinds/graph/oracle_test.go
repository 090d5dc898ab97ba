package graph_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

// oracle works out a random model's cells by going through all its assignments, with no code of crfx.
// Variables and values are numbers: in a cell's name, variable 0 is A.
type oracle struct {
	t        *testing.T
	model    *lesson.Model
	sizes    []int
	factors  []factor
	observed int // a variable that is given the value 1, or −1
	damping  float64
	all      [][]int // every assignment, whatever is observed
}

type factor struct {
	over  []int
	table map[string]float64 // by the values of those variables
}

func (f factor) at(y []int) float64 { return f.table[assigned(f.over, y)] }

const variables = 4

var everyVariable = []int{0, 1, 2, 3}

// shape is the variables of each factor. In a directed model the last of each is the child.
type shape struct {
	directed bool
	scopes   [][]int
}

var (
	trees = []shape{
		{scopes: [][]int{{1, 0}, {1, 2}, {3, 1}, {1}, {0}, {1}}},
		{scopes: [][]int{{2, 0, 1}, {2, 3}, {3}, {0}}},
		{directed: true, scopes: [][]int{{0}, {1}, {1, 0, 2}, {2, 3}}},
	}
	anyShape = append([]shape{
		{scopes: [][]int{{0, 1}, {2, 1}, {2, 3}, {3, 0}, {2}}},
		{scopes: [][]int{{3, 2}, {0, 1}, {1, 2}, {2, 0}, {2}, {3}}},
		{directed: true, scopes: [][]int{{0}, {0, 1}, {0, 2}, {2, 1, 3}}},
	}, trees...)
)

// forRandomModels runs a check on each shape with random sizes and tables: with nothing observed, and with each variable in turn.
func forRandomModels(t *testing.T, shapes []shape, check func(o *oracle)) {
	for k, s := range shapes {
		for observed := -1; observed < variables; observed++ {
			t.Run(fmt.Sprintf("shape %d observing %d", k, observed), func(t *testing.T) {
				check(newOracle(t, rand.New(rand.NewPCG(uint64(k), uint64(observed+1))), s, observed))
			})
		}
	}
}

func newOracle(t *testing.T, r *rand.Rand, s shape, observed int) *oracle {
	o := &oracle{t: t, observed: observed, damping: 0.3 * float64(r.IntN(2)), all: [][]int{nil}}
	text := "kind: graph\nvariables:\n"
	for v := range variables {
		o.sizes = append(o.sizes, 2+r.IntN(2))
		text += fmt.Sprintf("  %s: %d\n", name(v), o.sizes[v])
		var longer [][]int
		for _, y := range o.all {
			for value := range o.sizes[v] {
				longer = append(longer, append(slices.Clone(y), value))
			}
		}
		o.all = longer
	}
	text += map[bool]string{false: "factors:\n", true: "conditionals:\n"}[s.directed]
	for _, over := range s.scopes {
		f := factor{over, map[string]float64{}}
		o.factors = append(o.factors, f)
		table, last := o.fill(r, f, make([]int, variables), 0, s.directed), len(over)-1
		if s.directed {
			text += fmt.Sprintf("  - {of: %s, parents: [%s], table: %s}\n", name(over[last]), names(over[:last]), table)
		} else {
			text += fmt.Sprintf("  - {over: [%s], table: %s}\n", names(over), table)
		}
	}
	if observed >= 0 {
		text += fmt.Sprintf("given: {%s: 1}\n", name(observed))
	}
	text += fmt.Sprintf("set: {damping: %v, root: %s, seed: %d}\n", o.damping, name(r.IntN(variables)), r.IntN(100))
	t.Log(text)
	o.model = modeltest.Open(t, text).Model
	return o
}

// fill draws the entries of a factor whose first variables have their values in y, and returns them as nested lists.
func (o *oracle) fill(r *rand.Rand, f factor, y []int, depth int, normalised bool) string {
	v := f.over[depth]
	weights, items := o.vector(v, func(int) float64 { return 0.2 + 3*r.Float64() }), []string{}
	if normalised {
		weights = normalise(weights)
	}
	for value, w := range weights {
		y[v] = value
		if depth < len(f.over)-1 {
			items = append(items, o.fill(r, f, y, depth+1, normalised))
			continue
		}
		f.table[assigned(f.over, y)] = w
		items = append(items, fmt.Sprint(w))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func name(v int) string { return string(rune('A' + v)) }

func names(list []int) string {
	var parts []string
	for _, v := range list {
		parts = append(parts, name(v))
	}
	return strings.Join(parts, ",")
}

// assigned spells the values that y gives some variables: A=0,C=1.
func assigned(list, y []int) string {
	var parts []string
	for _, v := range list {
		parts = append(parts, fmt.Sprintf("%s=%d", name(v), y[v]))
	}
	return strings.Join(parts, ",")
}

func without(list []int, dropped ...int) []int {
	return slices.DeleteFunc(slices.Clone(list), func(v int) bool { return slices.Contains(dropped, v) })
}

func with(y []int, v, value int) []int {
	y = slices.Clone(y)
	y[v] = value
	return y
}

func (o *oracle) free() []int { return without(everyVariable, o.observed) }

func (o *oracle) allows(v, value int) bool { return v != o.observed || value == 1 }

func (o *oracle) vector(v int, of func(value int) float64) []float64 {
	vector := make([]float64, o.sizes[v])
	for value := range vector {
		vector[value] = of(value)
	}
	return vector
}

func normalise(weights []float64) (shares []float64) {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	for _, w := range weights {
		shares = append(shares, w/total)
	}
	return shares
}

func farthest(p, q []float64) (most float64) {
	for k := range p {
		most = max(most, math.Abs(p[k]-q[k]))
	}
	return most
}

// weight is the product of all the factors at y, or 0 if y contradicts what is observed.
func (o *oracle) weight(y []int) float64 {
	if o.observed >= 0 && y[o.observed] != 1 {
		return 0
	}
	product := 1.0
	for _, f := range o.factors {
		product *= f.at(y)
	}
	return product
}

// total adds up the weights of the assignments that agree with y on some variables.
func (o *oracle) total(y []int, fixed ...int) (sum float64) {
	for _, other := range o.all {
		if !slices.ContainsFunc(fixed, func(v int) bool { return other[v] != y[v] }) {
			sum += o.weight(other)
		}
	}
	return sum
}

func (o *oracle) marginal(v int) []float64 {
	return normalise(o.vector(v, func(value int) float64 { return o.total(with(o.all[0], v, value), v) }))
}

func (o *oracle) best() []int {
	return slices.MaxFunc(o.all, func(a, b []int) int { return cmp.Compare(o.weight(a), o.weight(b)) })
}

func (o *oracle) number(format string, args ...any) float64 {
	o.t.Helper()
	return modeltest.Number(o.t, o.model, fmt.Sprintf(format, args...))
}

func (o *oracle) expect(want float64, format string, args ...any) {
	o.t.Helper()
	if got := o.number(format, args...); !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		o.t.Fatalf("%s is %v, want %v", fmt.Sprintf(format, args...), got, want)
	}
}

// expectEach checks a vector. The format's last verb takes each value in turn.
func (o *oracle) expectEach(want []float64, format string, args ...any) {
	o.t.Helper()
	for value, w := range want {
		o.expect(w, format, append(slices.Clone(args), value)...)
	}
}

func (o *oracle) expectText(want any, format string, args ...any) {
	o.t.Helper()
	cell := fmt.Sprintf(format, args...)
	if got := modeltest.Value(o.t, o.model, cell, 6); got != fmt.Sprint(want) {
		o.t.Fatalf("%s is %s, want %v", cell, got, want)
	}
}

// subsets returns every subset of a list, each in the list's order.
func subsets(list []int) [][]int {
	sets := [][]int{nil}
	for _, v := range list {
		for _, set := range sets {
			sets = append(sets, append(slices.Clone(set), v))
		}
	}
	return sets
}
