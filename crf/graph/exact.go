package graph

import (
	"slices"

	"crfx/crf"
)

// Exact answers questions about a model by variable elimination. It is safe to share between goroutines.
type Exact struct {
	m     *Model
	order []int
}

// Exact plans variable elimination. If that would take too long it says so at once, with a [*TooLargeError].
func (m *Model) Exact() (*Exact, error) {
	order, err := m.order(nil)
	if err != nil {
		return nil, err
	}
	return &Exact{m, order}, nil
}

// Order returns the free variables in the order of their elimination.
func (e *Exact) Order() []int { return e.order }

// Z returns the total weight of the assignments that agree with what is observed.
func (e *Exact) Z() crf.Wide { return e.Sum(e.m.given) }

// Sum returns the total weight of the assignments that agree both with what is observed and with y.
func (e *Exact) Sum(y Assignment) crf.Wide { return e.over(y, crf.Wide.Add) }

// Max returns the largest weight among the same assignments.
func (e *Exact) Max(y Assignment) crf.Wide { return e.over(y, larger) }

func (e *Exact) over(y Assignment, add combine) crf.Wide {
	y = slices.Clone(y)
	for v, value := range e.m.given {
		if y[v] == Free {
			y[v] = value
		} else if !e.m.Allows(v, y[v]) {
			return crf.Wide{}
		}
	}
	return e.m.eliminate(e.order, y, add).total(e.m)
}

// Best returns an assignment of the largest weight, or [ErrImpossible].
func (e *Exact) Best() (Assignment, error) {
	done := e.m.eliminate(e.order, e.m.given, larger)
	if done.total(e.m).IsZero() {
		return nil, ErrImpossible
	}
	y := slices.Clone(e.m.given)
	for k, v := range slices.Backward(e.order) {
		y[v] = firstBest(e.m.product(e.m.restrictAll(done.buckets[k], y), []int{v}, nil, nil))
	}
	return y, nil
}

// Marginals returns P(yᵥ = value) for every variable and value, or [ErrImpossible].
// It costs about three eliminations, however many variables there are.
func (e *Exact) Marginals() ([][]crf.Wide, error) {
	m := e.m
	done := m.eliminate(e.order, m.given, crf.Wide.Add)
	if done.total(m).IsZero() {
		return nil, ErrImpossible
	}
	marginals := m.certainOrUniform(m.given)
	// Going back, each bucket learns what the rest of the model says of the variables that it sent on:
	//
	//	outside(child) = Σ bucket × outside(bucket) / what the child sent
	outside := make([][]Factor, len(e.order))
	for k, v := range slices.Backward(e.order) {
		scope := append([]int{v}, done.sent[k].Over...)
		belief := []Factor{{scope, m.product(append(outside[k], done.buckets[k]...), scope, nil, nil)}}
		outside[k] = nil
		marginals[v] = normalised(m.product(belief, scope[:1], scope[1:], crf.Wide.Add))
		for _, child := range done.children[k] {
			sent := done.sent[child]
			table := m.product(belief, sent.Over, without(scope, sent.Over), crf.Wide.Add)
			for entry, w := range sent.Table {
				if !w.IsZero() {
					table[entry] = table[entry].Div(w)
				}
			}
			outside[child] = []Factor{{sent.Over, table}}
		}
	}
	return marginals, nil
}

// Joint returns the distribution of some free variables as a table over them.
// The error is a [*TooLargeError] or [ErrImpossible].
func (m *Model) Joint(variables []int) (Factor, error) {
	if !distinctBelow(variables, m.Len()) || slices.ContainsFunc(variables, func(v int) bool { return m.given[v] != Free }) {
		return Factor{}, shapeError("a joint distribution is over distinct free variables below %d", m.Len())
	}
	order, err := m.order(variables)
	if err != nil {
		return Factor{}, err
	}
	table := m.product(m.eliminate(order, m.given, crf.Wide.Add).left, variables, nil, nil)
	if total(table).IsZero() {
		return Factor{}, ErrImpossible
	}
	return Factor{variables, normalised(table)}, nil
}

// Dependence returns how far the variables a and b are from independent given c:
// the most by which P(a,b|c) exceeds P(a|c)·P(b|c), and the values at which it does.
// If they are independent it returns 0, with the likeliest values. Errors are those of [Model.Joint].
func (m *Model) Dependence(a, b, c []int) (gap float64, at Assignment, err error) {
	const rounding = 1e-11
	all := slices.Concat(c, a, b)
	joint, err := m.Joint(all)
	if err != nil {
		return 0, nil, err
	}
	rows, cols, worst := int(m.Count(a)), int(m.Count(b)), firstBest(joint.Table)
	for first := 0; first < len(joint.Table); first += rows * cols {
		block := normalised(joint.Table[first : first+rows*cols])
		pa, pb := make([]float64, rows), make([]float64, cols)
		for k, p := range block {
			pa[k/cols] += p.Float64()
			pb[k%cols] += p.Float64()
		}
		for k, p := range block {
			if excess := p.Float64() - pa[k/cols]*pb[k%cols]; excess > gap+rounding*p.Float64() {
				gap, worst = excess, first+k
			}
		}
	}
	return gap, m.given.With(all, m.Values(all, worst)), nil
}

