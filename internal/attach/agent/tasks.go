package agent

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// minOrphanAge is the least time between the two samples that show an orphan. A worker whose task heeds its
// interrupt has the flag for a few milliseconds.
const minOrphanAge = 200 * time.Millisecond

// A task is what the samples show of the work that a busy worker has.
type task struct {
	// number is how many tasks the worker had completed before this one.
	number    int64
	firstSeen time.Duration
	// interruptedSince is the first of an unbroken run of samples that have the worker's flag set.
	interruptedSince watch.Maybe[time.Duration]
	isOrphan         bool
}

// tasksByWorker has the task of each busy worker, by the worker's ID.
type tasksByWorker map[int64]task

// next returns the tasks of the sample that follows, which was taken at an instant.
func (previous tasksByWorker) next(pools []sampledPool, at time.Duration) tasksByWorker {
	tasks := tasksByWorker{}
	for i := range pools {
		for _, worker := range pools[i].Threads {
			if !worker.Busy {
				continue
			}
			current, wasBusy := previous[worker.ID]
			if !wasBusy || current.number != worker.Completed {
				current = task{number: worker.Completed, firstSeen: at}
			}
			tasks[worker.ID] = current.seen(worker.Interrupted, at)
		}
	}
	return tasks
}

// seen returns the task as it is after one more sample.
func (t task) seen(interrupted bool, at time.Duration) task {
	switch {
	case !interrupted:
		t.interruptedSince = watch.Maybe[time.Duration]{}
	case !t.interruptedSince.Known:
		t.interruptedSince = watch.Known(at)
	}
	t.isOrphan = interrupted && at-t.interruptedSince.Value >= minOrphanAge
	return t
}
