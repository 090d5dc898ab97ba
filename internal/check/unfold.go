package check

import (
	"fmt"
	"slices"

	ws "crfx/internal/worksheet"
)

// unfolding names a graph. Writers who answer the same cells share their graphs.
type unfolding struct {
	cell    *cell
	variant *ws.Variant
	shape   int // which cells it stops at; 0 for none
}

const (
	keptNodes  = 200_000   // in all the graphs that a marker keeps
	sheetNodes = 1_000_000 // shared among the answers of one sheet
)

// unfold returns a cell's graph in a variant, or with nil as usual, stopping at the writer's answers or else going on through them.
func (s *script) unfold(target *cell, v *ws.Variant, stopping bool) *graph {
	key, answers := unfolding{cell: target, variant: v}, map[*cell]*answer(nil)
	if stopping && len(s.latest) > 1 {
		key.shape, answers = s.shapeNumber(), s.latest
	}
	g := s.graphs[key]
	if g == nil {
		g = s.newGraph(target, v, answers)
		s.kept += len(g.nodes)
		if s.kept > keptNodes {
			clear(s.graphs)
			s.kept = 0
		}
		s.graphs[key] = g
	} else if g.s == s {
		return g
	}
	g.s, g.written = s, nil
	for _, k := range g.stops {
		n := &g.nodes[k]
		n.answer = answers[n.ref]
		if !slices.Contains(g.written, n.answer) {
			g.written = append(g.written, n.answer)
		}
	}
	return g
}

// shapeNumber returns a number that is the same for all scripts that answer the same cells.
func (s *script) shapeNumber() int {
	if s.shape == 0 {
		serials := make([]int, 0, len(s.latest))
		for c := range s.latest {
			serials = append(serials, c.serial)
		}
		slices.Sort(serials)
		key := fmt.Sprint(serials)
		if s.shapes[key] == 0 {
			s.shapes[key] = len(s.shapes) + 1
		}
		s.shape = s.shapes[key]
	}
	return s.shape
}

func (s *script) newGraph(target *cell, v *ws.Variant, answers map[*cell]*answer) *graph {
	g := &graph{s: s, target: target}
	derivation := func(c *cell, isTop bool) *term {
		if v != nil && (isTop || !v.Alone) {
			if t := c.derivation(v); t != nil {
				g.varied = true
				return t
			}
		}
		return c.derivation(nil)
	}
	// The nearest cells are opened first, for as long as there is room.
	type opening struct {
		term         *term
		depth, index int
	}
	const unplaced, placing = -1, -2
	top := derivation(target, true)
	allowed := min(s.effort.nodes, sheetNodes/max(1, len(answers)))
	opened, room := map[*cell]*opening{}, allowed
	queue := []*opening{{term: top, depth: 1}}
	var open func(t *term, depth int)
	open = func(t *term, depth int) {
		for _, arg := range t.args {
			open(arg, depth)
		}
		if c := t.ref; c != nil && room > 0 && opened[c] == nil && (answers[c] == nil || c == target) {
			if inner := derivation(c, false); inner != nil {
				opened[c], room = &opening{inner, depth + 1, unplaced}, room-inner.size
				queue = append(queue, opened[c])
			}
		}
	}
	for k := 0; k < len(queue) && top != nil; k++ {
		open(queue[k].term, queue[k].depth)
	}

	var place func(t, parent *term, owner *cell, depth int) int
	place = func(t, parent *term, owner *cell, depth int) int {
		n := node{term: t, parent: parent, owner: owner, depth: depth, args: make([]int, 0, len(t.args))}
		for _, arg := range t.args {
			n.args = append(n.args, place(arg, t, owner, depth))
		}
		if inner := opened[t.ref]; inner != nil && inner.index != placing {
			if inner.index == unplaced {
				inner.index = placing
				inner.index = place(inner.term, nil, t.ref, inner.depth)
			}
			n.args = append(n.args, inner.index)
		} else if t.ref != nil && t.ref != target {
			n.answer = answers[t.ref]
		}
		return g.add(n)
	}
	if top != nil {
		room -= top.size
	}
	g.nodes = make([]node, 0, allowed-room+1)
	root := node{term: &term{Expr: ws.Ref(target.id, ws.NoRole), ref: target}, owner: target}
	if top != nil {
		root.args = []int{place(top, nil, target, 1)}
	}
	g.add(root)
	return g
}

func (g *graph) add(n node) int {
	index := len(g.nodes)
	for _, arg := range n.args {
		g.nodes[arg].users = append(g.nodes[arg].users, index)
	}
	if n.answer != nil {
		g.stops = append(g.stops, index)
	}
	g.nodes = append(g.nodes, n)
	return index
}
