package exercise

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// clearLead is how far, in logs, a winner must lead so that rounding by hand cannot swap it with another.
// It is no round number, so no problem lands on it and every platform decides alike.
const clearLead = 0.0314159

// instructive reports whether a fresh problem has no tie or near tie in Viterbi's
// tables, and a best path that both greedy shortcuts miss: taking the best next step, and taking each position's best δ.
func (r Recipe) instructive(m *lesson.Model) bool {
	chain, err := r.chainOf(m.Sheet)
	if err != nil {
		return false
	}
	best, err := chain.Viterbi()
	if err != nil {
		return false
	}
	largestDeltas := make([]int, r.Length)
	for i := 1; i <= r.Length; i++ {
		for b := 0; b < r.Labels && i > 1; b++ {
			if _, clear := r.winner(func(a int) float64 { return best.Delta(i-1, a) + chain.W(i, a, b) }); !clear {
				return false
			}
		}
		var clear bool
		largestDeltas[i-1], clear = r.winner(func(y int) float64 { return best.Delta(i, y) })
		if !clear {
			return false
		}
	}
	greedy, _ := chain.Greedy() // nothing is forbidden, so it cannot get stuck
	return !slices.Equal(greedy, best.Path) && !slices.Equal(largestDeltas, best.Path) &&
		len(slices.Compact(slices.Clone(best.Path))) > 1 && !choosesBest(m)
}

// winner returns the label with the largest score, and whether it leads clearly.
func (r Recipe) winner(score func(y int) float64) (label int, clear bool) {
	first, second := math.Inf(-1), math.Inf(-1)
	for y := range r.Labels {
		if s := score(y); s > first {
			label, first, second = y, s, first
		} else {
			second = max(second, s)
		}
	}
	return label, first-second > clearLead
}

// chainOf reads a fresh problem's chain back from its cells M, which every kind has.
func (r Recipe) chainOf(sheet *ws.Sheet) (*crf.Chain, error) {
	name, _ := sheet.NameOf(ws.StepWeight)
	factors := make([]*crf.Factor, r.Length+1)
	for k := range factors {
		var weights []crf.Wide
		for entry := range sheet.Derive(ws.ID{Name: name, Pos: k + 1}).Refs {
			weights = append(weights, sheet.Number(entry.Ref))
		}
		var err error
		factors[k], err = crf.Weights(r.Labels, r.Labels, weights)
		if err != nil {
			return nil, err
		}
	}
	return crf.FromFactors(factors, 0, 0)
}

// choosesBest reports whether the path y, about which questions are asked, is the best one.
func choosesBest(m *lesson.Model) bool {
	chosen, hasChosen := m.Sheet.Sole(ws.ChosenPath)
	best, hasBest := m.Sheet.Sole(ws.BestPath)
	return hasChosen && hasBest && ws.Same(m.Sheet.Value(chosen), m.Sheet.Value(best), 0)
}

// hasTie reports whether an answer, or a label that it is read from, is one of several that tie.
func hasTie(sheet *ws.Sheet, id ws.ID) bool {
	switch value := sheet.Value(id).(type) {
	case ws.Choice:
		return len(value.Tied) > 1
	case ws.Grid, ws.Path:
		for part := range sheet.Derive(id).Refs {
			if hasTie(sheet, part.Ref) {
				return true
			}
		}
	}
	return false
}
