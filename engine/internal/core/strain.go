package core

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Served notes a call that found a worker or a slot at once.
func (l *Ledger) Served(c *Call) { l.strain.Since.Known, l.strain.LastArrival = false, c.At }

// Strained notes a call that found none, and left so many in the queue.
func (l *Ledger) Strained(c *Call, now time.Duration, queued int) {
	s := &l.strain
	if !s.Since.Known {
		s.Since = watch.Known(now)
	}
	if queued > l.peakQueued || !l.strained {
		l.peakQueued, s.WorstSince, s.WorstAt = queued, s.Since.Value, now
	}
	l.strained, s.LastArrival, s.Callers = true, now, c.Caller.Thread().owner()
}

// Overflowed counts a strained call that the pool could not take.
func (l *Ledger) Overflowed() { l.strain.Overflowed++ }
