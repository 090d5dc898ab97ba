package lesson

import "sync"

// Recent remembers the latest results of slow work that one step after another, and one edit after another, asks for.
type Recent[T any] struct {
	mutex sync.Mutex
	byKey map[string]T
}

// Get returns what compute gives, which must depend on the key alone.
func (r *Recent[T]) Get(key string, compute func() T) T {
	const kept = 64
	r.mutex.Lock()
	defer r.mutex.Unlock()
	result, known := r.byKey[key]
	if !known {
		if len(r.byKey)%kept == 0 {
			r.byKey = map[string]T{}
		}
		result = compute()
		r.byKey[key] = result
	}
	return result
}
