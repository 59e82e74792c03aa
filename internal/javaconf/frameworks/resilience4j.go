package frameworks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These follow the Common*ConfigurationProperties and *Config classes of 2.2.0.
var (
	timeLimiter = module("timelimiter", "cancelRunningFuture", key{"wait", "timeoutDuration", duration, "1s"})

	poolBulkhead = module("thread-pool-bulkhead", "writableStackTraceEnabled contextPropagators",
		key{"core", "coreThreadPoolSize", count, ""}, key{"max", "maxThreadPoolSize", count, ""},
		key{"queue", "queueCapacity", count, "100"}, key{"keep_alive", "keepAliveDuration", duration, "20ms"})

	bulkhead = module("bulkhead", "writableStackTraceEnabled",
		key{"max", "maxConcurrentCalls", count, "25"}, key{"max_wait", "maxWaitDuration", duration, "0"})

	retry = module("retry", "", key{"retry", "maxAttempts", count, "3"}, key{"backoff", "waitDuration", duration, "500ms"})

	circuitBreaker = module("circuitbreaker", "",
		key{"window", "slidingWindowSize", count, "100"}, key{"window_type", "slidingWindowType", text, "COUNT_BASED"},
		key{"volume", "minimumNumberOfCalls", count, "100"}, key{"errors", "failureRateThreshold", percent, "50"},
		key{"sleep", "waitDurationInOpenState", duration, "60s"}, key{"slow", "slowCallDurationThreshold", duration, "60s"},
		key{"slow_share", "slowCallRateThreshold", percent, "100"}, key{"trials", "permittedNumberOfCallsInHalfOpenState", count, "10"})

	modules = []*table{timeLimiter, poolBulkhead, bulkhead, retry, circuitBreaker}
)

// module returns the table of one. It is closed if its other keys are given.
func module(name, others string, keys ...key) *table {
	prefix := "resilience4j." + name
	return &table{
		subject: "r4j/*", blocks: []string{prefix + ".instances.*", prefix + ".backends.*", prefix + ".configs.*"},
		misplaced: []string{prefix + ".instance.*", prefix + ".config.*", "spring." + prefix + ".instances.*"},
		keys:      append(keys, key{"base", "baseConfig", text, ""}),
		others:    append(strings.Fields(others), "eventConsumerBufferSize"), closed: others != "",
	}
}

func (r *reading) instancesOf(t *table) []string { return r.namesIn(t, t.blocks[0], t.blocks[1]) }

func (r *reading) configsOf(t *table) []string { return r.namesIn(t, t.blocks[2]) }

func (r *reading) readResilience4j(clients clients) {
	if !r.uses(modules...) {
		return
	}
	r.assume("Resilience4j is used through annotations, in their default order, around the Feign client of the same name.")
	var names []string
	for _, t := range modules {
		names = append(names, r.instancesOf(t)...)
		r.checkDefaultInstance(t)
	}
	all := defaultFirst(names)
	if names != nil && !slices.Contains(names, defaultName) {
		all = all[1:]
	}
	for _, name := range all {
		client := clients.about(name)
		if clients.configured {
			client = cmp.Or(client, clients.fallback)
		}
		r.readInstance(name, client, names == nil)
	}
}

// checkDefaultInstance tells of instances.default beside others, which it seems to be for.
func (r *reading) checkDefaultInstance(t *table) {
	for _, c := range r.claims {
		if c.table == t && c.name == defaultName && c.pattern == t.blocks[0] && r.isRead(c) && len(r.instancesOf(t)) > 1 {
			r.ignored(c, "instances.default is one more instance, and no default for the others", "Use "+strings.Replace(t.blocks[2], "*", defaultName, 1)+"."+c.meant)
		}
	}
}

