package graph

import (
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/graph/traverse"
)

// MaxCliques bounds how many cliques [Graph.Cliques] lists.
const MaxCliques = 50_000

// maxCliqueSearch bounds the worst case of a search for maximal cliques, which cannot be stopped halfway.
const maxCliqueSearch = 1e6

// Graph is an undirected graph on the nodes 0…n−1. Every set it returns is sorted.
type Graph struct{ near adjacency }

// NewGraph returns the graph in which the nodes of each group are all joined to
// one another. A group of two is an edge.
func NewGraph(n int, groups [][]int) (*Graph, error) {
	for k, group := range groups {
		if !distinctBelow(group, n) {
			return nil, shapeError("group %d repeats a node, or names one that the graph lacks", k)
		}
	}
	return join(n, groups), nil
}

func join(n int, groups [][]int) *Graph {
	near := make(adjacency, n)
	for _, group := range groups {
		for k, u := range group {
			near[u] = append(append(near[u], group[:k]...), group[k+1:]...)
		}
	}
	for u := range near {
		near[u] = setOf(near[u])
	}
	return &Graph{near}
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.near) }

// Neighbours returns the nodes joined to v, which are its Markov blanket.
func (g *Graph) Neighbours(v int) []int { return g.near[v] }

// Adjacent reports whether an edge joins u and v.
func (g *Graph) Adjacent(u, v int) bool { return g.near.leads(int64(u), int64(v)) }

// Edges returns each edge once, its lower node first.
func (g *Graph) Edges() (edges [][2]int) {
	for u, near := range g.near {
		for _, v := range near {
			if u < v {
				edges = append(edges, [2]int{u, v})
			}
		}
	}
	return edges
}

// Around returns up to limit nodes that paths from v reach without entering the avoided nodes, nearest first.
func (g *Graph) Around(v int, avoided []int, limit int) (nodes []int) {
	g.near.search([]int{v}, avoided, func(u int) bool {
		nodes = append(nodes, u)
		return len(nodes) >= limit
	})
	return nodes
}

// Path returns a shortest path from a node of a to a node of b that enters no
// node of given. It is nil if given separates them: the global Markov property.
func (g *Graph) Path(a, b, given []int) []int {
	ends := setOf(slices.Clone(b))
	return g.near.search(a, given, func(v int) bool { return has(ends, v) })
}

// MaximalCliques returns the cliques that no node can be added to, in dictionary order.
func (g *Graph) MaximalCliques() ([][]int, error) {
	if g.Len() == 0 {
		return nil, nil
	}
	// A graph of degeneracy d has at most (n−d)·3^(d/3) of them (Eppstein, Löffler and Strash).
	_, cores := topo.DegeneracyOrdering(g.near)
	if d := len(cores) - 1; float64(g.Len()-d)*math.Pow(3, float64(d)/3) > maxCliqueSearch {
		return nil, ErrTooManyCliques
	}
	var cliques [][]int
	for _, clique := range topo.BronKerbosch(g.near) {
		cliques = append(cliques, setOf(indices(clique)))
	}
	slices.SortFunc(cliques, slices.Compare)
	return cliques, nil
}

// Cliques returns every set of two or more nodes that are all joined, smaller sets first.
func (g *Graph) Cliques() ([][]int, error) {
	var cliques [][]int
	for _, edge := range g.Edges() {
		cliques = append(cliques, edge[:])
	}
	for k := 0; k < len(cliques); k++ {
		if len(cliques) > MaxCliques {
			return nil, ErrTooManyCliques
		}
		clique := cliques[k]
		for _, v := range g.Extensions(clique) {
			if v > clique[len(clique)-1] {
				cliques = append(cliques, append(slices.Clip(clique), v))
			}
		}
	}
	return cliques, nil
}

// Extensions returns the nodes that are joined to every node of a clique. A maximal clique has none.
func (g *Graph) Extensions(clique []int) []int {
	loneliest := slices.MinFunc(clique, func(u, v int) int { return len(g.near[u]) - len(g.near[v]) })
	return slices.DeleteFunc(slices.Clone(g.near[loneliest]), func(v int) bool {
		return slices.ContainsFunc(clique, func(u int) bool { return !g.Adjacent(u, v) })
	})
}

// adjacency lists, in order, where each node leads. It is a gonum graph whose
// searches repeat exactly, which those over gonum's own map-backed graphs do not.
type adjacency [][]int

func (a adjacency) leads(u, v int64) bool          { return has(a[u], int(v)) }
func (a adjacency) Node(id int64) gonum.Node       { return simple.Node(id) }
func (a adjacency) Nodes() gonum.Nodes             { return iterator.NewImplicitNodes(0, len(a), newNode) }
func (a adjacency) HasEdgeBetween(u, v int64) bool { return a.leads(u, v) || a.leads(v, u) }
func (a adjacency) EdgeBetween(u, v int64) gonum.Edge {
	return a.Edge(u, v)
}

func (a adjacency) From(id int64) gonum.Nodes {
	nodes := make([]gonum.Node, len(a[id]))
	for k, v := range a[id] {
		nodes[k] = simple.Node(v)
	}
	return iterator.NewOrderedNodes(nodes)
}

func (a adjacency) Edge(u, v int64) gonum.Edge {
	if !a.leads(u, v) {
		return nil
	}
	return simple.Edge{F: simple.Node(u), T: simple.Node(v)}
}

// search goes breadth first from the starts, round the avoided nodes, and
// returns the path to the first node at which it is told to stop, or nil.
func (a adjacency) search(starts, avoided []int, stop func(v int) bool) []int {
	// One more node, which leads to every start, makes them a single source.
	source := len(a)
	cameFrom := map[int]int{}
	for _, v := range avoided {
		cameFrom[v] = source
	}
	walk := traverse.BreadthFirst{Traverse: func(e gonum.Edge) bool {
		to := int(e.To().ID())
		_, seen := cameFrom[to]
		if !seen {
			cameFrom[to] = int(e.From().ID())
		}
		return !seen
	}}
	end := walk.Walk(append(slices.Clip(a), setOf(slices.Clone(starts))), simple.Node(source), func(n gonum.Node, depth int) bool {
		return depth > 0 && stop(int(n.ID()))
	})
	if end == nil {
		return nil
	}
	var path []int
	for v := int(end.ID()); v != source; v = cameFrom[v] {
		path = append(path, v)
	}
	slices.Reverse(path)
	return path
}

func newNode(id int) gonum.Node { return simple.Node(id) }

func indices(nodes []gonum.Node) []int {
	ids := make([]int, len(nodes))
	for k, node := range nodes {
		ids[k] = int(node.ID())
	}
	return ids
}

// setOf sorts nodes in place and drops repeats.
func setOf(nodes []int) []int {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func has(set []int, v int) bool {
	_, found := slices.BinarySearch(set, v)
	return found
}

func distinctBelow(nodes []int, n int) bool {
	set := setOf(slices.Clone(nodes))
	return len(set) == len(nodes) && (len(set) == 0 || (set[0] >= 0 && set[len(set)-1] < n))
}
