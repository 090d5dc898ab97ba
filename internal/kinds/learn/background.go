package learn

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"crfx/crf/train"
	"crfx/internal/lesson"
)

// grace is how long a step waits for its values before it is shown as pending. Small models never are.
const grace = 3 * time.Millisecond

func soon(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}

// job is a value that is computed once, when first asked for.
type job[T any] struct {
	get   func() T
	start func()
	done  chan struct{}
}

func newJob[T any](compute func() T) *job[T] {
	j := &job[T]{get: sync.OnceValue(compute), done: make(chan struct{})}
	j.start = sync.OnceFunc(func() {
		go lesson.Quietly(func() {
			defer close(j.done)
			j.get()
		})
	})
	return j
}

func (j *job[T]) ready() bool {
	j.start()
	return soon(j.done)
}

// jobsBy returns a function that gives the job for each key.
func jobsBy[K comparable, T any](compute func(K) T) func(K) *job[T] {
	var jobs sync.Map
	return func(key K) *job[T] {
		j, _ := jobs.LoadOrStore(key, newJob(func() T { return compute(key) }))
		return j.(*job[T])
	}
}

// ending is why a run has no more updates.
type ending struct {
	outcome  train.Outcome
	features []int // those that the outcome is about
	err      error // if the run could not begin
}

// trace is a run that goes only as far as somebody asks, and keeps every update. Update 0 is the start.
type trace[T any] struct {
	pulling sync.Mutex
	next    func() (T, bool)
	end     *ending // to be read once ended

	known    atomic.Pointer[progress[T]]
	lastAsk  atomic.Int64
	fetching atomic.Bool
	// failed, once the run has panicked, panics likewise.
	failed atomic.Pointer[func()]
}

type progress[T any] struct {
	updates []T
	ended   bool
}

func newTrace[T any](run func(yield func(T) bool) ending) *trace[T] {
	end := new(ending)
	next, stop := iter.Pull(func(yield func(T) bool) { *end = run(yield) })
	t := &trace[T]{next: next, end: end}
	t.known.Store(&progress[T]{})
	runtime.AddCleanup(t, func(stop func()) { stop() }, stop)
	return t
}

func (t *trace[T]) has(k int) bool {
	p := t.known.Load()
	if again := t.failed.Load(); again != nil && k >= len(p.updates) {
		(*again)()
	}
	return p.ended || k < len(p.updates)
}

// advance makes one more update, unless update k is there by now.
func (t *trace[T]) advance(k int) {
	t.pulling.Lock()
	defer t.pulling.Unlock()
	if t.has(k) {
		return
	}
	updates := t.known.Load().updates
	next := sync.OnceValues(t.next)
	ended := false
	defer func() {
		if again := func() { next() }; !ended {
			t.failed.Store(&again)
		}
	}()
	update, ok := next()
	ended = true
	if ok {
		updates = append(updates, update)
	}
	t.known.Store(&progress[T]{updates, !ok})
}

// upTo waits for update k, and returns the updates up to it, or all if the run ends sooner.
func (t *trace[T]) upTo(k int) []T {
	for !t.has(k) {
		t.advance(k)
	}
	updates := t.known.Load().updates
	return updates[:min(k+1, len(updates))]
}

func (t *trace[T]) at(k int) T { return t.upTo(k)[k] }

// last waits for the run to end, and returns the number of its last update.
func (t *trace[T]) last() int { return len(t.upTo(lastUpdate)) - 1 }

// ready reports whether upTo would return at once. If not, the run goes on in the background
// for as long as somebody keeps asking, so a model that an edit has replaced soon stops costing anything.
func (t *trace[T]) ready(k int) bool {
	const patience = 2 * time.Second
	if t.has(k) {
		return true
	}
	t.lastAsk.Store(time.Now().UnixNano())
	if !t.fetching.CompareAndSwap(false, true) {
		return false
	}
	done := make(chan struct{})
	go lesson.Quietly(func() {
		defer close(done)
		defer t.fetching.Store(false)
		for !t.has(k) && time.Since(time.Unix(0, t.lastAsk.Load())) < patience {
			t.advance(k)
		}
	})
	return soon(done) && t.has(k)
}

// latest keeps one run across edits, so that another sentence, or another update to look at, learns nothing again.
type latest[T any] struct {
	mu    sync.Mutex
	key   uint64
	trace *trace[T]
}

func (l *latest[T]) get(key uint64, run func(yield func(T) bool) ending) *trace[T] {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.trace == nil || l.key != key {
		l.key, l.trace = key, newTrace(run)
	}
	return l.trace
}

// pause gives background work a moment, in a loop that must wait for it.
func pause() { time.Sleep(grace) }
