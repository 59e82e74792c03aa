package frameworks

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These follow TaskExecutionProperties and TaskSchedulingProperties of 3.3.5.
var (
	bootExecutor = &table{
		subject:     javaconf.Subject{Kind: "boot.executor", Name: "applicationTaskExecutor"},
		blocks:      []string{"spring.task.execution"},
		wrongBlocks: []string{"spring.task", "spring.task.executor"},
		complete:    true,
		keys: []key{
			{"core", "pool.core-size", count, "8"},
			{"max", "pool.max-size", count, unbounded},
			{"queue", "pool.queue-capacity", count, unbounded},
			{"keep_alive", "pool.keep-alive", duration, "60s"},
			{"core_timeout", "pool.allow-core-thread-timeout", flag, "true"},
			{"prefix", "thread-name-prefix", text, "task-"},
		},
		otherKeys: []string{"shutdown", "pool.shutdown", "simple", "mode", "propagate-context"},
		commonMistakes: map[string]string{
			"pool.core-pool-size": "pool.core-size",
			"pool.max-pool-size":  "pool.max-size",
			"pool.size":           "pool.core-size",
		},
	}
	bootScheduler = &table{
		subject:   javaconf.Subject{Kind: "boot.scheduler", Name: "taskScheduler"},
		blocks:    []string{"spring.task.scheduling"},
		complete:  true,
		keys:      []key{{"core", "pool.size", count, "1"}},
		otherKeys: []string{"thread-name-prefix", "shutdown", "simple"},
	}
	virtualThreads = &table{
		subject:          javaconf.AppSubject,
		blocks:           []string{"spring.threads.virtual"},
		keys:             []key{{"enabled", "enabled", flag, "false"}},
		structuralFields: []string{"enabled"},
	}
)

// readBoot reads the scheduler and the executor that Boot configures by itself.
func readBoot(cfg *config, _ clients) parts {
	if cfg.keys.uses(bootScheduler) {
		size := cfg.bind(bootScheduler, defaultName)["core"]
		if !replacedByVirtualThreads(cfg, size) {
			cfg.report.show(bootScheduler.subject, "core", size)
			cfg.report.show(bootScheduler.subject, "max", javaconf.Derive(size.N, size))
		}
	}
	if !cfg.keys.uses(bootExecutor) {
		return parts{}
	}
	cfg.report.assume("The application defines no Executor bean, which would switch Boot's own off.")
	v := cfg.bind(bootExecutor, defaultName)
	p := &javaconf.Pool{
		Part:        javaconf.Part{Subject: bootExecutor.subject, Name: bootExecutor.subject.Name},
		Kind:        watch.SpringKind,
		Core:        v["core"],
		Max:         v["max"],
		Queue:       v["queue"],
		KeepAlive:   v["keep_alive"],
		CoreTimeout: v["core_timeout"],
		Prefix:      v["prefix"],
		WhenFull:    knownWord("abort", javaconf.Default),
	}
	if replacedByVirtualThreads(cfg, p.Core, p.Max, p.Queue, p.KeepAlive, p.CoreTimeout) {
		p = threadPerTask(cfg.report, p.Part)
	} else {
		applyExecutorRules(cfg.report, p)
	}
	return parts{chains: []javaconf.Chain{{Pool: p}}}
}

// replacedByVirtualThreads reports whether virtual threads replace the pools that Boot configures. If they do, the
// given settings of such a pool are reported as having no effect.
func replacedByVirtualThreads(cfg *config, settings ...javaconf.Value) bool {
	enabled := cfg.generation == Boot3 && cfg.bind(virtualThreads, defaultName)["enabled"].On()
	cfg.report.checkEffect(!enabled, advice{
		severity: javaconf.Warning,
		clause:   "with virtual threads, which are not pooled",
		fix:      "Remove it, and put a limit on what the tasks call.",
	}, settings...)
	return enabled
}

// threadPerTask returns and reports the executor that stands in for a pool under virtual threads.
func threadPerTask(report *report, part javaconf.Part) *javaconf.Pool {
	p := &javaconf.Pool{
		Part:           part,
		Kind:           watch.PerTaskKind,
		EffectiveMax:   javaconf.Derive(javaconf.Unbounded),
		EffectiveQueue: javaconf.Derive(0),
	}
	report.show(p.Subject, "max", p.EffectiveMax)
	report.show(p.Subject, "queue", p.EffectiveQueue)
	return p
}
