package crf

import "sync"

// DeltaWeight returns exp δᵢ(y), which is δ as a product of weights. The first call goes over the whole chain.
func (v *Viterbi) DeltaWeight(i, y int) Wide { return v.weights.at(i, y) }

// Weight returns the best path's weight, with its stop weight.
func (v *Viterbi) Weight() (best Wide) {
	for y := range v.c.m {
		if w := v.weights.at(v.c.n, y).Mul(v.c.M(v.c.n+1, y, Stop)); w.Cmp(best) > 0 {
			best = w
		}
	}
	return best
}

// from returns the label at position i−1 whose sum is δᵢ(b) exactly, and not one that only ties with it.
func (v *Viterbi) from(i, b int) (a int) {
	before, onward := v.delta.Row(i-1), v.c.Edge(i).into(b)
	best := largestSum(before, onward)
	for before[a]+onward[a] < best {
		a++
	}
	return a
}

// pathWeights multiplies the weights along the steps that a search has chosen, since the exp of a long sum
// has lost digits. To save memory a long chain keeps only every few rows, and multiplies on from the nearest.
type pathWeights struct {
	c    *Chain
	from func(i, b int) int // the label before b at position i, or Start if there is none

	once   sync.Once
	stride int
	kept   []Wide // the rows of positions 1, 1 + stride, 1 + 2·stride and so on
}

const (
	weightsKeptWhole = 1 << 15 // positions × labels, below which every row is kept
	longestStride    = 16
)

// at returns the weight of the chosen path to label b at position i.
func (p *pathWeights) at(i, b int) Wide {
	p.once.Do(p.fill)
	return p.multiply(i, b)
}

func (p *pathWeights) fill() {
	n, m := p.c.n, p.c.m
	p.stride = min(1+n*m/weightsKeptWhole, longestStride)
	p.kept = make([]Wide, m, (n/p.stride+1)*m)
	forward{p.c}.First(p.kept)
	for i := 1 + p.stride; i <= n; i += p.stride {
		for b := range m {
			p.kept = append(p.kept, p.extend(i, b))
		}
	}
}

func (p *pathWeights) multiply(i, b int) Wide {
	if (i-1)%p.stride == 0 {
		return p.kept[(i-1)/p.stride*p.c.m+b]
	}
	return p.extend(i, b)
}

// extend returns exp δᵢ(b) = exp δᵢ₋₁(a) × Mᵢ(a,b) for the chosen a.
func (p *pathWeights) extend(i, b int) Wide {
	a := p.from(i, b)
	if a == Start {
		return Wide{}
	}
	return p.multiply(i-1, a).Mul(p.c.M(i, a, b))
}
