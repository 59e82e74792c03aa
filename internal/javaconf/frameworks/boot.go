package frameworks

import (
	"cmp"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These follow TaskExecutionProperties and TaskSchedulingProperties of 3.3.5.
var (
	bootExecutor = &table{
		subject: "boot.executor/applicationTaskExecutor", blocks: []string{"spring.task.execution"}, closed: true,
		misplaced: []string{"spring.task", "spring.task.executor"},
		keys: []key{
			{"core", "pool.core-size", count, "8"},
			{"max", "pool.max-size", count, unbounded},
			{"queue", "pool.queue-capacity", count, unbounded},
			{"keep_alive", "pool.keep-alive", duration, "60s"},
			{"core_timeout", "pool.allow-core-thread-timeout", flag, "true"},
			{"prefix", "thread-name-prefix", text, "task-"},
		},
		others:   []string{"shutdown", "pool.shutdown", "simple", "mode"},
		mistakes: map[string]string{"pool.core-pool-size": "pool.core-size", "pool.max-pool-size": "pool.max-size", "pool.size": "pool.core-size"},
	}
	bootScheduler = &table{
		subject: "boot.scheduler/taskScheduler", blocks: []string{"spring.task.scheduling"}, closed: true,
		keys:   []key{{"core", "pool.size", count, "1"}},
		others: []string{"thread-name-prefix", "shutdown", "simple"},
	}
	virtualThreads = &table{
		subject: "app", blocks: []string{"spring.threads.virtual"},
		keys: []key{{"enabled", "enabled", flag, "false"}},
	}
)

// isVirtual reports whether virtual threads replace Boot's pools, and so whatever sets those.
func (r *reading) isVirtual(settings ...javaconf.Value) bool {
	on := r.Generation == Boot3 && r.bind(virtualThreads, defaultName)["enabled"].On()
	r.needs(!on, javaconf.Warning, "with virtual threads, which are not pooled", "Remove it, and put a limit on what the tasks call.", settings...)
	return on
}

// perTask is what stands in for a pool with virtual threads.
func (r *reading) perTask(part javaconf.Part) *javaconf.Pool {
	p := &javaconf.Pool{Part: part, Kind: watch.PerTaskKind, Reach: javaconf.Derive(javaconf.Unbounded), Depth: javaconf.Derive(0)}
	r.show(p.Subject, row{"max", p.Reach}, row{"queue", p.Depth})
	return p
}

func (r *reading) readBootExecutor() {
	if size := r.bind(bootScheduler, defaultName)["core"]; r.uses(bootScheduler) && !r.isVirtual(size) {
		r.show(bootScheduler.subjectOf(defaultName), row{"core", size}, row{"max", javaconf.Derive(size.N, size)})
	}
	if !r.uses(bootExecutor) {
		return
	}
	r.assume("The application defines no Executor bean, which would switch Boot's own off.")
	v := r.bind(bootExecutor, defaultName)
	p := &javaconf.Pool{
		Part: javaconf.Part{Subject: bootExecutor.subjectOf(defaultName), Name: "applicationTaskExecutor"}, Kind: watch.SpringKind,
		Core: v["core"], Max: v["max"], Queue: v["queue"], KeepAlive: v["keep_alive"], CoreTimeout: v["core_timeout"],
		Prefix: v["prefix"], WhenFull: word("abort", javaconf.Default),
	}
	if r.isVirtual(p.Core, p.Max, p.Queue, p.KeepAlive, p.CoreTimeout) {
		p = r.perTask(p.Part)
	} else {
		r.settleExecutor(p)
	}
	r.Chains = append(r.Chains, javaconf.Chain{Pool: p})
}

// settleExecutor works out what a ThreadPoolExecutor makes of its sizes.
func (r *reading) settleExecutor(p *javaconf.Pool) {
	p.Queue = orNone(p.Queue)
	p.Wanted, p.Reach, p.Depth = p.Max, p.Max, p.Queue
	if p.Queue.IsUnbounded() || !p.Queue.Known {
		if least := max(p.Core.N, 1); !p.Max.Known || p.Max.N != least {
			p.Reach = javaconf.Derive(least, p.Core, p.Queue)
		}
		p.Stunted, p.HowToGrow = "only a full queue starts more, and this one has no limit", fmt.Sprintf("Set %s, or raise %s.", p.Queue.Key, lastWord(p.Core.Key))
	}
	switch at := cmp.Or(p.Max.At, p.Core.At); {
	case p.Core.Exceeds(p.Max):
		r.find(javaconf.WillNotStart(p.Subject, at, fmt.Sprintf("The core size, %v, is above the maximum, %v.", p.Core, p.Max),
			fmt.Sprintf("Set %s to at least %v.", p.Max.Key, p.Core)))
	case p.Core.N < 0 || p.Max.Known && p.Max.N < 1:
		r.find(javaconf.WillNotStart(p.Subject, at, "A pool needs a core size of 0 or more, and a maximum of 1 or more.", "Raise it."))
	}
	r.showPool(p)
	if r.show(p.Subject, row{"prefix", p.Prefix}); p.WhenFull.Source != javaconf.Untold {
		r.show(p.Subject, row{"rejection", p.WhenFull})
	}
}
