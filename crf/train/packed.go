package train

import (
	"math"

	"crfx/crf/internal/sparse"

	"github.com/tphakala/simd/f64"
)

// packed is a corpus's node attributes arranged for whole passes. Walking each
// attribute's few slots costs a mispredicted branch for almost every one. So a
// frequent attribute with many labels gets a full row, to be added by vector
// instructions, and all the other slots of a sequence go in one flat list.
type packed struct {
	// inPlace says that every attribute has all labels, so the weights are the rows.
	// Otherwise the rows are a table of their own, which these slots fill.
	inPlace bool
	width   int // of a row
	size    int
	filled  []link

	rowFirst []int32 // token t adds the rows that start at rows[rowFirst[t]:rowFirst[t+1]]
	rows     []int32

	looseFirst []int // sequence s has the links loose[looseFirst[s]:looseFirst[s+1]]
	loose      []link
}

// link joins a slot to a place in a table.
type link struct{ slot, place int32 }

// An attribute gets a full row if it has this many labels and uses.
const (
	rowLabels = 3
	rowUses   = 100
)

func pack(l *sparse.Layout, q *sparse.Sequences) *packed {
	m := int32(l.Labels)
	uses := make([]int32, len(l.First)-1)
	p := &packed{inPlace: true, rowFirst: make([]int32, 1, len(q.NodeFirst)), looseFirst: []int{0}}
	for _, a := range q.Nodes {
		uses[a]++
		p.inPlace = p.inPlace && l.First[a+1]-l.First[a] == m
	}
	const vector = 8
	p.width = (l.Labels + vector - 1) / vector * vector
	if p.inPlace {
		p.width = l.Labels
	}
	starts, rows, loose := make([]int32, len(uses)), 0, 0
	for a, used := range uses {
		first, end := l.First[a], l.First[a+1]
		switch {
		case p.inPlace:
			starts[a] = first
		case end-first >= rowLabels && used >= rowUses && p.size < math.MaxInt32/2:
			starts[a] = int32(p.size)
			p.size += p.width
			for slot := first; slot < end; slot++ {
				p.filled = append(p.filled, link{slot, starts[a] + l.Cells[slot]})
			}
		default:
			starts[a] = -1
			loose += int(used) * int(end-first)
			continue
		}
		rows += int(used)
	}
	p.rows, p.loose = make([]int32, 0, rows), make([]link, 0, loose)
	for s := range q.Len() {
		first, n := q.Span(s)
		for i := range n {
			for _, a := range q.NodesAt(first + i) {
				if starts[a] >= 0 {
					p.rows = append(p.rows, starts[a])
					continue
				}
				for slot := l.First[a]; slot < l.First[a+1]; slot++ {
					p.loose = append(p.loose, link{slot, int32(i*p.width) + l.Cells[slot]})
				}
			}
			p.rowFirst = append(p.rowFirst, int32(len(p.rows)))
		}
		p.looseFirst = append(p.looseFirst, len(p.loose))
	}
	return p
}

// scorePacked fills the rows with the node scores of sequence s.
func (k *worker) scorePacked(s int) {
	p, m, table := k.packed, k.width, k.table
	first, n := k.Data.seqs.Span(s)
	scores, theta := k.rows, k.theta
	for i := range n {
		row, starts := scores[i*m:(i+1)*m], p.rows[p.rowFirst[first+i]:p.rowFirst[first+i+1]]
		for _, start := range starts {
			f64.Add(row, row, table[start:][:m])
		}
	}
	for _, l := range p.loose[p.looseFirst[s]:p.looseFirst[s+1]] {
		scores[l.place] += theta[l.slot]
	}
}

// spreadPacked adds the rows' marginals to the counts of sequence s's attributes.
func (k *worker) spreadPacked(s int) {
	p, m, table := k.packed, k.width, k.tableCounts
	first, n := k.Data.seqs.Span(s)
	marginals, counts := k.rows, k.counts
	for i := range n {
		row := marginals[i*m : (i+1)*m]
		for _, start := range p.rows[p.rowFirst[first+i]:p.rowFirst[first+i+1]] {
			sum := table[start:][:m]
			f64.Add(sum, sum, row)
		}
	}
	for _, l := range p.loose[p.looseFirst[s]:p.looseFirst[s+1]] {
		counts[l.slot] += marginals[l.place]
	}
}

// fillTable copies the loaded weights into the full rows.
func (e *evaluator) fillTable() {
	if e.packed.inPlace {
		e.table = e.theta
		return
	}
	if e.table == nil {
		e.table = make([]float64, e.packed.size)
	}
	for _, l := range e.packed.filled {
		e.table[l.place] = e.theta[l.slot]
	}
}

// clearTable readies the worker's counts of the full rows.
func (k *worker) clearTable() {
	if k.packed.inPlace {
		k.tableCounts = k.counts
		return
	}
	k.tableCounts = resize(k.tableCounts, k.packed.size)
	clear(k.tableCounts)
}

// emptyTable moves the counts of the full rows to their slots.
func (k *worker) emptyTable() {
	for _, l := range k.packed.filled {
		k.counts[l.slot] = k.tableCounts[l.place]
	}
}
