package graph

import (
	"math"
	"math/rand/v2"
	"slices"
)

// place is a node's column and row on the coarse grid of a drawing.
type place struct{ col, row int }

// deepest is how many rows a drawing should keep to, so that a small screen has room for words.
const deepest = 3

// arrangement is nodes on a grid, to be moved about until their edges are short and straight.
type arrangement struct {
	cols     int
	at       []place
	occupant []int // by row, then column: 1 + the node there, or 0
	edges    [][2]int
	directed bool
}

// layOut places n nodes on a grid of at most cols columns. Arrows, from an edge's first node, point down where they can.
// It anneals from a fixed seed, so a graph always looks the same.
func layOut(n, cols int, edges [][2]int, directed bool) []place {
	const moves, hottest = 6000, 1.2
	cols = min(cols, n)
	rows := max(deepest, (n+cols-1)/cols+1)
	a := &arrangement{cols: cols, occupant: make([]int, rows*cols), edges: edges, directed: directed}
	for v := range n {
		p := place{v % cols, v / cols}
		if p.row%2 == 1 {
			p.col = cols - 1 - p.col
		}
		a.at, a.occupant[p.row*cols+p.col] = append(a.at, p), v+1
	}
	random, cost := rand.New(rand.NewPCG(1, 1)), a.cost()
	best, least := slices.Clone(a.at), cost
	for move := range moves {
		from, to := a.at[random.IntN(n)], place{random.IntN(cols), random.IntN(rows)}
		a.swap(from, to)
		if changed := a.cost(); random.Float64() < math.Exp((cost-changed)/(hottest*float64(moves-move)/moves)) {
			cost = changed
		} else {
			a.swap(from, to)
		}
		if cost < least-1e-9 {
			best, least = slices.Clone(a.at), cost
		}
	}
	if !directed {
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

func (a *arrangement) swap(p, q place) {
	i, j := p.row*a.cols+p.col, q.row*a.cols+q.col
	a.occupant[i], a.occupant[j] = a.occupant[j], a.occupant[i]
	if v := a.occupant[i]; v > 0 {
		a.at[v-1] = p
	}
	if v := a.occupant[j]; v > 0 {
		a.at[v-1] = q
	}
}

func (a *arrangement) cost() (cost float64) {
	const bend, blocked, rowward, upward, tooDeep, low = 0.2, 2, 1.1, 1.5, 1.5, 0.02
	for _, edge := range a.edges {
		p, q := a.at[edge[0]], a.at[edge[1]]
		across, down := q.col-p.col, q.row-p.row
		cost += math.Abs(float64(across)) + rowward*math.Abs(float64(down))
		if a.directed && (down < 0 || (down == 0 && across < 0)) {
			cost += upward
		}
		if across != 0 && down != 0 {
			cost += bend
			continue
		}
		step, first, last := 1, p.row*a.cols+p.col, q.row*a.cols+q.col
		if across == 0 {
			step = a.cols
		}
		for k := min(first, last) + step; k < max(first, last); k += step {
			if a.occupant[k] != 0 {
				cost += blocked
			}
		}
	}
	for _, p := range a.at {
		if cost += low * float64(p.row); p.row >= deepest {
			cost += tooDeep
		}
	}
	return cost
}
