package hystrix

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A breaker is the circuit breaker of Hystrix 1.5.18. It has no half-open state: trial calls may overlap, and any
// success closes the breaker. It reads no clock and takes no lock.
type breaker struct {
	health    health
	open      bool
	lastTrial time.Duration // when the breaker opened, or last let a trial call in
}

// check opens the breaker if the last snapshot is bad, and returns that snapshot.
// Only a call does this, so with no traffic a breaker stays closed.
func (b *breaker) check(c *BreakerConfig, now time.Duration) (seen callCounts, opened bool) {
	if b.open || c.Mode == ForcedOpen || c.Mode == Disabled {
		return callCounts{}, false
	}
	seen = b.health.snapshot(c, now)
	if seen.calls >= c.Volume && float64(seen.errorPercent()) >= c.ErrorPercent {
		b.open = true
		b.lastTrial = now
	}
	return seen, b.open
}

// allow reports whether a call may go ahead, if only as a trial.
func (b *breaker) allow(c *BreakerConfig, now time.Duration) bool {
	switch {
	case c.Mode != Auto:
		return c.Mode != ForcedOpen
	case !b.open:
		return true
	case (now - b.lastTrial).Round(time.Millisecond) > c.Sleep:
		b.lastTrial = now
		return true
	default:
		return false
	}
}

// record counts a call that has completed, and reports whether it closed the breaker.
func (b *breaker) record(c *BreakerConfig, now time.Duration, outcome watch.Outcome) (closed bool) {
	if outcome == watch.BadRequest || outcome == watch.ShortCircuited {
		return false
	}
	if outcome == watch.Success && b.open && c.Mode != Disabled {
		*b = breaker{health: health{epoch: now}}
		closed = true
	}
	b.health.count(c, now, outcome != watch.Success)
	return closed
}

func (b *breaker) state(c *BreakerConfig) watch.BreakerState {
	switch {
	case c.Mode == ForcedOpen:
		return watch.BreakerForcedOpen
	case c.Mode == ForcedClosed:
		return watch.BreakerForcedClosed
	case c.Mode == Disabled:
		return watch.BreakerDisabled
	case b.open:
		return watch.BreakerOpen
	default:
		return watch.BreakerClosed
	}
}
