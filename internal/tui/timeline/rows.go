package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A row is a pool's heading, one of its threads, a count of its folded idle threads, or a line of its grid.
type row struct {
	// pool is nil for the callers.
	pool   *watch.Pool
	thread *watch.Thread
	folded int
	// cells are the threads in a line of a grid, and number counts the grid's lines from 1.
	cells  []watch.Thread
	number int
}

// A rowKey identifies a row from one snapshot to the next.
type rowKey struct {
	pool string
	// thread is a thread's ID, or 0 for the heading, -1 for the folded threads, and less for a line of a grid.
	thread int64
}

func (r row) key() (key rowKey) {
	if r.pool != nil {
		key.pool = r.pool.Name
	}
	switch {
	case r.thread != nil:
		key.thread = r.thread.ID
	case r.folded > 0 || r.cells != nil:
		key.thread = -1 - int64(r.number)
	}
	return key
}

func (r row) isHeading() bool { return r.key().thread == 0 }

// hasCaller reports whether the row's work has a waiter, which can have a lane above it: a caller on another thread
// or, for work on a host, the worker here.
func (t *Timeline) hasCaller(r row) bool {
	if !t.snapshot.Has().Calls || r.thread == nil || r.pool == nil || !runsSubmittedWork(r.pool) {
		return false
	}
	if t.hostOf(r.pool) != "" {
		return true
	}
	history := t.pool(r.pool.Name)
	return history.awaited || !history.fireAndForget
}

// runsSubmittedWork is false for a pool of slots, a loader, and the commands' timers.
func runsSubmittedWork(p *watch.Pool) bool {
	return p.Kind != watch.BorrowKind && p.Kind != LoaderKind && !watch.IsTimerPool(p.Name)
}

// listRows puts the rows in a stable order: by pool, then by age.
func (t *Timeline) listRows() {
	s := t.snapshot
	t.rows = t.rows[:0]
	t.matching, t.total = 0, 0
	for i := range t.loaders {
		t.listPool(&t.loaders[i], t.loaders[i].Workers)
	}
	for i := range s.Pools {
		if p := &s.Pools[i]; !watch.IsTimerPool(p.Name) {
			t.listPool(p, p.Workers)
		}
	}
	if workIsOnCallers(s) {
		t.listPool(nil, s.Callers)
	}
	for i := range s.Pools {
		if timers := &s.Pools[i]; watch.IsTimerPool(timers.Name) {
			t.listThreads(timers, timers.Workers, 0)
		}
	}
}

// maxUnfolded is the size up to which every worker of a pool keeps its row.
const maxUnfolded = 12

// listPool adds a pool's heading and its threads. p is nil for the callers.
func (t *Timeline) listPool(p *watch.Pool, threads []watch.Thread) {
	if p != nil && t.filterHidesPool(p, threads) {
		t.total += len(threads)
		return
	}
	t.rows = append(t.rows, row{pool: p})
	t.listThreads(p, threads, t.foldBefore(p, threads))
}

// filterHidesPool reports whether neither a sampled pool nor any of its threads matches the filter.
func (t *Timeline) filterHidesPool(p *watch.Pool, threads []watch.Thread) bool {
	if t.snapshot.Has().Calls || !t.filter.Hides() {
		return false
	}
	return len(t.filter.Threads(threads)) == 0 && !t.filter.Matches(p.Orphans.Value > 0, p.Name)
}

// foldBefore returns an instant: the threads that have been idle since before it share one row.
func (t *Timeline) foldBefore(p *watch.Pool, threads []watch.Thread) time.Duration {
	large := len(threads) > maxUnfolded
	switch {
	case t.filter.Hides():
		return 0
	case !t.snapshot.Has().Calls && (p == nil || large):
		return watch.Unbounded // a real process has too many idle threads to list
	case t.crowded && large:
		return max(t.lane.start(), 1) // idle all along the lane
	default:
		return 0
	}
}

func (t *Timeline) listThreads(p *watch.Pool, all []watch.Thread, foldBefore time.Duration) {
	all = t.withEnded(p, all)
	threads := t.filter.Threads(all)
	t.matching += len(threads)
	t.total += len(all)
	if len(threads) > maxThreadRows {
		t.rows = appendGrid(t.rows, p, threads, t.width)
		return
	}
	folded := 0
	for i := range threads {
		if each := &threads[i]; each.State == watch.Idle && each.Since < foldBefore {
			folded += 1 + each.Unlisted
		} else {
			t.rows = append(t.rows, row{pool: p, thread: each})
		}
	}
	if folded > 0 {
		t.rows = append(t.rows, row{pool: p, folded: folded})
	}
}

// workIsOnCallers reports whether the callers need rows of their own. They do not if they only wait for workers,
// because then each caller is shown above its worker.
func workIsOnCallers(s *watch.Snapshot) bool {
	neverAnswered := s.Stale && s.Pools == nil
	if !s.Has().Calls || neverAnswered {
		return len(s.Callers) > 0
	}
	hasSemaphore := slices.ContainsFunc(s.Commands, func(c watch.Command) bool { return c.Pool == "" })
	hasWorkers := slices.ContainsFunc(s.Pools, func(p watch.Pool) bool { return runsSubmittedWork(&p) })
	return hasSemaphore || len(s.Loaders) == 0 && !hasWorkers
}
