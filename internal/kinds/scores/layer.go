package scores

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	ws "crfx/internal/worksheet"
)

// table is one of the file's tables.
type table struct {
	tensor
	rows, cols int
	path       []string // the keys that lead to it
}

// entry is a place in a table. The zero value is a score of 0 that the file does not have.
type entry struct {
	table *table
	k     int
}

func (e entry) value() float64 {
	if e.table == nil {
		return 0
	}
	return e.table.values[e.k]
}

// layer is a model by scores: Wᵢ(a,b) = trans(a,b) + emitᵢ(b).
type layer struct {
	*chain.Chain
	file   *modelfile.File
	labels *ws.Names
	words  []string
	// listed names the rows and columns of the transitions: the labels, and perhaps start and stop among them.
	listed      *ws.Names
	places      []int // of each label in that list
	start, stop int   // their places, or −1
	toFrom      bool  // whether a row of the transitions is the later label

	transitions, starts, ends *table
	emissions                 []entry // where each position's row begins
	// changed holds the scores under "set", which stand in for the tables' own.
	changed    map[place]float64
	constraint chain.Constraint
	// free is the chain before the constraint.
	free *crf.Chain
}

// inside returns the transition between two places in the list of labels.
func (l *layer) inside(from, to int) entry {
	if l.toFrom {
		from, to = to, from
	}
	return entry{l.transitions, from*l.transitions.cols + to}
}

// column returns label y's entry in a row, which may or may not have columns for start and stop.
func (l *layer) column(row entry, y int) entry {
	if row.table != nil && row.table.cols != len(l.places) {
		y = l.places[y]
	}
	return entry{row.table, row.k + y}
}

// transition returns where the file has the step a → b. They may be Start and Stop.
func (l *layer) transition(a, b int) entry {
	switch {
	case a == crf.Start && l.start >= 0:
		return l.inside(l.start, l.places[b])
	case a == crf.Start:
		return l.column(entry{table: l.starts}, b)
	case b == crf.Stop && l.stop >= 0:
		return l.inside(l.places[a], l.stop)
	case b == crf.Stop:
		return l.column(entry{table: l.ends}, a)
	}
	return l.inside(l.places[a], l.places[b])
}

// potentials returns the chain of the scores, which have all been checked.
func (l *layer) potentials() *crf.Chain {
	m := len(l.places)
	factor := func(rows int, score func(row, y int) float64) *crf.Factor {
		scores := make([]float64, rows*m)
		for k := range scores {
			scores[k] = score(k/m, k%m)
		}
		f, _ := crf.Scores(rows, m, scores)
		return f
	}
	p := crf.Potentials{
		Start: factor(1, func(_, b int) float64 { return l.trans(crf.Start, b) }),
		Stop:  factor(1, func(_, a int) float64 { return l.trans(a, crf.Stop) }),
		Edges: crf.Series{Factors: []*crf.Factor{factor(m, l.trans)}},
	}
	for k := range l.emissions {
		p.Nodes.Factors = append(p.Nodes.Factors, factor(1, func(_, y int) float64 { return l.emit(k+1, y) }))
	}
	c, _ := crf.NewChain(len(l.emissions), m, p)
	return c
}
