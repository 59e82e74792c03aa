package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
)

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
			{"grows", "enableExponentialBackoff", flag, "false"},
			{"multiplier", "exponentialBackoffMultiplier", fraction, "1.5"},
			{"max_backoff", "exponentialMaxWaitDuration", duration, unbounded},
			{"varies", "enableRandomizedWait", flag, "false"},
			{"jitter", "randomizedWaitFactor", fraction, "0.5"},
		},
		structuralFields: []string{"grows", "varies"},
		formerNames:      map[string]string{"maxAttempts": "maxRetryAttempts"},
		renaming:         renaming{version: stack.resilience4jVersion, since: "1.6", until: "2.0"},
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
			{"auto_half_open", "automaticTransitionFromOpenToHalfOpenEnabled", flag, "false"},
			{"max_half_open", "maxWaitDurationInHalfOpenState", duration, "0"},
		},
	})
	rateLimiter = resilience4jModule("ratelimiter", table{
		keys: []key{
			{"limit", "limitForPeriod", count, "50"},
			{"period", "limitRefreshPeriod", duration, "500ns"},
			{"max_wait", "timeoutDuration", duration, "5s"},
		},
	})

	resilience4jModules = []*table{timeLimiter, poolBulkhead, bulkhead, retry, circuitBreaker, rateLimiter}
)

// resilience4jModule completes a module's table with its blocks, and with the keys that every module has. The first
// block is that of the instances, and the last that of the shared configs. Backends is an older word for instances,
// which the two limiters do not know.
func resilience4jModule(name string, t table) *table {
	prefix := "resilience4j." + name
	t.source = "the Common*ConfigurationProperties and *Config classes of Resilience4j 2.2.0"
	t.subject = javaconf.Subject{Kind: "r4j", Name: wildcard}
	t.library = needs("Resilience4j's starter for Boot", build.Resilience4j)
	t.blocks = []string{prefix + ".instances.*", prefix + ".backends.*", prefix + ".configs.*"}
	t.wrongBlocks = []string{prefix + ".instance.*", prefix + ".config.*", "spring." + prefix + ".instances.*"}
	if strings.HasSuffix(name, "limiter") {
		t.wrongBlocks = append(t.wrongBlocks, t.blocks[1])
		t.blocks = slices.Delete(t.blocks, 1, 2)
	}
	if name == "ratelimiter" {
		t.blocks = slices.Insert(t.blocks, 1, prefix+".limiters.*")
	}
	t.keys = append(t.keys, key{"base", "baseConfig", text, ""})
	t.structuralFields = append(t.structuralFields, "base")
	t.otherKeys = append(t.otherKeys, "eventConsumerBufferSize")
	return &t
}

func instancePatterns(module *table) []string { return module.blocks[:len(module.blocks)-1] }

func configPattern(module *table) string { return module.blocks[len(module.blocks)-1] }

func instanceNames(keys *keyIndex, module *table) []string {
	return keys.blockNames(module, instancePatterns(module)...)
}

func hasConfig(keys *keyIndex, module *table, name string) bool {
	return keys.hasBlock(module, configPattern(module), name)
}

// configBlock returns the prefix of a module's shared config of that name.
func configBlock(module *table, name string) string { return withName(configPattern(module), name) }

func readResilience4j(cfg *config, clients clients) parts {
	for _, module := range resilience4jModules {
		checkDefaultInstance(cfg, module)
	}
	var built parts
	for _, in := range findInstances(cfg) {
		built.chains = append(built.chains, chainsTo(readInstance(cfg, in), in.clients(cfg, clients))...)
	}
	return built
}

// checkDefaultInstance reports the keys of instances.default, if there are other instances that it seems meant for.
func checkDefaultInstance(cfg *config, module *table) {
	isUsed := func(a *source.Annotation) bool {
		name, _ := cfg.code.text(a.Named("name"))
		return name == defaultName
	}
	if len(instanceNames(cfg.keys, module)) < 2 || slices.ContainsFunc(annotationsOf(cfg, module), isUsed) {
		return
	}
	for _, m := range cfg.keys.matchesOf(module) {
		if m.blockName == defaultName && m.pattern == module.blocks[0] && cfg.keys.isRead(m) {
			cfg.report.add(ignoredKey(m,
				"instances.default is one more instance, and no default for the others",
				"Use "+configBlock(module, defaultName)+"."+m.intendedKey))
		}
	}
}

// bindInstance returns a module's values for an instance: from the instance's own block, then from its chain of
// baseConfigs, and then, since Resilience4j 2, from the default config. It returns nil if the module does not guard
// the instance.
func bindInstance(cfg *config, module *table, in *instance) values {
	blocks, isGuarded := in.blocks[module]
	if !isGuarded {
		return nil
	}
	subject := module.subjectOf(in.name)
	base := cfg.bindBlocks(module, subject, blocks)["base"]
	for base.Known && !slices.Contains(blocks, configBlock(module, base.Word)) {
		baseBlock := configBlock(module, base.Word)
		blocks = append(blocks, baseBlock)
		if !hasConfig(cfg.keys, module, base.Word) {
			cfg.report.add(missingBaseConfig(subject, base, baseBlock))
		}
		base = cfg.bindBlocks(module, subject, []string{baseBlock})["base"]
	}
	if !cfg.build.Resilience4j.Before(2, 0) {
		blocks = append(blocks, configBlock(module, defaultName))
	}
	v := cfg.bindBlocks(module, subject, blocks)
	if cfg.code.Mentions(resilience4jInCode[module].configurers...) {
		v.forgetDefaults()
	}
	return v
}

func missingBaseConfig(subject javaconf.Subject, base javaconf.Value, block string) javaconf.Finding {
	return javaconf.Finding{
		ID:       findings.MissingBaseConfig,
		Severity: javaconf.Error,
		Subject:  subject,
		At:       base.At,
		Data:     javaconf.Data{"name": base.Word},
		Why:      fmt.Sprintf("There is no %s. The application will not start.", block),
		Fix:      "Define that config, or remove baseConfig.",
	}
}
