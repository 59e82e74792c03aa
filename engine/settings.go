package engine

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Settings lists what [Engine.Set] can change in the pools and commands, under paths
// such as pools.orders.core and commands.stock.timeout.
func (e *Engine) Settings() []watch.Setting { return e.runtime().Settings() }

// Set makes all the changes, or none if one breaks a rule. A pool whose max equals its
// core keeps it so, unless max is among the changes.
func (e *Engine) Set(changes ...watch.Change) error { return e.runtime().Set(changes) }

// Draft has no knobs for the pools that other packages keep, and configure themselves.
func (x *executor) Draft() core.Draft {
	p := (*Pool)(x)
	p.mu.Lock()
	c := &draft{Config: *p.config}
	p.mu.Unlock()
	if c.Kind == Process || p.name() == watch.TimerPool {
		return core.Draft{}
	}
	c.follows = c.Core == c.Max && c.Kind != Tomcat
	most := core.IntKnob("max", &c.Max, "The most workers that the pool may have.")
	turn := most.Turn
	most.Default, most.Turn = c.follows, func(value string) error {
		c.follows = false
		return turn(value)
	}
	knobs := []core.Knob{most}
	if c.Kind != PerTask {
		knobs = []core.Knob{
			core.IntKnob("core", &c.Core, "Workers that the pool keeps."), most,
			core.IntKnob("queue", &c.Queue, "Tasks that may wait. 0 is a direct hand-off."),
			core.TimeKnob("keep_alive", &c.KeepAlive, "How long a worker beyond core stays idle."),
			core.FlagKnob("core_timeout", &c.CoreTimeout, "Whether keep_alive applies to core workers too."),
		}
	}
	if c.Kind == Hystrix {
		knobs = append(knobs, core.IntKnob("threshold", &c.Threshold, "The queue depth at which the pool rejects."))
	}
	knobs = append(knobs, core.WordKnob("when_full", &c.WhenFull, "abort|caller-runs|discard|discard-oldest|block",
		"What happens to a task that there is no room for."))
	return core.Draft{Entry: watch.PoolSection.Entry(p.name()), Knobs: knobs, Config: c, Apply: func() error { return p.Configure(c.settled()) }}
}

// A draft is a Config whose Max may follow its Core.
type draft struct {
	Config
	follows bool
}

func (d *draft) settled() Config {
	if d.follows {
		d.Max = max(d.Core, 1)
	}
	return d.Config
}

func (d *draft) Validate() error { return d.settled().Validate() }
