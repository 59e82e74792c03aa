package frameworks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// resilience4jInCode has the ways in which code uses each module.
var resilience4jInCode = map[*table]struct {
	annotation string
	// registry gives code an instance by any name, and the configurers let code change an instance's settings.
	registry    string
	configurers []string
}{
	timeLimiter:    {"TimeLimiter", "TimeLimiterRegistry", configurersOf("TimeLimiter")},
	poolBulkhead:   {"Bulkhead", "ThreadPoolBulkheadRegistry", configurersOf("ThreadPoolBulkhead")},
	bulkhead:       {"Bulkhead", "BulkheadRegistry", configurersOf("Bulkhead")},
	retry:          {"Retry", "RetryRegistry", configurersOf("Retry")},
	circuitBreaker: {"CircuitBreaker", "CircuitBreakerRegistry", configurersOf("CircuitBreaker")},
	rateLimiter:    {"RateLimiter", "RateLimiterRegistry", configurersOf("RateLimiter")},
}

func configurersOf(module string) []string {
	return []string{module + "Config", module + "ConfigCustomizer"}
}

// cloudFactories take instances from the registries of the breaker, the time limiter and the bulkheads.
var cloudFactories = strings.Fields(`CircuitBreakerFactory ReactiveCircuitBreakerFactory
	Resilience4JCircuitBreakerFactory ReactiveResilience4JCircuitBreakerFactory`)

var cloudBreaker = &table{
	source:  "Resilience4JConfigurationProperties of Spring Cloud Circuit Breaker 3.1.2",
	subject: javaconf.Subject{Kind: "r4j", Name: defaultName},
	blocks:  []string{"spring.cloud.circuitbreaker.resilience4j"},
	keys: []key{
		{"enabled", "enabled", flag, "true"},
		{"no_limit", "disable-time-limiter", flag, "false"},
		{"no_pool", "disable-thread-pool", flag, "false"},
	},
	structuralFields: []string{"enabled", "no_limit", "no_pool"},
}

// An instance is one name under which Resilience4j's modules guard calls.
type instance struct {
	name string
	// blocks has, for each module that guards the instance, the blocks that come before the default config.
	blocks map[*table][]string
	// annotations are those that name the instance.
	annotations []*source.Annotation
	// madeByFeign is true if the instance stands for those that Feign makes, one for each method.
	madeByFeign bool
}

// instances collects an application's instances, in the order in which they are met.
type instances struct {
	all    []*instance
	byName map[string]*instance
}

func (s *instances) named(name string) *instance {
	if s.byName[name] == nil {
		s.byName[name] = &instance{name: name, blocks: map[*table][]string{}}
		s.all = append(s.all, s.byName[name])
	}
	return s.byName[name]
}

// findInstances returns the instances that the files list, that annotations name, and that Feign makes. If there are
// none, one instance shows what the default configs give.
func findInstances(cfg *config) []*instance {
	found := &instances{byName: map[string]*instance{}}
	for _, module := range resilience4jModules {
		found.addModule(cfg, module)
	}
	switch {
	case feignHasBreaker(cfg):
		found.addFeignInstance(cfg)
	case found.all == nil:
		for _, module := range resilience4jModules {
			if hasConfig(cfg.keys, module, defaultName) {
				found.named(defaultName).blocks[module] = []string{configBlock(module, defaultName)}
			}
		}
	}
	if slices.ContainsFunc(found.all, func(in *instance) bool { return in.annotations == nil && !in.madeByFeign }) {
		cfg.report.assume("Resilience4j is used through annotations, in their default order, " +
			"around the Feign client of the same name.")
	}
	return found.all
}

// annotationsOf returns the annotations that use a module.
func annotationsOf(cfg *config, module *table) []*source.Annotation {
	return slices.DeleteFunc(cfg.code.annotations(resilience4jInCode[module].annotation),
		func(a *source.Annotation) bool {
			isPool := lastWord(a.Named("type").Text) == "THREADPOOL"
			isOfOtherLibrary := len(a.Packages) > 0 && !a.From("io.github.resilience4j")
			return isOfOtherLibrary || isPool != (module == poolBulkhead)
		})
}

// addModule adds the instances of one module, and reports those that the files list and nothing uses.
func (s *instances) addModule(cfg *config, module *table) {
	annotated := map[string][]*source.Annotation{}
	var names []string
	mayFetchAny := mayFetchFromRegistry(cfg, module)
	for _, a := range annotationsOf(cfg, module) {
		name, known := cfg.code.text(a.Named("name"))
		if !known || name == "" || name[0] == '#' || name[0] == '@' { // an expression
			mayFetchAny = true
			continue
		}
		names = append(names, name)
		annotated[name] = append(annotated[name], a)
	}
	spellings := spellingsOfInstances(cfg.keys, module)
	isListed := map[string]bool{}
	for _, listed := range instanceNames(cfg.keys, module) {
		if i := slices.IndexFunc(names, spellings[listed].match); i >= 0 {
			listed = names[i]
		} else if !mayFetchAny && reportUnusedInstance(cfg, module, listed, spellings[listed].first, names) {
			continue
		}
		isListed[listed] = true
		s.named(listed).blocks[module] = instanceBlocks(module, listed)
	}
	for _, name := range names {
		active := slices.DeleteFunc(annotated[name], func(a *source.Annotation) bool { return a.Uncertain })
		delete(annotated, name)
		if len(active) == 0 {
			continue
		}
		in := s.named(name)
		in.annotations = append(in.annotations, active...)
		if !isListed[name] {
			in.blocks[module] = unlistedBlocks(cfg, module, name, active[0])
		}
	}
}

