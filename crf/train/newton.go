package train

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// newton solves H·d = −g with the exact Hessian, and halves the step from 1
// until the loss falls. Features that depend on each other make H singular.
// gonum's Newton would damp that unseen; here the rank is reported, and the
// directions without curvature, in which no probability changes, are left alone.
func (r *run) newton() stepper {
	return func(u *Update) Outcome {
		h, ok := r.hessian(r.at.w)
		if !ok {
			return Diverged
		}
		r.newtonDirection(u, h)
		switch {
		case u.Rank == 0 && r.L1 == 0:
			return SingularHessian
		case r.Step > 0 && r.L1 == 0:
			return r.stride(u, r.Step)
		case r.backtrack(u, 1):
			return running
		case u.Rank < u.Free:
			return SingularHessian
		}
		return Stalled
	}
}

func (r *run) newtonDirection(u *Update, h *mat.SymDense) {
	slope := r.steepest(r.at)
	var free []int
	var g []float64
	for k, w := range r.at.w {
		if !r.isForbidden(k) && (r.L1 == 0 || w != 0 || slope[k] != 0) {
			free, g = append(free, k), append(g, slope[k])
		}
	}
	clear(r.direction)
	u.Free = len(free)
	var part mat.SymDense
	part.SubsetSym(h, free)
	var eigen mat.EigenSym
	if !eigen.Factorize(&part, true) {
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	curvatures, vector := eigen.Values(nil), make([]float64, len(free))
	flat := max(1e-10*floats.Max(curvatures), 1e-12*r.Data.Total())
	for j, curvature := range curvatures {
		curvature = math.Abs(curvature) // a MEMM with dead ends need not be convex
		if curvature > flat {
			u.Rank++
		} else if r.L1 == 0 {
			continue
		}
		if r.L1 > 0 { // the L1 term slopes even where the likelihood is flat
			curvature += floats.Norm(g, 2)
		}
		along := floats.Dot(mat.Col(vector, j, &vectors), g) / curvature
		for place, k := range free {
			r.direction[k] -= along * vector[place]
		}
	}
}
