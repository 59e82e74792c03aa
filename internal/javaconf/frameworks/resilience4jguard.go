package frameworks

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// readInstance returns an instance's chain, without a client.
func readInstance(cfg *config, in *instance) javaconf.Chain {
	g := &javaconf.Guard{
		Part:       timeLimiter.partOf(in.name),
		Interrupts: in.madeByFeign,
	}
	chain := javaconf.Chain{Guard: g}
	if v := bindInstance(cfg, timeLimiter, in); v != nil {
		g.Timeout = v["wait"]
		if in.madeByFeign {
			g.Timeout = feignTimeLimit(cfg, g.Timeout)
		}
		cfg.report.show(g.Subject, "timeout_ms", g.Timeout)
	}
	if v := bindInstance(cfg, poolBulkhead, in); v != nil {
		chain.Pool = readBulkheadPool(cfg, g.Part, v)
	}
	if v := bindInstance(cfg, bulkhead, in); v != nil {
		g.Permits = v["max"]
		g.MaxWait = v["max_wait"]
		cfg.report.show(g.Subject, "permits", g.Permits)
		cfg.report.show(g.Subject, "acquire_ms", g.MaxWait)
	}
	if v := bindInstance(cfg, retry, in); v != nil {
		readRetry(cfg.report, g, v)
	}
	if v := bindInstance(cfg, circuitBreaker, in); v != nil {
		g.Breaker = readBreaker(cfg.report, g.Subject, v)
	}
	if v := bindInstance(cfg, rateLimiter, in); v != nil {
		g.RateLimiter = &javaconf.RateLimiter{Permits: v["limit"], Period: v["period"], MaxWait: v["max_wait"]}
		cfg.report.show(g.Subject, "rate_limit", g.RateLimiter.Permits)
		cfg.report.show(g.Subject, "rate_period_ms", g.RateLimiter.Period)
		cfg.report.show(g.Subject, "rate_wait_ms", g.RateLimiter.MaxWait)
	}
	return chain
}

func readBulkheadPool(cfg *config, part javaconf.Part, v values) *javaconf.Pool {
	// orCPUs gives a size that is not written its default, which is the number of processors less some.
	orCPUs := func(size javaconf.Value, less int) javaconf.Value {
		if size.IsWritten() {
			return size
		}
		size = withDefault(size, float64(max(cfg.cpus-less, 1)))
		if cfg.cpus == 0 {
			size.Known = false
			cfg.report.assume("A bulkhead's default size is unknown without --cpus.")
		}
		return size
	}
	if queue := v["queue"]; queue.Known && queue.N == 0 && cfg.build.Resilience4j.Before(2, 0) {
		v["queue"] = cfg.report.adjust(part.Subject, queue, poolBulkhead.defaultOf("queue").N, advice{
			severity: javaconf.Warning,
			clause:   "which Resilience4j 1 passes over",
			fix:      "Give a capacity of 1 or more.",
		})
	}
	p := &javaconf.Pool{
		Part:      part,
		Kind:      watch.BulkheadKind,
		Core:      orCPUs(v["core"], 1),
		Max:       orCPUs(v["max"], 0),
		Queue:     v["queue"],
		KeepAlive: v["keep_alive"],
		Prefix:    knownWord("bulkhead-"+part.Name+"-", javaconf.Derived),
	}
	applyExecutorRules(cfg.report, p)
	return p
}

// readRetry follows configureRetryIntervalFunction, which heeds the other keys of the backoff only beside a
// waitDuration, and the longest pause and the jitter of a growing backoff only beside a multiplier.
func readRetry(report *report, g *javaconf.Guard, v values) {
	g.Attempts = v["retry"]
	g.Backoff = v["backoff"]
	grows := g.Backoff.IsWritten() && v["grows"].On()
	varies := g.Backoff.IsWritten() && v["varies"].On()
	hasMultiplier := v["multiplier"].IsWritten()
	report.show(g.Subject, "attempts", g.Attempts)
	report.show(g.Subject, "backoff_ms", g.Backoff)
	if grows {
		g.BackoffMultiplier = v["multiplier"]
		report.show(g.Subject, "backoff_multiplier", g.BackoffMultiplier)
	}
	if grows && hasMultiplier && (!varies || v["jitter"].IsWritten()) {
		g.MaxBackoff = v["max_backoff"]
		report.showIfWritten(g.Subject, "backoff_max_ms", g.MaxBackoff)
	}
	if varies {
		g.Jitter = v["jitter"]
		if grows && !hasMultiplier {
			g.Jitter = retry.defaultOf("jitter")
		}
		report.show(g.Subject, "backoff_jitter", g.Jitter)
	}
	if g.Timeout.Known {
		report.show(g.Subject, "budget_ms", g.Budget())
	}
}

func readBreaker(report *report, subject javaconf.Subject, v values) *javaconf.Breaker {
	b := &javaconf.Breaker{
		Window:       v["window"],
		TimeBased:    v["window_type"],
		MinCalls:     v["volume"],
		FailureRate:  v["errors"],
		SlowRate:     v["slow_share"],
		SlowCall:     v["slow"],
		OpenFor:      v["sleep"],
		Trials:       v["trials"],
		AutoHalfOpen: v["auto_half_open"],
		MaxHalfOpen:  v["max_half_open"],
	}
	if sameAs("TIME_BASED")(b.TimeBased.Word) {
		b.TimeBased.N = 1
	}
	if b.MinCalls.Exceeds(b.Window) && b.TimeBased.Off() {
		b.MinCalls = report.adjust(subject, b.MinCalls, b.Window.N, advice{
			severity: javaconf.Info,
			clause:   "which is more than the window holds",
			fix:      "Lower minimumNumberOfCalls, or raise slidingWindowSize.",
		})
	}
	report.show(subject, "breaker_window", b.Window)
	report.show(subject, "breaker_min_calls", b.MinCalls)
	report.show(subject, "breaker_failure_pct", b.FailureRate)
	report.show(subject, "breaker_open_ms", b.OpenFor)
	report.showIfWritten(subject, "breaker_slow_ms", b.SlowCall)
	report.showIfWritten(subject, "breaker_slow_pct", b.SlowRate)
	report.showIfWritten(subject, "breaker_trial_calls", b.Trials)
	return b
}