func instanceBlocks(module *table, name string) []string {
	var blocks []string
	for _, pattern := range instancePatterns(module) {
		blocks = append(blocks, withName(pattern, name))
	}
	return blocks
}

// unlistedBlocks returns the blocks of an instance that only an annotation names. Since 2.4, the annotation may choose
// a shared config, which is by default the config of the instance's own name.
func unlistedBlocks(cfg *config, module *table, name string, a *source.Annotation) []string {
	chosen, _ := cfg.code.text(a.Named("configuration"))
	if chosen = cmp.Or(chosen, name); hasConfig(cfg.keys, module, chosen) && !cfg.build.Resilience4j.Before(2, 4) {
		return []string{configBlock(module, chosen)}
	}
	return []string{configBlock(module, defaultName)}
}

// spellings are the properties of one listed instance. Boot keeps the name of an instance as it is spelt.
type spellings struct {
	first *spring.Property
	// exact has the words of their keys. lenient is true if an environment variable has lost the case of the name.
	exact   map[string]bool
	name    string
	lenient bool
}

func (s spellings) match(name string) bool {
	return name == s.name && !s.lenient || (s.exact[name] || s.lenient) && sameAs(s.name)(name)
}

func spellingsOfInstances(keys *keyIndex, module *table) map[string]spellings {
	byName := map[string]spellings{}
	for _, m := range keys.matchesOf(module) {
		if m.pattern == configPattern(module) {
			continue
		}
		s := byName[m.blockName]
		if s.first == nil {
			s = spellings{first: m.Property, exact: map[string]bool{}, name: m.blockName}
		}
		s.lenient = s.lenient || m.IsEnvVar
		for _, word := range m.Words() {
			s.exact[word] = true
		}
		byName[m.blockName] = s
	}
	return byName
}

// mayFetchFromRegistry reports whether something other than an annotation may use a module's instances.
func mayFetchFromRegistry(cfg *config, module *table) bool {
	if cfg.code.Files == 0 || cfg.code.Unread != nil || cfg.code.Mentions(resilience4jInCode[module].registry) {
		return true
	}
	hasGateway := cfg.build.Has(build.Gateway) == build.Yes || hasPrefix(cfg.env.Properties, "spring.cloud.gateway") ||
		cfg.code.Mentions("RouteLocatorBuilder", "CircuitBreakerFilterFunctions")
	hasFactory := feignHasBreaker(cfg) || hasGateway || cfg.code.Mentions(cloudFactories...)
	return hasFactory && module != retry && module != rateLimiter
}

// reportUnusedInstance reports an instance that no annotation names, and returns whether it is surely unused. It may
// be in use if other applications share the file, or if the code has none of Resilience4j's annotations, and the build
// may have some library that uses the instance.
func reportUnusedInstance(cfg *config, module *table, name string, first *spring.Property, annotated []string) bool {
	if name == defaultName && len(instanceNames(cfg.keys, module)) > 1 { // which checkDefaultInstance reports
		return true
	}
	annotation := "@" + resilience4jInCode[module].annotation
	switch module { // one annotation serves both kinds of bulkhead
	case poolBulkhead:
		annotation += "(type = THREADPOOL)"
	case bulkhead:
		annotation += "(type = SEMAPHORE)"
	}
	f := javaconf.Finding{
		ID:       findings.IneffectiveKey,
		Severity: javaconf.Warning,
		Subject:  module.subjectOf(name),
		At:       first.At,
		Data:     javaconf.Data{"key": first.Key},
		Why:      fmt.Sprintf("No %s in the code names %s, so the instance's keys have no effect.", annotation, name),
		Fix:      "Name the instance in an annotation, or remove the instance's keys.",
	}
	isAnnotated := func(t *table) bool { return len(annotationsOf(cfg, t)) > 0 }
	i := slices.IndexFunc(annotated, sameAs(name))
	switch {
	case i >= 0:
		f.Fix = fmt.Sprintf("Spell the instance's name %s, exactly as the annotation does.", annotated[i])
	case first.Shared:
		return false
	case !slices.ContainsFunc(resilience4jModules, isAnnotated) && cfg.build.Has(build.CloudCircuitBreaker) != build.No:
		f.Severity = javaconf.Info
		f.Why = fmt.Sprintf("No %s in the code names %s. Only a library could use the instance.", annotation, name)
	}
	cfg.report.add(f)
	return f.Severity == javaconf.Warning
}

// clients returns the clients that an instance's calls go to. Where annotations name the instance, the code tells.
// Elsewhere, the names do.
func (in *instance) clients(cfg *config, all clients) []*javaconf.Client {
	if in.madeByFeign {
		return clientsUnderDefaultLimit(cfg, all)
	}
	annotations := in.annotations
	isNotTimed := func(a *source.Annotation) bool { return a.Method != resilience4jInCode[timeLimiter].annotation }
	if timed := slices.DeleteFunc(slices.Clone(annotations), isNotTimed); len(timed) > 0 {
		annotations = timed
	}
	var called []*javaconf.Client
	for _, a := range annotations {
		called = append(called, all.calledBy(cfg, a)...)
	}
	byName := all.forService(in.name)
	if annotations == nil && all.hasDefaultBlock {
		byName = cmp.Or(byName, all.unnamed)
	}
	if called == nil && byName != nil {
		return []*javaconf.Client{byName}
	}
	return called
}
