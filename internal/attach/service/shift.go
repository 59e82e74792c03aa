package service

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// shifted moves every instant of a snapshot, whose slices it takes over.
func shifted(s watch.Snapshot, by time.Duration) watch.Snapshot {
	move := func(instants ...*time.Duration) {
		for _, at := range instants {
			*at += by
		}
	}
	moveThreads := func(all []watch.Thread) {
		for i := range all {
			t := &all[i]
			move(&t.Since, &t.Started)
			if t.Deadline.Known {
				move(&t.Deadline.Value)
			}
			if t.Orphaned.Known {
				move(&t.Orphaned.Value)
			}
		}
	}
	move(&s.At)
	moveThreads(s.Callers)
	for i := range s.Pools {
		strain := &s.Pools[i].Saturation
		move(&strain.Since.Value, &strain.WorstSince, &strain.WorstAt, &strain.LastArrival)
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
