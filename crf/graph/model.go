package graph

import (
	"iter"
	"slices"

	"crfx/crf"
)

// Free is an [Assignment]'s entry for a variable that has no value.
const Free = -1

// Assignment gives each variable of a model a value, or leaves it [Free].
type Assignment []int

// With returns a copy in which the variables have the values.
func (y Assignment) With(variables, values []int) Assignment {
	y = slices.Clone(y)
	for k, v := range variables {
		y[v] = values[k]
	}
	return y
}

// Factor is a table of weights over some variables. The last of them varies fastest.
type Factor struct {
	Over  []int
	Table []crf.Wide
}

// Model is a product of factors, perhaps with some variables observed. It does not change once built.
type Model struct {
	sizes    []int
	factors  []Factor
	touching [][]int // by variable: the factors over it
	given    Assignment
}

// NewModel returns the model in which variable v has sizes[v] values. A variable
// in no factor is uniform. It keeps the slices.
func NewModel(sizes []int, factors []Factor) (*Model, error) {
	m := &Model{sizes: sizes, factors: factors, touching: make([][]int, len(sizes)), given: slices.Repeat([]int{Free}, len(sizes))}
	if v := slices.IndexFunc(sizes, func(size int) bool { return size < 1 }); v >= 0 {
		return nil, shapeError("variable %d has no values", v)
	}
	for k, f := range factors {
		if len(f.Over) == 0 || !distinctBelow(f.Over, len(sizes)) {
			return nil, shapeError("factor %d must be over distinct variables of the model", k)
		}
		if m.Count(f.Over) != float64(len(f.Table)) {
			return nil, shapeError("factor %d needs one entry for each assignment of its variables", k)
		}
		for entry, w := range f.Table {
			if w.Frac < 0 || !w.IsFinite() {
				return nil, &crf.RangeError{Row: k, Col: entry, Score: w.Log()}
			}
		}
		for _, v := range f.Over {
			m.touching[v] = append(m.touching[v], k)
		}
	}
	return m, nil
}

// Observe returns the model restricted to assignments that agree with given.
func (m *Model) Observe(given Assignment) (*Model, error) {
	if len(given) != m.Len() {
		return nil, shapeError("an assignment needs %d entries", m.Len())
	}
	for v, value := range given {
		if value < Free || value >= m.sizes[v] {
			return nil, shapeError("variable %d is given a value that it lacks", v)
		}
	}
	observed := *m
	observed.given = given
	return &observed, nil
}

// Len returns the number of variables.
func (m *Model) Len() int { return len(m.sizes) }

// Size returns how many values variable v has.
func (m *Model) Size(v int) int { return m.sizes[v] }

// Touching returns the indices of the factors over variable v.
func (m *Model) Touching(v int) []int { return m.touching[v] }

// Allows reports whether what is observed lets variable v take a value.
func (m *Model) Allows(v, value int) bool { return m.given[v] == Free || m.given[v] == value }

// Graph returns the graph that joins variables which share a factor.
func (m *Model) Graph() *Graph {
	groups := make([][]int, len(m.factors))
	for k, f := range m.factors {
		groups[k] = f.Over
	}
	return join(m.Len(), groups)
}

// Count returns how many assignments the variables have, which may be far beyond an int.
func (m *Model) Count(variables []int) float64 {
	count := 1.0
	for _, v := range variables {
		count *= float64(m.sizes[v])
	}
	return count
}

// Values returns the k-th assignment of the variables, in the order of a factor's table.
func (m *Model) Values(variables []int, k int) []int {
	values := make([]int, len(variables))
	for place, v := range slices.Backward(variables) {
		values[place], k = k%m.sizes[v], k/m.sizes[v]
	}
	return values
}

// Index returns where y stands in a table over the variables.
func (m *Model) Index(variables []int, y Assignment) (k int) {
	for _, v := range variables {
		k = k*m.sizes[v] + y[v]
	}
	return k
}

// Weight returns the product of the factors at a whole assignment, whatever is observed.
func (m *Model) Weight(y Assignment) crf.Wide {
	weight := one
	for _, f := range m.factors {
		weight = weight.Mul(f.Table[m.Index(f.Over, y)])
	}
	return weight
}

// rows yields each assignment of the variables with its place in a table. The slice is reused.
func (m *Model) rows(variables []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		values := make([]int, len(variables))
		for k := 0; yield(k, values); k++ {
			place := len(values) - 1
			for ; place >= 0 && values[place] == m.sizes[variables[place]]-1; place-- {
				values[place] = 0
			}
			if place < 0 {
				return
			}
			values[place]++
		}
	}
}

var one = crf.Float(1)

// combine is the addition of a semiring: a sum or a maximum.
type combine func(a, b crf.Wide) crf.Wide

func larger(a, b crf.Wide) crf.Wide {
	if b.Cmp(a) > 0 {
		return b
	}
	return a
}

func total(weights []crf.Wide) (sum crf.Wide) {
	for _, w := range weights {
		sum = sum.Add(w)
	}
	return sum
}

// normalised divides weights by their sum in place, unless that is 0.
func normalised(weights []crf.Wide) []crf.Wide {
	if sum := total(weights); !sum.IsZero() {
		for k, w := range weights {
			weights[k] = w.Div(sum)
		}
	}
	return weights
}

// firstBest returns the first of the weights that tie for the largest.
func firstBest(weights []crf.Wide) int {
	best := slices.MaxFunc(weights, crf.Wide.Cmp)
	return slices.IndexFunc(weights, best.Ties)
}

// Distance returns the largest difference between two sets of marginals, or of messages.
func Distance(p, q [][]crf.Wide) (largest float64) {
	for v := range p {
		for value, w := range p[v] {
			difference := w.Float64() - q[v][value].Float64()
			largest = max(largest, difference, -difference)
		}
	}
	return largest
}
