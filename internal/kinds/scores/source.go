package scores

import (
	"crfx/crf"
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

// source is the tables of scores as the file lays them out.
type source struct {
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
}

// inside returns the transition between two places in the list of labels.
func (s *source) inside(from, to int) entry {
	if s.toFrom {
		from, to = to, from
	}
	return entry{s.transitions, from*s.transitions.cols + to}
}

// column returns label y's entry in a row, which may or may not have columns for start and stop.
func (s *source) column(row entry, y int) entry {
	if row.table != nil && row.table.cols != len(s.places) {
		y = s.places[y]
	}
	return entry{row.table, row.k + y}
}

// emission returns where the file has the score of label y at position i.
func (s *source) emission(i, y int) entry { return s.column(s.emissions[i-1], y) }

// transition returns where the file has a move's score.
func (s *source) transition(m move) entry {
	a, b := m.a, m.b
	switch {
	case a == crf.Start && s.start >= 0:
		return s.inside(s.start, s.places[b])
	case a == crf.Start:
		return s.column(entry{table: s.starts}, b)
	case b == crf.Stop && s.stop >= 0:
		return s.inside(s.places[a], s.stop)
	case b == crf.Stop:
		return s.column(entry{table: s.ends}, a)
	}
	return s.inside(s.places[a], s.places[b])
}
