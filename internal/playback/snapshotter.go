package playback

import (
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	// mostPartialFrames bounds the frames in a row that keep a crowd's list of threads, which is half a second's worth.
	mostPartialFrames = 5
	// oldestThreadList bounds the run's time for which they do, since a fast run would leave the list far behind.
	oldestThreadList = time.Second
)

// A snapshotter takes the snapshots of a run for the screen. The larger a crowd of threads is, the less each thread
// shows, and the fewer frames list the threads anew. It is safe for concurrent use.
type snapshotter struct {
	mu sync.Mutex
	// whole is the latest snapshot to have every thread as it was, with its findings.
	whole watch.Snapshot
	// wholeOf is the moment of that snapshot.
	wholeOf      moment
	partialsLeft int
	lastAt       time.Duration
}

// A moment identifies a state of a run.
type moment struct {
	run      *scenarios.Run
	at       time.Duration
	revision int64
	ended    bool
}

// take returns the run's state with its findings. Those are only ever found in a whole snapshot, so that they are never
// drawn from threads and figures of different instants. A run that stands still is seen whole, and only once.
func (s *snapshotter) take(run *scenarios.Run) watch.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := run.Now()
	present := moment{run: run, at: now, revision: run.Revision(), ended: run.Ended()}
	if present == s.wholeOf {
		return s.whole
	}
	isMoving := run == s.wholeOf.run && now > s.lastAt && !present.ended
	s.lastAt = now
	if isMoving && s.partialsLeft > 0 && now-s.whole.At < oldestThreadList {
		s.partialsLeft--
		partial := run.PartialSnapshot(&s.whole)
		partial.Findings = s.whole.Findings
		partial.Resources = s.whole.Resources
		return partial
	}
	s.wholeOf = present
	s.whole = run.Snapshot()
	s.whole.Findings = findings.Of(&s.whole)
	s.partialsLeft = min((largestCrowd(&s.whole)-1)/watch.Crowd, mostPartialFrames)
	return s.whole
}

// latestWhole returns the latest snapshot that had every thread as it was.
func (s *snapshotter) latestWhole() watch.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.whole
}

func largestCrowd(s *watch.Snapshot) int {
	largest := len(s.Callers)
	for i := range s.Pools {
		largest = max(largest, len(s.Pools[i].Workers))
	}
	return largest
}
