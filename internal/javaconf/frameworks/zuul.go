package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// zuulProxy has the keys under host for a route to a url, and the others for a route to a service.
var zuulProxy = &table{
	source:      "ZuulProperties and AbstractRibbonCommand of Spring Cloud Netflix 2.2.10",
	subject:     javaconf.Subject{Kind: "zuul"},
	blocks:      []string{"zuul"},
	library:     needs("Zuul", build.Zuul),
	netflixOnly: true,
	keys: []key{
		{"connect", "host.connect-timeout-millis", millis, "2000"},
		{"read_timeout", "host.socket-timeout-millis", millis, "10000"},
		{"max_wait", "host.connection-request-timeout-millis", millis, unbounded},
		{"max", "host.max-per-route-connections", count, "20"},
		{"total", "host.max-total-connections", count, "200"},
		{"retryable", "retryable", flag, "false"},
		{"isolation", "ribbon-isolation-strategy", text, "semaphore"},
		{"permits", "semaphore.max-semaphores", count, "100"},
		{"own_pools", "thread-pool.use-separate-thread-pools", flag, "false"},
		{"pool_prefix", "thread-pool.thread-pool-key-prefix", text, ""},
	},
	structuralFields: []string{"retryable", "isolation", "own_pools", "pool_prefix"},
	otherKeys:        []string{"routes", "eureka"},
}

func usesZuul(cfg *config) bool {
	return cfg.presence(zuulProxy) == build.Yes || cfg.keys.uses(zuulProxy)
}

// hasRouteKey reports whether any of Zuul's routes has a key, with a value that passes a test.
func hasRouteKey(cfg *config, name string, test func(text string) bool) bool {
	return slices.ContainsFunc(cfg.env.Properties, func(p *spring.Property) bool {
		rest, isRoute := cutPrefixWords(p.Words(), "zuul.routes")
		return isRoute && len(rest) == 2 && sameAs(name)(rest[1]) && test(cfg.env.Resolve(p).Text)
	})
}

// readZuul reads the client of the routes to a url and, unless Feign shares their keys, the routes to services.
func readZuul(cfg *config, clients clients) parts {
	if !clients.zuul {
		return parts{}
	}
	v := cfg.bind(zuulProxy, defaultName)
	var built parts
	hasURLs := hasRouteKey(cfg, "url", func(url string) bool { return !strings.HasPrefix(url, "forward:") })
	if hasURLs || v["read_timeout"].IsWritten() || v["max"].IsWritten() {
		part := javaconf.Part{Subject: javaconf.Subject{Kind: "zuul", Name: "host"}, Name: "zuul-host"}
		built.chains = append(built.chains, javaconf.Chain{Client: newHTTPClient(cfg.report, part, v)})
	}
	if !clients.onlyZuul || cfg.code.commands != nil {
		cfg.report.assume("Zuul's routes to services are left out: other commands share their keys.")
		return built
	}
	pools := hystrixPools{}
	for _, name := range defaultFirst(cfg.keys.blockNames(ribbon), cfg.keys.blockNames(hystrixCommand)) {
		client, total := readZuulClient(cfg, name, v)
		c := newCommand(cfg, name, bindZuulCommand(cfg, name, v, total))
		poolKey := "RibbonCommand"
		if v["own_pools"].On() {
			poolKey = v["pool_prefix"].Word + name
		}
		built.chains = append(built.chains, c.chain(pools.forCommand(cfg, c, poolKey), client))
	}
	return built
}

// readZuulClient returns the client of the routes to a service, and the time that Ribbon's keys add up to. Ribbon
// retries only for a route that is retryable, and only with spring-retry.
func readZuulClient(cfg *config, name string, zuul values) (c *javaconf.Client, total javaconf.Value) {
	v := cfg.bind(ribbon, name)
	c = newRibbonClient(name, v)
	c.Connections = lesser(v["max"], v["total"])
	c.Acquire = defaultNumber(javaconf.Unbounded)
	total = c.Budget()
	mayBeOn := func(text string) bool { return !strings.EqualFold(text, "false") }
	someRouteRetries := hasRouteKey(cfg, "retryable", mayBeOn)
	hasRetry := cfg.build.Has(build.SpringRetry)
	neverRetries := hasRetry == build.No || zuul["retryable"].Off() && !someRouteRetries
	switch {
	case neverRetries:
		c.Attempts = javaconf.Derive(1)
	case hasRetry == build.Unknown || !zuul["retryable"].On():
		c.Attempts.Known = false
	}
	sameServer, nextServer := ribbonRetries(v)
	cfg.report.checkEffect(!neverRetries, advice{
		severity: javaconf.Info,
		clause:   "on Zuul's retries, which need zuul.retryable and spring-retry",
		fix:      "Turn the retries on, or remove the key. The key still counts towards a route's default timeout.",
	}, slices.DeleteFunc([]javaconf.Value{sameServer, nextServer}, javaconf.Value.Off)...)
	cfg.report.showClient(c)
	cfg.report.showConnections(c, v["total"])
	return c, total
}

// bindZuulCommand returns the values of a route's command. Zuul's own isolation and permits beat Hystrix's default
// block, and the timeout is Ribbon's total unless a block gives one.
func bindZuulCommand(cfg *config, name string, zuul values, ribbonTotal javaconf.Value) values {
	v := cfg.bind(hystrixCommand, name)
	isolation := zuul["isolation"]
	isolation.Word = strings.ToLower(isolation.Word)
	permits := zuul["permits"]
	if found := cfg.env.Lookup("zuul.eureka."+name+".semaphore.maxSemaphores", spring.Exact); found != nil {
		k, _ := zuulProxy.keyOf("permits")
		permits = cfg.valueOf(zuulProxy, k, zuulProxy.subject, found[:1])
	}
	for field, fromZuul := range map[string]javaconf.Value{"isolation": isolation, "permits": permits} {
		if name == defaultName || v[field].Owner != hystrixCommand.subjectOf(name) {
			v[field] = fromZuul
		}
	}
	if timeout := v["timeout"]; !timeout.IsWritten() {
		ribbonTotal.Block = timeout.Block
		ribbonTotal.Key = timeout.Key
		v["timeout"] = ribbonTotal
	}
	return v
}
