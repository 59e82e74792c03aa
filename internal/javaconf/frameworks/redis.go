package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var (
	redis            = redisTable("spring.data.redis", "RedisProperties of Boot 3.3.5")
	redisBeforeBoot3 = redisTable("spring.redis", "RedisProperties of Boot 2.7")
)

// redisDrivers has the default timeouts of Lettuce 6.3 and Jedis 5.0, in the order in which Boot prefers the drivers.
var redisDrivers = []redisDriver{
	{name: "lettuce", library: build.Lettuce, connect: 10_000, read: 60_000},
	{name: "jedis", library: build.Jedis, connect: 2000, read: 2000, alwaysPools: true},
}

type redisDriver struct {
	name          string
	library       build.Library
	connect, read float64
	// alwaysPools is false if most commands share one connection, and only those that block take one from the pool.
	alwaysPools bool
}

// redisInCode are the classes with which code makes its own connections, and may take Boot's keys for them.
var redisInCode = strings.Fields(`LettuceConnectionFactory JedisConnectionFactory RedisProperties DataRedisProperties
	LettuceClientConfigurationBuilderCustomizer`)

func redisTable(block, source string) *table {
	t := &table{
		source:  source,
		subject: javaconf.Subject{Kind: "redis"},
		blocks:  []string{block},
		keys: []key{
			{"read_timeout", "timeout", duration, ""},
			{"connect", "connect-timeout", duration, ""},
			{"driver", "client-type", text, ""},
		},
		structuralFields: []string{"driver"},
		firstBoot:        map[string]string{"connect-timeout": "2.4", "client-type": "2.4"},
		otherKeys:        []string{"pool", "enabled", "max-active", "max-wait"}, // Boot 1's, and other libraries'
	}
	for _, driver := range redisDrivers {
		pool := driver.name + ".pool."
		t.keys = append(t.keys,
			key{driver.name + "_max", pool + "max-active", count, "8"},
			key{driver.name + "_wait", pool + "max-wait", duration, unbounded},
			key{driver.name + "_pooled", pool + "enabled", flag, "true"})
		t.structuralFields = append(t.structuralFields, driver.name+"_pooled")
		t.firstBoot[pool+"enabled"] = "2.6"
		t.otherKeys = append(t.otherKeys, pool+"max-idle", pool+"min-idle")
	}
	return t
}

func readRedis(cfg *config, _ clients) parts {
	live, dead := redis, redisBeforeBoot3
	if cfg.build.Boot.Before(3, 0) || !cfg.build.Boot.Known() && !cfg.keys.uses(redis) {
		live, dead = dead, live
	}
	if cfg.build.Boot.Known() && !cfg.code.Mentions(redisInCode...) {
		useLiveKey := func(m match) string { return "Use " + live.blocks[0] + "." + m.intendedKey }
		reportKeysOfOtherRelease(cfg, cfg.keys.matchesOf(dead), useLiveKey)
	}
	v := cfg.bind(live, defaultName)
	hasOwnFactory := cfg.code.Mentions("LettuceConnectionFactory", "JedisConnectionFactory")
	if cfg.build.Has(build.Redisson) == build.Yes && !hasOwnFactory {
		return readRedisson(cfg, v)
	}
	driver, isSure := chooseRedisDriver(cfg, v)
	isWritten := slices.ContainsFunc(live.keys, func(k key) bool { return v[k.field].IsWritten() })
	if driver == nil || !isWritten && (!isSure || !cfg.keys.uses(live, dead)) {
		return parts{}
	}
	c := &javaconf.Client{
		Part:     javaconf.Part{Subject: live.subject, Name: "redis"},
		Connect:  v["connect"],
		Read:     v["read_timeout"],
		Database: true,
	}
	if !c.Connect.IsWritten() {
		c.Connect = withDefault(c.Connect, driver.connect)
	}
	if !c.Read.IsWritten() {
		c.Read = withDefault(c.Read, driver.read)
	}
	if cfg.code.Mentions(redisInCode...) {
		c.Connect.Known = c.Connect.Known && c.Connect.IsWritten()
		c.Read.Known = c.Read.Known && c.Read.IsWritten()
	}
	cfg.report.show(c.Subject, "connect_ms", c.Connect)
	cfg.report.show(c.Subject, "read_ms", c.Read)
	readRedisPool(cfg, c, driver, v)
	return parts{databases: []*javaconf.Client{c}}
}

// chooseRedisDriver returns the driver that the files or the build choose, or nil if the build has none. Where
// neither tells, the keys of the pools do.
func chooseRedisDriver(cfg *config, v values) (chosen *redisDriver, isSure bool) {
	var likely, possible *redisDriver
	for i := range redisDrivers {
		driver := &redisDrivers[i]
		has := cfg.build.Has(driver.library)
		switch {
		case v["driver"].IsWritten() && !sameAs(driver.name)(v["driver"].Word) || has == build.No:
		case v["driver"].IsWritten() || has == build.Yes:
			return driver, true
		case v[driver.name+"_max"].IsWritten() || v[driver.name+"_wait"].IsWritten():
			likely = cmp.Or(likely, driver)
		default:
			possible = cmp.Or(possible, driver)
		}
	}
	return cmp.Or(likely, possible), false
}

// readRedisPool reports the pool of the driver in use, and the keys of the other driver's pool.
func readRedisPool(cfg *config, c *javaconf.Client, driver *redisDriver, v values) {
	size := negativeIsUnbounded(v[driver.name+"_max"])
	wait := negativeIsUnbounded(v[driver.name+"_wait"])
	hasPools := cfg.build.Has(build.CommonsPool)
	isPooled := !v[driver.name+"_pooled"].Off() && hasPools != build.No
	mayBeRead := cfg.code.Mentions(redisInCode...)
	cfg.checkEffectUnlessCodeReads(isPooled || mayBeRead, advice{
		severity: javaconf.Warning,
		clause:   "without a pool, which needs commons-pool2 on the classpath, and must not be switched off",
		fix:      "Turn the pool on, or remove the key.",
	}, size, wait)
	for _, other := range redisDrivers {
		if other.name != driver.name && cfg.build.Has(driver.library) == build.Yes {
			cfg.checkEffectUnlessCodeReads(mayBeRead, advice{
				severity: javaconf.Warning,
				clause:   "while the driver is " + driver.name,
				fix:      "Put the key under " + driver.name + ".pool, or remove the key.",
			}, v[other.name+"_max"], v[other.name+"_wait"])
		}
	}
	isLikelyPooled := size.IsWritten() || wait.IsWritten() || hasPools == build.Yes && cfg.build.Boot.AtLeast(2, 6)
	if !isPooled || !isLikelyPooled {
		return
	}
	cfg.report.show(c.Subject, "connections", size)
	cfg.report.show(c.Subject, "acquire_ms", wait)
	if driver.alwaysPools {
		c.Connections = size
		c.Acquire = wait
	} else {
		cfg.report.assume("Lettuce takes a connection from its pool only for a transaction or a command that blocks.")
	}
}
