package probe

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// SampleEvents turns a series of samples into events, from which a timeline can be drawn
// whichever of the samples a screen has missed. The zero value is ready to use.
type SampleEvents struct{ threads map[int64]spell }

type spell struct {
	since time.Duration
	watch.Sighting
}

// Publish publishes each pool of a sample, and each thread that has moved.
func (t *SampleEvents) Publish(s *watch.Snapshot, publish func(*watch.Event)) {
	for i := range s.Pools {
		p := &s.Pools[i]
		publish(&watch.Event{At: s.At, Kind: watch.Sighted, Pool: p.Name, Sighting: &watch.Sighting{
			Active: p.Active.Value, Orphans: p.Orphans.Value, Queued: p.Queued.Value,
		}})
	}
	threads := make(map[int64]spell, len(t.threads))
	for _, each := range s.Threads() {
		since := each.Since - s.DumpAge // as the dump had it, so that an ageing dump moves no thread
		now := spell{since, watch.Sighting{State: each.State}}
		if each.State == watch.Idle {
			now.since = 0 // the work that it did between two samples is not drawn
		}
		if each.Orphaned.Known {
			now.Orphans, since = 1, each.Orphaned.Value-s.DumpAge
		}
		if threads[each.ID] = now; now != t.threads[each.ID] {
			publish(&watch.Event{At: s.At, Kind: watch.Sighted, Worker: each.ThreadRef, Took: s.At - since, Sighting: new(now.Sighting)})
		}
	}
	t.threads = threads
}