// elimination is what bucket elimination leaves, by place in its order.
type elimination struct {
	buckets  [][]Factor // the tables that mention a variable when its turn comes
	sent     []Factor   // their product with that variable summed or maximised out
	children [][]int    // the buckets whose result went into this one
	left     []Factor   // tables over no variable of the order
}

func (done *elimination) total(m *Model) crf.Wide { return m.product(done.left, nil, nil, nil)[0] }

func (m *Model) eliminate(order []int, y Assignment, add combine) *elimination {
	n := len(order)
	done := &elimination{buckets: make([][]Factor, n+1), sent: make([]Factor, n), children: make([][]int, n+1)}
	turn := slices.Repeat([]int{n}, m.Len())
	for k, v := range order {
		turn[v] = k
	}
	file := func(f Factor) int {
		first := n
		for _, v := range f.Over {
			first = min(first, turn[v])
		}
		done.buckets[first] = append(done.buckets[first], f)
		return first
	}
	for _, f := range m.restrictAll(m.factors, y) {
		file(f)
	}
	for k, v := range order {
		if y[v] != Free {
			continue
		}
		var scope []int
		for _, f := range done.buckets[k] {
			scope = append(scope, f.Over...)
		}
		scope = without(setOf(scope), []int{v})
		done.sent[k] = Factor{scope, m.product(done.buckets[k], scope, []int{v}, add)}
		parent := file(done.sent[k])
		done.children[parent] = append(done.children[parent], k)
	}
	done.left = done.buckets[n]
	return done
}

// restrictAll returns the factors with the variables that y assigns fixed, and so gone from their scopes.
func (m *Model) restrictAll(factors []Factor, y Assignment) []Factor {
	restricted := slices.Clone(factors)
	assigned := func(v int) bool { return y[v] != Free }
	for k, f := range factors {
		if !slices.ContainsFunc(f.Over, assigned) {
			continue
		}
		free := slices.DeleteFunc(slices.Clone(f.Over), assigned)
		restricted[k] = Factor{Over: free}
		for _, values := range m.rows(free) {
			entry := 0
			for _, v := range f.Over {
				value := y[v]
				if value == Free {
					value, values = values[0], values[1:]
				}
				entry = entry*m.sizes[v] + value
			}
			restricted[k].Table = append(restricted[k].Table, f.Table[entry])
		}
	}
	return restricted
}

// product multiplies factors into a table over kept, adding over the dropped variables.
func (m *Model) product(factors []Factor, kept, dropped []int, add combine) []crf.Wide {
	scope := slices.Concat(kept, dropped)
	// strides[place][f] is how far factor f's entry moves when the variable at that place goes up by one.
	strides := make([]int, len(scope)*len(factors))
	for f, factor := range factors {
		stride := 1
		for _, v := range slices.Backward(factor.Over) {
			strides[slices.Index(scope, v)*len(factors)+f] = stride
			stride *= m.sizes[v]
		}
	}
	table, block := make([]crf.Wide, int(m.Count(kept))), int(m.Count(dropped))
	values, entries := make([]int, len(scope)), make([]int, len(factors))
	for k := range len(table) * block {
		weight := one
		for f, entry := range entries {
			weight = weight.Mul(factors[f].Table[entry])
		}
		if k%block != 0 {
			weight = add(table[k/block], weight)
		}
		table[k/block] = weight
		for place := len(scope) - 1; place >= 0; place-- {
			move := 1
			if values[place] == m.sizes[scope[place]]-1 {
				move = -values[place]
			}
			values[place] += move
			for f := range entries {
				entries[f] += move * strides[place*len(factors)+f]
			}
			if move == 1 {
				break
			}
		}
	}
	return table
}

// certainOrUniform returns a distribution for each variable: certain if y assigns it, and otherwise uniform.
func (m *Model) certainOrUniform(y Assignment) [][]crf.Wide {
	q := make([][]crf.Wide, m.Len())
	for v, size := range m.sizes {
		if y[v] == Free {
			q[v] = slices.Repeat([]crf.Wide{crf.Float(1 / float64(size))}, size)
		} else {
			q[v] = make([]crf.Wide, size)
			q[v][y[v]] = one
		}
	}
	return q
}

func without(variables, dropped []int) []int {
	return slices.DeleteFunc(slices.Clone(variables), func(v int) bool { return slices.Contains(dropped, v) })
}
