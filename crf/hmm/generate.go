package hmm

import (
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

// Generated is a sequence made by a model, with the rolls that chose it.
type Generated struct {
	Sequence
	// StateRolls and SymbolRolls hold at t−1 what [crf.Choose] was given at time t.
	// If the sequence ended by itself, StateRolls has one more: the roll that ended it.
	StateRolls, SymbolRolls []float64
}

// Generate draws a sequence by the book's Algorithm 10.1: a state from π, a symbol
// from its row of B, the next state from its row of A, and so on. It stops at the
// given length, or sooner if it draws the end or meets a row of zeros. The model must be valid.
func (model Model) Generate(length int, dice crf.Dice) Generated {
	var g Generated
	moves, shows := make([][]float64, len(model.Pi)), make([][]float64, len(model.Pi))
	for i := range moves {
		moves[i], shows[i] = model.Moves(i), mat.Row(nil, i, model.B)
	}
	for chances := model.Pi; len(g.O) < length; {
		stateRoll, symbolRoll := dice.Roll(), dice.Roll()
		g.StateRolls = append(g.StateRolls, stateRoll)
		state := crf.Choose(chances, stateRoll)
		if state < 0 || state == len(model.Pi) {
			break
		}
		symbol := crf.Choose(shows[state], symbolRoll)
		if symbol < 0 {
			break
		}
		g.States, g.O, g.SymbolRolls = append(g.States, state), append(g.O, symbol), append(g.SymbolRolls, symbolRoll)
		chances = moves[state]
	}
	return g
}

// Moves returns, in a new slice, row i of A followed by its End if the model has one.
func (model Model) Moves(i int) []float64 {
	moves := mat.Row(nil, i, model.A)
	if model.End != nil {
		moves = append(moves, model.End[i])
	}
	return moves
}
