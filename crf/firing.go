package crf

import (
	"iter"
	"slices"
)

// Active returns, in order, the features whose positions and tests of x allow
// them at position i. Whether they fire there depends on the labels alone.
func (in *Instance) Active(i int) []int {
	active := append(in.edges.active(i), in.nodes.active(i)...)
	slices.Sort(active)
	return active
}

// Firing returns, in order, the features that fire on the step a → b at position i.
func (in *Instance) Firing(i, a, b int) []int {
	return slices.DeleteFunc(in.Active(i), func(k int) bool { return !in.Model.Features[k].Accepts(a, b) })
}

// Sites returns the positions where feature k fires on some path.
func (in *Instance) Sites(k int) []int {
	count := 0
	for range in.sites(k) {
		count++
	}
	return slices.AppendSeq(make([]int, 0, count), in.sites(k))
}

func (in *Instance) sites(k int) iter.Seq[int] {
	positions := in.nodes
	if in.Model.Features[k].Transition {
		positions = in.edges
	}
	holds, n, inside := positions.holding(k), in.Chain.n, in.CanFire(k, 2)
	return func(yield func(int) bool) {
		for i := 1; i <= n+1; i++ {
			fires := holds[positions.setAt[i]] && ((i > 1 && i <= n && inside) || in.CanFire(k, i))
			if fires && !yield(i) {
				return
			}
		}
	}
}

// CanFire reports whether the labels that feature k asks for can stand at position
// i, where only Start comes before position 1 and only Stop after position n.
func (in *Instance) CanFire(k, i int) bool {
	f := &in.Model.Features[k]
	fits := func(wanted []int, padding int, padded bool) bool {
		if padded {
			return slices.Contains(wanted, padding)
		}
		return len(wanted) == 0 || slices.Max(wanted) >= 0
	}
	return fits(f.To, Stop, i > in.Chain.n) && (!f.Transition || fits(f.From, Start, i == 1))
}

// Total returns Fₖ(y,x), the sum of feature k's values along a path.
func (in *Instance) Total(k int, path []int) float64 {
	return in.Model.Features[k].Value * float64(in.Firings(k, path))
}

// Firings returns how often feature k fires along a path.
func (in *Instance) Firings(k int, path []int) int {
	f, times := &in.Model.Features[k], 0
	for i := range in.sites(k) {
		if f.Accepts(LabelAt(path, i-1), LabelAt(path, i)) {
			times++
		}
	}
	return times
}

// Expectation returns E[Fₖ] under P(y|x): the sum, over the places where feature
// k can fire, of its value times the marginal of the labels it asks for.
func (in *Instance) Expectation(p *Posterior, k int) Wide {
	return in.TallyFirings(p, k).Sum().Mul(Written(in.Model.Features[k].Value))
}

// TallyFirings returns how often feature k is expected to fire, as a tally from which a count can be taken.
func (in *Instance) TallyFirings(p *Posterior, k int) Tally {
	f, n, t := &in.Model.Features[k], in.Chain.n, p.Chain.NewTally()
	inner := in.Pairs(k, 2)
	for i := range in.sites(k) {
		switch {
		case i > n:
			p.TallyNode(&t, n, func(a int) bool { return f.Accepts(a, Stop) })
		case i == 1 || !f.Transition:
			p.TallyNode(&t, i, func(b int) bool { return f.Accepts(Start, b) })
		default:
			var chance Wide
			for _, step := range inner {
				chance = chance.Add(p.Edge(i, step[0], step[1]))
			}
			t.AddChance(chance, func() Wide { return p.otherSteps(i, f.Accepts) })
		}
	}
	return t
}

// TallyLocalFirings is TallyFirings for the MEMM that p is the posterior of, where each step is
// expected to leave the gold path's label. If its Z need not be 1, say that it leaks.
func (in *Instance) TallyLocalFirings(p *Posterior, k int, gold []int, leaks bool) Tally {
	f, c, t := &in.Model.Features[k], p.Chain, p.Chain.NewTally()
	leaving := func(i, a int, fires bool) (sum Wide) {
		for b := range c.m {
			if f.Accepts(a, b) == fires {
				sum = sum.Add(c.M(i, a, b))
			}
		}
		return sum
	}
	if leaks {
		t = in.TallyFirings(p, k)
	}
	for i := range in.sites(k) {
		if i > c.n || (leaks && i == 1) {
			continue
		}
		own := LabelAt(gold, i-1)
		if !leaks {
			t.AddChance(leaving(i, own, true), func() Wide { return leaving(i, own, false) })
			continue
		}
		// Z gives back what it expects of each row: (1 if a is the gold label, less P(a)) × the row's chance.
		for a := range c.m {
			surplus := c.NewTally()
			p.TallyNode(&surplus, i-1, func(y int) bool { return y == a })
			if a == own {
				surplus.Count(-1)
			}
			t.Add(surplus.Sum().Mul(leaving(i, a, true)).Neg())
		}
	}
	return t
}

// Pairs returns the steps a → b that feature k accepts at position i. A state
// feature ignores a, so it has one pair for each of its labels, with a = Start.
func (in *Instance) Pairs(k, i int) [][2]int {
	f := &in.Model.Features[k]
	choices := func(wanted []int, padding int, padded bool) []int {
		if padded {
			return []int{padding}
		}
		var labels []int
		for y := range in.Model.Labels {
			if among(wanted, y) {
				labels = append(labels, y)
			}
		}
		return labels
	}
	var pairs [][2]int
	for _, a := range choices(f.From, Start, i == 1 || !f.Transition) {
		for _, b := range choices(f.To, Stop, i > in.Chain.n) {
			if f.Accepts(a, b) {
				pairs = append(pairs, [2]int{a, b})
			}
		}
	}
	return pairs
}
