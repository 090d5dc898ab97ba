package lesson

import "crfx/internal/say"

// After returns the run with its steps pending until all that they need is ready.
func (r Run) After(needs ...func() bool) Run {
	build := r.Step
	r.Step = func(i int, v View) Step {
		ready := true
		for _, need := range needs {
			ready = need() && ready
		}
		if !ready {
			return Computing()
		}
		return build(i, v)
	}
	return r
}

// Computing returns what a step shows until all that it needs is ready.
func Computing() Step { return Step{Pending: true, Says: say.T("Computing…", "正在计算……")} }
