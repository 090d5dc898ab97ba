package train

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// perceptron is Collins's structured perceptron (2002). Where an example's best
// path is wrong, it adds the true path's features and subtracts the wrong one's.
// The averaged kind reports the mean of the weights after every example so far.
func (r *run) perceptron() stepper {
	d, order, step := r.Data, r.orders(), cmp.Or(r.Step, 1)
	w := slices.Clone(r.at.w)
	// A change made after c examples is missing from c of the weights averaged,
	// so their mean over t examples is w − Σ c × change / t.
	late, seen := make([]float64, len(w)), 0.0
	correct := func(s int, path, other []int32, amount float64) {
		d.fire(s, path, other, func(k int, value float64) {
			w[k] += amount * value
			late[k] += seen * amount * value
		})
	}
	return func(u *Update) Outcome {
		r.load(w)
		for _, s := range order() {
			path, ok := r.workers[0].best(s, r.Local)
			if !ok || r.ctx.Err() != nil {
				return Diverged
			}
			if gold := d.gold(s); !slices.Equal(path, gold) {
				correct(s, gold, path, step*d.counts[s])
				correct(s, path, gold, -step*d.counts[s])
				r.load(w)
				u.Wrong++
				if r.Explain {
					u.Mistakes = append(u.Mistakes, Mistake{Example: s, Path: convert[int](path), Weights: r.public(w)})
				}
			}
			seen++
		}
		u.Step, r.solved = step, u.Wrong == 0
		copy(r.trial.w, w)
		if r.Method == AveragedPerceptron {
			floats.AddScaled(r.trial.w, -1/seen, late)
			u.Current = r.public(w)
		}
		if !r.SkipLoss {
			return r.move()
		}
		if !(floats.Norm(r.trial.w, 2) < largestNorm) {
			return Diverged
		}
		r.accept()
		return running
	}
}
