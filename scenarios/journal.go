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
	// made counts the changes that have been made. The rest are an earlier run's, and still to come.
	made int
}

// add records changes that have just been made, and drops an earlier run's changes that were still to
// come.
func (j *journal) add(changes []*spec.Change, now time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range changes {
		j.changes = append(j.changes[:j.made], c.WithTime(now.Round(time.Millisecond)))
		j.made++
	}
}

// repeat reports whether c, an earlier run's nth change, is still to be made. If so, it counts c as
// made.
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

// soFar leaves out an earlier run's changes that are still to come.
func (j *journal) soFar() []*spec.Change {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.changes[:j.made])
}
