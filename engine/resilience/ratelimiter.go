package resilience

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// A rateLimiter books attempts into fixed periods, which are counted from time 0. It reads no clock and takes no lock.
type rateLimiter struct {
	config RateLimit
	// booked counts the permits taken from period on. Those beyond the limit belong to later periods.
	period, booked int64

	waiting int
	refused watch.Refusals
}

// configure replaces the settings. The bookings stand, and count from the present period.
func (l *rateLimiter) configure(config RateLimit, now time.Duration) {
	if config == (RateLimit{}) {
		l.booked = 0
	} else {
		if l.exists() {
			l.moveOn(now)
		}
		l.period = int64(now / config.Period)
	}
	l.config = config
}

func (l *rateLimiter) exists() bool { return l.config.Limit > 0 }

// moveOn forgets the periods that are over, and with them their unused permits.
func (l *rateLimiter) moveOn(now time.Duration) {
	limit := int64(l.config.Limit)
	period := int64(now / l.config.Period)
	if passed := period - l.period; passed > l.booked/limit {
		l.booked = 0
	} else {
		l.booked -= passed * limit
	}
	l.period = period
}

// book takes a permit in the first period that has one left, and returns the wait for that period. If the wait would
// be longer than the timeout, book takes nothing, and returns the timeout.
func (l *rateLimiter) book(now time.Duration) (wait time.Duration, booked bool) {
	l.moveOn(now)
	c := l.config
	periodsAhead := time.Duration(l.booked / int64(c.Limit))
	if periodsAhead > clock.Forever/c.Period {
		return c.Timeout, false
	}
	wait = max(periodsAhead*c.Period-now%c.Period, 0)
	if wait > c.Timeout {
		return c.Timeout, false
	}
	l.booked++
	return wait, true
}

func (l *rateLimiter) describe(now time.Duration) watch.RateLimiter {
	if !l.exists() {
		return watch.RateLimiter{}
	}
	l.moveOn(now)
	return watch.RateLimiter{
		Limit: l.config.Limit, Period: l.config.Period,
		Available: watch.Known(max(l.config.Limit-int(l.booked), 0)),
		Waiting:   l.waiting, Refused: l.refused,
	}
}

// passRateLimit holds the thread of ctx until the attempt's period begins, or until the attempt is rejected.
func (a *attempt) passRateLimit(ctx context.Context) error {
	c := a.command
	c.mu.Lock()
	limiter := &c.limiter
	if !limiter.exists() {
		c.mu.Unlock()
		return nil
	}
	config := limiter.config
	wait, booked := limiter.book(c.rt.Clock().Instant())
	if booked && wait == 0 {
		c.mu.Unlock()
		return nil
	}
	limiter.waiting++
	c.mu.Unlock()

	rate := fmt.Sprintf("%d in %s", config.Limit, watch.Brief(config.Period))
	var err error
	if wait > 0 {
		a.job.Decided(watch.Stalled, func() string { return "waiting for the rate limit of " + rate })
		err = c.rt.Pause(ctx, wait, watch.Waiting, "the rate limit of "+c.name)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	limiter.waiting--
	if err != nil || booked {
		return err
	}
	limiter.refused.Add(c.rt.Clock().Instant())
	return fmt.Errorf("%w of %s", ErrRateLimited, rate)
}
