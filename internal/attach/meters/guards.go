package meters

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// describeGuards adds what Resilience4j's metrics say of the layers under one name. A layer that has no metric is taken
// not to exist.
func (e *entry) describeGuards(c *watch.Command) {
	c.Kind = watch.Resilience4jCommand
	c.Breaker = cmp.Or(c.Breaker, watch.NoBreaker)
	c.Health = watch.BreakerHealth{
		Calls:  e.gauge(windowSuccesses).Value + e.gauge(windowErrors).Value,
		Errors: e.gauge(windowErrors).Value,
		Slow:   e.gauge(windowSlowSuccesses).Value + e.gauge(windowSlowErrors).Value,
	}
	if _, given := e.values[ratePermits]; given { // which is negative while later periods are booked
		c.RateLimit.Available = watch.Known(e.gauge(ratePermits).Value)
		c.RateLimit.Waiting = e.gauge(rateWaiters).Value
	}
	c.Timeouts = e.counter(timeouts)
	if succeeded, failed := e.counter(retriedSuccesses), e.counter(retriedFailures); succeeded.Known || failed.Known {
		c.Retries = watch.Known(succeeded.Value + failed.Value)
	}
}

// linkBulkheads makes each bulkhead the pool of the guards that have its name, as annotations on one method usually do.
// pools has the name in the snapshot of each bulkhead, by the bulkhead's own name.
// A bulkhead with no other guard gets a command too.
func linkBulkheads(s *watch.Snapshot, pools map[string]string) {
	alone := maps.Clone(pools)
	for i := range s.Commands {
		if c := &s.Commands[i]; c.IsResilience4j() {
			c.Pool = pools[c.Name]
			delete(alone, c.Name)
		}
	}
	for name, pool := range alone {
		s.Commands = append(s.Commands, watch.Command{
			Name: name, Kind: watch.Resilience4jCommand, Pool: pool, Breaker: watch.NoBreaker,
		})
	}
	slices.SortStableFunc(s.Commands, func(a, b watch.Command) int { return cmp.Compare(a.Name, b.Name) })
}
