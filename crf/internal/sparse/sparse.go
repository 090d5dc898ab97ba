// Package sparse lays out the weights and the attributes of a corpus in flat arrays, for packages corpus and train.
package sparse

import (
	"slices"

	"crfx/crf"
)

// Layout says which weights each attribute has. An attribute is something true
// of the observations at a position; paired with labels it makes features.
// Attribute a owns the slots First[a] up to First[a+1]. A slot's cell is a label
// y for a node attribute, and a·Labels + b for an edge attribute's step a → b.
// Cells ascend within an attribute.
type Layout struct {
	Labels int
	First  []int32
	Cells  []int32
}

// Add adds the attributes' weights to the scores of their cells.
func (l *Layout) Add(scores []float64, attributes []int32, weights []float64) {
	for _, a := range attributes {
		first, end := l.First[a], l.First[a+1]
		own := weights[first:end]
		for k, cell := range l.Cells[first:end] {
			scores[cell] += own[k]
		}
	}
}

// Spread is the transpose of Add: it adds each cell's amount to the attributes' slots.
func (l *Layout) Spread(slots []float64, attributes []int32, amounts []float64) {
	for _, a := range attributes {
		first, end := l.First[a], l.First[a+1]
		own := slots[first:end]
		for k, cell := range l.Cells[first:end] {
			own[k] += amounts[cell]
		}
	}
}

// Slot returns where an attribute keeps its weight for a cell, if it has one.
func (l *Layout) Slot(attribute, cell int32) (slot int, ok bool) {
	first := l.First[attribute]
	k, ok := slices.BinarySearch(l.Cells[first:l.First[attribute+1]], cell)
	return int(first) + k, ok
}

// Sequences holds the attributes of many sequences, whose tokens are numbered through from 0.
type Sequences struct {
	Bounds []int32 // sequence s has the tokens Bounds[s] up to Bounds[s+1]
	Gold   []int32 // each token's label

	NodeFirst []int32 // token t has the node attributes Nodes[NodeFirst[t]:NodeFirst[t+1]]
	Nodes     []int32
	EdgeSet   []int32 // the step into token t has the edge attributes EdgeSets[EdgeSet[t]]
	EdgeSets  [][]int32
}

// Len returns the number of sequences.
func (q *Sequences) Len() int { return max(0, len(q.Bounds)-1) }

// Span returns the first token of sequence s and how many it has.
func (q *Sequences) Span(s int) (first, n int) {
	return int(q.Bounds[s]), int(q.Bounds[s+1] - q.Bounds[s])
}

// NodesAt returns the node attributes of token t.
func (q *Sequences) NodesAt(t int) []int32 { return q.Nodes[q.NodeFirst[t]:q.NodeFirst[t+1]] }

// Potentials returns the factors of sequence s under the given weights.
func (l *Layout) Potentials(q *Sequences, s int, weights []float64) (p crf.Potentials, err error) {
	first, n := q.Span(s)
	built := map[int32]int{}
	p.Nodes.Factors = make([]*crf.Factor, n)
	for i := range n {
		p.Nodes.Factors[i], err = l.Factor(1, q.NodesAt(first+i), weights)
		if err != nil {
			return p, err
		}
		if i == 0 {
			continue
		}
		set := q.EdgeSet[first+i]
		if _, ok := built[set]; !ok {
			edge, err := l.Factor(l.Labels, q.EdgeSets[set], weights)
			if err != nil {
				return p, err
			}
			built[set], p.Edges.Factors = len(p.Edges.Factors), append(p.Edges.Factors, edge)
		}
		p.Edges.Index = append(p.Edges.Index, built[set])
	}
	return p, nil
}

// Factor returns the factor of some attributes: with one row for node attributes, and Labels for edge attributes.
func (l *Layout) Factor(rows int, attributes []int32, weights []float64) (*crf.Factor, error) {
	scores := make([]float64, rows*l.Labels)
	l.Add(scores, attributes, weights)
	return crf.Scores(rows, l.Labels, scores)
}
