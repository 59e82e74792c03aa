package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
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

func readGateway(cfg *config, _ clients) parts {
	if cfg.presence(gateway) != build.Yes && !cfg.keys.uses(gateway) {
		return parts{}
	}
	blocks := []string{gateway.blocks[1], gateway.blocks[0]}
	if cfg.build.Cloud.AtLeast(2025, 0) {
		blocks = gateway.blocks
	}
	v := cfg.bindBlocks(gateway, gateway.subject, blocks)
	c := &javaconf.Client{
		Part:        javaconf.Part{Subject: gateway.subject, Name: "gateway"},
		Connect:     zeroIsUnbounded(v["connect"]),
		Read:        zeroIsUnbounded(v["read_timeout"]),
		Attempts:    defaultNumber(1),
		NonBlocking: true,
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
