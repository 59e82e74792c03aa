package callmap

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// readsKept is how many of a backend's latest reads make its figures.
const readsKept = 9

// reads follows the requests to one backend.
type reads struct {
	open   map[int64]time.Duration // when each thread sent its request
	latest []read
	// quietSince is when the backend last answered, or else when it was asked while it had nothing to do.
	quietSince time.Duration
}

type read struct {
	took   time.Duration
	failed bool
}

func (r *reads) apply(e *watch.Event) {
	if e.Kind == watch.Sent {
		if len(r.open) == 0 {
			r.quietSince = e.At
		}
		if r.open == nil {
			r.open = map[int64]time.Duration{}
		}
		r.open[e.Thread.ID] = e.At
		return
	}
	if sent, seen := r.open[e.Thread.ID]; seen {
		delete(r.open, e.Thread.ID)
		r.quietSince = e.At
		r.latest = append(r.latest[max(len(r.latest)-readsKept+1, 0):], read{e.At - sent, e.Outcome != watch.Success})
	}
}

func (r *reads) forgetOpen() { r.open = nil }

// latency says how long the backend takes: the median of its latest reads or, if it has been silent for far longer
// than that, at least its silence.
func (r *reads) latency(now time.Duration) string {
	var times []time.Duration
	for _, each := range r.latest {
		times = append(times, each.took)
	}
	slices.Sort(times)
	var median time.Duration
	if len(times) > 0 {
		median = times[len(times)/2]
	}
	switch silence := now - r.quietSince; {
	case len(r.open) > 0 && silence > 2*median:
		return "≥" + watch.Brief(silence)
	case len(times) == 0:
		return "?"
	default:
		return watch.Brief(median)
	}
}

// failing reports whether most of the latest reads failed.
func (r *reads) failing() bool {
	failed := 0
	for _, each := range r.latest {
		if each.failed {
			failed++
		}
	}
	return 2*failed > len(r.latest)
}
