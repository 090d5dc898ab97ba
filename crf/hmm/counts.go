package hmm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// Sequence is one item of training data.
type Sequence struct {
	O      []int
	States []int   // nil if they are hidden
	Count  float64 // how many times it was seen; 0 is taken for 1
}

func (s Sequence) times() float64 {
	if s.Count == 0 {
		return 1
	}
	return s.Count
}

// SequenceError says which item of the data, counted from 0, could not be used.
type SequenceError struct {
	Index int
	Err   error
}

func (e *SequenceError) Error() string { return fmt.Sprintf("hmm: sequence %d: %v", e.Index, e.Err) }

func (e *SequenceError) Unwrap() error { return e.Err }

// Counts says how often each entry of a model is used, or is expected to be. End
// counts the sequences that finish in each state, whether or not the model has an end.
type Counts Model

// tally is [Counts] while they are being added up.
type tally struct {
	pi, end []float64
	a, b    *mat.Dense
}

func (model Model) newTally() tally {
	n, m := model.Size()
	return tally{pi: make([]float64, n), end: make([]float64, n), a: mat.NewDense(n, n, nil), b: mat.NewDense(n, m, nil)}
}

func (c tally) counts() Counts { return Counts{Pi: c.pi, A: c.a, B: c.b, End: c.end} }

// Count tallies data whose states are known. The model gives only the sizes.
func (model Model) Count(data []Sequence) (Counts, error) {
	n, m := model.Size()
	if n == 0 || m == 0 {
		return Counts{}, &crf.ShapeError{Problem: "counting needs a model with at least one state and one symbol"}
	}
	c := model.newTally()
	for k, s := range data {
		if len(s.O) == 0 || len(s.States) != len(s.O) || !within(s.O, m) || !within(s.States, n) {
			return Counts{}, &SequenceError{k, &crf.ShapeError{Problem: "counting needs a known state and symbol at every time"}}
		}
		c.pi[s.States[0]] += s.times()
		c.end[s.States[len(s.O)-1]] += s.times()
		for t, state := range s.States {
			c.b.RawRowView(state)[s.O[t]] += s.times()
			if t > 0 {
				c.a.RawRowView(s.States[t-1])[state] += s.times()
			}
		}
	}
	return c.counts(), nil
}

func within(indices []int, size int) bool {
	return slices.Min(indices) >= 0 && slices.Max(indices) < size
}

// Estimate is the maximum-likelihood model for the counts, and so Baum–Welch's M
// step: each row is divided by its sum, after adding smoothing to every entry. The result
// has an end if old has. A row with no counts at all says nothing, and is copied from old.
func (c Counts) Estimate(old Model, smoothing float64) Model {
	shares := func(counts, otherwise []float64) []float64 {
		total := floats.Sum(counts) + smoothing*float64(len(counts))
		row := slices.Clone(otherwise)
		for k := 0; k < len(row) && total > 0; k++ {
			row[k] = (counts[k] + smoothing) / total
		}
		return row
	}
	counted := Model(c)
	if old.End == nil {
		counted.End = nil
	}
	n, m := counted.Size()
	a, b := mat.NewDense(n, n, nil), mat.NewDense(n, m, nil)
	var end []float64
	for i := range n {
		moves := shares(counted.Moves(i), old.Moves(i))
		a.SetRow(i, moves[:n])
		end = append(end, moves[n:]...)
		b.SetRow(i, shares(mat.Row(nil, i, c.B), mat.Row(nil, i, old.B)))
	}
	return Model{Pi: shares(c.Pi, old.Pi), A: a, B: b, End: end}
}
