package lesson

import (
	"crfx/internal/worksheet"
)

// Explaining returns the run of a single step marked as explaining only these families or lone cells,
// so that going to any other cell passes it by.
func (r Run) Explaining(sets ...worksheet.Set) Run {
	r.Locate = func(id worksheet.ID) int {
		if id.IsAmong(sets) {
			return r.First
		}
		return r.First - 1
	}
	return r
}

// PositionAmong is the Locate of a run that fills these families' cells position by position, and only quotes the rest.
func PositionAmong(sets ...worksheet.Set) func(worksheet.ID) int {
	return func(id worksheet.ID) int {
		if id.IsAmong(sets) {
			return id.Pos
		}
		return worksheet.NoPos
	}
}
