package findings

import (
	"fmt"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

// cancelledInQueue is queueWaitExceedsTimeout for a source that sees no callers, but only the tasks that they gave up.
func cancelledInQueue(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	cancelled := p.CancelledInQueue.Value
	if cancelled == 0 || !isSaturated(s, p) {
		return nil
	}
	count := strconv.Itoa(cancelled)
	if p.Queued.Value > watch.MostInspected {
		count = "At least " + count
	}
	return &watch.Finding{
		ID: QueueWaitExceedsTimeout,
		Why: fmt.Sprintf("%s of the %d tasks in the queue of %s were cancelled before any worker was free.",
			count, p.Queued.Value, p.Name),
		Cause:   "A cancelled task keeps its place until a worker comes to it.",
		Fix:     "Purge the queue, and add capacity.",
		Setting: sizeSetting(p),
		Try:     doubledSize(p),
	}
}

// queueGrowsBetweenSamples is growingQueue for a source whose history is only its recent samples.
func queueGrowsBetweenSamples(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	flow := p.Flow
	queued := p.Queued.Value
	growth := queued - flow.FirstQueued
	if p.QueueLimit.Value != watch.Unbounded || queued < leastGrownQueue || flow.Over < leastGrowthTime {
		return nil
	}
	// A queue that is merely long wavers by a few tasks.
	isGrowing := float64(growth) >= flow.Over.Seconds() && queued == flow.MostQueued
	if !isGrowing || !isSaturated(s, p) {
		return nil
	}
	return &watch.Finding{
		ID: QueueGrowing,
		Why: fmt.Sprintf("The queue of %s grew from %d to %d in %s, and has no limit.",
			p.Name, flow.FirstQueued, queued, roughly(flow.Over)),
		Cause:   fmt.Sprintf("%.1f tasks a second arrive, and %.1f end.", flow.Arrivals, flow.Completions),
		Fix:     "Add capacity, and bound the queue.",
		Setting: sizeSetting(p),
		Try:     doubledSize(p),
	}
}
