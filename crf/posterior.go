package crf

import (
	"slices"

	"crfx/crf/internal/together"
)

// Posterior is the distribution P(y|x) over the paths of a chain.
type Posterior struct {
	Chain       *Chain
	Alpha, Beta Table[Wide]
	Z           Wide
}

// Infer runs the forward and backward algorithms. If every path is forbidden,
// the error is a [*DeadEndError].
func (c *Chain) Infer() (*Posterior, error) {
	p := &Posterior{Chain: c}
	c.both(func() { p.Alpha = c.Alpha() }, func() { p.Beta = c.Beta() })
	p.Z = c.z(p.Alpha.Row(c.n))
	if p.Z.IsZero() {
		return nil, deadEnd(c.n, p.Alpha, func(w Wide) bool { return !w.IsZero() })
	}
	return p, nil
}

// both runs two passes over the chain, side by side if it is long enough for that to pay.
func (c *Chain) both(one, other func()) {
	var done together.Group
	if worthAGoroutine := c.n*c.m*c.m > 1<<16; worthAGoroutine {
		done.Go(other)
	} else {
		other()
	}
	one()
	done.Wait()
}

func deadEnd[T any](n int, forward Table[T], reached func(T) bool) error {
	return &DeadEndError{Position: firstUnreached(n, forward, reached)}
}

func firstUnreached[T any](n int, forward Table[T], reached func(T) bool) int {
	i := 1
	for i <= n && slices.ContainsFunc(forward.Row(i), reached) {
		i++
	}
	return i
}

// Prob returns P(y|x) for a whole path.
func (p *Posterior) Prob(path []int) Wide {
	chance := p.Chain.Weight(path).Div(p.Z)
	if chance.Float64() > allButSure { // dividing by Z would lose the digits of 1 − P, which ln P needs
		return ExpOf(p.Loss(path).Neg())
	}
	return chance
}
