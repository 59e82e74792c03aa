package service

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// shiftSnapshot adds offset to every instant of a snapshot. It modifies the snapshot's slices in place.
func shiftSnapshot(s watch.Snapshot, offset time.Duration) watch.Snapshot {
	move := func(instants ...*time.Duration) {
		for _, at := range instants {
			*at += offset
		}
	}
	moveThreads := func(threads []watch.Thread) {
		for i := range threads {
			thread := &threads[i]
			move(&thread.Since, &thread.Started)
			if thread.Deadline.Known {
				move(&thread.Deadline.Value)
			}
			if thread.Orphaned.Known {
				move(&thread.Orphaned.Value)
			}
		}
	}
	move(&s.At)
	moveThreads(s.Callers)
	for i := range s.Pools {
		saturation := &s.Pools[i].Saturation
		move(&saturation.Since.Value, &saturation.WorstSince, &saturation.WorstAt, &saturation.LastArrival)
		moveThreads(s.Pools[i].Workers)
	}
	for i := range s.Loaders {
		move(&s.Loaders[i].Started, &s.Loaders[i].Ended)
		moveThreads(s.Loaders[i].Threads)
	}
	for i := range s.Processes {
		move(&s.Processes[i].Since)
	}
	s.Ending = nil // to its watcher, a run that ends is a target that goes away
	return s
}
