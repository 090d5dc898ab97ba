package train

import (
	"math"
	"slices"
)

// totals returns each example's T(x), the largest T(x,y) = Σₖ Fₖ(y,x) of any path
// that is allowed. A MEMM's steps are separate problems, so there it is the largest of any step.
func (r *run) totals() []float64 {
	d := r.Data
	r.load(slices.Repeat([]float64{1}, d.Size()))
	totals := make([]float64, len(d.counts))
	for s := range totals {
		if d.counts[s] == 0 {
			continue
		}
		gold := d.gold(s)
		if !r.Local {
			if path, ok := r.workers[0].best(s, false); ok {
				d.fire(s, path, nil, func(_ int, value float64) { totals[s] += value })
			}
			continue
		}
		for i := range gold {
			for b := range d.layout.Labels {
				total := 0.0
				d.fireStep(s, i, gold[max(i-1, 0)], int32(b), func(k int, value float64) {
					total += value
					if r.isForbidden(k) {
						total = math.Inf(-1)
					}
				})
				totals[s] = max(totals[s], total)
			}
		}
	}
	return totals
}
