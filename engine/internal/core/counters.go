package core

import (
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Counters holds the figures that every kind of pool keeps. The pool's lock guards them.
type Counters struct {
	// Every call writes these fields, so they share a cache line.
	Submitted, Completed int64
	orphans, peakQueued  int
	wasSaturated         bool
	saturation           watch.Saturation

	Failed, Cancelled, Rejected, Dropped int64
	Timeouts, TimeoutsInQueue            int64
	WrongTenant, noTenant                int64
	PeakSize, peakOrphans                int
	LastOrphan                           watch.Wait
	Patience                             time.Duration
	census                               census
	orphaned                             int64
	Times                                TaskTimes
	// wasted has the start of each orphan subtracted, and its end added once it has ended, so that the total needs no
	// walk over the workers.
	wasted time.Duration
}

// Complete counts work that ran to an end.
func (c *Counters) Complete(err error) {
	c.Completed++
	if err == nil {
		return
	}
	c.Failed++
	if errors.Is(err, ErrNoTenant) {
		c.noTenant++
	}
}

// BeginOrphan counts a worker as orphaned since an instant.
func (c *Counters) BeginOrphan(since time.Duration) {
	c.orphans++
	c.orphaned++
	c.peakOrphans = max(c.peakOrphans, c.orphans)
	c.wasted -= since
}

// EndOrphan counts the end of an orphan's work.
func (c *Counters) EndOrphan(now time.Duration) {
	c.orphans--
	c.wasted += now
}

// Orphans returns how many workers are orphaned now.
func (c *Counters) Orphans() int { return c.orphans }

// Describe returns a pool with the counters' figures filled in.
func (c *Counters) Describe(now time.Duration) watch.Pool {
	return watch.Pool{
		Orphans:         watch.Known(c.orphans),
		PeakSize:        watch.Known(c.PeakSize),
		PeakQueued:      watch.Known(c.peakQueued),
		PeakOrphans:     watch.Known(c.peakOrphans),
		Submitted:       watch.Known(c.Submitted),
		Completed:       watch.Known(c.Completed),
		Failed:          watch.Known(c.Failed),
		Cancelled:       watch.Known(c.Cancelled),
		Rejected:        watch.Known(c.Rejected),
		Dropped:         watch.Known(c.Dropped),
		Timeouts:        watch.Known(c.Timeouts),
		TimeoutsInQueue: watch.Known(c.TimeoutsInQueue),
		Saturation:      c.saturation,
		LastOrphan:      c.LastOrphan,
		Patience:        c.Patience,
		WrongTenant:     watch.Known(c.WrongTenant),
		NoTenant:        watch.Known(c.noTenant),
		Orphaned:        watch.Known(c.orphaned),
		Wasted:          watch.Known(c.wasted + time.Duration(c.orphans)*now),
	}
}

// Status says how far a pool is through its life.
func Status(shutDown bool, workers int) watch.PoolStatus {
	switch {
	case !shutDown:
		return watch.Open
	case workers > 0:
		return watch.Draining
	default:
		return watch.Terminated
	}
}
