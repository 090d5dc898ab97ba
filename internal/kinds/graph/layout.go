package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"crfx/internal/task"
)

// place is a node's column and row on the coarse grid of a drawing.
type place struct{ col, row int }

// sketch is what a layout depends on. Arrows go from an edge's first node.
type sketch struct {
	nodes, cols int
	edges       [][2]int
	directed    bool
	moves       int // how many to try
}

// layOut places the nodes on a grid. It anneals from a fixed seed, so a graph always looks the same.
func (s sketch) layOut(work *task.Group) []place {
	const kept = 64
	return task.Keep(work, kept, fmt.Sprint(s), s.anneal)
}

// arrangement is nodes on a grid, to be moved about until their edges are short and straight, and seldom cross.
type arrangement struct {
	sketch
	at       []place
	occupant []int // by row, then column: 1 + the node there, or 0
}

// What a layout pays, in columns of edge.
const (
	rowCost      = 1.1
	bendCost     = 0.4
	zigzagCost   = 0.6 // for each column and row, where no way with one bend is clear
	detourCost   = 4   // the straight way is not clear
	crossingCost = 3
	// An arrow should point down, or else to the right.
	levelCost    = 0.7
	leftwardCost = 0.3
	upwardCost   = 3
	// A small screen needs room for words, so a node pays for being low, and more in the last row.
	lowCost     = 0.02
	lastRowCost = 0.5
)

func (s sketch) anneal() []place {
	const usualRows, hottest, coldest = 4, 1.6, 0.1
	s.cols = max(1, min(s.cols, s.nodes))
	rows := max(usualRows, (s.nodes+s.cols-1)/s.cols+1)
	a := &arrangement{sketch: s, occupant: make([]int, rows*s.cols)}
	for v := range s.nodes {
		p := place{v % s.cols, v / s.cols}
		if p.row%2 == 1 {
			p.col = s.cols - 1 - p.col
		}
		a.at, a.occupant[a.square(p)] = append(a.at, p), v+1
	}
	random, cost := rand.New(rand.NewPCG(1, 1)), a.cost(rows)
	best, gain, most := slices.Clone(a.at), 0.0, 0.0
	for move := range s.moves {
		from, to := a.at[random.IntN(s.nodes)], place{random.IntN(s.cols), random.IntN(rows)}
		tolerated := random.ExpFloat64() * (hottest + (coldest-hottest)*float64(move)/float64(s.moves))
		before := a.crossings(from, to)
		a.swap(from, to)
		changed := a.cost(rows)
		loss := changed - cost - crossingCost*before
		if loss < tolerated { // most moves fail even without their new crossings
			loss += crossingCost * a.crossings(from, to)
		}
		if loss >= tolerated {
			a.swap(from, to)
			continue
		}
		cost, gain = changed, gain-loss
		if gain > most+1e-9 {
			best, most = slices.Clone(a.at), gain
		}
	}
	if !s.directed {
		mirror(best)
	}
	return best
}

// mirror turns a layout over where that puts the earlier nodes nearer the top and the left.
func mirror(places []place) {
	var trend place
	for v, p := range places {
		lateness := 2*v - len(places) + 1
		trend = place{trend.col + lateness*p.col, trend.row + lateness*p.row}
	}
	for v := range places {
		if trend.col < 0 {
			places[v].col *= -1
		}
		if trend.row < 0 {
			places[v].row *= -1
		}
	}
}

func (a *arrangement) square(p place) int { return p.row*a.cols + p.col }

func (a *arrangement) swap(p, q place) {
	i, j := a.square(p), a.square(q)
	a.occupant[i], a.occupant[j] = a.occupant[j], a.occupant[i]
	if v := a.occupant[i]; v > 0 {
		a.at[v-1] = p
	}
	if v := a.occupant[j]; v > 0 {
		a.at[v-1] = q
	}
}

// cost is what the arrangement pays for all but its crossings.
func (a *arrangement) cost(rows int) (cost float64) {
	for _, edge := range a.edges {
		p, q := a.at[edge[0]], a.at[edge[1]]
		across, down := q.col-p.col, q.row-p.row
		cost += math.Abs(float64(across)) + rowCost*math.Abs(float64(down))
		switch {
		case across == 0 || down == 0:
			if !a.isClear(p, q) {
				cost += detourCost
			}
		case a.canBend(p, q) || a.canBend(q, p):
			cost += bendCost
		default:
			cost += zigzagCost * (math.Abs(float64(across)) + math.Abs(float64(down)))
		}
		switch {
		case !a.directed || down > 0:
		case down < 0:
			cost += upwardCost
		case across < 0:
			cost += levelCost + leftwardCost
		default:
			cost += levelCost
		}
	}
	for _, p := range a.at {
		cost += lowCost * float64(p.row)
		if p.row == rows-1 {
			cost += lastRowCost
		}
	}
	return cost
}

// isClear reports whether no node lies between two places in one row or column.
func (a *arrangement) isClear(p, q place) bool {
	step, i, j := 1, a.square(p), a.square(q)
	if p.col == q.col {
		step = a.cols
	}
	for k := min(i, j) + step; k < max(i, j); k += step {
		if a.occupant[k] != 0 {
			return false
		}
	}
	return true
}

// canBend reports whether a line can run along p's row and then q's column.
func (a *arrangement) canBend(p, q place) bool {
	corner := place{q.col, p.row}
	return a.occupant[a.square(corner)] == 0 && a.isClear(p, corner) && a.isClear(corner, q)
}

// crossings counts the pairs of edges that would cross if they were straight, of which one ends at either of two places.
func (a *arrangement) crossings(p, q place) (count float64) {
	u, v := a.occupant[a.square(p)]-1, a.occupant[a.square(q)]-1
	moves := func(edge [2]int) bool { return edge[0] == u || edge[0] == v || edge[1] == u || edge[1] == v }
	for i, edge := range a.edges {
		if !moves(edge) {
			continue
		}
		from, to := a.at[edge[0]], a.at[edge[1]]
		for j, other := range a.edges {
			if r, s := a.at[other[0]], a.at[other[1]]; parts(from, to, r, s) && parts(r, s, from, to) && (j > i || !moves(other)) {
				count++
			}
		}
	}
	return count
}

// parts reports whether the line through p and q has r and s on opposite sides.
func parts(p, q, r, s place) bool {
	across, down := q.col-p.col, q.row-p.row
	return (across*(r.row-p.row)-down*(r.col-p.col))*(across*(s.row-p.row)-down*(s.col-p.col)) < 0
}
