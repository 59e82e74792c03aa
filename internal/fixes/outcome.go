package fixes

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A measure is one way in which a run can go badly.
type measure int

// The measures are in the order of their importance.
const (
	failed measure = iota
	wrongTenant
	lost
	fallbacks
	wasted
	latency
	queueWait
	orphans
	rejected
	measureCount
)

// measures says how each measure is shown and judged.
var measures = [measureCount]struct {
	name string
	// isTime is true for a duration, and false for a count.
	isTime bool
	// weight is the measure's part in a fix's rank. A measure of no weight is only shown: its harm is in the others.
	weight float64
	// isFault is true if a cure must bring the measure to 0.
	isFault bool
}{
	failed:      {name: "failed", weight: 16, isFault: true},
	wrongTenant: {name: "wrong tenant", weight: 16, isFault: true},
	lost:        {name: "lost tasks", weight: 8, isFault: true},
	fallbacks:   {name: "fallbacks", weight: 4},
	wasted:      {name: "wasted", isTime: true, weight: 2},
	latency:     {name: "p99", isTime: true, weight: 1},
	queueWait:   {name: "queue wait", isTime: true, weight: 1},
	orphans:     {name: "orphans", isFault: true},
	rejected:    {name: "rejected", isFault: true},
}

// figures has a count, or a number of nanoseconds, for each measure.
type figures [measureCount]int64

// An outcome is how a copy of a run went.
type outcome struct {
	// Only atEnd counts the unanswered requests as failed.
	atChange, whenSettled, atEnd figures
	requests, unanswered         int64
	// latencies has the 99th percentile of each load, and queueWaits that of each pool, in nanoseconds.
	latencies, queueWaits map[string]int64
	until                 time.Duration
}

// countsIn returns the figures that add up over a run.
func countsIn(s *watch.Snapshot) (f figures) {
	for _, load := range s.Loads {
		f[failed] += load.Failed - load.Limited
		f[fallbacks] += load.Degraded
		f[lost] += load.Dropped
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		f[wrongTenant] += p.WrongTenant.Value
		f[lost] += p.NoTenant.Value
		f[rejected] += p.Rejected.Value
		if p.Kind != watch.BorrowKind { // a slot's waste is also its holder's
			f[orphans] += p.Orphaned.Value
			f[wasted] += int64(p.Wasted.Value)
		}
	}
	return f
}

// unansweredIn counts the requests that a run has left unfinished or, if it goes on, has kept waiting for long.
func unansweredIn(s *watch.Snapshot) (count int64) {
	for _, load := range s.Loads {
		for _, arrived := range load.Pending {
			if s.Ending != nil || s.At-arrived > settling {
				count++
			}
		}
	}
	return count
}

// finish completes the outcome from the copy's report.
func (o *outcome) finish(report *scenarios.Report) {
	nanoseconds := func(ms scenarios.Millis) int64 { return int64(ms * float64(time.Millisecond)) }
	o.atEnd[failed] += o.unanswered
	o.latencies = map[string]int64{}
	for name, load := range report.Loads {
		o.requests += load.Requests
		o.latencies[name] = nanoseconds(load.P99.Value)
	}
	o.queueWaits = map[string]int64{}
	for name, pool := range report.Pools {
		o.queueWaits[name] = nanoseconds(pool.QueueWaitP99)
	}
}
