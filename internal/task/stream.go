package task

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Stream is a run that goes only as far as somebody asks, and keeps every item. E says why it ended.
type Stream[T, E any] struct {
	group *Group

	pulling sync.Mutex
	next    func() (T, bool)
	end     *E

	known    atomic.Pointer[progress[T]]
	wanted   atomic.Int64
	fetching atomic.Bool
}

type progress[T any] struct {
	items   []T
	ended   bool
	failure *Panic
}

// NewStream returns the stream of what run yields. While it is paused, it holds whatever run does.
func NewStream[T, E any](g *Group, run func(yield func(T) bool) E) *Stream[T, E] {
	end := new(E)
	next, stop := iter.Pull(func(yield func(T) bool) { *end = run(yield) })
	s := &Stream[T, E]{group: g, next: next, end: end}
	s.known.Store(&progress[T]{})
	runtime.AddCleanup(s, func(stop func()) { stop() }, stop)
	return s
}

func (s *Stream[T, E]) has(k int) bool {
	p := s.known.Load()
	return p.ended || k < len(p.items)
}

// advance makes one more item, unless item k is there by now.
func (s *Stream[T, E]) advance(k int) {
	s.pulling.Lock()
	defer s.pulling.Unlock()
	if s.has(k) {
		return
	}
	p := progress[T]{items: s.known.Load().items, ended: true}
	p.failure = Safely(func() {
		if item, ok := s.next(); ok {
			p.items, p.ended = append(p.items, item), false
		}
	})
	s.known.Store(&p)
}

// UpTo waits for item k, and returns the items up to it, or all if the run ends sooner.
func (s *Stream[T, E]) UpTo(k int) []T {
	for !s.has(k) {
		s.advance(k)
	}
	p := s.known.Load()
	if p.failure != nil && k >= len(p.items) {
		panic(p.failure)
	}
	return p.items[:min(k+1, len(p.items))]
}

// At waits for item k, which the run must reach.
func (s *Stream[T, E]) At(k int) T { return s.UpTo(k)[k] }

// Ending returns why the run ended. UpTo must have found that it has.
func (s *Stream[T, E]) Ending() E { return *s.end }

// Ready reports whether UpTo would answer at once. If not, the run goes
// on towards item k in the background, until its group is cancelled.
func (s *Stream[T, E]) Ready(k int) bool {
	if s.has(k) {
		return true
	}
	s.wanted.Store(int64(k))
	if s.fetching.CompareAndSwap(false, true) {
		s.group.start(grace, func(ctx context.Context) {
			defer s.fetching.Store(false)
			for ctx.Err() == nil && !s.has(int(s.wanted.Load())) {
				s.advance(int(s.wanted.Load()))
			}
		})
	}
	return s.has(k)
}
