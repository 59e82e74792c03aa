package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// gateway has the block of Gateway 4.3 and later first. Reactor Netty's default size depends on the processors.
var gateway = &table{
	source:  "HttpClientProperties and HttpClientFactory of Spring Cloud Gateway 4.1.5 and 4.3.0",
	subject: javaconf.Subject{Kind: "gateway"},
	blocks:  []string{"spring.cloud.gateway.server.webflux.httpclient", "spring.cloud.gateway.httpclient"},
	library: needs("Spring Cloud Gateway", build.Gateway),
	keys: []key{
		{"connect", "connect-timeout", millis, "30000"},
		{"read_timeout", "response-timeout", duration, unbounded},
		{"pool", "pool.type", text, "ELASTIC"},
		{"max", "pool.max-connections", count, ""},
		{"max_wait", "pool.acquire-timeout", millis, "45000"},
	},
	structuralFields: []string{"pool"},
	otherKeys:        []string{"proxy", "ssl", "websocket"},
	commonMistakes:   map[string]string{"read-timeout": "response-timeout", "connection-timeout": "connect-timeout"},
}

// gatewayBlocks returns the blocks that a build's Gateway reads, the preferred first. Gateway 4.3, which goes with
// Boot 3.5, has the new block, and reads the old block through the migrator that its starter brings.
func gatewayBlocks(b build.Build) []string {
	current, former := gateway.blocks[0], gateway.blocks[1]
	switch {
	case b.Boot.AtLeast(4, 0):
		return []string{current}
	case b.Cloud.AtLeast(2025, 0):
		return []string{current, former}
	case b.Boot.Before(3, 4), b.Boot.Known() && b.Cloud.Known():
		return []string{former}
	default:
		return []string{former, current}
	}
}

// isTimeoutOfRoute reports whether a property gives one route a response timeout, in place of the client's.
func isTimeoutOfRoute(p *spring.Property) bool {
	return strings.HasPrefix(p.Key, "spring.cloud.gateway.") && strings.HasSuffix(p.Key, ".metadata.response-timeout")
}

func readGateway(cfg *config, _ clients) parts {
	if cfg.presence(gateway) != build.Yes && !cfg.keys.uses(gateway) {
		return parts{}
	}
	blocks := gatewayBlocks(cfg.build)
	isRead := func(m match) bool { return slices.Contains(blocks, m.pattern) }
	unread := slices.DeleteFunc(slices.Clone(cfg.keys.matchesOf(gateway)), isRead)
	reportKeysOfOtherRelease(cfg, unread, func(m match) string { return "Use " + blocks[0] + "." + m.intendedKey })
	v := cfg.bindBlocks(gateway, gateway.subject, blocks)
	c := &javaconf.Client{
		Part:        javaconf.Part{Subject: gateway.subject, Name: "gateway"},
		Connect:     zeroIsUnbounded(v["connect"]),
		Read:        zeroIsUnbounded(v["read_timeout"]),
		Attempts:    defaultNumber(1),
		NonBlocking: true,
	}
	if !c.Read.IsWritten() && slices.ContainsFunc(cfg.env.Properties, isTimeoutOfRoute) {
		c.Read.Known = false
	}
	cfg.report.show(c.Subject, "connect_ms", c.Connect)
	cfg.report.show(c.Subject, "read_ms", c.Read)
	isFixed := strings.EqualFold(v["pool"].Word, "fixed")
	cfg.checkEffectUnlessCodeReads(isFixed || !v["pool"].Known, advice{
		severity: javaconf.Warning,
		clause:   "unless pool.type is fixed",
		fix:      "Set pool.type to fixed, or remove the key.",
	}, v["max"], v["max_wait"])
	if isFixed {
		c.Connections = v["max"]
		if !c.Connections.IsWritten() {
			const leastCPUs = 8
			c.Connections = withDefault(c.Connections, float64(2*max(cfg.cpus, leastCPUs)))
			c.Connections.Known = cfg.cpus > 0
		}
		c.Acquire = zeroIsUnbounded(v["max_wait"])
		cfg.report.show(c.Subject, "connections", c.Connections)
		cfg.report.show(c.Subject, "acquire_ms", c.Acquire)
	} else if v["pool"].Known {
		cfg.report.show(c.Subject, "connections", javaconf.Derive(javaconf.Unbounded))
	}
	return parts{chains: []javaconf.Chain{{Client: c}}}
}
