package frameworks

import (
	"cmp"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// newExecutor returns the pool that has the values of an executor's table.
func newExecutor(part javaconf.Part, kind watch.PoolKind, v values, whenFull javaconf.Value) *javaconf.Pool {
	return &javaconf.Pool{
		Part:        part,
		Kind:        kind,
		Core:        v["core"],
		Max:         v["max"],
		Queue:       v["queue"],
		KeepAlive:   v["keep_alive"],
		CoreTimeout: v["core_timeout"],
		Prefix:      v["prefix"],
		WhenFull:    whenFull,
	}
}

// applyExecutorRules works out what a ThreadPoolExecutor makes of a pool's sizes, and reports the pool.
func applyExecutorRules(report *report, p *javaconf.Pool) {
	p.Queue = negativeIsZero(p.Queue)
	p.EffectiveQueue = p.Queue
	p.ConfiguredMax = p.Max
	p.EffectiveMax = p.Max
	if p.Queue.IsUnbounded() || !p.Queue.Known {
		workers := max(p.Core.N, 1) // a pool with a core of 0 still starts one worker
		if !p.Max.Known || p.Max.N != workers {
			p.EffectiveMax = javaconf.Derive(workers, p.Core, p.Queue)
		}
		p.WhyBelowMax = "only a full queue starts more workers, and the queue has no limit"
		p.HowToGrow = fmt.Sprintf("Set %s, or raise %s.", p.Queue.Key, lastWord(p.Core.Key))
	}

	at := cmp.Or(p.Max.At, p.Core.At)
	switch {
	case p.Core.Exceeds(p.Max):
		report.add(javaconf.WillNotStart(p.Subject, at,
			fmt.Sprintf("The core size, %v, is above the maximum, %v.", p.Core, p.Max),
			fmt.Sprintf("Set %s to at least %v.", p.Max.Key, p.Core)))
	case p.Core.N < 0 || p.Max.Known && p.Max.N < 1:
		report.add(javaconf.WillNotStart(p.Subject, at,
			"A pool needs a core size of 0 or more, and a maximum of 1 or more.",
			"Raise the size that is too small."))
	}

	report.showPool(p)
	if p.Prefix.Applies() || p.Kind != watch.JDKKind {
		report.show(p.Subject, "prefix", p.Prefix)
	}
	if p.WhenFull.Applies() {
		report.show(p.Subject, "rejection", p.WhenFull)
	}
}

// threadPerTask returns and reports an executor that starts a thread for each task. If limit is 1 or more, a caller
// waits while that many tasks run.
func threadPerTask(report *report, part javaconf.Part, limit javaconf.Value) *javaconf.Pool {
	p := &javaconf.Pool{
		Part:           part,
		Kind:           watch.PerTaskKind,
		EffectiveMax:   javaconf.Derive(javaconf.Unbounded),
		EffectiveQueue: javaconf.Derive(0),
	}
	p.EffectiveMax.At = limit.At
	p.EffectiveQueue.At = limit.At
	if limit.IsWritten() {
		p.EffectiveMax = zeroIsUnbounded(limit)
	}
	report.show(p.Subject, "max", p.EffectiveMax)
	report.show(p.Subject, "queue", p.EffectiveQueue)
	return p
}
