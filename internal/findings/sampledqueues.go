package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// cancelledInQueue is queueWaitExceedsTimeout for a source that sees no callers, but only the tasks that they gave up.
func cancelledInQueue(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	cancelled := p.CancelledInQueue.Value
	if cancelled == 0 || !isSaturated(s, p) {
		return nil
	}
	tasks := fmt.Sprintf("%d of the %d tasks", cancelled, p.Queued.Value)
	switch {
	case p.Queued.Value == 1:
		tasks = "The only task"
	case p.Queued.Value > watch.MostInspected:
		tasks = "At least " + tasks
	}
	return &watch.Finding{
		ID: QueueWaitExceedsTimeout,
		Why: fmt.Sprintf("%s in the queue of %s %s cancelled before any worker was free.",
			tasks, p.Name, wording.Form(cancelled, "was", "were")),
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
