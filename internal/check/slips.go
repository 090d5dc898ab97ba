package check

import (
	"math"
	"slices"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// slip is one mistake that could be made in a graph. It changes the values of
// some nodes, or else their operation, or else leaves them out.
type slip struct {
	cause  ws.Cause
	nodes  []int
	change func(n *node, v ws.Value, b basis) ws.Value
	op     ws.Op
	says   func(s *slip) say.Text
	// rank is how far-fetched it is: the further from the answer, and the less consistent, the higher.
	rank int
	// local says that a slip is only plausible in one place alone if that is near the answer.
	local bool
}

// localDepth is how many cells down from the answer a local slip is looked for.
const localDepth = 2

// sort is what the nodes have in common that one slip affects.
type sort struct {
	cell *cell
	name string
	role ws.Role
	pos  int
}

// subject returns the cell that a node refers to, or for an operation the cell that it computes.
func (n *node) subject() *cell {
	if n.ref != nil {
		return n.ref
	}
	if n.Role != ws.NoRole && n.firstRef() != nil {
		return n.firstRef()
	}
	return n.owner
}

func all(*node) sort          { return sort{} }
func byCell(n *node) sort     { return sort{cell: n.subject()} }
func byFamily(n *node) sort   { return sort{name: n.subject().id.Name} }
func byRole(n *node) sort     { return sort{name: n.subject().id.Name, role: n.Role} }
func byOwner(n *node) sort    { return sort{name: n.subject().id.Name, cell: n.owner} }
func byPosition(n *node) sort { return sort{name: n.subject().id.Name, pos: n.subject().id.Pos} }
func byPlace(n *node) sort    { return sort{name: n.subject().id.Name, role: n.Role, pos: n.owner.id.Pos} }
func byCellHere(n *node) sort { return sort{cell: n.subject(), pos: n.owner.id.Pos} }

// slips collects the mistakes that could be made in a graph.
type slips struct {
	*graph
	list []slip
}

func (g *graph) where(test func(n *node) bool) (nodes []int) {
	for k := range g.nodes {
		if test(&g.nodes[k]) {
			nodes = append(nodes, k)
		}
	}
	return nodes
}

// spread adds a slip for each group of the nodes that are alike, from the widest sort to the narrowest, and then for each alone.
func (s *slips) spread(model slip, nodes []int, sorts ...func(*node) sort) {
	type group struct{ first, last, size int }
	if len(nodes) == 0 {
		return
	}
	seen := make(map[group]bool, len(nodes))
	add := func(members []int, penalty int) {
		if key := (group{members[0], members[len(members)-1], len(members)}); !seen[key] {
			seen[key] = true
			one, depth := model, math.MaxInt
			for _, k := range members {
				depth = min(depth, s.nodes[k].depth)
			}
			one.nodes, one.rank = members, max(model.rank+depth, min(depth, 1))+penalty
			s.list = append(s.list, one)
		}
	}
	places := map[sort]int{}
	for _, by := range sorts {
		var groups [][]int
		clear(places)
		for _, k := range nodes {
			key := by(&s.nodes[k])
			if _, ok := places[key]; !ok {
				places[key], groups = len(groups), append(groups, nil)
			}
			groups[places[key]] = append(groups[places[key]], k)
		}
		for _, members := range groups {
			add(members, 0)
		}
	}
	for at, k := range nodes {
		if !model.local || s.nodes[k].depth <= localDepth {
			add(nodes[at:at+1], 1)
		}
	}
}

// possibleSlips returns the mistakes that could be made in a graph, the likeliest first.
func (g *graph) possibleSlips() []slip {
	s := &slips{graph: g, list: make([]slip, 0, 2*len(g.nodes))}
	switch g.target.truth().(type) {
	case ws.Number, ws.Symbolic:
		s.omissions()
		s.extraFeatures()
		s.mixUps()
		s.operations()
		s.logarithms()
	default: // a label is too little evidence for anything finer
		s.mixUps()
		s.list = slices.DeleteFunc(s.list, func(one slip) bool { return len(one.nodes) == 1 && one.rank > 0 })
	}
	sorted := make([]slip, 0, len(s.list))
	for rank := 0; len(sorted) < len(s.list); rank++ {
		for k := range s.list {
			if s.list[k].rank == rank {
				sorted = append(sorted, s.list[k])
			}
		}
	}
	return sorted
}

func (n *node) under(ops ...ws.Op) bool { return n.parent != nil && slices.Contains(ops, n.parent.Op) }

// isFiring reports whether a node is one of the places where a feature's total counts it.
func (n *node) isFiring() bool { return n.Op == ws.OpConst && n.under(ws.OpSum) && n.parent.Tag != nil }

// omissions leaves out features, terms, factors and normalisers.
func (s *slips) omissions() {
	isFeature := func(n *node) bool { return n.Role == ws.Feature && n.under(ws.OpSum) }
	// A feature is as easily missed at the bottom of a derivation as anything else is at its top.
	s.spread(slip{cause: ws.MissingFeature, rank: -2, says: s.sayMissingFeature}, s.where(isFeature), byCell, byCellHere)
	s.spread(slip{cause: ws.MissingFeature, says: s.sayMissedFiring}, s.where((*node).isFiring))

	isNormaliser := func(n *node) bool {
		return n.Role == ws.Normaliser && (n.under(ws.OpDifference) || (n.under(ws.OpQuotient) && n.parent.args[1] == n.term))
	}
	s.spread(slip{cause: ws.NotNormalised, says: s.sayNotNormalised}, s.where(isNormaliser), all, byPosition)

	// Among scores, a sum of unlike operands is a product of weights.
	isAside := func(n *node) bool { return n.Role == ws.Emission || n.Role == ws.Boundary }
	isFactor := func(n *node) bool {
		return n.Role != ws.Feature && (n.under(ws.OpProduct) || (n.under(ws.OpSum) && isAside(n) && n.joins()))
	}
	isOwnFactor := func(n *node) bool { return isFactor(n) && n.parent.Role != ws.Feature }
	s.spread(slip{cause: ws.MissingFactor, says: s.sayLeftOut},
		s.where(func(n *node) bool { return isOwnFactor(n) && isAside(n) }), byRole, byPlace, byPosition)
	s.spread(slip{cause: ws.MissingFactor, local: true, says: s.sayLeftOut}, s.where(func(n *node) bool {
		return isOwnFactor(n) && !isAside(n) && (n.depth <= localDepth || (n.Role == ws.Edge && n.owner.id.Pos == 1))
	}), byPlace)

	isTerm := func(n *node) bool {
		return n.under(ws.OpSum, ws.OpLogSumExp, ws.OpMax, ws.OpDifference) && len(n.parent.args) > 1 &&
			!isNormaliser(n) && !isFeature(n) && !n.isFiring()
	}
	s.spread(slip{cause: ws.MissingTerm, says: s.sayLeftOut}, s.where(func(n *node) bool { return isTerm(n) && !n.joins() }))
	s.spread(slip{cause: ws.MissingTerm, local: true, says: s.sayLeftOut},
		s.where(func(n *node) bool { return isTerm(n) && n.joins() }), byRole, byPlace)
}

// joins reports whether a node's operation joins operands that play different parts.
func (n *node) joins() bool {
	return n.parent.Tag == nil && slices.ContainsFunc(n.parent.args, func(t *term) bool { return t.Role != n.Role })
}

// mixUps takes a neighbouring position's cell, or the mirror image of a matrix's entry.
func (s *slips) mixUps() {
	for _, how := range []move{across, back, forward} {
		one := slip{cause: ws.WrongPosition, local: how != across, says: func(one *slip) say.Text { return s.sayMixedUp(one, how) }}
		if how == across {
			one.cause = ws.Transposed
		}
		one.change = func(n *node, _ ws.Value, b basis) ws.Value {
			other := n.ref.neighbour(how)
			if n.depth == 0 || other == s.target {
				return other.truth()
			}
			return b.valueOf(other, s.s.latest[other])
		}
		// A cell that only restates another, as M does W, has been moved already with it.
		movable := s.where(func(n *node) bool {
			isVector := n.Role == ws.Previous || n.Role == ws.Following
			if n.ref == nil || n.depth == 0 || n.under(ws.OpExp) || (isVector && n.depth > localDepth && !isPointer(n.ref)) {
				return false
			}
			other := n.ref.neighbour(how)
			return other != nil && (!isVector || other.isWorkedByHand())
		})
		s.spread(one, movable, byFamily, byRole, byPosition, byOwner)
		if s.target.neighbour(how) != nil {
			s.spread(one, []int{s.root()}, all)
		}
	}
}

// isWorkedByHand reports whether a cell is computed, and from no more operands than anybody would take on.
func (c *cell) isWorkedByHand() bool {
	const most = 64
	e := c.outline()
	return e.Op != ws.OpGiven && e.N <= most
}

func isPointer(c *cell) bool {
	_, ok := c.truth().(ws.Choice)
	return ok
}

// operations mixes up the sum over labels with the maximum.
func (s *slips) operations() {
	isTotal := func(n *node) bool {
		return (n.Op == ws.OpLogSumExp || (n.Op == ws.OpSum && n.Tag != nil)) && len(n.args) > 1 && n.term.args[0].Op != ws.OpConst
	}
	s.spread(slip{cause: ws.MaxForSum, op: ws.OpMax, says: s.sayMaxForSum}, s.where(isTotal), all, byFamily, byPosition)
	maxima := s.where(func(n *node) bool { return n.Op == ws.OpMax })
	s.spread(slip{cause: ws.SumForMax, op: ws.OpSum, says: s.saySumForMax}, maxima, all, byFamily, byPosition)
	ofScores := slices.DeleteFunc(slices.Clone(maxima), func(k int) bool { return s.behind(s.nodes[k].args[0]).Op == ws.OpProduct })
	s.spread(slip{cause: ws.SumForMax, op: ws.OpLogSumExp, says: s.saySumForMax}, ofScores, all, byFamily, byPosition)
}

func changing(f func(ws.Value) ws.Value) func(*node, ws.Value, basis) ws.Value {
	return func(_ *node, v ws.Value, _ basis) ws.Value { return f(v) }
}

func times(v ws.Value, factor float64) ws.Value {
	return defined(ws.Expr{Op: ws.OpProduct}.Combine(v, ws.Float(factor)))
}

// logarithms takes scores for weights and weights for scores, and logarithms to other bases.
func (s *slips) logarithms() {
	for _, op := range []ws.Op{ws.OpLn, ws.OpExp} {
		operands := s.where(func(n *node) bool {
			if n.ref == nil || n.Role == ws.Feature || n.Role == ws.NoRole || n.depth == 0 {
				return false
			}
			if op == ws.OpExp {
				return n.under(ws.OpLn, ws.OpDifference) || (n.under(ws.OpSum) && n.joins())
			}
			return n.ref.outline().Op == ws.OpExp || (n.depth == 1 && n.under(ws.OpProduct, ws.OpQuotient))
		})
		s.spread(slip{
			cause: ws.LogForExp, local: true, change: changing(func(v ws.Value) ws.Value { return apply(op, v) }),
			says: func(one *slip) say.Text { return s.sayLogForExp(one, op) },
		}, operands, byFamily, byRole, byPosition)
	}
	s.spread(slip{cause: ws.LogForExp, op: ws.OpSum, says: s.sayAddedLogs},
		s.where(func(n *node) bool { return n.Op == ws.OpLogSumExp }), all)
	for _, base := range []float64{10, 2} {
		if logs := s.where(func(n *node) bool { return n.Op == ws.OpLn }); logs != nil {
			s.list = append(s.list, slip{
				cause: ws.LogBase, nodes: logs, rank: 1, says: func(*slip) say.Text { return sayLogBase(base) },
				change: changing(func(v ws.Value) ws.Value { return times(v, 1/math.Log(base)) }),
			})
		}
		if powers := s.where(func(n *node) bool { return n.Op == ws.OpExp }); powers != nil {
			s.list = append(s.list, slip{
				cause: ws.LogBase, nodes: powers, rank: 2, says: func(*slip) say.Text { return sayPowerBase(base) },
				change: changing(func(v ws.Value) ws.Value { return apply(ws.OpExp, times(apply(ws.OpLn, v), math.Log(base))) }),
			})
		}
	}
}
