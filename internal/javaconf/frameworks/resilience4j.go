package frameworks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// These follow the Common*ConfigurationProperties and *Config classes of 2.2.0.
var (
	timeLimiter = resilience4jModule("timelimiter", table{
		keys:      []key{{"wait", "timeoutDuration", duration, "1s"}},
		otherKeys: []string{"cancelRunningFuture"},
		complete:  true,
	})
	poolBulkhead = resilience4jModule("thread-pool-bulkhead", table{
		keys: []key{
			{"core", "coreThreadPoolSize", count, ""},
			{"max", "maxThreadPoolSize", count, ""},
			{"queue", "queueCapacity", count, "100"},
			{"keep_alive", "keepAliveDuration", duration, "20ms"},
		},
		otherKeys: []string{"writableStackTraceEnabled", "contextPropagators"},
		complete:  true,
	})
	bulkhead = resilience4jModule("bulkhead", table{
		keys: []key{
			{"max", "maxConcurrentCalls", count, "25"},
			{"max_wait", "maxWaitDuration", duration, "0"},
		},
		otherKeys: []string{"writableStackTraceEnabled"},
		complete:  true,
	})
	retry = resilience4jModule("retry", table{
		keys: []key{
			{"retry", "maxAttempts", count, "3"},
			{"backoff", "waitDuration", duration, "500ms"},
		},
		formerNames: map[string]string{"maxAttempts": "maxRetryAttempts"},
		renaming:    renaming{version: stack.resilience4jVersion, since: "1.6", until: "2.0"},
	})
	circuitBreaker = resilience4jModule("circuitbreaker", table{
		keys: []key{
			{"window", "slidingWindowSize", count, "100"},
			{"window_type", "slidingWindowType", text, "COUNT_BASED"},
			{"volume", "minimumNumberOfCalls", count, "100"},
			{"errors", "failureRateThreshold", percent, "50"},
			{"sleep", "waitDurationInOpenState", duration, "60s"},
			{"slow", "slowCallDurationThreshold", duration, "60s"},
			{"slow_share", "slowCallRateThreshold", percent, "100"},
			{"trials", "permittedNumberOfCallsInHalfOpenState", count, "10"},
		},
	})

	resilience4jModules = []*table{timeLimiter, poolBulkhead, bulkhead, retry, circuitBreaker}
)

// These are the indexes of a module's patterns in its table's blocks. Backends is an older word for instances.
const (
	instancesBlock = iota
	backendsBlock
	configsBlock
)

// resilience4jModule completes a module's table with the blocks and the keys that every module has.
func resilience4jModule(name string, t table) *table {
	prefix := "resilience4j." + name
	t.subject = javaconf.Subject{Kind: "r4j", Name: wildcard}
	t.library = needs("Resilience4j's starter for Boot", build.Resilience4j)
	t.blocks = []string{
		instancesBlock: prefix + ".instances.*",
		backendsBlock:  prefix + ".backends.*",
		configsBlock:   prefix + ".configs.*",
	}
	t.wrongBlocks = []string{prefix + ".instance.*", prefix + ".config.*", "spring." + prefix + ".instances.*"}
	t.keys = append(t.keys, key{"base", "baseConfig", text, ""})
	t.structuralFields = []string{"base"}
	t.otherKeys = append(t.otherKeys, "eventConsumerBufferSize")
	return &t
}

func instanceNames(keys *keyIndex, module *table) []string {
	return keys.blockNames(module, module.blocks[instancesBlock], module.blocks[backendsBlock])
}

func hasConfig(keys *keyIndex, module *table, name string) bool {
	return slices.Contains(keys.blockNames(module, module.blocks[configsBlock]), name)
}

// configBlock returns the prefix of a module's shared config of that name.
func configBlock(module *table, name string) string {
	return withName(module.blocks[configsBlock], name)
}

// An instance is one name under which the modules guard calls.
type instance struct {
	name string
	// implied is true if the files name no instance at all, so that this one shows what the default configs give.
	implied bool
}

func readResilience4j(cfg *config, clients clients) parts {
	if !cfg.keys.uses(resilience4jModules...) {
		return parts{}
	}
	cfg.report.assume("Resilience4j is used through annotations, in their default order, " +
		"around the Feign client of the same name.")
	var named []string
	for _, module := range resilience4jModules {
		named = append(named, instanceNames(cfg.keys, module)...)
		checkDefaultInstance(cfg, module)
	}
	implied := len(named) == 0
	names := defaultFirst(named)
	if !implied && !slices.Contains(named, defaultName) {
		names = names[1:]
	}
	var built parts
	for _, name := range names {
		chain := readInstance(cfg, instance{name: name, implied: implied})
		chain.Client = clients.forService(name)
		if clients.hasDefaultBlock {
			chain.Client = cmp.Or(chain.Client, clients.unnamed)
		}
		built.chains = append(built.chains, chain)
	}
	return built
}

