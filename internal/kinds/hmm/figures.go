package hmm

import (
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// ColumnFigure draws a cell for each state, standing up, with state i in view.
func (h *HMM) ColumnFigure(sign, title string, i int, cell func(i int) ws.ID) lesson.Matrix {
	return lesson.Matrix{Sign: sign, Title: title, Rows: h.M, Cols: 1, Row: i, At: func(i, _ int) lesson.Entry { return lesson.Value(cell(i)) }}
}

// TableFigure draws a cell for each state and each of the columns, with entry (i,col) in view.
func (h *HMM) TableFigure(sign, title string, columns *ws.Names, i, col int, cell func(i, col int) ws.ID) lesson.Matrix {
	return lesson.Matrix{
		Sign: sign, Title: title, Rows: h.M, Cols: len(columns.All), Row: i, Col: col, RowNames: h.Labels.All, ColNames: columns.All,
		At: func(i, col int) lesson.Entry { return lesson.Value(cell(i, col)) },
	}
}

// Lambda draws π, A, the end if there is one, and B side by side, with the move i → j and state j's symbol k in view.
func (h *HMM) Lambda(i, j, k int) lesson.Matrices {
	tables := lesson.Matrices{h.ColumnFigure("", "π", j, h.Pi), h.TableFigure("", "A", h.Labels, i, j, h.A)}
	tables[0].RowNames = h.Labels.All
	if h.ends() {
		tables = append(tables, h.ColumnFigure("", "end", i, h.End))
	}
	return append(tables, h.TableFigure("", "B", h.Alphabet, j, k, h.B))
}

// reference shows the model beside a step at time t, or 0.
func (h *HMM) reference(t int) []lesson.Figure {
	return []lesson.Figure{h.Lambda(0, 0, h.O[min(max(t, 1), h.N)-1])}
}

// transitions draws A with entry (i,j) in view.
func (h *HMM) transitions(sign string, i, j int) lesson.Matrix {
	return h.TableFigure(sign, "A", h.Labels, i, j, h.A)
}

// emissions draws the column of B for the observation at time t.
func (h *HMM) emissions(sign string, t, j int) lesson.Matrix {
	return h.ColumnFigure(sign, "b("+h.Words[t-1]+")", j, func(j int) ws.ID { return h.Emit(t, j) })
}

// ingredients draws what a recurrence uses at time t besides its own table: π or A, and the observation's column of B.
func (h *HMM) ingredients(t, i, j int) lesson.Matrices {
	moves := h.transitions("", i, j)
	if t == 1 {
		moves = h.ColumnFigure("", "π", j, h.Pi)
		moves.RowNames = h.Labels.All
	}
	return lesson.Matrices{moves, h.emissions("", t, j)}
}

// fanIn returns the moves from every state into state i at time t, and the observation that follows them.
func (h *HMM) fanIn(g chain.Algebra, t, i int) *lesson.Fan {
	fan := &lesson.Fan{From: t - 1, Sign: g.Sign, Edge: func(j int) ws.ID { return h.A(j, i) }, After: h.Emit(t, i)}
	if g.Log {
		fan.Sign = "+ ln"
	}
	return fan
}

// fanOut returns the moves from state i at time t, each with the next observation. In logs, W stands for the two.
func (h *HMM) fanOut(g chain.Algebra, t, i int) *lesson.Fan {
	if g.Log {
		return &lesson.Fan{From: t + 1, Sign: g.Sign, Edge: func(j int) ws.ID { return h.Step(g.Edge, t+1, i, j) }}
	}
	return &lesson.Fan{From: t + 1, Sign: g.Sign, Edge: func(j int) ws.ID { return h.A(i, j) }, Before: func(j int) ws.ID { return h.Emit(t+1, j) }}
}
