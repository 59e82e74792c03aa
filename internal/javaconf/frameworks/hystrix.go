package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var (
	hystrixCommand = &table{
		source:       "HystrixCommandProperties of Hystrix 1.5.18",
		subject:      javaconf.Subject{Kind: "hystrix.command", Name: wildcard},
		blocks:       []string{"hystrix.command.*"},
		wrongBlocks:  []string{"feign.hystrix.command.*", "spring.hystrix.command.*", "hystrix.commands.*"},
		library:      needs("Hystrix", build.Hystrix),
		netflixOnly:  true,
		exactKeys:    true,
		skipsInvalid: true,
		complete:     true,
		keys: []key{
			{"timeout", "execution.isolation.thread.timeoutInMilliseconds", millis, "1000"},
			{"timeout_enabled", "execution.timeout.enabled", flag, "true"},
			{"isolation", "execution.isolation.strategy", oneOf("THREAD", "SEMAPHORE"), "THREAD"},
			{"interrupt", "execution.isolation.thread.interruptOnTimeout", flag, "true"},
			{"permits", "execution.isolation.semaphore.maxConcurrentRequests", count, "10"},
			{"fallback_permits", "fallback.isolation.semaphore.maxConcurrentRequests", count, "10"},
			{"breaker", "circuitBreaker.enabled", flag, "true"},
			{"breaker.volume", "circuitBreaker.requestVolumeThreshold", count, "20"},
			{"breaker.errors", "circuitBreaker.errorThresholdPercentage", count, "50"},
			{"breaker.sleep", "circuitBreaker.sleepWindowInMilliseconds", millis, "5000"},
			{"breaker.window", "metrics.rollingStats.timeInMilliseconds", millis, "10000"},
			{"pool_key", "threadPoolKeyOverride", text, ""},
		},
		structuralFields: []string{"timeout_enabled", "isolation", "breaker", "pool_key"},
		otherKeys: strings.Fields(`execution.isolation.thread.interruptOnFutureCancel
			execution.isolation.thread.interruptOnCancel fallback.enabled circuitBreaker.forceOpen
			circuitBreaker.forceClosed metrics.rollingStats.numBuckets metrics.rollingPercentile
			metrics.healthSnapshot.intervalInMilliseconds requestCache.enabled requestLog.enabled`),
	}
	hystrixPool = &table{
		source:       "HystrixThreadPoolProperties and HystrixThreadPool of Hystrix 1.5.18",
		subject:      javaconf.Subject{Kind: "hystrix.pool", Name: wildcard},
		blocks:       []string{"hystrix.threadpool.*"},
		wrongBlocks:  []string{"feign.hystrix.threadpool.*", "spring.hystrix.threadpool.*"},
		library:      needs("Hystrix", build.Hystrix),
		netflixOnly:  true,
		exactKeys:    true,
		skipsInvalid: true,
		complete:     true,
		keys: []key{
			{"core", "coreSize", count, "10"},
			{"max", "maximumSize", count, "10"},
			{"may_grow", "allowMaximumSizeToDivergeFromCoreSize", flag, "false"},
			{"queue", "maxQueueSize", count, "-1"},
			{"threshold", "queueSizeRejectionThreshold", count, "5"},
			{"keep_alive", "keepAliveTimeMinutes", minutes, "1"},
		},
		structuralFields: []string{"may_grow"},
		otherKeys:        []string{"metrics.rollingStats.timeInMilliseconds", "metrics.rollingStats.numBuckets"},
		commonMistakes: map[string]string{
			"maxSize":         "maximumSize",
			"maximumPoolSize": "maximumSize",
			"corePoolSize":    "coreSize",
			"queueSize":       "maxQueueSize",
		},
	}
)

