package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var hikari = &table{
	source:      "HikariConfig of HikariCP 5.1.0",
	subject:     javaconf.Subject{Kind: "hikari"},
	blocks:      []string{"spring.datasource.hikari"},
	library:     needs("Hikari", build.Hikari),
	wrongBlocks: []string{"spring.datasource", "spring.hikari"},
	keys: []key{
		{"max", "maximum-pool-size", count, "10"},
		{"min_idle", "minimum-idle", count, ""},
		{"max_wait", "connection-timeout", millis, "30000"},
		{"idle_timeout", "idle-timeout", millis, "600000"},
		{"lifetime", "max-lifetime", millis, "1800000"},
	},
	commonMistakes: map[string]string{
		"max-pool-size":   "maximum-pool-size",
		"max-active":      "maximum-pool-size",
		"pool-size":       "maximum-pool-size",
		"min-idle":        "minimum-idle",
		"max-wait":        "connection-timeout",
		"connect-timeout": "connection-timeout",
	},
}

// Hikari refuses a shorter wait, and replaces a shorter lifetime, unless the time is 0. These are in milliseconds.
const (
	leastHikariWait     = 250
	leastHikariLifetime = 30_000
)

func readHikari(cfg *config, _ clients) parts {
	report := cfg.report
	for _, b := range cfg.env.Beans {
		if strings.HasPrefix(b.Class, "Hikari") {
			report.assume("The Hikari bean at %v is not checked: only spring.datasource.hikari is.", b.At)
		}
	}
	built := readDataSourcesInCode(cfg, hikari, newHikari, "HikariDataSource", "HikariConfig")
	built.databases = append(built.databases, readBoundHikariBeans(cfg)...)
	switch {
	case usesDynamicDataSource(cfg):
	case usesOtherPool(cfg.env):
		if !slices.ContainsFunc(otherPools, func(pool otherPool) bool { return pool.isInUse(cfg) }) {
			report.assume("The pool that spring.datasource.type names is not checked.")
		}
	case usesDruid(cfg.env, cfg.build) && cfg.code.bean(dataSourceTypes...) == nil:
		v := cfg.bind(hikari, defaultName)
		cfg.checkEffectUnlessCodeReads(false, advice{
			severity: javaconf.Warning,
			clause:   "while the DataSource is Druid's",
			fix:      "Set Druid's key, under spring.datasource.druid, or remove the key.",
		}, v["max"], v["max_wait"])
	case bootMakesDataSource(cfg, hikari, build.Hikari):
		report.assume("Boot makes the DataSource, so it reads spring.datasource.hikari.")
		part := javaconf.Part{Subject: hikari.subject, Name: "database"}
		built.databases = append(built.databases, newHikari(report, part, cfg.bind(hikari, defaultName)))
	}
	return built
}

// readBoundHikariBeans reads the beans that a builder of Boot's makes, and to which @ConfigurationProperties binds
// Hikari's size or its wait. That is how an application gets a second DataSource.
func readBoundHikariBeans(cfg *config) []*javaconf.Client {
	var pools []*javaconf.Client
	for _, b := range cfg.code.beans("DataSource", "HikariDataSource") {
		isBuilt := b.Object == nil || b.Object.Is("DataSourceBuilder")
		if !isBuilt || b.Prefix == "" || sameAs(hikari.blocks[0])(b.Prefix) {
			continue
		}
		part := hikari.partOf(b.Name)
		v := cfg.bindBlocks(hikari, part.Subject, []string{b.Prefix})
		if v["max"].IsWritten() || v["max_wait"].IsWritten() {
			pools = append(pools, newHikari(cfg.report, part, v))
		}
	}
	return pools
}

// newHikari returns and reports a pool.
func newHikari(report *report, part javaconf.Part, v values) *javaconf.Client {
	c := &javaconf.Client{
		Part:        part,
		Connections: v["max"],
		Acquire:     zeroIsUnbounded(v["max_wait"]),
		Database:    true,
	}
	if wait := v["max_wait"]; wait.Known && wait.N != 0 && wait.N < leastHikariWait {
		why := fmt.Sprintf("connection-timeout is %v ms, and the least is %d.", wait, leastHikariWait)
		report.add(javaconf.WillNotStart(c.Subject, wait.At, why, secondsToMillisFix(wait)))
	}
	if c.Connections.Known && c.Connections.N < 1 {
		const why = "maximum-pool-size must be 1 or more."
		report.add(javaconf.WillNotStart(c.Subject, c.Connections.At, why, "Raise maximum-pool-size."))
	}
	lifetime := hikariLifetime(report, c.Subject, v["lifetime"])
	minIdle := hikariMinIdle(report, c.Subject, v["min_idle"], c.Connections)
	isFixed := minIdle.Known && c.Connections.Known && minIdle.N == c.Connections.N
	defaultIdle := hikari.defaultOf("idle_timeout")
	asksForNothing := v["idle_timeout"].Off() || v["idle_timeout"].N == defaultIdle.N // as Hikari judges
	report.checkEffect(!isFixed || asksForNothing, advice{
		severity: javaconf.Warning,
		clause:   "in a pool of fixed size",
		fix:      "Set minimum-idle below maximum-pool-size, or remove the key.",
	}, v["idle_timeout"])

	report.show(c.Subject, "connections", c.Connections)
	report.show(c.Subject, "min_idle", minIdle)
	report.show(c.Subject, "acquire_ms", c.Acquire)
	report.show(c.Subject, "max_lifetime_ms", lifetime)
	return c
}

// hikariLifetime returns the max-lifetime in force.
func hikariLifetime(report *report, subject javaconf.Subject, lifetime javaconf.Value) javaconf.Value {
	if !lifetime.Above(0) || lifetime.N >= leastHikariLifetime {
		return zeroIsUnbounded(lifetime)
	}
	return report.adjust(subject, lifetime, hikari.defaultOf("lifetime").N, advice{
		severity: javaconf.Warning,
		clause:   "which is under 30 s",
		fix:      secondsToMillisFix(lifetime),
	})
}

// hikariMinIdle returns the minimum-idle in force, which is at most the pool's size.
func hikariMinIdle(report *report, subject javaconf.Subject, minIdle, size javaconf.Value) javaconf.Value {
	switch {
	case !minIdle.IsWritten():
		return javaconf.Derive(size.N, size)
	case minIdle.Exceeds(size):
		return report.adjust(subject, minIdle, size.N, advice{
			severity: javaconf.Warning,
			clause:   "which is above maximum-pool-size",
			fix:      "Raise maximum-pool-size, or lower minimum-idle.",
		})
	default:
		return minIdle
	}
}

// secondsToMillisFix is the advice for a time so short that it was probably meant in seconds.
func secondsToMillisFix(v javaconf.Value) string {
	return fmt.Sprintf("The key counts milliseconds: for %v seconds, write %.0f.", v, 1000*v.N)
}
