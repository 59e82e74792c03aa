package probe

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// SampleEvents turns a series of samples into events, so that a screen can draw a whole timeline
// even if it has missed some of the samples. The zero value is ready to use.
type SampleEvents struct {
	// threads has each thread's state in the previous sample, by ID.
	threads map[int64]threadState
}

type threadState struct {
	watch.Sighting
	// since is 0 for an idle thread, because the work that it did between two samples is not drawn.
	since time.Duration
}

// Publish publishes an event for each pool of a sample, and for each thread whose state has changed.
func (e *SampleEvents) Publish(sample *watch.Snapshot, publish func(*watch.Event)) {
	for i := range sample.Pools {
		pool := &sample.Pools[i]
		gauges := watch.Sighting{Active: pool.Active.Value, Orphans: pool.Orphans.Value, Queued: pool.Queued.Value}
		publish(&watch.Event{At: sample.At, Kind: watch.Sighted, Pool: pool.Name, Sighting: &gauges})
	}
	threads := make(map[int64]threadState, len(e.threads))
	for _, thread := range sample.Threads() {
		// Instants are taken as the dump had them, so that an ageing dump changes no thread's state.
		changedAt := thread.Since - sample.DumpAge
		state := threadState{Sighting: watch.Sighting{State: thread.State}}
		if thread.State != watch.Idle {
			state.since = changedAt
		}
		if thread.Orphaned.Known {
			state.Orphans = 1
			changedAt = thread.Orphaned.Value - sample.DumpAge
		}
		threads[thread.ID] = state
		if state != e.threads[thread.ID] {
			publish(&watch.Event{
				At:       sample.At,
				Kind:     watch.Sighted,
				Worker:   thread.ThreadRef,
				Took:     sample.At - changedAt,
				Sighting: new(state.Sighting),
			})
		}
	}
	e.threads = threads
}