func readHystrix(cfg *config, clients clients) parts {
	feignMakesCommands := cfg.keys.uses(feignHystrix) && cfg.bind(feignHystrix, defaultName)["enabled"].On()
	switch {
	case clients.onlyZuul && cfg.code.commands == nil: // readZuul reads its commands
		return parts{}
	case cfg.code.commands != nil && !feignMakesCommands:
		pools := hystrixPools{}
		annotated := readAnnotatedCommands(cfg, clients, pools)
		return parts{chains: append(annotated, readUnannotatedBlocks(cfg, pools)...)}
	case !cfg.keys.uses(hystrixCommand, hystrixPool) && !feignMakesCommands:
		return parts{}
	}
	if !feignMakesCommands && !mayWrapClients(cfg) {
		clients.named, clients.unnamed = nil, nil
	}
	if !feignMakesCommands && clients.unnamed != nil {
		cfg.report.assume("feign.hystrix.enabled is not true, so commands of your own wrap the clients.")
	}
	var commands []command
	for _, name := range defaultFirst(commandNames(cfg, clients, feignMakesCommands)) {
		if !cfg.code.hasCommand(name) {
			commands = append(commands, readCommand(cfg, name))
		}
	}
	usesThreads := slices.ContainsFunc(commands, func(c command) bool { return !c.Command.OnCaller.On() })
	var pools []*javaconf.Pool
	for _, name := range defaultFirst(cfg.keys.blockNames(hystrixPool)) {
		pools = append(pools, readHystrixPool(cfg, name, usesThreads))
	}
	var feignPools []*javaconf.Pool
	if feignMakesCommands {
		feignPools = poolsForFeignClients(pools, clients, cfg.generation)
	}
	chains := hystrixChains(cfg.report, commands, pools, feignPools, clients)
	return parts{chains: append(chains, readAnnotatedCommands(cfg, clients, poolsByName(pools))...)}
}

// A command is a Hystrix command's guard, with the facts that decide its chain.
type command struct {
	*javaconf.Guard
	// poolKey is the command's threadPoolKeyOverride, or "".
	poolKey string
	// hasOwnValues is true if some key of the command's own block is in force.
	hasOwnValues bool
}

func readCommand(cfg *config, name string) command {
	v := cfg.bind(hystrixCommand, name)
	forgetTimeoutThatCodeMaySet(cfg, name, v)
	return newCommand(cfg, name, v)
}

func newCommand(cfg *config, name string, v values) command {
	onCaller := javaconf.Derive(0, v["isolation"])
	if v["isolation"].Word == "semaphore" {
		onCaller.N = 1
	}
	g := &javaconf.Guard{
		Part:    hystrixCommand.partOf(name),
		Timeout: v["timeout"],
		Command: &javaconf.Command{
			OnCaller:      onCaller,
			Interrupt:     v["interrupt"],
			BreakerOn:     v["breaker"],
			BreakerVolume: v["breaker.volume"],
			BreakerErrors: v["breaker.errors"],
			BreakerSleep:  v["breaker.sleep"],
			BreakerWindow: v["breaker.window"],
		},
	}
	timeoutEnabled := v["timeout_enabled"]
	if timeoutEnabled.Off() {
		g.Timeout.N = javaconf.Unbounded
		g.Timeout.Known = true
		g.Timeout.Provenance = javaconf.Written
		g.Timeout.At = timeoutEnabled.At
	}
	if onCaller.On() {
		g.Permits = v["permits"]
	}
	cfg.report.checkEffect(!timeoutEnabled.Off(), advice{
		severity: javaconf.Warning,
		clause:   "while execution.timeout.enabled is false",
		fix:      "Turn the timeout on, or remove the key.",
	}, v["timeout"])
	cfg.report.checkEffect(onCaller.On(), advice{
		severity: javaconf.Info,
		clause:   "under thread isolation, where the pool is the limit",
		fix:      "Set coreSize instead.",
	}, v["permits"])
	showCommand(cfg.report, g, v)

	c := command{Guard: g, poolKey: v["pool_key"].Word}
	for _, value := range v {
		c.hasOwnValues = c.hasOwnValues || value.Owner == g.Subject
	}
	return c
}

