package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These follow HystrixCommandProperties, HystrixThreadPoolProperties and HystrixThreadPool of 1.5.18.
var (
	hystrixCommand = &table{
		subject: "hystrix.command/*", blocks: []string{"hystrix.command.*"}, removed: true, exact: true, lenient: true, closed: true,
		misplaced: []string{"feign.hystrix.command.*", "spring.hystrix.command.*", "hystrix.commands.*"},
		keys: []key{
			{"timeout", "execution.isolation.thread.timeoutInMilliseconds", millis, "1000"},
			{"timed", "execution.timeout.enabled", flag, "true"},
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
		others: strings.Fields(`execution.isolation.thread.interruptOnFutureCancel execution.isolation.thread.interruptOnCancel
			fallback.enabled circuitBreaker.forceOpen circuitBreaker.forceClosed metrics.rollingStats.numBuckets
			metrics.rollingPercentile metrics.healthSnapshot.intervalInMilliseconds requestCache.enabled requestLog.enabled`),
	}
	hystrixPool = &table{
		subject: "hystrix.pool/*", blocks: []string{"hystrix.threadpool.*"}, removed: true, exact: true, lenient: true, closed: true,
		misplaced: []string{"feign.hystrix.threadpool.*", "spring.hystrix.threadpool.*"},
		keys: []key{
			{"core", "coreSize", count, "10"},
			{"max", "maximumSize", count, "10"},
			{"grows", "allowMaximumSizeToDivergeFromCoreSize", flag, "false"},
			{"queue", "maxQueueSize", count, "-1"},
			{"threshold", "queueSizeRejectionThreshold", count, "5"},
			{"keep_alive", "keepAliveTimeMinutes", minutes, "1"},
		},
		others:   []string{"metrics.rollingStats.timeInMilliseconds", "metrics.rollingStats.numBuckets"},
		mistakes: map[string]string{"maxSize": "maximumSize", "maximumPoolSize": "maximumSize", "corePoolSize": "coreSize", "queueSize": "maxQueueSize"},
	}
)

func (r *reading) readHystrix(clients clients) {
	wraps := r.uses(feignHystrix) && r.bind(feignHystrix, defaultName)["enabled"].On()
	if !r.uses(hystrixCommand, hystrixPool) && !wraps {
		return
	}
	if !wraps && clients.any() {
		r.assume("feign.hystrix.enabled is not true, so commands of your own wrap the clients.")
	}
	var commands []command
	for _, name := range defaultFirst(r.renameCommands(clients, wraps)) {
		commands = append(commands, r.readCommand(name))
	}
	pooled := slices.ContainsFunc(commands, func(c command) bool { return !c.Command.OnCaller.On() })
	var pools []*javaconf.Pool
	for _, name := range defaultFirst(r.namesIn(hystrixPool)) {
		pools = append(pools, r.readHystrixPool(name, pooled))
	}
	r.chainHystrix(commands, pools, clients, wraps)
}

// A command is a guard, with what decides its place in a chain.
type command struct {
	*javaconf.Guard
	poolKey string
	// distinct is false if it has no key of its own in force, and so is as the default is.
	distinct bool
}

func (r *reading) readCommand(name string) command {
	v, subject := r.bind(hystrixCommand, name), hystrixCommand.subjectOf(name)
	onCaller := javaconf.Derive(0, v["isolation"])
	if v["isolation"].Word == "semaphore" {
		onCaller.N = 1
	}
	g := &javaconf.Guard{Part: javaconf.Part{Subject: subject, Name: name}, Timeout: v["timeout"], Command: &javaconf.Command{
		OnCaller: onCaller, Interrupt: v["interrupt"], BreakerOn: v["breaker"],
		BreakerVolume: v["breaker.volume"], BreakerErrors: v["breaker.errors"], BreakerSleep: v["breaker.sleep"],
		BreakerWindow: v["breaker.window"],
	}}
	untimed := v["timed"].Known && !v["timed"].On()
	if untimed {
		g.Timeout.N, g.Timeout.Known, g.Timeout.Source, g.Timeout.At = javaconf.Unbounded, true, javaconf.Written, v["timed"].At
	}
	r.needs(!untimed, javaconf.Warning, "while execution.timeout.enabled is false", "Turn the timeout on, or remove this.", v["timeout"])
	r.needs(onCaller.On(), javaconf.Info, "under thread isolation, where the pool is the limit", "Set coreSize instead.", v["permits"])
	if r.show(subject, row{"isolation", v["isolation"]}, row{"timeout_ms", g.Timeout}); onCaller.On() {
		g.Permits = v["permits"]
		r.show(subject, row{"permits", g.Permits})
	}
	r.showWritten(subject, row{"interrupt", v["interrupt"]}, row{"fallback_permits", v["fallback_permits"]}, row{"breaker_min_calls", v["breaker.volume"]},
		row{"breaker_failure_pct", v["breaker.errors"]}, row{"breaker_open_ms", v["breaker.sleep"]})
	c := command{Guard: g, poolKey: v["pool_key"].Word, distinct: name == defaultName}
	for _, value := range v {
		c.distinct = c.distinct || value.Owner == subject
	}
	return c
}

func (r *reading) readHystrixPool(name string, used bool) *javaconf.Pool {
	v := r.bind(hystrixPool, name)
	p := &javaconf.Pool{
		Part: javaconf.Part{Subject: hystrixPool.subjectOf(name), Name: name}, Kind: watch.HystrixKind,
		Core: v["core"], Wanted: v["max"], Queue: orNone(v["queue"]), Threshold: v["threshold"], KeepAlive: v["keep_alive"],
		Reach:   javaconf.Derive(v["core"].N, v["core"], v["grows"]),
		Stunted: "allowMaximumSizeToDivergeFromCoreSize is off", HowToGrow: "Raise coreSize. Or set that flag, and either drop the queue or put the threshold above maxQueueSize.",
	}
	if p.Depth = p.Queue; p.Queue.Exceeds(p.Threshold) || p.Queue.On() && !p.Threshold.Known {
		p.Depth = javaconf.Derive(p.Threshold.N, p.Queue, p.Threshold)
	}
	if v["grows"].On() {
		r.letGrow(p)
	}
	r.needs(p.Queue.On() || !p.Queue.Known, javaconf.Warning, "without a queue", "Set maxQueueSize above 0, or remove the threshold.", p.Threshold)
	r.needs(used, javaconf.Warning, "under semaphore isolation", "Set execution.isolation.semaphore.maxConcurrentRequests instead.", p.Core, p.Wanted, p.Queue)
	r.showPool(p)
	return p
}

// letGrow applies maximumSize. Hystrix rejects at the threshold, which may keep the queue
// from ever filling, and only a full queue starts a worker beyond core.
func (r *reading) letGrow(p *javaconf.Pool) {
	switch p.Max = p.Wanted; {
	case p.Core.Exceeds(p.Max) && p.Max.Owner == p.Subject:
		p.Max = r.adjusted(p.Subject, p.Max, p.Core.N, javaconf.Warning, "which is below coreSize", "Raise it, or remove it.")
	case p.Core.Exceeds(p.Max):
		p.Max = p.Max.Becomes(p.Core.N)
	case !p.Depth.Known:
		p.Reach = javaconf.Derive(0, p.Depth)
	case !p.Queue.On() || p.Threshold.Exceeds(p.Queue):
		p.Reach = p.Max
	default:
		p.Stunted, p.HowToGrow = "the threshold rejects a call before the queue can overflow", "Put queueSizeRejectionThreshold above maxQueueSize, or drop the queue."
	}
}
