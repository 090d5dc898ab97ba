package train

import (
	"math"
	"slices"

	"crfx/crf"
)

// posterior runs the forward–backward that loses nothing on sequence s, under the loaded weights.
func (e *evaluator) posterior(s int) (*crf.Posterior, error) { return e.posteriorUnder(s, e.theta) }

func (e *evaluator) posteriorUnder(s int, theta []float64) (*crf.Posterior, error) {
	c, err := e.Data.chain(s, theta, e.Local)
	if err != nil {
		return nil, err
	}
	return c.Infer()
}

// exact does the work of rescaled where scores lie too far apart for it, and
// that of local where Z is not 1. It returns +∞ if even it cannot.
//
// A MEMM's step probability q(b|a) depends on the whole row a, so its expected
// count of a → b is P(a,b) + (1 if a is the true label, − P(a)) × q(b|a).
func (k *worker) exact(s int, count float64) float64 {
	d, m, theta := k.Data, k.m, k.theta
	if k.scale != 1 {
		theta = slices.Clone(theta)
		for slot := range theta {
			theta[slot] *= k.scale
		}
	}
	clear(k.rows)
	p, err := k.posteriorUnder(s, theta)
	if err != nil {
		return math.Inf(1)
	}
	first, n := d.seqs.Span(s)
	gold := d.gold(s)
	for i := range n {
		for _, step := range arcs(p, i, gold, k.Local) {
			expected := step.p + step.surplus*step.q
			k.row(k.rows, i)[step.b] += expected
			if i > 0 {
				k.edge(first + i).counts[step.a*m+step.b] += count * expected
			}
		}
	}
	if k.leaky { // the stop weights are outside the rows that are normalised
		for y := range m {
			k.line[y] = count * p.Node(n, y).Float64()
		}
		if k.residual {
			k.line[gold[n-1]] -= count
		}
		d.layout.Spread(k.counts, d.stops[s], k.line)
	}
	return -p.Prob(convert[int](gold)).Log()
}

// arc is a step a → b that is not forbidden. Start and stop are both written 0.
type arc struct {
	a, b int
	p    float64 // P(a,b | x)
	// In a MEMM's normalised rows only: q(b|a), and 1 if a is the true label, less P(a | x).
	q, surplus float64
}

// arcs returns the steps into token i, counted from 0; token n is stop. They are in order of a.
func arcs(p *crf.Posterior, i int, gold []int32, local bool) []arc {
	c := p.Chain
	from, to := c.Labels(), c.Labels()
	if i == 0 {
		from = 1
	} else if i == c.Len() {
		to, local = 1, false
	}
	steps := make([]arc, 0, from*to)
	for a := range from {
		surplus := 0.0
		if local && i > 0 {
			surplus = -p.Node(i, a).Float64()
			if a == int(gold[i-1]) {
				surplus++
			}
		}
		for b := range to {
			if score := c.W(i+1, a, b); !math.IsInf(score, -1) {
				step := arc{a: a, b: b, p: p.Edge(i+1, a, b).Float64(), surplus: surplus}
				if local {
					step.q = math.Exp(score)
				}
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// firing is a feature with its value.
type firing struct {
	k     int
	value float64
}

// firings appends the features that fire on a step into token i of sequence s.
func (d *Data) firings(list []firing, s, i int, step arc) []firing {
	d.fireStep(s, i, int32(step.a), int32(step.b), func(k int, value float64) { list = append(list, firing{k, value}) })
	return list
}