func showCommand(report *report, g *javaconf.Guard, v values) {
	report.show(g.Subject, "isolation", v["isolation"])
	report.show(g.Subject, "timeout_ms", g.Timeout)
	if g.Command.OnCaller.On() {
		report.show(g.Subject, "permits", g.Permits)
	}
	report.showIfWritten(g.Subject, "interrupt", v["interrupt"])
	report.showIfWritten(g.Subject, "fallback_permits", v["fallback_permits"])
	report.showIfWritten(g.Subject, "breaker_min_calls", v["breaker.volume"])
	report.showIfWritten(g.Subject, "breaker_failure_pct", v["breaker.errors"])
	report.showIfWritten(g.Subject, "breaker_open_ms", v["breaker.sleep"])
}

// readHystrixPool reads a pool. usesThreads is false if every command has semaphore isolation, and so needs no pool.
func readHystrixPool(cfg *config, name string, usesThreads bool) *javaconf.Pool {
	v := cfg.bind(hystrixPool, name)
	p := &javaconf.Pool{
		Part:          hystrixPool.partOf(name),
		Kind:          watch.HystrixKind,
		Core:          v["core"],
		Queue:         negativeIsZero(v["queue"]),
		Threshold:     v["threshold"],
		KeepAlive:     v["keep_alive"],
		ConfiguredMax: v["max"],
		EffectiveMax:  javaconf.Derive(v["core"].N, v["core"], v["may_grow"]),
		WhyBelowMax:   "allowMaximumSizeToDivergeFromCoreSize is off",
		HowToGrow: "Raise coreSize. " +
			"Or set that flag, and either drop the queue or put the threshold above maxQueueSize.",
	}
	p.EffectiveQueue = p.Queue
	if p.Queue.Exceeds(p.Threshold) || p.Queue.On() && !p.Threshold.Known {
		p.EffectiveQueue = javaconf.Derive(p.Threshold.N, p.Queue, p.Threshold)
	}
	if v["may_grow"].On() {
		applyMaximumSize(cfg.report, p)
	}
	cfg.report.checkEffect(!p.Queue.Off(), advice{
		severity: javaconf.Warning,
		clause:   "without a queue",
		fix:      "Set maxQueueSize above 0, or remove the threshold.",
	}, p.Threshold)
	cfg.report.checkEffect(usesThreads, advice{
		severity: javaconf.Warning,
		clause:   "under semaphore isolation",
		fix:      "Set execution.isolation.semaphore.maxConcurrentRequests instead.",
	}, p.Core, p.ConfiguredMax, p.Queue)
	cfg.report.showPool(p)
	return p
}

// applyMaximumSize works out how far a pool grows when it is allowed to. Only a full queue starts a worker beyond
// core, and Hystrix rejects at the threshold, which may keep the queue from ever filling.
func applyMaximumSize(report *report, p *javaconf.Pool) {
	p.Max = p.ConfiguredMax
	switch {
	case p.Core.Exceeds(p.Max) && p.Max.Owner == p.Subject:
		p.Max = report.adjust(p.Subject, p.Max, p.Core.N, advice{
			severity: javaconf.Warning,
			clause:   "which is below coreSize",
			fix:      "Raise maximumSize, or remove the key.",
		})
	case p.Core.Exceeds(p.Max): // an inherited maximum may suit the other pools
		p.Max = p.Max.AdjustedTo(p.Core.N)
	case !p.EffectiveQueue.Known:
		p.EffectiveMax = javaconf.Derive(0, p.EffectiveQueue) // unknown too
	case !p.Queue.On() || p.Threshold.Exceeds(p.Queue):
		p.EffectiveMax = p.Max
	default:
		p.WhyBelowMax = "the threshold rejects a call before the queue can overflow"
		p.HowToGrow = "Put queueSizeRejectionThreshold above maxQueueSize, or drop the queue."
	}
}
