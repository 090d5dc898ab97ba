package task

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Value is a result that is computed once, when it is first wanted.
type Value[T any] struct {
	group *Group
	work  int

	compute  func() T
	once     sync.Once
	result   T
	failure  *Panic
	done     atomic.Bool
	starting sync.Once
}

const (
	// Unknown stands for work that cannot be estimated.
	Unknown = -1
	// quickWork is about how many multiplications leave most of a frame free.
	quickWork = 1_000_000
)

// NewValue returns the value that compute gives in about so many multiplications.
func NewValue[T any](g *Group, work int, compute func() T) *Value[T] {
	return &Value[T]{group: g, work: work, compute: compute}
}

// Values returns a function that gives the one Value for each key, whose work is Unknown.
func Values[K comparable, T any](g *Group, compute func(K) T) func(K) *Value[T] {
	var values sync.Map
	return func(key K) *Value[T] {
		v, _ := values.LoadOrStore(key, NewValue(g, Unknown, func() T { return compute(key) }))
		return v.(*Value[T])
	}
}

func (v *Value[T]) finish() {
	v.once.Do(func() {
		v.failure = Safely(func() { v.result = v.compute() })
		v.compute = nil
		v.done.Store(true)
	})
}

// Get returns the value, waiting for it if need be.
func (v *Value[T]) Get() T {
	v.finish()
	if v.failure != nil {
		panic(v.failure)
	}
	return v.result
}

// Ready reports whether Get would answer at once. If not, it sets the work going.
func (v *Value[T]) Ready() bool {
	if v.done.Load() || (v.work != Unknown && v.work <= quickWork) {
		return true
	}
	v.starting.Do(func() {
		var patience time.Duration
		if v.work == Unknown {
			patience = grace
		}
		v.group.start(patience, func(context.Context) { v.finish() })
	})
	return v.done.Load()
}
