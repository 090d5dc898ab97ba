package graph

import (
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// DAG is a directed graph with no cycle: the structure of a Bayesian network. Every set it returns is sorted.
type DAG struct{ parents, children adjacency }

// NewDAG returns the graph in which node v has the parents parents[v]. A cycle is a [*CycleError].
func NewDAG(parents [][]int) (*DAG, error) {
	n := len(parents)
	d := &DAG{parents: make(adjacency, n), children: make(adjacency, n)}
	arrows := simple.NewDirectedGraph()
	for v, own := range parents {
		if !distinctBelow(own, n) {
			return nil, shapeError("node %d repeats a parent, or names one that the graph lacks", v)
		}
		d.parents[v] = setOf(slices.Clone(own))
		for _, parent := range own {
			if parent == v {
				return nil, &CycleError{Nodes: []int{v}}
			}
			d.children[parent] = append(d.children[parent], v)
			arrows.SetEdge(simple.Edge{F: simple.Node(parent), T: simple.Node(v)})
		}
	}
	var cycles [][]int
	for _, component := range topo.TarjanSCC(arrows) {
		if len(component) > 1 {
			cycles = append(cycles, setOf(indices(component)))
		}
	}
	if cycles != nil {
		return nil, &CycleError{Nodes: slices.MinFunc(cycles, slices.Compare)}
	}
	return d, nil
}

// Parents returns the nodes with an arrow to v.
func (d *DAG) Parents(v int) []int { return d.parents[v] }

// Children returns the nodes with an arrow from v.
func (d *DAG) Children(v int) []int { return d.children[v] }

// Coparents returns the other parents of v's children, leaving out those that an arrow joins to v.
func (d *DAG) Coparents(v int) (others []int) {
	for _, child := range d.children[v] {
		for _, u := range d.parents[child] {
			if u != v && !d.parents.HasEdgeBetween(int64(u), int64(v)) {
				others = append(others, u)
			}
		}
	}
	return setOf(others)
}

// Blanket returns v's Markov blanket: its parents, its children and their other parents.
func (d *DAG) Blanket(v int) []int {
	return setOf(slices.Concat(d.parents[v], d.children[v], d.Coparents(v)))
}

// Ancestors returns the given nodes and all from which arrows lead to them.
func (d *DAG) Ancestors(nodes []int) (ancestors []int) {
	d.parents.search(nodes, nil, func(v int) bool {
		ancestors = append(ancestors, v)
		return false
	})
	return setOf(ancestors)
}

// Marriage is an edge that moralisation adds between two parents of a child.
type Marriage struct{ A, B, Child int }

// Marriages returns the pairs of parents that no arrow joins, each once, for the given children.
func (d *DAG) Marriages(children []int) (marriages []Marriage) {
	married := map[[2]int]bool{}
	for _, child := range children {
		for k, a := range d.parents[child] {
			for _, b := range d.parents[child][k+1:] {
				if pair := [2]int{a, b}; !married[pair] && !d.parents.HasEdgeBetween(int64(a), int64(b)) {
					married[pair] = true
					marriages = append(marriages, Marriage{a, b, child})
				}
			}
		}
	}
	return marriages
}

// Moral returns the undirected graph that joins each node to its parents, and those to one another.
func (d *DAG) Moral() *Graph { return d.Ancestral(upTo(len(d.parents))) }

// Ancestral returns the moral graph of the given nodes and their ancestors. Other nodes are left without edges.
func (d *DAG) Ancestral(nodes []int) *Graph {
	var families [][]int
	for _, v := range d.Ancestors(nodes) {
		families = append(families, append([]int{v}, d.parents[v]...))
	}
	return join(len(d.parents), families)
}

// Path returns a path from a to b in the ancestral graph of all three sets that
// enters no node of given. It is nil exactly if given d-separates a and b.
func (d *DAG) Path(a, b, given []int) []int {
	return d.Ancestral(slices.Concat(a, b, given)).Path(a, b, given)
}

func upTo(n int) []int {
	all := make([]int, n)
	for k := range all {
		all[k] = k
	}
	return all
}
