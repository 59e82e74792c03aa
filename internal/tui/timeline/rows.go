package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A row is a pool's heading, one of its threads, a count of folded ones, or a line of a map.
type row struct {
	// pool is nil for the callers.
	pool   *watch.Pool
	thread *watch.Thread
	folded int
	// cells are the threads of the row of that number, from 1, in a dense map.
	cells  []watch.Thread
	number int
}

// A place identifies a row from one snapshot to the next.
type place struct {
	pool   string
	thread int64 // 0 for the heading, -1 for the folded, and less for a line of a map
}

func (r row) place() (p place) {
	if r.pool != nil {
		p.pool = r.pool.Name
	}
	switch {
	case r.thread != nil:
		p.thread = r.thread.ID
	case r.folded > 0 || r.cells != nil:
		p.thread = -1 - int64(r.number)
	}
	return p
}

// hasCaller reports whether callers on other threads wait for the row's work.
func (t *Timeline) hasCaller(r row) bool {
	if !t.snapshot.Has().Calls || r.thread == nil || r.pool == nil || r.pool.Kind == watch.BorrowKind || r.pool.Kind == LoaderKind || r.pool.Name == watch.TimerPool {
		return false
	}
	past := t.pool(r.pool.Name)
	return past.awaited || !past.forgotten
}

// listRows puts the rows in an order that holds still: by pool, then by age.
func (t *Timeline) listRows() {
	s := t.snapshot
	t.rows, t.wanted, t.total = t.rows[:0], 0, 0
	for i := range t.loaders {
		t.listPool(&t.loaders[i], t.loaders[i].Workers)
	}
	for i := range s.Pools {
		if p := &s.Pools[i]; p.Name != watch.TimerPool {
			t.listPool(p, p.Workers)
		}
	}
	if workIsOnCallers(s) {
		t.listPool(nil, s.Callers)
	}
	if timers := s.Pool(watch.TimerPool); timers != nil {
		t.listThreads(timers, timers.Workers, 0)
	}
}

// mostUnfolded is the size up to which every worker of a pool keeps its row.
const mostUnfolded = 12

// listPool folds the workers that have been idle all along the lane, once rows are scarce.
func (t *Timeline) listPool(p *watch.Pool, threads []watch.Thread) {
	var foldBefore time.Duration
	if t.crowded && len(threads) > mostUnfolded && !t.sieve.Filters() {
		foldBefore = max(t.lane.start(), 1)
	}
	if !t.snapshot.Has().Calls && !t.sieve.Filters() && (p == nil || len(threads) > mostUnfolded) {
		foldBefore = watch.Unbounded // a real process has too many idle threads to list
	}
	if !t.snapshot.Has().Calls && t.sieve.Filters() && p != nil && len(t.sieve.Threads(threads)) == 0 && !t.sieve.Passes(p.Orphans.Value > 0, p.Name) {
		t.total += len(threads)
		return
	}
	t.rows = append(t.rows, row{pool: p})
	t.listThreads(p, threads, foldBefore)
}

func (t *Timeline) listThreads(p *watch.Pool, all []watch.Thread, foldBefore time.Duration) {
	threads := t.sieve.Threads(all)
	if t.wanted, t.total = t.wanted+len(threads), t.total+len(all); len(threads) > mostListed {
		t.rows = appendMap(t.rows, p, threads, t.width)
		return
	}
	folded := 0
	for i := range threads {
		if each := &threads[i]; each.State == watch.Idle && each.Since < foldBefore {
			folded++
		} else {
			t.rows = append(t.rows, row{pool: p, thread: each})
		}
	}
	if folded > 0 {
		t.rows = append(t.rows, row{pool: p, folded: folded})
	}
}

// workIsOnCallers is false where the callers only wait, and show above their workers.
func workIsOnCallers(s *watch.Snapshot) bool {
	if !s.Has().Calls || s.Stale && s.Pools == nil {
		return len(s.Callers) > 0
	}
	return slices.ContainsFunc(s.Commands, func(c watch.Command) bool { return c.Pool == "" }) ||
		len(s.Loaders) == 0 && !slices.ContainsFunc(s.Pools, func(p watch.Pool) bool { return p.Kind != watch.BorrowKind && p.Name != watch.TimerPool })
}
