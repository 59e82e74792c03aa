package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// redisson has the keys of a section of Redisson's own YAML, such as singleServerConfig. Only that section has
// connectionPoolSize. The sections for several servers have masterConnectionPoolSize, with the same default.
var redisson = &table{
	source:  "BaseConfig, SingleServerConfig and RedissonAutoConfiguration of Redisson 3.27.2 and 4.7",
	subject: redis.subject,
	keys: []key{
		{"connect", "connectTimeout", millis, "10000"},
		{"read_timeout", "timeout", millis, "3000"},
		{"max", "connectionPoolSize", count, "64"},
		{"max_of_master", "masterConnectionPoolSize", count, "64"},
	},
}

// These keys of the starter's have the same names on every Boot.
const (
	redissonTextKey = "spring.redis.redisson.config"
	redissonFileKey = "spring.redis.redisson.file"
)

const (
	redissonClient     = "RedissonClient"
	redissonCustomizer = "RedissonAutoConfigurationCustomizer"
)

// readRedisson reads the client that Redisson's starter makes. fromBoot has the values of Boot's keys for Redis, which
// the starter takes unless it is given Redisson's own YAML.
func readRedisson(cfg *config, fromBoot values) parts {
	if bean := cfg.code.bean(redissonClient); bean != nil {
		cfg.report.assume("The bean at %v makes the connections to Redis. Its pool is not checked.", bean.At)
		return parts{}
	}
	own, setting := findRedissonYAML(cfg)
	if setting != nil && own == nil {
		cfg.report.assume("Redisson's settings, from %v, cannot be read, so its pool is not checked.", setting.At)
		return parts{}
	}
	v := bindRedisson(cfg, own)
	switch {
	case own != nil:
	case cfg.build.Boot.Before(2, 4): // which has only one timeout
		v.takeWritten(values{"connect": fromBoot["read_timeout"]})
	default:
		v.takeWritten(values{"connect": fromBoot["connect"], "read_timeout": fromBoot["read_timeout"]})
	}
	v.takeWritten(values{"max": v["max_of_master"]})
	if cfg.code.Mentions(redissonCustomizer) {
		v.forgetDefaults()
		cfg.code.forgetWhatSettersMayChange(redisson, v)
	}
	c := &javaconf.Client{
		Part:     javaconf.Part{Subject: redisson.subject, Name: "redis"},
		Connect:  v["connect"],
		Read:     v["read_timeout"],
		Database: true,
	}
	cfg.report.show(c.Subject, "connect_ms", c.Connect)
	cfg.report.show(c.Subject, "read_ms", c.Read)
	cfg.report.show(c.Subject, "connections", v["max"])
	return parts{databases: []*javaconf.Client{c}}
}

// findRedissonYAML returns Redisson's own YAML, and the property that holds or names it. The property is nil if there
// is none, and the file is nil too if it is not valid or not on the classpath.
func findRedissonYAML(cfg *config) (*spring.File, *spring.Property) {
	if found := cfg.env.Lookup(redissonTextKey, spring.Relaxed); found != nil {
		if f, err := spring.ParseEmbedded(found[0], "redisson.yml"); err == nil {
			return f, found[0]
		}
		return nil, found[0]
	}
	found := cfg.env.Lookup(redissonFileKey, spring.Relaxed)
	if found == nil {
		return nil, nil
	}
	name := strings.TrimPrefix(cfg.env.Text(redissonFileKey), "classpath:")
	if f, err := cfg.project.Read(cfg.project.OnClasspath(name)); err == nil {
		return f, found[0]
	}
	return nil, found[0]
}

// bindRedisson returns the values in Redisson's own YAML. A nil file has the defaults.
func bindRedisson(cfg *config, own *spring.File) values {
	written := map[string][]*spring.Property{}
	if own != nil {
		for _, p := range own.Properties() {
			if section, name, _ := strings.Cut(p.Key, "."); strings.HasSuffix(section, "Config") {
				written[name] = append(written[name], p)
			}
		}
	}
	v := values{}
	for _, k := range redisson.keys {
		value := cfg.valueOf(redisson, k, redisson.subject, written[k.name])
		value.Key = "Redisson's " + k.name
		v[k.field] = value
	}
	return v
}
