package scheduler

import "sync"

// A Mutex guards what only a clock's threads, its alarms and its owner touch. On the virtual clock those run one at a
// time, so there it does nothing. The zero value always locks.
type Mutex struct {
	mu       sync.Mutex
	needless bool
}

// NewMutex returns an unlocked Mutex for the threads of c.
func NewMutex(c Clock) Mutex { return Mutex{needless: !IsReal(c)} }

// Lock locks m. The thread must not park until it has called Unlock.
func (m *Mutex) Lock() {
	if !m.needless {
		m.mu.Lock()
	}
}

// Unlock unlocks m.
func (m *Mutex) Unlock() {
	if !m.needless {
		m.mu.Unlock()
	}
}
