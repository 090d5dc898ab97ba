package graph

import (
	"cmp"
	"slices"

	"crfx/crf"
)

// Tolerance is the change in a round below which an iteration has settled.
const Tolerance = 1e-7

// vanishing is the binary exponent below which a message counts as 0. Round a
// loop of hard constraints the exponent doubles in every round, and would overflow.
const vanishing = -1 << 40

// Loopy is a run of loopy belief propagation.
type Loopy struct {
	// Rounds holds the normalised messages after each round. Those of round 0 are uniform.
	Rounds []Messages
	// Settled is the round from which no message moved by more than [Tolerance], or 0 if the last one did.
	Settled int
	// Period is the length of the cycle in which messages that did not settle repeat, or 0.
	Period int
}

// Loopy sends every message at once from those of the round before, for
// the given number of rounds. Each message keeps the share damping, in [0,1), of its old value.
// On a tree it reaches the exact marginals. With loops it may settle elsewhere, or never.
func (net *Network) Loopy(rounds int, damping float64) *Loopy {
	old := make(Messages, len(net.Ports))
	for port, p := range net.Ports {
		old[port] = normalised(slices.Repeat([]crf.Wide{one}, net.m.sizes[p.To]))
	}
	run := &Loopy{Rounds: []Messages{old}}
	kept, taken := crf.Written(damping), one.Sub(crf.Written(damping))
	for len(run.Rounds) <= rounds {
		next, from := make(Messages, len(old)), net.sender(old)
		for port := range next {
			next[port] = normalised(from.send(port, crf.Wide.Add))
			for value, w := range next[port] {
				if w.Exp < vanishing {
					w = crf.Wide{}
				}
				next[port][value] = taken.Mul(w).Add(kept.Mul(old[port][value]))
			}
		}
		// Damping shrinks every move, which must not pass for having settled.
		run.Settled = settled(run.Settled, len(run.Rounds), Distance(next, old)/(1-damping))
		run.Rounds, old = append(run.Rounds, next), next
	}
	if run.Settled == 0 {
		run.Period = period(run.Rounds)
	}
	return run
}

// settled returns the round since which nothing has moved, or 0, given the change that the latest round made.
func settled(since, round int, change float64) int {
	if change > Tolerance {
		return 0
	}
	return cmp.Or(since, round)
}

// period returns after how many rounds the last messages last occurred, if they have moved well away in between.
func period(rounds []Messages) int {
	const closer = 1e-4
	last, furthest := len(rounds)-1, 0.0
	for back := 1; back <= last/2; back++ {
		distance := Distance(rounds[last], rounds[last-back])
		furthest = max(furthest, distance)
		if distance < closer*furthest {
			return back
		}
	}
	return 0
}
