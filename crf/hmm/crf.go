package hmm

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// CRF returns the conditional random field with the same P(y|x), over the given
// spellings of the symbols. It has a feature for each entry of π, A, B and End, in
// that order and row by row, whose weight is the entry's logarithm. Its Z(x) is P(O|λ).
func (model Model) CRF(symbols []string) (crf.Model, error) {
	if err := model.Validate(); err != nil {
		return crf.Model{}, err
	}
	n, m := model.Size()
	if len(symbols) != m {
		return crf.Model{}, &crf.ShapeError{Problem: fmt.Sprintf("%d names are given for %d symbols", len(symbols), m)}
	}
	var features []crf.Feature
	for i, p := range model.Pi {
		features = append(features, crf.Transition(fmt.Sprintf("pi(%d)", i), math.Log(p), crf.Start, i))
	}
	for i := range n {
		for j, p := range mat.Row(nil, i, model.A) {
			features = append(features, crf.Transition(fmt.Sprintf("a(%d,%d)", i, j), math.Log(p), i, j))
		}
	}
	for j := range n {
		for k, p := range mat.Row(nil, j, model.B) {
			f := crf.State(fmt.Sprintf("b(%d,%s)", j, symbols[k]), math.Log(p), j)
			f.When = []crf.Test{{Words: []string{symbols[k]}}}
			features = append(features, f)
		}
	}
	for i, p := range model.End {
		features = append(features, crf.Transition(fmt.Sprintf("end(%d)", i), math.Log(p), i, crf.Stop))
	}
	return crf.Model{Labels: n, Features: features}, nil
}
