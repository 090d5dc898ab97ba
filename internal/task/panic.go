package task

import (
	"fmt"
	"runtime/debug"
)

// Panic is the error of work that panicked.
type Panic struct {
	Cause string
	Stack []byte
}

func (p *Panic) Error() string { return p.Cause + "\n" + string(p.Stack) }

// Safely runs work, and returns its panic if it has one. Background work that
// has panicked does so again for whoever asks for its result, with the first stack.
func Safely(work func()) (failure *Panic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Panic:
			failure = cause
		default:
			failure = &Panic{fmt.Sprint(cause), debug.Stack()}
		}
	}()
	work()
	return nil
}
