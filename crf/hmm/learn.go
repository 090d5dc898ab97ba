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

func (model Model) noCounts() Counts {
	n, m := model.Size()
	c := Counts{Pi: make([]float64, n), End: make([]float64, n)}
	for range n {
		c.A, c.B = append(c.A, make([]float64, n)), append(c.B, make([]float64, m))
	}
	return c
}

// Count tallies data whose states are known. The model gives only the sizes.
func (model Model) Count(data []Sequence) (Counts, error) {
	c := model.noCounts()
	n, m := model.Size()
	for k, s := range data {
		if len(s.O) == 0 || len(s.States) != len(s.O) || !within(s.O, m) || !within(s.States, n) {
			return Counts{}, &SequenceError{k, &crf.ShapeError{Problem: "counting needs a known state and symbol at every time"}}
		}
		c.Pi[s.States[0]] += s.times()
		c.End[s.States[len(s.O)-1]] += s.times()
		for t, state := range s.States {
			c.B[state][s.O[t]] += s.times()
			if t > 0 {
				c.A[s.States[t-1]][state] += s.times()
			}
		}
	}
	return c, nil
}

func within(indices []int, size int) bool {
	return slices.Min(indices) >= 0 && slices.Max(indices) < size
}

// Expect is Baum–Welch's E step. It returns the counts that the model expects,
// Σₜ ξₜ(i,j) for A and Σₜ γₜ(j) over the times that show k for B, and Σ ln P(O|λ).
// It does not look at the data's states.
func (model Model) Expect(data []Sequence) (c Counts, logLikelihood float64, err error) {
	potentials, err := model.potentials(data...)
	if err != nil {
		return Counts{}, 0, err
	}
	c = model.noCounts()
	for k, s := range data {
		chain, err := observe(potentials, s.O)
		if err != nil {
			return Counts{}, 0, &SequenceError{k, err}
		}
		p, err := chain.Infer()
		if err != nil {
			return Counts{}, 0, &SequenceError{k, err}
		}
		c.add(p, s)
		logLikelihood += s.times() * p.Z.Log()
	}
	return c, logLikelihood, nil
}

// Expected returns the counts for one sequence, from the posterior of the model's chain for it.
func (model Model) Expected(p *crf.Posterior, o []int) Counts {
	c := model.noCounts()
	c.add(p, Sequence{O: o})
	return c
}

func (c Counts) add(p *crf.Posterior, s Sequence) {
	gamma, moves := p.Marginals(), p.EdgeTotals()
	floats.AddScaled(c.Pi, s.times(), gamma.RawRowView(0))
	floats.AddScaled(c.End, s.times(), gamma.RawRowView(len(s.O)-1))
	for i, row := range c.A {
		floats.AddScaled(row, s.times(), moves.RawRowView(i))
	}
	if len(s.O) > crf.SumBlock {
		c.addShownInBlocks(gamma, s)
		return
	}
	for t, symbol := range s.O {
		for j, share := range gamma.RawRowView(t) {
			c.B[j][symbol] += s.times() * share
		}
	}
}

// addShownInBlocks adds each symbol's γ a block at a time, which keeps a long sequence's rounding small. It spoils gamma.
func (c Counts) addShownInBlocks(gamma *mat.Dense, s Sequence) {
	type block struct {
		shares []float64
		times  int
	}
	blocks := make([]block, len(c.B[0]))
	flush := func(symbol int) {
		for j, share := range blocks[symbol].shares {
			c.B[j][symbol] += s.times() * share
		}
		blocks[symbol] = block{}
	}
	for t, symbol := range s.O {
		b := &blocks[symbol]
		b.times++
		if b.shares == nil {
			b.shares = gamma.RawRowView(t)
			continue
		}
		for j, share := range gamma.RawRowView(t) {
			b.shares[j] += share
		}
		if b.times == crf.SumBlock {
			flush(symbol)
		}
	}
	for symbol := range blocks {
		flush(symbol)
	}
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
	n, counted := len(c.Pi), Model(c)
	if old.End == nil {
		counted.End = nil
	}
	model := Model{Pi: shares(c.Pi, old.Pi)}
	for i := range n {
		moves := shares(counted.Moves(i), old.Moves(i))
		model.A, model.End = append(model.A, moves[:n:n]), append(model.End, moves[n:]...)
		model.B = append(model.B, shares(c.B[i], old.B[i]))
	}
	return model
}

// QTerms is the Q function in its parts, each of which the M step maximises on its own.
type QTerms struct{ Pi, A, B, End float64 }

// Sum returns Q itself.
func (q QTerms) Sum() float64 { return q.Pi + q.A + q.B + q.End }

// Q returns Σ count × ln entry over a model's tables. For the counts that λ̄ expects it is
//
//	Q(λ, λ̄) = Σ_I P(I|O,λ̄) ln P(O,I|λ),
//
// which the book writes without its constant factor 1/P(O|λ̄). For plain counts it is the log-likelihood.
func (c Counts) Q(model Model) QTerms {
	term := func(counts, entries []float64) (sum float64) {
		for k, p := range entries {
			if counts[k] > 0 {
				sum += counts[k] * crf.Written(p).Log()
			}
		}
		return sum
	}
	q := QTerms{Pi: term(c.Pi, model.Pi), End: term(c.End, model.End)}
	for i := range model.A {
		q.A += term(c.A[i], model.A[i])
		q.B += term(c.B[i], model.B[i])
	}
	return q
}

// Update is one round of Baum–Welch.
type Update struct {
	Counts        Counts  // what the old model expects
	LogLikelihood float64 // of the old model
	Next          Model
}

// BaumWelch makes one update by the book's Algorithm 10.4. If the model's rows
// sum to 1, the data is at least as likely under Next.
func (model Model) BaumWelch(data []Sequence) (Update, error) {
	counts, logLikelihood, err := model.Expect(data)
	if err != nil {
		return Update{}, err
	}
	return Update{Counts: counts, LogLikelihood: logLikelihood, Next: counts.Estimate(model, 0)}, nil
}