// checkDefaultInstance reports the keys of instances.default, if there are other instances that it seems meant for.
func checkDefaultInstance(cfg *config, module *table) {
	if len(instanceNames(cfg.keys, module)) < 2 {
		return
	}
	for _, m := range cfg.keys.matchesOf(module) {
		if m.blockName == defaultName && m.pattern == module.blocks[instancesBlock] && cfg.keys.isRead(m) {
			cfg.report.add(ignoredKey(m,
				"instances.default is one more instance, and no default for the others",
				"Use "+configBlock(module, defaultName)+"."+m.intendedKey))
		}
	}
}

// bindInstance returns a module's values for an instance: from the instance's own block, then from its chain of
// baseConfigs, and then from the default config. It returns nil if the module does not guard the instance.
func bindInstance(cfg *config, module *table, in instance) values {
	isListed := slices.ContainsFunc(instanceNames(cfg.keys, module), sameAs(in.name))
	takesDefaults := in.implied && hasConfig(cfg.keys, module, defaultName)
	if !isListed && !takesDefaults {
		return nil
	}
	subject := module.subjectOf(in.name)
	blocks := []string{
		withName(module.blocks[instancesBlock], in.name),
		withName(module.blocks[backendsBlock], in.name),
	}
	if in.implied {
		blocks = []string{configBlock(module, defaultName)}
	}
	base := cfg.bindBlocks(module, subject, blocks)["base"]
	for base.Known && !slices.Contains(blocks, configBlock(module, base.Word)) {
		baseBlock := configBlock(module, base.Word)
		blocks = append(blocks, baseBlock)
		if !hasConfig(cfg.keys, module, base.Word) {
			cfg.report.add(javaconf.Finding{
				ID:       findings.MissingBaseConfig,
				Severity: javaconf.Error,
				Subject:  subject,
				At:       base.At,
				Data:     javaconf.Data{"name": base.Word},
				Why:      fmt.Sprintf("There is no %s. The application will not start.", baseBlock),
				Fix:      "Define it, or remove baseConfig.",
			})
		}
		base = cfg.bindBlocks(module, subject, []string{baseBlock})["base"]
	}
	return cfg.bindBlocks(module, subject, append(blocks, configBlock(module, defaultName)))
}

// readInstance returns an instance's chain, without a client.
func readInstance(cfg *config, in instance) javaconf.Chain {
	g := &javaconf.Guard{Part: javaconf.Part{Subject: timeLimiter.subjectOf(in.name), Name: in.name}}
	chain := javaconf.Chain{Guard: g}
	if v := bindInstance(cfg, timeLimiter, in); v != nil {
		g.Timeout = v["wait"]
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
		g.Attempts = v["retry"]
		g.Backoff = v["backoff"]
		showRetry(cfg.report, g)
	}
	if v := bindInstance(cfg, circuitBreaker, in); v != nil {
		showBreaker(cfg.report, g.Subject, v)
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
	p := &javaconf.Pool{
		Part:      part,
		Kind:      watch.JDKKind,
		Core:      orCPUs(v["core"], 1),
		Max:       orCPUs(v["max"], 0),
		Queue:     v["queue"],
		KeepAlive: v["keep_alive"],
		Prefix:    knownWord("bulkhead-"+part.Name+"-", javaconf.Derived),
	}
	applyExecutorRules(cfg.report, p)
	return p
}

func showRetry(report *report, g *javaconf.Guard) {
	report.show(g.Subject, "attempts", g.Attempts)
	report.show(g.Subject, "backoff_ms", g.Backoff)
	if g.Timeout.Known { // each attempt has the whole timeout
		budget := g.Attempts.N*g.Timeout.N + (g.Attempts.N-1)*g.Backoff.N
		report.show(g.Subject, "budget_ms", javaconf.Derive(budget, g.Attempts, g.Backoff))
	}
}

func showBreaker(report *report, subject javaconf.Subject, v values) {
	volume := v["volume"]
	if volume.Exceeds(v["window"]) && sameAs("COUNT_BASED")(v["window_type"].Word) {
		volume = report.adjust(subject, volume, v["window"].N, advice{
			severity: javaconf.Info,
			clause:   "which is more than the window holds",
			fix:      "Lower it, or widen the window.",
		})
	}
	report.show(subject, "breaker_window", v["window"])
	report.show(subject, "breaker_min_calls", volume)
	report.show(subject, "breaker_failure_pct", v["errors"])
	report.show(subject, "breaker_open_ms", v["sleep"])
	report.showIfWritten(subject, "breaker_slow_ms", v["slow"])
	report.showIfWritten(subject, "breaker_slow_pct", v["slow_share"])
	report.showIfWritten(subject, "breaker_trial_calls", v["trials"])
}
