package hmm

import (
	"gonum.org/v1/gonum/floats"

	"crfx/crf"
	"crfx/crf/internal/summing"
)

// Update is one round of Baum–Welch.
type Update struct {
	Counts        Counts  // what the old model expects
	LogLikelihood float64 // of the old model
	Next          Model
}

// BaumWelch makes one update by the book's Algorithm 10.4. If the model's rows
// sum to 1, the data is at least as likely under Next.
//
//	πᵢ = γ₁(i)      aᵢⱼ = Σₜ ξₜ(i,j) / Σₜ γₜ(i)      bⱼ(k) = Σ_{t: oₜ = k} γₜ(j) / Σₜ γₜ(j)
//
// [Model.Expect] finds the numerators, and [Counts.Estimate] divides each row by its sum.
func (model Model) BaumWelch(data []Sequence) (Update, error) {
	counts, logLikelihood, err := model.Expect(data)
	if err != nil {
		return Update{}, err
	}
	return Update{Counts: counts, LogLikelihood: logLikelihood, Next: counts.Estimate(model, 0)}, nil
}

// Expect is Baum–Welch's E step. It returns the counts that the model expects, and Σ ln P(O|λ).
// It does not look at the data's states.
func (model Model) Expect(data []Sequence) (c Counts, logLikelihood float64, err error) {
	potentials, err := model.potentials(data...)
	if err != nil {
		return Counts{}, 0, err
	}
	sums := model.newTally()
	for k, s := range data {
		chain, err := model.observe(potentials, s.O)
		if err != nil {
			return Counts{}, 0, &SequenceError{k, err}
		}
		p, err := chain.Infer()
		if err != nil {
			return Counts{}, 0, &SequenceError{k, err}
		}
		sums.expect(p, s)
		logLikelihood += s.times() * p.Z.Log()
	}
	return sums.counts(), logLikelihood, nil
}

// Expected returns the counts for one sequence, from the posterior of the model's chain for it.
func (model Model) Expected(p *crf.Posterior, o []int) Counts {
	sums := model.newTally()
	sums.expect(p, Sequence{O: o})
	return sums.counts()
}

// expect adds one sequence's expected counts:
//
//	π(i) += γ₁(i)      A(i,j) += Σₜ ξₜ(i,j)      B(j,k) += Σ_{t: oₜ = k} γₜ(j)      End(i) += γ_T(i)
func (c tally) expect(p *crf.Posterior, s Sequence) {
	gamma, xiTotals := p.Marginals(), p.EdgeTotals()
	floats.AddScaled(c.pi, s.times(), gamma.RawRowView(0))
	floats.AddScaled(c.end, s.times(), gamma.RawRowView(len(s.O)-1))
	for i := range c.pi {
		floats.AddScaled(c.a.RawRowView(i), s.times(), xiTotals.RawRowView(i))
	}
	if len(s.O) > summing.Block {
		c.addShownInBlocks(gamma, s)
		return
	}
	for t, k := range s.O {
		for j, share := range gamma.RawRowView(t) {
			c.b.RawRowView(j)[k] += s.times() * share
		}
	}
}
