package check

import (
	"slices"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// miss is a feature that a sum lacks.
type miss struct {
	weight *cell
	value  ws.Value
	why    say.Text
}

// otherFeatures is how many of a model's features are tried in a sum that they come nowhere near.
const otherFeatures = 24

// lacking returns the features that a cell's sum lacks: those that the sheet says come close, and in a small model the rest.
func (c *cell) lacking() []miss {
	if c.misses != nil {
		return *c.misses
	}
	var misses []miss
	m, listed := c.m, map[*cell]bool{}
	for _, near := range m.sheet.Misses(c.id) {
		if t := m.writeOut(near.Term, m.effort.nodes); t != nil && t.firstRef() != nil {
			misses, listed[t.firstRef()] = append(misses, miss{t.firstRef(), ws.Eval(near.Term, m.sheet.Value), near.Why}), true
		}
	}
	if len(misses) > 0 && m.inputs.N <= otherFeatures {
		for _, arg := range c.derivation(nil).args {
			listed[arg.firstRef()] = true
		}
		for k := range m.inputs.N {
			if other := m.cell(m.inputs.At(k)); other.id.Name == misses[0].weight.id.Name && !listed[other] {
				misses = append(misses, miss{weight: other, value: other.truth()})
			}
		}
	}
	c.misses = &misses
	return misses
}

// extraFeatures counts a feature where it does not fire.
func (s *slips) extraFeatures() {
	sums := s.where(func(n *node) bool { return n.Op == ws.OpSum && n.parent == nil && n.term == n.owner.derivation(nil) })
	slices.SortStableFunc(sums, func(a, b int) int { return s.nodes[a].depth - s.nodes[b].depth })
	var order []miss
	places, room := map[miss][]int{}, s.s.effort.nodes/2
	for _, k := range sums {
		for _, one := range s.nodes[k].owner.lacking() {
			if _, isNumber := one.value.(ws.Number); !isNumber {
				continue
			}
			room--
			if places[one] == nil {
				order = append(order, one)
			}
			places[one] = append(places[one], k)
		}
		if room < 0 {
			break
		}
	}
	for _, one := range order {
		extra := slip{
			cause: ws.ExtraFeature, rank: -1, says: func(at *slip) say.Text { return s.sayExtraFeature(at, one) },
			change: changing(func(v ws.Value) ws.Value { return ws.Expr{Op: ws.OpSum}.Combine(v, one.value) }),
		}
		if one.why.IsZero() {
			extra.rank = 2
		}
		slices.Sort(places[one])
		s.spread(extra, places[one], all, byPosition)
	}
}
