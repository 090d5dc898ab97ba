package graph_test

import (
	"math"
	"slices"
	"testing"
)

// phi is a variable's own weights: its factors that are over no other, and what is observed of it.
func (o *oracle) phi(v int) []float64 {
	return o.vector(v, func(value int) float64 {
		if !o.allows(v, value) {
			return 0
		}
		product := 1.0
		for _, f := range o.factors {
			if slices.Equal(f.over, []int{v}) {
				product *= f.at(with(o.all[0], v, value))
			}
		}
		return product
	})
}

// port leads from a factor over several variables to one of them.
type port struct{ factor, to int }

type messages map[port][]float64

// heard is φ times the messages into v from all factors but one.
func (o *oracle) heard(m messages, v, skipped int) []float64 {
	product := o.phi(v)
	for p, message := range m {
		if p.to == v && p.factor != skipped {
			for value := range product {
				product[value] *= message[value]
			}
		}
	}
	return product
}

// send sums a factor, times what its other variables have heard from elsewhere, over those variables.
func (o *oracle) send(old messages, p port) []float64 {
	f := o.factors[p.factor]
	raw, seen := make([]float64, o.sizes[p.to]), map[string]bool{}
	for _, y := range o.all {
		if row := assigned(f.over, y); !seen[row] {
			seen[row] = true
			product := f.at(y)
			for _, v := range without(f.over, p.to) {
				product *= o.heard(old, v, p.factor)[y[v]]
			}
			raw[y[p.to]] += product
		}
	}
	return raw
}

func (o *oracle) uniform(v int) []float64 {
	return normalise(o.vector(v, func(int) float64 { return 1 }))
}

func TestLoopyBeliefPropagation(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		old := messages{}
		for k, f := range o.factors {
			for _, v := range f.over {
				if len(f.over) > 1 {
					old[port{k, v}] = o.uniform(v)
				}
			}
		}
		for round := 1; round <= 3; round++ {
			next, change, worst := messages{}, 0.0, 0.0
			for p := range old {
				raw, from := o.send(old, p), names(without(o.factors[p.factor].over, p.to))
				next[p] = o.vector(p.to, func(value int) float64 { return (1-o.damping)*normalise(raw)[value] + o.damping*old[p][value] })
				change = max(change, farthest(next[p], old[p]))
				o.expectEach(raw, "raw%d(%s,%s=%d)", round, from, name(p.to))
				o.expectEach(next[p], "m%d(%s,%s=%d)", round, from, name(p.to))
			}
			for v := range variables {
				heard := o.heard(next, v, -1)
				worst = max(worst, farthest(normalise(heard), o.marginal(v)))
				o.expectEach(o.phi(v), "phi(%s=%d)", name(v))
				o.expectEach(heard, "heard%d(%s=%d)", round, name(v))
				o.expectEach(normalise(heard), "bp%d(%s=%d)", round, name(v))
			}
			o.expect(change, "change%d", round)
			o.expect(worst, "bperror%d", round)
			old = next
		}
	})
}

// mean is the expectation of a function when the variables are independent, with the distributions q.
func (o *oracle) mean(q [][]float64, of func(y []int) float64) (sum float64) {
	for _, y := range o.all {
		if p := product(q, y); p > 0 {
			sum += p * of(y)
		}
	}
	return sum
}

func product(q [][]float64, y []int) float64 {
	p := 1.0
	for v := range q {
		p *= q[v][y[v]]
	}
	return p
}

// field is the mean of Σ ln ψ over the factors of v, for each of its values.
func (o *oracle) field(q [][]float64, v int) []float64 {
	return o.vector(v, func(value int) float64 {
		return o.mean(q, func(y []int) (sum float64) {
			for _, f := range o.factors {
				if slices.Contains(f.over, v) {
					sum += math.Log(f.at(with(y, v, value)))
				}
			}
			return sum
		})
	})
}

func TestMeanField(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		q := make([][]float64, variables)
		for v := range q {
			q[v] = o.uniform(v)
		}
		if o.observed >= 0 {
			q[o.observed] = o.marginal(o.observed)
		}
		for sweep := 1; sweep <= 3; sweep++ {
			worst := 0.0
			for _, v := range o.free() {
				field := o.field(q, v)
				q[v] = normalise(o.vector(v, func(value int) float64 { return math.Exp(field[value]) }))
				worst = max(worst, farthest(q[v], o.marginal(v)))
				o.expectEach(field, "field%d(%s=%d)", sweep, name(v))
				o.expectEach(q[v], "q%d(%s=%d)", sweep, name(v))
			}
			meanLog := o.mean(q, func(y []int) float64 { return math.Log(o.weight(y)) })
			entropy := o.mean(q, func(y []int) float64 { return -math.Log(product(q, y)) })
			o.expect(meanLog, "meanlog%d", sweep)
			o.expect(entropy, "entropy%d", sweep)
			o.expect(meanLog+entropy, "bound%d", sweep)
			o.expect(worst, "qerror%d", sweep)
		}
	})
}

// replay runs a Gibbs chain on the model's own random numbers, checks each draw and count, and returns the estimates.
func (o *oracle) replay(y []int, sweeps int, scope string) (estimates [][]float64) {
	if o.observed >= 0 {
		y = with(y, o.observed, 1)
	}
	counts, draw := make([][]float64, variables), 0
	for v := range counts {
		counts[v] = make([]float64, o.sizes[v])
	}
	for range sweeps {
		for _, v := range o.free() {
			draw++
			conditional := normalise(o.vector(v, func(value int) float64 { return o.weight(with(y, v, value)) }))
			value := 0
			for left := o.number("u%d"+scope, draw); left >= conditional[value]; value++ {
				left -= conditional[value]
			}
			y = with(y, v, value)
			o.expectEach(conditional, "cond%d(%s=%d)"+scope, draw, name(v))
			o.expectText(value, "draw%d"+scope, draw)
		}
		for v, value := range y {
			counts[v][value]++
		}
	}
	for v := range counts {
		estimates = append(estimates, normalise(counts[v]))
		o.expectEach(counts[v], "count%d(%s=%d)"+scope, sweeps, name(v))
		o.expectEach(estimates[v], "gibbs%d(%s=%d)"+scope, sweeps, name(v))
	}
	return estimates
}

func TestGibbsSampling(t *testing.T) {
	const sweeps = 7
	forRandomModels(t, anyShape, func(o *oracle) {
		// One chain starts with every variable at its first value, the other at its last.
		own, other := o.replay(o.all[0], sweeps, ""), o.replay(o.all[len(o.all)-1], sweeps, "@other")
		worst, spread := 0.0, 0.0
		for v := range variables {
			worst, spread = max(worst, farthest(own[v], o.marginal(v))), max(spread, farthest(own[v], other[v]))
		}
		o.expect(worst, "gibbserror%d", sweeps)
		o.expect(spread, "spread%d", sweeps)
	})
}
