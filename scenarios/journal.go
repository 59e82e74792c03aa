package scenarios

import (
	"slices"
	"sync"
	"time"

	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A journal is the changes that a run was given from outside, in order. It is safe
// for concurrent use.
type journal struct {
	mu      sync.Mutex
	changes []*spec.Change
	// made is how many have been. The rest are those of an earlier run, still to come.
	made int
}

func (j *journal) add(changes []*spec.Change, now time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range changes {
		j.changes = append(j.changes[:j.made], c.Dated(now.Round(time.Millisecond)))
		j.made++
	}
}

// repeat reports whether the nth is still to be made, and counts it as made.
func (j *journal) repeat(n int, c *spec.Change) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if n >= len(j.changes) || j.changes[n] != c {
		return false
	}
	j.made++
	return true
}

func (j *journal) all() []*spec.Change {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.changes)
}
