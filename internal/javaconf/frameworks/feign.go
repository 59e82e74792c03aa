package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	feignClient = &table{
		source:      "FeignClientProperties of OpenFeign 2.2.10, 3.1.9 and 4.1.3",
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
		source:      "FeignHttpClientProperties of OpenFeign 2.2.10, 3.1.9 and 4.1.3",
		subject:     javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:      []string{"feign.httpclient"},
		library:     needs("OpenFeign", build.Feign),
		boot3Blocks: []string{"spring.cloud.openfeign.httpclient"},
		keys: []key{
			{"max", "max-connections-per-route", count, "50"},
			{"total", "max-connections", count, "200"},
			{"enabled", "enabled", flag, "true"},
			{"version_5", "hc5.enabled", flag, ""},
			{"wait", "hc5.connection-request-timeout", count, "3"},
			{"wait_unit", "hc5.connection-request-timeout-unit", text, "MINUTES"},
		},
		structuralFields: []string{"enabled", "version_5", "wait_unit"},
		otherKeys: strings.Fields(`connection-timeout connection-timer-repeat time-to-live time-to-live-unit
			follow-redirects disable-ssl-validation hc5 ok-http http2`),
	}
	feignDefaults = &table{
		source:      "FeignClientProperties of OpenFeign 2.2.10, 3.1.9 and 4.1.3",
		subject:     javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:      []string{"feign.client"},
		boot3Blocks: []string{"spring.cloud.openfeign.client"},
		library:     needs("OpenFeign", build.Feign),
		keys: []key{
			{"name", "default-config", text, defaultName},
			{"keys_win", "default-to-properties", flag, "true"},
		},
		structuralFields: []string{"name", "keys_win"},
	}
	feignBreaker = &table{
		source:           "FeignAutoConfiguration of OpenFeign 4.1.3",
		subject:          javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:           []string{"feign.circuitbreaker"},
		boot3Blocks:      []string{"spring.cloud.openfeign.circuitbreaker"},
		library:          needs("OpenFeign", build.Feign),
		keys:             []key{{"enabled", "enabled", flag, "false"}},
		structuralFields: []string{"enabled"},
		otherKeys:        []string{"group", "alphanumeric-ids"},
	}
	feignHystrix = &table{
		source:           "FeignClientsConfiguration of OpenFeign 2.2.10",
		subject:          javaconf.Subject{Kind: "feign", Name: defaultName},
		blocks:           []string{"feign.hystrix"},
		netflixOnly:      true,
		keys:             []key{{"enabled", "enabled", flag, "false"}},
		structuralFields: []string{"enabled"},
	}
)

// These are the types of the beans that replace Feign's timeouts, its retries and its pool of connections.
var (
	feignOptionsTypes = []string{"Request.Options", "Options"}
	feignRetryerTypes = []string{"Retryer", "Retryer.Default"}
	feignClientTypes  = []string{"Client", "CloseableHttpClient", "HttpClientConnectionManager"}
)

func usesFeign(cfg *config) bool {
	return cfg.keys.uses(feignClient, feignDefaults, feignConnections, feignHystrix, feignBreaker) ||
		len(cfg.code.feignClients) > 0 || cfg.code.Files == 0 && cfg.build.Has(build.Feign) == build.Yes
}

// hasPlainFeignBuilder reports whether a bean replaces the builder of some clients with one that puts no guard around
// their calls, as HystrixTargeter and FeignCircuitBreakerTargeter find.
func hasPlainFeignBuilder(cfg *config) bool {
	isPlain := func(b source.Bean) bool { return b.Object.Is("Feign") }
	return slices.ContainsFunc(cfg.code.beans("Feign.Builder"), isPlain)
}

