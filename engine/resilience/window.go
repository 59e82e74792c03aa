package resilience

import "time"

// A tally counts results.
type tally struct{ calls, errors, slow int }

func (t *tally) add(other tally, times int) {
	t.calls += times * other.calls
	t.errors += times * other.errors
	t.slow += times * other.slow
}

func (t tally) errorPercent() float64 { return 100 * float64(t.errors) / float64(t.calls) }
func (t tally) slowPercent() float64  { return 100 * float64(t.slow) / float64(t.calls) }

// A slidingWindow sums the latest results. A count window has a bucket for each result, and a time window has one for
// each second that had any. The zero value is empty.
type slidingWindow struct {
	buckets  []bucket // oldest first
	total    tally
	recorded int64
}

type bucket struct {
	// position is the result's number, or the second in which the results came.
	position int64
	tally
}

// add puts in one result, and slides the window up to it.
func (w *slidingWindow) add(size Window, now time.Duration, result tally) {
	w.recorded++
	position := w.slide(size, now)
	if last := len(w.buckets) - 1; last < 0 || w.buckets[last].position != position {
		w.buckets = append(w.buckets, bucket{position: position})
	}
	w.buckets[len(w.buckets)-1].add(result, +1)
	w.total.add(result, +1)
}

// slide drops the buckets that are too old, and returns the newest position in the window.
func (w *slidingWindow) slide(size Window, now time.Duration) (newest int64) {
	newest, length := w.recorded, int64(size.Calls)
	if size.Time > 0 {
		newest, length = int64(now/time.Second), int64(size.Time/time.Second)
	}
	for len(w.buckets) > 0 && w.buckets[0].position <= newest-length {
		w.total.add(w.buckets[0].tally, -1)
		w.buckets = w.buckets[1:]
	}
	return newest
}
