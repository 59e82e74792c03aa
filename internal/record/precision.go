package record

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// precision is that of the instants which were read from a real clock. Their finer digits are noise, which cannot be
// compressed and would be a quarter of the file.
const precision = 100 * time.Microsecond

func coarse(d time.Duration) time.Duration {
	if d == watch.Unbounded {
		return d
	}
	return d.Truncate(precision)
}

func coarsenEvent(e *watch.Event) {
	e.At = coarse(e.At)
	e.Took = coarse(e.Took)
}

// coarsenSnapshot changes only s itself, and none of what s shares with its source.
func coarsenSnapshot(s *watch.Snapshot) {
	s.At = coarse(s.At)
	s.Callers = slices.Clone(s.Callers)
	s.Pools = slices.Clone(s.Pools)
	for i := range s.Pools {
		s.Pools[i].Workers = slices.Clone(s.Pools[i].Workers)
		coarsenThreads(s.Pools[i].Workers)
	}
	coarsenThreads(s.Callers)
}

func coarsenThreads(threads []watch.Thread) {
	for i := range threads {
		t := &threads[i]
		t.Since = coarse(t.Since)
		t.Started = coarse(t.Started)
		t.Deadline.Value = coarse(t.Deadline.Value)
		t.Orphaned.Value = coarse(t.Orphaned.Value)
	}
}
