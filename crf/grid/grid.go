// Package grid is a CRF that cleans a black-and-white picture. Each pixel has
// an observation x and a label y, both +1 for ink and −1 for paper, and
//
//	P(y|x) ∝ exp( Trust Σᵢ xᵢyᵢ + Smoothing Σ_{i<j} kᵢⱼ yᵢyⱼ ).
//
// On the grid, kᵢⱼ is 1 for pixels that share a side and otherwise 0. In the fully
// connected model of Krähenbühl and Koltun it is a Gaussian of their distance.
package grid

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"crfx/crf"
)

// Picture is a value for each pixel, row by row: +1, −1, or a mean between them.
type Picture struct {
	Rows, Cols int
	Pixels     []float64
}

// Noisy returns a copy in which each pixel is flipped with the given probability.
func (p Picture) Noisy(probability float64, seed uint64) Picture {
	random := rand.New(rand.NewPCG(seed, 0))
	p.Pixels = slices.Clone(p.Pixels)
	for i := range p.Pixels {
		if random.Float64() < probability {
			p.Pixels[i] *= -1
		}
	}
	return p
}

// Inked reports whether pixel i is more likely ink than paper.
func (p Picture) Inked(i int) bool { return p.Pixels[i] > 0 }

// Differences counts the pixels that are ink in one picture and paper in the other.
func (p Picture) Differences(other Picture) (count int) {
	for i := range p.Pixels {
		if p.Inked(i) != other.Inked(i) {
			count++
		}
	}
	return count
}

// Neighbours appends the pixels that share a side with pixel i: above, left, right, below.
func (p Picture) Neighbours(near []int, i int) []int {
	if i >= p.Cols {
		near = append(near, i-p.Cols)
	}
	if i%p.Cols > 0 {
		near = append(near, i-1)
	}
	if (i+1)%p.Cols > 0 {
		near = append(near, i+1)
	}
	if i+p.Cols < len(p.Pixels) {
		near = append(near, i+p.Cols)
	}
	return near
}

// Model is the CRF of one observed picture.
type Model struct {
	X                Picture
	Trust, Smoothing float64
}

// NewModel checks a picture's shape and the weights.
func NewModel(x Picture, trust, smoothing float64) (Model, error) {
	if x.Rows < 1 || x.Cols < 1 || len(x.Pixels) != x.Rows*x.Cols {
		return Model{}, &crf.ShapeError{Problem: "a picture needs rows × columns pixels, and at least one"}
	}
	for _, weight := range []float64{trust, smoothing} {
		if !(math.Abs(weight) <= crf.MaxScore) {
			return Model{}, &crf.RangeError{Score: weight}
		}
	}
	return Model{x, trust, smoothing}, nil
}

// Agreement returns Σ xᵢyᵢ over the pixels and Σ yᵢyⱼ over the edges of the grid.
func (m Model) Agreement(y Picture) (withX, withNeighbours float64) {
	var near []int
	for i, own := range y.Pixels {
		near = y.Neighbours(near[:0], i)
		for _, j := range near {
			if j > i {
				withNeighbours += own * y.Pixels[j]
			}
		}
	}
	return floats.Dot(m.X.Pixels, y.Pixels), withNeighbours
}

// ICM makes one sweep of iterated conditional modes: in reading order, each pixel takes the sign of its field
//
//	hᵢ = Trust·xᵢ + Smoothing·Σ_{j next to i} yⱼ
//
// and stays as it is if that is 0. No sweep lowers the score.
func (m Model) ICM(y Picture) Picture {
	return m.sweep(y, func(field, old float64) float64 {
		if field == 0 {
			return old
		}
		return math.Copysign(1, field)
	})
}

// MeanField makes one sweep in which each pixel's mean becomes tanh hᵢ, with its neighbours' means for yⱼ.
func (m Model) MeanField(y Picture) Picture {
	return m.sweep(y, func(field, _ float64) float64 { return math.Tanh(field) })
}

func (m Model) sweep(y Picture, update func(field, old float64) float64) Picture {
	y.Pixels = slices.Clone(y.Pixels)
	var near []int
	for i, old := range y.Pixels {
		around := 0.0
		near = y.Neighbours(near[:0], i)
		for _, j := range near {
			around += y.Pixels[j]
		}
		y.Pixels[i] = update(m.field(i, around), old)
	}
	return y
}

// field returns hᵢ. Pulls that cancel but for rounding, such as 0.3 − 3 × 0.1, give exactly 0.
func (m Model) field(i int, around float64) float64 {
	own := m.Trust * m.X.Pixels[i]
	if field := own + m.Smoothing*around; math.Abs(field) > 1e-14*math.Abs(own) {
		return field
	}
	return 0
}

// Dense makes one sweep of mean field in the fully connected model, where
// kᵢⱼ = exp(−distance²/2σ²) with σ = width. Every pixel is updated at once, from the old means.
func (m Model) Dense(y Picture, width float64) Picture {
	// The Gaussian is a product of one along rows and one along columns, so the
	// sum over all pairs is exactly two passes of one dimension each.
	reach := max(y.Rows, y.Cols) - 1
	kernel := make([]float64, 2*reach+1)
	for k := range kernel {
		kernel[k] = Kernel(float64((k-reach)*(k-reach)), width)
	}
	blurred := blurRows(blurRows(y, kernel), kernel)
	for i, own := range y.Pixels {
		blurred.Pixels[i] = math.Tanh(m.field(i, blurred.Pixels[i]-own))
	}
	return blurred
}

// Kernel returns the weight of the edge between two pixels at a squared distance.
func Kernel(squared, width float64) float64 {
	// Weights too small to matter would be subnormal numbers, which are slow to multiply.
	const negligible = -300
	if power := -squared / (2 * width * width); power > negligible {
		return math.Exp(power)
	}
	return 0
}

// blurRows convolves each row with a centred kernel, and returns the result transposed.
func blurRows(p Picture, kernel []float64) Picture {
	out, centre := Picture{p.Cols, p.Rows, make([]float64, len(p.Pixels))}, len(kernel)/2
	for r := range p.Rows {
		row := p.Pixels[r*p.Cols : (r+1)*p.Cols]
		for c := range row {
			out.Pixels[c*p.Rows+r] = floats.Dot(row, kernel[centre-c:centre-c+p.Cols])
		}
	}
	return out
}
