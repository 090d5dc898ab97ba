package train

import (
	"context"
	"math"
	"slices"

	"github.com/tphakala/simd/f64"
)

// local does for a MEMM what rescaled does for a CRF. Each step is a
// logistic regression of its own, given the true previous label.
func (k *worker) local(s int, count float64) (nll float64) {
	m, gold := k.m, k.Data.gold(s)
	first, _ := k.Data.seqs.Span(s)
	for i, y := range gold {
		row := k.row(k.rows, i)
		var counts []float64
		if i > 0 {
			e, from := k.edge(first+i), int(gold[i-1])*m
			f64.Add(row, row, e.scores[from:from+m])
			counts = e.counts[from : from+m]
		}
		highest := f64.Max(row)
		nll -= row[y] - highest
		f64.AddScalar(row, row, -highest)
		k.exp(row)
		sum := f64.Sum(row)
		nll += math.Log(sum)
		f64.Scale(row, row, 1/sum)
		f64.AddScaled(counts, count, row)
	}
	return nll
}

// Leaks reports whether the objective is that of a MEMM whose Z can differ from 1 under the given weights.
func (o Objective) Leaks(weights []float64) bool {
	e, _, err := o.evaluator(context.Background(), weights)
	return err == nil && e.leaky
}

// leaks reports whether a MEMM's Z can differ from 1: it has stop weights, or
// some path reaches a label from which every step is forbidden.
func (e *evaluator) leaks() bool {
	d := e.Data
	if slices.ContainsFunc(d.stops, func(stop []int32) bool { return len(stop) > 0 }) {
		return true
	}
	if e.forbidden == nil {
		return false
	}
	e.load(make([]float64, d.Size()))
	for s := range d.counts {
		if p, err := e.posterior(s); err == nil && math.Abs(p.Z.Log()) > 1e-12 {
			return true
		}
	}
	return false
}
