package hystrix

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// part is the face that a Command shows to the rest of the engine.
type part Command

func (c *part) Describe(s *core.SnapshotBuilder) {
	c.mu.Lock()
	defer c.mu.Unlock()
	view := watch.Command{
		Name: c.name, Pool: c.settings.Pool, Timeout: watch.Known(c.settings.Timeout),
		Breaker: c.breaker.state(&c.settings.Breaker), BreakerOpened: watch.Known(c.opened),
		Calls: watch.Known(c.calls), Fallbacks: watch.Known(c.fallbacks), Outcomes: watch.Known(c.outcomes),
	}
	if view.Pool == "" {
		view.Permits, view.Running = watch.Known(c.settings.Permits), watch.Known(c.onCallers.Len())
	}
	s.Commands = append(s.Commands, view)
}

// Cancel covers semaphore isolation. A pool cancels the calls that it holds.
func (c *part) Cancel(call int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for x := range c.onCallers.All() {
		if x.job.ID == call && x.job.Caller != nil {
			x.job.Caller.Interrupt()
			return true
		}
	}
	return false
}
