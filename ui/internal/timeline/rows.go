package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A row is a pool's heading, one of its threads, or a count of folded ones.
type row struct {
	// pool is nil for the callers.
	pool   *watch.Pool
	thread *watch.Thread
	folded int
}

// A place identifies a row from one snapshot to the next.
type place struct {
	pool   string
	thread int64 // 0 for the heading, and -1 for the folded
}

func (r row) place() (p place) {
	if r.pool != nil {
		p.pool = r.pool.Name
	}
	switch {
	case r.thread != nil:
		p.thread = r.thread.ID
	case r.folded > 0:
		p.thread = -1
	}
	return p
}

// hasCaller reports whether callers on other threads wait for the row's work.
func (h *History) hasCaller(r row) bool {
	if r.thread == nil || r.pool == nil || r.pool.Kind == watch.BorrowKind || r.pool.Kind == LoaderKind || r.pool.Name == watch.TimerPool {
		return false
	}
	past := h.pool(r.pool.Name)
	return past.awaited || !past.forgotten
}

// rowsOf lists the rows in an order that holds still: by pool, then by age. Workers
// that have been idle since before an instant are folded.
func (h *History) rowsOf(rows []row, s *watch.Snapshot, foldBefore time.Duration) []row {
	for i := range h.loaders {
		p := &h.loaders[i]
		rows = appendThreads(append(rows, row{pool: p}), p, p.Workers, foldBefore)
	}
	var timers *watch.Pool
	for i := range s.Pools {
		if p := &s.Pools[i]; p.Name == watch.TimerPool {
			timers = p
		} else {
			rows = appendThreads(append(rows, row{pool: p}), p, p.Workers, foldBefore)
		}
	}
	if workIsOnCallers(s) {
		rows = appendThreads(append(rows, row{}), nil, s.Callers, foldBefore)
	}
	if timers != nil {
		rows = appendThreads(rows, timers, timers.Workers, 0)
	}
	return rows
}

func appendThreads(rows []row, p *watch.Pool, threads []watch.Thread, foldBefore time.Duration) []row {
	folded := 0
	for i := range threads {
		if t := &threads[i]; t.State == watch.Idle && t.Since < foldBefore {
			folded++
		} else {
			rows = append(rows, row{pool: p, thread: t})
		}
	}
	if folded > 0 {
		rows = append(rows, row{pool: p, folded: folded})
	}
	return rows
}

// workIsOnCallers is false where the callers only wait, and show above their workers.
func workIsOnCallers(s *watch.Snapshot) bool {
	return slices.ContainsFunc(s.Commands, func(c watch.Command) bool { return c.Pool == "" }) ||
		len(s.Loaders) == 0 && !slices.ContainsFunc(s.Pools, func(p watch.Pool) bool { return p.Kind != watch.BorrowKind && p.Name != watch.TimerPool })
}
