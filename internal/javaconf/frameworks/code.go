package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// code is what an application's Java and Kotlin set up.
type code struct {
	*source.Program
	env *spring.Environment

	// keys and prefixes are the Program's, in their normal form.
	keys, prefixes map[string]bool
	// feignDeclarations are the interfaces with @FeignClient.
	feignDeclarations feignDeclarations
	// feignClients has the name of each Feign client, by the name of its interface.
	feignClients map[string]string
	// commands are the methods with @HystrixCommand, and properties has their settings as the keys of the same effect.
	commands   []annotatedCommand
	properties map[string]*spring.Property
	// partNames counts the parts of each subject, so that each part has a name of its own.
	partNames map[javaconf.Subject]int
}

// namesInCode returns the classes and the annotations that any framework looks for.
func namesInCode() []string {
	names := strings.Fields(`FeignClient HystrixCommand DefaultProperties HystrixProperty HystrixCommandProperties
		HystrixObservableCommand HystrixFeign Async EnableAsync
		AsyncConfigurer AsyncConfigurerSupport Scheduled EnableScheduling SchedulingConfigurer RouteLocatorBuilder
		CircuitBreakerFilterFunctions Options Retryer Feign`)
	for _, uses := range resilience4jInCode {
		names = slices.Concat(names, uses.configurers, []string{uses.annotation, uses.registry})
	}
	for _, class := range clientClasses {
		names = slices.Concat(names, class.names, class.customizers)
	}
	return slices.Concat(names, cloudFactories, executorTypes, schedulerTypes, executorBuilders, schedulerBuilders,
		executorClasses, dataSourceTypes, redisInCode, serverCustomizers, executorCustomizers,
		[]string{redissonClient, redissonCustomizer})
}

func readCode(cfg *config) *code {
	c := &code{
		Program: source.Read(cfg.project.Sources, source.Options{
			Names:       namesInCode(),
			Immutable:   slices.Concat(immutableClientBuilders, executorBuilders, schedulerBuilders),
			Getters:     bootGetters(cfg.env),
			Environment: codeEnvironment{cfg.env},
			CPUs:        cfg.cpus,
		}),
		env:          cfg.env,
		keys:         map[string]bool{},
		prefixes:     map[string]bool{},
		feignClients: map[string]string{},
		properties:   map[string]*spring.Property{},
		partNames:    map[javaconf.Subject]int{},
	}
	for name := range c.Keys {
		c.keys[spring.Normalise(name)] = true
	}
	for _, prefix := range c.Prefixes {
		c.prefixes[spring.Normalise(prefix)] = true
	}
	c.feignDeclarations = readFeignDeclarations(c, cfg.project.Folder)
	for _, d := range c.feignDeclarations {
		c.feignClients[d.class] = d.name
	}
	if cfg.presence(hystrixCommand) != build.No {
		c.readHystrixAnnotations()
	}
	if c.Unread != nil {
		const mostNamed = 12
		cfg.report.assume("Code that is too large, is not Java or Kotlin, or cannot be opened sets nothing up: %s.",
			strings.Join(c.Unread[:min(len(c.Unread), mostNamed)], ", "))
	}
	if c.NeedsCPUs && cfg.cpus == 0 {
		cfg.report.assume("A size that the code takes from the number of processors is unknown without --cpus.")
	}
	return c
}

// reads reports whether the code may read a property, by its key or by a prefix of its key.
func (c *code) reads(p *spring.Property) bool {
	prefix := ""
	for _, word := range p.Words() {
		if c.prefixes[prefix] {
			return true
		}
		prefix += spring.Normalise(word)
	}
	return c.keys[prefix]
}

// checkEffectUnlessCodeReads is the report's checkEffect, for keys that code often takes for its own use.
func (c *config) checkEffectUnlessCodeReads(hasEffect bool, a advice, settings ...javaconf.Value) {
	for _, v := range settings {
		c.report.checkEffect(hasEffect || c.code.reads(&spring.Property{Key: v.Key}), a, v)
	}
}

// forgetWhatSettersMayChange makes unknown the value of each of a table's keys whose setter the code calls on an object
// that could not be identified.
func (c *code) forgetWhatSettersMayChange(t *table, v values) {
	for _, k := range t.keys {
		setter := "set" + strings.ToUpper(k.name[:1]) + k.name[1:]
		if value, has := v[k.field]; has && c.HasUntracedCall(setter) {
			value.Known = false
			v[k.field] = value
		}
	}
}

func (c *code) annotations(name string) []*source.Annotation {
	var found []*source.Annotation
	for _, a := range c.Annotations {
		if a.Method == name {
			found = append(found, a)
		}
	}
	return found
}

// beans returns the beans of some types.
func (c *code) beans(types ...string) []source.Bean {
	var found []source.Bean
	for _, b := range c.Beans {
		if slices.Contains(types, b.Type) {
			found = append(found, b)
		}
	}
	return found
}

// bean returns the first bean of any of some types, or nil.
func (c *code) bean(types ...string) *source.Bean {
	if found := c.beans(types...); found != nil {
		return &found[0]
	}
	return nil
}

// text returns an annotation's string with its placeholders filled in. An argument that is left out is "".
func (c *code) text(v source.Value) (text string, known bool) {
	resolved := c.env.Resolve(&spring.Property{Text: v.Text})
	if v.Kind != source.Text && v.Kind != source.Null || resolved.Missing != "" {
		return "", false
	}
	return resolved.Text, true
}
