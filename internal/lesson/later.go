package lesson

import (
	"slices"

	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// After returns the run with its steps pending until all that they need is ready.
func (r Run) After(needs ...func() bool) Run {
	build := r.Step
	r.Step = func(i int, v View) Step {
		ready := true
		for _, need := range needs {
			ready = need() && ready
		}
		if !ready {
			return Step{Pending: true, Says: say.T("Computing…", "正在计算……")}
		}
		return build(i, v)
	}
	return r
}

// Filling returns the run of a single step marked as explaining only the named families, so that going to any other cell passes it by.
func (r Run) Filling(names ...string) Run {
	r.Locate = func(id worksheet.ID) int {
		if slices.Contains(names, id.Name) {
			return r.First
		}
		return r.First - 1
	}
	return r
}

// PositionIn is the Locate of a run that fills the named families' cells position by position, and only quotes the rest.
func PositionIn(names ...string) func(worksheet.ID) int {
	return func(id worksheet.ID) int {
		if !slices.Contains(names, id.Name) {
			return worksheet.NoPos
		}
		return id.Pos
	}
}
