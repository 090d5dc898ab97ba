// Package together runs parts of one computation on several cores.
package together

import (
	"sync"
	"sync/atomic"
)

// Group is a [sync.WaitGroup] whose Wait panics if a part has, so that the caller can recover as from its own work.
type Group struct {
	running sync.WaitGroup
	cause   atomic.Value
}

// failure gives the causes of panics one type.
type failure struct{ cause any }

// Go starts a part.
func (g *Group) Go(part func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.cause.Store(failure{cause})
			}
		}()
		part()
	})
}

// Wait waits for all the parts.
func (g *Group) Wait() {
	g.running.Wait()
	if failed, ok := g.cause.Load().(failure); ok {
		panic(failed.cause)
	}
}
