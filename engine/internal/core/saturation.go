package core

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// NoteServed notes a call that found a worker or a slot at once.
func (l *Counters) NoteServed(c *Call) {
	l.saturation.Since.Known, l.saturation.LastArrival = false, c.At
}

// NoteSaturated notes a call that found none, and left so many in the queue.
func (l *Counters) NoteSaturated(c *Call, now time.Duration, queued int) {
	s := &l.saturation
	if !s.Since.Known {
		s.Since = watch.Known(now)
	}
	if queued > l.peakQueued || !l.wasSaturated {
		l.peakQueued, s.WorstSince, s.WorstAt = queued, s.Since.Value, now
	}
	l.wasSaturated, s.LastArrival, s.Callers = true, now, c.Caller.Thread().owner()
}

// Overflowed counts a strained call that the pool could not take.
func (l *Counters) Overflowed() { l.saturation.Overflowed++ }
