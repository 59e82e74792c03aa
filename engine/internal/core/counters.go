package core

import (
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Counters holds the counters that every kind of pool keeps, under its lock.
type Counters struct {
	// Every call touches these, so they are kept together.
	Submitted, Completed int64
	orphans, peakQueued  int
	wasSaturated         bool
	saturation           watch.Saturation

	Failed, Cancelled, Rejected, Dropped int64
	Timeouts, TimeoutsInQueue            int64
	WrongTenant, noTenant                int64
	PeakSize, peakOrphans                int
	LastOrphan                           watch.Wait
	orphaned                             int64
	// wasted has the start of each current orphan subtracted, and its end added
	// when it comes, so that the total needs no walk over the workers.
	wasted time.Duration
}

// Complete counts work that ran to an end.
func (l *Counters) Complete(err error) {
	l.Completed++
	if err == nil {
		return
	}
	l.Failed++
	if errors.Is(err, ErrNoTenant) {
		l.noTenant++
	}
}

// BeginOrphan counts a worker as orphaned since an instant.
func (l *Counters) BeginOrphan(since time.Duration) {
	l.orphans++
	l.orphaned++
	l.peakOrphans = max(l.peakOrphans, l.orphans)
	l.wasted -= since
}

// EndOrphan counts the end of an orphan's work.
func (l *Counters) EndOrphan(now time.Duration) {
	l.orphans--
	l.wasted += now
}

// Orphans returns how many workers are orphaned now.
func (l *Counters) Orphans() int { return l.orphans }

// Describe returns a pool with the ledger's figures filled in.
func (l *Counters) Describe(now time.Duration) watch.Pool {
	return watch.Pool{
		Orphans:         watch.Known(l.orphans),
		PeakSize:        watch.Known(l.PeakSize),
		PeakQueued:      watch.Known(l.peakQueued),
		PeakOrphans:     watch.Known(l.peakOrphans),
		Submitted:       watch.Known(l.Submitted),
		Completed:       watch.Known(l.Completed),
		Failed:          watch.Known(l.Failed),
		Cancelled:       watch.Known(l.Cancelled),
		Rejected:        watch.Known(l.Rejected),
		Dropped:         watch.Known(l.Dropped),
		Timeouts:        watch.Known(l.Timeouts),
		TimeoutsInQueue: watch.Known(l.TimeoutsInQueue),
		Saturation:      l.saturation,
		LastOrphan:      l.LastOrphan,
		WrongTenant:     watch.Known(l.WrongTenant),
		NoTenant:        watch.Known(l.noTenant),
		Orphaned:        watch.Known(l.orphaned),
		Wasted:          watch.Known(l.wasted + time.Duration(l.orphans)*now),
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
