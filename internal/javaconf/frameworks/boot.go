package frameworks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

var (
	bootExecutor = &table{
		source:      "TaskExecutionProperties of Boot 3.3.5",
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
			{"concurrency", "simple.concurrency-limit", count, unbounded},
			{"mode", "mode", text, "auto"},
		},
		firstBoot: map[string]string{"simple.concurrency-limit": "3.2", "mode": "3.5"},
		otherKeys: []string{"shutdown", "pool.shutdown", "simple", "propagate-context"},
		commonMistakes: map[string]string{
			"pool.core-pool-size": "pool.core-size",
			"pool.max-pool-size":  "pool.max-size",
			"pool.size":           "pool.core-size",
		},
	}
	bootScheduler = &table{
		source:    "TaskSchedulingProperties of Boot 3.3.5",
		subject:   javaconf.Subject{Kind: "boot.scheduler", Name: "taskScheduler"},
		blocks:    []string{"spring.task.scheduling"},
		complete:  true,
		keys:      []key{{"core", "pool.size", count, "1"}},
		firstBoot: map[string]string{"pool.size": "2.1"},
		otherKeys: []string{"thread-name-prefix", "shutdown", "simple"},
	}
	virtualThreads = &table{
		source:           "Threading of Boot 3.3.5",
		subject:          javaconf.AppSubject,
		blocks:           []string{"spring.threads.virtual"},
		keys:             []key{{"enabled", "enabled", flag, "false"}},
		structuralFields: []string{"enabled"},
		firstBoot:        map[string]string{"enabled": "3.2"},
	}
)

// executorTypes are the types of the beans that switch Boot's own executor off, and schedulerTypes its scheduler.
var (
	schedulerTypes = strings.Fields(`TaskScheduler ThreadPoolTaskScheduler ConcurrentTaskScheduler
		SimpleAsyncTaskScheduler ScheduledExecutorService ScheduledThreadPoolExecutor`)
	executorTypes = strings.Fields(`Executor ExecutorService ThreadPoolExecutor TaskExecutor AsyncTaskExecutor
		ThreadPoolTaskExecutor SimpleAsyncTaskExecutor ThreadPoolTaskScheduler ScheduledExecutorService
		ScheduledThreadPoolExecutor`)
)

// These are the classes through which code takes the keys of Boot's executor, or of its scheduler, for its own.
var (
	executorBuilders  = []string{"ThreadPoolTaskExecutorBuilder", "TaskExecutorBuilder", "TaskExecutionProperties"}
	schedulerBuilders = []string{"ThreadPoolTaskSchedulerBuilder", "TaskSchedulerBuilder", "TaskSchedulingProperties"}
)

// readBoot reads the scheduler and the executor that Boot configures by itself.
func readBoot(cfg *config, _ clients) parts {
	readBootScheduler(cfg)
	if cfg.build.Boot.Before(2, 1) { // which makes no executor
		fix := func(match) string { return "Set the pool up as a bean." }
		reportKeysOfOtherRelease(cfg, cfg.keys.matchesOf(bootExecutor), fix)
		return parts{}
	}
	isConfigured := cfg.keys.uses(bootExecutor)
	takesAsyncCalls := cfg.build.Boot.Known() && cfg.code.Mentions("EnableAsync") &&
		!cfg.code.Mentions("AsyncConfigurer", "AsyncConfigurerSupport")
	if !isConfigured && !takesAsyncCalls {
		return parts{}
	}
	v := bindBootExecutor(cfg)
	p := newExecutor(
		javaconf.Part{Subject: bootExecutor.subject, Name: bootExecutor.subject.Name},
		watch.SpringKind, v, knownWord("abort", javaconf.Default))
	p.Incidental = !isConfigured
	sizes := []javaconf.Value{p.Core, p.Max, p.Queue, p.KeepAlive, p.CoreTimeout}
	isForced := strings.EqualFold(v["mode"].Word, "force")
	switch {
	case !isForced && replacedByBean(cfg, executorTypes, executorBuilders, sizes...):
		return parts{}
	case replacedByVirtualThreads(cfg, sizes...):
		limit := v["concurrency"]
		limit.At = cmp.Or(limit.At, virtualThreadsAt(cfg))
		p = threadPerTask(cfg.report, p.Part, limit)
	default:
		applyExecutorRules(cfg.report, p)
	}
	if cfg.code.Files == 0 {
		cfg.report.assume("The application defines no Executor bean, which would switch Boot's own off.")
	}
	return parts{chains: []javaconf.Chain{{Pool: p}}}
}

// executorCustomizers are the classes through which code changes an executor after Boot has applied its keys.
var executorCustomizers = []string{"ThreadPoolTaskExecutorCustomizer", "TaskExecutorCustomizer"}

// bindBootExecutor returns the values of Boot's keys. A value that a customizer may replace is unknown.
func bindBootExecutor(cfg *config) values {
	v := cfg.bind(bootExecutor, defaultName)
	if cfg.code.Mentions(executorCustomizers...) {
		cfg.code.forgetWhatSettersMayChange(executorBean, v)
	}
	return v
}

func readBootScheduler(cfg *config) {
	hasJobs := cfg.build.Boot.Known() && cfg.code.Mentions("EnableScheduling", "Scheduled") &&
		!cfg.code.Mentions("SchedulingConfigurer")
	if !cfg.keys.uses(bootScheduler) && !hasJobs {
		return
	}
	size := cfg.bind(bootScheduler, defaultName)["core"]
	if replacedByBean(cfg, schedulerTypes, schedulerBuilders, size) || replacedByVirtualThreads(cfg, size) {
		return
	}
	cfg.report.show(bootScheduler.subject, "core", size)
	cfg.report.show(bootScheduler.subject, "max", javaconf.Derive(size.N, size))
	if jobs := len(cfg.code.annotations("Scheduled")); jobs > 0 {
		cfg.report.show(bootScheduler.subject, "jobs", javaconf.Derive(float64(jobs)))
	}
}

// replacedByBean reports whether the code has a bean of one of some types. If it has, the given settings of the pool
// that Boot would have made are reported as having no effect, unless the code reads them itself.
func replacedByBean(cfg *config, types, builders []string, settings ...javaconf.Value) bool {
	bean := cfg.code.bean(types...)
	if bean == nil {
		return false
	}
	cfg.checkEffectUnlessCodeReads(bean.Conditional || cfg.code.Mentions(builders...), advice{
		severity: javaconf.Warning,
		clause:   fmt.Sprintf("beside the bean %s, at %v, which switches Boot's own pool off", bean.Name, bean.At),
		fix:      "Set the value on the bean, or make the bean with Boot's builder.",
	}, settings...)
	return true
}

// replacedByVirtualThreads reports whether virtual threads replace the pools that Boot configures. If they do, the
// given settings of such a pool are reported as having no effect.
func replacedByVirtualThreads(cfg *config, settings ...javaconf.Value) bool {
	enabled := cfg.generation == Boot3 && cfg.bind(virtualThreads, defaultName)["enabled"].On()
	cfg.report.checkEffect(!enabled, advice{
		severity: javaconf.Warning,
		clause:   "with virtual threads, which are not pooled",
		fix:      "Remove the key, and put a limit on what the tasks call.",
	}, settings...)
	return enabled
}

// virtualThreadsAt returns the line that turns virtual threads on.
func virtualThreadsAt(cfg *config) javaconf.Place {
	return cfg.bind(virtualThreads, defaultName)["enabled"].At
}
