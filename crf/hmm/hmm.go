// Package hmm is the hidden Markov model, in the notation of chapter 10 of Li
// Hang's 《统计学习方法》. A model with its observations is a [crf.Chain] whose Z is
// P(O|λ) and whose α, β and δ are the book's, at any length.
//
// Times count from 1. States and symbols are indices from 0.
//
// hmm.go has the model and its inference, generate.go Algorithm 10.1, counts.go
// learning by counting, baumwelch.go Algorithm 10.4, and crf.go the equivalent CRF.
package hmm

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// Model is λ = (A, B, π), with N states and M symbols. Its rows are used as they
// are, whether or not they sum to 1. No method changes it.
type Model struct {
	Pi []float64  // N: πᵢ, the probability of starting in state i
	A  mat.Matrix // N×N: aᵢⱼ, of moving from state i to state j
	B  mat.Matrix // N×M: bⱼ(k), of state j showing symbol k
	// End, unless nil, gives each state's probability of ending the sequence,
	// which then belongs to its row of A.
	End []float64
}

// Size returns the numbers of states and symbols.
func (model Model) Size() (states, symbols int) {
	if model.B != nil {
		_, symbols = model.B.Dims()
	}
	return len(model.Pi), symbols
}

// Chain returns the chain for the observations o, whose weights are
//
//	M₁(start,j) = πⱼ bⱼ(o₁),  Mₜ(i,j) = aᵢⱼ bⱼ(oₜ).
//
// It keeps o rather than copying it.
func (model Model) Chain(o []int) (*crf.Chain, error) {
	p, err := model.potentials(Sequence{O: o})
	if err != nil {
		return nil, err
	}
	return model.observe(p, o)
}

func (model Model) observe(p crf.Potentials, o []int) (*crf.Chain, error) {
	p.Nodes.Index = o
	return crf.NewChain(len(o), len(model.Pi), p)
}

// potentials has a node factor for each symbol, so that observations index them.
// A sentence uses little of a vocabulary, so symbols that the data lacks get the start factor as a placeholder.
func (model Model) potentials(data ...Sequence) (p crf.Potentials, err error) {
	if err := model.Validate(); err != nil {
		return p, err
	}
	n, m := model.Size()
	factor := func(rows int, entry func(row, col int) float64) *crf.Factor {
		weights := make([]crf.Wide, rows*n)
		for k := range weights {
			weights[k] = crf.Float(entry(k/n, k%n))
		}
		f, _ := crf.Weights(rows, n, weights) // the logarithm of any float64 is within range
		return f
	}
	p.Start = factor(1, func(_, i int) float64 { return model.Pi[i] })
	p.Edges.Factors = []*crf.Factor{factor(n, func(i, j int) float64 { return model.A.At(i, j) })}
	p.Nodes.Factors = slices.Repeat([]*crf.Factor{p.Start}, m)
	for _, s := range data {
		for _, k := range s.O {
			if k >= 0 && k < m && p.Nodes.Factors[k] == p.Start {
				p.Nodes.Factors[k] = factor(1, func(_, j int) float64 { return model.B.At(j, k) })
			}
		}
	}
	if model.End != nil {
		p.Stop = factor(1, func(_, i int) float64 { return model.End[i] })
	}
	return p, nil
}

// Viterbi finds the likeliest states for o. If o is impossible, the error is a [*crf.DeadEndError].
func (model Model) Viterbi(o []int) (*crf.Viterbi, error) {
	c, err := model.Chain(o)
	if err != nil {
		return nil, err
	}
	return c.Viterbi()
}

// Posterior is P(I|O,λ). Its Alpha and Beta are the book's, and its Z is P(O|λ).
type Posterior struct{ *crf.Posterior }

// Infer runs the forward and backward algorithms. If o is impossible, the error is a [*crf.DeadEndError].
func (model Model) Infer(o []int) (Posterior, error) {
	c, err := model.Chain(o)
	if err != nil {
		return Posterior{}, err
	}
	p, err := c.Infer()
	return Posterior{p}, err
}

// Gamma returns γₜ(i) = P(iₜ = i | O, λ), for t in 1…T.
func (p Posterior) Gamma(t, i int) crf.Wide { return p.Node(t, i) }

// Xi returns ξₜ(i,j) = P(iₜ = i, iₜ₊₁ = j | O, λ), for t in 1…T−1.
func (p Posterior) Xi(t, i, j int) crf.Wide { return p.Edge(t+1, i, j) }
