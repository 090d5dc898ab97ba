package graph

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"
)

// MaxWork bounds the table entries that one variable elimination may fill.
const MaxWork = 1 << 23

// smallWork is the cost below which no better order is looked for.
const smallWork = 1 << 14

// plan is an order of elimination with its cost.
type plan struct {
	order []int
	work  float64 // table entries in all
	width int     // variables in the widest table
}

// shrinking is the graph of a model's free variables while they are eliminated.
type shrinking struct {
	plan
	m    *Model
	near []map[int]bool
}

func (m *Model) shrink(g *Graph) *shrinking {
	s := &shrinking{m: m, near: make([]map[int]bool, m.Len())}
	for v := range s.near {
		s.near[v] = map[int]bool{}
		for _, u := range g.near[v] {
			if m.given[u] == Free {
				s.near[v][u] = true
			}
		}
	}
	return s
}

// entries returns the size of the table that eliminating v fills, or +∞ once that is past the limit.
func (s *shrinking) entries(v int) float64 {
	count := float64(s.m.sizes[v])
	for u := range s.near[v] {
		count *= float64(s.m.sizes[u])
		if count > MaxWork {
			return math.Inf(1)
		}
	}
	return count
}

// remove eliminates v, which joins its neighbours, and reports whether the work is still within the limit.
func (s *shrinking) remove(v int) bool {
	s.order, s.width = append(s.order, v), max(s.width, len(s.near[v])+1)
	s.work += s.entries(v)
	if s.work > MaxWork {
		return false
	}
	for u := range s.near[v] {
		maps.Copy(s.near[u], s.near[v])
		delete(s.near[u], u)
		delete(s.near[u], v)
	}
	return true
}

// follow returns the cost of a given order.
func (s *shrinking) follow(order []int) plan {
	for _, v := range order {
		if !s.remove(v) {
			break
		}
	}
	return s.plan
}

// greedy always eliminates the variable that adds the fewest edges.
func (s *shrinking) greedy(variables []int) plan {
	latest, queue := map[int]candidate{}, &candidates{}
	offer := func(v int) {
		latest[v] = s.candidate(v)
		heap.Push(queue, latest[v])
	}
	for _, v := range variables {
		offer(v)
	}
	for queue.Len() > 0 {
		next := heap.Pop(queue).(candidate)
		if current, waiting := latest[next.v]; !waiting || current != next {
			continue
		}
		delete(latest, next.v)
		if !s.remove(next.v) {
			break
		}
		for u := range s.near[next.v] {
			if _, waiting := latest[u]; waiting {
				offer(u)
			}
		}
	}
	return s.plan
}

type candidate struct {
	v, fill int
	entries float64
}

func (s *shrinking) candidate(v int) candidate {
	c := candidate{v: v, entries: s.entries(v)}
	if c.entries > MaxWork {
		c.fill = math.MaxInt
		return c
	}
	for a := range s.near[v] {
		for b := range s.near[v] {
			if a < b && !s.near[a][b] {
				c.fill++
			}
		}
	}
	return c
}

type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(c[i].fill, c[j].fill), cmp.Compare(c[i].entries, c[j].entries), c[j].v-c[i].v) < 0
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// order returns an order in which to eliminate the free variables but for the kept
// ones. Last to first is preferred: it suits chains and grids as people list
// them, and it makes the best assignment the first of those that tie.
func (m *Model) order(kept []int) ([]int, error) {
	var variables []int
	for v := m.Len() - 1; v >= 0; v-- {
		if m.given[v] == Free && !slices.Contains(kept, v) {
			variables = append(variables, v)
		}
	}
	g := m.Graph()
	best := m.shrink(g).follow(variables)
	if best.work > smallWork {
		if other := m.shrink(g).greedy(variables); other.work < best.work || best.work > MaxWork {
			best = other
		}
	}
	if best.work > MaxWork || m.Count(kept) > MaxWork {
		return nil, &TooLargeError{Width: max(best.width, len(kept))}
	}
	return best.order, nil
}
