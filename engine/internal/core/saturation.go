package core

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// NoteServed notes a call that found a worker or a slot at once, which ends a spell of saturation.
func (c *Counters) NoteServed(call *Call) {
	c.saturation.Since.Known = false
	c.saturation.LastArrival = call.At
}

// NoteSaturated notes a call that found no free worker or slot. queued is the length of the queue after that call.
func (c *Counters) NoteSaturated(call *Call, now time.Duration, queued int) {
	s := &c.saturation
	if !s.Since.Known {
		s.Since = watch.Known(now)
	}
	if queued > c.peakQueued || !c.wasSaturated {
		c.peakQueued = queued
		s.WorstSince = s.Since.Value
		s.WorstAt = now
	}
	c.wasSaturated = true
	s.LastArrival = now
	s.Latest = now
	if callers := call.Caller.Thread().Owner(); callers != watch.RetryPool { // which only acts for the first caller
		s.Callers = callers
	}
}

// Overflowed counts a call for which a saturated pool had no room even to wait.
func (c *Counters) Overflowed() { c.saturation.Overflowed++ }
