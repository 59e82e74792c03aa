package playback

import (
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	// mostGlances bounds the frames in a row that keep a crowd's list of threads, which is half a second's worth.
	mostGlances = 5
	// longestGlance bounds the run's time for which they do, since a fast run would leave the list far behind.
	longestGlance = time.Second
)

// A glancer takes the snapshots of a run for the screen. The larger a crowd of threads is, the less each of them shows,
// and the fewer frames list them anew. It is safe for concurrent use.
type glancer struct {
	mu sync.Mutex
	// whole is the latest snapshot to have every thread as it was, with its findings.
	whole watch.Snapshot
	// wholeOf is the moment of that snapshot.
	wholeOf     moment
	glancesLeft int
	lastAt      time.Duration
}

// A moment identifies a state of a run.
type moment struct {
	run      *scenarios.Run
	at       time.Duration
	revision int64
	ended    bool
}

// look returns the run's state with its findings. Those are only ever found in a whole snapshot, so that they are never
// drawn from threads and figures of different instants. A run that stands still is seen whole, and only once.
func (g *glancer) look(run *scenarios.Run) watch.Snapshot {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := run.Now()
	present := moment{run: run, at: now, revision: run.Revision(), ended: run.Ended()}
	if present == g.wholeOf {
		return g.whole
	}
	isMoving := run == g.wholeOf.run && now > g.lastAt && !present.ended
	g.lastAt = now
	if isMoving && g.glancesLeft > 0 && now-g.whole.At < longestGlance {
		g.glancesLeft--
		glance := run.Glance(&g.whole)
		glance.Findings = g.whole.Findings
		glance.Resources = g.whole.Resources
		return glance
	}
	g.wholeOf = present
	g.whole = run.Snapshot()
	g.whole.Findings = findings.Of(&g.whole)
	g.glancesLeft = min((largestCrowd(&g.whole)-1)/watch.Crowd, mostGlances)
	return g.whole
}

// latestWhole returns the latest snapshot that had every thread as it was.
func (g *glancer) latestWhole() watch.Snapshot {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.whole
}

func largestCrowd(s *watch.Snapshot) int {
	largest := len(s.Callers)
	for i := range s.Pools {
		largest = max(largest, len(s.Pools[i].Workers))
	}
	return largest
}
