package lesson

import (
	"slices"
	"sync"
	"sync/atomic"

	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// Later is a value that may take longer than a frame to compute, and that nobody pays for until it is wanted.
type Later[T any] struct {
	// Get returns the value, waiting for it if need be.
	Get func() T

	quick bool
	start sync.Once
	done  atomic.Bool
}

// quickWork is about how many multiplications leave most of a frame free.
const quickWork = 1_000_000

// NewLater returns the value that compute gives in about so many multiplications.
func NewLater[T any](work int, compute func() T) *Later[T] {
	l := &Later[T]{quick: work <= quickWork}
	l.Get = sync.OnceValue(func() T {
		defer l.done.Store(true)
		return compute()
	})
	return l
}

// Ready reports whether Get would answer at once. If not, it sets the work going.
func (l *Later[T]) Ready() bool {
	if l.quick || l.done.Load() {
		return true
	}
	l.start.Do(func() { go Quietly(func() { l.Get() }) })
	return false
}

// Quietly runs work whose results are kept by [sync.OnceValue]. A panic in it does not end
// the program: it is raised again for whoever asks for the result, where it can be shown.
func Quietly(work func()) {
	defer func() { _ = recover() }()
	work()
}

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
