package crf

import (
	"encoding/binary"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Dice is a source of random numbers that a seed fixes on every platform and in
// every version of Go. It is not safe to share between goroutines.
type Dice struct{ source *rand.ChaCha8 }

// NewDice returns one of a seed's independent streams.
func NewDice(seed, stream uint64) Dice {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], stream)
	return Dice{rand.NewChaCha8(key)}
}

// Roll returns a number drawn uniformly from [0, 1).
func (d Dice) Roll() float64 { return float64(d.source.Uint64()>>11) / (1 << 53) }

// Choose lays the weights end to end, scaled to fill [0, 1), and returns the one
// in which the roll falls. It returns −1 if all are 0.
func Choose(weights []float64, roll float64) int {
	chosen, left := -1, float64(roll*floats.Sum(weights))
	for k, weight := range weights {
		if weight > 0 {
			chosen, left = k, left-weight
			if left < 0 {
				break
			}
		}
	}
	return chosen
}

// Next returns P(yᵢ = b | yᵢ₋₁ = a, x) = Mᵢ(a,b) βᵢ(b) / βᵢ₋₁(a), for i in 1…n. It is 0 where a leads nowhere.
func (p *Posterior) Next(i, a, b int) Wide {
	total := p.Z
	if i > 1 {
		total = p.Beta.At(i-1, a)
	}
	if total.IsZero() {
		return Wide{}
	}
	return p.Chain.M(i, a, b).Mul(p.Beta.At(i, b)).Div(total)
}

// Sample draws a path from P(y|x), from left to right: the i-th roll chooses yᵢ by [Posterior.Next].
func (p *Posterior) Sample(dice Dice) []int { return p.SampleFirst(p.Chain.n, dice) }

// SampleFirst draws only the first labels of a path, at a cost that does not grow with the chain.
func (p *Posterior) SampleFirst(positions int, dice Dice) []int {
	path, chances := make([]int, min(positions, p.Chain.n)), make([]float64, p.Chain.m)
	for i := 1; i <= len(path); i++ {
		for b := range chances {
			chances[b] = p.Next(i, LabelAt(path, i-1), b).Float64()
		}
		path[i-1] = Choose(chances, dice.Roll())
	}
	return path
}
