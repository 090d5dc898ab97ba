package tui

import (
	"crfx/internal/say"
	"crfx/internal/task"
)

// fault is the error of work that panicked, which is never the user's doing.
type fault struct{ *task.Panic }

func (f fault) Unwrap() error { return errFault(f.Cause) }

func errFault(cause string) error {
	return say.Fail("crfx failed here through a fault of its own: {1}. Your edits are safe; u undoes the last one and s saves them.",
		"crfx 自身在这里出了故障：{1}。你的修改没有丢失；按 u 撤销上一次修改，按 s 保存。", say.S(cause))
}

// safely runs work, and returns a panic in it as a fault.
func safely(work func()) error {
	if failure := task.Safely(work); failure != nil {
		return fault{failure}
	}
	return nil
}
