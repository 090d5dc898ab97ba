package crf

import (
	"math"
	"slices"
)

// MaxScore bounds the size of one score.
const MaxScore = 1e9

// maxSpread is how many binary places numbers may span and still share one
// exponent. Three such numbers multiply without leaving float64's range.
const maxSpread = 300

// Factor is a table of potentials, kept both as scores and as weights. An edge
// factor is m×m; a node, start or stop factor is 1×m. Positions may share one.
type Factor struct {
	rows, cols int
	scores     []float64 // row by row
	scoresT    []float64 // column by column
	typed      []Wide    // the exact weights, if the factor was given by weights

	// When narrow, weight(a,b) = scaled[a·cols+b] × 2^exp with nothing lost.
	narrow          bool
	scaled, scaledT []float64
	exp             int64

	// terms, if the scores are sums of features, visits each feature at each entry that it adds to.
	terms       func(visit func(k int, f *Feature))
	*refinement // nil unless the chain is precise
}

// Scores returns the factor with the given scores, listed row by row. It keeps the slice.
func Scores(rows, cols int, scores []float64) (*Factor, error) {
	return (&Factor{rows: rows, cols: cols, scores: scores}).prepare()
}

// Weights returns the factor with the given weights, listed row by row. It keeps the slice.
func Weights(rows, cols int, weights []Wide) (*Factor, error) {
	scores := make([]float64, len(weights))
	for k, w := range weights {
		scores[k] = w.Log()
	}
	return (&Factor{rows: rows, cols: cols, scores: scores, typed: weights}).prepare()
}

// Score returns entry (a,b) as a logarithm.
func (f *Factor) Score(a, b int) float64 { return f.scores[a*f.cols+b] }

// into returns column b of the scores: those of the steps into label b.
func (f *Factor) into(b int) []float64 { return f.scoresT[b*f.rows:][:f.rows] }

// Weight returns entry (a,b).
func (f *Factor) Weight(a, b int) Wide { return f.weight(a*f.cols + b) }

func (f *Factor) weight(k int) Wide {
	switch {
	case f.narrow && f.refinement != nil:
		return wide(joined(f.scaled[k], f.lows[k]), f.exp)
	case f.narrow:
		return Wide{Frac: f.scaled[k], Exp: f.exp}
	case f.refinement != nil:
		return f.weights[k]
	case f.typed != nil:
		return f.typed[k]
	}
	return Exp(f.scores[k])
}

func (f *Factor) prepare() (*Factor, error) {
	if f.rows < 1 || f.cols < 1 || len(f.scores) != f.rows*f.cols {
		return nil, shapeError("a factor needs rows × columns entries, and at least one")
	}
	highest, lowest := math.Inf(-1), math.Inf(1)
	for k, score := range f.scores {
		if math.IsInf(score, -1) {
			continue
		}
		if math.IsNaN(score) || math.Abs(score) > MaxScore {
			return nil, &RangeError{Row: k / f.cols, Col: k % f.cols, Score: score}
		}
		highest, lowest = max(highest, score), min(lowest, score)
	}
	f.scoresT = f.transposed(f.scores)
	if highest-lowest < (maxSpread-2)*math.Ln2 {
		f.exp = Exp(highest).Exp
		scaled := make([]float64, len(f.scores))
		for k := range scaled {
			scaled[k] = f.weight(k).shifted(-f.exp).Float64()
		}
		f.narrow, f.scaled, f.scaledT = true, scaled, f.transposed(scaled)
	}
	return f, nil
}

func (f *Factor) transposed(entries []float64) []float64 {
	if f.rows == 1 {
		return entries
	}
	t := make([]float64, len(entries))
	for k, entry := range entries {
		t[k%f.cols*f.rows+k/f.cols] = entry
	}
	return t
}

// neutral returns the factor whose every weight is exactly 1.
func neutral(rows, cols int) *Factor {
	ones := slices.Repeat([]float64{1}, rows*cols)
	zeros := make([]float64, rows*cols)
	return &Factor{rows: rows, cols: cols, scores: zeros, scoresT: zeros, narrow: true, scaled: ones, scaledT: ones}
}
