package tui

import (
	"fmt"
	"runtime/debug"

	"crfx/internal/say"
)

// errFault words a panic, which is never the user's doing.
func errFault(cause any) error {
	return say.Fail("crfx failed here through a fault of its own: {1}. Your edits are safe; u undoes the last one and s saves them.",
		"crfx 自身在这里出了故障：{1}。你的修改没有丢失；按 u 撤销上一次修改，按 s 保存。", say.S(fmt.Sprint(cause)))
}

// fault is the error of work that panicked.
type fault struct {
	error
	stack []byte
}

func (f fault) Unwrap() error { return f.error }

// safely runs work, and returns a panic in it as a fault. Background work that
// has panicked does so again for whoever asks for its result, and so ends up here.
func safely(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault{errFault(cause), debug.Stack()}
		}
	}()
	work()
	return nil
}
