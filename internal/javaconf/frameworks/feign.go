package frameworks

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// These follow FeignClientProperties and FeignHttpClientProperties of 2.2.10 and 4.0.
var (
	feignClient = &table{
		subject:     javaconf.Subject{Kind: "feign", Name: wildcard},
		blocks:      []string{"feign.client.config.*"},
		library:     needs("OpenFeign", build.Feign),
		boot3Blocks: []string{"spring.cloud.openfeign.client.config.*"},
		wrongBlocks: []string{"feign.config.*", "spring.feign.client.config.*", "feign.client.default"},
		keys: []key{
			{"connect", "connectTimeout", millis, "10000"},
			{"read_timeout", "readTimeout", millis, "60000"},
			{"retryer", "retryer", text, ""},
		},
		otherKeys: strings.Fields(`loggerLevel errorDecoder requestInterceptors responseInterceptor
			defaultRequestHeaders url defaultQueryParameters decode404 dismiss404 decoder encoder contract
			exceptionPropagationPolicy capabilities queryMapEncoder metrics micrometer followRedirects`),
		commonMistakes: map[string]string{
			"connectionTimeout": "connectTimeout",
			"socketTimeout":     "readTimeout",
			"timeout":           "readTimeout",
		},
	}
	feignConnections = &table{
		subject:     javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:      []string{"feign.httpclient"},
		library:     needs("OpenFeign", build.Feign),
		boot3Blocks: []string{"spring.cloud.openfeign.httpclient"},
		keys: []key{
			{"max", "max-connections-per-route", count, "50"},
			{"total", "max-connections", count, "200"},
			{"enabled", "enabled", flag, "true"},
		},
		structuralFields: []string{"enabled"},
	}
	feignHystrix = &table{
		subject:          javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:           []string{"feign.hystrix"},
		netflixOnly:      true,
		keys:             []key{{"enabled", "enabled", flag, "false"}},
		structuralFields: []string{"enabled"},
	}
)

// firstFeignKeys returns, by the name of each client's block, the first key that Feign reads there.
func firstFeignKeys(keys *keyIndex) map[string]*spring.Property {
	first := map[string]*spring.Property{}
	for _, m := range keys.matchesOf(feignClient) {
		if first[m.blockName] == nil && keys.isRead(m) {
			first[m.blockName] = m.Property
		}
	}
	return first
}

// readFeign reads a client that has Feign's own timeouts. firstKey is the first key of the block that applies to the
// client, or nil if no block does.
func readFeign(cfg *config, name string, firstKey *spring.Property, zuul bool) *javaconf.Client {
	v := cfg.bind(feignClient, name)
	c := &javaconf.Client{
		Part:     javaconf.Part{Subject: feignClient.subjectOf(name), Name: name},
		Connect:  zeroIsUnbounded(v["connect"]),
		Read:     zeroIsUnbounded(v["read_timeout"]),
		Attempts: defaultNumber(1),
	}
	switch {
	case firstKey == nil && cfg.generation != Boot3:
		cfg.report.assume("With no Ribbon keys, Feign's clients have a fixed url and its own timeouts.")
	case firstKey != nil && cfg.keys.uses(ribbon):
		c.Attempts = javaconf.Derive(1)
		c.Read.At = cmp.Or(c.Read.At, firstKey.At)
		if !zuul { // Zuul still reads Ribbon's keys
			checkShadowedRibbonKeys(cfg, name, firstKey.At)
		}
	}
	if retryer := v["retryer"]; retryer.IsWritten() { // only the retryer's code knows how often it tries
		c.Attempts = javaconf.Value{Provenance: javaconf.Written, At: retryer.At}
	}
	cfg.report.showClient(c)

	pool := cfg.bind(feignConnections, defaultName)
	if cfg.keys.uses(feignConnections) && pool["enabled"].On() {
		cfg.report.assume("Feign calls through Apache HttpClient's pool of connections.")
		c.Connections = lesser(pool["max"], pool["total"])
		c.Acquire = defaultNumber(javaconf.Unbounded)
		cfg.report.showConnections(c, pool["total"])
	}
	return c
}
