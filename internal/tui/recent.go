package tui

import (
	"slices"
	"sort"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	// maxRecentEvents keeps the recent events to about 20 MB.
	maxRecentEvents = 80_000
	// maxRecalledEvents is how many events a frame from history is drawn from, so that the frame is quick.
	maxRecalledEvents = 15_000
)

// recentEvents are a source's latest events, with none missing among them. The zero value is empty, and begins at the
// source's start.
type recentEvents struct {
	// batches are as the frames read them. None is empty.
	batches [][]watch.Event
	count   int
	// since is when the events begin.
	since time.Duration
}

// add copies the events of a frame at an instant. If events were lost, it begins again at that instant.
func (r *recentEvents) add(events []watch.Event, lost bool, now time.Duration) {
	if lost {
		*r = recentEvents{since: now}
		return
	}
	if len(events) == 0 {
		return
	}
	r.batches = append(r.batches, slices.Clone(events))
	r.count += len(events)
	for r.count > maxRecentEvents && len(r.batches) > 1 {
		r.count -= len(r.batches[0])
		r.batches[0] = nil
		r.batches = r.batches[1:]
		r.since = r.batches[0][0].At
	}
}

// upTo returns the last events up to an instant, and when those begin, which is no later than that instant.
func (r *recentEvents) upTo(instant time.Duration) (events []watch.Event, since time.Duration) {
	var latestFirst [][]watch.Event
	since = min(r.since, instant)
	room := maxRecalledEvents
	for _, batch := range slices.Backward(r.batches) {
		batch = batch[:countUpTo(batch, instant)]
		if len(batch) >= room {
			batch = batch[len(batch)-room:]
			latestFirst = append(latestFirst, batch)
			since = batch[0].At
			break
		}
		latestFirst = append(latestFirst, batch)
		room -= len(batch)
	}
	slices.Reverse(latestFirst)
	return slices.Concat(latestFirst...), since
}

// countUpTo returns how many of some events, which are in order, are no later than an instant.
func countUpTo(events []watch.Event, instant time.Duration) int {
	return sort.Search(len(events), func(i int) bool { return events[i].At > instant })
}