// feignDefaultsName returns the name of the block that holds the defaults of every client.
func feignDefaultsName(cfg *config) string {
	return cmp.Or(cfg.bind(feignDefaults, defaultName)["name"].Word, defaultName)
}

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
	defaults := feignClient.block(cfg.generation, feignDefaultsName(cfg))
	blocks := []string{defaults}
	if name != defaultName {
		blocks = []string{feignClient.block(cfg.generation, name), defaults}
	}
	v := cfg.bindBlocks(feignClient, feignClient.subjectOf(name), blocks)
	applyFeignOptions(cfg, v)
	c := &javaconf.Client{
		Part:     feignClient.partOf(name),
		Connect:  zeroIsUnbounded(v["connect"]),
		Read:     zeroIsUnbounded(v["read_timeout"]),
		Attempts: defaultNumber(1),
	}
	switch {
	case firstKey == nil && cfg.generation != Boot3 && cfg.code.Files == 0:
		cfg.report.assume("With no Ribbon keys, Feign's clients have a fixed url and Feign's own timeouts.")
	case firstKey != nil && cfg.keys.uses(ribbon):
		c.Attempts = javaconf.Derive(1)
		c.Read.At = cmp.Or(c.Read.At, firstKey.At)
		if !zuul { // Zuul still reads Ribbon's keys
			checkShadowedRibbonKeys(cfg, name, firstKey.At)
		}
	}
	if retryer := v["retryer"]; retryer.IsWritten() { // only the retryer's code knows how often it tries
		c.Attempts = javaconf.Value{Provenance: javaconf.Written, At: retryer.At}
	} else if bean := cfg.code.bean(feignRetryerTypes...); bean != nil {
		c.Attempts = javaconf.Value{Provenance: javaconf.Written, At: bean.At}
	}
	cfg.report.showClient(c)
	readFeignConnections(cfg, c)
	return c
}

// applyFeignOptions gives the timeouts that the files leave out the values of a bean of Request.Options. They are
// unknown if that bean may be for only some of the clients.
func applyFeignOptions(cfg *config, v values) {
	beans := cfg.code.beans(feignOptionsTypes...)
	if beans == nil {
		return
	}
	hasOwnConfiguration := func(a *source.Annotation) bool { return a.Named("configuration").Kind != source.Null }
	declared := cfg.code.annotations("FeignClient")
	isForAll := len(beans) == 1 && (len(declared) < 2 || !slices.ContainsFunc(declared, hasOwnConfiguration))
	keysWin := !cfg.bind(feignDefaults, defaultName)["keys_win"].Off()
	for i, field := range []string{"connect", "read_timeout"} {
		if v[field].IsWritten() && keysWin {
			continue
		}
		call := source.Call{Method: "Request.Options", At: beans[0].At}
		var timeout source.Value
		if o := beans[0].Object; o != nil && isForAll {
			call.At = o.Origin().At
			timeout = o.Origin().Arg(i)
			if len(o.Origin().Args) > 3 { // each timeout has its unit
				timeout = source.InUnit(o.Origin().Arg(2*i), o.Origin().Arg(2*i+1))
			}
		}
		inCode := cfg.valueInCode(&call, timeout, millis)
		inCode.Block = v[field].Block
		inCode.Key = v[field].Key
		v[field] = inCode
	}
}

// readFeignConnections gives a client the pool of Apache HttpClient, if Feign calls through that. OpenFeign 4 has
// only HttpClient 5, which is the first to limit the wait for a connection.
func readFeignConnections(cfg *config, c *javaconf.Client) {
	pool := cfg.bind(feignConnections, defaultName)
	isVersion5 := pool["version_5"].On() || cfg.generation == Boot3
	library, isOff := build.FeignHTTPClient4, pool["enabled"].Off()
	if isVersion5 {
		library, isOff = build.FeignHTTPClient5, pool["version_5"].Off()
	}
	hasLibrary := cfg.build.Has(library)
	switch {
	case isOff || hasLibrary == build.No || cfg.code.bean(feignClientTypes...) != nil:
		return
	case hasLibrary == build.Unknown && !cfg.keys.uses(feignConnections):
		return
	case hasLibrary == build.Unknown:
		cfg.report.assume("Feign calls through Apache HttpClient's pool of connections.")
	}
	c.Connections = lesser(pool["max"], pool["total"])
	c.Acquire = defaultNumber(javaconf.Unbounded)
	if isVersion5 {
		unit := source.InUnit(source.Value{Kind: source.Integer, N: 1},
			source.Value{Text: strings.ToUpper(pool["wait_unit"].Word)})
		c.Acquire = pool["wait"]
		c.Acquire.N *= unit.N
		c.Acquire.Known = c.Acquire.Known && unit.Kind == source.Time
		c.Acquire = zeroIsUnbounded(c.Acquire)
	}
	cfg.report.show(c.Subject, "acquire_ms", c.Acquire)
	cfg.report.showConnections(c, pool["total"])
}
