package hmm

import (
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// This file names cells by strings, for the kinds that hold no handles. Nothing in chain, hmm or memm uses it.

// TableByName describes a family for [HMM.AddTable].
type TableByName struct {
	Name    string
	Columns *ws.Names // nil for a vector
	Whole   say.Text  // what all the cells are
	Value   func(i, col int) float64
	Derive  func(i, col int) ws.Expr
	About   func(i, col int) say.Text
}

// AddTable is [HMM.DefineTable] without the handle.
func (h *HMM) AddTable(t TableByName) {
	h.DefineTable(t.Name, t.Columns, ws.Def[Entry]{
		Value:  func(e Entry) ws.Value { return ws.Float(t.Value(e.Row, e.Col)) },
		Derive: func(e Entry) ws.Expr { return t.Derive(e.Row, e.Col) },
		About:  func(e Entry) say.Text { return t.About(e.Row, e.Col) },
		Whole:  ws.Always[Entry](t.Whole),
	})
}
