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

func (c *part) Draft() core.Draft {
	c.mu.Lock()
	defer c.mu.Unlock()
	config := c.settings.Config
	isolation := core.FlagKnob("interrupt", &config.Interrupt, "Whether the timeout interrupts the worker.")
	if config.Pool == "" {
		isolation = core.IntKnob("permits", &config.Permits, "How many calls may run at once.")
	}
	return core.Draft{
		Entry: watch.CommandSection.Entry(c.name),
		Knobs: []core.Knob{
			core.TimeKnob("timeout", &config.Timeout, "Counts from the call, so it includes the wait in the queue."), isolation,
			core.IntKnob("fallback_permits", &config.FallbackPermits, "How many fallbacks may run at once."),
			core.IntKnob("breaker.volume", &config.Breaker.Volume, "The fewest calls in the window that can open the breaker."),
			core.TimeKnob("breaker.sleep", &config.Breaker.Sleep, "The time between the trial calls of an open breaker."),
			core.WordKnob("breaker.mode", &config.Breaker.Mode, "auto|open|closed|disabled", "Overrules the breaker."),
		},
		Config: &config, Apply: func() error { return (*Command)(c).Configure(config) },
	}
}
