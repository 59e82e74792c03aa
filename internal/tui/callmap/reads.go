package callmap

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/series"
)

// readsKept is how many of a backend's latest reads make its figures.
const readsKept = 5

// reads follows the requests to one backend.
type reads struct {
	open   map[int64]time.Duration // when each thread sent its request
	latest []read
	// sentSum is the sum of the instants in open, which gives their mean age without a walk.
	sentSum time.Duration
}

type read struct {
	took   time.Duration
	failed bool
}

func (r *reads) apply(e *watch.Event) {
	sent, wasOpen := r.open[e.Thread.ID]
	delete(r.open, e.Thread.ID)
	r.sentSum -= sent
	switch {
	case e.Kind == watch.Sent:
		if r.open == nil {
			r.open = map[int64]time.Duration{}
		}
		r.open[e.Thread.ID] = e.At
		r.sentSum += e.At
	case wasOpen:
		r.latest = series.AppendBounded(r.latest, read{e.At - sent, e.Outcome != watch.Success}, readsKept)
	}
}

func (r *reads) forgetOpen() {
	r.open = nil
	r.sentSum = 0
}

// latency says how long the backend takes: the median of its latest reads or, if the reads under way are far older
// than that, at least their mean age. For a backend that is blamed, any older is enough, because its latest answers
// may be from before the trouble.
func (r *reads) latency(now time.Duration, blamed bool) string {
	var times []time.Duration
	for _, each := range r.latest {
		times = append(times, each.took)
	}
	slices.Sort(times)
	var median time.Duration
	if len(times) > 0 {
		median = times[len(times)/2]
	}
	open := time.Duration(len(r.open))
	switch age := (now*open - r.sentSum) / max(open, 1); {
	case age > 2*median, blamed && age > median:
		return "≥" + watch.Brief(age)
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