// bindInstance returns nil if a module does not name it. With no instance anywhere, it
// returns what the module's default config would give one.
func (r *reading) bindInstance(t *table, name string, unnamed bool) values {
	if !slices.ContainsFunc(r.instancesOf(t), sameAs(name)) && (!unnamed || !slices.Contains(r.configsOf(t), defaultName)) {
		return nil
	}
	block := func(pattern int, name string) string { return strings.Replace(t.blocks[pattern], "*", name, 1) }
	subject, blocks := t.subjectOf(name), []string{block(0, name), block(1, name)}
	if unnamed {
		blocks = []string{block(2, defaultName)}
	}
	for from := blocks; ; from = blocks[len(blocks)-1:] {
		base := r.bindBlocks(t, subject, from)["base"]
		if !base.Known || slices.Contains(blocks, block(2, base.Word)) {
			break
		}
		if blocks = append(blocks, block(2, base.Word)); !slices.Contains(r.configsOf(t), base.Word) {
			r.find(javaconf.Finding{
				ID: findings.MissingBaseConfig, Severity: javaconf.Error, Subject: subject, At: base.At, Data: javaconf.Data{"name": base.Word},
				Why: fmt.Sprintf("There is no %s. The application will not start.", block(2, base.Word)), Fix: "Define it, or remove baseConfig.",
			})
		}
	}
	return r.bindBlocks(t, subject, append(blocks, block(2, defaultName)))
}

func (r *reading) readInstance(name string, client *javaconf.Client, unnamed bool) {
	g := &javaconf.Guard{Part: javaconf.Part{Subject: timeLimiter.subjectOf(name), Name: name}}
	chain := javaconf.Chain{Guard: g, Client: client}
	if v := r.bindInstance(timeLimiter, name, unnamed); v != nil {
		g.Timeout = v["wait"]
		r.show(g.Subject, row{"timeout_ms", g.Timeout})
	}
	if v := r.bindInstance(poolBulkhead, name, unnamed); v != nil {
		chain.Pool = r.readBulkheadPool(g.Part, v)
	}
	if v := r.bindInstance(bulkhead, name, unnamed); v != nil {
		g.Permits, g.MaxWait = v["max"], v["max_wait"]
		r.show(g.Subject, row{"permits", g.Permits}, row{"acquire_ms", g.MaxWait})
	}
	if v := r.bindInstance(retry, name, unnamed); v != nil {
		g.Attempts, g.Backoff = v["retry"], v["backoff"]
		r.show(g.Subject, row{"attempts", g.Attempts}, row{"backoff_ms", g.Backoff})
		if g.Timeout.Known { // each attempt has the whole of it
			r.show(g.Subject, row{"budget_ms", javaconf.Derive(g.Attempts.N*g.Timeout.N+(g.Attempts.N-1)*g.Backoff.N, g.Attempts, g.Backoff)})
		}
	}
	if v := r.bindInstance(circuitBreaker, name, unnamed); v != nil {
		r.readBreaker(g.Subject, v)
	}
	r.Chains = append(r.Chains, chain)
}

func (r *reading) readBulkheadPool(part javaconf.Part, v values) *javaconf.Pool {
	orCPUs := func(size javaconf.Value, spared int) javaconf.Value {
		if size.IsWritten() {
			return size
		}
		if r.CPUs == 0 {
			r.assume("A bulkhead's default size is unknown without --cpus.")
		}
		size.N, size.Known, size.Source = float64(max(r.CPUs-spared, 1)), r.CPUs > 0, javaconf.Default
		return size
	}
	p := &javaconf.Pool{
		Part: part, Kind: watch.JDKKind, Core: orCPUs(v["core"], 1), Max: orCPUs(v["max"], 0), Queue: v["queue"], KeepAlive: v["keep_alive"],
		Prefix: word("bulkhead-"+part.Name+"-", javaconf.Derived),
	}
	r.settleExecutor(p)
	return p
}

func (r *reading) readBreaker(subject javaconf.Subject, v values) {
	volume := v["volume"]
	if volume.Exceeds(v["window"]) && sameAs("COUNT_BASED")(v["window_type"].Word) {
		volume = r.adjusted(subject, volume, v["window"].N, javaconf.Info, "which is more than the window holds", "Lower it, or widen the window.")
	}
	r.show(subject, row{"breaker_window", v["window"]}, row{"breaker_min_calls", volume}, row{"breaker_failure_pct", v["errors"]}, row{"breaker_open_ms", v["sleep"]})
	r.showWritten(subject, row{"breaker_slow_ms", v["slow"]}, row{"breaker_slow_pct", v["slow_share"]}, row{"breaker_trial_calls", v["trials"]})
}
