package crf

import "gonum.org/v1/gonum/mat"

// Marginals returns what [Posterior.Marginals] does, and Z, without keeping α
// and β, in a fifth of the memory. If every path is forbidden, the error is a [*DeadEndError].
func (c *Chain) Marginals() (*mat.Dense, Wide, error) {
	// The two passes each write their fractions over half of the chain. Then they
	// cross, and each multiplies into what the other left.
	cells, half := make([]float64, c.n*c.m), c.n/2
	forward, backward := newRolling(c, Forward, cells), newRolling(c, Backward, cells)
	c.both(func() { forward.advance(half, false) }, func() { backward.advance(c.n-half, false) })
	c.both(func() { forward.advance(c.n-half, true) }, func() { backward.advance(half, true) })
	var z Wide
	for y, alpha := range forward.row {
		z = z.Add(alpha.Mul(c.M(c.n+1, y, Stop)))
	}
	if !forward.apart && !backward.apart && !z.IsZero() {
		return mat.NewDense(c.n, c.m, cells), z, nil
	}
	p, err := c.Infer()
	if err != nil {
		return nil, Wide{}, err
	}
	return p.Marginals(), p.Z, nil
}

// rolling is a forward or backward pass that keeps only its latest row.
type rolling struct {
	*sums
	row, spare []Wide
	done       int  // positions
	apart      bool // whether it met a row too spread out for bare fractions, and gave up
	cells      []float64
}

func newRolling(c *Chain, direction Direction, cells []float64) *rolling {
	return &rolling{sums: newSums(c, direction), row: scratch[Wide](c.m), spare: scratch[Wide](c.m), cells: cells}
}

func (r *rolling) advance(positions int, crossed bool) {
	row, spare, m := r.row, r.spare, r.c.m
	for k := r.done; k < r.done+positions && !r.apart; k++ {
		i := k + 1
		if r.direction == Backward {
			i = r.c.n - k
		}
		row, spare = spare, row
		if k == 0 {
			r.First(row)
		} else {
			r.Step(row, spare, i)
		}
		if !r.shared {
			r.apart = true
		}
		cells, sum := r.cells[(i-1)*m:][:len(row)], 0.0
		if !crossed {
			for y, w := range row {
				cells[y] = w.Frac
			}
			continue
		}
		for y, w := range row {
			sum += cells[y] * w.Frac
		}
		scale := 1 / sum
		for y, w := range row {
			cells[y] *= w.Frac * scale
		}
	}
	r.row, r.spare, r.done = row, spare, r.done+positions
}
