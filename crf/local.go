package crf

import "errors"

// MaxLocalEntries bounds the matrix entries that [Chain.Local] writes out.
const MaxLocalEntries = 1 << 22

// ErrTooManyEntries reports a chain whose locally normalised matrices would outgrow [MaxLocalEntries].
var ErrTooManyEntries = errors.New("crf: too many distinct matrices to normalise locally")

// RowSum returns Σ_b Mᵢ(a,b) for i in 1…n: what a MEMM divides the steps out of label a by.
func (c *Chain) RowSum(i, a int) (sum Wide) {
	for b := range c.m {
		sum = sum.Add(c.M(i, a, b))
	}
	return sum
}

// Local returns the maximum-entropy Markov model with the chain's weights:
//
//	P(yᵢ = b | yᵢ₋₁ = a, x) = Mᵢ(a,b) / Σ_c Mᵢ(a,c)      for i in 1…n
//
// A row of zeros stays so, and the stop weights are kept, so Z need not be 1.
// Positions that share both their factors share the result.
func (c *Chain) Local() (*Chain, error) {
	p := Potentials{Stop: c.p.Stop, Edges: Series{Index: make([]int, c.n-1)}}
	places, firstAt := map[[2]*Factor]int{}, []int{}
	for i := 2; i <= c.n; i++ {
		pair := [2]*Factor{c.Edge(i), c.Node(i)}
		place, seen := places[pair]
		if !seen {
			place = len(firstAt)
			places[pair], firstAt = place, append(firstAt, i)
		}
		p.Edges.Index[i-2] = place
	}
	if len(firstAt)*c.m*c.m > MaxLocalEntries {
		return nil, ErrTooManyEntries
	}
	for _, i := range firstAt {
		f, err := c.localFactor(i, c.m)
		if err != nil {
			return nil, err
		}
		p.Edges.Factors = append(p.Edges.Factors, f)
	}
	var err error
	p.Start, err = c.localFactor(1, 1)
	if err != nil {
		return nil, err
	}
	local, err := NewChain(c.n, c.m, p)
	if err != nil {
		return nil, err
	}
	return c.with(local.p), nil
}

func (c *Chain) localFactor(i, rows int) (*Factor, error) {
	weights := make([]Wide, rows*c.m)
	for a := range rows {
		row := weights[a*c.m:][:c.m]
		for b := range row {
			row[b] = c.M(i, a, b)
		}
		normalise(row)
	}
	return Weights(rows, c.m, weights)
}

// normalise divides weights by their sum, unless that is 0. One that has most
// of it becomes 1 less the others' shares, so that its logarithm keeps its digits.
func normalise(row []Wide) {
	var sum, others Wide
	for _, w := range row {
		sum = sum.Add(w)
	}
	if sum.IsZero() {
		return
	}
	most := -1
	for b, w := range row {
		row[b] = w.Div(sum)
		if row[b].Float64() > 0.75 {
			most = b
		} else {
			others = others.Add(row[b])
		}
	}
	if most >= 0 {
		row[most] = one.Sub(others)
	}
}
