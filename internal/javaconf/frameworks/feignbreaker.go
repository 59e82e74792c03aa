package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// This file follows FeignCircuitBreakerInvocationHandler of OpenFeign 4.1.3, and Resilience4JCircuitBreaker of Spring
// Cloud Circuit Breaker 3.1.2.

// feignHasBreaker reports whether Feign puts each call in a breaker of Resilience4j's, with a time limiter.
func feignHasBreaker(cfg *config) bool {
	return cfg.keys.uses(feignBreaker) &&
		cfg.bind(feignBreaker, defaultName)["enabled"].On() &&
		mayHaveCloudBreaker(cfg.build) &&
		!cfg.keys.uses(hystrixCommand, hystrixPool) && // Spring Cloud's breaker is then Hystrix
		!cfg.bind(cloudBreaker, defaultName)["enabled"].Off()
}

// mayHaveCloudBreaker reports whether Spring Cloud's breaker may be Resilience4j's. Where the build does not tell, a
// build with another library's breaker is taken to have no second one.
func mayHaveCloudBreaker(b build.Build) bool {
	has := b.Has(build.CloudCircuitBreaker)
	return has == build.Yes || has == build.Unknown && b.Has(build.Sentinel) != build.Yes
}

// addFeignInstance adds the instance that stands for every method of a Feign client which has no instance in the files.
func (s *instances) addFeignInstance(cfg *config) {
	name := defaultName
	if s.byName[name] != nil {
		name = "feign-default"
	}
	in := s.named(name)
	in.madeByFeign = true
	in.blocks[circuitBreaker] = []string{configBlock(circuitBreaker, defaultName)}
	v := cfg.bind(cloudBreaker, defaultName)
	if v["no_limit"].Off() && v["no_pool"].Off() {
		in.blocks[timeLimiter] = []string{configBlock(timeLimiter, defaultName)}
	}
	if cfg.build.Has(build.CloudCircuitBreaker) == build.Unknown {
		cfg.report.assume("Feign's circuit breaker is Resilience4j's, which brings a time limiter.")
	}
}

// feignTimeLimit returns the time limit of Feign's calls. The default points to the switch that brings it.
func feignTimeLimit(cfg *config, limit javaconf.Value) javaconf.Value {
	if !limit.IsWritten() {
		limit.At = cfg.bind(feignBreaker, defaultName)["enabled"].At
	}
	isOffForSome := hasPrefix(cfg.env.Properties, cloudBreaker.blocks[0]+".disable-time-limiter-map")
	if isOffForSome || hasPlainFeignBuilder(cfg) {
		limit.Known = false
		return limit
	}
	if !cfg.code.Mentions(cloudFactories...) {
		return limit
	}
	// The code may replace the factory's default. One such limit, for every breaker, can be followed.
	configs := cfg.code.products("TimeLimiterConfig")
	if len(configs) == 1 && configs[0].Last("timeoutDuration") != nil && !cfg.code.HasUntracedCall("configure") {
		return cfg.valueOfCall(configs[0].Last("timeoutDuration"), duration)
	}
	if cfg.code.Mentions("TimeLimiterConfig") {
		limit.Known = false
	}
	return limit
}

// clientsUnderDefaultLimit returns the clients for whose methods the files seem to have no time limiter. Feign names
// a method's instance after the interface and the method, as in ShelfClientcount.
func clientsUnderDefaultLimit(cfg *config, all clients) []*javaconf.Client {
	own := slices.DeleteFunc(cfg.keys.blockNames(timeLimiter), func(name string) bool { return name == defaultName })
	var limited []*javaconf.Client
	for _, client := range all.named {
		prefixes := []string{serviceOf(client.Name)}
		for _, d := range cfg.code.feignDeclarations.called(client.Name) {
			prefixes = append(prefixes, spring.Normalise(d.class))
		}
		isOfClient := func(name string) bool {
			begins := func(prefix string) bool { return strings.HasPrefix(spring.Normalise(name), prefix) }
			return slices.ContainsFunc(prefixes, begins)
		}
		if !slices.ContainsFunc(own, isOfClient) {
			limited = append(limited, client)
		}
	}
	if unnamed := all.likelyUnnamed(); unnamed != nil && len(own) == 0 {
		limited = append(limited, unnamed)
	}
	return limited
}
